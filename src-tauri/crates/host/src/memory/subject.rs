//! A form as memory sees it, and which of its fields and values memory may touch.

use std::sync::Arc;

use midcall_form::{Form, Nature, looks_secret};
use serde_json::{Map, Value, json};

use crate::config::guess;
use crate::secrets::{Mask, without_tokens};
use crate::text::{digest, shorten};

/// A longer value is a document, which nobody wants filled in again.
const LONGEST_VALUE: usize = 4096;
const SHOWN_LENGTH: usize = 200;

pub(crate) struct Subject<'a> {
    pub(crate) server: &'a str,
    /// Unknown when no call is running, or when several tools may be asking.
    pub(crate) tool: Option<&'a str>,
    pub(crate) message: &'a str,
    pub(crate) form: &'a Form,
    pub(crate) natures: &'a [Nature],
    /// The `requestedSchema` as JSON.
    pub(crate) schema: &'a str,
    pub(crate) arguments: Option<Arc<Map<String, Value>>>,
    /// An outside client's call is asking, or may be.
    pub(crate) for_client: bool,
}

impl Subject<'_> {
    /// The index and slot of each field that may be filled in and learnt from.
    pub(super) fn slots(&self) -> (Vec<usize>, Vec<String>) {
        let question =
            std::cell::LazyCell::new(|| self.tool.map(|tool| digest(json!([tool, self.message]).to_string())));
        let slot = |(index, nature): (usize, &Nature)| {
            let scope = if nature.generic { question.as_deref()? } else { "" };
            Some((index, format!("{}:{scope}:{}", nature.kind, self.name(index))))
        };
        let open = self.natures.iter().enumerate().filter(|(_, nature)| !nature.secret && !nature.confirmation);
        open.filter_map(slot).unzip()
    }

    pub(super) fn name(&self, field: usize) -> &str {
        &self.form.model().fields[field].name
    }

    pub(super) fn describe(&self, field: usize, value: &Value) -> String {
        brief(&self.form.describe(field, value))
    }

    pub(super) fn holds_secret(&self, field: usize, value: &Value, mask: &Mask) -> bool {
        holds_secret(self.natures[field], value, mask)
    }

    /// Null if it quotes a secret, as in a default.
    pub(super) fn storable_schema(&self, mask: &Mask) -> Value {
        let is_clean = without_tokens(&mask.apply(self.schema)) == self.schema;
        serde_json::from_str(self.schema).ok().filter(|_| is_clean).unwrap_or_default()
    }

    pub(super) fn shown_message(&self, mask: &Mask) -> String {
        brief(&without_tokens(&mask.apply(self.message)))
    }

    pub(super) fn may_hold(&self, field: usize, value: &Value, mask: &Mask) -> bool {
        value.to_string().len() <= LONGEST_VALUE && !self.holds_secret(field, value, mask)
    }
}

pub(super) fn brief(text: &str) -> String {
    shorten(text.trim(), SHOWN_LENGTH)
}

/// What an emptied control sends.
pub(super) fn is_empty(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

pub(super) fn holds_secret(nature: Nature, value: &Value, mask: &Mask) -> bool {
    // An option is the server's own word, even if it reads like "Basic plan".
    !nature.kind.starts_with("choice") && has_secret(value, mask)
}

fn has_secret(value: &Value, mask: &Mask) -> bool {
    match value {
        Value::String(text) => {
            let inner = || serde_json::from_str(text).ok().filter(|inner: &Value| !inner.is_string());
            guess::is_secret("", text)
                || without_tokens(&mask.apply(text)) != *text
                || inner().is_some_and(|inner| has_secret(&inner, mask))
        }
        Value::Array(items) => items.iter().any(|item| has_secret(item, mask)),
        Value::Object(members) => members.iter().any(|(key, member)| looks_secret(key) || has_secret(member, mask)),
        _ => false,
    }
}
