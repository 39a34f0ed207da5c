//! UTF-16 with no byte-order mark is not guessed at, whichever file it is.

use std::fs;

use serde_json::json;

use crate::support::*;

const ADVICE: &str = "no byte-order mark does; save the file as UTF-8";

fn unmarked(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_command_says_how_to_save_the_file() {
    let home = Home::with(demo_entry());
    let (file, question) = (home.file(unmarked("{}")), home.file(form(json!({}), &[]).to_string()));
    for args in [
        &["check", &file][..],
        &["check", &question, "--answer", &file],
        &["call", "s", "plan_trip", "--answers", &file],
        &["import", &file, "--dry-run"],
    ] {
        home.run(args).exits(2).says(ADVICE);
    }

    let settings = json!({ "mcpServers": { "a": { "command": "x", "envFile": home.file(unmarked("A=b")) } } });
    home.run(&["import", &home.file(settings.to_string()), "--dry-run"]).says("envFile").says(ADVICE);

    fs::write(home.path("mcp.json"), unmarked("{}")).unwrap();
    home.run(&["tools", "s"]).exits(2).says("mcp.json").says(ADVICE);
}
