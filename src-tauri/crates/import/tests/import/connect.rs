//! Adding the gateway to each app's settings.

use midcall_import::{App, AppFile, CommandLine, Entry, Result, Sign, is_gateway};

use crate::support::*;

fn gateway() -> CommandLine {
    let env = vec![("MIDCALL_HOME".into(), "C:\\Zoë's \"profile\"".into())];
    CommandLine { program: "/opt/mid call/midcall".into(), args: vec!["gateway".into()], env }
}

fn connect(file: &AppFile, mut kept: Entry) -> Result<AppFile> {
    let (name, entry) = file.gateway_entry(&gateway());
    kept.insert(name, entry);
    file.with_servers(&kept)
}

fn text(file: &AppFile) -> &str {
    std::str::from_utf8(file.bytes()).unwrap()
}

#[test]
fn each_app_gets_the_gateway_in_its_own_shape_and_encoding() {
    for (app, folder, extension) in FIXTURES {
        let [before, after] = ["settings", "connected"].map(|name| fixture(folder, &format!("{name}.{extension}")));
        for (saving, save) in SAVINGS {
            let file = AppFile::parse(app, save(&before)).unwrap();
            let connected = connect(&file, file.servers()).unwrap();
            assert!(
                connected.bytes() == save(&after),
                "{folder}, {saving}:\n{}",
                String::from_utf8_lossy(connected.bytes())
            );
            assert!(connect(&connected, connected.servers()).unwrap().bytes() == connected.bytes(), "{folder}: twice");
        }
        let skipped = by_content(after).unwrap().skipped;
        assert!(skipped.iter().any(|skipped| skipped.name == "midcall" && skipped.reason.contains("own gateway")));
    }
}

#[test]
fn servers_move_out_and_back_and_the_comments_around_them_stay() {
    for (app, folder, extension) in FIXTURES {
        let original = fixture(folder, &format!("settings.{extension}"));
        let file = AppFile::parse(app, original.clone().into()).unwrap();
        let moved = connect(&file, Entry::new()).unwrap_or_else(|cause| panic!("{folder}: {cause}"));
        assert!(moved.servers().len() == 1 && moved.servers().values().all(is_gateway));
        for comment in original.lines().map(str::trim).filter(|line| line.starts_with(['#', '/'])) {
            assert!(text(&moved).contains(comment), "{folder} lost {comment}:\n{}", text(&moved));
        }
        assert!(file.diff(&moved).iter().any(|line| line.sign == Sign::Added && line.text.contains("gateway")));
        assert_eq!(moved.with_servers(&file.servers()).unwrap().value(), file.value(), "{folder}");
    }
}

#[test]
fn settings_without_servers_get_their_first() {
    let cases = [
        (App::Cursor, ""),
        (App::Cursor, "{\"mcpServers\": null}"),
        (App::Zed, "// nothing yet\n"),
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
        let file = AppFile::parse(app, before.into()).unwrap();
        let connected = connect(&file, file.servers()).unwrap_or_else(|cause| panic!("{before}: {cause}"));
        assert!(is_gateway(&connected.servers()["midcall"]), "{before}");
        assert_eq!(connected.with_servers(&file.servers()).unwrap().servers(), file.servers(), "{before}");
    }
}

#[test]
fn another_server_keeps_the_name_midcall() {
    let file = AppFile::parse(App::Cursor, r#"{"mcpServers": {"midcall": {"command": "other"}}}"#.into()).unwrap();
    assert_eq!(file.gateway_entry(&gateway()).0, "midcall-2");
}

#[test]
fn what_cannot_be_changed_safely_is_refused() {
    let cases = [
        (App::Goose, "extensions: {a: {cmd: x}}", "indented block"),
        (App::Goose, "extensions:\n  a: &shared\n    cmd: x\nother: *shared", "also change other settings"),
        (App::Cursor, "{\"mcpServers\": {},\n\"mcpServers\": {}}", "twice"),
        (App::Cursor, "{\"mcpServers\": []}", "by name"),
        (App::Zed, "{\n\"a\" 1}", "line 2"),
    ];
    for (app, before, part) in cases {
        let cause = AppFile::parse(app, before.into()).and_then(|file| connect(&file, Entry::new())).err().unwrap();
        assert!(cause.contains(part), "{before}: {cause}");
    }
}
