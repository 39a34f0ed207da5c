//! A server that is written by hand, and whose frames are not quite right.

use serde_json::{Value, json};

use crate::support::*;

fn entry(era: &str) -> Value {
    json!({ "command": "node", "args": [repository("tests/servers/careless.mjs"), era] })
}

fn careless(era: &str) -> Home {
    Home::with(entry(era))
}

#[test]
fn a_bare_handshake_and_text_without_a_line_break_harm_nothing() {
    for era in ["2025-11-25", "2026-07-28"] {
        for tool in ["dots", "quotes", "blank_method"] {
            assert_eq!(careless(era).run(&["call", "s", tool]).exits(0).stdout, "done\n", "{era} {tool}");
        }
    }
}

#[test]
fn what_python_and_javascript_write_beyond_json_is_read() {
    let home = careless("2025-11-25");
    let result = home.run(&["call", "s", "not_a_number", "--json"]).exits(0).json();
    assert_eq!(result["structuredContent"], json!({ "\\": [null, null, "\"NaN"] }));
    home.run(&["call", "s", "cut_error"]).exits(1).says("cut \u{fffd}");
    assert_eq!(home.run(&["call", "s", "unbounded", "--on-ask", "defaults"]).exits(0).json(), json!({ "n": 7 }));
}

#[test]
fn an_error_without_an_id_fails_the_call_whose_stream_carries_it() {
    let server = HttpServer::of(&entry("2025-11-25"));
    Home::with(json!({ "url": server.url })).run(&["call", "s", "no_id"]).exits(1).says("out of ink");
}

#[test]
fn an_answer_is_never_sent_in_another_session() {
    let server = HttpServer::of(&entry("2025-11-25"));
    let home = Home::with(json!({ "url": server.url }));
    home.run(&["call", "s", "forgetful", "--on-ask", "defaults"]).exits(1).says("no longer knows this session");
}
