//! `midcall gateway --server NAME`.

use std::time::Duration;

use midcall_gateway::Options;
use serde_json::json;

use crate::client::*;
use crate::support::*;

fn only(server: &str) -> Options {
    Options { server: Some(server.into()), ..Options::default() }
}

#[tokio::test]
async fn one_entry_is_offered_under_its_own_names_and_to_nobody_else() {
    let name = "reports.list_every_purchase_recommendation_for_this_whole_account";
    let results = json!({
        "initialize": { "instructions": "List first." },
        "tools/list": { "tools": [{ "name": name, "inputSchema": { "type": "object" } }] },
        "prompts/list": { "prompts": [{ "name": "greet" }] },
        "resources/read": { "contents": [{ "uri": "not://listed", "text": "found" }] },
    });
    let app = serving(App::with(json!({ "s": offered(fixed(json!({}))), "billing": fixed(results) })));
    for era in ERAS {
        let mut client = Client::connect_with(&app, era, json!({}), only("billing")).await;
        assert_eq!(client.greeting["result"]["instructions"], "List first.");
        assert_eq!(client.tool_names().await, [name]);
        assert_eq!(echoed(&client.call(name, json!({ "n": 1 })).await), json!({ "n": 1 }));
        assert_eq!(client.list_with("prompts", "name", "greet").await, [json!({ "name": "greet" })]);
        let read = client.request("resources/read", json!({ "uri": "not://listed" })).await;
        assert_eq!(read["result"]["contents"][0]["text"], "found");
        assert_eq!(client.call("s__where", json!({})).await["error"]["code"], -32602);
    }
    let mut other = Client::connect(&app, ERAS[0]).await;
    assert_eq!(other.list_with("tools", "name", "s__where").await.len(), 3);
}

#[tokio::test]
async fn an_entry_that_cannot_be_used_gives_the_cause() {
    let off = json!({ "command": "node", "enabled": false });
    let app = serving(App::with(json!({ "off": off, "dead": { "command": "midcall-no-such-program" } })));
    for (server, cause) in [("gone", "has off, dead"), ("off", "is disabled")] {
        for era in ERAS {
            let greeting = Client::open(&app, era, json!({}), only(server)).await.greeting;
            assert!(greeting["error"]["message"].as_str().unwrap().contains(cause), "{greeting}");
        }
    }
    let mut client = Client::connect_with(&app, ERAS[0], json!({}), only("dead")).await;
    for reply in [client.request("tools/list", json!({})).await, client.call("any", json!({})).await] {
        assert!(reply["error"]["message"].as_str().unwrap().contains("was not found"), "{reply}");
    }
}

#[tokio::test]
async fn an_impatient_client_repeats_the_call_and_it_runs_once() {
    let mut app = app_with(ERAS[0], json!({}));
    let options = Options { patience: Duration::from_millis(200), ..only("s") };
    let mut client = Client::connect_with(&app, ERAS[0], json!({}), options).await;
    let mut reply = client.call("ask", asking()).await;
    assert!(text(&reply).starts_with("ask is still waiting") && text(&reply).contains("same arguments"), "{reply}");
    let question = app.question().await;
    app.submit(question.id, "Ada").await.unwrap();
    while reply["result"]["_meta"]["midcall/handle"].is_string() {
        reply = client.call("ask", asking()).await;
    }
    assert_eq!((echoed(&reply), app.frames_with("tools/call")), (accepted("Ada"), 1));
}
