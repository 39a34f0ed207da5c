//! What a server suggests for an argument of a prompt or a resource template.

use std::time::Duration;

use midcall_form::{Draft, Form};
use serde_json::{Map, Value, json};

use crate::api::{Completions, ItemKind, Target};
use crate::connection::Connection;
use crate::{ErrorCode, HostError, Result};

/// The protocol's own limit.
const MOST_VALUES: usize = 100;
const LONGEST_VALUE: usize = 4096;
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) async fn complete(
    connection: &Connection,
    target: &Target,
    form: &Form,
    field: usize,
    draft: &Draft,
) -> Result<Completions> {
    // The first version had the request, but no capability for it.
    let is_declared = connection.capabilities["completions"].is_object();
    let params = params(target, form, field, draft).filter(|_| is_declared || connection.protocol == "2024-11-05");
    let Some(params) = params else { return Ok(Completions::default()) };
    let cause = match tokio::time::timeout(PATIENCE, connection.request("completion/complete", params, None)).await {
        Ok(Ok(result)) => return Ok(read(&result["completion"])),
        Ok(Err(_)) if !is_declared => return Ok(Completions::default()),
        Ok(Err(fault)) => fault.to_string(),
        Err(_) => format!("It did not reply within {} seconds.", PATIENCE.as_secs()),
    };
    Err(HostError::new(ErrorCode::Connection, format!("The server gave no suggestions. {cause}")))
}

/// A secret is sent only with its call, never key by key.
fn params(target: &Target, form: &Form, field: usize, draft: &Draft) -> Option<Value> {
    let reference = match target.kind {
        ItemKind::Prompt => json!({ "type": "ref/prompt", "name": target.name }),
        ItemKind::Template => json!({ "type": "ref/resource", "uri": target.name }),
        ItemKind::Tool | ItemKind::Resource => return None,
    };
    let fields = &form.model().fields;
    let name = &fields.get(field)?.name;
    if form.secret_fields().any(|secret| secret == name) {
        return None;
    }
    let draft = form.without_secrets(draft);
    let typed = |index: &usize| Some((fields[*index].name.clone(), form.value_in(*index, &draft)?));
    let mut others: Map<String, Value> = draft.0.keys().filter_map(typed).collect();
    let value = others.shift_remove(name).unwrap_or_else(|| "".into());
    Some(json!({ "ref": reference, "argument": { "name": name, "value": value }, "context": { "arguments": others } }))
}

fn read(completion: &Value) -> Completions {
    let all = completion["values"].as_array().map_or(&[][..], Vec::as_slice);
    let mut values: Vec<String> = Vec::new();
    for value in all.iter().take(MOST_VALUES).filter_map(Value::as_str) {
        if value.len() <= LONGEST_VALUE && !values.iter().any(|earlier| earlier == value) {
            values.push(value.to_owned());
        }
    }
    Completions { values, more: completion["hasMore"] == true || all.len() > MOST_VALUES }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_neither_completed_nor_context() {
        let text = json!({ "type": "string" });
        let form = Form::for_arguments(&json!({ "properties": { "team": text, "password": text, "name": text } }));
        let draft =
            form.draft_from(json!({ "team": "Sales", "password": "hunter2", "name": "A" }).as_object().unwrap());
        let target = Target { server: "dev".into(), kind: ItemKind::Prompt, name: "greet".into() };
        let sent = params(&target, &form, 2, &draft).unwrap();
        assert_eq!(sent["argument"], json!({ "name": "name", "value": "A" }));
        assert_eq!(sent["context"], json!({ "arguments": { "team": "Sales" } }));
        assert_eq!(params(&target, &form, 1, &draft), None);
    }

    #[test]
    fn a_careless_list_is_cut_and_says_so() {
        let values: Vec<Value> = (0..500).map(|number| (number / 2).to_string().into()).collect();
        let Completions { values, more } = read(&json!({ "values": values }));
        assert_eq!((values.len(), more), (50, true));
        assert_eq!(read(&json!({ "values": [1, "a"] })).values, ["a"]);
    }
}
