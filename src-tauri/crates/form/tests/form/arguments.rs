//! Forms for a tool's arguments, which are never refused.

use midcall_form::Form;
use serde_json::{Value, json};

use crate::support::{control, error, fan_out, fields_at_fault, names, root, sent, text, untouched, with_fields};

#[test]
fn unknown_keys_follow_the_tools_own_schema() {
    let table = [
        (json!({}), vec![]),
        (json!({ "additionalProperties": false }), vec!["n", "s"]),
        (json!({ "unevaluatedProperties": false }), vec!["n", "s"]),
        (json!({ "additionalProperties": { "type": "string" } }), vec!["n"]),
        (json!({ "patternProperties": { "^n": true }, "additionalProperties": false }), vec!["s"]),
    ];
    for (mut schema, expected) in table {
        schema["properties"] = json!({ "x": { "type": "boolean" } });
        let errors = Form::for_arguments(&schema).validate(&json!({ "x": true, "n": 1, "s": "a" }));
        assert_eq!(fields_at_fault(&errors), expected, "{schema}");
    }
}

#[test]
fn a_tool_without_arguments_has_no_fields() {
    for schema in [Value::Null, json!({}), json!({ "type": "object", "properties": {}, "additionalProperties": false })]
    {
        let form = Form::for_arguments(&schema);
        assert_eq!((names(&form), untouched(&form)), (vec![], Some(json!({}))), "{schema}");
    }
}

#[test]
fn a_root_that_lists_nothing_is_one_field() {
    let branch = |name: &str| json!({ "properties": { name: { "type": "integer" } }, "required": [name] });
    let roots = [
        (json!({ "oneOf": [branch("a"), branch("b")] }), "a={a: integer} or b={b: integer}"),
        (
            json!({ "type": "object", "additionalProperties": { "type": "integer" }, "minProperties": 1 }),
            "{*: integer}",
        ),
    ];
    for (schema, expected) in roots {
        let form = Form::for_arguments(&schema);
        let content = json!({ "a": 1 });
        assert_eq!((names(&form), control(&form)), (vec!["arguments"], expected.into()));
        assert_eq!(form.answer(&form.draft_from(content.as_object().unwrap())).map(Value::Object), Ok(content));
        assert_eq!(untouched(&form), None);
        assert!(sent(&form, text("[]")).is_err());
        assert_eq!(fields_at_fault(&form.validate(&json!({ "a": "1" }))), ["arguments"]);
    }
    for schema in [json!({ "$ref": "far.json" }), json!({ "type": "string" }), json!(7), with_fields(5_001, &json!({}))]
    {
        let form = Form::for_arguments(&schema);
        assert_eq!((control(&form), untouched(&form)), ("{*: any}".into(), Some(json!({}))));
    }
}

#[test]
fn a_recursive_part_is_checked_to_any_depth() {
    let branch = |tag: &str| json!({ "type": "object", "properties": { "of": { "$ref": "#/$defs/Rule" }, tag: { "type": "string" } } });
    let mut schema = root(json!({ "$ref": "#/$defs/Rule" }), true);
    schema["$defs"]["Rule"] = json!({ "anyOf": [branch("all"), branch("any")] });
    let form = Form::for_arguments(&schema);
    let nested = |leaf: Value| (0..60).fold(leaf, |rule, _| json!({ "of": rule }));
    assert!(control(&form).starts_with("of, all={of: of, all={of: "));
    assert_eq!(error(&form, nested(json!({}))), None);
    assert!(error(&form, nested(json!(1))).is_some());
}

#[test]
fn a_part_that_cannot_be_read_is_json_and_spoils_no_other() {
    let schemas = [
        root(json!({ "$ref": "far.json" }), false),
        root(json!({ "$ref": "#/properties/x" }), false),
        fan_out(30, |next| json!({ "anyOf": [next, next] })),
    ];
    for mut schema in schemas {
        schema["properties"]["n"] = json!({ "type": "integer" });
        let form = Form::for_arguments(&schema);
        assert_eq!(control(&form), "json");
        assert_eq!(fields_at_fault(&form.validate(&json!({ "x": [1], "n": "1" }))), ["n"]);
    }
}

#[test]
fn a_required_nullable_argument_is_null_when_untouched() {
    let form = Form::for_arguments(&root(json!({ "type": ["string", "null"] }), true));
    assert_eq!(untouched(&form), Some(json!({ "x": null })));
}

#[test]
fn a_required_name_with_no_property_gets_a_field_that_takes_any_value() {
    let form = Form::for_arguments(&json!({ "properties": { "a": {} }, "required": ["b"] }));
    assert_eq!(names(&form), ["a", "b"]);
    let form = Form::for_arguments(&root(json!({}), true));
    for (typed, value) in [("7", json!(7)), ("007", json!("007")), ("[1]", json!([1])), ("[x", json!("[x"))] {
        assert_eq!(sent(&form, text(typed)), Ok(Some(value)));
    }
}

#[test]
fn schemas_that_all_refer_to_one_another_are_still_drawn() {
    for count in [3, 6, 40] {
        let mut schema = root(json!({ "$ref": "#/$defs/d0" }), true);
        let links: Value =
            (0..count).map(|to| (format!("d{to}"), json!({ "$ref": format!("#/$defs/d{to}") }))).collect();
        schema["$defs"] =
            (0..count).map(|name| (format!("d{name}"), json!({ "type": "object", "properties": links }))).collect();
        let form = Form::for_arguments(&schema);
        assert!(if count == 3 { control(&form).starts_with("{d0: ") } else { control(&form) == "json" });
        assert_eq!(error(&form, json!({ "d1": { "d2": { "d0": {} } } })), None);
    }
}
