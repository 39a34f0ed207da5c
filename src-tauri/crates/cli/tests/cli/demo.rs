//! Each demo tool, in both eras and on both transports.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::*;

pub(crate) fn everywhere(test: impl Fn(&Home, &str)) {
    for era in ERAS {
        test(&Home::with(demo_entry()), era);
        let server = HttpServer::demo();
        test(&Home::with(json!({ "url": server.url })), era);
    }
}

/// The whole reply to a GET, or with a body to a POST. `header` replaces the usual one of its name.
pub(crate) fn http(url: &str, header: Option<&str>, body: Option<(&str, &str)>) -> String {
    let (address, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let method = if body.is_some() { "POST" } else { "GET" };
    let (content_type, body) = body.unwrap_or(("text/plain", ""));
    let mut headers: Vec<String> = header.into_iter().map(Into::into).collect();
    if !header.is_some_and(|header| header.starts_with("Host:")) {
        headers.push(format!("Host: {address}"));
    }
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!(
        "{method} /{path} HTTP/1.1\r\n{}\r\nAccept: application/json, text/event-stream\r\nConnection: close\r\n\
         Content-Type: {content_type}\r\nContent-Length: {}\r\n\r\n{body}",
        headers.join("\r\n"),
        body.len()
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

pub(crate) fn press(url: &str, header: Option<&str>, decision: &str) -> String {
    http(url, header, Some(("application/x-www-form-urlencoded", &format!("decision={decision}"))))
}

fn initialize() -> Value {
    let params =
        json!({ "protocolVersion": V2025, "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params })
}

/// The results of `requests` from a 2025 client that declares no capability.
fn bare_client(requests: &[(&str, Value)]) -> Vec<Value> {
    let mut demo =
        Owned(Command::new(MIDCALL).arg("demo").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let mut stdin = demo.0.stdin.take().unwrap();
    let mut replies = BufReader::new(demo.0.stdout.take().unwrap()).lines();
    let mut exchange = |request: Value| {
        writeln!(stdin, "{request}").unwrap();
        serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    exchange(initialize());
    let numbered = requests.iter().zip(1..);
    numbered
        .map(|((method, params), id)| {
            exchange(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
        })
        .collect()
}

#[test]
fn tools_are_listed_with_titles_and_annotations() {
    everywhere(|home, era| {
        let tools = home.run(&["tools", "s", "--json", "--protocol", era]).exits(0).json();
        let names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
        let forms = ["plan_trip", "delete_files", "increase_counter", "configure_service", "save_to_calendar"];
        assert_eq!(names, [&forms[..], &["pick_seat", "connect_account", "attach_files", "create_issue"]].concat());
        assert_eq!(tools[0]["title"], "Plan a trip");
        assert_eq!(tools[1]["annotations"]["destructiveHint"], true);
    });
}

#[test]
fn plan_trip_asks_again_when_the_dates_are_backwards() {
    everywhere(|home, era| {
        let trip = |end| {
            accept(json!({ "city": "kyoto", "start_date": "2027-04-02", "end_date": end, "interests": ["food"] }))
        };
        let ran = home.call(era, "plan_trip", "{}", json!([trip("2027-04-01"), trip("2027-04-09")]));
        let ran = ran.exits(0).says("A few details for your trip to Japan").says("would end before it starts");
        let planned = json!({
            "status": "planned", "city": "Kyoto", "country": "Japan",
            "start_date": "2027-04-02", "end_date": "2027-04-09", "nights": 7, "interests": ["food"],
        });
        assert_eq!(ran.structured(), planned);
    });
}

#[test]
fn plan_trip_leaves_out_what_its_arguments_gave() {
    everywhere(|home, era| {
        let given = r#"{"destination": "lisbon", "interests": ["hiking"]}"#;
        home.call(era, "plan_trip", given, json!([accept(json!({ "interests": [] }))])).exits(3).says("interests");
        let ran = home.call(era, "plan_trip", given, json!([{ "action": "accept" }])).exits(0).says("trip to Lisbon");
        assert_eq!(ran.structured()["interests"], json!(["hiking"]));

        let all = r#"{"city": "Rome", "start_date": "2027-05-01", "end_date": "2027-05-02", "interests": []}"#;
        assert_eq!(home.call(era, "plan_trip", all, json!([])).exits(0).structured()["nights"], 1);
        assert!(home.call(era, "plan_trip", r#"{"end_date": 3}"#, json!([])).exits(1).stdout.contains("`end_date`"));
        let unknown = home.call(era, "plan_trip", r#"{"destination": "Atlantis"}"#, json!([])).exits(1);
        assert!(unknown.stdout.contains("Japan (Tokyo, Kyoto, Osaka)"));
    });
}

#[test]
fn delete_files_deletes_only_after_a_yes() {
    everywhere(|home, era| {
        let confirm = |yes| home.call(era, "delete_files", "{}", json!([accept(json!({ "confirm": yes }))])).exits(0);
        assert_eq!(
            confirm(false).says("Delete 3 sample files").structured(),
            json!({ "status": "kept", "deleted": [] })
        );
        let deleted = json!(["logs/build-0412.log", "exports/contacts-old.csv", "drafts/untitled-3.txt"]);
        assert_eq!(confirm(true).structured()["deleted"], deleted);
    });
}

#[test]
fn increase_counter_adds_the_amount() {
    everywhere(|home, era| {
        let ran = home.call(era, "increase_counter", "{}", json!([accept(json!({ "amount": 5 }))])).exits(0);
        assert_eq!(ran.structured(), json!({ "status": "increased", "amount": 5, "total": 5 }));
    });
}

#[test]
fn one_server_keeps_the_total_across_clients_and_eras() {
    let (home, server) = (Home::with(demo_entry()), HttpServer::demo());
    for (era, total) in [(V2025, 1), (V2026, 2), (V2025, 3)] {
        let ran = home.run(&["call", &server.url, "increase_counter", "--protocol", era, "--on-ask", "defaults"]);
        assert_eq!(ran.exits(0).stdout, format!("Added 1. The counter is now at **{total}**.\n"));
    }
}

#[test]
fn configure_service_never_repeats_the_key() {
    everywhere(|home, era| {
        let answer = accept(json!({ "region": "us-east", "api_key": "hunter2" }));
        let ran = home.call(era, "configure_service", "{}", json!([answer])).exits(0);
        assert_eq!(ran.structured(), json!({ "status": "configured", "region": "us-east", "api_key_received": true }));
        assert!(!format!("{ran:?}").contains("hunter2"));
    });
}

#[test]
fn every_tool_takes_no_for_an_answer() {
    everywhere(|home, era| {
        for tool in ["plan_trip", "delete_files", "increase_counter", "configure_service", "save_to_calendar"] {
            for (how, status) in [("decline", "declined"), ("cancel", "cancelled")] {
                let ran = home.run(&["call", "s", tool, "--protocol", era, "--json", "--on-ask", how]).exits(0);
                assert_eq!(ran.structured(), json!({ "status": status }), "{tool} {era}");
            }
        }
        assert_eq!(home.opened(), [""; 0]);
    });
}

#[test]
fn save_to_calendar_follows_the_decision_on_its_page() {
    everywhere(|home, era| {
        for (run, (decision, status)) in [("allow", "saved"), ("deny", "denied")].into_iter().enumerate() {
            let call =
                home.start_call(era, "save_to_calendar", r#"{"event": "<b>Tea"}"#, json!([{ "action": "accept" }]));
            let url = &home.await_opened(run + 1)[run];
            assert!(http(url, None, None).contains("&lt;b>Tea"));
            assert!(press(url, Some("Origin: https://other.example"), "allow").starts_with("HTTP/1.1 403"));
            assert!(press(url, Some("Host: other.example"), "allow").starts_with("HTTP/1.1 403"));
            assert!(press(&format!("{url}0"), None, "allow").starts_with("HTTP/1.1 404"));
            press(url, None, decision);
            assert_eq!(call.finish().exits(0).says(url).structured()["status"], status);
            assert_eq!(home.opened().len(), run + 1);
        }
    });
}

#[test]
fn http_turns_away_other_hosts_and_origins() {
    let server = HttpServer::demo();
    let status =
        |header| http(&server.url, header, Some(("application/json", &initialize().to_string())))[9..12].to_owned();
    assert_eq!(status(None), "200");
    assert_eq!(status(Some("Origin: http://localhost:6274")), "200");
    assert_eq!(status(Some("Origin: https://other.example")), "403");
    assert_eq!(status(Some("Host: other.example")), "403");
}

#[test]
fn a_taken_port_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    Home::with(demo_entry()).run(&["demo", "--http", &port]).exits(1).says(&format!("port {port}"));
}

#[test]
fn a_client_that_cannot_be_asked_gets_a_tool_error() {
    let calls = ["plan_trip", "save_to_calendar"].map(|name| ("tools/call", json!({ "name": name })));
    for (result, mode) in bare_client(&calls).iter().zip(["form", "url"]) {
        assert_eq!(result["isError"], true);
        assert!(
            result["content"][0]["text"].as_str().unwrap().contains(&format!("elicitation capability in {mode} mode"))
        );
    }
}

#[test]
fn the_prompt_and_resources_can_be_read() {
    let results = bare_client(&[
        ("prompts/get", json!({ "name": "packing_list", "arguments": { "season": "winter" } })),
        ("resources/read", json!({ "uri": "demo://guide" })),
        ("resources/read", json!({ "uri": "demo://files" })),
    ]);
    for (result, expected) in results.iter().zip(["Japan in winter", "**Plan a trip.**", "notes/packing.md"]) {
        assert!(result.to_string().contains(expected), "{result}");
    }
}
