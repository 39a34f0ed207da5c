//! Which folder a server runs in.

use std::path::{Path, PathBuf};

use midcall_gateway::Options;
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

fn project(app: &App, name: &str) -> PathBuf {
    std::fs::create_dir(app.path(name)).unwrap();
    app.path(name).canonicalize().unwrap()
}

async fn client_in(app: &App, folder: &Path) -> Client {
    Client::connect_with(app, ERAS[0], json!({}), Options { folder: Some(folder.into()), ..Options::default() }).await
}

async fn whereabouts(client: &mut Client) -> Value {
    echoed(&client.call("s__where", json!({})).await)
}

fn is_running(whereabouts: &Value) -> bool {
    let probe = ["-e", "process.kill(process.argv[1], 0)", &whereabouts["pid"].to_string()];
    std::process::Command::new("node").args(probe).output().unwrap().status.success()
}

#[tokio::test]
async fn each_folder_has_one_process_until_its_last_client_leaves() {
    let mut app = app_answering(json!({}));
    let (alpha, beta) = (project(&app, "alpha"), project(&app, "beta ${env:HOME}"));
    let (mut first, mut second) = (client_in(&app, &alpha).await, client_in(&app, &alpha).await);
    let mut other = client_in(&app, &beta).await;
    let (in_alpha, in_beta) = (whereabouts(&mut first).await, whereabouts(&mut other).await);
    assert_eq!(
        [&in_alpha["folder"], &in_alpha["pwd"], &in_beta["folder"]],
        [&json!(alpha), &json!(alpha), &json!(beta)]
    );
    assert_eq!(whereabouts(&mut second).await, in_alpha);

    app.forget_events();
    drop(first);
    app.next("one client fewer", |event| matches!(event, Event::ClientLeft { .. }).then_some(())).await;
    assert_eq!(whereabouts(&mut second).await, in_alpha);
    drop(second);
    eventually("alpha's server stops", || !is_running(&in_alpha)).await;
    assert_eq!(whereabouts(&mut other).await, in_beta);

    app.host.shutdown().await;
    assert!(!is_running(&in_beta));
}

#[tokio::test]
async fn an_entry_keeps_the_folder_that_it_names() {
    for (cwd, expected) in [("notes", "notes"), (".", "alpha"), ("./", "alpha")] {
        let app = App::stopped();
        let (alpha, notes) = (project(&app, "alpha"), project(&app, "notes"));
        let mut entry = offered(fixed(json!({})));
        entry["cwd"] = if cwd == "notes" { json!(notes) } else { json!(cwd) };
        app.start(json!({ "s": entry }));
        let app = serving(app);
        let found = whereabouts(&mut client_in(&app, &alpha).await).await;
        assert_eq!(found["folder"], json!(alpha.with_file_name(expected)));
    }
}

#[tokio::test]
async fn a_client_without_a_project_hands_a_server_an_empty_folder() {
    let app = app_answering(json!({}));
    let home = std::env::home_dir().unwrap();
    let mut clients = vec![client_in(&app, Path::new("")).await];
    for folder in home.ancestors() {
        clients.push(client_in(&app, folder).await);
    }
    for client in &mut clients {
        assert_eq!(whereabouts(client).await["folder"], json!(app.path("no-project").canonicalize().unwrap()));
    }
    assert_eq!(std::fs::read_dir(app.path("no-project")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_folders_process_follows_its_entry() {
    let app = app_answering(json!({}));
    let mut client = client_in(&app, &project(&app, "alpha")).await;
    let before = whereabouts(&mut client).await;
    app.send(Request::RestartServer { name: "s".into() }).await;
    let after = whereabouts(&mut client).await;
    assert!(after["folder"] == before["folder"] && !is_running(&before));

    app.send(Request::OfferServer { name: "s".into(), offered: false }).await;
    eventually("the server stops", || !is_running(&after)).await;
}

#[tokio::test]
async fn each_folder_has_its_own_list() {
    let app = app_answering(json!({}));
    let mut alpha = client_in(&app, &project(&app, "alpha")).await;
    alpha.call("s__grow", json!({ "tell": "before" })).await;
    let mut beta = client_in(&app, &project(&app, "beta")).await;
    whereabouts(&mut beta).await;
    assert_eq!(alpha.tool_names().await, ["s__where", "s__grow", "s__grown", "midcall__wait"]);
    assert_eq!(beta.tool_names().await, ["s__where", "s__grow", "midcall__wait"]);
    assert!(app.host.tools("s").unwrap().iter().all(|tool| tool["name"] != "grown"));
}

#[tokio::test]
async fn a_server_that_starts_only_in_a_project_is_offered_and_can_be_set_up() {
    let app = App::stopped();
    let alpha = project(&app, "alpha");
    std::fs::copy(repository().join("tests/servers/fixed.mjs"), alpha.join("server.mjs")).unwrap();
    app.start(json!({ "s": offered(json!({ "command": "node", "args": ["server.mjs"], "protocol": ERAS[0] })) }));
    let mut app = serving(app);
    app.state("s", |state| matches!(state, ServerState::NeedsFolder { .. })).await;
    let mut client = client_in(&app, &alpha).await;
    assert_eq!(whereabouts(&mut client).await["folder"], json!(alpha));

    let Reply::OpenGateway(settings) = app.send(Request::OpenGateway).await else { unreachable!() };
    assert_eq!(settings.servers[0].tools[0].name, "where");
    assert_eq!(Path::new(&settings.servers[0].folders[0].folder), alpha);
}

#[tokio::test]
async fn a_question_names_the_app_and_its_project() {
    let mut app = app_with(ERAS[0], json!({}));
    let alpha = project(&app, "alpha");
    let mut client = client_in(&app, &alpha).await;
    client.start("s__ask", asking()).await;
    let asker = app.question().await.client.unwrap();
    assert_eq!((asker.name.as_str(), asker.folder.as_deref()), ("Quill", alpha.to_str()));
}

#[tokio::test]
async fn a_call_that_comes_before_its_server_has_started_gets_the_tools_title() {
    let app = App::stopped();
    let alpha = project(&app, "alpha");
    std::fs::write(alpha.join("hold"), "").unwrap();
    let hold =
        "while (process.getBuiltinModule('fs').existsSync('hold')) await new Promise((on) => setTimeout(on, 10))";
    let tool = json!({ "name": "where", "title": "Say where", "inputSchema": { "type": "object" } });
    let mut entry = offered(fixed(json!({ "tools/list": { "tools": [tool] } })));
    entry["args"].as_array_mut().unwrap().insert(0, json!(format!("--import=data:text/javascript,{hold}")));
    entry["review"] = json!({ "where": true });
    app.start(json!({ "s": entry }));
    let mut app = serving(app);
    app.state("s", |state| matches!(state, ServerState::Connected { .. })).await;
    let mut client = client_in(&app, &alpha).await;
    client.start("s__where", json!({})).await;
    let titled = |title: &'static str| {
        move |event: &Event| matches!(event, Event::Call { call } if call.title == title).then_some(())
    };
    app.next("the call, by its name", titled("where")).await;

    std::fs::remove_file(alpha.join("hold")).unwrap();
    app.next("the call, by its title", titled("Say where")).await;
    assert_eq!(app.question().await.tool.as_deref(), Some("Say where"));
    let listing = Request::ListActivity { filter: ActivityFilter::default(), limit: 10 };
    let Reply::ListActivity(page) = app.send(listing).await else { unreachable!() };
    assert_eq!(page.calls[0].title, "Say where");
}

#[tokio::test]
async fn a_call_runs_again_in_the_folder_that_it_ran_in() {
    let mut app = app_answering(json!({}));
    let alpha = project(&app, "alpha");
    let first = whereabouts(&mut client_in(&app, &alpha).await).await;
    eventually("the server stops", || !is_running(&first)).await;
    let id = app.next("the call", |event| if let Event::Call { call } = event { Some(call.id) } else { None }).await;
    let Reply::RunAgain(again) = app.send(Request::RunAgain { id }).await else { unreachable!() };
    let second = app.echoed(again).await;
    assert_eq!(second["folder"], json!(alpha));
    eventually("the server stops again", || !is_running(&second)).await;

    let mut app = app.relaunch().await;
    let listing = Request::ListActivity { filter: ActivityFilter::default(), limit: 10 };
    let Reply::ListActivity(page) = app.send(listing).await else { unreachable!() };
    assert_eq!(page.calls.len(), 2);
    for row in page.calls {
        let Reply::OpenActivity(timeline) = app.send(Request::OpenActivity { id: row.id.clone() }).await else {
            unreachable!()
        };
        assert_eq!(timeline.command.unwrap(), format!("cd {} && midcall call s where", alpha.display()));
        let Reply::RunActivityAgain(again) = app.send(Request::RunActivityAgain { id: row.id }).await else {
            unreachable!()
        };
        assert_eq!(app.echoed(again).await["folder"], json!(alpha));
    }
}
