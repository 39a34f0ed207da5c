//! What memory is told about a field.

use midcall_form::Nature;
use serde_json::{Value, json};

use crate::support::*;

/// The field stands beside another, so the message does not speak for it unless its name is generic.
fn nature(name: &str, field: Value, message: &str) -> Nature {
    form(json!({ "type": "object", "properties": { name: field, "other": {} } })).natures(message)[0]
}

#[test]
fn a_name_is_generic_when_it_says_nothing() {
    for (names, expected) in [
        (&["value", "Value", "user_input", "field1", "q", "0", "selectedOption"][..], true),
        (&["user", "city", "phone_number", "名前", "name"][..], false),
    ] {
        names.iter().for_each(|name| assert_eq!(nature(name, json!({}), "").generic, expected, "{name}"));
    }
}

#[test]
fn a_message_makes_only_a_generic_or_lone_field_secret() {
    let text = || json!({ "type": "string" });
    for message in [
        "Enter your API key",
        "Password for the file?",
        "What is your PIN, please",
        "Enter your OpenAI key",
        "Enter the one-time code",
        &format!("{} Your password?", "Read this. ".repeat(200)),
    ] {
        assert!(nature("value", text(), message).secret && required(text()).natures(message)[0].secret, "{message}");
        assert!(!nature("city", text(), message).secret);
    }
    assert!(!nature("value", text(), "Which key is the song in?").secret);
}

#[test]
fn a_confirmation_is_known_by_its_words_or_its_shape() {
    for (name, field, expected) in [
        ("acceptTerms", json!({ "type": "boolean" }), true),
        ("backups", json!({ "type": "boolean", "title": "Delete the backups too" }), true),
        ("gelesen", json!({ "type": "boolean", "const": true }), true),
        ("action", json!({ "enum": ["approve", "reject"] }), true),
        ("weiter", json!({ "oneOf": [{ "const": true, "title": "Ja" }, { "const": false, "title": "Nein" }] }), true),
        ("action", json!({ "enum": ["Drop", "Keep"] }), true),
        ("action", json!({ "enum": ["Deploy", "Cancel"] }), true),
        ("meal", json!({ "enum": ["Fish", "No preference"] }), false),
        ("email", json!({ "type": "string" }), false),
        ("confirmation", json!({ "type": "string" }), true),
        ("newsletter", json!({ "type": "boolean" }), false),
        ("seat", json!({ "enum": ["window", "aisle"] }), false),
    ] {
        assert_eq!(nature(name, field, "Please confirm your booking").confirmation, expected, "{name}");
    }
}

#[test]
fn a_definition_gives_the_same_field_again() {
    let many: Vec<_> = (0..100).collect();
    for (field, value) in [
        (json!({ "type": "string", "maxLength": 9 }), json!("a\nb")),
        (json!({ "type": "integer" }), json!(9_007_199_254_740_993_u64)),
        (json!({ "type": "string", "format": "date-time" }), json!("2027-04-02T10:00:00+09:00")),
        (json!({ "enum": [1, "1"] }), json!("1")),
        (json!({ "enum": many }), json!(77)),
        (json!({ "type": "array", "items": { "enum": ["a", "b"] } }), json!(["b", "a"])),
        (json!({ "type": "array", "items": { "type": "number" } }), json!([1.5, 2])),
        (json!({ "type": "object" }), json!({ "a": [1] })),
        (json!({ "type": "integer", "minimum": 0, "maximum": 20, "default": 1 }), json!(2)),
        (json!({ "type": "string", "format": "textarea", "pattern": "^\\w+$" }), json!("ab")),
        (json!({ "oneOf": [{ "const": "w", "title": "Window" }, { "const": "a" }] }), json!("w")),
    ] {
        let asked = required(field);
        let editor = required(asked.definition(0));
        assert_eq!(editor.model(), asked.model());
        assert_eq!(sent(&editor, editor.input_for(0, &value).unwrap()), Ok(Some(value)));
    }
}

#[test]
fn a_definition_holds_what_it_refers_to_and_ignores_the_order_of_keys() {
    let with = |size: Value| {
        form(json!({ "type": "object", "properties": { "n": { "$ref": "#/$defs/size" } }, "$defs": { "size": size } }))
    };
    let definition = with(json!({ "type": "integer", "maximum": 20 })).definition(0);
    assert_eq!(definition.to_string(), with(json!({ "maximum": 20, "type": "integer" })).definition(0).to_string());
    let editor = required(definition);
    assert!(editor.input_for(0, &json!(20)).is_some() && editor.input_for(0, &json!(99)).is_none());
}

#[test]
fn a_name_that_is_typed_to_confirm_is_a_confirmation() {
    let text = || json!({ "type": "string" });
    let listing = format!("{} Type its name to confirm.", "notes.txt ".repeat(200));
    assert!(nature("repo", text(), &listing).confirmation);
    assert!(required(text()).natures("Are you sure? Enter its name.")[0].confirmation);
}

#[test]
fn a_description_or_a_nested_schema_makes_a_field_secret() {
    let nested = json!({ "type": "object", "properties": { "pw": { "type": "string", "format": "password" } } });
    for (name, field, expected) in [
        ("openai", json!({ "type": "string", "description": "Your API key" }), true),
        ("db", nested, true),
        ("token_name", json!({ "type": "string", "title": "Token Name" }), false),
        ("budget", json!({ "type": "integer", "description": "The token limit" }), false),
    ] {
        assert_eq!(nature(name, field, "Set up").secret, expected, "{name}");
    }
}

#[test]
fn a_lone_short_choice_is_a_decision_in_any_language() {
    for options in [json!(["Ja", "Nein"]), json!(["是", "否", "取消"])] {
        let field = json!({ "enum": options });
        assert!(required(field.clone()).natures("")[0].decision && !nature("wahl", field, "").decision);
    }
    assert!(!required(json!({ "enum": ["N", "O", "S", "W"] })).natures("")[0].decision);
}
