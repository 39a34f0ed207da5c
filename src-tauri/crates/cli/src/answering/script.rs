//! The file of `--answers`. It is read whole before the tool runs, so that a typo cannot strand a call halfway.

use std::collections::VecDeque;
use std::path::Path;

use midcall_host::api::Answer;
use serde_json::{Value, json};

use crate::exit::{Failure, Result};
use crate::{files, output};

const EXAMPLE: &str = r#"{"action": "accept", "content": {…}}"#;

/// Each is the rest of a sentence about one answer.
#[derive(Debug, thiserror::Error)]
enum Malformed {
    #[error("must be an object, such as {EXAMPLE}")]
    NotAnObject,
    #[error(r#"has "{0}" but no "content". Write it as {EXAMPLE}"#)]
    StrayKey(String),
    #[error(r#"needs an "action" of "accept", "decline" or "cancel""#)]
    NoAction,
}

pub(super) struct Script(VecDeque<Answer>);

impl Script {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let name = files::name(path);
        let Value::Array(entries) = files::read_exact(path)? else {
            return Err(Failure::usage(format!("{name} must hold a JSON array of answers, such as [{EXAMPLE}].")));
        };
        let numbered = |(index, entry): (usize, Value)| {
            scripted(entry).map_err(|fault| Failure::usage(format!("Answer {} in {name} {fault}.", index + 1)))
        };
        entries.into_iter().enumerate().map(numbered).collect::<Result<_>>().map(Self)
    }

    pub(super) fn take(&mut self) -> Option<Answer> {
        self.0.pop_front()
    }

    pub(super) fn tell_of_leftovers(&self) {
        match self.0.len() {
            0 => {}
            1 => output::note("1 scripted answer was not used."),
            count => output::note(&format!("{count} scripted answers were not used.")),
        }
    }
}

fn scripted(entry: Value) -> std::result::Result<Answer, Malformed> {
    let Value::Object(mut entry) = entry else { return Err(Malformed::NotAnObject) };
    let content = entry.shift_remove("content").filter(|content| !content.is_null());
    let stray = entry.keys().find(|key| !matches!(key.as_str(), "action" | "_meta"));
    match (entry.get("action").and_then(Value::as_str), content, stray) {
        (Some("accept"), Some(content), _) => Ok(Answer::Content(content)),
        // Sending an empty answer would silently drop what was meant.
        (Some("accept"), None, Some(key)) => Err(Malformed::StrayKey(key.clone())),
        (Some("accept"), None, None) => Ok(Answer::Content(json!({}))),
        (Some("decline"), ..) => Ok(Answer::Decline),
        (Some("cancel"), ..) => Ok(Answer::Cancel),
        _ => Err(Malformed::NoAction),
    }
}
