//! What an app may ask of its server. The frame says which server that is, so a page has no way to name another.

use std::fmt::Display;

use serde_json::{Map, Value, json};

use super::Apps;
use super::frames::{Frame, MOST_CALLS_AT_ONCE};
use crate::Result;
use crate::api::{ItemKind, Target};
use crate::bulk;
use crate::mcp_apps::{is_called, is_visible_to_apps};
use crate::servers::Server;
use crate::text::shorten;

const LARGEST_REQUEST: usize = 16 * 1024 * 1024;
const LONGEST_QUOTE: usize = 100;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;

/// A JSON-RPC result, or an error object.
type Outcome<T = Value> = std::result::Result<T, Value>;

impl Apps {
    pub(super) async fn relay(&self, frame: &str, method: &str, params: &str) -> Result<String> {
        let outcome = self.serve(&*self.live(frame)?, method, params).await;
        // It may have lost its permission meanwhile.
        self.live(frame)?;
        let member = outcome.map_or_else(|error| ("error", error), |result| ("result", result));
        Ok(bulk::to_text(&Value::from_iter([member])))
    }

    async fn serve(&self, frame: &Frame, method: &str, params: &str) -> Outcome {
        if params.len() > LARGEST_REQUEST {
            return Err(error(INVALID_PARAMS, "The request is over 16 MiB."));
        }
        let unreadable = |cause: &dyn Display| error(INVALID_PARAMS, &format!("The params cannot be read: {cause}."));
        let params = bulk::within(params, bulk::MOST_FROM_APP).map_err(|cause| unreadable(&cause))?;
        let mut params: Map<String, Value> = serde_json::from_str(params).map_err(|cause| unreadable(&cause))?;
        let busy = |_| error(INTERNAL_ERROR, &format!("An app may have {MOST_CALLS_AT_ONCE} requests open at once."));
        let _turn = frame.calls.try_acquire().map_err(busy)?;
        let (server, _lease) = self.server_of(&frame.source).map_err(|gone| error(INTERNAL_ERROR, &gone.message))?;
        let (kind, name, arguments) = match method {
            "tools/call" => {
                // Until it is connected, its tools may not be listed.
                if server.listed(ItemKind::Tool).is_none() {
                    server.connection().await.map_err(|failure| error(INTERNAL_ERROR, &failure.message))?;
                }
                server.freshen_for_call(ItemKind::Tool).await;
                (ItemKind::Tool, tool_for_apps(&server, text(&params, "name")?)?, arguments(&mut params)?)
            }
            "resources/read" => (ItemKind::Resource, text(&params, "uri")?.to_owned(), Map::new()),
            "resources/list" => {
                let listed = server.listed(ItemKind::Resource).unwrap_or_default();
                return Ok(json!({ "resources": listed.shared() }));
            }
            _ => return Err(error(METHOD_NOT_FOUND, "Method not found")),
        };
        let target = Target { server: frame.source.server.clone(), kind, name };
        let (_, work) = self.calls.prepare_for_app(server, target, arguments, None);
        work.await.ended.map_err(|failure| failure.rpc.unwrap_or_else(|| error(INTERNAL_ERROR, &failure.message)))
    }
}

/// The listed name of the tool that an app means. One that is not listed has not said that apps may call it.
fn tool_for_apps(server: &Server, name: &str) -> Outcome<String> {
    let tools = server.listed(ItemKind::Tool).unwrap_or_default();
    let by_alias = || tools.iter().find(|tool| is_called(&tool.raw, name)).cloned();
    let quoted = shorten(name, LONGEST_QUOTE);
    match server.item(ItemKind::Tool, name).or_else(by_alias) {
        Some(tool) if is_visible_to_apps(&tool.raw) => Ok(tool.view.name.clone()),
        Some(_) => Err(error(INVALID_PARAMS, &format!("The visibility of \"{quoted}\" does not include \"app\"."))),
        None => Err(error(INVALID_PARAMS, &format!("This app's server lists no tool named \"{quoted}\"."))),
    }
}

fn text<'a>(params: &'a Map<String, Value>, key: &str) -> Outcome<&'a str> {
    params.get(key).and_then(Value::as_str).ok_or_else(|| error(INVALID_PARAMS, &format!("\"{key}\" must be text.")))
}

fn arguments(params: &mut Map<String, Value>) -> Outcome<Map<String, Value>> {
    match params.shift_remove("arguments") {
        None | Some(Value::Null) => Ok(Map::new()),
        Some(Value::Object(arguments)) => Ok(arguments),
        Some(_) => Err(error(INVALID_PARAMS, "The arguments must be an object.")),
    }
}

fn error(code: i32, message: &str) -> Value {
    json!({ "code": code, "message": message })
}
