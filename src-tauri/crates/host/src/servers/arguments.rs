//! The form for the arguments of a tool, a prompt or a resource template.

use midcall_form::Form;
use serde_json::{Map, Value, json};

use crate::api::ItemKind;

pub(super) fn argument_form(kind: ItemKind, item: &Value) -> Form {
    let arguments: Vec<Value> = match kind {
        ItemKind::Tool if item["inputSchema"].is_object() => return Form::for_arguments(&item["inputSchema"]),
        ItemKind::Prompt => item["arguments"].as_array().cloned().unwrap_or_default(),
        ItemKind::Template => template_variables(item["uriTemplate"].as_str().unwrap_or_default()),
        ItemKind::Tool | ItemKind::Resource => Vec::new(),
    };
    let mut properties = Map::new();
    let mut required = Vec::new();
    for argument in &arguments {
        let Some(name) = argument["name"].as_str() else { continue };
        let mut schema = json!({ "type": "string" });
        for key in ["title", "description"].into_iter().filter(|key| argument[key].is_string()) {
            schema[key] = argument[key].clone();
        }
        if argument["required"] == true {
            required.push(name);
        }
        properties.insert(name.to_owned(), schema);
    }
    Form::for_arguments(
        &json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false }),
    )
}

/// The variables of an RFC 6570 template, in the shape of a prompt's arguments. Query variables are optional.
fn template_variables(template: &str) -> Vec<Value> {
    let expressions = template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    expressions
        .flat_map(|expression| {
            let required = !expression.starts_with(['?', '&', '#', ';']);
            let names = expression.trim_start_matches(['+', '#', '.', '/', ';', '?', '&']).split(',');
            names.map(move |name| json!({ "name": name.split([':', '*']).next(), "required": required }))
        })
        .collect()
}
