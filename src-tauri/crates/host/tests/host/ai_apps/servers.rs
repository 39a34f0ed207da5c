//! What each kind of entry becomes.

use std::fs;

use midcall_host::{ErrorCode, Host, Options, Profile};

use super::*;
use crate::computer::*;

const URL: &str = "http://127.0.0.1:1/mcp";

#[tokio::test]
async fn codex_keeps_its_comments_approvals_and_other_keys() {
    let original = r#"# Commits for me.
[mcp_servers.git]
command = "uvx" # pinned below
args = ["mcp-server-git"]
cwd = "/srv/shop"
enabled = false

# Read-only otherwise.
[mcp_servers.git.tools.git_commit]
approval_mode = "approve"

# The team's.
[mcp_servers.tracker]
url = "http://127.0.0.1:1/mcp" # staging
# Ask before changing.
http_headers = { X-Team = "blue" }
disabled_tools = ["wipe"]
tools.close.approval_mode = "approve"
"#;
    let computer = Computer::with(&[(CODEX, original.into())]);
    let preview = computer.preview("Codex", &[]).await;
    assert_eq!((ticked(&preview), computer.text(CODEX).as_str()), (vec!["git", "tracker"], original));
    let backups = computer.apply(&preview).await.unwrap();
    assert_eq!(fs::read_to_string(&backups[0]).unwrap(), original);

    let own = computer.starting(&[]);
    let (program, profile) = (&own["command"], &own["env"]["MIDCALL_HOME"]);
    let expected = format!(
        r#"# Commits for me.
[mcp_servers.git]
command = {program} # pinned below
args = ["wrap", "--name", "git", "--", "uvx", "mcp-server-git"]
cwd = "/srv/shop"
enabled = false
env = {{ MIDCALL_HOME = {profile} }}

# Read-only otherwise.
[mcp_servers.git.tools.git_commit]
approval_mode = "approve"

# The team's.
[mcp_servers.tracker]
disabled_tools = ["wipe"]
tools.close.approval_mode = "approve"
# Ask before changing.
command = {program} # staging
args = ["gateway", "--server", "tracker"]
env = {{ MIDCALL_HOME = {profile} }}
"#
    );
    assert_eq!(computer.text(CODEX), expected);
    assert_eq!(computer.saved(), json!({ "tracker": { "url": URL, "headers": { "X-Team": "blue" } } }));
    assert!(changes_nothing(&computer.preview("Codex", &[]).await));
    assert_eq!(computer.app("Codex").await.connected, 2);
}

#[tokio::test]
async fn a_server_that_is_off_there_and_on_in_midcall_stays_off() {
    let own = json!({ "local": { "command": "x", "gateway": true }, "remote": { "url": URL } });
    let servers = json!({ "local": { "command": "x", "disabled": true }, "remote": { "url": URL, "disabled": true } });
    let computer = Computer::with(&[("profile/mcp.json", settings(own.clone())), (CURSOR, settings(servers))]);
    // Plain `midcall gateway` would hand `local` to the app.
    assert_eq!(ticked(&computer.preview("Cursor", &[]).await), ["local"]);
    computer.connect("Cursor", &[("remote", true)]).await;
    let mut expected = json!({
        "local": computer.starting(&["wrap", "--name", "local", "--", "x"]),
        "remote": computer.starting(&["gateway", "--server", "remote"]),
    });
    expected["local"]["disabled"] = json!(true);
    expected["remote"]["disabled"] = json!(true);
    assert_eq!((computer.servers(CURSOR), computer.saved()), (expected, own));
}

#[tokio::test]
async fn a_remote_server_keeps_its_name_and_goes_only_where_nothing_is_lost() {
    let own = json!({
        "taken": { "command": "x" },
        "mine": { "url": format!("{URL}/known") },
        "off": { "url": format!("{URL}/off"), "enabled": false },
    });
    let servers = json!({
        "taken": { "type": "http", "url": URL, "gateway": true },
        "known": { "url": format!("{URL}/known") },
        "off": { "url": format!("{URL}/off") },
        "secret": { "url": format!("{URL}/secret"), "headers": { "Authorization": TOKEN } },
        "unset": { "url": format!("{URL}/${{env:MIDCALL_NEVER_SET}}") },
        "variable": { "url": format!("{URL}/variable"), "headers": { "X-Path": "${env:PATH}" } },
    });
    let computer = Computer::with(&[("profile/mcp.json", settings(own.clone())), (CURSOR, settings(servers.clone()))]);
    let preview = computer.preview("Cursor", &[("secret", true)]).await;
    assert_eq!((ticked(&preview), server(&preview, "variable").fixed), (vec!["taken", "known"], false));
    for (name, reason) in [("off", "switched off"), ("secret", "keyring"), ("unset", "MIDCALL_NEVER_SET")] {
        assert!(server(&preview, name).fixed && server(&preview, name).notes[0].contains(reason), "{preview:#?}");
    }

    computer.apply(&preview).await.unwrap();
    let (mut expected, mut saved) = (servers.clone(), own);
    expected["taken"] = computer.starting(&["gateway", "--server", "taken-2"]);
    expected["taken"]["type"] = json!("stdio");
    expected["taken"]["gateway"] = json!(true);
    expected["known"] = computer.starting(&["gateway", "--server", "mine"]);
    saved["taken-2"] = json!({ "url": URL });
    assert_eq!((computer.servers(CURSOR), computer.saved()), (expected, saved));

    computer.connect("Cursor", &[("taken", false), ("known", false)]).await;
    assert_eq!(computer.servers(CURSOR), servers);
}

#[tokio::test]
async fn a_second_connect_takes_a_new_server_and_leaves_an_unticked_one_alone() {
    let plain = json!({ "command": "x", "args": ["y"], "env": { "A": "b" } });
    let computer = Computer::with(&[(CURSOR, settings(json!({ "a": plain, "b": plain, "c": plain })))]);
    computer.connect("Cursor", &[("b", false)]).await;
    computer.connect("Cursor", &[("c", false)]).await;
    let mut servers = computer.servers(CURSOR);
    assert_eq!((&servers["b"], &servers["c"]), (&plain, &plain));

    servers["new"] = json!({ "command": "n" });
    computer.write(CURSOR, &settings(servers.clone()));
    assert_eq!(ticked(&computer.preview("Cursor", &[]).await), ["a", "new"]);
    computer.connect("Cursor", &[]).await;
    servers["new"] = computer.starting(&["wrap", "--name", "new", "--", "n"]);
    assert_eq!(computer.servers(CURSOR), servers);
    assert_eq!(servers["a"]["args"], json!(["wrap", "--name", "a", "--", "x", "y"]));
}

#[tokio::test]
async fn an_entry_for_another_midcall_does_not_count_until_it_is_renewed() {
    let args = ["wrap", "--patience", "9", "--", "x"];
    let computer = Computer::with(&[(CURSOR, settings(json!({ "a": { "command": "/gone/midcall", "args": args } })))]);
    assert_eq!(computer.app("Cursor").await.connected, 0);
    computer.connect("Cursor", &[]).await;
    assert_eq!(
        (computer.servers(CURSOR)["a"].take(), computer.app("Cursor").await.connected),
        (computer.starting(&args), 1)
    );
}

#[tokio::test]
async fn every_app_can_get_the_plain_gateway_once_something_is_offered() {
    let computer = Computer::with(&[]);
    let empty = computer.preview("Codex", &[]).await;
    assert!(changes_nothing(&empty) && server(&empty, "midcall").notes[0].contains("switch one on"), "{empty:#?}");

    computer.write("profile/mcp.json", &settings(json!({ "mine": { "command": "m", "gateway": true } })));
    for app in computer.apps().await {
        assert_eq!(computer.connect(&app.name, &[]).await, Vec::<String>::new());
    }
    assert_eq!(computer.servers(CURSOR), json!({ "midcall": computer.starting(&["gateway"]) }));
    for app in computer.apps().await {
        computer.connect(&app.name, &[("midcall", false)]).await;
        assert!(app.has_gateway && !computer.app(&app.name).await.has_gateway, "{}", app.name);
        computer.undo(&app.name).await;
        computer.undo(&app.name).await;
        assert!(!fs::exists(app.file).unwrap());
    }
}

#[tokio::test]
async fn no_secret_shows_in_a_preview() {
    let servers = json!({
        "a": { "command": "x", "args": [TOKEN], "env": { "PASSWORD": "made-up-password" } },
        "b": { "command": "y --access-token=made-up-key-0001 --api-key 'made-up-key-0002'" },
        "c": { "url": "http://ada:made-up-word@127.0.0.1:1/mcp?apiKey=made-up-key-0003" },
    });
    let one_line = json!({ "apiKey": "made-up-key", "projects": { "/srv/shop": { "mcpServers": servers } } });
    let computer = Computer::with(&[(".claude.json", one_line.to_string())]);
    let shown = format!("{:?}", computer.preview("Claude Code", &[]).await);
    assert!(shown.contains("apiKey") && shown.contains("wrap"), "{shown}");
    assert!(!shown.contains("made-up") && !shown.contains(TOKEN), "{shown}");
}

#[tokio::test]
async fn a_changed_or_read_only_file_is_left_alone() {
    let servers = settings(json!({ "a": { "command": "x" }, "b": { "url": URL } }));
    let computer = Computer::with(&[(CURSOR, servers.clone())]);
    let preview = computer.preview("Cursor", &[]).await;
    computer.write(CURSOR, "{}");
    assert_eq!(computer.apply(&preview).await.unwrap_err().code, ErrorCode::Gone);

    computer.write(CURSOR, &servers);
    let mut permissions = fs::metadata(computer.path(CURSOR)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(computer.path(CURSOR), permissions).unwrap();
    assert!(computer.apply(&preview).await.unwrap_err().message.contains("read-only"));
    let preview = computer.preview("Cursor", &[]).await;
    assert!(preview.files[0].error.as_ref().unwrap().contains("read-only"));
    computer.apply(&preview).await.unwrap();
    assert_eq!((computer.text(CURSOR), computer.saved()), (servers, Value::Null));
}

#[tokio::test]
async fn a_midcall_in_a_temporary_copy_connects_nothing() {
    let program = "AppTranslocation/1A/d/Midcall.app/Contents/MacOS/midcall";
    let mut computer = Computer::with(&[(program, String::new())]);
    let profile = Profile::at(computer.path("other"));
    let options = Options { profile, own_program: computer.path(program), system_browser: None };
    computer.host = Host::new(options);
    let refusal = computer.try_preview("Cursor", ConnectWishes::default()).await.unwrap_err();
    assert!(refusal.message.contains("Move Midcall to the Applications folder"), "{refusal}");
}
