//! Each server's log of output, log messages and frames.

use std::time::Instant;

use midcall_host::api::ServerLogKind::{Message, Received, Sent, Status, Stderr, Stdout};
use midcall_host::api::*;
use serde_json::{Value, json};

use crate::support::*;

impl App {
    async fn log_after(&self, after: u64) -> ServerLogPage {
        let request = AuthorRequest::ReadServerLog { server: "s".into(), after };
        let Reply::Author(AuthorReply::ReadServerLog(page)) = self.send(Request::Author { request }).await else {
            panic!("no log")
        };
        page
    }

    pub(crate) async fn logged(&self, kind: ServerLogKind) -> Vec<String> {
        self.log_after(0).await.lines.into_iter().filter(|line| line.kind == kind).map(|line| line.text).collect()
    }

    /// Reads the log each time that the window would.
    pub(crate) async fn until_logged(&mut self, kind: ServerLogKind, text: &str) {
        while !self.logged(kind).await.iter().any(|line| line.contains(text)) {
            self.next(text, |event| matches!(event, Event::ServerLog { server } if server == "s").then_some(())).await;
        }
    }

    async fn last_step(&self, call: &CallView) -> Step {
        self.timeline_of(call).await.steps.pop().unwrap()
    }

    async fn timeline_of(&self, call: &CallView) -> Timeline {
        let Reply::OpenActivity(timeline) = self.send(Request::OpenActivity { id: call.activity.clone() }).await else {
            panic!("no timeline")
        };
        *timeline
    }
}

fn verbatim() -> Value {
    json!({ "command": "node", "args": [repository().join("tests/servers/verbatim.mjs")], "protocol": ERAS[0] })
}

#[tokio::test]
async fn fastmcp_gives_its_messages_and_its_traceback_in_both_eras_without_secrets() {
    let installed = std::fs::read(repository().join("target/test-tools/servers.json")).unwrap();
    let python = serde_json::from_slice::<Value>(&installed).unwrap()["fastmcp4_server"]["command"].take();
    let script = repository().join("tests/servers/talkative.py");
    let apps = ERAS.map(|era| App::with(json!({ "s": { "command": python, "args": [script], "protocol": era } })));
    for mut app in apps {
        let call = app.run("fail", json!({ "password": "plain words" })).await;
        app.until_logged(Stderr, "KeyError: 'missing'").await;
        let page = app.log_after(0).await;
        let messages = page.lines.iter().filter(|line| line.kind == Message);
        let messages: Vec<_> = messages.map(|it| (it.level.as_deref(), it.logger.as_deref(), &*it.text)).collect();
        assert_eq!(
            messages,
            [(Some("debug"), Some("door"), "signing in with ••••••••"), (Some("warning"), None, "two\n  lines")]
        );
        assert!(app.logged(Stderr).await.contains(&"printed ••••••••".to_owned()));
        assert!(page.lines.iter().all(|line| !line.text.contains("plain words")), "{page:#?}");
        assert!(app.last_step(&call).await.stderr.iter().any(|line| line.contains("KeyError: 'missing'")));
        assert_eq!(app.log_after(page.lines[1].id).await.lines[0], page.lines[2]);
        assert!(!app.timeline_of(&call).await.shares_output);

        // Each is longer than a line of the traceback.
        let [first, second] =
            ["Qz", "Wy"].map(|pair| app.call("fail_at_length", json!({ "password": pair.repeat(40) })));
        let (first, _) = (app.ended(first).await, app.ended(second).await);
        app.until_logged(Stderr, "RuntimeError: cannot reach").await;
        let timeline = app.timeline_of(&first).await;
        let all = format!("{:?} {timeline:?}", app.log_after(0).await);
        assert!(timeline.shares_output && !all.contains("QzQz") && !all.contains("WyWy"), "{all}");
        app.host.shutdown().await;
    }
}

#[tokio::test]
async fn every_kind_of_frame_is_as_it_was_written() {
    let mut app = App::with(json!({ "s": verbatim() }));
    let call = app.run("flood", json!({ "lines": 0 })).await;
    assert!(failure_of(&call).contains("No!"));
    let received = app.logged(Received).await;
    for written in [
        r#""result": { "serverInfo": {"name":"caf\u00e9","version":"1"}, "protocolVersion":"2025-11-25", "x": 1.50,"#,
        r#"{ "method": "ping", "params": {"n": 1e2}, "id": "p", "jsonrpc": "2.0" }"#,
        r#", "error": {"message": "No\u0021", "code": 7, "data": [1.0], "more": true}, "jsonrpc": "2.0" }"#,
    ] {
        assert!(received.iter().any(|frame| frame.contains(written)), "{written} in {received:#?}");
    }
    let is_set_level = |frame: &String| frame.contains("logging/setLevel") && frame.contains(r#""level":"debug""#);
    assert!(app.logged(Sent).await.iter().any(is_set_level));
    assert_eq!(app.logged(Stdout).await, ["a stray print"]);
    app.until_logged(Stderr, "the cause").await;
    let stderr = app.logged(Stderr).await;
    assert!(stderr.len() == 2 && stderr[0].len() > 60_000 && stderr[0].ends_with("x…"));
}

#[tokio::test]
async fn a_flood_keeps_its_last_lines_and_makes_few_events() {
    let (mut app, started) = (App::with(json!({ "s": verbatim() })), Instant::now());
    let mut events = app.host.subscribe();
    let call = app.run("flood", json!({ "lines": 20_000 })).await;
    app.until_logged(Stderr, "the cause").await;
    let stderr = app.logged(Stderr).await;
    assert!(stderr.len() <= 1000 && stderr.ends_with(&["line 19999".into(), "the cause".into()]));
    assert!(app.log_after(0).await.has_lost_lines && app.logged(Sent).await[0].contains("initialize"));
    assert!(app.last_step(&call).await.stderr.len() <= 500);
    let told = std::iter::from_fn(|| events.try_recv().ok()).filter(|it| matches!(it, Event::ServerLog { .. })).count();
    assert!(told as u128 <= 1 + started.elapsed().as_millis() / 300, "{told}");
}

#[tokio::test]
async fn a_server_that_dies_at_start_leaves_its_traceback_also_after_a_restart() {
    let long = "long ".repeat(400) + "line";
    let traceback = ["Traceback:", "  File \"a.py\"", "\t\t^^^", "", "", &long, "Error: no"];
    let print = format!("process.stderr.write({}, () => process.exit(3))", json!(traceback.join("\r\n")));
    let mut app = App::with(json!({ "s": { "command": "node", "args": ["-e", print], "protocol": ERAS[0] } }));
    app.failed("s").await;
    app.send(Request::RestartServer { name: "s".into() }).await;
    assert_eq!(app.logged(Stderr).await[..traceback.len()], traceback);
    let status = app.logged(Status).await;
    assert!(status[0].starts_with("Starting in ") && status[1] == "The server exited with status 3.", "{status:?}");
    assert!(status.contains(&"The server was restarted.".to_owned()));
}

#[tokio::test]
async fn a_secret_answer_is_masked_and_clearing_the_history_empties_the_log() {
    let fields = json!({ "word": { "type": "string", "format": "password", "default": "hush-1" }, "city": { "type": "string" } });
    let question = json!({ "message": "Go on.", "requestedSchema": { "type": "object", "properties": fields } });
    for mut app in every_way(json!({})).await {
        let (call, asked) = app.ask(&question).await;
        app.answer(asked.id, Answer::Content(json!({ "word": "hush-2", "city": "Kyoto" }))).await.unwrap();
        app.ended(call).await;
        let (sent, received) = (app.logged(Sent).await.join("\n"), app.logged(Received).await.join("\n"));
        assert!(sent.contains("Kyoto") && !sent.contains("hush-2") && !received.contains("hush"), "{sent}\n{received}");
        app.send(Request::ClearActivity).await;
        assert_eq!(app.logged(Sent).await, [""; 0]);
    }
}
