//! `midcall call` and `tools` with no terminal: exit statuses, the two streams, and servers that misbehave.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

fn scripted() -> Home {
    Home::with(scripted_entry(&[]))
}

fn ask_age(more: Value) -> String {
    asking(form(json!({ "age": { "type": "integer", "minimum": 0 } }), &["age"]), more)
}

fn reply(result: Value) -> String {
    json!({ "result": result.to_string() }).to_string()
}

#[test]
fn help_and_version_go_to_stdout() {
    let home = Home::with(demo_entry());
    assert_eq!(home.run(&["--version"]).exits(0).stdout, format!("midcall {}\n", env!("CARGO_PKG_VERSION")));
    assert!(home.run(&["--help"]).exits(0).stdout.contains("a question went unanswered"));
}

#[test]
fn tools_prints_a_line_for_each() {
    let ran = Home::with(demo_entry()).run(&["tools", "s"]).exits(0);
    assert_eq!(
        ran.stdout.lines().nth(2),
        Some("increase_counter   Asks for an amount and adds it to a running total.")
    );
    assert_eq!(ran.stderr, "");
}

#[test]
fn wrong_usage_or_config_is_status_2() {
    let home = Home::with(demo_entry());
    let call = |more: &[&str]| home.run(&[&["call", "s", "plan_trip"], more].concat()).exits(2);
    call(&["--on-ask", "maybe"]).says("defaults");
    call(&["--on-ask", "cancel", "--answers", "-"]).says("cannot be used with");
    call(&["--protocol", "2020"]).says(V2026);
    call(&["--args", "[]"]).says("JSON object");
    call(&["--args", "{"]).says("not valid JSON");
    call(&["--answers", "absent.json"]).says("absent.json");
    call(&["--answers", &home.file("{}")]).says("JSON array");
    call(&["--answers", &home.file(r#"[{"action": "cancel"}, {"action": "ok"}]"#)]).says("Answer 2");
    call(&["--answers", &home.file(r#"[{"action": "accept", "contents": {}}]"#)]).says("contents");
    home.run(&[]).exits(2);
    home.run(&["tools", "nowhere"]).exits(2).says("nowhere");
    std::fs::write(home.path("mcp.json"), "{\n\"mcpServers\": {\n\"s\" {}}}").unwrap();
    assert_eq!(home.run(&["tools", "s"]).exits(2).says("line 3").stdout, "");
}

#[test]
fn a_failure_is_status_1() {
    Home::with(json!({ "command": "no-such-program" })).run(&["tools", "s"]).exits(1).says("no-such-program");
    let home = scripted();
    assert_eq!(home.run(&["call", "s", "crash"]).exits(1).says("midcall: ").stdout, "");
    home.run(&["call", "s", "no_such_tool"]).exits(1).says("no_such_tool");
    let error = reply(json!({ "content": [{ "type": "text", "text": "No luck" }], "isError": true }));
    assert_eq!(home.run(&["call", "s", "reply", "--args", &error]).exits(1).stdout, "No luck\n");
}

#[test]
fn an_unanswered_question_is_status_3_and_the_result_is_still_printed() {
    let (home, age) = (scripted(), ask_age(json!({})));
    for era in ERAS {
        let run = |more: &[&str]| {
            home.run(&[&["call", "s", "ask", "--protocol", era, "--json", "--args", &age], more].concat())
        };
        assert_eq!(run(&[]).exits(3).says("no terminal").echo(), json!({ "action": "decline" }));
        let cancelled = [
            run(&["--on-ask", "defaults"]).says("\n  age: "),
            home.call(era, "ask", &age, json!([])).says("no answer left"),
            home.call(era, "ask", &age, json!([accept(json!({ "age": -1 }))])).says("\n  age: "),
            home.call(era, "ask", &age, json!([accept(json!({ "age": 1, "shoe": 2 }))])).says("\n  shoe: "),
        ];
        for ran in cancelled {
            assert_eq!(ran.exits(3).echo(), json!({ "action": "cancel" }));
        }
    }
}

#[test]
fn a_scripted_answer_that_is_too_deep_is_not_sent() {
    let any_list = asking(form(json!({ "a": { "type": "array" } }), &[]), json!({}));
    let answers = format!(r#"[{{"action": "accept", "content": {{"a": {}{}}}}}]"#, "[".repeat(500), "]".repeat(500));
    let home = scripted();
    let ran = home.start(&["call", "s", "ask", "--json", "--args", &any_list, "--answers", "-"], answers.as_bytes());
    assert_eq!(ran.finish().exits(3).says("64").echo(), json!({ "action": "cancel" }));
}

#[test]
fn a_server_that_keeps_asking_is_stopped() {
    let request = json!({ "method": "elicitation/create", "params": form(json!({}), &[]) });
    let again = reply(json!({ "resultType": "input_required", "inputRequests": { "q": request } }));
    scripted().run(&["call", "s", "reply", "--protocol", V2026, "--args", &again]).exits(3).says("keeps asking");
}

#[test]
fn the_answers_of_one_round_go_in_wire_order() {
    let answers = [accept(json!({ "age": 0 })), json!({ "action": "decline" }), accept(json!({ "age": 2 }))];
    let with_spare = json!([&answers[..], &answers[..1]].concat());
    for era in ERAS {
        let ran = scripted().call(era, "ask_many", &ask_age(json!({ "count": 3 })), with_spare.clone());
        assert_eq!(ran.exits(4).says("1 scripted answer was not used").echo(), json!(answers));
    }
}

#[test]
fn defaults_submits_the_untouched_form_and_declines_links() {
    let home = scripted();
    let run = |params| {
        home.run(&["call", "s", "ask", "--json", "--on-ask", "defaults", "--args", &asking(params, json!({}))])
    };
    let fields =
        json!({ "a": { "type": "string", "default": "x\ny" }, "b": { "type": "boolean" }, "c": { "type": "number" } });
    assert_eq!(run(form(fields, &["b"])).exits(0).echo(), accept(json!({ "a": "x\ny", "b": false })));
    let link =
        run(json!({ "mode": "url", "message": "Go", "url": "http://pay.shop.example/a?b", "elicitationId": "e" }));
    let link = link.exits(0).says("Link: http://pay.shop.example/a?b").says("Site: shop.example").says("Warning: ");
    assert_eq!((link.echo(), home.opened()), (json!({ "action": "decline" }), vec![]));
}

#[test]
fn a_link_that_comes_back_opens_once_and_takes_one_answer() {
    let home = scripted();
    let arguments = json!({ "url": "https://a.example/x", "times": 2 }).to_string();
    let ran = home.call(V2025, "link_required", &arguments, json!([{ "action": "accept" }])).exits(0);
    assert_eq!(ran.json()["content"][0]["text"], "run 3");
    assert_eq!(home.await_opened(1), ["https://a.example/x"]);
}

#[test]
fn a_question_with_no_schema_names_its_pack_and_takes_a_scripted_answer() {
    let (home, panel) = (scripted(), asking(json!({ "message": "Pick", "handlerType": "seats:pick" }), json!({})));
    let answer = |action| home.call(V2025, "ask", &panel, json!([{ "action": action }])).says("seats:pick");
    let unattended = home.run(&["call", "s", "ask", "--json", "--args", &panel, "--on-ask", "defaults"]);
    assert_eq!(unattended.says("the pack \"seats\"").exits(3).echo(), json!({ "action": "decline" }));
    let seat = accept(json!({ "seat": ["4", "C"] }));
    assert_eq!(home.call(V2026, "ask", &panel, json!([seat])).exits(0).echo(), seat);
    assert_eq!(answer("cancel").exits(0).echo(), json!({ "action": "cancel" }));
}

#[test]
fn a_refused_question_is_told() {
    let unusable = asking(json!({ "mode": "smoke", "message": "Hi" }), json!({}));
    scripted().call(V2026, "ask", &unusable, json!([])).exits(1).says("was refused").says("smoke");
}

#[test]
fn an_undelivered_scripted_answer_is_never_sent_again() {
    for era in ERAS {
        let server = HttpServer::scripted(&["--fail-answers", "1"]);
        let answer = accept(json!({ "age": 1 }));
        let ran =
            Home::with(json!({ "url": server.url })).call(era, "ask", &ask_age(json!({})), json!([answer, answer]));
        assert_eq!(ran.exits(1).says("may or may not have reached s").stdout, "");
    }
}

#[test]
fn progress_goes_to_stderr() {
    let ran = scripted().run(&["call", "s", "slow"]).exits(0).says("[1/3] Step 1");
    assert_eq!(ran.stdout, "finished\n");
}

#[test]
fn a_servers_text_cannot_steer_the_terminal_and_json_is_exact() {
    let (home, text) = (scripted(), "a\u{1b}[2J\u{9b}0m\rb\n\tc");
    let steers = |output: &str| output.contains(['\u{1b}', '\u{9b}', '\r']);
    let result = reply(json!({ "content": [{ "type": "text", "text": text }] }));
    let shown = home.run(&["call", "s", "reply", "--args", &result]).exits(0).stdout;
    assert!(!steers(&shown) && shown.ends_with("b\n\tc\n"), "{shown:?}");
    let exact = home.run(&["call", "s", "reply", "--args", &result, "--json"]).exits(0);
    assert!(!steers(&exact.stdout));
    assert_eq!(exact.json()["content"][0]["text"], text);

    let mut question = form(json!({ text: { "type": "integer" } }), &[text]);
    question["message"] = json!(text);
    let told =
        home.run(&["call", "s", "ask", "--on-ask", "defaults", "--args", &asking(question, json!({}))]).exits(3).stderr;
    assert!(!steers(&told) && told.contains("│ \tc"), "{told:?}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let home = scripted();
    let mut command = home.command(&["call", "s", "huge", "--args", r#"{"bytes": 1000000}"#]);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8(output.stderr).unwrap()), (Some(0), String::new()));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_child() {
    use std::process::Command;

    for (signal, status) in [("-INT", 130), ("-TERM", 143)] {
        let scratch = tempfile::tempdir().unwrap();
        let [ids, log] = ["ids", "log"].map(|name| scratch.path().join(name).display().to_string());
        let home = Home::with(scripted_entry(&["--stubborn", &ids, "--log", &log]));
        let running = home.start(&["call", "s", "slow", "--args", r#"{"steps": 1000}"#], b"");
        eventually(|| std::fs::read_to_string(&log).ok().filter(|log| log.contains("tools/call"))).unwrap();
        assert!(Command::new("kill").args([signal, &running.child.0.id().to_string()]).status().unwrap().success());
        running.finish().exits(status).says("Stopped");

        for id in serde_json::from_slice::<Vec<u32>>(&std::fs::read(&ids).unwrap()).unwrap() {
            let state = || Command::new("ps").args(["-o", "stat=", "-p", &id.to_string()]).output().unwrap().stdout;
            let gone = || matches!(state().trim_ascii().first(), None | Some(b'Z')).then_some(());
            assert!(eventually(gone).is_some(), "process {id} outlived midcall");
        }
    }
}
