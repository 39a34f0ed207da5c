//! A call's timeline while it is whole.

use super::*;

fn frames(step: &Step) -> Vec<(bool, Value)> {
    step.frames.iter().map(|frame| (frame.outgoing, serde_json::from_str(&frame.text).unwrap())).collect()
}

fn answered_by(step: &Step) -> Option<AnsweredBy> {
    let Happened::Question { answered_by, .. } = step.what else { panic!("not a question: {step:?}") };
    answered_by
}

#[tokio::test]
async fn each_step_has_its_frames_as_they_were_written() {
    // Parsing and printing would round the number and drop the spaces.
    let request = r#"{"message": "Who?",  "x": 1.50, "requestedSchema": {"type": "object", "properties": {"name": {"type": "string"}}}}"#;
    for mut app in every_way(json!({})).await {
        let (call, question) = (app.call("ask", json!({ "request": request })), app.question().await);
        let waiting = app.latest().await;
        assert_eq!((waiting.call.status, answered_by(&waiting.steps[1])), (ActivityStatus::Running, None));
        app.submit(question.id, "Ada").await.unwrap();
        app.ended(call).await;

        let Timeline { call, steps, .. } = app.latest().await;
        assert_eq!((call.started_by, call.status, call.questions), (Starter::Window, ActivityStatus::Done, 1));
        let [started, asked, ended] = &steps[..] else { panic!("{steps:#?}") };
        assert!(matches!(&frames(started)[..], [(true, sent)] if sent["method"] == "tools/call"), "{started:#?}");
        let [(false, _), (true, answer)] = &frames(asked)[..] else { panic!("{asked:#?}") };
        assert!(asked.frames[0].text.contains(request) && answer.to_string().contains(&accepted("Ada").to_string()));
        assert!(app.frames().contains(&asked.frames[1].text));
        assert!(matches!(&frames(ended)[..], [(false, reply)] if reply["result"]["content"].is_array()));
        let Happened::Question { waited_ms, .. } = asked.what else { unreachable!() };
        assert!(waited_ms.unwrap().abs_diff(call.waited_ms) < 1000 && answered_by(asked) == Some(AnsweredBy::Person));
    }
}

#[tokio::test]
async fn a_tasks_frames_and_a_calls_progress_are_its_own() {
    let mut app = App::with(json!({ "s": scripted(ERAS[1], &[]) }));
    let (call, question) =
        (app.call("ask_in_task", arguments(&name_question("Who?"), json!({}))), app.question().await);
    app.run("slow", json!({ "steps": 2, "stepMs": 1 })).await;
    app.submit(question.id, "Ada").await.unwrap();
    app.ended(call).await;
    let lines: Vec<_> = app.exported_activity().await.lines().map(str::to_owned).collect();
    let counts = |line: &str| ["tasks/update", "notifications/progress"].map(|method| line.matches(method).count());
    assert_eq!((counts(&lines[0]), counts(&lines[1])), ([1, 0], [0, 2]));
}

#[tokio::test]
async fn findings_are_those_of_check_and_a_refusal_is_one() {
    let mut app = app();
    let fields = json!({ "password": { "type": "string" }, "age": { "type": "integer", "default": "old" }, "at": { "type": "object" } });
    let params = form("Tell me", fields);
    app.glimpse(&params).await;
    let findings = midcall_form::check(&params, None).findings.into_iter();
    let expected: Vec<_> =
        findings.map(|it| midcall_form::FieldMessage { field: it.field, message: it.message }).collect();
    assert!(expected.len() >= 3);
    assert_eq!(app.latest().await.steps[1].findings, expected);

    app.run("ask", arguments(&json!({ "message": "No schema" }), json!({}))).await;
    let refused = &app.latest().await.steps[1];
    assert!(
        refused.findings[0].message.contains("no requestedSchema") && answered_by(refused) == Some(AnsweredBy::Nobody)
    );
}

#[tokio::test]
async fn a_crash_shows_its_cause_and_the_servers_output() {
    let mut app = app();
    app.run("crash", json!({})).await;
    let timeline = app.latest().await;
    assert!(timeline.steps.iter().flat_map(|step| &step.stderr).any(|line| line == "fatal: out of biscuits"));
    assert!(matches!(&timeline.steps[1].what, Happened::Ended { cause: Some(cause), .. } if cause.contains('9')));
}

#[tokio::test]
async fn a_clients_call_shows_the_review_and_runs_again_as_it_was_edited() {
    let mut entry = shared(scripted(ERAS[0], &[]));
    entry["gateway"] = json!(true);
    let mut app = App::with(json!({ "s": entry }));
    let proposed = json!({ "title": "Bug" }).as_object().unwrap().clone();
    let _call = app.admit("Agent").call(target("s", "file_issue"), proposed);
    let review = app.question().await;
    app.submit(review.id, "It's mended").await.unwrap();
    app.ended(review.call.unwrap()).await;

    let timeline = app.latest().await;
    let folder = std::env::current_dir().unwrap().display().to_string();
    assert_eq!(timeline.call.started_by, Starter::Client { name: "Agent".into(), folder: Some(folder.clone()) });
    let Happened::Question { kind: AskedKind::Review, edits, .. } = &timeline.steps[1].what else {
        panic!("{timeline:?}")
    };
    let (before, after) = (Some(r#""Bug""#.into()), Some(r#""It's mended""#.into()));
    assert_eq!(*edits, [ReviewEdit { name: "title".into(), before, after }]);
    let words = shell_words::split(&timeline.command.unwrap()).unwrap();
    assert_eq!(words[..3], ["cd", &folder, "&&"]);
    assert_eq!(words[3..], ["midcall", "call", "s", "file_issue", "--args", r#"{"title":"It's mended"}"#]);
    let Reply::RunActivityAgain(again) = app.send(Request::RunActivityAgain { id: timeline.call.id }).await else {
        unreachable!()
    };
    assert_eq!(app.echoed(again).await, json!({ "args": { "title": "It's mended" }, "run": 2 }));
}

#[tokio::test]
async fn a_question_is_in_the_timeline_of_each_call_that_may_have_asked_it_and_marked_uncertain() {
    let mut app = app();
    app.connected("s").await;
    app.call("slow", json!({ "steps": 6000, "stepMs": 10 }));
    app.progress().await;
    app.ask(&name_question("Who?")).await;
    let calls = app.activity(ActivityFilter::default()).await.calls;
    assert_eq!(calls.iter().map(|call| call.questions).collect::<Vec<_>>(), [1, 1]);
    let asked = app.latest().await.steps.swap_remove(1).what;
    assert!(matches!(asked, Happened::Question { uncertain: true, message: Some(message), .. } if message == "Who?"));
}

#[tokio::test]
async fn secrets_are_masked_in_the_timeline_the_search_the_export_and_on_disk() {
    for era in ERAS {
        let mut entry = scripted(era, &[]);
        entry["env"] = json!({ "SERVICE_TOKEN": "hush-in-the-entry" });
        let mut app = App::with(json!({ "s": entry }));
        app.send(Request::KeepActivityValues { enabled: true }).await;
        let text = json!({ "type": "string" });
        let fields = json!({ "city": text, "word": { "type": "string", "format": "password" }, "pin": { "type": "integer" }, "note": text });
        let content =
            json!({ "city": "Kyoto", "word": "hush \"1\"", "pin": 7_654_321, "note": format!("use {TOKEN}") });
        app.tell(&form("Set up", fields), content, ONCE).await;
        app.tell(&form("Your API key?", json!({ "value": text })), json!({ "value": "hush-2" }), ONCE).await;
        app.run("file_issue", json!({ "title": "Bug", "login": { "password": "hush-3" } })).await;
        assert!(app.latest().await.command.unwrap().contains(r#"{"password":"••••••••"}"#));
        app.run("reply", json!({ "result": json!({ "content": [], "later": "it was hush-2" }).to_string() })).await;
        app.run("environment", json!({ "name": "SERVICE_TOKEN" })).await;

        let export = app.exported_activity().await;
        let search = async |app: &App, query: &str| {
            app.activity(ActivityFilter { query: query.into(), ..ActivityFilter::default() }).await.calls.len()
        };
        assert_eq!((search(&app, "kyoto").await, search(&app, "hush").await), (1, 0));
        let app = app.relaunch().await;
        std::fs::remove_file(app.path("mcp.json")).unwrap();
        assert!(export.contains("Kyoto") && app.files_hold("Kyoto"));
        for secret in ["hush", "7654321", TOKEN] {
            assert!(!export.contains(secret) && !app.files_hold(secret), "{secret} is in {export}");
        }
        let calls =
            app.activity(ActivityFilter { query: "file_issue".into(), ..ActivityFilter::default() }).await.calls;
        assert!(!app.timeline(&calls[0].id).await.can_run_again);
    }
}

#[tokio::test]
async fn a_listed_option_is_no_secret_whatever_its_field_is_called() {
    let token = json!({ "type": "string", "enum": ["USDC", "Ethereum"] });
    let list =
        json!({ "tools/list": { "tools": [{ "name": "swap", "inputSchema": { "properties": { "token": token } } }] } });
    let fixed = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/servers/fixed.mjs");
    let wallet = json!({ "command": "node", "args": [fixed, list.to_string()] });
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]), "wallet": wallet }));
    app.connected("wallet").await;
    app.ended(app.call_on("wallet", "swap", json!({ "token": "Ethereum" }))).await;
    assert!(app.latest().await.command.unwrap().ends_with(r#"'{"token":"Ethereum"}'"#));
    app.tell(&form("Pay in Ethereum?", json!({ "token": token })), json!({ "token": "USDC" }), ONCE).await;
    let export = app.exported_activity().await;
    assert!(export.contains(r#""answer":{"token":"USDC"}"#) && !export.contains('•'), "{export}");
}

#[tokio::test]
async fn a_huge_result_is_cut_and_old_calls_leave_the_buffer() {
    let mut app = app();
    app.run("huge", json!({ "bytes": 3_000_000 })).await;
    let first = app.latest().await;
    let frame = &first.steps[1].frames[0].text;
    assert!(frame.ends_with('…') && frame.len() <= 64 * 1024);
    for _ in 0..70 {
        app.run("huge", json!({ "bytes": 70_000 })).await;
    }
    // This saves what is unsaved.
    app.send(Request::KeepActivityValues { enabled: false }).await;
    assert!(!app.timeline(&first.call.id).await.has_values && app.latest().await.has_values);
}
