//! `midcall import`, with a real keyring and a real terminal.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use serde_json::{Value, json};

use crate::keyring::{Keyring, assert_in_no_file};
use crate::support::*;
use crate::terminal::Terminal;

const TOKEN: &str = "ghp_madeUp0123456789";

fn empty_home() -> Home {
    let home = Home::with(Value::Null);
    fs::remove_file(home.path("mcp.json")).unwrap();
    home
}

fn saved(home: &Home) -> Value {
    serde_json::from_slice::<Value>(&fs::read(home.path("mcp.json")).unwrap_or_default()).unwrap_or_default()["mcpServers"].take()
}

fn with_env(env: Value) -> Value {
    let mut entry = scripted_entry(&[]);
    entry["env"] = env;
    entry
}

fn seen_by_server(home: &Home, name: &str) -> Value {
    home.call(V2026, "environment", &json!({ "name": name }).to_string(), json!([])).exits(0).echo()["value"].take()
}

#[test]
fn a_dry_run_touches_neither_file_nor_keyring_and_prints_no_secret() {
    let home = empty_home();
    let bus = UnixListener::bind(home.path("bus")).unwrap();
    bus.set_nonblocking(true).unwrap();
    let file = home.file(format!("[mcp_servers.a]\ncommand = 'x'\nenv.KEY = '{TOKEN}'\n[mcp_servers.own]\ncommand = 'midcall'\nargs = ['gateway']"));
    let ran = home.run(&["import", &file, "--dry-run", "--json"]).exits(0);
    let skipped = json!([{ "name": "own", "reason": "This is Midcall's own gateway." }]);
    assert_eq!(
        ran.json(),
        json!({ "mcpServers": { "a": { "command": "x", "env": { "KEY": "${secret:a.KEY}" } } }, "skipped": skipped })
    );
    assert!(!ran.stderr.contains(TOKEN) && !home.path("mcp.json").exists() && bus.accept().is_err());
}

#[test]
fn without_a_terminal_or_a_flag_nothing_is_added() {
    let home = empty_home();
    home.start(&["import", "-"], b"uvx mcp-server-git 'a b'")
        .finish()
        .exits(3)
        .says("git: uvx mcp-server-git 'a b'")
        .says("--yes");
    home.run(&["import", "https://t.example/mcp"]).exits(3);
    home.start(&["import", "-", "--yes"], b"{\n\"a\" 1}").finish().exits(2).says("line 2");
    home.run(&["import", "no-such-file", "--yes"]).exits(2).says("Cannot read no-such-file");
    assert!(!home.path("mcp.json").exists());
}

#[test]
fn a_secret_goes_to_the_keyring_or_its_server_is_not_added() {
    let home = empty_home();
    let mut keyring = Keyring::missing(&home);
    let entry = with_env(json!({ "KEY": TOKEN, "LEVEL": "${MIDCALL_UNSET_LEVEL:-low}" }));
    let text = json!({ "mcpServers": { "s": entry, "plain": { "command": "x" } } }).to_string();
    let import = || {
        let mut command = home.command(&["import", "-", "--yes", "--json"]);
        let (reader, mut writer) = std::io::pipe().unwrap();
        std::io::Write::write_all(&mut writer, text.as_bytes()).unwrap();
        drop(writer);
        let output = command.stdin(reader).output().unwrap();
        (output.status.code(), serde_json::from_slice::<Value>(&output.stdout).unwrap())
    };
    let (status, report) = import();
    assert_eq!((status, saved(&home)), (Some(1), json!({ "plain": { "command": "x" } })));
    assert!(report["skipped"][0]["reason"].as_str().unwrap().contains("keyring"), "{report}");

    keyring.start();
    let (status, report) = import();
    assert_eq!((status, &report["mcpServers"]), (Some(0), &json!({ "s": saved(&home)["s"] })));
    assert_eq!(import().1["mcpServers"], json!({}));
    assert_in_no_file(&home.path(""), TOKEN);
    assert_eq!([seen_by_server(&home, "KEY"), seen_by_server(&home, "LEVEL")], [TOKEN, "low"]);
}

#[test]
fn the_terminal_asks_for_inputs_and_for_each_command() {
    let home = empty_home();
    let _keyring = Keyring::of(&home);
    let inputs = json!([{ "id": "key", "description": "Your key", "password": true }]);
    let servers = json!({ "no": { "command": "unwanted" }, "s": with_env(json!({ "NOTE": "is ${input:key}" })) });
    let file = home.file(json!({ "inputs": inputs, "servers": servers }).to_string());
    let mut terminal = Terminal::run(&home, &["import", &file, "--json"]);
    terminal
        .at("no: unwanted", "")
        .at("Add no?", "\r")
        .at("Your key", &format!("{TOKEN}\r"))
        .at("Send this answer?", "\r");
    let report = terminal.at("Add s?", "\x1b[B\r").exits(0);
    assert_eq!(report["skipped"], json!([{ "name": "no", "reason": "It was not approved." }]));
    assert_in_no_file(&home.path(""), TOKEN);
    assert_eq!(seen_by_server(&home, "NOTE"), format!("is {TOKEN}"));
}

#[test]
fn without_a_file_the_apps_and_the_project_are_searched() {
    let home = empty_home();
    for (path, name) in
        [("xdg/Claude/claude_desktop_config.json", "a"), (".cursor/mcp.json", "b"), ("shop/.mcp.json", "c")]
    {
        fs::create_dir_all(home.path(path).parent().unwrap()).unwrap();
        fs::write(home.path(path), json!({ "mcpServers": { name: { "command": name } } }).to_string()).unwrap();
    }
    let mut command = home.command(&["import", "--yes", "--only", "a", "--only", "c"]);
    for variable in midcall_import::Places::VARIABLES {
        command.env_remove(variable);
    }
    let output = command
        .env("HOME", home.path(""))
        .env("XDG_CONFIG_HOME", home.path("xdg"))
        .current_dir(home.path("shop"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "Added a, c.\n");
    assert!(String::from_utf8(output.stderr).unwrap().contains("Claude Desktop ("));
    assert_eq!(saved(&home), json!({ "a": { "command": "a" }, "c": { "command": "c", "cwd": home.path("shop") } }));
}

#[test]
fn settings_that_the_login_shell_moves_are_found_and_start_without_their_optional_variables() {
    let home = empty_home();
    let shell = format!("#!/bin/sh\nexport CODEX_HOME='{}'\nshift 2\nexec sh \"$@\"\n", home.path("moved").display());
    fs::write(home.path("shell"), shell).unwrap();
    fs::set_permissions(home.path("shell"), fs::Permissions::from_mode(0o755)).unwrap();
    let entry = scripted_entry(&[]);
    let (program, args) = (&entry["command"], &entry["args"]);
    fs::create_dir(home.path("moved")).unwrap();
    let settings = format!("[mcp_servers.s]\ncommand = {program}\nargs = {args}\nenv_vars = ['MIDCALL_UNSET_LEVEL']");
    fs::write(home.path("moved/config.toml"), settings).unwrap();
    let mut command = home.command(&["import", "--yes"]);
    for variable in midcall_import::Places::VARIABLES {
        command.env_remove(variable);
    }
    let command = command.env("HOME", home.path("")).env("SHELL", home.path("shell")).current_dir(home.path(""));
    assert_eq!(String::from_utf8(command.output().unwrap().stdout).unwrap(), "Added s.\n");
    assert_eq!(seen_by_server(&home, "MIDCALL_UNSET_LEVEL"), Value::Null);
}

#[test]
fn a_pasted_commands_current_folder_is_asked_for() {
    let home = empty_home();
    let file = home.file("claude mcp add notes -- notes-server --folder \"$(pwd)\"");
    home.run(&["import", &file, "--yes"]).says("It needs a value for \"Project folder\"");
    let mut terminal = Terminal::run(&home, &["import", &file, "--json"]);
    terminal.at("Project folder", "~/shop\r").at("Send this answer?", "\r");
    terminal.at("Add notes?", "\x1b[B\r").exits(0);
    let entry = saved(&home)["notes"].take();
    let folder = entry["cwd"].as_str().unwrap();
    assert!(folder.starts_with('/') && folder.ends_with("/shop"), "{entry}");
    assert_eq!(entry["args"], json!(["--folder", folder]));
}

#[test]
fn a_dry_run_shows_the_remote_entries_that_are_then_saved() {
    let (home, url) = (empty_home(), "https://t.example/x");
    let kept = json!({
        "old": { "url": url, "type": "sse" },
        "work": { "url": url, "oauth": { "clientId": "work" } },
    });
    let mut servers = kept.clone();
    servers["again"] = kept["work"].clone();
    servers["unfit"] = json!({ "url": "https://u.example", "type": "sse", "protocol": V2026 });
    let file = home.file(json!({ "mcpServers": servers }).to_string());
    let report = home
        .run(&["import", &file, "--dry-run", "--json"])
        .exits(0)
        .says("duplicate of \"work\"")
        .says("does not exist in")
        .json();
    assert_eq!(report["mcpServers"], kept);
    assert_eq!([&report["skipped"][0]["name"], &report["skipped"][1]["name"]], ["again", "unfit"]);
    assert_eq!(home.run(&["import", &file, "--yes", "--json"]).exits(0).json(), report);
    assert_eq!(saved(&home), kept);
}

#[test]
fn a_bundle_or_a_listing_is_refused_with_where_to_install_it() {
    let home = empty_home();
    let [listing, manifest] = ["server", "manifest"]
        .map(|name| fs::read_to_string(repository(&format!("tests/install/{name}.json"))).unwrap());
    let wrapped = format!("{{\"server\": {listing}, \"_meta\": {{}}}}");
    for text in ["PK\x03\x04", &listing, &wrapped, &manifest] {
        home.run(&["import", &home.file(text)]).exits(2).says("Settings > Servers in Midcall's window");
    }
}
