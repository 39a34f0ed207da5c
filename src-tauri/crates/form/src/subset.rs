//! Tells a server's author where a schema leaves the specification's subset, which other hosts may not draw.

use serde_json::Value;

use crate::flaw::{Cause, Flaw};
use crate::json::{Object, list};
use crate::schema::{ASSERTED_FORMATS, Property, is_constraint};
use crate::text::{listed, quoted};

const OUTSIDE: &str = "outside the specification's subset, so other hosts may ignore or refuse it.";

pub(crate) fn root_findings(root: &Value) -> Vec<Flaw> {
    let Some(root) = root.as_object() else { return Vec::new() };
    let mut flaws = Vec::new();
    if root.get("type").is_none_or(|name| name != "object") {
        flaws.push(Flaw::new("", "The schema should say \"type\": \"object\".", Cause::SchemaType));
    }
    if !root.contains_key("properties") {
        flaws.push(Flaw::new(
            "",
            "The schema should have \"properties\", even if there are none.",
            Cause::NoProperties,
        ));
    }
    flaws.extend(using(&extra_root_keywords(root)).map(|message| Flaw::new("", message, Cause::SchemaKeywords)));
    flaws
}

pub(crate) fn property_findings(property: &Property<'_>) -> Vec<Flaw> {
    let mut found = Vec::new();
    match property.written {
        Value::Object(schema) => {
            found.extend(shape_finding(schema).map(|message| (message, Cause::Shape)));
            let format = schema.get("format").and_then(Value::as_str).filter(|name| !ASSERTED_FORMATS.contains(name));
            if let Some(name) = format.map(quoted) {
                let message = format!("The format {name} is outside the specification's subset, and is not checked.");
                found.push((message, Cause::Format));
            }
            if schema.get("default").is_some_and(Value::is_null) {
                found.push(("A default of null counts as no default.".to_owned(), Cause::NullDefault));
            }
        }
        Value::Bool(_) => found.push((format!("A schema of true or false is {OUTSIDE}"), Cause::Shape)),
        _ => {}
    }
    found.into_iter().map(|(message, cause)| Flaw::new(property.name, message, cause)).collect()
}

fn shape_finding(schema: &Object) -> Option<String> {
    let outside = |what: &str| Some(format!("{what} is {OUTSIDE}"));
    match schema.get("type") {
        Some(Value::String(name)) => match name.as_str() {
            "string" if !has_text_options(schema, "oneOf") => {
                outside("A choice whose options are not strings, or lack a const and a title,")
            }
            "array" if !schema.get("items").and_then(Value::as_object).is_some_and(is_choice_item) => {
                outside("A list whose items are not a string enum or an anyOf of titled strings")
            }
            "string" | "number" | "integer" | "boolean" | "array" => using(&extra_field_keywords(schema)),
            name => outside(&format!("The type {}", quoted(name))),
        },
        Some(_) => outside("A type that is not one name"),
        None if schema.contains_key("$ref") => outside("A $ref"),
        None if schema.contains_key("anyOf") => outside("A union, or a field that allows null,"),
        None => outside("A field with no type"),
    }
}

pub(crate) fn is_choice_item(items: &Object) -> bool {
    let is_enum = items.contains_key("enum") && items.get("type").is_some_and(|name| name == "string");
    (is_enum || items.contains_key("anyOf")) && has_text_options(items, "anyOf")
}

pub(crate) fn has_text_options(schema: &Object, union: &str) -> bool {
    list(schema, "enum").iter().all(Value::is_string)
        && list(schema, union).iter().all(|option| option["const"].is_string() && option["title"].is_string())
}

pub(crate) fn extra_root_keywords(root: &Object) -> Vec<&str> {
    let mut allowed = vec!["type", "properties", "required"];
    // Generators add this, and it says what holds for every question anyway.
    if root.get("additionalProperties") == Some(&Value::Bool(false)) {
        allowed.push("additionalProperties");
    }
    extra_keywords(root, &allowed)
}

pub(crate) fn extra_field_keywords(schema: &Object) -> Vec<&str> {
    let allowed: &[&str] = match schema.get("type").and_then(Value::as_str) {
        Some("string") => &["type", "minLength", "maxLength", "pattern", "format", "enum", "oneOf"],
        Some("number" | "integer") => &["type", "minimum", "maximum", "format"],
        Some("array") => &["type", "items", "minItems", "maxItems"],
        _ => &["type"],
    };
    extra_keywords(schema, allowed)
}

fn extra_keywords<'a>(schema: &'a Object, allowed: &[&str]) -> Vec<&'a str> {
    schema.keys().map(String::as_str).filter(|keyword| is_constraint(keyword) && !allowed.contains(keyword)).collect()
}

fn using(keywords: &[&str]) -> Option<String> {
    (!keywords.is_empty()).then(|| format!("Using {} here is {OUTSIDE}", all_quoted(keywords)))
}

pub(crate) fn all_quoted(keywords: &[&str]) -> String {
    listed(&keywords.iter().map(|keyword| quoted(keyword)).collect::<Vec<_>>(), "and")
}
