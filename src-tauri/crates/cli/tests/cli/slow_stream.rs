//! A server whose GET stream is slow to open. No SDK can be made that slow.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use serde_json::{Value, json};

use crate::support::*;

async fn open_slowly(State(is_open): State<Arc<AtomicBool>>) -> StatusCode {
    tokio::time::sleep(Duration::from_millis(300)).await;
    is_open.store(true, Ordering::SeqCst);
    StatusCode::METHOD_NOT_ALLOWED
}

async fn reply(State(is_open): State<Arc<AtomicBool>>, Json(request): Json<Value>) -> Response {
    let result = match request["method"].as_str().unwrap() {
        "initialize" => {
            json!({ "protocolVersion": V2025, "capabilities": {}, "serverInfo": { "name": "s", "version": "1" } })
        }
        "tools/list" => json!({ "tools": [{ "name": "ask", "inputSchema": { "type": "object" } }] }),
        "tools/call" => json!({ "content": [], "structuredContent": { "was_open": is_open.load(Ordering::SeqCst) } }),
        _ => return StatusCode::ACCEPTED.into_response(),
    };
    ([("mcp-session-id", "1")], Json(json!({ "jsonrpc": "2.0", "id": request["id"], "result": result })))
        .into_response()
}

#[test]
fn the_first_call_waits_for_the_stream_that_may_carry_its_question() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let home = Home::with(json!({ "url": format!("http://{}/mcp", listener.local_addr().unwrap()) }));
    let routes = axum::Router::new().route("/mcp", get(open_slowly).post(reply)).with_state(Arc::default());
    runtime.spawn(axum::serve(listener, routes).into_future());
    assert_eq!(home.call(V2025, "ask", "{}", json!([])).exits(0).structured(), json!({ "was_open": true }));
}
