//! Small texts that would take all of the stack, the memory or the time if they were read naively.

use midcall_import::{free_name, split_command};
use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn refused(text: &str, part: &str) {
    let cause = by_content(text).map_or_else(String::from, |reading| reading.skipped[0].reason.clone());
    assert!(cause.contains(part), "{part}: {cause}");
}

#[test]
fn yaml_aliases_do_not_add_up_to_a_deeper_tree() {
    let nested = |n: usize| format!("a{n}: &a{n} {}*a{}{}\n", "[".repeat(60), n - 1, "]".repeat(60));
    refused(&format!("a0: &a0 x\n{}", (1..125).map(nested).collect::<String>()), "line 3: it is nested more than 64");
}

#[test]
fn toml_dots_and_braces_do_not_add_up_to_a_deeper_tree() {
    let key = ["a"; 60].join(".");
    refused(&format!("b = 1\na = {}1{}", format!("{{{key} = ").repeat(60), "}".repeat(60)), "line 2: it is nested");
    let wide =
        format!("[mcp_servers.a]\ncommand = 'x'\nargs = [{}]\n{}", "1.5,\n".repeat(100), "[[b.c]]\n".repeat(100));
    assert_eq!(entries(&by_content(wide).unwrap())["a"]["args"][99], "1.5");
}

#[test]
fn a_long_key_is_not_copied_for_each_key_below_it() {
    let below: Value = (0..20_000).map(|index| (index.to_string(), 0)).collect();
    let text = json!({ "k".repeat(200_000): below, "mcpServers": { "a": { "command": "x" } } }).to_string();
    assert_eq!(entries(&by_content(text).unwrap()), json!({ "a": { "command": "x" } }));
}

#[test]
fn an_entry_that_is_or_would_grow_too_large_is_skipped() {
    let goose = |uses: usize| json!({ "uri": "$A".repeat(uses), "envs": { "A": "a".repeat(100_000) } }).to_string();
    refused(&goose(20_000), "more than 500 placeholders");
    refused(&goose(3), "more than 256 KiB");
    refused(&json!({ "command": "x", "args": ["${".repeat(1000)] }).to_string(), "more than 500 placeholders");
    refused(&json!({ "cmd": "x", "env_keys": vec!["A"; 5000] }).to_string(), "more than 5000 values");
    // Saved, it would lose all of its other keys, and so be switched on.
    let deep = format!(r#"{{"command": "x", "disabled": true, "note": {}{}}}"#, "[".repeat(200), "]".repeat(200));
    refused(&deep, "more than 64 levels");
}

#[test]
fn code_blocks_far_down_a_text_are_counted_before_they_are_read() {
    let block = "```\n{\"command\": \"x\"}\n```\n";
    refused(&("\n".repeat(10_000) + &block.repeat(500)), "too many lines and code blocks");
    let after_many_others = "```\nls\n```\n".repeat(600) + block;
    assert_eq!(entries(&by_content(after_many_others).unwrap()), json!({ "x": { "command": "x" } }));
}

#[test]
fn long_command_lines_are_read_in_one_pass() {
    let breaks = "\n".repeat(70_000);
    assert_eq!(by_content(format!("x '{breaks}'")).unwrap().servers[0].entry["args"], json!([breaks]));
    assert_eq!(split_command(&format!("x{}", " ''".repeat(60_000)), Some("/".as_ref())).unwrap().args.len(), 60_000);
    let taken: Vec<String> = (2..60_000).map(|number| format!("a-{number}")).chain(["a".into()]).collect();
    assert_eq!(free_name("a", &taken), "a-60000");
}
