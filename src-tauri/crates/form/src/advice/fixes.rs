//! How to fix a finding, in the terms of the field that has it.

use serde_json::Value;

use super::features::{Feature, options, shape_of};
use crate::flaw::{Cause, Flaw};
use crate::json::{Object, Types, entries, list, plain};
use crate::subset::{all_quoted, extra_field_keywords, extra_root_keywords};
use crate::text::{excerpt, listed, quoted};

const MOST_EXAMPLES: usize = 4;
const CHECK_IT: &str = "Say in the description what is allowed, and check the answer in your tool.";
const ONE_TYPE: &str = "Give it one \"type\": string, number, integer or boolean.";

pub(super) fn fix_for(flaw: &Flaw, root: &Value) -> String {
    let (name, field) = (flaw.field.as_str(), root["properties"].get(&flaw.field));
    match flaw.cause {
        Cause::Other(fix) => fix.to_owned(),
        Cause::NoMessage => "Set \"message\" to a sentence that says why you ask.".to_owned(),
        Cause::PanelOnly => "Add a \"requestedSchema\" for the answer, so that other hosts can show a form.".to_owned(),
        Cause::SchemaType => "Set \"type\": \"object\" at the top of the schema.".to_owned(),
        Cause::NoProperties => "List the fields in \"properties\". For none, write \"properties\": {}.".to_owned(),
        Cause::SchemaKeywords => {
            let keywords = root.as_object().map(extra_root_keywords).unwrap_or_default();
            format!(
                "Remove {}. List every field in \"properties\", and check other rules in your tool.",
                all_quoted(&keywords)
            )
        }
        Cause::Format => format!("Remove \"format\". {CHECK_IT}"),
        Cause::NullDefault => format!("Remove \"default\". To make it optional, {}", leave_out(name)),
        Cause::InvalidDefault => match field.and_then(Value::as_object).and_then(|field| options(field).next()) {
            Some(first) => format!("Set \"default\" to one of the options, such as {}, or remove it.", shown(first)),
            None => "Set \"default\" to a value that the field accepts, or remove it.".to_owned(),
        },
        Cause::Shape => match field {
            Some(field) => shape_fix(name, field),
            None => format!("List {} in the schema's own \"properties\". {ONE_TYPE}", quoted(name)),
        },
    }
}

fn shape_fix(name: &str, field: &Value) -> String {
    let Some(schema) = field.as_object() else { return "Replace it with {\"type\": \"string\"}.".to_owned() };
    match shape_of(field) {
        Some(Feature::ObjectField) => flatten(name, schema),
        Some(Feature::FreeList) => match field["items"]["$ref"].as_str() {
            Some(target) => format!("Copy the schema at {} into \"items\". It must be a string enum.", quoted(target)),
            None if field["items"]["type"] == "object" => {
                "Ask one question for each item, with a field for each of its members.".to_owned()
            }
            None => "Use \"type\": \"string\", ask for the items with commas between them, and split it in your tool."
                .to_owned(),
        },
        Some(Feature::OddList) => {
            let values = as_enum(field["items"].as_object().into_iter().flat_map(options));
            format!("Use \"items\": {{\"type\": \"string\", \"enum\": {values}}}.")
        }
        Some(Feature::Reference) => {
            format!("Copy the schema at {} into this field, in place of the $ref.", shown(&field["$ref"]))
        }
        Some(Feature::NumberChoice) => format!("{} Turn the answer into a number in your tool.", choice(schema)),
        Some(Feature::OddChoice | Feature::Union | Feature::NoType) if options(schema).next().is_some() => {
            choice(schema)
        }
        Some(Feature::Union) => one_of_union(name, list(schema, "anyOf")),
        Some(Feature::TypeList) => one_of_types(name, list(schema, "type")),
        Some(Feature::NoType | Feature::OddChoice) => ONE_TYPE.to_owned(),
        _ => without_keywords(schema),
    }
}

fn flatten(name: &str, schema: &Object) -> String {
    let flat = |(member, _): (&String, _)| quoted(&format!("{}_{}", excerpt(name), excerpt(member)));
    let names: Vec<_> = entries(schema, "properties").take(MOST_EXAMPLES).map(flat).collect();
    if names.is_empty() {
        return "Use \"type\": \"string\", and parse the text in your tool.".to_owned();
    }
    format!("Make each member a field of its own, such as {}.", listed(&names, "and"))
}

fn choice(schema: &Object) -> String {
    let titles = "For titles, use a \"oneOf\" in which each option has a string \"const\" and a \"title\".";
    let simple = format!("Use \"type\": \"string\" with \"enum\": {}.", as_enum(options(schema)));
    if schema.contains_key("enum") { simple } else { format!("{simple} {titles}") }
}

fn one_of_union(name: &str, branches: &[Value]) -> String {
    let others: Vec<_> = branches.iter().filter(|branch| branch["type"] != "null").collect();
    match others[..] {
        [only] if branches.len() > 1 && shape_of(only).is_some() => {
            format!("Keep only the branch that is not null, and {} {}", leave_out(name), shape_fix(name, only))
        }
        [only] if branches.len() > 1 => format!("Replace the \"anyOf\" with {}, and {}", shown(only), leave_out(name)),
        _ => format!("{ONE_TYPE} If it can be of several kinds, ask which kind first."),
    }
}

fn one_of_types(name: &str, types: &[Value]) -> String {
    let others: Vec<_> = types.iter().filter(|name| *name != "null").collect();
    match others[..] {
        [only] if types.len() > 1 => format!("Use \"type\": {}, and {}", shown(only), leave_out(name)),
        [only] => format!("Use \"type\": {}.", shown(only)),
        _ => ONE_TYPE.to_owned(),
    }
}

fn without_keywords(schema: &Object) -> String {
    let keywords = extra_field_keywords(schema);
    let is_integer = schema.get("type").and_then(Types::named) == Some(Types::INTEGER);
    let bound = |keyword: &str, step: i64| schema.get(keyword)?.as_i64()?.checked_add(step).filter(|_| is_integer);
    match (&keywords[..], bound("exclusiveMinimum", 1), bound("exclusiveMaximum", -1)) {
        ([], ..) => choice(schema),
        ([only], Some(least), _) => format!("Replace \"{only}\" with \"minimum\": {least}."),
        ([only], _, Some(most)) => format!("Replace \"{only}\" with \"maximum\": {most}."),
        (["uniqueItems"], ..) => "Remove \"uniqueItems\". Each option can be picked only once anyway.".to_owned(),
        _ => format!("Remove {}. {CHECK_IT}", all_quoted(&keywords)),
    }
}

fn leave_out(name: &str) -> String {
    format!("leave {} out of \"required\".", quoted(name))
}

fn shown(value: &Value) -> String {
    excerpt(&value.to_string())
}

/// The first few values, each as a string.
fn as_enum<'a>(values: impl Iterator<Item = &'a Value>) -> String {
    let text = |value: &Value| shown(&plain(value).into());
    let mut texts: Vec<_> = values.filter(|value| !value.is_null()).take(MOST_EXAMPLES + 1).map(text).collect();
    if texts.is_empty() || texts.len() > MOST_EXAMPLES {
        texts.truncate(MOST_EXAMPLES);
        texts.push("…".to_owned());
    }
    format!("[{}]", texts.join(", "))
}
