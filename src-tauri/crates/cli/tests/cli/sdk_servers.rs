//! Every question of the servers on the real SDKs, in each era that it works in. The servers repeat what they got.
//!
//! A test covers one server in one era, so that the slow starts of the Python ones overlap.

use serde_json::{Value, json};

use crate::support::*;

struct Server {
    home: Home,
    era: &'static str,
    /// The key under which the server repeats an answer's content.
    echo_key: &'static str,
}

impl Server {
    fn new(name: &str, era: &'static str) -> Self {
        let echo_key = if name.starts_with("ts_") { "content" } else { "data" };
        Self { home: Home::with(installed(name)), era, echo_key }
    }

    #[track_caller]
    fn echoes(&self, tool: &str, content: Value, echo: Value) {
        let ran = self.home.call(self.era, tool, "{}", json!([accept(content)])).exits(0);
        assert_eq!(ran.echo(), json!({ "action": "accept", self.echo_key: echo }), "{tool}");
    }

    #[track_caller]
    fn repeats(&self, tool: &str, content: Value) {
        self.echoes(tool, content.clone(), content);
    }

    /// FastMCP wraps a lone value in a field called `value`, and unwraps the answer.
    #[track_caller]
    fn unwraps(&self, values: Value) {
        for (tool, value) in values.as_object().unwrap() {
            self.echoes(tool, json!({ "value": value }), value.clone());
        }
    }

    #[track_caller]
    fn opens(&self, tool: &str, url: &str, echo: Value) {
        let before = self.home.opened().len();
        assert_eq!(
            self.home.call(self.era, tool, "{}", json!([{ "action": "accept" }])).exits(0).says(url).echo(),
            echo,
            "{tool}"
        );
        assert_eq!(self.home.await_opened(before + 1)[before..], [url], "{tool}");
    }

    fn opens_after_an_error(&self) {
        self.opens("url_required", "https://archive.example/connect?flow=b2", json!({ "retried": true }));
    }

    /// The tools that both official Python servers have.
    fn python_forms(&self) {
        let parcel = json!({ "label": "Box", "note": null, "floor": 0, "fragile": false });
        self.echoes("optional_fields", json!({ "label": "Box", "floor": 0, "fragile": false }), parcel);
        self.repeats("constraints", json!({ "code": "ABC-1234", "weight": 0.5, "crates": 18 }));
        self.repeats("empty", json!({}));
    }

    /// The tools that both FastMCP servers have.
    fn fastmcp_forms(&self) {
        self.unwraps(json!({
            "text": " Drive\n", "boolean": false, "choice": "A5", "one_choice": "upper", "titled": "gl",
            "multi": ["fri", "mon"], "multi_titled": ["jam"], "int_literal": 300,
        }));
        self.repeats("optional_fields", json!({ "label": "Box", "note": "Fragile" }));
    }
}

fn accepted() -> Value {
    json!({ "action": "accept" })
}

const LIBRARY: &str = "https://library.example/link?flow=a1";

#[test]
fn py_mcp1() {
    let server = Server::new("py_mcp1", V2025);
    server.python_forms();
    server.repeats("booking", json!({ "keepSlot": true, "day": "2031-03-15", "room": "large" }));
    server.repeats("string_list", json!({ "tags": ["sea", "dusk"], "aliases": ["x"] }));
    server.repeats("union", json!({ "shelf": 14 }));
    server.opens("url", LIBRARY, accepted());
    server.opens_after_an_error();
}

fn py_mcp2(era: &'static str) -> Server {
    let server = Server::new("py_mcp2", era);
    let coffee = json!({ "size": "small", "roast": "light", "extras": ["sugar", "cocoa"] });
    server.python_forms();
    server.repeats("choices", coffee.clone());
    let notice = json!({
        "contact": "ada@example.com", "page": "https://example.com/a", "day": "2031-02-28", "publish_at": "2031-02-28T09:30:00Z",
    });
    server.repeats("formats", notice);
    let both =
        server.home.call(era, "two_at_once", "{}", json!([accept(json!({ "label": "Box" })), accept(coffee.clone())]));
    let echo = both.exits(0).echo();
    assert_eq!((&echo[0]["data"]["label"], &echo[1]["data"]), (&json!("Box"), &coffee));
    server
}

#[test]
fn py_mcp2_in_2025() {
    let server = py_mcp2(V2025);
    server.repeats("pushed", json!({ "label": "Box", "note": "", "floor": 40, "fragile": true }));
    server.opens("url", LIBRARY, accepted());
    server.opens_after_an_error();
}

#[test]
fn py_mcp2_in_2026() {
    py_mcp2(V2026).opens("url_input_required", "https://pay.example/fee/77", accepted());
}

#[test]
fn fastmcp2() {
    let server = Server::new("fastmcp2_server", V2025);
    server.fastmcp_forms();
    server.unwraps(json!({ "integer": 0 }));
    server.repeats("none", json!({}));
    server.repeats("model", json!({ "crop": "Kale", "soil": "loam", "sown": "2031-04-01", "rows": 6 }));
}

#[test]
fn fastmcp4_in_2025() {
    let server = Server::new("fastmcp4_server", V2025);
    server.fastmcp_forms();
    server.unwraps(json!({ "number": 180.5 }));
    server.repeats(
        "model",
        json!({ "device": "7f1c0c52-6f0e-4a0b-9d55-0d9c3b1e2a44", "rings_at": "06:45:00", "volume": 3 }),
    );
}

#[test]
fn fastmcp4_in_2026() {
    Server { echo_key: "content", ..Server::new("fastmcp4_server", V2026) }
        .repeats("input_required", json!({ "name": "Tern" }));
}

#[test]
fn ts_sdk1() {
    let server = Server::new("ts_sdk1", V2025);
    server.repeats("optional_fields", json!({ "label": "Box" }));
    server.repeats("enums", json!({ "deck": "lo", "fare": "r", "cargo": ["k", "b"] }));
    server
        .repeats("zod_converted", json!({ "email": "ada@example.com", "years": 3, "nickname": "A", "voice": "bass" }));
    server.repeats("empty", json!({}));
    server.opens("url", "http://127.0.0.1:8765/approve?flow=c3", accepted());
    server.opens_after_an_error();
}

fn ts_server2(era: &'static str) -> Server {
    let server = Server::new("ts_server2", era);
    server.repeats("optional_fields", json!({ "label": "Box" }));
    server.repeats("zod_form", json!({ "route": "ridge", "walkers": 2, "gear": ["map"], "guided": false }));
    let reminder = json!({ "to": "ada@example.com", "link": "https://example.com/", "day": "2031-02-28", "at": "2031-02-28T09:30:00Z" });
    server.repeats("zod_formats", reminder);
    server.repeats("empty", json!({}));
    server.opens("url_input_required", "https://calendar.example/connect#step-1", accepted());
    server
}

#[test]
fn ts_server2_in_2025() {
    let server = ts_server2(V2025);
    server.repeats("pushed", json!({ "label": "Box", "note": "Fragile" }));
    server.opens_after_an_error();
}

#[test]
fn ts_server2_in_2026() {
    ts_server2(V2026);
}

#[test]
fn server_everything() {
    let home = Home::with(installed("everything"));
    let answer = accept(
        json!({ "name": "Ada", "check": false, "birthdate": "1815-12-10", "titledMultipleSelectEnum": ["fish-2"] }),
    );
    assert_eq!(home.call("auto", "trigger-elicitation-request", "{}", json!([answer])).exits(0).echo(), answer);

    let link = home.call("auto", "trigger-url-elicitation", r#"{"url": "https://a.example/x"}"#, json!([accepted()]));
    assert_eq!(link.exits(0).echo(), accepted());
    assert_eq!(home.await_opened(1), ["https://a.example/x"]);
}

#[test]
fn a_tool_of_the_other_era_gets_a_hint() {
    let tools = [
        ("py_mcp2", "pushed", "auto", V2025),
        ("ts_server2", "pushed", "auto", V2025),
        ("fastmcp4_server", "text", "auto", V2025),
        ("fastmcp4_server", "input_required", V2025, V2026),
    ];
    for (name, tool, used, needed) in tools {
        let home = Home::with(installed(name));
        let ran = home.call(used, tool, "{}", json!([])).exits(1);
        ran.says(&format!("\"protocol\": \"{needed}\"")).says(&home.path("mcp.json").display().to_string());
    }
}
