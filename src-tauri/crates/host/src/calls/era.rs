//! Recognises a tool that failed only because of the protocol era. The SDKs say so in prose, with no code of its own.

use serde_json::Value;

use super::Failure;
use crate::api::{Offer, Protocol};
use crate::connection::Connection;

/// In a 2026 failure: the tool sent a request of its own (Python, FastMCP, TypeScript), or threw -32042 (TypeScript).
const NEEDS_2025: [&str; 4] =
    ["no back-channel", "server-initiated request", "server-to-client request", "urlelicitationrequired"];
/// In a 2025 failure: the tool returned `input_required`. The Python SDK only calls that an invalid result.
const NEEDS_2026: [&str; 3] = ["inputrequiredresult", "only exists at mcp 2026", "handler returned an invalid result"];

pub(super) fn offer(connection: &Connection, outcome: &Result<Value, Failure>) -> Option<Offer> {
    let said = match outcome {
        Ok(result) if result["isError"] == true => result["content"].to_string(),
        Ok(_) => return None,
        Err(failure) => failure.message.clone(),
    };
    let spoken = if connection.modern { Protocol::V2026 } else { Protocol::V2025 };
    other_era(&said, spoken).map(|to| Offer::SwitchProtocol { to })
}

/// The era that a tool needs, if what it `said` as it failed shows that this is not the one that was `spoken`.
pub fn other_era(said: &str, spoken: Protocol) -> Option<Protocol> {
    let said = said.to_lowercase();
    let (signs, other) = match spoken {
        Protocol::V2026 => (&NEEDS_2025[..], Protocol::V2025),
        _ => (&NEEDS_2026[..], Protocol::V2026),
    };
    if signs.iter().any(|sign| said.contains(sign)) { Some(other) } else { None }
}
