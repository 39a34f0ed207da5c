//! The queue: who gets which answer, and how a question ends.

use midcall_host::ErrorCode;
use midcall_host::api::*;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_persons_time_is_not_counted_against_the_timeout() {
    let mut apps = every_way(json!({ "timeout": 3 })).await;
    let mut asked = Vec::new();
    for app in &mut apps {
        // The silent call starts later, and has the same timeout.
        asked.push((app.ask(&name_question("Who?")).await, app.call("slow", json!({ "stepMs": 60_000 }))));
    }
    for (app, ((call, question), silent)) in apps.iter_mut().zip(asked) {
        assert!(failure_of(&app.ended(silent).await).contains("timed out after 3 s"));
        app.submit(question.id, "Ada").await.unwrap();
        assert_eq!(app.echoed(call).await, accepted("Ada"));
    }
}

#[tokio::test]
async fn a_server_that_hangs_after_the_answer_times_out() {
    for mut app in every_way(json!({ "timeout": 2 })).await {
        let call = app.call("ask", json!({ "request": name_question("Who?").to_string(), "hang": true }));
        let question = app.question().await;
        app.submit(question.id, "Ada").await.unwrap();
        assert!(failure_of(&app.ended(call).await).contains("timed out after 2 s"));
    }
}

async fn assert_sends_nothing_late(app: &mut App, question: QuestionId) {
    assert_eq!(app.submit(question, "late").await.unwrap_err().code, ErrorCode::Gone);
    text_of(&app.run("slow", json!({ "steps": 1 })).await);
    assert_eq!(app.frames_with("\"action\""), 0);
    assert!(app.waiting().is_empty());
}

#[tokio::test]
async fn a_question_that_the_server_cancels_closes_and_says_why() {
    for mut app in every_way(json!({})).await.into_iter().take(2) {
        app.call("ask", json!({ "request": name_question("Who?").to_string(), "cancelOn": app.path("cue") }));
        let question = app.question().await;
        std::fs::write(app.path("cue"), "").unwrap();
        assert!(app.withdrawal(question.id).await.contains("server timed out"));
        assert_sends_nothing_late(&mut app, question.id).await;
        assert_eq!(app.frames_with("\"error\""), 0);
    }
}

#[tokio::test]
async fn a_question_closes_when_its_server_exits() {
    for mut app in every_way(json!({})).await.into_iter().filter(|app| app.http_server.is_none()) {
        let (call, question) = app.ask(&name_question("Who?")).await;
        app.call("crash", json!({}));
        assert_eq!(app.withdrawal(question.id).await, "The server exited with status 9.");
        assert_eq!(
            failure_of(&app.ended(call).await),
            "The server exited with status 9. The tool may or may not have run."
        );
        assert_sends_nothing_late(&mut app, question.id).await;
    }
}

#[tokio::test]
async fn a_2025_question_closes_when_its_http_server_exits() {
    let (entry, mut server) = scripted_http(ERAS[0], &[]).await;
    let mut app = App::with(json!({ "s": entry }));
    let (_, question) = app.ask(&name_question("Who?")).await;
    server.kill().await.unwrap();
    assert!(app.withdrawal(question.id).await.contains("connection broke"));
}

#[tokio::test]
async fn stopping_the_call_closes_its_question() {
    for mut app in every_way(json!({})).await {
        let (call, question) = app.ask(&name_question("Who?")).await;
        app.send(Request::StopCall { id: call }).await;
        assert_eq!(app.withdrawal(question.id).await, "You stopped the call.");
        assert!(matches!(app.ended(call).await.state, CallState::Stopped));
        assert_sends_nothing_late(&mut app, question.id).await;
    }
}

#[tokio::test]
async fn an_answer_given_just_after_stop_is_never_sent() {
    for mut app in every_way(json!({})).await {
        let (call, question) = app.ask(&name_question("Who?")).await;
        app.send(Request::StopCall { id: call }).await;
        let _ = app.submit(question.id, "late").await;
        app.ended(call).await;
        assert_sends_nothing_late(&mut app, question.id).await;
    }
}

#[tokio::test]
async fn a_withdrawn_draft_comes_back_without_its_secret() {
    let properties = json!({ "name": { "type": "string" }, "password": { "type": "string" } });
    let params = json!({ "message": "Who?", "requestedSchema": { "properties": properties } });
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
    let (call, question) = app.ask(&params).await;
    app.type_into(question.id, 0, "Ad").await;
    app.type_into(question.id, 1, "hunter2").await;
    app.send(Request::StopCall { id: call }).await;
    app.withdrawal(question.id).await;

    let (call, other) = app.ask(&name_question("Who?")).await;
    assert!(draft_of(&other).0.is_empty());
    // While it waits, the next question could be its own.
    app.answer(other.id, Answer::Cancel).await.unwrap();
    app.ended(call).await;
    assert_eq!(*draft_of(&app.ask(&params).await.1), typed("Ad"));
}

#[tokio::test]
async fn two_servers_that_both_use_id_0_each_get_their_own_answer() {
    let mut app = App::with(json!({ "a": scripted(ERAS[0], &[]), "b": scripted(ERAS[0], &[]) }));
    let arguments = json!({ "request": name_question("Who?").to_string() });
    let (first_call, first) = (app.call_on("a", "ask", arguments.clone()), app.question().await);
    let (second_call, second) = (app.call_on("b", "ask", arguments), app.question().await);
    app.submit(second.id, "for b").await.unwrap();
    assert_eq!(app.echoed(second_call).await, accepted("for b"));
    app.submit(first.id, "for a").await.unwrap();
    assert_eq!(app.echoed(first_call).await, accepted("for a"));
}

#[tokio::test]
async fn a_round_keeps_its_order_and_each_question_takes_one_answer() {
    for mut app in every_way(json!({})).await {
        let call = app.call("ask_many", json!({ "request": name_question("Guest {n}").to_string(), "count": 3 }));
        let questions = [app.question().await, app.question().await, app.question().await];
        assert_eq!(questions.each_ref().map(|question| &*question.message), ["Guest 1", "Guest 2", "Guest 3"]);
        assert!(questions.iter().all(|question| question.call == Some(call)));

        app.answer(questions[2].id, Answer::Cancel).await.unwrap();
        app.submit(questions[0].id, "Ada").await.unwrap();
        assert_eq!(app.submit(questions[0].id, "twice").await.unwrap_err().code, ErrorCode::Gone);
        assert_eq!(app.waiting().len(), 1);
        app.send(Request::DeclineAll { server: "s".into(), through: None }).await;
        assert_eq!(app.echoed(call).await, json!([accepted("Ada"), { "action": "decline" }, { "action": "cancel" }]));
    }
}

#[tokio::test]
async fn a_new_watcher_gets_the_queue_with_its_drafts() {
    let mut app = App::with(json!({ "s": scripted(ERAS[1], &[]) }));
    let (_, question) = app.ask(&name_question("Who?")).await;
    app.type_into(question.id, 0, "Ad").await;
    assert_eq!(*draft_of(&app.waiting()[0]), typed("Ad"));
}

#[tokio::test]
async fn over_stdio_a_question_outlives_all_but_the_last_call_that_may_have_asked_it() {
    let mut app = App::stopped();
    app.start(json!({ "s": scripted(ERAS[0], &["--log", app.path("frames").to_str().unwrap()]) }));
    let bystander = app.call("slow", json!({ "stepMs": 60_000 }));
    eventually("the first call", || app.frames_with("tools/call") == 1).await;
    let (call, question) = app.ask(&name_question("Who?")).await;
    assert_eq!(question.candidates.iter().map(|it| it.call).collect::<Vec<_>>(), [bystander, call]);
    assert_eq!((question.call, &question.tool), (None, &None));
    app.send(Request::StopCall { id: bystander }).await;
    assert!(app.question().await.may_be_stopped);
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("Ada"));
    assert_eq!(app.outcome(question.id).await, Outcome::Accepted);
}

#[tokio::test]
async fn over_http_a_question_belongs_to_the_call_whose_stream_carried_it() {
    let (entry, _server) = scripted_http(ERAS[0], &[]).await;
    let mut app = App::with(json!({ "s": entry }));
    app.ask(&name_question("First")).await;
    let (call, question) = app.ask(&name_question("Second")).await;
    assert_eq!(question.call, Some(call));
}

#[tokio::test]
async fn a_server_may_have_1000_questions_waiting() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
    let call = app.call("ask_many", json!({ "request": name_question("Guest {n}").to_string(), "count": 1001 }));
    assert!(matches!(app.outcome(1001).await, Outcome::Refused { reason } if reason.contains("1,000")));
    assert_eq!(app.waiting().len(), 1000);
    app.send(Request::DeclineAll { server: "s".into(), through: None }).await;
    let answers = app.echoed(call).await;
    assert_eq!((&answers[999]["action"], &answers[1000]["error"]["code"]), (&json!("decline"), &json!(-32602)));
}

#[tokio::test]
async fn a_question_inside_a_2026_task_is_asked_once_and_answered() {
    for mut app in every_way(json!({})).await.into_iter().skip(2) {
        let call = app.call("ask_in_task", json!({ "request": name_question("Who?").to_string() }));
        let question = app.question().await;
        eventually("several polls", || app.frames_with("tasks/get") > 3).await;
        assert_eq!(app.waiting().len(), 1);
        app.submit(question.id, "Ada").await.unwrap();
        assert_eq!(app.echoed(call).await, accepted("Ada"));

        let call = app.call("ask_in_task", json!({ "request": name_question("Who?").to_string() }));
        let question = app.question().await;
        app.send(Request::StopCall { id: call }).await;
        assert_eq!(app.withdrawal(question.id).await, "You stopped the call.");
        eventually("the task's cancellation", || app.frames_with("tasks/cancel") == 1).await;
    }
}

#[tokio::test]
async fn a_question_inside_a_2025_task_of_the_reference_server_is_answered() {
    let installed =
        std::fs::read(repository().join("target/test-tools/servers.json")).expect("run `cargo xtask setup`");
    let installed: serde_json::Value = serde_json::from_slice(&installed).unwrap();
    let mut app = App::with(json!({ "s": installed["everything"] }));
    app.next("the task tool", |event| match event {
        Event::Catalog { catalog } => {
            catalog.items.iter().find(|item| item.name == "simulate-research-query").map(drop)
        }
        _ => None,
    })
    .await;
    let call = app.call("simulate-research-query", json!({ "topic": "python", "ambiguous": true }));
    let question = app.question().await;
    assert_eq!(question.call, Some(call));
    app.answer(question.id, Answer::Content(json!({ "interpretation": "snake" }))).await.unwrap();
    assert!(text_of(&app.ended(call).await).contains("snake"));
}
