//! A 2025 session over HTTP whose questions come on its GET stream.

use midcall_host::api::{Answer, Outcome, Returned};
use serde_json::json;

use crate::framing::{STREAM, odd_server};
use crate::support::*;

/// In the next session its id would name another question, which would get its answer.
#[tokio::test]
async fn a_question_does_not_outlive_its_session() {
    let mut app = odd_server(STREAM).await;
    app.run("ask_afterwards", json!({ "ready": app.path("ready") })).await;
    std::fs::write(app.path("ready"), "").unwrap();
    let question = app.question().await;
    assert_eq!(question.call, None);
    assert_eq!(text_of(&app.run("slow", json!({ "steps": 1 })).await), "finished");
    assert_eq!(app.withdrawal(question.id).await, "The server ended the session.");
}

#[tokio::test]
async fn a_stream_that_cannot_be_opened_again_makes_the_server_reconnect() {
    let mut app = odd_server(STREAM).await;
    app.run("slow", json!({ "steps": 1 })).await;
    app.http_server.take().unwrap().kill().await.unwrap();
    let (cause, _, retry_at) = app.failed("s").await;
    assert!(cause.contains("cannot be reached") && retry_at.is_some(), "{cause}");
}

#[tokio::test]
async fn a_lost_decline_comes_back_when_several_calls_may_have_asked() {
    let mut app = odd_server(&["--http", "--json", "--fail-answers", "1"]).await;
    app.call("ask_many", json!({ "request": name_question("First?").to_string(), "count": 2 }));
    let _ = [app.question().await, app.question().await];
    // That tool asks several at once, so it may be asking the next one too.
    let (call, question) = app.ask(&name_question("Second?")).await;
    app.answer(question.id, Answer::Decline).await.unwrap();
    let again = app.question().await;
    assert!(matches!(again.returned, Some(Returned::Unsure { .. })) && again.id == question.id, "{again:?}");
    app.answer(again.id, Answer::Decline).await.unwrap();
    assert_eq!(app.echoed(call).await, json!({ "action": "decline" }));
}

#[tokio::test]
async fn a_call_that_a_new_session_leaves_without_a_reply_may_have_run() {
    let mut app = odd_server(&["--http"]).await;
    let call = app.call("forget_session", json!({}));
    eventually("the call", || app.frames_with("tools/call") == 1).await;
    app.run("slow", json!({ "steps": 1 })).await;
    assert!(failure_of(&app.ended(call).await).ends_with("The tool may or may not have run."));
}

#[tokio::test]
async fn a_stream_that_breaks_is_no_reply_and_so_no_receipt() {
    let mut app = odd_server(&["--http", "--fail-answers", "1"]).await;
    app.call("cut_under_answer", json!({}));
    let question = app.question().await;
    app.answer(question.id, Answer::Content(json!({}))).await.unwrap();
    assert!(matches!(app.outcome(question.id).await, Outcome::Unsure { .. }));
}
