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

/// A client's SDK rejects the whole list for one item that it cannot read, which would hide every server's items.
/// Many servers write `null` for a key that they mean to leave out.
pub(crate) fn item(mut item: Value) -> Value {
    drop_nulls(&mut item);
    for key in ["annotations", "execution", "arguments", "icons"] {
        item.get_mut(key).into_iter().for_each(drop_nulls);
    }
    item
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(keys) => keys.retain(|_, value| !value.is_null()),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// The SDKs of 2025 want an object for each property, and no `null` in the two keywords that they read.
fn schema_for_2025(schema: &mut Value) {
    let Some(keys) = schema.as_object_mut() else { return };
    keys.retain(|key, value| !(value.is_null() && matches!(key.as_str(), "properties" | "required")));
    let properties = keys.get_mut("properties").and_then(Value::as_object_mut);
    for property in properties.into_iter().flat_map(|properties| properties.values_mut()) {
        if let Value::Bool(allows) = *property {
            *property = if allows { json!({}) } else { json!({ "not": {} }) };
        }
    }
}

/// What else a tool needs for a client of this era to read it.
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
    for key in ["inputSchema", "outputSchema"].into_iter().filter(|_| !modern) {
        tool.get_mut(key).into_iter().for_each(schema_for_2025);
    }
    // Midcall follows a server's task itself, and can run any call as a task.
    if tool["execution"]["taskSupport"] == "required" || (declares_tasks && !modern) {
        tool["execution"] = json!({ "taskSupport": "optional" });
    }
    tool
}
