//! The tools behind the sign-in.

use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    ServerCapabilities, ServerConfig,
};
use rmcp::{ErrorData, ServerHandler};
use serde_json::json;

use crate::handler::{Context, Page, Reply, typed};

pub(super) const ADD_EVENT: &str = "add_event";
const LIST_EVENTS: &str = "list_events";
const USUAL_TITLE: &str = "Water the plants";

#[derive(Clone)]
pub(super) struct Events(Arc<Mutex<Vec<String>>>);

impl Default for Events {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(vec!["Piano lesson".into(), "Pick up the bicycle".into()])))
    }
}

impl ServerHandler for Events {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("midcall-demo-calendar", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(&self, _: Page, _: Context) -> Reply<ListToolsResult> {
        let title = json!({ "type": "string", "title": "Title", "default": USUAL_TITLE });
        typed(json!({ "tools": [
            {
                "name": LIST_EVENTS,
                "title": "List events",
                "description": "Lists the events of a made-up calendar. Any sign-in allows it.",
                "inputSchema": { "type": "object" },
                "annotations": { "readOnlyHint": true },
            },
            {
                "name": ADD_EVENT,
                "title": "Add an event",
                "description": "Adds an event. The first time, it stops to ask for more access.",
                "inputSchema": { "type": "object", "properties": { "title": title } },
                "annotations": { "destructiveHint": false },
            },
        ] }))
    }

    async fn call_tool(&self, request: CallToolRequestParams, _: Context) -> Reply<CallToolResponse> {
        let mut events = self.0.lock();
        match &*request.name {
            LIST_EVENTS => {}
            ADD_EVENT => {
                let title = request.arguments.as_ref().and_then(|arguments| arguments.get("title")?.as_str());
                events.push(title.unwrap_or(USUAL_TITLE).to_owned());
            }
            name => return Err(ErrorData::invalid_params(format!("The demo has no tool named {name}."), None)),
        }
        let lines: Vec<String> = events.iter().map(|event| format!("- {event}")).collect();
        Ok(CallToolResult::success(vec![ContentBlock::text(lines.join("\n"))]).into())
    }
}
