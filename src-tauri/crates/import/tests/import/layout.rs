//! Connecting changes only what it has to in a file.

use std::path::Path;

use midcall_import::jsonc::Document;
use midcall_import::{App, AppFile, Launcher, Route, unwrapped};
use serde_json::{Value, json};

fn launcher() -> Launcher {
    Launcher::new("/m/midcall".into(), [("MIDCALL_HOME".to_owned(), "/p".to_owned())], Path::new("/home/ada"))
}

/// `text` with the entry `a` changed.
fn changed(app: App, text: &str, change: impl Fn(&Value) -> Value) -> String {
    let file = AppFile::parse(app, text.into()).unwrap();
    let (slot, entry) = file.entries().into_iter().find(|(slot, _)| slot.name == "a").unwrap();
    let after = file.with_changes(&[(slot, Some(change(entry)))]).unwrap_or_else(|cause| panic!("{text}\n{cause}"));
    String::from_utf8(after.bytes().to_vec()).unwrap()
}

fn connected(app: App, text: &str) -> String {
    changed(app, text, |entry| match Route::of(entry) {
        Route::Url => launcher().forward(app, "a", entry, None).unwrap(),
        _ => launcher().wrap(app, "a", entry, None).unwrap(),
    })
}

#[test]
fn wrapping_adds_its_words_and_unwrapping_gives_the_same_bytes_back() {
    let cases = [
        (
            App::Cursor,
            r#"{"mcpServers":{"b":{ "command" : "y" },"a":{"command":"x","args":["\u00e9",  1.10]}}}"#,
            r#"{"mcpServers":{"b":{ "command" : "y" },"a":{"command":"/m/midcall","args":["wrap","--name","a","--","x","\u00e9",  1.10],"env":{"MIDCALL_HOME":"/p"}}}}"#,
        ),
        (
            App::Cursor,
            "{ \"mcpServers\": {\r\n\t\"a\": { \"command\": \"x\", \"env\": { \"A\":1 } },  \n\n\n \"b\": {}\r\n}}",
            "{ \"mcpServers\": {\r\n\t\"a\": { \"command\": \"/m/midcall\", \"env\": { \"A\":1, \"MIDCALL_HOME\": \"/p\" }, \"args\": [\"wrap\", \"--name\", \"a\", \"--\", \"x\"] },  \n\n\n \"b\": {}\r\n}}",
        ),
        (
            App::Opencode,
            "{\"mcp\": {\"a\": {\n\t\"command\": [ /* x */ \"x\" ] // y\n}}}\n",
            "{\"mcp\": {\"a\": {\n\t\"command\": [ \"/m/midcall\", \"wrap\", \"--name\", \"a\", \"--\", /* x */ \"x\" ], // y\n\t\"environment\": {\n\t\t\"MIDCALL_HOME\": \"/p\"\n\t}\n}}}\n",
        ),
        (
            App::Codex,
            "tui.a=1\nmodel   = 'm'\r\ntui . b=2\n[ mcp_servers . 'a' ]\ncommand=\"x\"\nenv = { A='b' }\n[mcp_servers.\"a\".tools.t]\nc=1",
            "tui.a=1\nmodel   = 'm'\r\ntui . b=2\n[ mcp_servers . 'a' ]\ncommand=\"/m/midcall\"\nenv = { A='b', MIDCALL_HOME = \"/p\" }\nargs = [\"wrap\", \"--name\", \"a\", \"--\", \"x\"]\n[mcp_servers.\"a\".tools.t]\nc=1",
        ),
        (
            App::Goose,
            "A:   b  \r\nextensions:\n  a:\n    cmd: \"x\"\n    args: [ b,c,\n      d ]\n    envs: {B: c}\nC: 'd'",
            "A:   b  \r\nextensions:\n  a:\n    cmd: \"/m/midcall\"\n    args: [ \"wrap\", \"--name\", \"a\", \"--\", \"x\", b,c,\n      d ]\n    envs: {MIDCALL_HOME: \"/p\", B: c}\nC: 'd'",
        ),
    ];
    for (app, before, after) in cases {
        assert_eq!(connected(app, before), after);
        assert_eq!(changed(app, after, |entry| unwrapped(app, entry).unwrap()), before);
    }
}

#[test]
fn a_remote_servers_keys_leave_their_comments_behind() {
    let before = "{\"mcpServers\": {\"a\": {\n  \"url\": \"https://a.example\", // one\n  // two\n  \"headers\": {\n    \"A\": \"b\"\n  },\n  \"disabled\":   true,\n  \"oauth\": false // three\n}}}";
    let after = "{\"mcpServers\": {\"a\": {\n  \"command\": \"/m/midcall\", // one\n  // two\n  \"disabled\":   true,\n  // three\n  \"args\": [\"gateway\", \"--server\", \"a\"],\n  \"env\": {\n    \"MIDCALL_HOME\": \"/p\"\n  }\n}}}";
    assert_eq!(connected(App::Cursor, before), after);
}

#[test]
fn the_items_that_stay_in_a_list_keep_their_comments() {
    for (before, items, after) in [
        ("[1, /* two */ 2, 3]", json!([0, 2, 4]), "[0, /* two */ 2, 4]"),
        ("[1, // one\n 2]", json!([1, 5, 2]), "[1, // one\n  5,\n 2]"),
        ("[\n  1, // one\n  2 // two\n]", json!([0, 1, 2, 3]), "[\n  0,\n  1, // one\n  2, // two\n  3\n]"),
        ("[ // none\n]", json!([1]), "[ // none\n  1\n]"),
    ] {
        let text = |list: &str| format!("{{\"a\": {{\"b\": {list}}}}}");
        let edited =
            Document::parse(&text(before)).unwrap().with_object("a", json!({ "b": items }).as_object().unwrap());
        assert_eq!(edited, Ok(text(after)));
    }
}

#[test]
fn in_midcalls_own_file_no_comment_ends_up_beside_something_else() {
    for (before, object, after) in [
        ("{\n  \"prod\": 1, // hands off\n  \"test\": 2\n}", json!({ "test": 2 }), "{\n  \"test\": 2\n}"),
        ("{\n  // all\n  \"x\": 1, // x\n  \"y\": 2 // y\n}", json!({ "x": 1 }), "{\n  // all\n  \"x\": 1 // x\n}"),
        ("{ \"x\": 1\n, \"y\": 2 // y\n, \"z\": 3\n}", json!({ "x": 1, "z": 3 }), "{ \"x\": 1\n, \"z\": 3\n}"),
        ("{\n  // none yet\n}", json!({ "x": 1 }), "{\n  // none yet\n  \"x\": 1\n}"),
        (
            "{\"b\": [\n  \"-r\", // read\n  \"-p\", 80, // port\n  \"/srv\" // folder\n]}",
            json!({ "b": ["-p", 81, "/data"] }),
            "{\"b\": [\n  \"-p\", 81, // port\n  \"/data\" // folder\n]}",
        ),
        (
            "{\"b\": [\n  \"-p\", 80, // port\n  1\n]}",
            json!({ "b": ["-p", 1] }),
            "{\"b\": [\n  \"-p\", // port\n  1\n]}",
        ),
    ] {
        let text = |object: &str| format!("{{\n\"a\": {object}\n}}");
        let edited = Document::parse(&text(before)).unwrap().with_object("a", object.as_object().unwrap());
        assert_eq!(edited, Ok(text(after)));
    }
}
