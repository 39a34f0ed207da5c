//! Someone else's JSON, inside a record of our own.

use midcall_host::bulk;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// It is stored as text. Its depth would otherwise add to the record's, and a record that is too deep cannot be read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Json(pub(crate) Value);

/// Text that is no JSON stays text.
impl From<String> for Json {
    fn from(text: String) -> Self {
        Self(serde_json::from_str(&text).unwrap_or(Value::String(text)))
    }
}

impl From<Json> for String {
    fn from(json: Json) -> Self {
        bulk::to_text(&json.0)
    }
}

/// Reads a stored MCP result, whose structure may be large.
pub(crate) fn result<'de, D: Deserializer<'de>>(stored: D) -> Result<Json, D::Error> {
    let text = String::deserialize(stored)?;
    Ok(Json(bulk::read_result(&text).unwrap_or(Value::String(text))))
}

pub(crate) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}
