//! A form as memory sees it, and which of its fields and values memory may touch.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use midcall_credentials::{is_secret_name, is_token};
use midcall_form::{Form, Nature};
use serde_json::{Map, Value, json};

use super::arguments;
use super::store::Key;
use crate::runs::Repeats;
use crate::secrets::{Mask, without_tokens};
use crate::text::{digest, shorten};

/// A yes or no, and perhaps a reason.
const MOST_FIELDS_OF_A_CONFIRMATION: usize = 2;
const CODE_LENGTHS: RangeInclusive<usize> = 4..=10;
/// A longer value is a document, which nobody wants filled in again.
pub(super) const LONGEST_VALUE: usize = 4096;
/// Room for a list of every country or time zone.
const LONGEST_SCHEMA: usize = 256 * 1024;
const SHOWN_LENGTH: usize = 200;
const LEFT_EMPTY: &str = "(left empty)";

pub(crate) struct Subject<'a> {
    pub(crate) server: &'a str,
    /// Set for a wrapped server, which has no entry to take its identity from.
    pub(crate) wrapped_identity: Option<&'a str>,
    /// The AI app's folder that the server runs in.
    pub(crate) folder: Option<&'a Path>,
    /// Unknown when no call is running, or when several tools may be asking.
    pub(crate) tool: Option<&'a str>,
    pub(crate) message: &'a str,
    pub(crate) form: &'a Form,
    pub(crate) natures: &'a [Nature],
    /// The `requestedSchema` as JSON.
    pub(crate) schema: &'a str,
    /// Unknown unless one call alone can be asking.
    pub(crate) arguments: Option<Arc<Map<String, Value>>>,
    /// Unknown unless all the calls that may be asking have the same arguments, and no secret among them.
    pub(crate) telling_arguments: Option<Arc<Map<String, Value>>>,
    /// An AI app's call is asking, or may be.
    pub(crate) for_client: bool,
    pub(crate) repeats: Repeats<'a>,
}

/// A field whose values memory may hold.
pub(super) struct OpenField {
    pub(super) index: usize,
    pub(super) key: Key,
}

impl Subject<'_> {
    pub(super) fn open_fields(&self) -> Vec<OpenField> {
        let call = self.tool.zip(self.telling_arguments.as_ref().map(|it| arguments::digest_of(it, self.schema)));
        let asked = call.map(|call| digest(json!([call, self.message]).to_string()));
        let mut open = Vec::new();
        for (index, nature) in self.natures.iter().enumerate() {
            if !nature.secret && !nature.confirmation {
                let question = asked.as_deref().and_then(|asked| self.question(asked, index));
                open.push(OpenField {
                    index,
                    key: Key { slot: format!("{}::{}", nature.kind, self.name(index)), question },
                });
            }
        }
        open
    }

    /// Tells this field of this question from every other. `asked` stands for the call and the message.
    fn question(&self, asked: &str, field: usize) -> Option<String> {
        serde_json::to_vec(&(asked, self.name(field), self.form.definition(field))).ok().map(digest)
    }

    pub(super) fn name(&self, field: usize) -> &str {
        &self.form.model().fields[field].name
    }

    pub(super) fn describe(&self, field: usize, value: &Value) -> String {
        describe(self.form, field, value)
    }

    pub(super) fn holds_secret(&self, field: usize, value: &Value, mask: &Mask) -> bool {
        holds_secret(self.natures[field], value, mask)
    }

    pub(super) fn shown_message(&self, mask: &Mask) -> String {
        brief(&without_tokens(&mask.apply(self.message)))
    }

    pub(super) fn shown_arguments(&self, mask: &Mask) -> Option<String> {
        arguments::in_words(self.telling_arguments.as_ref()?, mask)
    }

    /// Whether this could be a confirmation or a one-time code in any language. It goes by shape, not by words.
    pub(super) fn stays_here(&self, field: usize, value: &Value) -> bool {
        let (shown, nature) = (&self.form.model().fields[field], self.natures[field]);
        let text = value.as_str().filter(|text| nature.kind == "text" && !text.trim().is_empty()).map(str::trim);
        let asked = [self.message, &shown.label, shown.description.as_deref().unwrap_or_default()];
        let is_dictated = text.is_some_and(|text| asked.iter().any(|words| words.contains(text)));
        let is_code = text.is_some_and(|text| {
            CODE_LENGTHS.contains(&text.chars().count()) && text.chars().all(|c| c.is_numeric() || " -".contains(c))
        });
        let is_short_form = self.natures.len() <= MOST_FIELDS_OF_A_CONFIRMATION;
        nature.may_consent || is_dictated || is_short_form && (is_code || shown.control.is_short_choice())
    }

    pub(super) fn may_hold(&self, field: usize, value: &Value, mask: &Mask) -> bool {
        value.to_string().len() <= LONGEST_VALUE && !self.holds_secret(field, value, mask)
    }
}

/// Whether the field could be a confirmation in words that no list knows.
pub(crate) fn may_confirm(natures: &[Nature], field: usize) -> bool {
    natures[field].may_consent && natures.len() <= MOST_FIELDS_OF_A_CONFIRMATION
}

/// The schema of the form that edits an entry. Null if it is very long, or quotes a secret, as in a default.
pub(super) fn storable_schema(schema: &str, mask: &Mask) -> Value {
    if schema.len() > LONGEST_SCHEMA || without_tokens(&mask.apply(schema)) != schema {
        return Value::Null;
    }
    serde_json::from_str(schema).unwrap_or_default()
}

pub(super) fn describe(form: &Form, field: usize, value: &Value) -> String {
    if is_empty(value) { LEFT_EMPTY.to_owned() } else { brief(&form.describe(field, value)) }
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

pub(super) fn has_secret(value: &Value, mask: &Mask) -> bool {
    match value {
        Value::String(text) => {
            let inner = || serde_json::from_str(text).ok().filter(|inner: &Value| !inner.is_string());
            is_token(text.trim())
                || without_tokens(&mask.apply(text)) != *text
                || inner().is_some_and(|inner| has_secret(&inner, mask))
        }
        Value::Array(items) => items.iter().any(|item| has_secret(item, mask)),
        Value::Object(members) => members.iter().any(|(key, member)| is_secret_name(key) || has_secret(member, mask)),
        _ => false,
    }
}
