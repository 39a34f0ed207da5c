//! The form for an item's arguments, and what was typed into it.

use std::collections::HashMap;
use std::sync::Arc;

use midcall_form::{Draft, FieldCheck, Form, FormModel, Input};
use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use crate::api::{ItemKind, Target};
use crate::questions::save_input;

pub(crate) fn argument_form(kind: ItemKind, item: &Value) -> Form {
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

#[derive(Default)]
pub(crate) struct ArgumentDrafts(Mutex<HashMap<Target, (Arc<FormModel>, Draft)>>);

impl ArgumentDrafts {
    /// Drafts go by field index, so one made for other fields is dropped.
    pub(crate) fn open(&self, target: &Target, form: &Form) -> Draft {
        let mut drafts = self.0.lock();
        let draft = drafts.remove(target).filter(|(model, _)| model == form.model()).unwrap_or_default().1;
        drafts.insert(target.clone(), (form.model().clone(), draft.clone()));
        draft
    }

    pub(crate) fn edit(&self, target: &Target, form: &Form, field: usize, input: &Input) -> FieldCheck {
        if let Some((_, draft)) = self.0.lock().get_mut(target) {
            save_input(form, draft, field, input);
        }
        form.check_input(field, input)
    }

    /// Whether the form on screen is still this one. A server can change a tool while it is open.
    pub(crate) fn is_current(&self, target: &Target, form: &Form) -> bool {
        self.0.lock().get(target).is_none_or(|(model, _)| model == form.model())
    }

    /// A secret is held only until its call starts.
    pub(crate) fn forget_secrets(&self, target: &Target, form: &Form) {
        if let Some((_, draft)) = self.0.lock().get_mut(target) {
            *draft = form.without_secrets(draft);
        }
    }
}
