//! A small model often writes a call out as its whole reply, in place of making it.

use genai::chat::ToolCall;
use serde_json::Value;

use crate::toolbox::Toolbox;

const START: &str = r#"{"name":""#;

/// Such a reply is held back until it is whole.
pub(super) fn may_be_one(text: &str) -> bool {
    let mut start = text.chars().filter(|c| !c.is_whitespace()).zip(START.chars());
    start.all(|(written, expected)| written == expected)
}

/// Only if the reply is nothing else, and names a tool that the model has.
pub(super) fn read(text: &str, toolbox: &Toolbox) -> Option<ToolCall> {
    let Ok(Value::Object(mut call)) = serde_json::from_str(text) else { return None };
    let name = toolbox.find(call.shift_remove("name")?.as_str()?)?.name.clone();
    // Llama's models say `parameters`.
    let arguments = call.shift_remove("arguments").or_else(|| call.shift_remove("parameters"))?;
    let whole = ToolCall { call_id: String::new(), fn_name: name, fn_arguments: arguments, thought_signatures: None };
    if call.is_empty() { Some(whole) } else { None }
}
