//! Replies that are framed oddly end their call at once, and not by its timeout.

use midcall_host::api::*;
use serde_json::json;

use crate::support::*;

const STDIO: &[&str] = &[];
pub(crate) const STREAM: &[&str] = &["--http"];
const PLAIN: &[&str] = &["--http", "--json"];
const OLD_SSE: &[&str] = &["--http", "--sse"];

pub(crate) async fn odd_server(way: &[&str]) -> App {
    let tools = repository().join("tests/servers/scripted/oddities.mjs").display().to_string();
    let mut app = App::stopped();
    let log = app.path("frames").display().to_string();
    let flags = [&["--tools", &tools, "--log", &log], way].concat();
    let mut entry = scripted(ERAS[0], &flags);
    if way.contains(&"--http") {
        let (remote, child) = scripted_http(ERAS[0], &flags).await;
        (entry, app.http_server) = (remote, Some(child));
    }
    app.start(json!({ "s": entry }));
    app
}

#[tokio::test]
async fn a_reply_may_be_pretty_printed_batched_or_an_error_without_an_id() {
    for way in [STDIO, STREAM, PLAIN, OLD_SSE] {
        let mut app = odd_server(way).await;
        assert_eq!(text_of(&app.run("pretty", json!({})).await), r#"a "}" \"#, "{way:?}");
        for indent in [0, 2] {
            assert_eq!(text_of(&app.run("batched", json!({ "indent": indent })).await), "batched", "{way:?}");
        }
        for tool in ["no_id", "empty_id"] {
            assert!(failure_of(&app.run(tool, json!({})).await).contains("out of ink"), "{way:?}");
        }
    }
}

#[tokio::test]
async fn a_pretty_printed_log_is_neither_a_question_nor_a_reply() {
    let mut app = odd_server(STDIO).await;
    assert_eq!(text_of(&app.run("pretty_log", json!({})).await), "replied");
    let Ok(Event::Snapshot { questions, ended, .. }) = app.host.subscribe().try_recv() else { panic!("no snapshot") };
    assert_eq!((questions.len(), ended.len()), (0, 0));
}

#[tokio::test]
async fn an_error_without_an_id_spares_the_call_that_gets_its_reply() {
    let mut app = odd_server(STDIO).await;
    let (asking, question) = app.ask(&name_question("Who?")).await;
    let failing = app.call("no_id", json!({}));
    app.run("slow", json!({ "steps": 1 })).await;
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(asking).await, accepted("Ada"));
    assert!(failure_of(&app.ended(failing).await).contains("out of ink"));
}

#[tokio::test]
async fn an_error_without_an_id_may_be_about_a_notification() {
    let mut app = odd_server(STDIO).await;
    eventually("the lists are asked for", || app.frames_with("/list") == 4).await;
    let (stopped, _) = app.ask(&name_question("Who?")).await;
    app.send(Request::StopCall { id: stopped }).await;
    eventually("the server hears of the stop", || app.frames_with("notifications/cancelled") == 1).await;
    assert_eq!(text_of(&app.run("no_id_for_a_notification", json!({})).await), "replied");
}

#[tokio::test]
async fn an_event_stream_goes_on_after_lines_that_mean_nothing() {
    for way in [STREAM, OLD_SSE] {
        assert_eq!(text_of(&odd_server(way).await.run("odd_fields", json!({})).await), "replied", "{way:?}");
    }
}

#[tokio::test]
async fn a_server_may_log_all_that_it_gets_and_sends() {
    let mut app = odd_server(&["--log-pretty"]).await;
    let (call, question) = app.ask(&name_question("Who?")).await;
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("Ada"));
    let Ok(Event::Snapshot { questions, ended, .. }) = app.host.subscribe().try_recv() else { panic!("no snapshot") };
    assert_eq!((questions.len(), ended.len()), (0, 1));
    assert_eq!(text_of(&app.run("ping_back", json!({})).await), "replied");
}

#[tokio::test]
async fn an_error_without_an_id_may_be_about_a_reply() {
    let mut app = odd_server(STDIO).await;
    app.run("slow", json!({ "steps": 1 })).await;
    assert_eq!(text_of(&app.run("ping_back", json!({ "complain": true })).await), "replied");
}

#[tokio::test]
async fn a_stream_that_is_refused_at_first_is_asked_for_again() {
    // With plain replies, a question can come only on that stream.
    let mut app = odd_server(&[PLAIN, &["--refuse-streams", "502,409"]].concat()).await;
    ask_and_answer(&mut app).await;
}

#[tokio::test]
async fn a_call_waits_for_a_broken_stream_to_come_back() {
    let mut app = odd_server(PLAIN).await;
    for tries in [0, 3] {
        assert_eq!(text_of(&app.run("break_stream", json!({ "tries": tries })).await), "broken");
        ask_and_answer(&mut app).await;
    }
}

async fn ask_and_answer(app: &mut App) {
    let (call, question) = app.ask(&name_question("Who?")).await;
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("Ada"));
}
