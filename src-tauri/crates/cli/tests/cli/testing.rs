//! `midcall call` as a server's author tests with it: expectations, handlers, and a command in place of a server.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

fn release_server() -> [String; 2] {
    ["node".to_owned(), repository("tests/servers/ts_release.mjs").display().to_string()]
}

fn release_answers() -> Value {
    json!([
        { "expect": { "message": "Where", "fields": ["target"] }, "action": "accept", "content": { "target": "live" } },
        { "expect": { "message": "Release it?", "exact": true, "fields": ["password", "sure"] },
          "action": "accept", "content": { "sure": true } },
    ])
}

/// Runs the tool `release`, after its author has made this edit.
fn release(era: &str, edit: &str, answers: &Value) -> Ran {
    let [program, file] = release_server();
    let home = Home::with(json!({ "command": program, "args": [file], "env": { "EDIT": edit } }));
    home.call(era, "release", "{}", answers.clone())
}

fn ask(more: Value) -> String {
    asking(form(json!({ "age": { "type": "integer" } }), &["age"]), more)
}

#[test]
fn a_script_fails_when_a_question_is_removed() {
    for era in ERAS {
        let ran = release(era, "", &release_answers()).exits(0);
        assert_eq!(ran.echo()["answers"], json!([{ "target": "live" }, { "sure": true }]));
        release(era, "drop 1", &release_answers()).exits(4).says("Answer 2 expects a question that was never asked");
        // The tool fails once it is cancelled, and that does not hide the cause.
        let ran = release(era, "drop 0", &release_answers()).exits(4).says("The tool reported an error");
        ran.says("Expected message: one that contains \"Where\"\n  Actual   message: \"Release it?\"");
    }
}

#[test]
fn a_script_fails_when_a_question_is_changed() {
    let mut answers = release_answers();
    release(V2026, "reword", &answers).exits(4).says("This erases the data");
    release(V2026, "rename", &answers).exits(4).says("fields: [\"target\"]\n  Actual   fields: [\"place\"]");
    let target = json!({ "type": "string", "enum": ["staging", "live"], "default": "is not compared" });
    let schema = json!({ "type": "object", "properties": { "target": target }, "required": ["target"] });
    answers[0]["expect"] = json!({ "schema": schema });
    answers[0]["expect"]["schema"]["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    release(V2026, "", &answers).exits(0);
    release(V2026, "retype", &answers).exits(4).says("schema/properties/target/enum: [\"staging\",\"live\",\"test\"]");
}

#[test]
fn in_a_round_the_unexpected_question_and_all_after_it_are_cancelled() {
    let home = Home::with(scripted_entry(&[]));
    let mut params = form(json!({}), &[]);
    params["message"] = json!("Question {n}");
    let expecting = |message| json!({ "action": "accept", "expect": { "message": message } });
    for era in ERAS {
        let answers = json!([expecting("1"), expecting("3"), expecting("3")]);
        let ran = home.call(era, "ask_many", &asking(params.clone(), json!({ "count": 3 })), answers).exits(4);
        assert_eq!(ran.echo(), json!([accept(json!({})), { "action": "cancel" }, { "action": "cancel" }]));
    }
    let link = json!({ "mode": "url", "message": "Go", "url": "https://a.example/", "elicitationId": "e" });
    let for_a_form = json!([{ "action": "accept", "expect": { "fields": [] } }]);
    home.call(V2025, "ask", &asking(link.clone(), json!({})), for_a_form).exits(4).says("not a form");
    let with_content = json!([{ "action": "accept", "content": { "sure": true } }]);
    home.call(V2025, "ask", &asking(link, json!({})), with_content).exits(4).says("this is a link");
    assert_eq!(home.opened(), [""; 0]);
    home.call(V2025, "reject", "{}", json!([{ "action": "cancel" }])).exits(1).says("was not used");
}

#[test]
fn an_expectation_that_could_not_fail_is_refused() {
    let home = Home::with(demo_entry());
    for (mut entry, said) in [
        (json!({ "expect": { "mesage": "a", "fields": [] } }), "unknown key \"mesage\""),
        (json!({ "expects": { "message": "a" }, "content": {} }), "unknown key \"expects\""),
        (json!({ "expect": {} }), "any question would meet"),
        (json!({ "expect": { "message": "" } }), "any question would meet"),
        (json!({ "expect": null }), "not an object"),
        (json!({ "expect": { "message": null } }), "not a string"),
        (json!({ "expect": { "fields": "a" } }), "not a list of names"),
        (json!({ "expect": { "exact": true, "fields": [] } }), "no \"message\""),
    ] {
        entry["action"] = json!("accept");
        home.call(V2025, "plan_trip", "{}", json!([entry])).exits(2).says("Answer 1").says(said);
    }
}

#[test]
fn values_come_from_the_environment_only_when_asked() {
    let home = Home::with(scripted_entry(&[]));
    let answers = home.file(json!([accept(json!({ "a": { "$env": "A" }, "b": [{ "$envJson": "B" }] }))]).to_string());
    let arguments = asking(json!({ "message": "Any", "_meta": { "handlerType": "a:b" } }), json!({}));
    let run = |a: &str, more: &[&str]| {
        let mut command = home.command(&["call", "s", "ask", "--args", &arguments, "--answers", &answers]);
        let output = command.args(more).env("A", a).env("B", "12").output().unwrap();
        (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap_or(Value::Null))
    };
    assert_eq!(run("it's \"x\"", &["--fill-env"]), (0, accept(json!({ "a": "it's \"x\"", "b": [12] }))));
    assert_eq!(run("x", &[]).1["content"]["a"], json!({ "$env": "A" }));
    for unusable in ["", "••••••••"] {
        assert_eq!(run(unusable, &["--fill-env"]), (2, Value::Null));
    }
}

#[test]
fn a_handler_gets_the_params_and_its_answer_is_checked() {
    let home = Home::with(scripted_entry(&[]));
    let params = r#"{"x-odd":[1.50,12345678901234567890123],"message":"é\n","requestedSchema":{"type":"object","properties":{"2":{"type":"integer"},"1":{"type":"string"}}}}"#;
    let (seen, arguments) = (home.path("seen"), json!({ "request": params }).to_string());
    let handler =
        format!(r#"sh -c 'cat > "$0"; echo "{{\"action\":\"accept\",\"content\":{{\"2\":7}}}}"' {}"#, seen.display());
    for era in ERAS {
        let ran =
            home.run(&["call", "s", "ask", "--json", "--protocol", era, "--args", &arguments, "--handler", &handler]);
        assert_eq!(ran.exits(0).echo(), accept(json!({ "2": 7 })));
        assert_eq!(std::fs::read_to_string(&seen).unwrap(), format!("{params}\n"));
        std::fs::remove_file(&seen).unwrap();
    }
}

#[test]
fn a_handler_that_goes_wrong_cancels_the_question() {
    let home = Home::with(scripted_entry(&[]));
    // More than a pipe holds, and none of these handlers reads it.
    let mut params = form(json!({ "age": { "type": "integer" } }), &["age"]);
    params["x-padding"] = json!("x".repeat(100_000));
    let arguments = asking(params, json!({}));
    let start = |script: &str, patience: &str| {
        let handler = format!("sh {}", home.file(script));
        let options = ["--args", &arguments, "--handler", &handler, "--handler-timeout", patience];
        home.start(&[&["call", "s", "ask", "--json"], &options[..]].concat(), b"")
    };
    let valid = r#"echo '{"action": "accept", "content": {"age": 1}}'"#;
    for (script, said) in [
        (&*format!("{valid}; echo Oops >&2; exit 7"), "Oops\nCancelled, as the handler failed (exit status: 7)"),
        ("true", "printed nothing"),
        (&format!("printf 'debug \\033[2J'; {valid}"), r#"It printed: "debug \u001b[2J"#),
        ("yes", "more than 16 MiB"),
        (r#"echo '{"action": "accept", "content": {"age": "x"}}'"#, "handler's answer is not valid:\n  age: "),
        (r#"echo '{"action": "accept", "age": 1}'"#, "unknown key \"age\""),
    ] {
        assert_eq!(start(script, "80").finish().exits(3).says(said).echo(), json!({ "action": "cancel" }));
    }
    start("sleep 600", "0.05").finish().exits(3).says("did not finish within 0.05 s");
    assert_eq!(start(&format!("sleep 600 & {valid}"), "80").finish().exits(0).echo(), accept(json!({ "age": 1 })));
    home.run(&["call", "s", "ask", "--handler", "no-such-handler"]).exits(2).says("was not found");
    home.run(&["call", "s", "ask", "--handler", &home.file("")]).exits(2).says("Make it executable");
}

#[test]
fn ctrl_c_ends_the_handler_and_what_it_started() {
    let home = Home::with(scripted_entry(&[]));
    let pipe = home.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let handler = format!("sh {}", home.file(format!("sleep 600 > {} & wait", pipe.display())));
    let running = home.start(&["call", "s", "ask", "--args", &ask(json!({})), "--handler", &handler], b"");
    // This opens once `sleep` has started, and ends once it is gone.
    let held = std::fs::File::open(&pipe).unwrap();
    assert!(Command::new("kill").args(["-INT", &running.child.0.id().to_string()]).status().unwrap().success());
    running.finish().exits(130);
    assert_eq!(std::io::read_to_string(held).unwrap(), "");
}

#[test]
fn a_command_needs_no_profile_and_gets_the_folder_and_the_whole_environment() {
    let (home, empty) = (Home::with(json!({})), tempfile::tempdir().unwrap());
    let (folder, answers) = (empty.path().canonicalize().unwrap(), home.file(release_answers().to_string()));
    let run = |before: &[&str], profile: &str| {
        let mut command = Command::new(MIDCALL);
        command.args(before).arg("--").args(release_server()).args(["${secret:x}", "", "--json"]).current_dir(&folder);
        command.envs(["HOME", "TMPDIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, &folder)));
        let output =
            command.env("MIDCALL_HOME", profile).env("RELEASE_TOKEN", "ghp_a1b2c3d4e5f6g7h8").output().unwrap();
        assert_eq!(output.status.code(), Some(0), "{output:?}");
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(run(&["tools"], ""), "release\n");
    let echo: Value = serde_json::from_str(&run(&["call", "release", "--answers", &answers], "moved")).unwrap();
    assert_eq!([&echo["folder"], &echo["token"]], [&json!(folder), &json!("ghp_a1b2c3d4e5f6g7h8")]);
    assert_eq!(echo["words"], json!(["${secret:x}", "", "--json"]));

    std::fs::write(home.path("mcp.json"), "broken").unwrap();
    home.run(&["tools", "--", "midcall", "demo"]).exits(0);
    home.run(&["tools", "--", "python server.py"]).exits(1).says("separate words");
    for wrong in [&["tools"][..], &["tools", "s", "--", "node"], &["call", "t"], &["call", "s", "t", "--", "node"]] {
        home.run(wrong).exits(2).says("-- COMMAND");
    }
}

#[test]
fn arguments_that_break_the_schema_reach_the_server() {
    let [program, file] = release_server();
    let ran = Home::with(json!({})).run(&["call", "release", "--args", r#"{"note": 7}"#, "--", &program, &file]);
    assert!(ran.exits(1).stdout.contains("expected string"));
}

#[test]
fn a_name_that_starts_with_a_dash_stands_after_two() {
    let home = Home::with(scripted_entry(&[]));
    for args in
        [&["call", "--", "s", "-t"][..], &["call", "s", "--", "-t"], &["call", "--", "-t", "--", MIDCALL, "demo"]]
    {
        home.run(args).exits(1).says("-t");
    }
    home.run(&["tools", "--", "-s"]).exits(2).says("mcp.json has s");
}
