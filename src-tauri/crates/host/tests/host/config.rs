//! `mcp.json`, and adding servers to it.

use midcall_host::api::*;
use midcall_host::{ErrorCode, HostError};
use serde_json::{Value, json};

use crate::support::*;

async fn read(app: &App, text: &str) -> Result<Vec<ServerDraft>, HostError> {
    let Reply::ReadServers(drafts) = app.host.dispatch(Request::ReadServers { text: text.into() }).await? else {
        unreachable!()
    };
    Ok(drafts)
}

async fn save(
    app: &App,
    servers: &[ServerDraft],
    replaces: Option<&str>,
    approved: &[Approval],
) -> Result<Vec<Approval>, HostError> {
    let approved = approved.iter().map(|approval| approval.token.clone()).collect();
    let request = Request::SaveServers { servers: servers.to_vec(), replaces: replaces.map(Into::into), approved };
    let Reply::SaveServers(approvals) = app.host.dispatch(request).await? else { unreachable!() };
    Ok(approvals)
}

async fn save_approved(app: &App, servers: &[ServerDraft], replaces: Option<&str>) {
    let approvals = save(app, servers, replaces, &[]).await.unwrap();
    assert!(approvals.is_empty() || save(app, servers, replaces, &approvals).await.unwrap().is_empty());
}

async fn open(app: &App, name: &str) -> ServerDraft {
    let Reply::OpenServer(draft) = app.send(Request::OpenServer { name: name.into() }).await else { unreachable!() };
    *draft
}

fn set_command(draft: &mut ServerDraft, line: &str) {
    let AddressDraft::Command { command_line, .. } = &mut draft.address else { panic!("not a command") };
    *command_line = line.into();
}

async fn config_error(app: &mut App) -> Option<String> {
    app.next("the config's state", |event| match event {
        Event::Config { config } => Some(config.error.clone()),
        _ => None,
    })
    .await
}

#[tokio::test]
async fn pasted_text_becomes_entries() {
    let npx = json!({ "command": "npx", "args": ["-y", "@modelcontextprotocol/server-everything"] });
    let cases = [
        ("npx -y @modelcontextprotocol/server-everything", json!({ "everything": npx })),
        ("$ npx -y \\\r\n  @modelcontextprotocol/server-everything\r\n", json!({ "everything": npx })),
        (
            "LEVEL='a b' uvx mcp-server-git@1.2 ''",
            json!({ "git": { "command": "uvx", "args": ["mcp-server-git@1.2", ""], "env": { "LEVEL": "a b" } } }),
        ),
        (
            "node \"/srv/my notes/dist/index.js\" '|'",
            json!({ "my notes": { "command": "node", "args": ["/srv/my notes/dist/index.js", "|"] } }),
        ),
        (
            " https://mcp.tracker.example/mcp?a=b\n",
            json!({ "tracker": { "url": "https://mcp.tracker.example/mcp?a=b" } }),
        ),
        (&npx.to_string(), json!({ "everything": npx })),
        (
            "\u{feff}{\"mcpServers\": {\"a\": {\"command\": \"x\", \"args\": [8080], \"gateway\": true,}, /* c */}}",
            json!({ "a": { "gateway": true, "command": "x", "args": ["8080"] } }),
        ),
        (
            "\"a\": {\"url\": \"http://localhost:1\"}, \"b\": {\"command\": \"x\"},",
            json!({ "a": { "url": "http://localhost:1" }, "b": { "command": "x" } }),
        ),
    ];
    for (text, expected) in cases {
        let app = App::stopped();
        save_approved(&app, &read(&app, text).await.unwrap(), None).await;
        assert_eq!(serde_json::from_str::<Value>(&app.config()).unwrap()["mcpServers"], expected, "{text}");
    }
}

#[tokio::test]
async fn unusable_text_gets_its_cause() {
    let app = App::stopped();
    let cases = [
        ("  ", "Paste a command"),
        ("npx 'open", "never closed"),
        ("cd srv && node a.js", "without a shell"),
        ("ftp://files.example", "https://"),
        ("{\n\"a\": {\"command\" \"x\"}}", "line 2"),
        ("{\"a\": {}}", "\"a\": The entry needs"),
    ];
    for (text, part) in cases {
        let error = read(&app, text).await.unwrap_err();
        assert!(error.message.contains(part), "{text}: {error}");
    }
}

#[tokio::test]
async fn a_command_is_saved_only_once_exactly_it_is_approved() {
    let app = App::stopped();
    let mut drafts = read(&app, "tool --name 'a\u{202e}b'").await.unwrap();
    let approvals = save(&app, &drafts, None, &[]).await.unwrap();
    assert!(approvals[0].command.starts_with("tool --name 'a") && !approvals[0].command.contains('\u{202e}'));
    set_command(&mut drafts[0], "other");
    assert_eq!(save(&app, &drafts, None, &approvals).await.unwrap()[0].command, "other");
    assert!(!app.path("mcp.json").exists());

    save_approved(&app, &drafts, None).await;
    assert_eq!(save(&app, &drafts, None, &[]).await.unwrap_err().fields[0].field, "name");
    let mut draft = open(&app, "tool").await;
    draft.timeout = "5".into();
    assert!(save(&app, &[draft.clone()], Some("tool"), &[]).await.unwrap().is_empty());
    set_command(&mut draft, "LD_PRELOAD=x other");
    assert_eq!(save(&app, &[draft], Some("tool"), &[]).await.unwrap()[0].env, ["LD_PRELOAD=x"]);
}

#[tokio::test]
async fn comments_and_unknown_keys_survive_every_edit() {
    let app = App::stopped();
    let original = r#"// top
{
  "theme": "plum",
  "mcpServers": {
    // about a
    "a": {
      "command": "x", // the program
      "args": [
        "--one", // first
        "it's ~"
      ],
      "future": { "z": 1.50 }
    },
    "b": { "url": "http://localhost:1" }
  }
}
"#;
    app.write_config(original);
    let mut draft = open(&app, "a").await;
    save_approved(&app, &[draft.clone()], Some("a")).await;
    assert_eq!(app.config(), original);

    draft.name = "c".into();
    set_command(&mut draft, "x --zero --one --two");
    save_approved(&app, &[draft], Some("a")).await;
    app.send(Request::EnableServer { name: "c".into(), enabled: false }).await;
    app.send(Request::RemoveServer { name: "b".into() }).await;
    let expected = r#"// top
{
  "theme": "plum",
  "mcpServers": {
    // about a
    "c": {
      "command": "x", // the program
      "args": [
        "--zero",
        "--one", // first
        "--two"
      ],
      "future": { "z": 1.50 },
      "enabled": false
    }
  }
}
"#;
    assert_eq!(app.config(), expected);
}

#[tokio::test]
async fn a_syntax_error_names_its_line_and_changes_nothing() {
    let mut app = App::with(json!({ "s": scripted(ERAS[1], &[]) }));
    let (call, question) = app.ask(&name_question("Who?")).await;
    let good = app.config();
    let broken = "{\n  \"mcpServers\": {\n    \"s\": { \"command\": \"x\" \"args\": [] }\n  }\n}";
    app.write_config(broken);
    assert!(config_error(&mut app).await.unwrap().contains("line 3"));

    let error = app.host.dispatch(Request::RemoveServer { name: "s".into() }).await.unwrap_err();
    assert_eq!((error.code, app.config()), (ErrorCode::Config, broken.to_owned()));
    assert!(app.host.dispatch(Request::AddDemo).await.is_err());
    assert_eq!(app.config(), broken);

    app.write_config(&good);
    assert_eq!(config_error(&mut app).await, None);
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("Ada"));
}

#[tokio::test]
async fn an_outside_edit_starts_a_server_whatever_the_encoding() {
    let mut app = App::with(json!({}));
    let text = format!("\u{feff}{:#}", json!({ "mcpServers": { "s": scripted("auto", &[]) } })).replace('\n', "\r\n");
    std::fs::write(app.path("new"), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    std::fs::rename(app.path("new"), app.path("mcp.json")).unwrap();
    assert_eq!(app.connected("s").await, ERAS[1]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_linked_config_stays_a_link() {
    let app = App::stopped();
    std::fs::write(app.path("dotfile"), "{}").unwrap();
    std::os::unix::fs::symlink(app.path("dotfile"), app.path("mcp.json")).unwrap();
    save_approved(&app, &read(&app, "http://localhost:1").await.unwrap(), None).await;
    assert!(app.path("mcp.json").is_symlink() && app.config().contains("localhost"));
}
