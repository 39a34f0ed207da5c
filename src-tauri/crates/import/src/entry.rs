//! One server's entry, whichever app wrote it: where it has its address, and how its values are read.

use serde_json::{Map, Value};
use url::Url;

use crate::Result;

pub type Entry = Map<String, Value>;

pub(crate) const ADDRESS_KEYS: [&str; 7] = ["command", "cmd", "httpUrl", "serverUrl", "url", "uri", "baseUrl"];
pub const URL_KEYS: [&str; 5] = ["httpUrl", "serverUrl", "url", "uri", "baseUrl"];

pub(crate) fn is_entry(value: &Value) -> bool {
    let value = transport(value);
    ADDRESS_KEYS.iter().any(|key| value[key].is_string())
        || value["command"][0].is_string()
        || value["command"]["path"].is_string()
}

/// The part of an entry that has its command or URL. Cline may keep those apart from its other keys.
pub fn transport(entry: &Value) -> &Value {
    if entry["transport"].is_object() { &entry["transport"] } else { entry }
}

pub(crate) fn transport_mut(entry: &mut Value) -> &mut Value {
    if entry["transport"].is_object() { &mut entry["transport"] } else { entry }
}

/// People write ports and flags without quotes.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list of such words. One that is left out is empty.
pub(crate) fn scalars(list: &Value) -> Option<Vec<String>> {
    if list.is_null() { Some(Vec::new()) } else { list.as_array()?.iter().map(scalar).collect() }
}

/// Visits every string in `value`, with the key that it stands under.
pub fn each_text(key: &str, value: &mut Value, visit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => visit(key, text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(key, item, visit)),
        Value::Object(map) => map.iter_mut().for_each(|(key, item)| each_text(key, item, visit)),
        _ => {}
    }
}

pub fn parse_url(text: &str) -> Result<Url> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(_) => Err("The URL must start with https:// or http://.".into()),
        Err(error) => {
            Err(format!("The URL is not valid ({error}). It should look like https://example.com/mcp.").into())
        }
    }
}
