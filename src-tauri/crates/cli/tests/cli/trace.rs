//! `midcall call --trace`, and what the command leaves in the history.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_frame_is_printed_in_order_with_its_secrets_masked() {
    let home = Home::with(scripted_entry(&[]));
    let fields = json!({ "city": { "type": "string" }, "word": { "type": "string", "format": "password", "default": "hush-1" } });
    let arguments = asking(form(fields, &[]), json!({}));
    let content = json!({ "city": "Kyoto\u{9b}", "word": "hush-2" });
    let answers = home.file(json!([accept(content.clone())]).to_string());
    for era in ERAS {
        let args =
            ["call", "s", "ask", "--trace", "--json", "--protocol", era, "--args", &arguments, "--answers", &answers];
        let ran = home.run(&args).exits(0);
        assert_eq!(ran.echo(), accept(content.clone()));

        let frames: Vec<(&str, Value)> = (ran.stderr.lines().filter_map(|line| line.split_once(' ')))
            .filter(|(arrow, _)| ["-->", "<--"].contains(arrow))
            .map(|(arrow, frame)| (arrow, serde_json::from_str(frame).unwrap_or_else(|_| panic!("{frame}"))))
            .collect();
        assert_eq!(frames[0].1["method"], if era == V2025 { "initialize" } else { "server/discover" });
        let call: Vec<_> = frames.iter().skip_while(|(_, frame)| frame["method"] != "tools/call").collect();
        assert_eq!(call.iter().map(|(arrow, _)| *arrow).collect::<Vec<_>>(), ["-->", "<--", "-->", "<--"]);
        assert!(call[2].1.to_string().contains(r#""word":"••••••••""#) && !ran.stderr.contains('\u{9b}'));
        // The first frame is the test's own way to tell the server what to ask.
        assert!(call[1..].iter().all(|(_, frame)| !frame.to_string().contains("hush")), "{}", ran.stderr);
    }
    assert!(!home.call(V2025, "reject", "{}", json!([])).exits(1).stderr.contains("-->"));
}

#[test]
fn a_frame_is_printed_as_it_was_written() {
    let home = Home::with(scripted_entry(&[]));
    let result = "{ \"z\" :\t1.50E+2, \"content\": [], \"a\": \"\\u00e9\\/ é ⚠️ 👩‍💻\" }";
    let arguments = json!({ "result": result }).to_string();
    for era in ERAS {
        home.run(&["call", "s", "reply", "--trace", "--protocol", era, "--args", &arguments]).exits(0).says(result);
    }
}

#[test]
fn a_server_that_dies_at_its_start_has_all_its_output_printed_once() {
    let script = r"for (let i = 0; i < 50; i++) console.error(`  line ${i}\n\n\t^^^`);
        console.error('\x1b]0;title\x07 \x1b[31mred', process.env.MY_TOKEN); process.exitCode = 1";
    let home = Home::with(json!({}));
    for before in [&["tools"][..], &["call", "t"]] {
        let mut command = home.command(&[before, &["--", "node", "-e", script]].concat());
        let output = command.env("MY_TOKEN", "planted-value-7").output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(stderr.contains("\n  line 0\n\n\t^^^\n  line 1\n") && stderr.contains("red ••••••••"), "{stderr}");
        assert!(stderr.matches("line 49").count() == 1 && !stderr.contains(['\x1b', '\x07']), "{stderr}");
    }
}

#[test]
fn a_failed_call_shows_its_traceback_and_log_messages() {
    let server = repository("tests/servers/talkative.py");
    let home = Home::with(json!({ "command": installed("fastmcp4_server")["command"], "args": [server] }));
    let start = |more: &[&str]| {
        home.start(&[&["call", "s", "fail", "--args", r#"{"password": "hush-1"}"#], more].concat(), b"")
    };
    let [plain, traced] =
        [start(&["--protocol", V2025]), start(&["--protocol", V2026, "--trace"])].map(Running::finish);
    let plain = plain.exits(1).says("\nprinted ••••••••\n").says("[log warning] two\n  lines\n");
    let traced = traced.exits(1).says("[stderr] printed ••••••••\n").says("[log warning] two\n[log warning]   lines\n");
    for ran in [plain, traced] {
        let ran = ran.says("[log debug door] signing in with ••••••••").says("KeyError: 'missing'");
        assert!(ran.stderr.matches("[log debug door]").count() == 1 && !ran.stderr.contains("hush"), "{}", ran.stderr);
    }
}

#[test]
fn a_damaged_history_is_reported_and_the_call_goes_on() {
    let home = Home::with(scripted_entry(&[]));
    std::fs::write(home.path("activity.db"), "this is no database, and has never been one").unwrap();
    let call = || home.call(V2025, "file_issue", "{}", json!([])).exits(0);
    call().says("The file with the history of calls was damaged");
    assert_eq!(call().stderr, "");
}
