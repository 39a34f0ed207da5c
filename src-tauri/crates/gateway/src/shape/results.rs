//! Puts a result in the terms of the client's protocol version. Its SDK rejects all of it for one block that it lacks.

use midcall_host::bulk;
use serde_json::{Map, Value, json};

use super::keys::{ANNOTATIONS, ICONS, META, keep_readable};
use crate::version::Version::{self, June2025, March2025, November2025};

pub(crate) const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";

pub(crate) fn result(method: &str, mut result: Value, version: Version) -> Value {
    let Some(keys) = result.as_object_mut() else { return result };
    drop_blanks(keys);
    if version.is_modern() {
        keys.entry("resultType").or_insert(json!("complete"));
        if method.ends_with("/list") || matches!(method, "resources/read" | "server/discover") {
            keys.entry("ttlMs").or_insert(json!(0));
            keys.entry("cacheScope").or_insert(json!("private"));
        }
        return result;
    }
    keys.retain(|key, _| !matches!(key.as_str(), "resultType" | "ttlMs" | "cacheScope"));
    match method {
        "tools/call" | "tasks/result" => tool_result(keys, version),
        "prompts/get" => {
            let blocks = each(keys, "messages").filter_map(|message| message.get_mut("content"));
            blocks.for_each(|content| block(content, version));
        }
        "resources/read" => each(keys, "contents").for_each(|contents| resource_contents(contents, version)),
        _ => {}
    }
    without_meta(result, SERVER_INFO)
}

/// An SDK rejects a whole result for a null where a key should be absent. A structure is the tool's own, and stays.
fn drop_blanks(keys: &mut Map<String, Value>) {
    keys.retain(|key, value| match key.as_str() {
        "_meta" | "annotations" | "isError" | "icons" | "size" | "resultType" => !value.is_null() && *value != "",
        "title" | "description" | "mimeType" | "text" | "blob" | "content" => !value.is_null(),
        _ => true,
    });
    for key in ["content", "contents", "messages", "resource", "annotations"] {
        let inner = match keys.get_mut(key) {
            Some(Value::Array(items)) => items.iter_mut().collect(),
            other => Vec::from_iter(other),
        };
        for inner in inner.into_iter().filter_map(Value::as_object_mut) {
            inner.retain(|_, value| key != "annotations" || !value.is_null());
            drop_blanks(inner);
        }
    }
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

fn each<'a>(keys: &'a mut Map<String, Value>, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    keys.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

fn tool_result(keys: &mut Map<String, Value>, version: Version) {
    each(keys, "content").for_each(|content| block(content, version));
    // Until 2026 it had to be an object.
    if keys.get("structuredContent").is_none_or(|structure| version >= June2025 && bulk::is_object(structure)) {
        return;
    }
    let Some(structure) = keys.shift_remove("structuredContent").filter(|structure| !structure.is_null()) else {
        return;
    };
    let repeats_it = |block: &Value| block["text"].as_str().is_some_and(|text| bulk::repeats(text, &structure));
    match keys.entry("content").or_insert(Value::Null) {
        Value::Array(blocks) if blocks.iter().any(repeats_it) => {}
        Value::Array(blocks) => blocks.push(text_block(&bulk::to_text(&structure))),
        other => *other = json!([text_block(&bulk::to_text(&structure))]),
    }
}

fn block(block: &mut Value, version: Version) {
    if version >= November2025 {
        return;
    }
    match block["type"].as_str().unwrap_or_default() {
        "text" | "image" | "resource" => {}
        "audio" if version >= March2025 => {}
        "resource_link" if version >= June2025 => {}
        "audio" => {
            let resource = json!({ "uri": "midcall:///audio", "mimeType": block["mimeType"], "blob": block["data"] });
            *block = json!({ "type": "resource", "resource": resource });
        }
        "resource_link" => {
            let facts = ["uri", "title", "name", "description", "mimeType"].into_iter();
            let lines: String = facts.filter_map(|key| Some(format!("\n{key}: {}", block[key].as_str()?))).collect();
            *block = text_block(&format!("A link to a resource{lines}"));
        }
        _ => *block = text_block(&block.to_string()),
    }
    if let Some(keys) = block.as_object_mut() {
        keep_readable(keys, &[META, ICONS, ANNOTATIONS], version);
        keys.get_mut("resource").into_iter().for_each(|contents| resource_contents(contents, version));
    }
}

fn resource_contents(contents: &mut Value, version: Version) {
    if let Some(keys) = contents.as_object_mut() {
        keep_readable(keys, &[META], version);
    }
}

pub(crate) fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

pub(crate) fn failure(text: &str) -> Value {
    json!({ "content": [text_block(text)], "isError": true })
}
