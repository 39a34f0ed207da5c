//! The file of `--answers`. It is read whole before the tool runs, so that a typo cannot strand a call halfway.

use std::collections::VecDeque;
use std::path::Path;

use midcall_form::visible;
use midcall_host::api::Answer;
use serde_json::{Map, Value, json};

use super::expectation::{Expectation, Unclear};
use crate::exit::{Failure, Result};
use crate::files;
use crate::placeholders::Placeholders;

const EXAMPLE: &str = r#"{"action": "accept", "content": {…}}"#;

/// Each is the rest of a sentence about one answer.
#[derive(Debug, thiserror::Error)]
pub(super) enum Malformed {
    #[error("must be an object, such as {EXAMPLE}")]
    NotAnObject,
    #[error(r#"has the unknown key "{0}". Write it as {EXAMPLE}"#)]
    UnknownKey(String),
    #[error(r#"needs an "action" of "accept", "decline" or "cancel""#)]
    NoAction,
    #[error(r#"has an "expect" {0}"#)]
    Expectation(#[from] Unclear),
}

pub(super) struct Entry {
    /// Counts from 1.
    pub(super) number: usize,
    pub(super) answer: Answer,
    pub(super) expectation: Option<Expectation>,
}

pub(super) struct Script(VecDeque<Entry>);

impl Script {
    pub(super) fn read(path: &Path, placeholders: Placeholders) -> Result<Self> {
        let name = files::name(path);
        let Value::Array(entries) = files::read_exact(path)? else {
            return Err(Failure::usage(format!("{name} must hold a JSON array of answers, such as [{EXAMPLE}].")));
        };
        let numbered = |(mut written, number): (Value, usize)| {
            if let Some(content) = written.get_mut("content") {
                placeholders.fill(content)?;
            }
            entry(number, written).map_err(|fault| Failure::usage(format!("Answer {number} in {name} {fault}.")))
        };
        entries.into_iter().zip(1..).map(numbered).collect::<Result<_>>().map(Self)
    }

    pub(super) fn take(&mut self) -> Option<Entry> {
        self.0.pop_front()
    }

    /// `None` when every entry was used.
    pub(super) fn leftovers(&self) -> Option<String> {
        let mut text = match self.0.len() {
            0 => return None,
            1 => "1 scripted answer was not used.".to_owned(),
            count => format!("{count} scripted answers were not used."),
        };
        if let Some(Entry { number, expectation: Some(expectation), .. }) = self.0.front() {
            text += &format!(" Answer {number} expects a question that was never asked:{}", expectation.lines());
        }
        Some(text)
    }
}

fn entry(number: usize, mut written: Value) -> std::result::Result<Entry, Malformed> {
    let expectation = written.as_object_mut().and_then(|entry| entry.shift_remove("expect"));
    Ok(Entry { number, answer: answer(written)?, expectation: expectation.map(Expectation::read).transpose()? })
}

pub(super) fn answer(written: Value) -> std::result::Result<Answer, Malformed> {
    let Value::Object(mut written) = written else { return Err(Malformed::NotAnObject) };
    let content = written.shift_remove("content").filter(|content| !content.is_null());
    let answer = match written.shift_remove("action").as_ref().and_then(Value::as_str) {
        Some("accept") => Answer::Content(content.unwrap_or_else(|| json!({}))),
        Some("decline") => Answer::Decline,
        Some("cancel") => Answer::Cancel,
        _ => return Err(Malformed::NoAction),
    };
    // A misspelt "content" would send an empty answer, and a misspelt "expect" would check nothing.
    unknown_key(&written).map_or(Ok(answer), |key| Err(Malformed::UnknownKey(visible(key).into_owned())))
}

fn unknown_key(rest: &Map<String, Value>) -> Option<&String> {
    rest.keys().find(|key| !["_meta", "comment"].contains(&key.as_str()))
}
