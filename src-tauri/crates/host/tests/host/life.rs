//! What becomes of an answer and of typed text when real processes and connections fail.

use midcall_form::{Draft, Input};
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::support::*;

fn who() -> Value {
    name_question("Who?")
}

fn logged(era: &str) -> App {
    let app = App::stopped();
    app.start(json!({ "s": scripted(era, &["--log", app.path("frames").to_str().unwrap()]) }));
    app
}

#[tokio::test]
async fn an_answer_that_was_received_never_comes_back_in_the_next_form() {
    let fields = json!({ "name": { "type": "string" }, "sure": { "type": "boolean" } });
    let params = json!({ "message": "Who?", "requestedSchema": { "type": "object", "properties": fields } });
    for mut app in every_way(json!({ "memory": false })).await {
        for _ in 0..40 {
            let (call, question) = app.ask(&params).await;
            assert!(draft_of(&question).0.is_empty() && question.restorable.is_none(), "{question:?}");
            let draft = vec![(0, Input::Text { text: "Ada".into() }), (1, Input::Boolean { value: Some(true) })];
            app.answer(question.id, Answer::Submit { draft: Draft::from(draft) }).await.unwrap();
            text_of(&app.ended(call).await);
            assert_eq!(app.outcome(question.id).await, Outcome::Accepted);
        }
    }
}

#[tokio::test]
async fn the_answer_to_a_server_that_dies_without_a_word_comes_back_as_unsure() {
    for era in ERAS {
        let (mut app, long) = (logged(era), "word ".repeat(1000));
        let arguments = json!({ "request": who().to_string(), "hang": true });
        let (call, question) = (app.call("ask", arguments.clone()), app.question().await);
        app.submit(question.id, &long).await.unwrap();
        eventually("the answer", || app.frames_with("\"accept\"") == 1).await;
        app.call("crash", json!({}));
        assert!(matches!(app.outcome(question.id).await, Outcome::Unsure { .. }));
        assert_eq!(app.ended(call).await.offer, Some(Offer::RunAgain));

        app.call("ask", arguments);
        let again = app.question().await;
        assert_eq!(
            (draft_of(&again), &again.returned),
            (&typed(&long), &Some(Returned::Restored { may_have_arrived: true }))
        );
    }
}

#[tokio::test]
async fn a_draft_outlasts_a_rename() {
    let mut app = logged(ERAS[0]);
    let (_, question) = app.ask(&who()).await;
    app.type_into(question.id, 0, "half typed").await;
    let Reply::OpenServer(mut server) = app.send(Request::OpenServer { name: "s".into() }).await else { panic!() };
    server.name = "renamed".into();
    app.send(Request::SaveServers { servers: vec![*server], replaces: Some("s".into()), approved: Vec::new() }).await;
    app.withdrawal(question.id).await;
    app.call_on("renamed", "ask", json!({ "request": who().to_string() }));
    assert_eq!(*draft_of(&app.question().await), typed("half typed"));
}

#[tokio::test]
async fn a_form_outlasts_the_cut_stream_of_a_tool_that_may_be_repeated() {
    let (entry, _server) = scripted_http(ERAS[0], &[]).await;
    let mut app = App::with(json!({ "s": entry }));
    let call = app.call("ask_read_only", json!({ "request": who().to_string() }));
    let question = app.question().await;
    app.type_into(question.id, 0, "half typed").await;
    assert_eq!(text_of(&app.run("cut_read_only", json!({})).await), "asked again");

    let waiting = app.waiting();
    assert_eq!((waiting.len(), waiting[0].id, draft_of(&waiting[0])), (1, question.id, &typed("half typed")));
    app.submit(question.id, "whole").await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("whole"));
}

#[tokio::test]
async fn a_status_that_refuses_the_answer_means_not_sent_and_a_5xx_never_does() {
    for era in ERAS {
        for (flags, is_unsure) in [(["--fail-with", "429"], false), (["--fail-with", "500"], true)] {
            let (entry, _server) = scripted_http(era, &[&["--fail-answers", "1"], &flags[..]].concat()).await;
            let mut app = App::with(json!({ "s": entry }));
            let (_, question) = app.ask(&who()).await;
            app.submit(question.id, "Ada").await.unwrap();
            let returned = app.question().await.returned.unwrap();
            assert_eq!(matches!(returned, Returned::Unsure { .. }), is_unsure, "{era} {flags:?}: {returned:?}");
        }
    }
}

#[tokio::test]
async fn over_stdio_three_calls_end_as_each_was_chosen() {
    let mut app = logged(ERAS[0]);
    let [oldest, middle, newest] = [app.ask(&who()).await, app.ask(&who()).await, app.ask(&who()).await];
    assert!([&oldest, &middle, &newest].iter().all(|(call, question)| question.call == Some(*call)));
    app.submit(newest.1.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(newest.0).await, accepted("Ada"));
    app.send(Request::StopCall { id: middle.0 }).await;
    assert_eq!(app.withdrawal(middle.1.id).await, "You stopped the call.");
    app.answer(oldest.1.id, Answer::Decline).await.unwrap();
    assert_eq!(app.echoed(oldest.0).await, json!({ "action": "decline" }));
    assert_eq!(app.frames_with("\"action\""), 2);
}

#[tokio::test]
async fn cancel_on_an_opened_link_stops_its_call_while_another_waits() {
    let mut app = logged(ERAS[0]);
    let (_, other) = app.ask(&who()).await;
    let link = json!({ "mode": "url", "message": "Connect.", "url": "https://example.com/", "elicitationId": "e1" });
    let call = app.call("ask", json!({ "request": link.to_string(), "hang": true }));
    let question = app.question().await;
    app.answer(question.id, Answer::Open).await.unwrap();
    app.answer(question.id, Answer::Cancel).await.unwrap();
    assert!(matches!(app.ended(call).await.state, CallState::Stopped));
    assert_eq!(app.waiting().iter().map(|it| it.id).collect::<Vec<_>>(), [other.id]);
}

#[tokio::test]
async fn a_call_shows_its_arguments_without_their_secrets() {
    let mut app = logged(ERAS[1]);
    let nested = json!({ "token": "hunter2hunter2", "depth": 3 });
    let arguments =
        json!({ "name": "x".repeat(100_000), "password": "opensesame", "more": nested, "note": "is opensesame" });
    let call = app.run("environment", arguments).await;
    let shown: Vec<_> = call.arguments.iter().map(|it| format!("{} {}", it.name, it.value)).collect();
    let long = format!("name {}…", "x".repeat(200));
    assert_eq!(shown, [&long, "password ••••••••", r#"more {"token":"••••••••","depth":3}"#, "note is ••••••••"]);
}

#[tokio::test]
async fn every_outcome_in_a_stored_history_of_todays_version_is_read() {
    let app = App::stopped();
    let dump = std::fs::read_to_string(repository().join("tests/stored/activity-2.sql")).unwrap();
    let fresh = "UPDATE calls SET started_at = unixepoch() * 1000";
    rusqlite::Connection::open(app.path("activity.db")).unwrap().execute_batch(&(dump + fresh)).unwrap();
    let list = Request::ListActivity { filter: ActivityFilter::default(), limit: 100 };
    let Reply::ListActivity(page) = app.send(list).await else { panic!() };
    let mut outcomes = Vec::new();
    for call in page.calls.into_iter().rev() {
        let Reply::OpenActivity(timeline) = app.send(Request::OpenActivity { id: call.id }).await else { panic!() };
        outcomes.extend(timeline.steps.iter().filter_map(|step| json!(step.what).get("outcome").cloned()));
    }
    assert_eq!(app.host.storage_troubles(), []);
    let kinds: Vec<_> = outcomes.iter().map(|outcome| outcome["type"].clone()).collect();
    let finals = ["accepted", "declined", "cancelled", "refused", "notSent", "withdrawn", "unsure"].map(Value::from);
    assert_eq!(kinds, [&finals[..], &[json!("sent"), json!("answered"), Value::Null]].concat());
}
