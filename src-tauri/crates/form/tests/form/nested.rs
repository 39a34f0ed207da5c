//! Objects, maps, lists of those, and choices between shapes.

use midcall_form::{Control, Draft, Form, Input, Member, Review};
use serde_json::{Value, json};

use crate::support::*;

fn json_text(text: &str) -> Input {
    Input::Json { text: text.into() }
}

fn argument(field: Value) -> Form {
    Form::for_arguments(&root(field, false))
}

fn owner() -> Value {
    let properties = json!({ "name": { "type": "string" }, "age": { "type": "integer", "minimum": 0 } });
    json!({ "type": "object", "properties": properties, "required": ["name"] })
}

fn payment() -> Value {
    let shape = |tag: &str, field: &str| {
        let properties = json!({ "kind": { "const": tag }, field: { "type": "string" } });
        json!({ "type": "object", "properties": properties, "required": ["kind", field] })
    };
    json!({ "oneOf": [shape("card", "number"), shape("bank", "iban")] })
}

fn errors_at(form: &Form, input: &Input) -> Vec<String> {
    let parts = form.check_input(0, input).parts;
    parts.iter().map(|error| format!("{}: {}", error.path.join("/"), error.message)).collect()
}

#[test]
fn each_nested_schema_gets_its_controls() {
    let (string, only) = (json!({ "type": "string" }), |key: &str| json!({ "required": [key] }));
    let table = [
        (owner(), "{name: text, age: integer}"),
        (json!({ "type": "array", "items": owner() }), "rows of {name: text, age: integer}"),
        (json!({ "type": "array", "items": { "type": "array", "items": string } }), "rows of list of text"),
        (json!({ "type": "object", "additionalProperties": { "type": "number" } }), "{*: number}"),
        (json!({ "type": "object", "patternProperties": { "^a": string } }), "{*: text}"),
        (json!({ "properties": { "a": string }, "additionalProperties": true }), "{a: text, *: any}"),
        (json!({ "allOf": [owner(), { "properties": { "id": {} } }] }), "{name: text, age: integer, id: any}"),
        (payment(), "card={kind: one of card, number: text} or bank={kind: one of bank, iban: text}"),
        (json!({ "anyOf": [string, { "items": string, "title": "Many" }] }), "Text=text or Many=list of text"),
        (json!({ "anyOf": [owner(), { "type": "null" }] }), "{name: text, age: integer}"),
        (json!({ "properties": { "a": string }, "anyOf": [only("a"), only("b")] }), "{a: text}"),
        (
            json!({ "properties": { "id": string }, "oneOf": [{ "properties": { "a": string } }, owner()] }),
            "id, a={id: text, a: text} or id, name, age={id: text, name: text, age: integer}",
        ),
        (json!({ "properties": { "password": string, "user": string } }), "{password: secret, user: text}"),
    ];
    for (schema, expected) in table {
        assert_eq!(control(&optional(schema.clone())), expected, "{schema}");
    }
}

#[test]
fn recursion_has_controls_for_a_few_levels_and_takes_any_value_below() {
    let mut schema = root(json!({ "$ref": "#/$defs/Node" }), true);
    schema["$defs"]["Node"] = json!({ "type": "object", "properties": { "next": { "$ref": "#/$defs/Node" } } });
    let form = Form::for_arguments(&schema);
    assert_eq!(control(&form), "{next: {next: {next: {next: any}}}}");
    let deep = (0..40).fold(json!({}), |next, _| json!({ "next": next }));
    assert_eq!(sent(&form, form.input_for(0, &deep).unwrap()), Ok(Some(deep)));
}

#[test]
fn what_is_too_large_for_controls_stays_json() {
    assert_eq!(control(&optional(with_fields(1_001, &json!({ "type": "string" })))), "json");
    let form = optional(json!({ "type": "array", "items": owner() }));
    let many = Value::from(vec![json!({ "name": "a" }); 1_001]);
    assert!(matches!(form.input_for(0, &many), Some(Input::Json { .. })));
}

#[test]
fn an_untouched_object_sends_what_it_shows_only_if_it_is_required() {
    let properties = json!({ "size": { "default": 3 }, "gift": { "type": "boolean" }, "note": { "type": "string" } });
    let schema = json!({ "type": "object", "properties": properties, "required": ["gift"] });
    assert_eq!(untouched(&optional(schema.clone())), Some(json!({})));
    assert_eq!(untouched(&required(schema)), Some(json!({ "x": { "size": 3, "gift": false } })));
    assert_eq!(untouched(&required(owner())), None);
    assert_eq!(errors_at(&required(owner()), &Input::Unset), ["name: Fill in this field"]);
    assert_eq!(untouched(&required(json!({ "type": "object" }))), None);
}

#[test]
fn each_error_stands_at_its_own_control() {
    let form = optional(json!({ "type": "array", "items": owner(), "maxItems": 3 }));
    let person = |age: &str| object(&[("name", text("Kim")), ("age", number(age))]);
    let input = rows(&[person("x"), object(&[]), person("-1")]);
    assert_eq!(sent(&form, input.clone()), Err("Item 1 › \"age\": Enter a whole number like 1234".into()));
    assert_eq!(
        errors_at(&form, &input),
        ["0/age: Enter a whole number like 1234", "1/name: Fill in this field", "2/age: Enter 0 or more"]
    );
    assert_eq!(errors_at(&form, &rows(&vec![person("1"); 4])), [": Give at most 3 items"]);
    assert_eq!(errors_at(&form, &json_text("[{}]")), [": Item 1 › \"name\": This is required"]);
}

#[test]
fn a_shape_is_judged_as_the_one_that_was_picked() {
    let form = optional(payment());
    let bank = |members: &[(&str, Input)]| Input::Shape { shape: 1, input: Box::new(object(members)) };
    assert_eq!(errors_at(&form, &bank(&[("kind", picked(&[0]))])), ["iban: Fill in this field"]);
    let input = bank(&[("kind", picked(&[0])), ("iban", text("DE1"))]);
    let value = json!({ "kind": "bank", "iban": "DE1" });
    assert_eq!((form.input_for(0, &value), sent(&form, input.clone())), (Some(input), Ok(Some(value))));
}

#[test]
fn a_map_drops_no_item_unsaid() {
    let form = optional(json!({ "type": "object", "additionalProperties": { "type": "string" } }));
    let map = |items: &[(&str, Input)]| Input::Object {
        members: items.iter().map(|(key, input)| Member::other(key, input.clone())).collect(),
    };
    let twice = map(&[("a", text("1")), ("a", text("2"))]);
    assert_eq!(errors_at(&form, &twice), ["a: Use this name only once"]);
    assert_eq!(form.switch_view(0, &twice).unwrap_err().message, "\"a\": Use this name only once");
    let unused = map(&[("a", Input::Unset), ("", Input::Unset)]);
    assert_eq!(sent(&form, unused.clone()), Ok(Some(json!({ "a": "" }))));
    assert_eq!(note(&form, unused).as_deref(), Some("An empty item is not sent"));
    assert_eq!(note(&form, map(&[("", text("1"))])).as_deref(), Some("An item is sent with an empty name"));
}

#[test]
fn json_and_back_keeps_unknown_keys_their_order_and_every_digit() {
    let form = optional(owner());
    let value = parsed(r#"{"z": [1.50, 1e3, null], "age": 123456789012345678901234567890, "10": {}, "name": ""}"#);
    let controls = form.switch_view(0, &json_text(&value.to_string())).unwrap();
    assert!(matches!(controls, Input::Object { .. }));
    assert_eq!(form.switch_view(0, &controls), Ok(json_text(&format!("{value:#}"))));
    assert_eq!(sent(&form, controls).unwrap().unwrap().to_string(), value.to_string());
}

#[test]
fn half_typed_text_survives_either_switch() {
    let form = optional(owner());
    let json = form.switch_view(0, &object(&[("age", number("1.2.3"))])).unwrap();
    assert_eq!(json, json_text("{\n  \"age\": \"1.2.3\"\n}"));
    assert_eq!(form.switch_view(0, &json), Ok(object(&[("age", json_text("\"1.2.3\""))])));
    for (typed, reason) in [("{\"age\": ", "not finished"), ("[1]", "stays as JSON"), (r#"{"a":1,"a":2}"#, "once")] {
        assert!(form.switch_view(0, &json_text(typed)).unwrap_err().message.contains(reason), "{typed}");
    }
}

#[test]
fn an_optional_nullable_argument_can_be_null_or_left_out() {
    let schemas =
        [json!({ "type": ["string", "null"] }), json!({ "enum": ["a", null] }), json!({ "type": ["object", "null"] })];
    for schema in schemas {
        let form = argument(schema.clone());
        assert!(form.model().fields[0].nullable && !optional(schema).model().fields[0].nullable);
        assert_eq!((sent(&form, Input::Null), sent(&form, Input::Unset)), (Ok(Some(Value::Null)), Ok(None)));
    }
    let form = argument(json!({ "type": "string" }));
    assert!(!form.model().fields[0].nullable && sent(&form, Input::Null).is_err());
}

#[test]
fn an_edit_in_a_review_leaves_the_rest_of_its_argument_as_it_came() {
    let proposed = parsed(r#"{"x": [{"extra": 1.0, "name": "a\r\nb"}, {"name": "", "age": 2.0}]}"#);
    let schema = root(json!({ "type": "array", "items": owner() }), true);
    let review = Review::new(&schema, proposed.as_object().unwrap(), &[]);
    let Some(Input::List { mut rows }) = review.form().model().fields[0].initial.clone() else { panic!("no list") };
    rows.push(object(&[("name", text("c"))]));
    let arguments = review.arguments(&Draft::from(vec![(0, Input::List { rows })])).unwrap();
    let expected = r#"{"x":[{"extra":1.0,"name":"a\r\nb"},{"name":"","age":2.0},{"name":"c"}]}"#;
    assert_eq!(Value::Object(arguments).to_string(), expected);
}

#[test]
fn a_review_shows_lines_as_lines_where_the_schema_says_nothing() {
    let proposed = json!({ "x": { "body": "a\nb" } });
    for schema in [json!({}), json!({ "type": "integer" }), json!({ "$ref": "far.json" })] {
        let review = Review::new(&root(schema, false), proposed.as_object().unwrap(), &[]);
        let field = &review.form().model().fields[0];
        let members = vec![Member::other("body", text("a\nb"))];
        assert_eq!((&field.control, &field.initial), (&Control::Any, &Some(Input::Object { members })));
    }
}

#[test]
fn a_secret_inside_keeps_its_field_out_of_drafts() {
    let string = json!({ "type": "string" });
    let by_name = optional(json!({ "properties": { "user": string, "password": string } }));
    let is_kept = |form: &Form, input: Input| !form.without_secrets(&Draft::from(vec![(0, input)])).0.is_empty();
    assert!(is_kept(&by_name, object(&[("user", text("me"))])));
    assert!(!is_kept(&by_name, object(&[("password", text("hunter2"))])));
    assert!(!is_kept(&by_name, json_text(r#"{"password": "hun"#)));

    let by_title = optional(json!({ "items": { "properties": { "k": { "type": "string", "title": "API key" } } } }));
    assert_eq!(by_title.secret_fields().collect::<Vec<_>>(), ["x"]);

    let map = optional(json!({ "type": "object" }));
    let headers = map.input_for(0, &json!({ "Authorization": "Bearer 1" })).unwrap();
    assert!(matches!(&headers, Input::Object { members } if members[0].masked) && !is_kept(&map, headers));
}
