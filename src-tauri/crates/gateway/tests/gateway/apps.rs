//! MCP Apps through the gateway: two servers whose pages and tools have the same names.

use std::sync::Arc;
use std::time::Duration;

use midcall_gateway::Options;
use midcall_host::PanelShell;
use midcall_host::api::{AppDecision, AppOpening, AppReply, AppRequest, AppSubject, Reply, Request};
use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

const UI: &str = "io.modelcontextprotocol/ui";
const PAGE: &str = "ui://lab/page.html";

fn app_of(labels: &[&str]) -> App {
    let entry =
        |label: &str| json!({ "command": "node", "args": [repository().join("tests/servers/apps.mjs"), label] });
    serving(App::with(labels.iter().map(|label| (*label, offered(shared(entry(label))))).collect()))
}

async fn with_apps(app: &App, era: &str, options: Options) -> Client {
    let capabilities = json!({ "extensions": { UI: { "mimeTypes": ["text/html;profile=mcp-app"] } } });
    Client::connect_with(app, era, capabilities, options).await
}

async fn tool(client: &mut Client, name: &str) -> Value {
    client.list_with("tools", "name", name).await.into_iter().find(|tool| tool["name"] == name).unwrap()
}

fn refusal(reply: &Value) -> &str {
    reply["error"]["message"].as_str().unwrap_or_else(|| panic!("no error in {reply}"))
}

#[tokio::test]
async fn each_tool_gets_the_unlisted_page_of_its_own_server() {
    let app = app_of(&["one", "two"]);
    for era in ERAS {
        let mut client = with_apps(&app, era, Options::default()).await;
        assert!(client.greeting["result"]["capabilities"]["extensions"][UI].is_object());
        for server in ["one", "two"] {
            let uri = format!("ui://midcall/{server}/lab/page.html");
            let meta = tool(&mut client, &format!("{server}__show")).await["_meta"].take();
            assert_eq!(meta, json!({ "ui": { "resourceUri": uri }, "ui/resourceUri": uri }));
            let page = client.request("resources/read", json!({ "uri": uri })).await["result"]["contents"][0].take();
            assert_eq!(page["uri"], uri);
            assert!(page["text"].as_str().unwrap().contains(&format!("The page of {server}")));
            client.list_with("resources", "uri", &format!("ui://midcall/{server}/lab/note")).await;
        }
        for uri in [PAGE, "ui://lab/note"] {
            assert!(refusal(&client.request("resources/read", json!({ "uri": uri })).await).contains("one, two"));
        }
    }
}

#[tokio::test]
async fn a_bare_name_reaches_the_one_server_that_has_it() {
    let app = app_of(&["one", "two"]);
    for era in ERAS {
        let mut client = with_apps(&app, era, Options::default()).await;
        tool(&mut client, "one__show").await;
        assert_eq!(tool(&mut client, "only_two").await["_meta"], json!({ "ui": { "visibility": ["app"] } }));
        assert_eq!(echoed(&client.call("only_two", json!({})).await)["label"], "two");
        assert_eq!(echoed(&client.call("two__poll", json!({})).await)["label"], "two");
        assert!(refusal(&client.call("poll", json!({})).await).contains("one, two"));
        assert!(refusal(&client.call("for_models", json!({})).await).contains("offers nothing"));
        assert!(!client.tool_names().await.contains(&"poll".to_owned()));
    }
}

#[tokio::test]
async fn a_client_without_apps_neither_sees_nor_runs_their_tools() {
    let app = app_of(&["one"]);
    for era in ERAS {
        let mut client = Client::connect(&app, era).await;
        tool(&mut client, "one__show").await;
        let names = client.tool_names().await;
        assert!(names.iter().all(|name| name.contains("__") && name != "one__poll"), "{names:?}");
        assert!(refusal(&client.call("one__poll", json!({})).await).contains("not for models"));
        assert!(refusal(&client.call("poll", json!({})).await).contains("offers nothing"));
        let seen = echoed(&client.call("one__client", json!({})).await);
        assert!(seen["client"]["extensions"][UI].is_object() && !seen["ran"].to_string().contains("poll"), "{seen}");
    }
}

#[tokio::test]
async fn a_single_server_keeps_its_own_addresses() {
    let app = app_of(&["one", "two"]);
    let mut client = with_apps(&app, ERAS[0], Options { server: Some("two".into()), ..Options::default() }).await;
    assert_eq!(tool(&mut client, "show").await["_meta"]["ui"]["resourceUri"], PAGE);
    assert_eq!(client.tool_names().await.iter().filter(|name| *name == "poll").count(), 1);
    assert_eq!(echoed(&client.call("poll", json!({})).await)["label"], "two");
    assert_eq!(client.request("resources/read", json!({ "uri": PAGE })).await["result"]["contents"][0]["uri"], PAGE);
}

#[tokio::test]
async fn a_call_from_a_page_gets_no_handle() {
    let mut app = app_of(&["one"]);
    let patience = Duration::from_millis(50);
    let mut client = with_apps(&app, ERAS[0], Options { patience, ..Options::default() }).await;
    tool(&mut client, "ask").await;
    assert_eq!(client.request("resources/read", json!({ "uri": PAGE })).await["result"]["contents"][0]["uri"], PAGE);
    let call = client.start("ask", asking()).await;
    let question = app.question().await;
    tokio::time::sleep(patience * 10).await;
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(echoed(&client.reply(call).await), accepted("Ada"));
}

#[tokio::test]
async fn the_page_of_a_question_talks_to_the_server_in_its_ai_apps_folder() {
    let entry = json!({ "command": "node", "args": [repository().join("tests/servers/apps.mjs"), "one"] });
    let mut app = serving(App::with(json!({ "one": offered(entry) })));
    app.host.panels().show_in(PanelShell { base_url: "pack://x/".into(), file_dialog: Arc::new(|_| Vec::new()) });
    let project = tempfile::tempdir().unwrap();
    let folder = project.path().canonicalize().unwrap();
    let options = Options { folder: Some(folder.clone().into()), ..Options::default() };
    let mut client = Client::connect_with(&app, ERAS[0], json!({}), options).await;
    tool(&mut client, "one__ask").await;
    let call = client.start("one__ask", json!({})).await;
    let subject = AppSubject::Question { id: app.question().await.id, in_prompt: true };

    let ask = async |request| match app.send(Request::App { request }).await {
        Reply::App(reply) => reply,
        other => panic!("{other:?}"),
    };
    let open = AppRequest::Open { subject, retry: false };
    let AppReply::Open(AppOpening::Consent(wish)) = ask(open.clone()).await else { panic!("no consent") };
    let decision = AppDecision::Allow { domains: Vec::new() };
    ask(AppRequest::Decide { server: "one".into(), identity: wish.identity, decision }).await;
    let AppReply::Open(AppOpening::Frame(page)) = ask(open).await else { panic!("no frame") };
    let (method, params) = ("tools/call".into(), json!({ "name": "poll" }).to_string());
    let AppReply::Relay(polled) = ask(AppRequest::Relay { frame: page.frame.clone(), method, params }).await else {
        panic!("no reply")
    };
    assert_eq!(echoed(&serde_json::from_str(&polled).unwrap())["folder"], json!(folder));

    let answer = json!({ "action": "accept", "content": { "colour": "teal" } });
    ask(AppRequest::Answer { frame: page.frame, result: answer.to_string() }).await;
    assert_eq!(echoed(&client.reply(call).await), answer);
}
