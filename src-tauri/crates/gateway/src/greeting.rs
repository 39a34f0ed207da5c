//! What the gateway says of itself, in reply to `initialize` or `server/discover`.

use midcall_host::api::ItemKind;
use midcall_host::mcp_apps;
use serde_json::{Value, json};

use crate::directory::Directory;
use crate::frames::{INVALID_PARAMS, Reply, error};
use crate::names::{Naming, name_start};
use crate::offer::Offer;
use crate::shape::SERVER_INFO;
use crate::version::Version;

pub(crate) const TASKS_EXTENSION: &str = "io.modelcontextprotocol/tasks";
const OWN_INSTRUCTIONS: &str = "These tools run through Midcall, which asks the user in its own window when a tool \
    needs input or a review. If a result says that it is still waiting, call midcall__wait with its handle.";

/// It waits for the servers as a list does, because a client takes instructions only now.
pub(crate) async fn greet(offer: &Offer, version: Version) -> Reply {
    if let Some(refusal) = offer.client.reach().refusal() {
        return Err(error(INVALID_PARAMS, refusal));
    }
    let directory = offer.settled(|awaited| awaited.kind == ItemKind::Tool && !awaited.is_remembered).await;
    let changing = json!({ "listChanged": true });
    let mut capabilities = json!({ "tools": changing, "prompts": changing, "resources": changing });
    let mut identity = json!({ "name": "midcall", "version": env!("CARGO_PKG_VERSION") });
    if version >= Version::June2025 {
        identity["title"] = json!("Midcall");
        capabilities["extensions"] = json!({ mcp_apps::EXTENSION: {} });
    }
    if version.has_requested_tasks() {
        capabilities["tasks"] = json!({ "cancel": {}, "requests": { "tools": { "call": {} } } });
    }
    let mut greeting = if version.is_modern() {
        capabilities["extensions"][TASKS_EXTENSION] = json!({});
        json!({ "supportedVersions": [version.name()], "capabilities": capabilities, "_meta": { SERVER_INFO: identity } })
    } else {
        json!({ "protocolVersion": version.name(), "capabilities": capabilities, "serverInfo": identity })
    };
    if let Some(instructions) = instructions(&directory) {
        greeting["instructions"] = Value::String(instructions);
    }
    Ok(greeting)
}

fn instructions(directory: &Directory) -> Option<String> {
    if directory.naming == Naming::Own {
        return directory.instructions.first().map(|(_, text)| text.clone());
    }
    let mut all = OWN_INSTRUCTIONS.to_owned();
    for (server, text) in &directory.instructions {
        all += &format!("\n\n# From the server whose names here start with {}\n\n{text}", name_start(server));
    }
    Some(all)
}
