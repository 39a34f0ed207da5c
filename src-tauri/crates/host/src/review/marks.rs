//! `x-review` in a tool's `inputSchema`: the arguments that its server wants a person to see.

use std::collections::{HashSet, VecDeque};

use serde_json::Value;

use crate::api::MarkedArgument;
use crate::schema::{HOLD_SCHEMAS, held, referred, top_level};

/// `None` when nothing is marked. A mark deeper inside an argument marks all of it.
pub(super) fn of(root: &Value) -> Option<Vec<MarkedArgument>> {
    let properties = top_level(root).into_iter().filter_map(|schema| schema["properties"].as_object()).flatten();
    let (mut marked, mut names, mut unmarked) = (Vec::new(), HashSet::new(), HashSet::new());
    for (name, schema) in properties {
        if let Some(prompt) = find(root, schema, &mut unmarked)
            && names.insert(name)
        {
            let prompt = Some(prompt.trim()).filter(|prompt| !prompt.is_empty()).map(str::to_owned);
            marked.push(MarkedArgument { name: name.clone(), prompt });
        }
    }
    if marked.is_empty() { None } else { Some(marked) }
}

/// The nearest mark's prompt. `unmarked` holds the schemas that lead to none, so that they are searched once.
fn find<'a>(root: &'a Value, start: &'a Value, unmarked: &mut HashSet<*const Value>) -> Option<&'a str> {
    let (mut queue, mut seen) = (VecDeque::from([start]), HashSet::new());
    while let Some(schema) = queue.pop_front() {
        let place = std::ptr::from_ref(schema);
        if unmarked.contains(&place) || !seen.insert(place) {
            continue;
        }
        match &schema["x-review"] {
            Value::Bool(true) => return Some(""),
            Value::String(prompt) => return Some(prompt),
            _ => {}
        }
        queue.extend(schema["$ref"].as_str().and_then(|reference| referred(root, reference)));
        queue.extend(HOLD_SCHEMAS.iter().flat_map(|keyword| held(schema, keyword)));
        queue.extend(schema["properties"].as_object().into_iter().flat_map(|properties| properties.values()));
    }
    unmarked.extend(seen);
    None
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn marks(schema: &Value) -> Vec<(String, Option<String>)> {
        of(schema).unwrap_or_default().into_iter().map(|mark| (mark.name, mark.prompt)).collect()
    }

    #[test]
    fn a_mark_is_found_wherever_an_sdk_puts_it() {
        let schema = json!({
            "$ref": "#/$defs/Send%20mail",
            "$defs": {
                "Send mail": { "properties": {
                    "body": { "x-review": true },
                    "cc": { "anyOf": [{ "type": "null" }, { "$ref": "#/$defs/Address" }] },
                    "thread": { "$ref": "#/$defs/Thread" },
                    "to": { "items": { "$ref": "#/$defs/Address" } },
                } },
                "Address": { "properties": { "mail": { "x-review": "Who gets it?" } } },
                "Thread": { "properties": { "parent": { "$ref": "#/$defs/Thread" } } },
            },
        });
        let who = Some("Who gets it?".to_owned());
        assert_eq!(marks(&schema), [("body".into(), None), ("cc".into(), who.clone()), ("to".into(), who)]);
    }

    #[test]
    fn false_a_name_and_a_default_are_no_marks() {
        let properties = json!({
            "a": { "x-review": false },
            "x-review": { "type": "string" },
            "b": { "default": { "x-review": true }, "$ref": "#" },
        });
        assert_eq!(marks(&json!({ "properties": properties })), []);
    }
}
