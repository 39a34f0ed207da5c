//! Puts together the calls in a stream of OpenAI's API.
//!
//! The library loses or mixes up a call whose `index` is missing, repeats or starts at 1, and arguments that come as an
//! object. Compatible servers do each of those.

use genai::chat::ToolCall;
use serde_json::Value;

use crate::json::{Json, items, text_of};

#[derive(Default)]
pub(super) struct Frames {
    calls: Vec<Partial>,
    pub(super) finish_reason: Option<String>,
    pub(super) refusal: String,
    pub(super) bytes: usize,
}

struct Partial {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
}

impl Frames {
    pub(super) fn take(&mut self, frame: &Value) {
        let choice = &frame["choices"][0];
        self.finish_reason = choice["finish_reason"].as_str().map(str::to_owned).or(self.finish_reason.take());
        self.refusal += choice["delta"]["refusal"].as_str().unwrap_or_default();
        items(&choice["delta"]["tool_calls"]).iter().for_each(|piece| self.add(piece));
    }

    fn add(&mut self, piece: &Value) {
        let text = |value: &Value| if value.is_null() { String::new() } else { text_of(value) };
        let (index, id, function) = (piece["index"].as_u64(), text(&piece["id"]), &piece["function"]);
        let (name, arguments) = (text(&function["name"]), text(&function["arguments"]));
        self.bytes += id.len() + name.len() + arguments.len() + 1;
        // Only a piece with a name can begin a call, and some servers repeat the name in every piece.
        let goes_on = |call: &&mut Partial| {
            let is_whole = || serde_json::from_str::<Value>(&call.arguments).is_ok() && !arguments.trim().is_empty();
            name.is_empty()
                || call.name.is_empty()
                || call.name == name && (id.is_empty() || id == call.id) && !is_whole()
        };
        match self.calls.iter_mut().rfind(|call| call.index == index || index.is_none()).filter(goes_on) {
            Some(call) => {
                call.arguments += &arguments;
                if call.name.is_empty() {
                    call.name = name;
                }
            }
            None => self.calls.push(Partial { index, id, name, arguments }),
        }
    }

    pub(super) fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub(super) fn into_calls(self) -> Vec<ToolCall> {
        let whole = |Partial { id, name, arguments, .. }: Partial| ToolCall {
            call_id: id,
            fn_name: name,
            fn_arguments: Json::from(arguments).0,
            thought_signatures: None,
        };
        self.calls.into_iter().map(whole).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_way_of_streaming_two_calls_gives_the_same_two() {
        let piece = |index: Value, id: &str, name: &str, arguments: Value| json!({ "index": index, "id": id, "function": { "name": name, "arguments": arguments } });
        let (one, two) = (json!(r#"{"n":1}"#), json!(r#"{"n":2}"#));
        let (start, end) = (json!(r#"{"n""#), json!(":1}"));
        let (none, zero) = (Value::Null, json!(0));
        for pieces in [
            vec![
                piece(json!(1), "a", "t", start.clone()),
                piece(json!(2), "b", "t", two.clone()),
                piece(json!(1), "", "", end.clone()),
            ],
            vec![piece(zero.clone(), "a", "t", one.clone()), piece(zero.clone(), "b", "t", two.clone())],
            vec![piece(none.clone(), "", "t", one), piece(none.clone(), "", "t", two.clone())],
            vec![piece(none.clone(), "a", "t", start), piece(none, "a", "t", end), piece(zero.clone(), "b", "t", two)],
            vec![piece(zero, "a", "t", json!({ "n": 1 })), piece(json!(1), "b", "t", json!({ "n": 2 }))],
        ] {
            let mut frames = Frames::default();
            pieces
                .iter()
                .for_each(|piece| frames.take(&json!({ "choices": [{ "delta": { "tool_calls": [piece] } }] })));
            let calls: Vec<_> = frames.into_calls().into_iter().map(|call| call.fn_arguments).collect();
            assert_eq!(calls, [json!({ "n": 1 }), json!({ "n": 2 })], "{pieces:?}");
        }
    }
}
