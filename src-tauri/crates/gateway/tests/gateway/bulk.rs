//! Results and arguments with very many values.

use midcall_gateway::Options;
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

/// Enough for a structure to stay text.
const MANY: usize = 30_000;

fn app_with_excess(review: Value) -> App {
    let tools = repository().join("tests/soak/servers/excess.mjs");
    let mut entry = offered(scripted(ERAS[1], &["--tools", tools.to_str().unwrap()]));
    entry["review"] = review;
    serving(App::with(json!({ "s": entry })))
}

fn many(place: &str) -> Value {
    json!({ "place": place, "item": "7", "count": MANY })
}

#[tokio::test]
async fn a_large_structure_reaches_each_kind_of_client_whole() {
    let (app, sevens) = (app_with_excess(json!({})), json!(vec![7; MANY]));
    for era in ERAS {
        let mut client = Client::connect(&app, era).await;
        for place in ["structure", "failedStructure", "task"] {
            let reply = client.call("s__many_values", many(place)).await;
            assert!(reply["result"]["structuredContent"] == json!({ "many": sevens }), "{place} in {era}");
        }
        assert!(client.call("s__many_values", many("error")).await["error"]["data"] == sevens, "{era}");
    }
    let reply = Client::connect(&app, "2025-03-26").await.call("s__many_values", many("structure")).await;
    assert!(reply["result"]["content"][1]["text"] == json!({ "many": sevens }).to_string().as_str());
}

#[tokio::test]
async fn a_large_structure_gets_the_note_of_a_review() {
    let mut app = app_with_excess(json!({ "many_values": ["item"] }));
    let mut client = Client::connect(&app, ERAS[0]).await;
    let call = client.start("s__many_values", many("structure")).await;
    let review = app.question().await;
    let QuestionBody::Review { form, .. } = &review.body else { panic!("no review") };
    let field = form.fields.iter().position(|field| field.name == "item").unwrap();
    let answer = json!({ "type": "submit", "draft": [[field, { "type": "text", "text": "8" }]] });
    let answer = serde_json::from_value(json!({ "type": "answer", "id": review.id, "answer": answer })).unwrap();
    app.host.dispatch(answer).await.unwrap();
    let structure = client.reply(call).await["result"]["structuredContent"].take();
    assert!(structure["many"] == json!(vec![8; MANY]));
    assert!(structure["midcall_review"].as_str().unwrap().contains("item: now \"8\""));
}

#[tokio::test]
async fn arguments_with_too_many_values_are_refused_under_their_id() {
    let app = app_with(ERAS[0], json!({}));
    let mut client = Client::connect(&app, ERAS[0]).await;
    let refusal = client.call("s__file_issue", json!({ "body": vec![0; 100_000] })).await;
    assert_eq!(
        refusal["error"]["message"],
        "The message cannot be read: it holds more than the limit of 100,000 values."
    );
    let within = client.call("s__reply", json!({ "result": "{\"content\":[]}", "more": vec![0; 99_900] })).await;
    assert_eq!(within["result"]["content"], json!([]));
}

#[tokio::test]
async fn kept_results_are_bounded_and_none_is_dropped_before_its_client_has_it() {
    let mut app = app_with(ERAS[0], json!({}));
    let small = app.run("huge", json!({ "bytes": 1 })).await.id;
    let mut client = Client::connect_with(&app, ERAS[0], json!({ "tasks": {} }), Options::default()).await;
    let call = json!({ "name": "s__huge", "arguments": { "bytes": 11 << 20 }, "task": {} });
    let mut tasks = Vec::new();
    for _ in 0..3 {
        let task = json!({ "taskId": client.request("tools/call", call.clone()).await["result"]["task"]["taskId"] });
        while client.request("tasks/get", task.clone()).await["result"]["status"] == "working" {}
        tasks.push(task);
    }
    let read = |id| app.host.dispatch(Request::Results { request: ResultRequest::Read { id } });
    assert!(read(small).await.is_ok() && read(small + 1).await.is_err() && read(small + 2).await.is_ok());

    assert!(text(&client.call("s__huge", json!({ "bytes": 1 })).await).contains("Collect those first"));
    assert_eq!(text(&client.request("tasks/result", tasks[0].clone()).await).len(), 11 << 20);
    assert_eq!(text(&client.call("s__huge", json!({ "bytes": 1 })).await), "x");
    assert_eq!(client.request("tasks/get", tasks[1].clone()).await["result"]["status"], "completed");
}
