use midcall_host::api::*;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_question_whose_page_never_comes_gets_its_form() {
    let entry = json!({ "command": "node", "args": [repository().join("tests/servers/apps.mjs"), "s"] });
    let mut app = App::with(json!({ "s": entry }));
    let mut params = name_question("Who?");
    params["_meta"] = json!({ "ui": { "resourceUri": "ui://lab/never" } });
    let (call, question) = app.ask(&params).await;
    assert_eq!(question.panel, Some(PanelState::Page));

    let request =
        AppRequest::Open { subject: AppSubject::Question { id: question.id, in_prompt: false }, retry: false };
    let fault = app.host.dispatch(Request::App { request }).await.unwrap_err().message;
    assert!(fault.contains("within 10 seconds"), "{fault}");
    assert_eq!(app.waiting()[0].panel, Some(PanelState::PageSetAside { fault: Some(fault) }));
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("Ada"));
}
