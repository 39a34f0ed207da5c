//! A client gets only what its protocol version knows.

use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[tokio::test]
async fn each_version_gets_its_own_keys_and_blocks_and_loses_nothing() {
    let link = json!({ "type": "resource_link", "uri": "notes://report", "name": "Report" });
    let audio = json!({ "type": "audio", "mimeType": "audio/wav", "data": "UklGRg==" });
    let tool = json!({
        "name": "t", "inputSchema": { "type": "object" }, "annotations": { "readOnlyHint": true },
        "title": "T", "outputSchema": { "type": "object" }, "_meta": {},
        "icons": [{ "src": "data:," }], "execution": { "taskSupport": "forbidden" },
    });
    let app = app_answering(json!({
        "tools/list": { "tools": [tool] },
        "tools/call": { "content": [link, audio], "structuredContent": { "total": 42 } },
        "prompts/list": { "prompts": [{ "name": "p" }] },
        "prompts/get": { "messages": [{ "role": "user", "content": link }] },
    }));
    for (version, known_keys, blocks) in [
        ("2024-11-05", 2, &["text", "resource", "text"][..]),
        ("2025-03-26", 3, &["text", "audio", "text"]),
        ("2025-06-18", 6, &["resource_link", "audio"]),
        ("2025-11-25", 8, &["resource_link", "audio"]),
    ] {
        let mut client = Client::connect(&app, version).await;
        assert_eq!(client.greeting["result"]["protocolVersion"], version);
        assert_eq!(client.greeting["result"]["capabilities"]["tasks"].is_object(), version == ERAS[0]);
        assert_eq!(keys(&client.list_with("tools", "name", "s__t").await[0]), keys(&tool)[..known_keys]);

        let result = client.call("s__t", json!({})).await["result"].take();
        let types: Vec<_> = result["content"].as_array().unwrap().iter().map(|block| &block["type"]).collect();
        assert_eq!(types, blocks, "{version}");
        assert_eq!(result.get("structuredContent").is_some(), blocks.len() == 2);
        assert!(["notes://report", "UklGRg==", "42"].iter().all(|fact| result.to_string().contains(fact)), "{result}");
        let prompt = client.request("prompts/get", json!({ "name": "s__p" })).await;
        assert_eq!(prompt["result"]["messages"][0]["content"], result["content"][0]);
    }
}

#[tokio::test]
async fn a_2026_request_without_capabilities_is_refused() {
    let app = app_answering(json!({}));
    let mut client = Client::connect(&app, ERAS[1]).await;
    let params = json!({ "_meta": { "io.modelcontextprotocol/protocolVersion": ERAS[1] } });
    client.write(&json!({ "jsonrpc": "2.0", "id": 70, "method": "tools/list", "params": params }).to_string()).await;
    let refusal = client.reply(70).await["error"].take();
    assert!(refusal["code"] == -32602 && refusal["message"].as_str().unwrap().contains("clientCapabilities"));
}

#[tokio::test]
async fn only_2025_03_26_has_batches() {
    let mut app = app_with(ERAS[0], json!({}));
    let call = |id: u64, name: &str, arguments: Value| json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": name, "arguments": arguments } });
    let notice = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let batch = json!([call(71, "s__slow", json!({ "steps": 1 })), notice, 7, call(72, "s__ask", asking())]);

    let mut client = Client::connect(&app, "2025-03-26").await;
    client.write(&json!([notice]).to_string()).await;
    client.write(&batch.to_string()).await;
    app.question().await;
    client.cancel(72).await;
    let replies = client.next(Value::is_array).await;
    assert_eq!(replies.as_array().unwrap().len(), 2, "{replies}");
    assert_eq!((&replies[0]["id"], &replies[0]["error"]["code"]), (&json!(null), &json!(-32600)));
    assert_eq!((&replies[1]["id"], text(&replies[1])), (&json!(71), "finished"));

    for (version, batch) in [("2025-03-26", &json!([])), ("2025-06-18", &batch), (ERAS[0], &batch), (ERAS[1], &batch)] {
        let mut client = Client::connect(&app, version).await;
        client.write(&batch.to_string()).await;
        assert_eq!(client.next(|frame| frame["error"].is_object()).await["error"]["code"], -32600);
    }
    assert_eq!(app.frames_with("tools/call"), 2);
}
