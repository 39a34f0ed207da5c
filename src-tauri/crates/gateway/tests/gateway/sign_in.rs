//! A server that lists nothing until the person has signed in.

use std::process::Stdio;

use midcall_host::api::*;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::client::*;
use crate::support::*;

async fn protected() -> (App, Child) {
    let mut command = Command::new("node");
    command.arg(repository().join("tests/servers/protected.mjs"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let url = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    (serving(App::with(json!({ "s": offered(json!({ "url": url })) }))), child)
}

async fn sign_in(app: &mut App) {
    let question = app.question().await;
    assert_eq!(question.client.unwrap().name, "Quill");
    app.answer(question.id, Answer::Open).await.unwrap();
    eventually("the sign-in page", || !app.opened.lock().unwrap().is_empty()).await;
    let page = app.opened.lock().unwrap()[0].clone();
    let mut browser = Command::new("node");
    browser.current_dir(repository().join("tests/servers/protected"));
    browser.args(["-e", "import('./browser.mjs').then(({ visit }) => visit({ url: process.argv[1] }))", &page]);
    assert!(browser.status().await.unwrap().success());
}

#[tokio::test]
async fn a_stand_in_tool_leads_through_the_sign_in_to_the_real_tools() {
    let (mut app, _server) = protected().await;
    let mut client = Client::connect(&app, ERAS[0]).await;
    client.list_with("tools", "name", "s__midcall_sign_in").await;
    assert!(app.waiting().is_empty());

    let id = client.start("s__midcall_sign_in", json!({})).await;
    let question = app.question().await;
    app.answer(question.id, Answer::Cancel).await.unwrap();
    assert!(text(&client.reply(id).await).contains("did not sign in"));

    client.list_with("tools", "name", "s__midcall_sign_in").await;
    let id = client.start("s__midcall_sign_in", json!({})).await;
    let question = app.question().await;
    client.cancel(id).await;
    assert_eq!(app.withdrawal(question.id).await, "Quill cancelled the call.");

    client.list_with("tools", "name", "s__midcall_sign_in").await;
    let id = client.start("s__midcall_sign_in", json!({})).await;
    sign_in(&mut app).await;
    assert!(text(&client.reply(id).await).contains("is signed in"));
    let listed = client.list_with("tools", "name", "s__whoami").await;
    assert!(listed.iter().all(|tool| tool["name"] != "s__midcall_sign_in"));
}

#[tokio::test]
async fn a_tool_that_is_not_listed_yet_runs_after_the_sign_in() {
    let (mut app, _server) = protected().await;
    let mut client = Client::connect(&app, ERAS[1]).await;
    let id = client.start("s__whoami", json!({})).await;
    sign_in(&mut app).await;
    let reply = client.reply(id).await;
    assert!(text(&reply).contains("ada") && reply["result"]["isError"] != true, "{reply}");
}
