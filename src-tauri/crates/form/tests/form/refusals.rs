//! What is refused, and that each limit is exact.

use midcall_form::{Input, read};
use serde_json::{Value, json};

use crate::support::{error, fan_out, form, optional, params, root, sent, untouched, with_fields};

fn assert_refused(params: &Value, words: &str) {
    let reason = read(params).request.map(drop).unwrap_err().to_string();
    assert!(reason.contains(words), "{reason}");
}

#[test]
fn the_unusable_is_refused_with_its_cause() {
    let tree = json!({ "type": "array", "items": { "$ref": "#/properties/x" } });
    let table = [
        (json!([]), "not an object"),
        (json!({ "message": "Hi", "url": "https://example.com" }), "needs \"mode\": \"url\""),
        (json!({ "mode": 1, "requestedSchema": {} }), "mode \"1\" is unknown"),
        (json!({ "mode": "url" }), "no URL"),
        (params(json!(true)), "does not describe an object"),
        (params(json!({ "enum": ["a"] })), "does not describe an object"),
        (params(json!({ "$ref": "#/$defs/T", "$defs": { "T": { "type": "string" } } })), "does not describe an object"),
        (params(json!({ "$ref": "#" })), "cyclic"),
        (params(root(json!({ "$ref": "#" }), false)), "\"x\" has a cyclic $ref"),
        (params(root(tree, false)), "cyclic"),
        (params(root(json!({ "properties": { "y": { "$ref": "other.json#/T" } } }), false)), "remote $ref"),
        (params(root(json!({ "oneOf": [] }), true)), "no options"),
        (params(root(json!({ "type": "array", "items": { "enum": [] } }), true)), "no options"),
        (params(root(json!(false), true)), "no options"),
    ];
    for (params, words) in table {
        assert_refused(&params, words);
    }
}

#[test]
fn five_thousand_fields_are_the_limit() {
    let field = json!({ "anyOf": [{ "type": "integer" }, { "type": "null" }], "default": 1 });
    assert_eq!(untouched(&form(with_fields(5_000, &field))).unwrap().as_object().unwrap().len(), 5_000);
    assert_refused(&params(with_fields(5_001, &field)), "more than 5000 fields");
}

#[test]
fn a_hundred_thousand_options_are_the_limit() {
    let titled = |count: usize| {
        let options: Value =
            (0..count).map(|index| json!({ "const": index, "title": format!("No. {index}") })).collect();
        json!({ "type": "array", "items": { "anyOf": options }, "uniqueItems": true })
    };
    let all = Input::Choice { picked: (0..100_000).collect() };
    assert_eq!(sent(&optional(titled(100_000)), all), Ok(Some((0..100_000).collect())));
    assert_refused(&params(root(titled(100_001), false)), "more than 100000 options");
    assert_refused(&params(with_fields(101, &json!({ "enum": (0..1_000).collect::<Value>() }))), "options");
}

#[test]
fn sixty_four_levels_are_the_limit() {
    let nested = |levels: usize| (1..levels).fold(json!({ "type": "string" }), |items, _| json!({ "items": items }));
    // The params, the schema and its properties are the first three.
    let deepest = optional(nested(61));
    assert!(error(&deepest, (1..61).fold(json!(1), |item, _| json!([item]))).is_some());
    assert_refused(&params(root(nested(62), false)), "more than 64 levels");
    assert_refused(&params(fan_out(500, |next| next)), "more than 64 levels");
}

#[test]
fn references_cannot_multiply_the_work() {
    assert_refused(&params(fan_out(30, |next| json!({ "allOf": [next, next] }))), "too large");
    assert_refused(&params(fan_out(30, |next| json!({ "properties": { "a": next, "b": next } }))), "too large");
    let mut schema = with_fields(1_000, &json!({ "$ref": "#/$defs/Wordy" }));
    schema["$defs"]["Wordy"] = json!({ "description": "x".repeat(1 << 20) });
    assert_refused(&params(schema), "too large");
}
