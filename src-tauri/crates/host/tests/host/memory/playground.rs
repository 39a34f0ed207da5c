//! A pasted request.

use super::*;

async fn open(app: &App, text: &str) -> Result<PlaygroundQuestion, HostError> {
    Ok(open_all(app, text).await?.questions.remove(0))
}

async fn open_all(app: &App, text: &str) -> Result<PlaygroundView, HostError> {
    let Reply::OpenPlayground(view) = app.host.dispatch(Request::OpenPlayground { text: text.into() }).await? else {
        unreachable!()
    };
    Ok(view)
}

#[tokio::test]
async fn it_shows_the_findings_of_check_and_the_answer_that_a_server_gets() {
    let mut app = app();
    let params = form(
        "Tell me",
        json!({ "10": { "type": "integer" }, "2": { "type": "string", "default": "x" }, "at": { "type": "object" } }),
    );
    let view = open(&app, &json!({ "method": "elicitation/create", "params": params }).to_string()).await.unwrap();
    assert!(!view.findings.is_empty() && view.findings == midcall_form::check(&params, None).findings);
    let try_with = async |app: &App, draft| match app.send(Request::TryPlayground { id: view.id, draft }).await {
        Reply::TryPlayground(answer) => answer,
        _ => unreachable!(),
    };
    assert_eq!(try_with(&app, typed("many")).await.errors[0].field, "10");
    let shown = try_with(&app, typed("7")).await.result.unwrap();
    assert!(app.remembered().await.is_empty() && app.waiting().is_empty());

    let (call, question) = app.ask(&params).await;
    app.submit(question.id, "7").await.unwrap();
    assert_eq!(serde_json::from_str::<Value>(&shown).unwrap(), app.echoed(call).await);
}

#[tokio::test]
async fn what_is_no_form_is_named_and_a_secret_is_masked() {
    let app = App::stopped();
    assert!(open(&app, "{").await.unwrap_err().message.contains("not valid JSON"));
    assert!(open(&app, r#"{"method":"tools/call"}"#).await.unwrap_err().message.contains("tools/call"));
    let refused = open(&app, "[]").await.unwrap();
    assert!(matches!(refused.body, PlaygroundBody::Refused) && refused.findings[0].message.contains("not an object"));
    let link = open(&app, r#"{"mode":"url","message":"Go","url":"https://example.com/"}"#).await.unwrap();
    assert!(matches!(link.body, PlaygroundBody::Link { .. }));

    let id = open(&app, &texts(&["password"]).to_string()).await.unwrap().id;
    let Reply::TryPlayground(answer) = app.send(Request::TryPlayground { id, draft: typed("hush") }).await else {
        unreachable!()
    };
    assert!(answer.result.unwrap().contains(r#""password": "••••••••""#));
    assert!(app.host.dispatch(Request::TryPlayground { id: link.id, draft: Draft::default() }).await.is_err());
}

#[tokio::test]
async fn each_question_of_a_round_has_its_own_answer() {
    let app = App::stopped();
    let ask = |name| json!({ "method": "elicitation/create", "params": texts(&[name]) });
    let requests = json!({ "10": ask("city"), "2": ask("street"), "roots": { "method": "roots/list" } });
    let result = json!({ "resultType": "input_required", "inputRequests": requests });
    let view = open_all(&app, &json!({ "id": 1, "result": result }).to_string()).await.unwrap();
    assert!(view.round.unwrap().is_refused && matches!(view.questions[2].body, PlaygroundBody::Refused));
    for (question, (key, name)) in view.questions.iter().zip([("10", "city"), ("2", "street")]) {
        let Reply::TryPlayground(answer) =
            app.send(Request::TryPlayground { id: question.id, draft: typed("x") }).await
        else {
            unreachable!()
        };
        assert!(question.key.as_deref() == Some(key) && answer.result.unwrap().contains(name));
    }
}
