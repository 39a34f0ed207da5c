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
fn a_damaged_history_is_reported_and_the_call_goes_on() {
    let home = Home::with(scripted_entry(&[]));
    std::fs::write(home.path("activity.db"), "this is no database, and has never been one").unwrap();
    let call = || home.call(V2025, "file_issue", "{}", json!([])).exits(0);
    call().says("The file with the history of calls was damaged");
    assert_eq!(call().stderr, "");
}
