//! An entry does in Midcall what it did in its app, or is skipped with the cause.

use std::path::{Path, PathBuf};

use midcall_import::{App, Origin, Os, Places, read_bytes};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

/// A home folder with one project in it.
struct Computer {
    home: TempDir,
    places: Places,
    project: PathBuf,
}

impl Computer {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        Self { places: Places::under(Os::Linux, home.path()), project: home.path().join("shop"), home }
    }

    fn write(&self, path: &str, settings: Value) -> PathBuf {
        write(self.home.path().join(path), &settings.to_string())
    }

    /// What each server of `file` has under `key`.
    fn each(&self, file: &Path, key: &str) -> Value {
        read_at(file, &self.places).servers.iter().map(|server| server.entry.get(key).cloned()).collect()
    }

    fn store(&self, folder: &str, key: &str, value: Value) {
        let database = write(self.home.path().join(folder).join("state.vscdb"), "");
        let connection = rusqlite::Connection::open(database).unwrap();
        connection.execute("CREATE TABLE ItemTable (key TEXT, value BLOB)", []).unwrap();
        connection.execute("INSERT INTO ItemTable VALUES (?1, ?2)", (key, value.to_string().into_bytes())).unwrap();
    }
}

fn servers(names: &[&str]) -> Value {
    names.iter().map(|name| (*name, json!({ "command": name }))).collect()
}

/// The error is why it is skipped.
fn translated(app: App, entry: Value) -> Result<Value, String> {
    let text = match app {
        App::Codex => format!("[mcp_servers.a]\n{}", entry.as_str().unwrap()),
        App::VsCode => json!({ "servers": { "a": entry } }).to_string(),
        App::Goose => json!({ "extensions": { "a": entry } }).to_string(),
        _ => json!({ "mcpServers": { "a": entry } }).to_string(),
    };
    let origin = Origin { places: &Places::under(Os::Linux, "/home/ada"), app: Some(app), file: None };
    let mut reading = read_bytes(text.as_bytes(), origin).unwrap();
    reading.servers.pop().map(|server| Value::Object(server.entry)).ok_or_else(|| reading.skipped.remove(0).reason)
}

#[test]
fn a_projects_servers_run_in_that_project() {
    let computer = Computer::new();
    let project = &computer.project;
    let map = json!({ "a": { "command": "x" }, "b": { "command": "x", "cwd": "./sub" }, "c": { "command": "x", "cwd": "/srv" } });
    for app in App::all() {
        for file in app.project_files_in(project) {
            let text = match app {
                App::Codex => "[mcp_servers]\na.command = 'x'\nb = { command = 'x', cwd = 'sub' }\nc = { command = 'x', cwd = '/srv' }".into(),
                App::VsCode => json!({ "servers": map }).to_string(),
                App::Zed => json!({ "context_servers": map }).to_string(),
                App::Opencode => json!({ "mcp": map }).to_string(),
                _ => json!({ "mcpServers": map }).to_string(),
            };
            let file = write(file, &text);
            assert_eq!(computer.each(&file, "cwd"), json!([project, project.join("sub"), "/srv"]), "{file:?}");
        }
    }
    let own = computer.write(".claude.json", json!({ "projects": { "/srv/shop": { "mcpServers": map } } }));
    assert_eq!(computer.each(&own, "cwd"), json!(["/srv/shop", "/srv/shop", "/srv/shop"]));
}

#[test]
fn a_project_that_is_not_known_is_asked_for() {
    let cwd = |app, entry| translated(app, entry).unwrap()["cwd"].take();
    assert_eq!(cwd(App::Gemini, json!({ "command": "x", "cwd": "sub" })), "${input:workspaceFolder}/sub");
    assert_eq!(cwd(App::ClaudeCode, json!({ "command": "x", "args": ["${PWD}"] })), "${input:workspaceFolder}");
    assert_eq!(cwd(App::Gemini, json!({ "command": "x" })), Value::Null);
    let places = Places::under(Os::Linux, "/home/ada");
    let dropped = Origin { places: &places, app: None, file: Some(Path::new(".mcp.json")) };
    let reading = read_bytes(json!({ "mcpServers": servers(&["a"]) }).to_string().as_bytes(), dropped).unwrap();
    assert_eq!(reading.servers[0].inputs[0].title, "Project folder");
    let chosen = Origin { file: Some(Path::new("mcp.json")), ..dropped };
    let reading = read_bytes(json!({ "servers": servers(&["a"]) }).to_string().as_bytes(), chosen).unwrap();
    assert!(reading.servers[0].notes[0].contains("Import a project"));
}

#[test]
fn each_app_has_its_own_variables() {
    let args = json!(["~/a", "$A/b", "pa$word", "${A}", "${A:-b}", "${env:A}"]);
    let cases = [
        (App::ClaudeDesktop, args.clone()),
        (App::Cline, args.clone()),
        (App::Goose, args.clone()),
        (App::ClaudeCode, json!(["~/a", "$A/b", "pa$word", "${env:A}", "${env:A:-b}", "${env:A}"])),
        (App::Copilot, json!(["~/a", "${env:A}/b", "pa$word", "${env:A}", "${env:A:-b}", "${env:A}"])),
        (App::Gemini, json!(["~/a", "${env:A}/b", "pa$word", "${env:A}", "${env:A:-b}", "${env:A}"])),
        (App::VsCode, json!(["/home/ada/a", "$A/b", "pa$word", "${A}", "${A:-b}", "${env:A?}"])),
        (App::Windsurf, json!(["~/a", "$A/b", "pa$word", "${A}", "${A:-b}", "${env:A?}"])),
    ];
    for (app, expected) in cases {
        assert_eq!(translated(app, json!({ "command": "x", "args": args })).unwrap()["args"], expected, "{app:?}");
    }
    let passed_on = json!({ "command": "x", "args": ["${A}", "${B}"], "env": { "A": "${A}", "B": "b" } });
    assert_eq!(translated(App::ClaudeCode, passed_on).unwrap()["args"], json!(["${env:A}", "${B}"]));
}

#[test]
fn only_vs_code_adds_an_entrys_path_to_its_own() {
    let entry = json!({ "command": "x", "env": { "PATH": "/opt/bin", "PROXY": null } });
    let env = |app| translated(app, entry.clone()).unwrap()["env"].take();
    assert_eq!(env(App::VsCode), json!({ "PATH": "${env:PATH}:/opt/bin", "PROXY": "" }));
    assert_eq!(env(App::ClaudeCode), json!({ "PATH": "/opt/bin" }));
}

#[test]
fn a_timeout_is_read_in_its_apps_unit() {
    let cases = [
        (App::Cline, 1800, json!(1800)),
        (App::Copilot, 1800, json!(1.8)),
        (App::Kiro, 120_000, json!(120)),
        (App::Kiro, 60, json!(60)),
        (App::ClaudeCode, 60, Value::Null),
    ];
    for (app, written, seconds) in cases {
        assert_eq!(
            translated(app, json!({ "command": "x", "timeout": written })).unwrap()["timeout"],
            seconds,
            "{app:?}"
        );
    }
    let pasted = [
        (json!({ "a": { "command": "x", "alwaysAllow": [], "timeout": 3600 } }), 3600),
        (json!({ "a": { "command": "x", "autoApprove": [], "timeout": 60_000 } }), 60),
        (json!({ "context_server_timeout": 300, "context_servers": { "a": { "command": "x" } } }), 300),
        (json!({ "mcp": { "a": { "command": ["x"] } }, "experimental": { "mcp_timeout": 9000 } }), 9),
        (json!({ "mcp": { "servers": { "a": { "command": ["x"], "timeout": { "execution": 9000 } } } } }), 9),
    ];
    for (settings, seconds) in pasted {
        assert_eq!(entries(&by_content(settings.to_string()).unwrap())["a"]["timeout"], seconds, "{settings}");
    }
}

#[test]
fn a_switch_in_another_file_is_followed() {
    let computer = Computer::new();
    let three = json!({ "mcpServers": servers(&["a", "b", "c"]) });
    let project = computer.project.to_str().unwrap();
    computer.write(".claude.json", json!({ "projects": { project: { "disabledMcpServers": ["a"] } } }));
    computer.write("shop/.claude/settings.local.json", json!({ "disabledMcpjsonServers": ["b"] }));
    computer.write(".gemini/settings.json", json!({ "mcp": { "excluded": ["a"] }, "c": { "enabled": false } }));
    computer.write(".gemini/mcp-server-enablement.json", json!({ "b": { "enabled": false } }));
    computer.write(".copilot/settings.json", json!({ "disabledMcpServers": ["a", "b"] }));
    computer.store(".config/Cursor/User/globalStorage", "cursor/disabledGlobalMcpServers", json!(["user-a", "user-b"]));
    for path in ["shop/.mcp.json", "shop/.gemini/settings.json", ".copilot/mcp-config.json", ".cursor/mcp.json"] {
        assert_eq!(
            computer.each(&computer.write(path, three.clone()), "enabled"),
            json!([false, false, null]),
            "{path}"
        );
    }

    computer.write(".config/opencode/opencode.jsonc", json!({ "mcp": { "a": { "enabled": false } } }));
    let file = computer.write(".config/opencode/opencode.json", json!({ "mcp": servers(&["a", "b"]) }));
    assert_eq!(computer.each(&file, "enabled"), json!([false, null]));
}

#[test]
fn vs_codes_switches_are_read_from_its_databases() {
    let computer = Computer::new();
    let two = json!({ "servers": servers(&["a", "b"]) });
    let (own, shared) =
        (computer.write(".config/Code/User/mcp.json", two.clone()), computer.write("shop/.vscode/mcp.json", two));
    let off = json!([["mcp.config.usrlocal.a", false], ["mcp.config.ws0.a", false]]);
    computer.store(".config/Code/User/globalStorage", "mcp.enablement", off);
    let state = ".config/Code/User/workspaceStorage/1";
    computer.write(
        &format!("{state}/workspace.json"),
        json!({ "folder": url::Url::from_file_path(&computer.project).unwrap().as_str() }),
    );
    computer.store(state, "mcp.enablement", json!([["mcp.config.ws0.a", true], ["mcp.config.ws0.b", false]]));
    assert_eq!(computer.each(&own, "enabled"), json!([false, null]));
    assert_eq!(computer.each(&shared, "enabled"), json!([null, false]));

    computer.write(".config/Code/User/globalStorage/state.vscdb", json!("damaged"));
    assert!(read_at(&own, &computer.places).servers[0].notes[0].contains("Check that it is switched on"));
}

#[test]
fn tools_that_an_entry_switches_off_stay_off() {
    let cases = [
        (
            App::Codex,
            json!("command = 'x'\nenabled_tools = ['a', 'b']\ndisabled_tools = ['b']"),
            json!([["a", "b"], ["b"]]),
        ),
        (App::Codex, json!("command = 'x'\nenabled_tools = []\ntools.a.approval_mode = 'approve'"), json!([[], null])),
        (
            App::Gemini,
            json!({ "command": "x", "includeTools": ["a(b)"], "excludeTools": ["c"] }),
            json!([["a"], ["c"]]),
        ),
        (App::Goose, json!({ "cmd": "x", "available_tools": [] }), json!([null, null])),
        (App::Goose, json!({ "cmd": "x", "available_tools": ["a"] }), json!([["a"], null])),
        (App::Copilot, json!({ "command": "x", "tools": [] }), json!([[], null])),
    ];
    for (app, entry, expected) in cases {
        let translated = translated(app, entry).unwrap();
        assert_eq!(json!([translated["enabledTools"], translated["disabledTools"]]), expected, "{app:?}");
    }
}

#[test]
fn tools_that_the_apps_permissions_deny_stay_off() {
    let computer = Computer::new();
    let denied = ["Bash(rm *)", "mcp__a__drop", "mcp__b", "mcp__ab__*"];
    computer.write(".claude/settings.json", json!({ "permissions": { "deny": denied } }));
    computer.write(".config/goose/permission.yaml", json!({ "user": { "never_allow": ["a__drop"] } }));
    let (two, rules) = (servers(&["a", "b"]), json!({ "a_drop": false, "b*": false }));
    let profile = json!({ "context_servers": { "a": { "tools": { "drop": false, "read": true } } } });
    let files = [
        ("shop/.mcp.json", json!({ "mcpServers": two }), json!([null, []])),
        (
            "shop/opencode.json",
            json!({ "mcp": two, "tools": rules, "permission": { "b_read": "ask" } }),
            json!([null, ["read"]]),
        ),
        (".config/goose/config.yaml", json!({ "extensions": two }), json!([null, null])),
        (
            ".gemini/settings.json",
            json!({ "mcpServers": two, "tools": { "exclude": ["mcp_a_drop"] } }),
            json!([null, null]),
        ),
        (
            ".config/zed/settings.json",
            json!({ "context_servers": two, "agent": { "profiles": { "write": profile } } }),
            json!([null, null]),
        ),
    ];
    for (path, settings, only) in files {
        let file = computer.write(path, settings);
        assert_eq!(computer.each(&file, "disabledTools"), json!([["drop"], null]), "{path}");
        assert_eq!(computer.each(&file, "enabledTools"), only, "{path}");
    }
    let file = computer.write("shop/opencode.json", json!({ "mcp": two, "tools": { "a_delete_*": false } }));
    let reading = read_at(&file, &computer.places);
    assert!(reading.skipped[0].reason.contains("\"a_delete_*\"") && reading.servers[0].name == "b", "{reading:?}");
}

#[test]
fn what_midcall_cannot_do_for_a_server_skips_it() {
    let cases = [
        (App::VsCode, json!({ "command": "x", "sandboxEnabled": true }), "sandbox"),
        (App::Codex, json!("command = 'x'\nenvironment_id = 'remote'"), "another computer"),
        (
            App::Gemini,
            json!({ "url": "https://a.example", "authProviderType": "google_credentials" }),
            "authProviderType",
        ),
        (App::Copilot, json!({ "url": "https://a.example", "oidc": true }), "oidc"),
    ];
    for (app, entry, part) in cases {
        let reason = translated(app, entry).unwrap_err();
        assert!(reason.contains(part), "{reason}");
    }
}

#[test]
fn cherry_studios_settings_are_read() {
    let settings = json!({ "mcpServers": {
        "k3J9x": { "name": "sums", "isActive": true, "type": "streamableHttp", "baseUrl": "https://sums.example/mcp", "command": "", "timeout": 1200 },
        "old": { "isActive": false, "baseUrl": "", "command": "npx", "registryUrl": "https://mirror.example", "disabledTools": ["drop"] },
        "Zq81a": { "name": "@cherry/fetch", "isActive": true, "type": "inMemory" },
    }});
    let reading = by_content(settings.to_string()).unwrap();
    let env = json!({ "NPM_CONFIG_REGISTRY": "https://mirror.example" });
    let expected = json!({
        "sums": { "url": "https://sums.example/mcp", "timeout": 1200 },
        "old": { "command": "npx", "env": env, "enabled": false, "disabledTools": ["drop"] },
    });
    assert_eq!(entries(&reading), expected);
    assert!(reading.skipped[0].reason.contains("Only Cherry Studio"), "{:?}", reading.skipped);
}

#[test]
fn only_opencodes_own_settings_get_a_files_content() {
    let computer = Computer::new();
    write(computer.home.path().join("key.txt"), "made-up\n");
    let settings = json!({ "mcp": { "a": { "command": ["x"], "environment": { "K": "{file:~/key.txt}" } } } });
    let known =
        |path| read_at(&computer.write(path, settings.clone()), &computer.places).servers[0].inputs[0].known.clone();
    assert_eq!(known(".config/opencode/opencode.json").as_deref(), Some("made-up"));
    assert_eq!(known("shop/opencode.json"), None);
}
