//! `midcall chat` at a terminal. Its scripted use is tested beside the models and agents, in `tests/ui`.

use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::support::*;
use crate::terminal::Terminal;

/// It asks for a trip to Kyoto, and then repeats the first line of what it was told.
async fn reply(Json(request): Json<Value>) -> String {
    let last = request["messages"].as_array().unwrap().last().unwrap();
    let delta = if last["role"] == "tool" {
        json!({ "content": format!("Heard: {}", last["content"].as_str().unwrap().lines().next().unwrap()) })
    } else {
        let arguments = json!({ "city": "Kyoto", "start_date": "2027-04-02", "end_date": "2027-04-03" }).to_string();
        json!({ "tool_calls": [{ "index": 0, "id": "c", "function": { "name": "s__plan_trip", "arguments": arguments } }] })
    };
    format!("data: {}\n\ndata: [DONE]\n\n", json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] }))
}

#[test]
fn enter_alone_declines_a_call_and_an_edited_one_runs_and_asks() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let model = json!({ "api": "openai", "url": format!("http://{}", listener.local_addr().unwrap()), "model": "m" });
    runtime.spawn(axum::serve(listener, Router::new().route("/v1/chat/completions", post(reply))).into_future());
    let home = Home::with(demo_entry());
    let config = json!({ "mcpServers": { "s": demo_entry() }, "chat": { "m": model } });
    std::fs::write(home.path("mcp.json"), config.to_string()).unwrap();

    let mut terminal = Terminal::run(&home, &["chat"]);
    terminal.at("Enter send", "Plan\r").at("City: Kyoto", "").at("> Decline", "\r").at("was declined", "");
    terminal.at("Enter send", "Again\r").at("> Decline", "edit\r").at("Edit which field?", "\r");
    terminal.at("> Kyoto", "\x15Osaka\r").at("Changed:", "").at("> Decline", "\x1b[B\r");
    terminal.at("[ ] Hiking", " \r").at("Send this answer?", "\r").at("} ran", "").at("Enter send", "\x04").exits(0);
    let printed = terminal.printed();
    let heard: Vec<_> = printed.lines().collect();
    assert!(heard[0].starts_with("Heard: The user declined this call"), "{printed}");
    assert_eq!(heard[1..], ["Heard: ## Your trip to Osaka, Japan"]);
}
