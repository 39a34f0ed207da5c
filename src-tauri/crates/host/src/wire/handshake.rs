//! rmcp turns down a handshake with one part missing or mistyped, even a part that Midcall has no use for.

use rmcp::model::{DiscoverResult, InitializeResult};
use serde_json::{Map, Value, json};

const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";

/// The result as it is if rmcp can read it, or else the parts of it that Midcall uses.
pub(super) fn fit(mut result: Value) -> Value {
    // The first SDKs still answer with the draft of the first published version.
    if result["protocolVersion"] == "2024-10-07" {
        result["protocolVersion"] = json!("2024-11-05");
    }
    let (text, is_discovery) = (result.to_string(), result["protocolVersion"].is_null());
    let fits = if is_discovery {
        serde_json::from_str::<DiscoverResult>(&text).is_ok()
    } else {
        serde_json::from_str::<InitializeResult>(&text).is_ok()
    };
    if fits {
        return result;
    }
    let mut used = if is_discovery {
        json!({
            "resultType": "complete",
            "supportedVersions": result["supportedVersions"],
            "ttlMs": 0,
            "cacheScope": "private",
            "_meta": { SERVER_INFO: product(&result["_meta"][SERVER_INFO]) },
        })
    } else {
        json!({ "protocolVersion": result["protocolVersion"], "serverInfo": product(&result["serverInfo"]) })
    };
    used["capabilities"] = lists(&result["capabilities"]).into();
    used["instructions"] = result["instructions"].as_str().into();
    used
}

fn product(info: &Value) -> Value {
    let text = |key: &str| match &info[key] {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    };
    json!({ "name": text("name"), "version": text("version") })
}

fn lists(capabilities: &Value) -> Map<String, Value> {
    let is_declared = |list: &&str| !matches!(capabilities[list], Value::Null | Value::Bool(false));
    let announces =
        |list: &str| capabilities[list]["listChanged"] == true || capabilities[list]["listChanged"] == "true";
    let declared = ["tools", "prompts", "resources"].into_iter().filter(is_declared);
    declared.map(|list| (list.to_owned(), json!({ "listChanged": announces(list) }))).collect()
}
