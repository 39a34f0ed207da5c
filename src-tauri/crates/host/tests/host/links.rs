//! The three ways in which a server asks for a page to be opened.

use midcall_host::ErrorCode;
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::support::*;

const PAGE: &str = "https://login.calendar.example/connect?flow=a1";

fn link() -> Value {
    json!({ "mode": "url", "message": "Connect.", "url": PAGE, "elicitationId": "e1" })
}

fn is_opened(question: &QuestionView) -> bool {
    matches!(question.body, QuestionBody::Link { opened: true, .. })
}

fn opened(app: &App) -> Vec<String> {
    app.opened.lock().unwrap().clone()
}

async fn open(app: &mut App, question: &QuestionView) {
    assert!(!is_opened(question));
    app.answer(question.id, Answer::Open).await.unwrap();
    let waiting = app.question().await;
    assert!(waiting.id == question.id && is_opened(&waiting));
}

#[tokio::test]
async fn a_link_opens_only_on_consent() {
    for mut app in every_way(json!({})).await {
        let (call, question) = app.ask(&link()).await;
        assert_eq!(app.answer(question.id, Answer::Continue).await.unwrap_err().code, ErrorCode::Invalid);
        app.answer(question.id, Answer::Decline).await.unwrap();
        assert_eq!(app.echoed(call).await, json!({ "action": "decline" }));
        assert!(opened(&app).is_empty());

        let (call, question) = app.ask(&link()).await;
        open(&mut app, &question).await;
        assert_eq!(app.echoed(call).await, json!({ "action": "accept" }));
        assert_eq!(app.outcome(question.id).await, Outcome::Accepted);
        assert_eq!(opened(&app), [PAGE]);
    }
}

#[tokio::test]
async fn an_opened_link_waits_can_open_again_and_cancel_stops_its_call() {
    for mut app in every_way(json!({})).await {
        let call = app.call("ask", json!({ "request": link().to_string(), "hang": true }));
        let question = app.question().await;
        open(&mut app, &question).await;
        eventually("the consent", || app.frames_with("\"accept\"") == 1).await;
        app.answer(question.id, Answer::Open).await.unwrap();
        assert_eq!(opened(&app), [PAGE, PAGE]);
        app.answer(question.id, Answer::Cancel).await.unwrap();
        assert!(matches!(app.ended(call).await.state, CallState::Stopped));
        assert_eq!(app.frames_with("\"action\""), 1);
    }
}

#[tokio::test]
async fn a_2025_completion_notice_closes_its_link_while_the_call_goes_on() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
    app.call("ask", json!({ "request": link().to_string(), "hang": true, "completes": "e1" }));
    let question = app.question().await;
    open(&mut app, &question).await;
    assert_eq!(app.outcome(question.id).await, Outcome::Accepted);
    assert!(app.waiting().is_empty());
}

#[tokio::test]
async fn error_32042_is_retried_on_the_completion_notice_even_if_that_came_first() {
    for complete_after in [-1, 100] {
        let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
        let call = app.call("link_required", json!({ "url": PAGE, "completeAfterMs": complete_after }));
        let question = app.question().await;
        open(&mut app, &question).await;
        assert_eq!(text_of(&app.ended(call).await), "run 2");
        assert_eq!(app.outcome(question.id).await, Outcome::Accepted);
    }
}

#[tokio::test]
async fn error_32042_is_retried_on_continue_without_opening_the_page_again() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
    let call = app.call("link_required", json!({ "url": PAGE, "times": 2 }));
    let question = app.question().await;
    open(&mut app, &question).await;
    app.answer(question.id, Answer::Continue).await.unwrap();
    let again = app.question().await;
    assert!(is_opened(&again));
    app.answer(again.id, Answer::Continue).await.unwrap();
    assert_eq!(text_of(&app.ended(call).await), "run 3");
    assert_eq!(opened(&app), [PAGE]);
}

#[tokio::test]
async fn declining_the_link_of_error_32042_ends_the_call() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
    let call = app.call("link_required", json!({ "url": PAGE }));
    let question = app.question().await;
    app.answer(question.id, Answer::Decline).await.unwrap();
    assert!(failure_of(&app.ended(call).await).contains("needs a page to be opened"));
}

#[tokio::test]
async fn a_2026_link_that_comes_back_waits_for_continue() {
    let mut app = App::stopped();
    app.start(json!({ "s": scripted(ERAS[1], &["--log", app.path("frames").to_str().unwrap()]) }));
    let round = json!({ "resultType": "input_required", "inputRequests": { "a": { "method": "elicitation/create", "params": link() } } });
    app.call("reply", json!({ "result": round.to_string() }));
    let question = app.question().await;
    open(&mut app, &question).await;
    eventually("the retry", || app.frames_with("inputResponses") == 1).await;
    app.run("slow", json!({ "steps": 2 })).await;
    assert_eq!((app.frames_with("inputResponses"), app.waiting()[0].id), (1, question.id));

    app.answer(question.id, Answer::Continue).await.unwrap();
    assert!(is_opened(&app.question().await));
    assert_eq!((app.frames_with("inputResponses"), opened(&app).len()), (2, 1));
}
