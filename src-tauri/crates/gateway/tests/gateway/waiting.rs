//! Calls that outlast a client's patience.

use std::time::Duration;

use midcall_gateway::Options;
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

fn handle(reply: &Value) -> Value {
    let handle = reply["result"]["_meta"]["midcall/handle"].as_str().unwrap_or_else(|| panic!("no handle in {reply}"));
    assert!(text(reply).contains(handle));
    json!({ "handle": handle })
}

async fn call_has_ended(app: &mut App) {
    app.next("the call's end", |event| matches!(event, Event::Call { call } if call.ended_at.is_some()).then_some(()))
        .await;
}

async fn collect(client: &mut Client, handle: &Value) -> Value {
    loop {
        let reply = client.call("midcall__wait", handle.clone()).await;
        if reply["result"]["_meta"]["midcall/handle"].is_null() {
            return reply;
        }
    }
}

#[tokio::test]
async fn a_handle_is_collected_once_and_only_by_its_client() {
    for era in ERAS {
        let mut app = app_with(ERAS[0], json!({}));
        let (mut client, mut other) = (Client::impatient(&app, era).await, Client::impatient(&app, era).await);
        let waiting = client.call("s__ask", asking()).await;
        assert!(text(&waiting).contains("still waiting for the user") && waiting["result"]["isError"].is_null());
        assert!(
            client
                .unclaimed
                .iter()
                .any(|frame| frame["params"]["message"].as_str().is_some_and(|said| said.contains("Waiting")))
        );
        let question = app.question().await;

        let handle = handle(&waiting);
        assert_eq!(self::handle(&client.call("midcall__wait", handle.clone()).await), handle);
        app.submit(question.id, "Ada").await.unwrap();
        call_has_ended(&mut app).await;
        assert!(text(&other.call("midcall__wait", handle.clone()).await).contains("unknown"));
        assert_eq!(echoed(&collect(&mut client, &handle).await), accepted("Ada"));
        assert_eq!(client.call("midcall__wait", handle).await["result"]["isError"], true);
        assert_eq!(app.frames_with("tools/call"), 1);
    }
}

#[tokio::test]
async fn a_client_has_moved_on_only_while_it_stays_away() {
    let mut app = app_with(ERAS[0], json!({}));
    let mut client = Client::impatient(&app, ERAS[0]).await;
    let handle = handle(&client.call("s__ask", asking()).await);
    // Together these last longer than a client may stay away.
    for _ in 0..20 {
        client.call("midcall__wait", handle.clone()).await;
    }
    app.question().await;
    assert!(!app.waiting()[0].client.as_ref().unwrap().moved_on);

    assert!(app.question().await.client.unwrap().moved_on);
    client.start("midcall__wait", handle).await;
    assert!(!app.question().await.client.unwrap().moved_on);
}

#[tokio::test]
async fn an_identical_call_joins_until_the_result_is_collected() {
    let mut app = app_with(ERAS[0], json!({}));
    let (mut client, mut other) = (Client::impatient(&app, ERAS[0]).await, Client::impatient(&app, ERAS[0]).await);
    let first = handle(&client.call("s__ask", json!({ "request": asking()["request"], "hang": false })).await);
    let reordered = json!({ "hang": false, "request": asking()["request"] });
    assert_eq!(handle(&client.call("s__ask", reordered.clone()).await), first);
    assert_eq!(app.waiting().len(), 1);

    app.submit(app.waiting()[0].id, "Ada").await.unwrap();
    call_has_ended(&mut app).await;
    assert_eq!(echoed(&client.call("s__ask", reordered.clone()).await), accepted("Ada"));
    assert_eq!(app.frames_with("tools/call"), 1);

    assert_ne!(handle(&client.call("s__ask", reordered.clone()).await), first);
    handle(&other.call("s__ask", reordered).await);
    assert_eq!(app.waiting().len(), 2);
}

#[tokio::test]
async fn a_result_that_waited_while_other_calls_were_made_says_that_it_is_the_earlier_one() {
    let mut app = app_with(ERAS[0], json!({}));
    let mut client = Client::impatient(&app, ERAS[0]).await;
    handle(&client.call("s__ask", asking()).await);
    app.submit(app.waiting()[0].id, "Ada").await.unwrap();
    call_has_ended(&mut app).await;
    client.call("s__slow", json!({ "steps": 1, "stepMs": 1 })).await;
    let reply = client.call("s__ask", asking()).await.to_string();
    assert!(reply.contains("Ada") && reply.contains("The tool did not run again"), "{reply}");
}

#[tokio::test]
async fn a_slow_call_that_asks_nothing_is_not_cut_short() {
    let app = app_with(ERAS[1], json!({}));
    let reply = Client::impatient(&app, ERAS[0]).await.call("s__slow", json!({ "steps": 1, "stepMs": 600 })).await;
    assert_eq!(text(&reply), "finished");
}

#[tokio::test]
async fn a_cancellation_or_a_disconnect_withdraws_the_question() {
    for era in ERAS {
        let mut app = app_with(era, json!({}));
        let mut client = Client::connect(&app, era).await;
        let id = client.start("s__ask", asking()).await;
        let question = app.question().await;
        client.cancel(id).await;
        assert_eq!(app.withdrawal(question.id).await, "Quill cancelled the call.");
        client.request("ping", json!({})).await;
        assert!(client.unclaimed.iter().all(|frame| frame["id"] != id));

        let mut client = Client::impatient(&app, era).await;
        handle(&client.call("s__ask", asking()).await);
        let question = app.question().await;
        app.forget_events();
        drop(client);
        assert_eq!(app.withdrawal(question.id).await, "Quill disconnected.");
        app.next("one client fewer", |event| matches!(event, Event::ClientLeft { .. }).then_some(())).await;
    }
}

#[tokio::test]
async fn a_handle_expires_and_takes_its_question_with_it() {
    let mut app = app_with(ERAS[1], json!({}));
    let options = Options { patience: Duration::ZERO, keep: Duration::from_millis(300), ..Options::default() };
    let mut client = Client::connect_with(&app, ERAS[0], json!({}), options).await;
    let handle = handle(&client.call("s__ask", asking()).await);
    let question = app.question().await;
    assert!(app.withdrawal(question.id).await.contains("did not come back"));
    assert!(text(&client.call("midcall__wait", handle).await).contains("expired"));
}

#[tokio::test]
async fn a_2025_client_that_asks_for_a_task_gets_one() {
    let mut app = app_with(ERAS[1], json!({}));
    let mut client = Client::connect_with(&app, ERAS[0], json!({ "tasks": {} }), Options::default()).await;
    assert_eq!(client.list_with("tools", "name", "s__ask").await[0]["execution"]["taskSupport"], "optional");
    let call = json!({ "name": "s__ask", "arguments": asking(), "task": {} });
    let task = json!({ "taskId": client.request("tools/call", call.clone()).await["result"]["task"]["taskId"] });
    let question = app.question().await;
    assert_eq!(client.request("tasks/get", task.clone()).await["result"]["status"], "working");
    let result = client.send("tasks/result", task.clone()).await;
    app.submit(question.id, "Ada").await.unwrap();
    let result = client.reply(result).await;
    assert_eq!(echoed(&result), accepted("Ada"));
    assert_eq!(result["result"]["_meta"]["io.modelcontextprotocol/related-task"], task);
    assert_eq!(client.request("tasks/get", task).await["result"]["status"], "completed");

    let task = json!({ "taskId": client.request("tools/call", call).await["result"]["task"]["taskId"] });
    let question = app.question().await;
    assert_eq!(client.request("tasks/cancel", task).await["result"]["status"], "cancelled");
    assert_eq!(app.withdrawal(question.id).await, "Quill cancelled the call.");
}

#[tokio::test]
async fn a_2026_client_that_follows_tasks_gets_one_once_the_person_is_asked() {
    let mut app = app_with(ERAS[0], json!({}));
    let capabilities = json!({ "extensions": { "io.modelcontextprotocol/tasks": {} } });
    let mut client = Client::connect_with(&app, ERAS[1], capabilities, Options::default()).await;
    assert_eq!(text(&client.call("s__slow", json!({ "steps": 1 })).await), "finished");

    let created = client.call("s__ask", asking()).await;
    assert_eq!((&created["result"]["resultType"], &created["result"]["status"]), (&json!("task"), &json!("working")));
    let question = app.question().await;
    app.submit(question.id, "Ada").await.unwrap();
    let task = json!({ "taskId": created["result"]["taskId"] });
    let mut status = created;
    while status["result"]["status"] == "working" {
        status = client.request("tasks/get", task.clone()).await;
    }
    assert_eq!(echoed(&status["result"]), accepted("Ada"));
}

#[tokio::test]
async fn a_request_beyond_the_limit_is_refused_until_another_has_ended() {
    let app = serving(App::with(json!({})));
    let mut client = Client::connect(&app, ERAS[1]).await;
    let mut last = 0;
    for _ in 0..2000 {
        last = client.send("subscriptions/listen", json!({ "notifications": {} })).await;
        client.next(|frame| frame["method"] == "notifications/subscriptions/acknowledged").await;
    }
    let refused = client.request("tools/list", json!({})).await;
    assert_eq!(refused["error"]["message"], "This was not run, because 2,000 requests are open already.");
    client.cancel(last).await;
    client.request("ping", json!({})).await;
    assert_eq!(client.tool_names().await, ["midcall__wait"]);
}
