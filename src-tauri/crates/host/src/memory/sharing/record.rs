//! The text of a shared record, and the checks on one that comes from outside. `docs/shared-memory.md` describes it.

use midcall_form::{Form, Nature, RequestKind, visible};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use uuid::Uuid;

use super::AccountId;
use crate::events::now;
use crate::memory::store::{Entry, Owner, Role};
use crate::memory::subject::{LONGEST_VALUE, brief, describe, holds_secret, storable_schema};
use crate::secrets::{Mask, without_tokens};
use crate::text::digest;

const VERSION: u32 = 1;
const LONGEST_TEXT: usize = 32 * 1024;
const LONGEST_NAME: usize = 1000;
/// A longer definition stays behind. The value is then used on the other computer, but cannot be edited there.
const LONGEST_SCHEMA: usize = 8000;
pub(super) const IDS_PER_NOTE: usize = 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Envelope {
    midcall: u32,
    pub(super) server: String,
    /// Makes a value that is kept again a new record, and keeps the id from giving the value away.
    nonce: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) answer: Option<Answer>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) forget: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) offer: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    slot: String,
    question: String,
    fills: bool,
    label: String,
    tool: Option<String>,
    message: Option<String>,
    /// JSON text, so that nobody on the way rounds a number.
    value: String,
    definition: Option<Value>,
    at: u64,
}

pub(super) fn id_of(account: &AccountId, text: &str) -> String {
    digest(format!("{}\n{text}", account.user))
}

impl Envelope {
    pub(super) fn empty(scope: &str) -> Self {
        let (server, nonce) = (scope.to_owned(), Uuid::new_v4().simple().to_string());
        Self { midcall: VERSION, server, nonce, answer: None, forget: Vec::new(), offer: Vec::new() }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        if text.len() > LONGEST_TEXT {
            return None;
        }
        serde_json::from_str(text).ok().filter(|envelope: &Self| envelope.midcall == VERSION)
    }

    pub(super) fn text(&self) -> String {
        json!(self).to_string()
    }
}

impl Answer {
    /// `None` for a standing answer, and for one that stays here.
    pub(super) fn of(entry: &Entry) -> Option<Self> {
        if entry.stays {
            return None;
        }
        let (_, name) = entry.slot.split_once("::")?;
        let definition = entry.schema["properties"].get(name).filter(|it| it.to_string().len() <= LONGEST_SCHEMA);
        Some(Self {
            slot: entry.slot.clone(),
            question: entry.question.clone(),
            fills: entry.role == Role::Applies,
            label: entry.label.clone()?,
            tool: entry.tool.clone(),
            message: entry.message.clone(),
            value: entry.value.to_string(),
            definition: definition.cloned(),
            at: entry.used_at,
        })
    }

    /// `None` for anything that Midcall would not have kept itself. The form that asks checks the value again.
    pub(super) fn checked(&self, owner: Owner, mask: &Mask) -> Option<Entry> {
        let (kind, name) = self.slot.split_once("::")?;
        let is_digest = self.question.len() == 64 && self.question.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_short = self.slot.len() <= LONGEST_NAME && self.tool.as_ref().is_none_or(|it| it.len() <= LONGEST_NAME);
        if !is_short
            || kind.contains(':')
            || self.value.len() > LONGEST_VALUE
            || !(is_digest || self.question.is_empty())
        {
            return None;
        }
        let value = serde_json::from_str(&self.value).ok().filter(|value: &Value| !value.is_null())?;
        // Without its definition, the field is judged by its name and label.
        let definition = self.definition.clone().unwrap_or_else(|| json!({ "title": self.label }));
        let (form, nature) = field_of(name, &definition)?;
        let is_defined = self.definition.is_some();
        let is_as_defined = !is_defined || (nature.kind == kind && form.input_for(0, &value).is_some());
        let may_confirm = nature.confirmation || nature.may_consent || value.is_boolean();
        if !is_as_defined || nature.secret || may_confirm || holds_secret(nature, &value, mask) {
            return None;
        }
        let editor = json!({ "type": "object", "properties": { name: definition }, "required": [name] });
        let fills = self.fills && is_digest && !hides_characters(&value);
        let shown = |text: &str| brief(&without_tokens(&mask.apply(text)));
        Some(Entry {
            question: self.question.clone(),
            label: Some(shown(&self.label)),
            tool: self.tool.clone(),
            message: self.message.as_deref().map(shown),
            text: describe(&form, 0, &value),
            schema: if is_defined { storable_schema(&editor.to_string(), mask) } else { Value::Null },
            used_at: self.at.min(now()),
            pulled: true,
            ..Entry::bare(owner, self.slot.clone(), if fills { Role::Applies } else { Role::Offered }, value)
        })
    }
}

/// It stands beside another field, since one that is alone would count as a confirmation more readily than it did.
fn field_of(name: &str, definition: &Value) -> Option<(Form, Nature)> {
    let properties = json!({ name: definition, format!("{name}."): { "type": "string" } });
    let params = json!({ "requestedSchema": { "type": "object", "properties": properties } });
    let RequestKind::Form(form) = midcall_form::read(&params).request.ok()?.kind else { return None };
    let nature = *form.natures("").first().filter(|_| form.model().fields[0].name == name)?;
    Some((form, nature))
}

/// A field warns of these only once the person has put them there, so such a value is only offered.
fn hides_characters(value: &Value) -> bool {
    let hides = |text: &str| text.split(['\n', '\r', '\t']).any(|part| visible(part) != part);
    match value {
        Value::String(text) => hides(text),
        Value::Array(items) => items.iter().any(hides_characters),
        Value::Object(members) => members.iter().any(|(key, member)| hides(key) || hides_characters(member)),
        _ => false,
    }
}
