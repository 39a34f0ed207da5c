//! `mcp.json`, and adding servers to it.

use std::time::Duration;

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

pub(crate) async fn config_error(app: &mut App) -> Option<String> {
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
        ("npm ci && node a.js", "without a shell"),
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

fn set_row(draft: &mut ServerDraft, name: &str, value: &str) {
    let AddressDraft::Command { env, .. } = &mut draft.address else { panic!("not a command") };
    env.retain(|row| row.name != name);
    env.push(Pair { name: name.into(), value: value.into(), secret: false, stored: None });
}

fn saved(app: &App) -> Value {
    serde_json::from_str::<Value>(&app.config()).unwrap()["mcpServers"]["s"].take()
}

fn write_entry(app: &App, entry: Value) {
    app.write_config(&json!({ "mcpServers": { "s": entry } }).to_string());
}

#[tokio::test]
async fn a_change_made_by_hand_is_kept_beside_the_editors() {
    let app = App::stopped();
    write_entry(&app, json!({ "command": "x", "env": { "A": "1", "B": "1", "C": "1" } }));
    let mut draft = open(&app, "s").await;
    set_row(&mut draft, "A", "typed");
    draft.timeout = "5".into();
    let env = json!({ "A": "1", "B": "by hand", "D": "new" });
    write_entry(&app, json!({ "command": "x", "args": ["--read-only"], "env": env, "cwd": "/srv", "note": 1 }));

    save_approved(&app, &[draft], Some("s")).await;
    let env = json!({ "A": "typed", "B": "by hand", "D": "new" });
    let both = json!({ "command": "x", "args": ["--read-only"], "env": env, "cwd": "/srv", "note": 1, "timeout": 5 });
    assert_eq!(saved(&app), both);
}

#[tokio::test]
async fn a_stored_secret_is_named_and_is_no_edit_when_the_editor_leaves_its_name_out() {
    let (old, new) = ("midcall.s.A.0123456789ab", "midcall.s.A.ba9876543210");
    let entry = |name: &str| json!({ "command": "x", "env": { "A": format!("${{secret:{name}}}") } });
    let app = App::stopped();
    write_entry(&app, entry(old));
    let mut draft = open(&app, "s").await;
    let AddressDraft::Command { env, .. } = &mut draft.address else { panic!("not a command") };
    assert_eq!(env[0].stored.take().as_deref(), Some(old));

    write_entry(&app, entry(new));
    save_approved(&app, &[draft], Some("s")).await;
    assert_eq!(saved(&app), entry(new));
}

#[tokio::test]
async fn two_changes_to_one_thing_are_named_and_the_person_picks() {
    for (prefer, value) in [(Version::Editor, "typed"), (Version::File, "by hand")] {
        let app = App::stopped();
        write_entry(&app, json!({ "command": "x", "env": { "A": "1" } }));
        let mut draft = open(&app, "s").await;
        set_row(&mut draft, "A", "typed");
        set_command(&mut draft, "y");
        write_entry(&app, json!({ "command": "x", "env": { "A": "by hand" }, "timeout": 9 }));
        let by_hand = app.config();

        let error = save(&app, &[draft.clone()], Some("s"), &[]).await.unwrap_err();
        assert_eq!((error.code, &*error.fields[0].field, app.config()), (ErrorCode::Conflict, "env", by_hand));
        assert!(error.message.contains("\"A\""), "{error}");
        let merging = Request::MergeServer { name: "s".into(), draft: Box::new(draft), prefer };
        let Reply::MergeServer(merged) = app.send(merging).await else { unreachable!() };
        save_approved(&app, &[*merged], Some("s")).await;
        assert_eq!(saved(&app), json!({ "command": "y", "env": { "A": value }, "timeout": 9 }));
    }
}

#[tokio::test]
async fn saving_rewrites_nothing_that_was_not_changed() {
    let app = App::stopped();
    let original = r#"{ "mcpServers": {
  "s": {
    "command": "~/bin/x", "type": "local", "headers": {},
    "args": [
      1.10, // the version
      "~", "$HOME"
    ],
    "env": { /* none yet */ }
  }
} }"#;
    app.write_config(original);
    save_approved(&app, &[open(&app, "s").await], Some("s")).await;
    assert_eq!(app.config(), original);
}

#[tokio::test]
async fn the_old_transport_goes_with_its_endpoint() {
    let (remote, _server) = scripted_http("auto", &[]).await;
    let url = remote["url"].as_str().unwrap();
    let old = json!({ "url": url.replace("/mcp", "/sse"), "type": "sse" });
    let set_url = |draft: &mut ServerDraft, url: &str| {
        draft.address = AddressDraft::Url { url: url.into(), headers: Vec::new() };
    };
    let mut app = App::with(json!({ "s": old }));
    let mut draft = open(&app, "s").await;
    set_url(&mut draft, &url.replace("/mcp", "/sse?team=blue"));
    save_approved(&app, &[draft], Some("s")).await;
    assert_eq!(saved(&app)["type"], "sse");

    let mut draft = open(&app, "s").await;
    set_url(&mut draft, url);
    save_approved(&app, &[draft], Some("s")).await;
    assert_eq!(saved(&app), json!({ "url": url }));
    assert_eq!(app.connected("s").await, ERAS[1]);

    let app = App::stopped();
    let mut pasted = read(&app, &json!({ "s": old }).to_string()).await.unwrap();
    set_url(&mut pasted[0], url);
    save_approved(&app, &pasted, None).await;
    assert_eq!(saved(&app), json!({ "url": url }));
}

#[tokio::test]
async fn a_read_only_file_is_refused_and_stays() {
    let app = App::stopped();
    write_entry(&app, json!({ "command": "x" }));
    let (before, mut permissions) = (app.config(), std::fs::metadata(app.path("mcp.json")).unwrap().permissions());
    permissions.set_readonly(true);
    std::fs::set_permissions(app.path("mcp.json"), permissions).unwrap();
    let disabling = Request::EnableServer { name: "s".into(), enabled: false };
    for request in [disabling, Request::AddSignInDemo, Request::SetRegistry { url: "http://localhost:1".into() }] {
        let error = app.host.dispatch(request).await.unwrap_err();
        assert!(error.message.contains("mcp.json cannot be written: it is read-only"), "{error}");
    }
    assert_eq!(app.config(), before);
}

#[tokio::test]
async fn a_file_that_is_gone_for_a_moment_ends_no_call_and_loses_no_change() {
    let mut app = App::with(json!({ "s": scripted(ERAS[1], &[]) }));
    let (call, question) = app.ask(&name_question("Who?")).await;
    let good = app.config();
    let save_slowly = async {
        std::fs::remove_file(app.path("mcp.json")).unwrap();
        tokio::time::sleep(Duration::from_millis(400)).await;
        app.write_config("");
        tokio::time::sleep(Duration::from_millis(400)).await;
        app.write_config(&good);
    };
    tokio::join!(biased; save_slowly, app.send(Request::OfferServer { name: "s".into(), offered: true }));
    assert_eq!(saved(&app)["gateway"], true);
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("Ada"));

    app.forget_events();
    std::fs::remove_file(app.path("mcp.json")).unwrap();
    app.next("no servers", |event| matches!(event, Event::Servers { servers } if servers.is_empty()).then_some(()))
        .await;
}

#[tokio::test]
async fn an_approval_masks_what_goes_to_the_keyring_but_never_what_runs() {
    let app = App::stopped();
    for (line, shown) in [
        ("x --password 'a;b' postgres://ann:p/w@db/main", "x --password * postgres://ann:*@db/main"),
        ("docker run -e 'PASSWORD=a;b' image", "docker run -e PASSWORD=* image"),
        ("sh -c 'TOKEN=abc server'", "sh -c 'TOKEN=* server'"),
        (r#"sh -c 'echo "password=" ; other "x"'"#, r#"sh -c 'echo "password=" ; other "x"'"#),
        ("x 'postgres://ann:pw@${env:HOST}/${secret:db}'", "x 'postgres://ann:*@${env:HOST}/${secret:db}'"),
        ("x 'postgres://ann:P@ss#2024x@db/main'", "x postgres://ann:*@db/main"),
        ("NODE_OPTIONS='--token=abc --require y' x", "NODE_OPTIONS=--token=* --require y x"),
    ] {
        let approval = save(&app, &read(&app, line).await.unwrap(), None, &[]).await.unwrap().remove(0);
        assert_eq!([approval.env, vec![approval.command]].concat().join(" ").replace("••••••••", "*"), shown);
    }
}
