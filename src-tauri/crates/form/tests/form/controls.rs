//! Which schema gets which control, label and limits.

use midcall_form::Control;
use serde_json::json;

use crate::support::{control, form, optional, required};

#[test]
fn each_schema_gets_its_control() {
    let table = [
        (json!({ "type": "string", "maxLength": 255 }), "text"),
        (json!({ "type": "string", "maxLength": 2000 }), "area"),
        (json!({ "type": "string", "maxLength": 2083, "format": "uri" }), "text"),
        (json!({ "type": "string", "default": "a\nb" }), "area"),
        (json!({ "type": "string", "default": "word ".repeat(30) }), "area"),
        (json!({ "type": "string", "format": "textarea" }), "area"),
        (json!({ "type": "string", "format": "password" }), "secret"),
        (json!({ "type": "string", "writeOnly": true }), "secret"),
        (json!({ "type": "string", "title": "API key" }), "secret"),
        (json!({ "type": "string", "format": "date" }), "date"),
        (json!({ "anyOf": [{ "type": "string", "format": "date-time" }, { "type": "null" }] }), "dateTime"),
        (json!({ "type": ["null", "integer"] }), "integer"),
        (json!({ "type": "integer", "nullable": true }), "integer"),
        (json!({ "oneOf": [{ "type": "null" }, { "type": "boolean" }] }), "boolean"),
        (json!({ "anyOf": [{ "anyOf": [{ "not": {} }, { "type": "number" }] }, { "type": "null" }] }), "number"),
        (json!({ "type": ["integer", "number"] }), "number"),
        (json!({ "allOf": [{ "type": "number" }, { "type": "integer" }] }), "integer"),
        (json!({ "type": ["string", "number"] }), "text"),
        (json!({ "anyOf": [{ "const": "auto" }, { "type": "integer" }] }), "text"),
        (json!({ "anyOf": [{ "enum": ["a", "b"] }, { "type": "string" }] }), "text"),
        (json!({ "type": ["string", "boolean"] }), "Text=text or Yes or no=boolean"),
        (json!({ "type": "boolean", "const": true }), "boolean"),
        (json!({ "oneOf": [{ "const": true, "title": "On" }, { "const": false, "title": "Off" }] }), "one of On|Off"),
        (json!({ "enum": ["a", null] }), "one of a"),
        (json!({ "enum": ["1", 1, 1.0, true, ""] }), "one of \"1\"|1|true|(empty)"),
        (json!({ "type": "string", "enum": ["a", 2] }), "one of a"),
        (json!({ "enum": ["a", "b"], "enumNames": ["Only one"] }), "one of a|b"),
        (json!({ "enum": ["a", "b"], "enumNames": ["Same", "Same"] }), "one of Same (a)|Same (b)"),
        (json!({ "oneOf": [{ "enum": ["a"], "title": "A" }, { "const": "b" }, { "const": "a" }] }), "one of A|b"),
        (json!({ "anyOf": [{ "enum": ["a", "b"] }, { "enum": ["c"] }, { "type": "null" }] }), "one of a|b|c"),
        (
            json!({ "enum": ["a", "b"], "oneOf": [{ "const": "a", "title": "A" }, { "const": "b", "title": "B" }] }),
            "one of A|B",
        ),
        (json!({ "allOf": [{ "enum": ["a", "b", "c"] }, { "enum": ["c", "b"] }] }), "one of b|c"),
        (json!({ "type": ["array", "null"], "items": { "enum": [1, 2] } }), "many of 1|2"),
        (json!({ "type": "array", "items": { "oneOf": [{ "const": "a", "title": "A" }] } }), "many of A"),
        (json!({ "items": { "type": "string", "format": "date" } }), "list of date"),
        (json!({ "type": "array", "items": { "type": "number" } }), "list of number"),
        (json!({ "type": "array", "items": { "type": "object" } }), "rows of {*: any}"),
        (json!({ "type": "array", "items": [{ "type": "string" }] }), "json"),
        (json!({ "type": "array" }), "rows of any"),
        (json!({ "properties": {} }), "{*: any}"),
        (json!({ "minimum": 1 }), "number"),
        (json!({ "default": true }), "boolean"),
        (json!({ "type": "str" }), "text"),
        (json!({ "$ref": "#/$defs/Absent" }), "json"),
        (json!(true), "text"),
        (json!(false), "one of "),
        (json!("string"), "json"),
    ];
    for (schema, expected) in table {
        assert_eq!(control(&optional(schema.clone())), expected, "{schema}");
    }
}

#[test]
fn null_is_an_option_only_where_the_field_cannot_be_left_out() {
    assert_eq!(control(&required(json!({ "enum": ["a", null] }))), "one of a|None");
    assert_eq!(control(&required(json!({ "type": "string", "enum": ["a"], "nullable": true }))), "one of a|None");
}

#[test]
fn limits_are_a_few_words() {
    let table = [
        (json!({ "type": "integer", "minimum": 0.0, "maximum": 40 }), Some("0 to 40")),
        (json!({ "type": "integer", "minimum": -9007199254740991_i64, "maximum": 9007199254740991_i64 }), None),
        (json!({ "type": "integer", "minimum": 1, "maximum": 2147483647 }), Some("at least 1")),
        (json!({ "type": "number", "exclusiveMinimum": 0, "maximum": 1 }), Some("more than 0, up to 1")),
        (json!({ "type": "number", "maximum": 5, "exclusiveMaximum": true }), Some("less than 5")),
        (json!({ "type": "number", "multipleOf": 0.01 }), Some("in steps of 0.01")),
        (json!({ "minimum": 1, "allOf": [{ "type": "number", "minimum": 3 }] }), Some("at least 3")),
        (json!({ "type": "string", "minLength": 2, "maxLength": 5 }), Some("2 to 5 characters")),
        (json!({ "type": "string", "minLength": 1 }), None),
        (json!({ "type": "array", "items": { "enum": ["a"] }, "maxItems": 2 }), Some("up to 2")),
        (
            json!({ "type": "array", "items": { "type": "string" }, "minItems": 1, "maxItems": 1 }),
            Some("exactly 1 item"),
        ),
    ];
    for (schema, expected) in table {
        assert_eq!(optional(schema.clone()).model().fields[0].limits.as_deref(), expected, "{schema}");
    }
}

#[test]
fn the_words_beside_a_ref_win_over_its_targets() {
    let form = form(json!({
        "properties": { "a": { "$ref": "#/$defs/T", "title": "Mine" }, "b": { "title": " " } },
        "$defs": { "T": { "type": "string", "title": "Theirs", "description": "Shared" } },
    }));
    let words: Vec<_> = form.model().fields.iter().map(|field| (&*field.label, field.description.as_deref())).collect();
    assert_eq!(words, [("Mine", Some("Shared")), ("b", None)]);
}

#[test]
fn the_json_editor_sketches_the_shape() {
    let place = json!({ "type": "object", "properties": { "at": { "type": "number" } } });
    let form = optional(json!({ "type": "array", "prefixItems": [place, { "type": "string" }] }));
    assert_eq!(form.model().fields[0].control, Control::Json { placeholder: Some(r#"[{"at": 0}, ""]"#.into()) });
}
