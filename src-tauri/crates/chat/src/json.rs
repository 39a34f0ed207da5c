//! Someone else's JSON, inside a record of our own.

use serde::{Deserialize, Serialize};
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
        json.0.to_string()
    }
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
