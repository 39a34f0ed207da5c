//! Numbers of any size, from the command line to the server and back.

use serde_json::{Value, json};

use crate::support::*;

const WEI: &str = r#""wei":1234567890123456789012"#;
const TYPED: &str = r#"{"wei":12345678901234567890119,"rate":0.1234567890123456789012345}"#;
const AMOUNTS: &str = "[1234567890123456789012,-9223372036854775809,12345678901234567.89,1e+400]";

fn entry(era: &str) -> Value {
    json!({ "command": "node", "args": [repository("tests/servers/digits.mjs"), era] })
}

#[test]
fn arguments_results_errors_and_the_trace_keep_every_digit() {
    let remote = HttpServer::of(&entry(V2026));
    for server in [entry(V2025), entry(V2026), json!({ "url": remote.url })] {
        let home = Home::with(server);
        let ran = home.run(&["call", "s", "pay", "--json", "--trace", "--args", TYPED]).exits(0);
        assert!(ran.json()["content"][0]["text"].as_str().unwrap().contains(TYPED), "{ran:?}");
        assert_eq!(ran.structured()["amounts"].to_string(), AMOUNTS);
        ran.says(TYPED).says(AMOUNTS);
        home.run(&["call", "s", "fail", "--trace"]).exits(1).says("Too much").says(AMOUNTS);
        assert!(home.run(&["tools", "s", "--json"]).exits(0).stdout.contains("12345678901234567890120"));
    }
}

#[test]
fn defaults_and_scripted_answers_keep_every_digit_and_meet_exact_bounds() {
    for era in ERAS {
        let home = Home::with(entry(era));
        let answering = |content: &str| {
            let script = home.file(format!(r#"[{{"action": "accept", "content": {content}}}]"#));
            home.run(&["call", "s", "ask", "--answers", &script])
        };
        assert!(home.run(&["call", "s", "ask", "--on-ask", "defaults"]).exits(0).stdout.contains(WEI));
        let got = answering(TYPED).exits(0).stdout;
        assert!(got.contains(TYPED) && (era == V2025 || got.contains(AMOUNTS)), "{got}");
        let refused = answering(r#"{"wei": 12345678901234567890121}"#).says("Enter 12345678901234567890120 or less");
        assert!(!refused.stdout.contains("12345678901234567890121"), "{refused:?}");
    }
}

#[test]
fn a_key_that_is_given_twice_is_refused() {
    let home = Home::with(entry(V2026));
    let twice = r#"{"wei": 1, "wei": 2}"#;
    home.run(&["call", "s", "pay", "--args", twice]).exits(2).says(r#"the key "wei" twice"#);
    let script = home.file(format!(r#"[{{"action": "accept", "content": {twice}}}]"#));
    home.run(&["call", "s", "ask", "--answers", &script]).exits(2).says(r#"the key "wei" twice"#);
}
