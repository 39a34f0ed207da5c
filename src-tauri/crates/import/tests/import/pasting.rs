//! Whatever else people paste or drop.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::*;

fn escape(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

#[track_caller]
fn gives(text: &str, expected: &Value) {
    let reading = by_content(text).unwrap_or_else(|cause| panic!("{text}: {cause}"));
    assert_eq!((&entries(&reading), &reading.skipped[..]), (expected, &[][..]), "{text}");
}

#[test]
fn every_spelling_gives_the_same_server() {
    // The `>>>???` puts both of base64's odd characters into the links.
    let entry = json!({ "command": "npx", "args": ["-y", "mcp-notes", ">>>???"] });
    let named = json!({ "name": "notes", "command": "npx", "args": entry["args"] }).to_string();
    let map = json!({ "notes": entry });
    let cursor = |config: String| format!("cursor://anysphere.cursor-deeplink/mcp/install?name=notes&config={config}");
    let code = format!("vscode:mcp/install?{}", escape(&named));
    let texts = [
        entry.to_string(),
        format!("{entry},"),
        format!("[{named}]"),
        map.to_string(),
        format!("// mine\n\"notes\": {entry},"),
        format!("\"mcpServers\": {map}"),
        json!({ "editor.fontSize": 13, "mcp": { "servers": map } }).to_string(),
        "[notes]\ncommand = 'npx'\nargs = ['-y', 'mcp-notes', '>>>???']".into(),
        "command=\"npx\"\nargs=['-y', 'mcp-notes', '>>>???']".into(),
        "  notes:\n    cmd: npx\n    args: [-y, mcp-notes, '>>>???']".into(),
        "---\nbase: &base {cmd: npx}\nextensions:\n  notes:\n    <<: *base\n    args: [-y, mcp-notes, '>>>???']".into(),
        "# Start it\n$ npx -y \\\n  mcp-notes '>>>???'\n".into(),
        "`npx -y mcp-notes '>>>???'`".into(),
        "claude mcp add --scope user notes -- npx -y mcp-notes '>>>???'".into(),
        "gemini mcp add notes npx -y mcp-notes '>>>???'".into(),
        format!("claude mcp add-json notes '{entry:#}'"),
        format!("code --add-mcp '{named}'"),
        format!("# Notes\n```sh\nnpm test\n```\n1. Add:\n   ```json\n   {{\"mcpServers\": {map}}}\n   ```"),
        "```\ngit clone x\n```\n~~~\nnpx -y mcp-notes '>>>???'\n~~~".into(),
        cursor(STANDARD.encode(entry.to_string())),
        cursor(escape(&STANDARD.encode(map.to_string()))),
        format!("[![Add](https://cursor.example/badge.svg)]({})", cursor(URL_SAFE_NO_PAD.encode(entry.to_string()))),
        format!("https://cursor.com/en/install-mcp?name=notes&config={}", STANDARD.encode(escape(&entry.to_string()))),
        format!("https://vscode.dev/redirect?url={}", escape(&code)),
        format!("https://insiders.vscode.dev/redirect/mcp/install?name=notes&config={}", escape(&entry.to_string())),
        code,
        format!("goose://extension?cmd=npx&arg=-y&arg=mcp-notes&arg={}&id=notes&name=My%20notes", escape(">>>???")),
    ];
    texts.iter().for_each(|text| gives(text, &map));
}

#[test]
fn remote_servers_keep_their_transport_and_headers() {
    let line = "claude mcp add --transport sse t https://t.example/x -H 'X-Team: a: b'";
    gives(line, &json!({ "t": { "url": "https://t.example/x", "type": "sse", "headers": { "X-Team": "a: b" } } }));
    let plain = json!({ "t": { "url": "https://t.example/mcp" } });
    gives("codex mcp add t --url https://t.example/mcp", &plain);
    gives("<https://t.example/mcp>", &plain);
    gives("goose://extension?url=https%3A%2F%2Ft.example%2Fmcp&type=streamable_http&id=t", &plain);
}

#[test]
fn a_pasted_entry_keeps_its_own_keys_but_no_secret_among_them() {
    let entry = json!({
        "url": "https://t.example", "note": "mine", "apiKey": "made-up", "autoApprove": ["a"],
        "oauth": { "callbackPort": 7777.0 }, "shareMemory": true,
    });
    let kept = json!({ "url": "https://t.example", "note": "mine", "oauth": { "callbackPort": 7777 } });
    gives(&entry.to_string(), &json!({ "t": kept }));
}

#[test]
fn a_goose_links_hints_are_asked_for() {
    let server = &by_content("goose://extension?cmd=x&id=a&timeout=300&env=KEY%3DYour%20key").unwrap().servers[0];
    assert_eq!(json!(server.entry), json!({ "command": "x", "env": { "KEY": "${input:KEY}" }, "timeout": 300 }));
    assert_eq!((server.inputs[0].title.as_str(), server.inputs[0].secret), ("KEY: Your key", true));
}

#[test]
fn guesses_are_said_and_a_password_is_no_variable() {
    let text = "{\"mcpServers\": {\n\"a\": {\"command\": \"x\", \"timeout\": 30000, \"env\": {\"A\": \"pa$SWORD\", \"B\": \"$B\"}}}}";
    let server = &by_content(text).unwrap().servers[0];
    assert_eq!(
        json!(server.entry),
        json!({ "command": "x", "env": { "A": "pa$SWORD", "B": "${env:B}" }, "timeout": 30 })
    );
    assert!(server.notes[0].contains("30000 (line 2). It is read as milliseconds"), "{:?}", server.notes);
}

#[test]
fn midcalls_own_entry_and_bad_entries_are_skipped_alone() {
    let text = r#"{"mcpServers": {
        "own": {"command": "C:\\Apps\\Midcall.exe", "args": ["gateway"]},
        "both": {"command": "x", "url": "https://a.example"},
        "slow": {"command": "x", "timeout": "soon"},
        "good": {"command": "x"}}}"#;
    let reading = by_content(text).unwrap();
    assert_eq!(entries(&reading), json!({ "good": { "command": "x" } }));
    let reasons: Vec<&str> = reading.skipped.iter().map(|skipped| skipped.reason.as_str()).collect();
    let both = "The entry has both a \"command\" and a \"url\". Keep one (line 3).";
    assert_eq!(
        reasons,
        ["This is Midcall's own gateway.", both, "\"timeout\" must be a number, and is \"soon\" (line 4)."]
    );
}

#[test]
fn what_cannot_be_read_gets_its_cause_and_line() {
    let aliases: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let cases = [
        (
            "{\"mcpServers\": {\n\"a\": {\"command\": \"x\"},\n\"a\": {\"command\": \"y\"}}}".to_owned(),
            "\"a\" stands twice, the second time on line 3",
        ),
        ("extensions:\n  a:\n    cmd: x\n    cmd: y".into(), "\"cmd\" stands twice, the second time on line 4"),
        ("Use:\n```json\n{\n“a”: 1}\n```".into(), "line 4"),
        ("{“a”: 1}".into(), "curly quotes"),
        ("[mcp_servers.a]\ncommand = x".into(), "TOML has a syntax error on line 2"),
        ("extensions:\n  a: [\n b: }".into(), "YAML has a syntax error on line 3"),
        ("a:\u{a0}b\nextensions:\n  c: d".into(), "Line 1 has a non-breaking space"),
        ("a: 1\n---\nb: 2".into(), "line 3: a second document"),
        (format!("a0: &a0 x\n{aliases}"), "aliases"),
        ("- ".repeat(5000), "nested"),
        ("{\"a\":".repeat(5000), "nesting"),
        ("npm ci\n\nnode a.js".into(), "Line 3 starts another command"),
        ("{\"mcpServers\": 3}".into(), "line 1 must hold servers"),
        ("{\"name\": \"x\", \"version\": \"1\"}".into(), "holds no server"),
        ("cursor://anysphere.cursor-deeplink/mcp/install?name=a&config=%%%".into(), "not base64"),
        ("windsurf://windsurf-mcp-registry?serverName=a".into(), "holds no settings"),
        ("localhost:3000".into(), "Line 1 looks like a URL"),
        ("\nt.example/mcp".into(), "Line 2 looks like a URL"),
        ("claude mcp add --new-flag 1 a b".into(), "--new-flag"),
    ];
    for (text, part) in cases {
        let cause = by_content(&text).unwrap_err().to_string();
        assert!(cause.contains(part), "{part}: {cause}");
    }
    assert!(by_content(b"{\n\"caf\xe9\": 1}").unwrap_err().to_string().contains("line 2 is not UTF-8"));
}

#[test]
fn a_text_cut_anywhere_is_read_or_refused_with_a_sentence() {
    for (_, folder, extension) in FIXTURES {
        let text = fixture(folder, &format!("settings.{extension}"));
        for part in text.char_indices().flat_map(|(cut, _)| [&text[..cut], &text[cut..]]) {
            assert!(by_content(part).err().is_none_or(|cause| cause.to_string().ends_with('.')), "{part}");
        }
    }
}

#[test]
fn variables_before_the_program_are_never_taken_for_it() {
    let expected = json!({ "x": { "command": "x", "env": { "A": "/a", "B": "2" } } });
    gives("claude mcp add x -e A=/a B=2 -- x", &expected);
    gives("claude mcp add -e A=/a B=2 x -- x", &expected);
    gives(r#"{"x": {"command": "A=/a B=2 x"}}"#, &expected);
    gives(r#"{"x": {"command": "A=/a", "args": ["B=2", "x"]}}"#, &expected);
}

#[test]
fn a_programs_path_is_not_taken_for_a_url() {
    for program in ["./t.example/mcp", ".venv/bin/x", "x-1.2/run", "server.exe", "C:/x.exe"] {
        assert_eq!(by_content(program).unwrap().servers[0].entry["command"], program);
    }
}

#[test]
fn an_entry_that_offers_itself_to_other_apps_says_so() {
    let notes = |offered| {
        by_content(json!({ "command": "x", "gateway": offered }).to_string()).unwrap().servers.remove(0).notes
    };
    assert!(notes(true)[0].contains("gateway") && notes(false).is_empty());
}

#[test]
fn a_quoted_word_stays_as_it_is_though_another_holds_it_bare() {
    let line = midcall_import::split_command("x 'a | ~ b' '|' '~' ~", Some("/home/ada".as_ref())).unwrap();
    assert_eq!(line.args, ["a | ~ b", "|", "~", "/home/ada"]);
}

#[test]
fn an_entry_that_turns_oauth_off_keeps_it_off() {
    let entry = json!({ "url": "https://t.example", "oauth": false });
    gives(&entry.to_string(), &json!({ "t": entry }));
}
