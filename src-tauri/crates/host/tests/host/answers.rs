//! What the person gives is what the server gets.

use midcall_form::Draft;
use midcall_host::ErrorCode;
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::support::*;

fn cases(kind: &str) -> Vec<(String, Value)> {
    let files = std::fs::read_dir(repository().join("tests/cases")).unwrap().map(|file| file.unwrap().path());
    let cases = files.map(|path| {
        (path.display().to_string(), serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap())
    });
    cases.filter(|(_, case)| case["expect"] == kind).collect()
}

/// Compares the text on the wire, since the server's echo has been through JavaScript.
async fn assert_arrives(app: &mut App, call: CallId, content: &Value, case: &str) {
    text_of(&app.ended(call).await);
    let frame = app.frames().into_iter().rfind(|frame| frame.contains(r#""action":"accept""#)).unwrap();
    let expected = json!({ "action": "accept", "content": content }).to_string();
    assert!(frame.contains(&expected), "{case}: {expected} is not in {frame}");
}

#[tokio::test]
async fn every_form_case_reaches_the_server_unchanged() {
    let cases = cases("form");
    assert_eq!(cases.len(), 42);
    for mut app in every_way(json!({})).await {
        for (name, case) in &cases {
            for content in case["valid"].as_array().unwrap() {
                let (call, question) = app.ask(&case["params"]).await;
                let QuestionBody::Form { form, .. } = &question.body else { panic!("{name} is no form") };
                assert_eq!(
                    json!(form.fields.iter().map(|field| &field.name).collect::<Vec<_>>()),
                    case["fields"],
                    "{name}"
                );
                assert_eq!(*question.message, case["params"]["message"]);
                for invalid in case["invalid"].as_array().unwrap() {
                    let error = app.answer(question.id, Answer::Content(invalid["content"].clone())).await.unwrap_err();
                    assert!(error.fields.iter().any(|error| error.field == invalid["field"]), "{name}: {error:?}");
                }
                app.answer(question.id, Answer::Content(content.clone())).await.unwrap();
                assert_arrives(&mut app, call, content, name).await;
            }

            let (call, question) = app.ask(&case["params"]).await;
            let untouched = app.answer(question.id, Answer::Submit { draft: Draft::default() }).await;
            if case["defaults"].is_null() {
                assert_eq!(untouched.unwrap_err().code, ErrorCode::Invalid, "{name}");
                app.answer(question.id, Answer::Decline).await.unwrap();
                assert_eq!(app.echoed(call).await, json!({ "action": "decline" }));
            } else {
                assert_arrives(&mut app, call, &case["defaults"], name).await;
            }
        }
    }
}

#[tokio::test]
async fn unusable_requests_are_refused_with_a_visible_reason() {
    let mut requests: Vec<String> = cases("refuse").iter().map(|(_, case)| case["params"].to_string()).collect();
    assert_eq!(requests.len(), 8);
    requests.push("null".into());
    for mut app in every_way(json!({})).await {
        let modern = app.connected("s").await == ERAS[1];
        for request in &requests {
            let call = app.run("ask", json!({ "request": request })).await;
            let reason = app
                .next("a refusal", |event| match event {
                    Event::QuestionEnded { ended: EndedQuestion { outcome: Outcome::Refused { reason }, .. } } => {
                        Some(reason.clone())
                    }
                    _ => None,
                })
                .await;
            if modern {
                assert!(failure_of(&call).contains(&reason), "{call:?}");
            } else {
                let reply: Value = serde_json::from_str(text_of(&call)).unwrap();
                assert_eq!(reply["error"], json!({ "code": -32602, "message": reason }));
            }
        }
        assert!(app.waiting().is_empty());
    }
}

#[tokio::test]
async fn a_request_nested_past_any_parser_is_refused_rather_than_ignored() {
    let deep = format!(r#"{{"message":"m","requestedSchema":{}1{}}}"#, "[".repeat(5000), "]".repeat(5000));
    for mut app in every_way(json!({})).await {
        let call = app.run("ask", json!({ "request": deep })).await;
        assert!(format!("{:?}", call.state).contains("64 levels"), "{call:?}");
    }
}

#[tokio::test]
async fn half_an_emoji_in_a_message_does_not_lose_the_question() {
    for mut app in every_way(json!({})).await {
        app.call("ask", json!({ "request": r#"{"message":"\ud83d\udc1f \\ud83d \ud83d","requestedSchema":{}}"# }));
        assert_eq!(&*app.question().await.message, "🐟 \\ud83d \u{fffd}");
    }
}

#[tokio::test]
async fn a_failed_post_tells_the_person_and_keeps_the_answer() {
    for era in ERAS {
        let (entry, _server) = scripted_http(era, &["--fail-answers", "2"]).await;
        let mut app = App::with(json!({ "s": entry }));
        let (call, mut question) = app.ask(&name_question("Who?")).await;
        for _ in 0..2 {
            app.submit(question.id, "Ada").await.unwrap();
            let again = app.question().await;
            assert!(matches!(&again.returned, Some(Returned::Unsure { reason, .. }) if reason.contains("HTTP 500")));
            assert_eq!((again.id, draft_of(&again)), (question.id, &typed("Ada")));
            assert_ne!(again.attempt, question.attempt);
            question = again;
        }
        app.submit(question.id, "Ada").await.unwrap();
        assert_eq!(app.echoed(call).await, accepted("Ada"));
        assert_eq!(app.outcome(question.id).await, Outcome::Accepted);
    }
}

#[tokio::test]
async fn a_failed_post_of_a_decline_fails_the_call_instead_of_asking_again() {
    for era in ERAS {
        let (entry, _server) = scripted_http(era, &["--fail-answers", "1"]).await;
        let mut app = App::with(json!({ "s": entry }));
        let (call, question) = app.ask(&name_question("Who?")).await;
        app.answer(question.id, Answer::Decline).await.unwrap();
        assert!(failure_of(&app.ended(call).await).contains("HTTP 500"));
        assert!(matches!(app.outcome(question.id).await, Outcome::Unsure { .. }) && app.waiting().is_empty());
    }
}

#[tokio::test]
async fn an_answer_for_a_2026_server_that_went_away_is_kept() {
    let (entry, mut server) = scripted_http(ERAS[1], &[]).await;
    let mut app = App::with(json!({ "s": entry }));
    let (_, question) = app.ask(&name_question("Who?")).await;
    server.kill().await.unwrap();
    app.submit(question.id, "Ada").await.unwrap();
    let again = app.question().await;
    assert!(again.returned.is_some());
    assert_eq!(*draft_of(&again), typed("Ada"));
}
