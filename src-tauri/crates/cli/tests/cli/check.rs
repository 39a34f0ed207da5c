//! `midcall check`, and the reading of files that people bring.

use serde_json::{Value, json};

use crate::support::*;

fn params() -> Value {
    form(json!({ "10": { "type": "string", "default": "é" }, "2": { "type": "integer", "maximum": 9 } }), &[])
}

fn check(question: impl AsRef<[u8]>, answer: Option<&str>, flags: &[&str]) -> Ran {
    let home = Home::with(demo_entry());
    let answer = answer.map(|answer| home.file(answer));
    let answer_flag = answer.iter().flat_map(|file| ["--answer", file]);
    let args: Vec<_> = ["check", "-"].into_iter().chain(answer_flag).chain(flags.iter().copied()).collect();
    home.start(&args, question.as_ref()).finish()
}

#[test]
fn the_report_is_the_same_however_the_question_is_saved() {
    let text = format!("{:#}", params());
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let files: [Vec<u8>; 7] = [
        params()["requestedSchema"].to_string().into(),
        text.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        json!({ "jsonrpc": "2.0", "id": 1, "method": "elicitation/create", "params": params() }).to_string().into(),
        json!({ "about": "A case", "params": params(), "expect": "form" }).to_string().into(),
    ];
    let report = check(params().to_string(), None, &["--json"]).json();
    let released = ["kind", "fields", "defaults", "findings", "errors"].map(|key| &report[key]);
    assert_eq!(json!(released), json!(["form", ["10", "2"], { "10": "é" }, [], []]));
    assert_eq!(report["checkedHosts"][0]["method"], "run");
    for file in files {
        let ran = check(file, None, &["--json"]).exits(0);
        assert_eq!((ran.json(), ran.stderr.as_str()), (report.clone(), ""));
    }
}

#[test]
fn the_report_reads_as_text() {
    let ran = check(params().to_string(), Some(r#"{"2": 9}"#), &[]).exits(0);
    let start =
        "A form with 2 fields: 10, 2\nUntouched, it sends {\"10\":\"é\"}\nIn other hosts:\n  10: The text has a";
    assert!(ran.stdout.starts_with(start), "{}", ran.stdout);
    for part in
        ["\n    Codex CLI: The box", "\n    Fix: Name the", "\nThe answer is valid.\n", "not named may fail too"]
    {
        assert!(ran.stdout.contains(part), "{}", ran.stdout);
    }
    let link = json!({ "mode": "url", "message": "Go", "url": "https://a.example/" });
    assert!(check(link.to_string(), None, &[]).exits(0).stdout.starts_with("A link.\n"));
}

#[test]
fn an_input_required_result_is_checked_question_by_question() {
    let mut requests = json!({ "a\nb": { "method": "elicitation/create", "params": params() } });
    let response = |requests: &Value| {
        json!({ "id": 1, "result": { "resultType": "input_required", "inputRequests": requests } }).to_string()
    };
    let text = check(response(&requests), Some(r#"{"a\nb": {"2": 9}}"#), &[]).exits(0).stdout;
    assert!(text.contains("\na\\nb:\n  A form with 2 fields") && text.contains("\n  The answer is valid."), "{text}");
    let report = check(response(&requests), Some(r#"{"a\nb": {"2": 10}}"#), &["--json"]).exits(1).json();
    assert_eq!(json!([report["kind"], report["questions"][0]["errors"][0]["field"]]), json!(["round", "2"]));

    requests["roots"] = json!({ "method": "roots/list" });
    assert!(check(response(&requests), None, &[]).exits(1).stdout.contains("would fail the call"));
    check(r#"{"message": "Hi", "properties": {}}"#, None, &[]).exits(2).says("a question or a schema");
}

#[test]
fn an_invalid_answer_or_a_refusal_is_status_1() {
    let answer = Some(r#"{"2": 10}"#);
    assert_eq!(check(params().to_string(), answer, &["--json"]).exits(1).json()["errors"][0]["field"], "2");
    assert!(check(params().to_string(), answer, &[]).exits(1).stdout.contains("The answer is not valid:\n  2: "));
    let unknown_mode = r#"{"mode": "smoke", "message": "Hi"}"#;
    assert_eq!(check(unknown_mode, None, &["--json"]).exits(1).json()["kind"], "refuse");
    let text = check(unknown_mode, None, &[]).exits(1).stdout;
    assert!(text.starts_with("Refused:") && text.contains("smoke"), "{text}");
}

#[test]
fn a_file_that_cannot_be_used_is_status_2() {
    let home = Home::with(demo_entry());
    assert_eq!(home.run(&["check", "absent.json"]).exits(2).says("Cannot read absent.json").stdout, "");
    home.run(&["check", "-", "--answer", "-"]).exits(2).says("Only one");
    check("{\r\n\"message\": \"Hi\",\r\n}", None, &[]).exits(2).says("line 3");
    check("// A note\n{}", None, &[]).exits(2).says("line 1").says("comments");
    check(" \n", None, &[]).exits(2).says("stdin is empty");
    check(params().to_string(), Some("{\n'2': 1}"), &[]).exits(2).says("line 2");
    check(r#"{"method": "tools/call", "params": {}}"#, None, &[]).exits(2).says("tools/call");
}

#[test]
fn nesting_beyond_the_parser_is_the_usual_refusal() {
    for depth in [70, 127, 50_000] {
        let nested = format!("{}\"]\\\"\"{}", "[".repeat(depth), "]".repeat(depth));
        let question = form(json!({ "a": { "default": "NESTED" } }), &[]).to_string().replace("\"NESTED\"", &nested);
        let report = check(question, None, &["--json"]).exits(1).json();
        assert_eq!(report["kind"], "refuse");
        assert!(report["findings"][0]["message"].as_str().unwrap().contains("64"), "{report}");

        let any_list = form(json!({ "a": { "type": "array" } }), &[]).to_string();
        let report = check(any_list, Some(&format!(r#"{{"a": {nested}}}"#)), &["--json"]).exits(1).json();
        assert!(report["errors"][0]["message"].as_str().unwrap().contains("64"), "{report}");
    }
    let brackets_in_text = form(json!({ "a": { "type": "string", "default": "[".repeat(200) } }), &[]);
    assert_eq!(
        check(brackets_in_text.to_string(), None, &["--json"]).exits(0).json()["defaults"]["a"],
        "[".repeat(200)
    );
}

#[test]
fn a_question_gets_the_verdict_that_it_would_get_from_a_server() {
    let cut = form(json!({ "a": { "type": "string", "default": "CUT" } }), &[]).to_string().replace("CUT", r"a\ud83d");
    assert_eq!(check(cut, None, &["--json"]).exits(0).json()["defaults"]["a"], "a\u{fffd}");

    let large = format!(r#"{{"message": "{}", "requestedSchema": {{}}}}"#, "a".repeat(16 << 20));
    assert!(check(large, None, &[]).exits(1).stdout.contains("16 MiB"));
}
