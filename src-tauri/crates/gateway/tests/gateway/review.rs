//! Calls that stop for the person first.

use midcall_form::{Control, Draft, Input};
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

fn edits(edits: &[(usize, Input)]) -> Answer {
    Answer::Submit { draft: Draft::from(edits.to_vec()) }
}

fn typed(text: &str) -> Input {
    Input::Text { text: text.into() }
}

fn proposed() -> Value {
    json!({ "priority": "3", "body": "One\r\nTwo ", "repo": "", "unlisted": [null], "title": "Crash" })
}

#[tokio::test]
async fn a_destructive_tool_is_reviewed_and_untouched_arguments_pass_exactly() {
    let mut app = app_with(ERAS[1], json!({}));
    let mut client = Client::connect(&app, ERAS[0]).await;
    let id = client.start("s__file_issue", proposed()).await;
    let question = app.question().await;
    let QuestionBody::Review { form, leading, .. } = &question.body else { panic!("{question:?}") };
    assert_eq!((form.fields.len(), *leading, app.frames_with("tools/call")), (5, 5, 0));
    let priority = form.fields.iter().find(|field| field.name == "priority").unwrap();
    assert_eq!((&priority.control, &priority.initial), (&Control::Json { placeholder: None }, &Some(typed("\"3\""))));

    app.answer(question.id, edits(&[])).await.unwrap();
    assert_eq!(client.reply(id).await["result"]["content"].as_array().unwrap().len(), 1);
    assert_eq!(app.frames_with(&proposed().to_string()), 1);
}

#[tokio::test]
async fn edits_are_validated_sent_and_told_to_the_model() {
    let mut app = app_with(ERAS[0], json!({ "review": { "file_issue": [{ "title": "Say what broke" }, "body"] } }));
    let mut client = Client::connect(&app, ERAS[1]).await;
    let id = client.start("s__file_issue", json!({ "repo": "editor", "body": "One\r\nTwo", "title": "Crash" })).await;
    let question = app.question().await;
    let QuestionBody::Review { form, leading, .. } = &question.body else { panic!("{question:?}") };
    assert_eq!(form.fields.iter().map(|field| &field.name).collect::<Vec<_>>(), ["title", "body", "repo", "priority"]);
    assert_eq!((*leading, form.fields[0].description.as_deref()), (2, Some("Say what broke")));

    let error = app.answer(question.id, edits(&[(3, typed("high"))])).await.unwrap_err();
    assert_eq!(error.fields[0].field, "priority");
    app.answer(question.id, edits(&[(1, typed("One\nThree")), (2, typed("")), (3, typed("2"))])).await.unwrap();
    let reply = client.reply(id).await;
    assert_eq!(
        echoed(&reply)["args"].to_string(),
        json!({ "body": "One\r\nThree", "title": "Crash", "priority": 2 }).to_string()
    );
    let note = reply["result"]["content"][1]["text"].as_str().unwrap();
    assert!(note.ends_with("- repo: removed\n- body: now \"One\\r\\nThree\"\n- priority: now 2"), "{note}");
}

#[tokio::test]
async fn declining_or_cancelling_blocks_the_call() {
    let mut app = app_with(ERAS[1], json!({}));
    let mut client = Client::connect(&app, ERAS[0]).await;
    for answer in [Answer::Decline, Answer::Cancel] {
        let id = client.start("s__file_issue", proposed()).await;
        let question = app.question().await;
        app.answer(question.id, answer).await.unwrap();
        let reply = client.reply(id).await;
        assert!(reply["result"]["isError"] == true && text(&reply).contains("user declined"), "{reply}");
    }
    assert_eq!(app.frames_with("tools/call"), 0);
}

#[tokio::test]
async fn settings_decide_which_tools_are_reviewed() {
    let mut app = app_with(ERAS[1], json!({ "review": { "*": false } }));
    let mut client = Client::connect(&app, ERAS[0]).await;
    assert_eq!(echoed(&client.call("s__file_issue", json!({})).await)["run"], 1);

    let first = vec![MarkedArgument { name: "steps".into(), prompt: Some("How many?".into()) }];
    let setting = ReviewSetting::Always { first };
    app.send(Request::SetReview { server: "s".into(), tool: "slow".into(), setting: setting.clone() }).await;
    let Reply::OpenGateway(settings) = app.send(Request::OpenGateway).await else { unreachable!() };
    assert_eq!(settings.servers[0].tools.iter().find(|tool| tool.name == "slow").unwrap().setting, setting);
    client.start("s__slow", json!({})).await;
    assert!(matches!(app.question().await.body, QuestionBody::Review { leading: 1, .. }));
    assert_eq!(
        text_of(&app.run("slow", json!({ "steps": 1 })).await),
        "finished",
        "the person's own calls are not reviewed"
    );
}

#[tokio::test]
async fn a_review_key_that_cannot_be_read_fails_the_call() {
    let app = app_with(ERAS[1], json!({ "review": { "file_issue": "yes" } }));
    let reply = Client::connect(&app, ERAS[0]).await.call("s__file_issue", json!({})).await;
    assert!(reply["result"]["isError"] == true && text(&reply).contains("review could not be shown"), "{reply}");
    assert_eq!(app.frames_with("tools/call"), 0);
}

#[tokio::test]
async fn a_secret_that_the_person_typed_is_never_told_to_the_model() {
    let with = |name: &str, schema: Value| json!({ "type": "object", "properties": { name: schema } });
    let table = [
        (with("pw", json!({ "type": "string", "format": "password" })), json!({ "pw": null }), r#""hunter2""#),
        (with("headers", json!({ "type": "object" })), json!({ "headers": {} }), r#"{"token":"hunter2"}"#),
        (json!({ "additionalProperties": { "type": "string" } }), json!({}), r#"{"password":"hunter2"}"#),
    ];
    for (schema, proposed, edit) in table {
        let mut app = app_listing(json!([{ "name": "t", "inputSchema": schema }]), json!(true));
        let mut client = Client::connect(&app, ERAS[0]).await;
        let id = client.start("s__t", proposed).await;
        let question = app.question().await;
        app.answer(question.id, edits(&[(0, typed(edit))])).await.unwrap();
        let reply = client.reply(id).await;
        let note = reply["result"]["content"][1]["text"].as_str().unwrap();
        assert!(text(&reply).contains("hunter2") && note.ends_with("changed (a secret, not shown)"), "{reply}");
    }
}

#[tokio::test]
async fn an_unlisted_argument_keeps_its_rule_and_a_list_hides_no_line() {
    let properties = json!({ "lines": { "type": "array", "items": { "type": "string" } } });
    let schema = json!({ "properties": properties, "additionalProperties": { "type": "string", "maxLength": 3 } });
    let mut app = app_listing(json!([{ "name": "t", "inputSchema": schema }]), json!(true));
    let mut client = Client::connect(&app, ERAS[0]).await;
    let id = client.start("s__t", json!({ "lines": ["a\nb"], "tag": "v1" })).await;
    let question = app.question().await;
    let QuestionBody::Review { form, .. } = &question.body else { panic!("{question:?}") };
    assert_eq!(form.fields[0].initial, Some(Input::List { rows: vec![typed("a\nb")] }));

    assert_eq!(app.answer(question.id, edits(&[(1, typed("long"))])).await.unwrap_err().fields[0].field, "tag");
    app.answer(question.id, edits(&[(1, typed("2"))])).await.unwrap();
    assert_eq!(echoed(&client.reply(id).await), json!({ "lines": ["a\nb"], "tag": "2" }));
}

#[tokio::test]
async fn a_servers_mark_brings_a_review_unless_the_person_has_chosen() {
    let properties = json!({ "cc": { "type": "string" }, "to": { "type": "string", "x-review": "Who gets it?" } });
    let tools = json!([{ "name": "t", "inputSchema": { "type": "object", "properties": properties } }]);
    for (review, first) in [
        (json!({ "other": false }), Some(("to", Some("Who gets it?")))),
        (json!({ "t": ["cc"] }), Some(("cc", None))),
        (json!({ "t": false }), None),
        (json!({ "*": false }), None),
    ] {
        let mut app = app_listing(tools.clone(), review);
        let mut client = Client::connect(&app, ERAS[0]).await;
        let proposed = json!({ "cc": "a", "to": "b" });
        let id = client.start("s__t", proposed.clone()).await;
        if let Some(first) = first {
            let question = app.question().await;
            let QuestionBody::Review { form, leading: 1, .. } = &question.body else { panic!("{question:?}") };
            assert_eq!((form.fields[0].name.as_str(), form.fields[0].description.as_deref()), first);
            app.answer(question.id, edits(&[])).await.unwrap();
        }
        assert_eq!(echoed(&client.reply(id).await), proposed);
    }
}

#[tokio::test]
async fn an_edit_is_in_the_structure_only_if_the_schema_that_the_client_listed_has_room() {
    let closed = json!({ "type": "object", "properties": { "n": {} }, "additionalProperties": false });
    let input = json!({ "type": "object", "properties": { "title": { "type": "string" } } });
    let mut app = app_answering(json!({
        "tools/list": { "tools": [{ "name": "t", "inputSchema": input, "outputSchema": closed }] },
        "tools/call": { "content": [], "structuredContent": { "n": 1 } },
    }));
    let mut client = Client::connect(&app, ERAS[0]).await;
    assert_eq!(client.list_with("tools", "name", "s__t").await[0]["outputSchema"], closed);
    client.unclaimed.clear();
    let setting = ReviewSetting::Always { first: Vec::new() };
    app.send(Request::SetReview { server: "s".into(), tool: "t".into(), setting }).await;
    client.next(|frame| frame["method"] == "notifications/tools/list_changed").await;

    for has_listed_again in [false, true] {
        if has_listed_again {
            let listed = client.list_with("tools", "name", "s__t").await;
            assert_eq!(listed[0]["outputSchema"]["properties"]["midcall_review"]["type"], "string");
        }
        let id = client.start("s__t", json!({ "title": "bug" })).await;
        let question = app.question().await;
        app.answer(question.id, edits(&[(0, typed("Fix it"))])).await.unwrap();
        let result = client.reply(id).await["result"].take();
        assert_eq!(result["structuredContent"]["n"], 1);
        assert_eq!(result["structuredContent"].to_string().contains("Fix it"), has_listed_again);
        assert!(result["content"].to_string().contains("Fix it"));
    }
}
