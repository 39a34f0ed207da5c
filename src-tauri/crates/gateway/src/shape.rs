//! The few changes that crossing from one era to the other needs. Everything else passes as it is.

use serde_json::{Value, json};

pub(crate) const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";
pub(crate) const RELATED_TASK: &str = "io.modelcontextprotocol/related-task";

pub(crate) fn result(method: &str, mut result: Value, modern: bool) -> Value {
    let Some(keys) = result.as_object_mut() else { return result };
    if modern {
        keys.entry("resultType").or_insert(json!("complete"));
        if method.ends_with("/list") || matches!(method, "resources/read" | "server/discover") {
            keys.entry("ttlMs").or_insert(json!(0));
            keys.entry("cacheScope").or_insert(json!("private"));
        }
        return result;
    }
    keys.retain(|key, value| match key.as_str() {
        "resultType" | "ttlMs" | "cacheScope" => false,
        // Only objects were allowed in 2025, and its SDKs reject the whole result for anything else.
        "structuredContent" => value.is_object(),
        _ => true,
    });
    without_meta(result, SERVER_INFO)
}

pub(crate) fn without_meta(mut result: Value, key: &str) -> Value {
    if let Some(keys) = result.as_object_mut()
        && let Some(Value::Object(meta)) = keys.get_mut("_meta")
        && meta.shift_remove(key).is_some()
        && meta.is_empty()
    {
        keys.shift_remove("_meta");
    }
    result
}

/// A client's SDK rejects the whole list for one tool that it cannot read, which would hide every server's tools.
pub(crate) fn tool(mut tool: Value, modern: bool, declares_tasks: bool) -> Value {
    if !tool["inputSchema"].is_object() {
        tool["inputSchema"] = json!({});
    }
    if tool["inputSchema"]["type"] != "object" {
        tool["inputSchema"]["type"] = json!("object");
    }
    if !modern
        && tool["outputSchema"]["type"] != "object"
        && let Some(keys) = tool.as_object_mut()
    {
        keys.shift_remove("outputSchema");
    }
    // Midcall follows a server's task itself, and can run any call as a task.
    if tool["execution"]["taskSupport"] == "required" || (declares_tasks && !modern) {
        tool["execution"] = json!({ "taskSupport": "optional" });
    }
    tool
}
