//! Tells a server's author where a schema leaves the specification's subset, which other hosts may not draw.

use serde_json::Value;

use crate::FieldMessage;
use crate::json::{Object, list};
use crate::schema::{ASSERTED_FORMATS, Property, is_constraint};
use crate::text::{listed, quoted};

const OUTSIDE: &str = "outside the specification's subset, so other hosts may ignore or refuse it.";

pub(crate) fn root_findings(root: &Value) -> Vec<FieldMessage> {
    let Some(root) = root.as_object() else { return Vec::new() };
    let mut messages = Vec::new();
    if root.get("type").is_none_or(|name| name != "object") {
        messages.push("The schema should say \"type\": \"object\".".to_owned());
    }
    if !root.contains_key("properties") {
        messages.push("The schema should have \"properties\", even if there are none.".to_owned());
    }
    let mut allowed = vec!["type", "properties", "required"];
    // Generators add this, and it says what holds for every question anyway.
    if root.get("additionalProperties") == Some(&Value::Bool(false)) {
        allowed.push("additionalProperties");
    }
    messages.extend(extra_keywords(root, &allowed));
    messages.into_iter().map(|message| FieldMessage::new("", message)).collect()
}

pub(crate) fn property_findings(property: &Property<'_>) -> Vec<FieldMessage> {
    let mut messages = Vec::new();
    match property.written {
        Value::Object(schema) => {
            messages.extend(shape_finding(schema));
            let format = schema.get("format").and_then(Value::as_str).filter(|name| !ASSERTED_FORMATS.contains(name));
            messages.extend(format.map(|name| {
                format!("The format {} is outside the specification's subset, and is not checked.", quoted(name))
            }));
            if schema.get("default").is_some_and(Value::is_null) {
                messages.push("A default of null counts as no default.".to_owned());
            }
        }
        Value::Bool(_) => messages.push(format!("A schema of true or false is {OUTSIDE}")),
        _ => {}
    }
    messages.into_iter().map(|message| FieldMessage::new(property.name, message)).collect()
}

fn shape_finding(schema: &Object) -> Option<String> {
    let outside = |what: &str| Some(format!("{what} is {OUTSIDE}"));
    let allowed: &[&str] = match schema.get("type") {
        Some(Value::String(name)) => match name.as_str() {
            "string" if !has_text_options(schema, "oneOf") => {
                return outside("A choice whose options are not strings, or lack a const and a title,");
            }
            "string" => &["type", "minLength", "maxLength", "pattern", "format", "enum", "oneOf"],
            "number" | "integer" => &["type", "minimum", "maximum", "format"],
            "boolean" => &["type"],
            "array" if !schema.get("items").and_then(Value::as_object).is_some_and(is_choice_item) => {
                return outside("A list whose items are not a string enum or an anyOf of titled strings");
            }
            "array" => &["type", "items", "minItems", "maxItems"],
            name => return outside(&format!("The type {}", quoted(name))),
        },
        Some(_) => return outside("A type that is not one name"),
        None if schema.contains_key("$ref") => return outside("A $ref"),
        None if schema.contains_key("anyOf") => return outside("A union, or a field that allows null,"),
        None => return outside("A field with no type"),
    };
    extra_keywords(schema, allowed)
}

fn is_choice_item(items: &Object) -> bool {
    let is_enum = items.contains_key("enum") && items.get("type").is_some_and(|name| name == "string");
    (is_enum || items.contains_key("anyOf")) && has_text_options(items, "anyOf")
}

fn has_text_options(schema: &Object, union: &str) -> bool {
    list(schema, "enum").iter().all(Value::is_string)
        && list(schema, union).iter().all(|option| option["const"].is_string() && option["title"].is_string())
}

fn extra_keywords(schema: &Object, allowed: &[&str]) -> Option<String> {
    let is_extra = |keyword: &&String| is_constraint(keyword) && !allowed.contains(&keyword.as_str());
    let extra: Vec<_> = schema.keys().filter(is_extra).map(|keyword| quoted(keyword)).collect();
    (!extra.is_empty()).then(|| format!("Using {} here is {OUTSIDE}", listed(&extra, "and")))
}
