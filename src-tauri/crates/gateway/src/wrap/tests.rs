//! The property that makes a wrapper safe to put in front of any server: what is no question passes unchanged.

use std::time::{Duration, Instant};

use midcall_host::Profile;
use midcall_host::wrapped::{Introduction, Preferences, SecretValues};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::capability::CAPABILITIES_2026;
use super::state::{Side, State};

/// Few, so that replies meet their requests, and a cancellation or a progress notice its call.
const IDS: [&str; 6] = ["1", "2", "\"2\"", "\"a\\u00e9\"", "123456789012345678901234567890", "null"];
#[rustfmt::skip]
const METHODS: [&str; 18] = [
    "tools/call", "tools\\/call", "tools/list", "prompts/get", "resources/read", "ping", "roots/list",
    "sampling/createMessage", "tasks/get", "tasks/result", "tasks/cancel", "notifications/progress",
    "notifications/cancelled", "notifications/elicitation/complete", "notifications/tasks", "notifications/message",
    "server/discover", "vendor/unknown",
];
/// Every key that the wrapper reads, in any place and with any value.
#[rustfmt::skip]
const KEYS: [&str; 24] = [
    "_meta", "arguments", "code", "content", "data", "elicitationId", "elicitations", "id", "inputRequests",
    "inputResponses", "isError", "message", "method", "name", "progress", "progressToken", "requestId", "requestState",
    "resultType", "status", "task", "taskId", "tools", "\\ud83d",
];
#[rustfmt::skip]
const SCALARS: [&str; 18] = [
    "null", "true", "1", "2", "-32042", "1.50", "1E+400", "-0", "\"2\"", "\"\"", "\"é\\n\\ud83d\"", "\"input_required\"",
    "\"task\"", "\"completed\"", "\"failed\"", "\"roots/list\"", "\"elicitation/create \"", "\"}\\\"{\"",
];
const SPACES: [&str; 4] = ["", "", " ", "\t "];

fn object(members: Vec<(&str, String)>, space: &str) -> String {
    let members: Vec<_> = members.into_iter().map(|(key, value)| format!("\"{key}\"{space}:{space}{value}")).collect();
    format!("{{{space}{}{space}}}", members.join(&format!(",{space}")))
}

fn any_object() -> impl Strategy<Value = String> {
    let members = |value| (vec((select(&KEYS[..]), value), 0..7), select(&SPACES[..]));
    let value = select(&SCALARS[..]).prop_map(str::to_owned).prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(|items| format!("[{}]", items.join(","))),
            members(inner).prop_map(|(members, space)| object(members, space)),
        ]
    });
    members(value.boxed()).prop_map(|(members, space)| object(members, space))
}

fn frame() -> impl Strategy<Value = String> {
    let parts = (0..4, select(&IDS[..]), select(&METHODS[..]), any_object(), select(&SPACES[..]), 0..3usize);
    parts.prop_map(|(kind, id, method, body, space, turn)| {
        let (id, method) = (("id", id.to_owned()), ("method", format!("\"{method}\"")));
        let mut members = match kind {
            0 => vec![id, method, ("params", body)],
            1 => vec![method, ("params", body)],
            2 => vec![id, ("result", body)],
            _ => vec![id, ("error", body)],
        };
        members.push(("jsonrpc", "\"2.0\"".to_owned()));
        members.rotate_left(turn);
        object(members, space)
    })
}

fn line() -> impl Strategy<Value = Vec<u8>> {
    let text = prop_oneof![
        12 => frame().prop_map(String::into_bytes),
        1 => vec(frame(), 0..4).prop_map(|frames| format!("[{}]", frames.join(" , ")).into_bytes()),
        1 => frame().prop_map(|frame| frame.replace('é', "\0").bytes().map(|it| if it == 0 { 0xff } else { it }).collect()),
        1 => (frame(), any::<prop::sample::Index>()).prop_map(|(frame, cut)| frame.as_bytes()[..cut.index(frame.len())].to_vec()),
        1 => vec(any::<u8>().prop_filter("one line", |byte| *byte != b'\n'), 0..20),
    ];
    (text, select(&["\n", "\r\n", " \n"][..])).prop_map(|(text, end)| [&text, end.as_bytes()].concat())
}

fn state() -> State {
    let home = tempfile::tempdir().unwrap();
    let server = Introduction::of(None, &["server".to_owned()], &SecretValues::default());
    let preferences = Preferences::of(&Profile::at(home.path()), &server);
    State::new(server, Duration::ZERO, preferences)
}

/// What each side gets for this line: the other side, and then its sender.
fn passed(state: &mut State, from: Side, line: &[u8]) -> [Vec<u8>; 2] {
    state.take(from, line);
    state.tick(Instant::now());
    [from.other(), from].map(|to| std::mem::take(state.outgoing(to)))
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn frames_that_are_no_question_pass_byte_for_byte(lines in vec((any::<bool>(), line()), 0..60)) {
        let mut state = state();
        for (is_from_client, line) in lines {
            let from = if is_from_client { Side::Client } else { Side::Server };
            let [onward, back] = passed(&mut state, from, &line);
            prop_assert_eq!(onward.escape_ascii().to_string(), line.escape_ascii().to_string());
            prop_assert_eq!(back, b"");
            prop_assert!(!state.needs_app());
        }
    }

    #[test]
    fn the_capability_is_all_that_is_added_to_a_request(
        method in select(&METHODS[..]),
        (params, capabilities) in (any_object(), any_object()),
        space in select(&SPACES[..]),
    ) {
        let added = r#""elicitation":{"form":{},"url":{}}"#;
        let in_meta = object(vec![("vendor/key", params.clone()), (CAPABILITIES_2026, capabilities.clone())], space);
        for (method, holder) in [("initialize", ("capabilities", capabilities)), (method, ("_meta", in_meta))] {
            let params = object(vec![("arguments", params.clone()), holder], space);
            let line = object(vec![("id", "7".into()), ("method", format!("\"{method}\"")), ("params", params)], space) + "\r\n";
            let [onward, _] = passed(&mut state(), Side::Client, line.as_bytes());
            let onward = String::from_utf8(onward).unwrap();
            prop_assert!(onward.contains(added));
            prop_assert_eq!(onward.replace(&format!(",{added}"), "").replace(added, ""), line);
        }
    }
}

#[test]
fn what_the_client_declared_about_elicitation_stays() {
    for (declared, told) in [
        (json!({ "form": { "applyDefaults": true } }), json!({ "form": { "applyDefaults": true }, "url": {} })),
        (json!({}), json!({ "form": {}, "url": {} })),
        (Value::Null, json!({ "form": {}, "url": {} })),
    ] {
        let request =
            json!({ "id": 1, "method": "initialize", "params": { "capabilities": { "elicitation": declared } } });
        let [onward, _] = passed(&mut state(), Side::Client, format!("{request}\n").as_bytes());
        assert_eq!(serde_json::from_slice::<Value>(&onward).unwrap()["params"]["capabilities"]["elicitation"], told);
    }
}
