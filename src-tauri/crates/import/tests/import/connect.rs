//! Leading each app's servers through Midcall and back.

use std::path::Path;

use midcall_import::{
    App, AppFile, EntryChange, Launcher, Origin, Os, Places, Result, Route, Slot, addressed_like, command_words,
    unwrapped,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const PROGRAM: &str = "/opt/mid call/midcall";

fn launcher_with(program: &str, env: &[(&str, &str)]) -> Launcher {
    let env = env.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned()));
    Launcher::new(program.into(), env, Path::new("/home/ada"))
}

fn launcher() -> Launcher {
    launcher_with(PROGRAM, &[("MIDCALL_HOME", "C:\\Zoë's \"profile\"")])
}

fn wrap(app: App, entry: Value) -> Result<Value> {
    launcher_with(PROGRAM, &[]).wrap(app, "a", &entry, None)
}

/// Every entry that can be connected, and the gateway.
fn connect(app: App, file: &AppFile) -> Result<AppFile> {
    let slot = file.gateway_slot();
    let origin = Origin { places: &Places::under(Os::Linux, "/home/ada"), app: Some(app), file: None };
    let mut changes: Vec<EntryChange> = Vec::new();
    for (slot, entry) in file.entries() {
        let connected = match Route::of(entry) {
            Route::Command => launcher().wrap(app, &slot.name, entry, None),
            Route::Url => file.import(&slot, origin).and_then(|it| launcher().forward(app, &it.name, entry, None)),
            _ => Ok(launcher().renew(app, entry)),
        };
        changes.extend(connected.ok().map(|entry| (slot, Some(entry))));
    }
    changes.push((slot.clone(), Some(launcher().gateway(app, &slot.name))));
    file.with_changes(&changes)
}

fn parse(app: App, text: &str) -> AppFile {
    AppFile::parse(app, text.into()).unwrap()
}

fn text(file: &AppFile) -> &str {
    std::str::from_utf8(file.bytes()).unwrap()
}

fn comments(text: &str) -> Vec<&str> {
    let start = |line: &str| ["# ", "// ", "/* "].iter().find_map(|sign| line.find(sign));
    let mut comments: Vec<&str> = text.lines().filter_map(|line| Some(&line[start(line)?..])).collect();
    comments.sort_unstable();
    comments
}

#[test]
fn each_app_is_connected_in_its_own_shape_and_encoding() {
    for (app, folder, extension) in FIXTURES {
        let [before, after] = ["settings", "connected"].map(|name| fixture(folder, &format!("{name}.{extension}")));
        assert_eq!(comments(&after), comments(&before), "{folder}");
        for (saving, save) in SAVINGS {
            let connected = connect(app, &AppFile::parse(app, save(&before)).unwrap()).unwrap();
            assert!(
                connected.bytes() == save(&after),
                "{folder}, {saving}:\n{}",
                String::from_utf8_lossy(connected.bytes())
            );
            assert!(connect(app, &connected).unwrap().bytes() == connected.bytes(), "{folder}: twice");
        }
    }
}

#[test]
fn importing_a_connected_app_gives_the_inner_commands() {
    for (_, folder, extension) in FIXTURES {
        let mut expected: Value = serde_json::from_str(&fixture(folder, "imported.json")).unwrap();
        expected["mcpServers"].as_object_mut().unwrap().retain(|_, entry| entry.get("command").is_some());
        let reading = by_content(fixture(folder, &format!("connected.{extension}"))).unwrap();
        assert_eq!(entries(&reading), expected["mcpServers"], "{folder}");
        assert!(reading.skipped.iter().any(|it| it.name == "midcall" && it.reason.contains("own gateway")), "{folder}");
    }
    let pasted = by_content("midcall wrap --patience 9 --name=notes -- node x.js -- y").unwrap();
    assert_eq!(entries(&pasted), json!({ "notes": { "command": "node", "args": ["x.js", "--", "y"] } }));
}

#[test]
fn disconnecting_gives_the_same_servers_and_comments_back() {
    for (app, folder, extension) in FIXTURES {
        let original = parse(app, &fixture(folder, &format!("settings.{extension}")));
        let connected = connect(app, &original).unwrap();
        let disconnect = |(slot, entry): (Slot, &Value)| {
            let plain = match Route::of(entry) {
                Route::Gateway => None,
                Route::OneServer(_) => Some(addressed_like(app, entry, original.entry(&slot).unwrap())),
                _ => Some(unwrapped(app, entry).unwrap_or_else(|_| entry.clone())),
            };
            (slot, plain)
        };
        let changes: Vec<EntryChange> = connected.entries().into_iter().map(disconnect).collect();
        let back = connected.with_changes(&changes).unwrap_or_else(|cause| panic!("{folder}: {cause}"));
        assert_eq!(by_content(back.bytes()).unwrap().servers, by_content(original.bytes()).unwrap().servers);
        assert_eq!(comments(text(&back)), comments(text(&original)), "{folder}");
        assert!(!text(&back).contains("midcall") && !text(&back).contains("MIDCALL"), "{}", text(&back));
    }
}

#[test]
fn a_server_is_wrapped_and_unwrapped_however_its_entry_is_laid_out() {
    let cases = [
        (
            App::Codex,
            "# a\n[mcp_servers.a] # b\n# c\ncommand = \"x\" # d\nargs = [ # e\n  \"a\", # f\n  # g\n  \"--\",\n]\n",
        ),
        (
            App::Codex,
            "[mcp_servers.a]\ncommand = \"x\"\nargs = [\n  \"a\",\n]\n\n[mcp_servers.a.tools.t]\napproval_mode = \"approve\"\n",
        ),
        (App::Codex, "[mcp_servers]\n# a\na = { command = \"x\", args = [\"a\"], env = { A = \"b\" } } # b\n"),
        (App::Codex, "mcp_servers.a.command = \"x\" # a\nmcp_servers.a.args = [\"a\"]\n\n[other]\n"),
        (
            App::Zed,
            "{\"context_servers\": {\"a\": {\n  \"command\": \"x\", // a\n  \"args\": [\n    // b\n    \"a\" // c\n  ]\n}}}",
        ),
        (App::VsCode, "{\"mcp\": {\"servers\": {\"a\": {\"command\": \"x\", \"args\": [8080, true]}}}}"),
        (
            App::Goose,
            "extensions:\n  a:\n    args:\n      # a\n      - a # b\n      - >-\n        long\n    cmd: \"x\" # c\n",
        ),
        (App::Goose, "extensions:\n  a:\n    cmd: \"x\"\n    args: [\"a #b\"] # c\n"),
        (App::Goose, "extensions:\n  a:\n    cmd: \"x\"\n    args: []\n"),
        (App::Goose, "extensions:\n  a: {cmd: x, args: [a]} # b\nB: c\n"),
        (App::Goose, "extensions:\n  a:\n    cmd: x\n    args: [\n      a, # why\n    ]\n"),
        (App::Opencode, r#"{"mcp": {"timeout": 9000, "servers": {"a": {"type": "local", "command": ["x", "a b"]}}}}"#),
        (App::Copilot, r#"{"a": {"command": "x", "args": []}}"#),
        (App::Goose, "extensions: {a: {cmd: x, args: [a]}}\n"),
        (App::Goose, "base: &base\n  cmd: x\n  args: [a]\nextensions:\n  a:\n    <<: *base\n    name: a\n"),
    ];
    for (app, before) in cases {
        let file = parse(app, before);
        let (slot, entry) = file.entries().remove(0);
        let set = |file: &AppFile, entry: Value| {
            file.with_changes(&[(slot.clone(), Some(entry))]).unwrap_or_else(|cause| panic!("{before}\n{cause}"))
        };
        let wrapped = set(&file, launcher().wrap(app, "a", entry, None).unwrap());
        let words = command_words(wrapped.entry(&slot).unwrap()).unwrap();
        assert_eq!(words[..5], [PROGRAM, "wrap", "--name", "a", "--"]);
        assert_eq!(words[5..], command_words(entry).unwrap());
        let back = set(&wrapped, unwrapped(app, wrapped.entry(&slot).unwrap()).unwrap());
        assert_eq!(back.value(), file.value(), "{before}");
        for after in [&wrapped, &back] {
            assert_eq!(comments(text(after)), comments(before), "{}", text(after));
        }
    }
}

#[test]
fn a_command_in_one_string_is_split_and_a_path_with_a_space_is_not() {
    let folder = TempDir::new().unwrap();
    let [spaced, node] = ["my tools/run", "node"].map(|name| write(folder.path().join(name), "").display().to_string());
    let cases = [
        (App::Cursor, json!({ "command": "uvx git --repository 'a b'" }), json!(["uvx", "git", "--repository", "a b"])),
        (App::Cursor, json!({ "command": "npx -y", "args": ["a b"] }), json!(["npx", "-y", "a b"])),
        (App::Cursor, json!({ "command": format!("{node} x.js") }), json!([node, "x.js"])),
        (App::Cursor, json!({ "command": format!("\"{spaced}\" -v") }), json!([spaced, "-v"])),
        (App::Cursor, json!({ "command": spaced }), json!([spaced])),
        (App::Codex, json!({ "command": "./my tools/run" }), json!(["./my tools/run"])),
        (App::VsCode, json!({ "command": "~/run", "args": ["${input:a}"] }), json!(["/home/ada/run", "${input:a}"])),
        (App::Gemini, json!({ "command": "$BIN/run", "args": ["${A:-b}"] }), json!(["$BIN/run", "${A:-b}"])),
    ];
    for (app, entry, inner) in cases {
        assert_eq!(json!(wrap(app, entry).unwrap()["args"].as_array().unwrap()[4..]), inner);
    }
}

#[test]
fn an_entry_that_would_break_is_not_wrapped() {
    let cases = [
        (App::Cursor, json!({ "command": "./my tools/run" }), "unclear"),
        (App::Cursor, json!({ "command": "cd a && run" }), "without a shell"),
        (App::Cursor, json!({ "command": "KEY=b run" }), "setting KEY"),
        (App::Cursor, json!({ "command": "x", "args": "a" }), "list of strings"),
        (App::Cursor, json!("x"), "needs a \"command\""),
        (App::Cursor, json!({ "command": "sh", "args": ["-c", "midcall wrap -- x"] }), "already"),
        (App::Cursor, json!({ "command": "x", "env": { "HOME": "/srv/empty" } }), "sets HOME"),
        (App::Codex, json!({ "command": "x", "env": { "XDG_DATA_HOME": "/srv/data" } }), "sets XDG_DATA_HOME"),
        (App::Codex, json!({ "command": "x", "environment_id": "remote" }), "another computer"),
        (App::Zed, json!({ "command": "x", "remote": true }), "another computer"),
        (App::Zed, json!({ "settings": {} }), "Zed extension"),
        (App::VsCode, json!({ "command": "x", "sandboxEnabled": true }), "sandbox"),
    ];
    for (app, entry, part) in cases {
        let cause = wrap(app, entry).unwrap_err().to_string();
        assert!(cause.contains(part), "{cause}");
    }
    let google = json!({ "httpUrl": "https://a.example", "authProviderType": "google_credentials" });
    assert!(launcher().forward(App::Gemini, "a", &google, None).unwrap_err().to_string().contains("only Gemini CLI"));
}

#[test]
fn only_variables_that_move_the_profile_are_added() {
    let launcher = launcher_with(PROGRAM, &[("XDG_CONFIG_HOME", "/home/ada/.config"), ("XDG_DATA_HOME", "/data")]);
    let entry = json!({ "command": "x", "env": { "HOME": "${env:HOME}" } });
    let env = launcher.wrap(App::Cursor, "a", &entry, None).unwrap()["env"].clone();
    assert_eq!(env, json!({ "HOME": "${env:HOME}", "XDG_DATA_HOME": "/data" }));
    assert_eq!(wrap(App::Codex, json!({ "command": "x" })).unwrap().get("env"), None);
}

#[test]
fn the_wrapper_gives_up_before_an_impatient_app_does() {
    let args =
        |name, timeout| launcher().wrap(App::Codex, name, &json!({ "command": "x" }), timeout).unwrap()["args"].take();
    assert_eq!(args("-a", Some(20.0)), json!(["wrap", "--name=-a", "--patience", "15", "--", "x"]));
    assert_eq!(args("a", Some(60.0)), json!(["wrap", "--name", "a", "--", "x"]));
}

#[test]
fn an_entry_for_a_midcall_that_has_moved_is_renewed_with_its_flags() {
    let renew = |entry: Value| launcher_with(PROGRAM, &[]).renew(App::Cursor, &entry);
    let args = json!(["wrap", "--patience", "9", "--", "x"]);
    let old =
        json!({ "command": "/Volumes/Midcall/midcall", "args": args, "env": { "MIDCALL_HOME": "/old", "A": "b" } });
    assert_eq!(renew(old), json!({ "command": PROGRAM, "args": args, "env": { "A": "b" } }));
    for own in [json!({ "command": "midcall", "args": args }), json!({ "command": "wsl /bin/midcall wrap -- x" })] {
        assert_eq!((Route::of(&own), renew(own.clone())), (Route::Wrapped, own));
    }
}

#[test]
fn a_path_that_will_not_last_is_refused_with_advice() {
    for program in [
        "/Volumes/Midcall/Midcall.app/Contents/MacOS/midcall",
        "/private/var/folders/x/T/AppTranslocation/1A/d/Midcall.app/Contents/MacOS/midcall",
    ] {
        assert!(
            launcher_with(program, &[])
                .check()
                .unwrap_err()
                .to_string()
                .contains("Move Midcall to the Applications folder")
        );
    }
    assert_eq!(launcher_with("/home/ada/Volumes/midcall", &[]).check(), Ok(()));
}

#[test]
fn each_app_names_the_projects_that_it_has_worked_in() {
    let home = TempDir::new().unwrap();
    let records = [
        (App::ClaudeCode, ".claude.json", r#"{"projects": {"/srv/my shop": {}, "relative": {}}}"#),
        (App::Codex, ".codex/config.toml", "[projects.\"/srv/my shop\"]\ntrust_level = \"trusted\""),
        (App::Gemini, ".gemini/projects.json", r#"{"projects": {"/srv/my shop": "my-shop"}}"#),
        (App::VsCode, ".config/Code/User/workspaceStorage/1/workspace.json", r#"{"folder": "file:///srv/my%20shop"}"#),
        (
            App::Cursor,
            ".config/Cursor/User/workspaceStorage/1/workspace.json",
            r#"{"folder": "file:///srv/my%20shop"}"#,
        ),
    ];
    write(
        home.path().join(".config/Code/User/workspaceStorage/2/workspace.json"),
        r#"{"folder": "vscode-remote:///a"}"#,
    );
    for (app, path, text) in records {
        write(home.path().join(path), text);
        assert_eq!(app.recorded_projects(&Places::under(Os::Linux, home.path())), [Path::new("/srv/my shop")]);
    }
}

#[test]
fn settings_without_servers_get_their_first() {
    let cases = [
        (App::Cursor, ""),
        (App::Cursor, "{\"mcpServers\": null}"),
        (App::Zed, "// nothing yet\n"),
        (App::Opencode, "{}"),
        (App::Copilot, ""),
        (App::Codex, ""),
        (App::Codex, "# mine\nmodel = 'a'"),
        (App::Codex, "mcp_servers = { a = { command = 'x' } }"),
        (App::Codex, "mcp_servers.a.command = 'x'\n[other]\n"),
        (App::Goose, ""),
        (App::Goose, "---\nA: b\n...\n"),
        (App::Goose, "extensions: {} # none\nA: b"),
        (App::Goose, "extensions:\nA: b"),
    ];
    for (app, before) in cases {
        let file = parse(app, before);
        let connected = connect(app, &file).unwrap_or_else(|cause| panic!("{before}: {cause}"));
        let slot = Slot::named(app, "midcall");
        assert_eq!(connected.entry(&slot).map(Route::of), Some(Route::Gateway), "{before}");
        assert_eq!(connected.with_changes(&[(slot, None)]).unwrap().entries().len(), file.entries().len(), "{before}");
    }
}

#[test]
fn another_server_keeps_the_name_midcall() {
    let servers =
        json!({ "mcpServers": { "midcall": { "command": "midcall", "args": ["gateway", "--server", "a"] } } });
    assert_eq!(parse(App::Cursor, &servers.to_string()).gateway_slot().name, "midcall-2");
}

#[test]
fn what_cannot_be_changed_safely_is_refused() {
    let cases = [
        (App::Goose, "extensions:\n  a: {\n    cmd: x, # why\n  }", "comment inside a, from line 2"),
        (App::Goose, "extensions:\n  a: &shared\n    cmd: x\nother: *shared", "also change other settings"),
        (App::Cursor, "{\0}\0", "save the file as UTF-8"),
        (App::Cursor, "{\"mcpServers\": {},\n\"mcpServers\": {}}", "twice"),
        (App::ClaudeCode, r#"{"projects": {"/a": {"mcpServers": {"a": {}, "a": {}}}}}"#, "twice"),
        (App::Cursor, "{\"mcpServers\": []}", "by name"),
        (App::Zed, "{\n\"a\" 1}", "line 2"),
    ];
    for (app, before, part) in cases {
        let cause = AppFile::parse(app, before.into()).and_then(|file| connect(app, &file)).err().unwrap();
        assert!(cause.to_string().contains(part), "{before}: {cause}");
    }
}
