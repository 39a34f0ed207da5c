//! Finding a server's era, and saying why a connection failed.

use midcall_host::api::*;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn auto_finds_the_era_over_stdio() {
    let cases = [
        (&[][..], ERAS[1]),
        (&["--era", "2026"], ERAS[1]),
        (&["--era", "2025"], ERAS[0]),
        (&["--discover", "exit"], ERAS[0]),
        (&["--discover", "empty"], ERAS[0]),
        (&["--discover", "hang"], ERAS[0]),
        (&["--era", "2026", "--start-delay", "10500"], ERAS[1]),
    ];
    let mut app = App::with(cases.iter().map(|(flags, _)| (format!("{flags:?}"), scripted("auto", flags))).collect());
    for (flags, era) in cases {
        assert_eq!(app.connected(&format!("{flags:?}")).await, era, "{flags:?}");
    }
}

#[tokio::test]
async fn auto_finds_the_era_over_http() {
    let cases = [
        (&[][..], ERAS[1]),
        (&["--era", "2025"], ERAS[0]),
        (&["--discover", "500"], ERAS[0]),
        (&["--discover", "empty"], ERAS[0]),
        (&["--discover", "hang"], ERAS[0]),
    ];
    for (flags, era) in cases {
        let (entry, _server) = scripted_http("auto", flags).await;
        assert_eq!(App::with(json!({ "s": entry })).connected("s").await, era, "{flags:?}");
    }
}

#[tokio::test]
async fn a_server_that_exits_on_discover_is_not_asked_again() {
    let mut app = App::stopped();
    app.start(json!({ "s": scripted("auto", &["--discover", "exit", "--log", app.path("frames").to_str().unwrap()]) }));
    app.connected("s").await;
    let mut app = app.relaunch().await;
    let (call, question) = app.ask(&name_question("Who?")).await;
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(app.echoed(call).await, accepted("Ada"));
    assert_eq!(app.frames_with("server/discover"), 1);
}

#[tokio::test]
async fn banners_and_json_logs_on_stdout_get_no_reply_and_harm_nothing() {
    for era in ERAS {
        let mut app = App::stopped();
        app.start(json!({ "s": scripted(era, &["--banner", "--log", app.path("frames").to_str().unwrap()]) }));
        let (call, question) = app.ask(&name_question("Who?")).await;
        app.submit(question.id, "Ada").await.unwrap();
        assert_eq!(app.echoed(call).await, accepted("Ada"));
        assert_eq!(app.frames_with("\"error\""), 0);
    }
}

#[tokio::test]
async fn forms_and_links_are_declared_and_nothing_else_that_asks() {
    for mut app in every_way(json!({})).await {
        app.connected("s").await;
        let first = &app.frames()[0];
        assert!(first.contains(r#""elicitation":{"form":{},"url":{}}"#), "{first}");
        assert!(!first.contains("sampling") && !first.contains("roots"), "{first}");
    }
}

#[tokio::test]
async fn each_failure_names_its_cause_and_spares_the_other_servers() {
    let (gone, mut server) = scripted_http("auto", &[]).await;
    server.kill().await.unwrap();
    let mut app = App::with(json!({
        "missing": { "command": "midcall-no-such-program" },
        "dies": { "command": "node", "args": ["-e", "console.error('\\x1b[31mno database\\x1b[0m'); process.exit(4)"] },
        "no folder": { "command": "node", "cwd": "/no/such/folder" },
        "unset": { "command": "node", "env": { "A": "${env:MIDCALL_TEST_UNSET}" } },
        "both": { "command": "node", "url": "http://localhost" },
        "pinned": scripted(ERAS[1], &["--era", "2025"]),
        "gone": gone,
        "good": scripted("auto", &[]),
    }));
    let expected = [
        ("missing", "midcall-no-such-program was not found", false),
        ("dies", "exited with status 4", true),
        ("no folder", "/no/such/folder does not exist", false),
        ("unset", "MIDCALL_TEST_UNSET is not set", false),
        ("both", "both a \"command\" and a \"url\"", false),
        ("pinned", "\"protocol\" is fixed", true),
        ("gone", "cannot be reached", true),
    ];
    for (name, part, retries) in expected {
        let (cause, stderr, retry_at) = app.failed(name).await;
        assert!(cause.contains(part), "{name}: {cause}");
        assert_eq!(retry_at.is_some(), retries, "{name}");
        assert_eq!(stderr == ["no database"], name == "dies", "{name}: {stderr:?}");
    }
    app.connected("good").await;
    assert!(failure_of(&app.ended(app.call_on("missing", "any", json!({}))).await).contains("was not found"));
}

#[tokio::test]
async fn a_disabled_server_stops_and_withdraws_its_questions() {
    let mut app = App::with(json!({ "s": scripted(ERAS[1], &[]) }));
    let (_, question) = app.ask(&name_question("Who?")).await;
    app.send(Request::EnableServer { name: "s".into(), enabled: false }).await;
    assert_eq!(app.withdrawal(question.id).await, "The server was disabled.");
    app.state("s", |state| *state == ServerState::Disabled).await;
    assert!(failure_of(&app.run("slow", json!({})).await).contains("is disabled"));
    app.send(Request::EnableServer { name: "s".into(), enabled: true }).await;
    assert_eq!(text_of(&app.run("slow", json!({ "steps": 1 })).await), "finished");
}
