//! A test's arguments, and its answers with the questions that they expect.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::Untestable;
use super::blanks::Blanks;
use crate::activity::Recording;
use crate::api::{AskedKind, Happened, Outcome, ReviewEdit, Timeline};
use crate::schema::without_defaults;
use crate::secrets::HIDDEN;
use crate::wrapped::LEFT_OUT;

/// A longer message may have been cut, so only its start is expected.
const LONGEST_MESSAGE: usize = 4000;

/// As the server got them, after any review.
pub(super) fn arguments(timeline: &Timeline, blanks: &mut Blanks<'_>) -> Value {
    match sent_arguments(timeline) {
        Some(arguments) => blanks.without_secrets(arguments.into(), &Value::Null, "the arguments"),
        None => blanks.not_kept("arguments", "the tool's arguments"),
    }
}

fn sent_arguments(timeline: &Timeline) -> Option<Map<String, Value>> {
    let mut sent = Map::new();
    for step in &timeline.steps {
        match &step.what {
            Happened::Started { names, .. } if names.is_empty() => {}
            Happened::Started { arguments, .. } => sent = serde_json::from_str(arguments.as_ref()?).ok()?,
            Happened::Question { edits, .. } => {
                for ReviewEdit { name, after, .. } in edits {
                    match after {
                        Some(after) => sent.insert(name.clone(), serde_json::from_str(after).ok()?),
                        None if timeline.has_values && timeline.left_out == 0 => sent.shift_remove(name),
                        None => return None,
                    };
                }
            }
            Happened::Ended { .. } => {}
        }
    }
    if sent.contains_key(LEFT_OUT) { None } else { Some(sent) }
}

/// One for each question of the server's. Midcall's own take no answer from a script.
pub(super) fn entries(recording: &Recording, blanks: &mut Blanks<'_>) -> Result<Value, Untestable> {
    let Recording { timeline, repeated_links, .. } = recording;
    let (schemas, mut entries) = (schemas_by_message(timeline), Vec::new());
    for (index, step) in timeline.steps.iter().enumerate() {
        let Happened::Question { kind, message, fields, outcome, answer, .. } = &step.what else { continue };
        if !matches!(kind, AskedKind::Form | AskedKind::Link | AskedKind::Panel) || repeated_links.contains(&index) {
            continue;
        }
        let schema = message.as_ref().and_then(|message| schemas.get(message)?.as_ref());
        let mut expect = message.as_deref().map(|message| expected_message(message, blanks)).unwrap_or_default();
        // Activity shortens a long name, and a long list.
        if *kind == AskedKind::Form && !fields.iter().any(|name| name.ends_with('…') || blanks.has_secret(name)) {
            expect.insert("fields".to_owned(), json!(fields));
        }
        if let Some(schema) = schema.filter(|schema| !blanks.has_secret(&schema.to_string())) {
            expect.insert("schema".to_owned(), schema.clone());
        }
        let action = match outcome {
            Some(Outcome::Declined) => "decline",
            Some(Outcome::Cancelled) => "cancel",
            Some(Outcome::Accepted) => "accept",
            _ if answer.is_some() => "accept",
            _ => return Err(Untestable::Unanswered),
        };
        let mut entry = if expect.is_empty() { json!({}) } else { json!({ "expect": expect }) };
        entry["action"] = action.into();
        let has_content = *kind == AskedKind::Panel || !fields.is_empty();
        if action == "accept" && has_content {
            let owner = format!("answer {}", entries.len() + 1);
            entry["content"] = match answer.as_deref().map(serde_json::from_str) {
                Some(Ok(content)) => blanks.without_secrets(content, schema.unwrap_or(&Value::Null), &owner),
                _ => blanks.not_kept(&owner, &format!("the content of {owner}")),
            };
        }
        entries.push(entry);
    }
    Ok(entries.into())
}

/// The whole message, or else its longest part between secrets.
fn expected_message(message: &str, blanks: &Blanks<'_>) -> Map<String, Value> {
    if message.len() <= LONGEST_MESSAGE && !blanks.has_secret(message) {
        return Map::from_iter([("message".to_owned(), message.into()), ("exact".to_owned(), true.into())]);
    }
    let hidden = blanks.hide(message);
    // Masking can add quotes.
    let parts = hidden[..hidden.floor_char_boundary(LONGEST_MESSAGE)].split(HIDDEN).map(|part| part.trim_matches('"'));
    let longest = parts.filter(|part| !part.is_empty() && message.contains(part)).max_by_key(|part| part.len());
    longest.map(|part| ("message".to_owned(), part.into())).into_iter().collect()
}

/// Only the frames hold the schemas. A message that came with different ones has `None`.
fn schemas_by_message(timeline: &Timeline) -> HashMap<String, Option<Value>> {
    let mut schemas = HashMap::new();
    for frame in timeline.steps.iter().flat_map(|step| &step.frames).filter(|frame| !frame.outgoing) {
        let frame: Value = serde_json::from_str(&frame.text).unwrap_or_default();
        let round = frame["result"]["inputRequests"].as_object().into_iter().flat_map(Map::values);
        for params in round.chain([&frame]).filter(|it| it["method"] == "elicitation/create").map(|it| &it["params"]) {
            let Some(message) = params["message"].as_str() else { continue };
            let schema = params.get("requestedSchema").filter(|it| it.is_object()).cloned().map(without_defaults);
            let known = schemas.entry(message.to_owned()).or_insert_with(|| schema.clone());
            if *known != schema {
                *known = None;
            }
        }
    }
    schemas
}
