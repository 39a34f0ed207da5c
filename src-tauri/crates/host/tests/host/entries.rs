//! What an entry's keys mean: each is taken as written, or refused with the cause.

use midcall_host::api::*;
use serde_json::{Value, json};

use crate::config::config_error;
use crate::support::*;

/// The text of a scripted server's entry, with `keys` as they are typed.
fn typed_entry(keys: &str) -> String {
    format!("{{{keys}, {}", &scripted(ERAS[1], &[]).to_string()[1..])
}

fn start_typed(entries: &[String]) -> App {
    let app = App::stopped();
    let named: Vec<_> = entries.iter().enumerate().map(|(index, entry)| format!("\"s{index}\": {entry}")).collect();
    app.write_config(&format!("{{\"mcpServers\": {{{}}}}}", named.join(",\n")));
    app.host.start_all();
    app
}

async fn variable(app: &mut App, server: &str, name: &str) -> Value {
    app.echoed(app.call_on(server, "environment", json!({ "name": name }))).await["value"].take()
}

#[tokio::test]
async fn a_value_that_cannot_be_taken_as_written_stops_its_entry_alone() {
    let cases = [
        (r#""disabled": "true""#, "\"disabled\" must be true or false"),
        (r#""enabled": 0"#, "\"enabled\" must be true or false"),
        (r#""memory": "false""#, "\"memory\" must be true or false"),
        (r#""gateway": "true""#, "\"gateway\" must be true or false"),
        (r#""demo": 1"#, "\"demo\" must be true or false"),
        (r#""followCaller": "false""#, "\"followCaller\" must be true or false"),
        (r#""type": ["sse"]"#, "\"type\" must be a string"),
        (r#""timeout": "30""#, "number of seconds"),
        (r#""cwd": 7"#, "\"cwd\" must be a string"),
        (r#""headers": ["a: b"]"#, "\"headers\" must be an object"),
        (r#""headers": {"X-A": "1", "x-a": "2"}"#, "\"x-a\" twice"),
        (r#""env": {"ID": 12e3}"#, "\"ID\" in \"env\" must be a string, in quotes"),
        (r#""env": {"A": null}"#, "\"A\" in \"env\""),
        (r#""env": {"A=b": ""}"#, "holds a ="),
        (r#""disabledTools": "crash""#, "\"disabledTools\" must be a list"),
        (r#""enabledTools": [1]"#, "\"enabledTools\" must be a list"),
        (r#""enabled": false, "enabled": true"#, "\"enabled\" twice"),
        (r#""env": {"READ_ONLY": "1", "READ_\u004fNLY": "0"}"#, "\"READ_ONLY\" twice in \"env\""),
        (r#""review": {"ask": [{"a": "x", "a": "y"}]}"#, "\"a\" twice in \"ask\""),
    ];
    let mut entries: Vec<_> = cases.iter().map(|(keys, _)| typed_entry(keys)).collect();
    entries.push(typed_entry(r#""env": {"V": 1.10, "N": -0, "BIG": 123456789012345678901234567890, "ON": true}"#));
    let mut app = start_typed(&entries);
    for (index, (keys, part)) in cases.iter().enumerate() {
        let name = format!("s{index}");
        let Ok(Event::Snapshot { servers, .. }) = app.host.subscribe().try_recv() else { panic!("no snapshot") };
        let state = &servers.iter().find(|server| server.name == name).unwrap().state;
        assert!(matches!(state, ServerState::Failed { cause, .. } if cause.contains(part)), "{keys}: {state:?}");
    }
    let good = format!("s{}", cases.len());
    for (name, value) in [("V", "1.10"), ("N", "-0"), ("BIG", "123456789012345678901234567890"), ("ON", "true")] {
        assert_eq!(variable(&mut app, &good, name).await, value);
    }
}

#[tokio::test]
async fn a_fault_outside_the_entries_is_told_for_the_file() {
    for (text, part) in [
        (r#"{"mcpServers": {"s": {"command": "x", "args": [007]}}}"#, "put it in quotes"),
        (r#"{"mcpServers": {"s": {"command": "x", "env": {"V": 1.2.3}}}}"#, "put it in quotes"),
        (r#"{"mcpServers": {"s": {"command": "x", "args": ["\ud800"]}}}"#, "line 1"),
        (r#"{"mcpServers": {"s": {}, "s": {}}}"#, "\"s\" twice in \"mcpServers\""),
        (r#"{"mcpServers": {}, "mcpServers": {}}"#, "\"mcpServers\" twice"),
        (r#"{"registry": {"url": "a", "url": "b"}}"#, "\"url\" twice in \"registry\""),
    ] {
        let mut app = App::stopped();
        app.write_config(text);
        app.host.start_all();
        let error = config_error(&mut app).await.unwrap();
        assert!(error.contains(part), "{text}: {error}");
    }
    let app = App::stopped();
    app.write_config(r#"{"wrapped": {"git": {"review": true, "review": false}}}"#);
    let error = app.host.dispatch(Request::ListWrapped).await.unwrap_err();
    assert!(error.message.contains("\"review\" twice in \"git\""), "{error}");
}

#[tokio::test]
async fn an_entry_with_a_repeated_key_is_not_rewritten() {
    let repeated = r#"{"command": "x", "env": {"A": "1", "A": "2"}}"#;
    let app = start_typed(&[repeated.to_owned(), r#"{"command": "x", "disabled": true}"#.to_owned()]);
    for request in
        [Request::OpenServer { name: "s0".into() }, Request::EnableServer { name: "s0".into(), enabled: false }]
    {
        assert!(app.host.dispatch(request).await.unwrap_err().message.contains("\"A\" twice"));
    }
    app.send(Request::EnableServer { name: "s1".into(), enabled: true }).await;
    assert!(app.config().contains(repeated) && !app.config().contains("disabled"), "{}", app.config());
}

#[tokio::test]
async fn an_optional_variable_that_is_unset_is_empty_or_left_out() {
    let mut entry = scripted(ERAS[1], &[]);
    entry["env"] = json!({ "A": "${env:NOT_SET_7?}", "B": "<${env:NOT_SET_7?}>", "C": "${env:CARGO_PKG_NAME?}" });
    let mut app = App::with(json!({ "s": entry }));
    for (name, value) in [("A", json!(null)), ("B", json!("<>")), ("C", json!("midcall-host"))] {
        assert_eq!(variable(&mut app, "s", name).await, value);
    }
}

#[tokio::test]
async fn a_tool_that_is_switched_off_is_neither_listed_nor_run() {
    for filter in [
        json!({ "enabledTools": ["environment"] }),
        json!({ "enabledTools": ["environment", "crash"], "disabledTools": ["crash"] }),
    ] {
        for mut app in every_way(filter.clone()).await {
            app.connected("s").await;
            let names: Vec<_> = app.host.tools("s").unwrap().iter().map(|tool| tool["name"].clone()).collect();
            assert_eq!(names, ["environment"]);
            assert!(failure_of(&app.run("crash", json!({})).await).contains("switched off"));
            assert_eq!(app.frames_with("tools/call"), 0);
        }
    }
}
