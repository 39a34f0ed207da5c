//! "Always use this answer": the one way in which Midcall answers a question without showing it.

use std::sync::Arc;

use midcall_form::{Form, asks_to_confirm};
use serde_json::{Map, Value, json};

use super::store::{Entry, Key, Owner, Role, Selection};
use super::subject::{brief, storable_schema};
use super::{Memory, Subject};
use crate::api::{Event, Lasting};
use crate::runs::Response;
use crate::text::digest;
use crate::{ErrorCode, HostError, Result};

/// A standing answer that has passed its checks, and is not yet stored.
pub(crate) struct Standing(Entry, Lasting);

impl Subject<'_> {
    /// Decides both whether one may be made and whether one applies.
    pub(super) fn can_stand(&self) -> bool {
        let confirms = || {
            self.natures.is_empty()
                || self.natures.iter().any(|nature| nature.confirmation || nature.may_consent)
                || asks_to_confirm(self.message)
        };
        self.tool.is_some() && !self.natures.iter().any(|nature| nature.secret) && !(self.for_client && confirms())
    }

    fn standing_slot(&self) -> String {
        format!("standing:{}", digest(format!("{}{}", json!([self.tool, self.message]), self.schema)))
    }
}

impl Memory {
    /// The standing answer to this question, whose use is counted.
    pub(crate) fn standing_answer(self: &Arc<Self>, subject: &Subject<'_>) -> Option<Response> {
        let owner = self.standing_owner(subject)?;
        let key = Key { slot: subject.standing_slot(), question: None };
        let (lasting, past) = [Lasting::UntilQuit, Lasting::ForGood].into_iter().find_map(|lasting| {
            let found = self.store(lasting).find(&owner, &[&key]).ok()?.pop()?;
            Some((lasting, found.latest.into_iter().next()?))
        })?;
        let response = match (past.value["action"].as_str()?, &past.value["content"]) {
            ("decline", _) => Response::Decline,
            ("accept", whole @ Value::Object(content)) if subject.form.validate(whole).is_empty() => {
                Response::Accept { draft: subject.form.draft_from(content), content: content.clone() }
            }
            _ => return None,
        };
        self.count_uses(lasting, [past.id]);
        Some(response)
    }

    pub(crate) fn check_standing(
        &self,
        subject: &Subject<'_>,
        response: &Response,
        lasting: Lasting,
    ) -> Result<Standing> {
        let owner = self.standing_owner(subject).ok_or_else(cannot_stand)?;
        let text = match response {
            Response::Decline => "Decline".to_owned(),
            Response::Accept { content, .. } => {
                let mut given = (0..subject.natures.len()).filter_map(|at| Some((at, content.get(subject.name(at))?)));
                if given.any(|(field, value)| subject.holds_secret(field, value, &self.mask)) {
                    return Err(secret_refused());
                }
                summary(subject.form, content)
            }
            _ => return Err(cannot_stand()),
        };
        let is_editable = response.accepts() && !subject.natures.is_empty();
        let entry = Entry {
            tool: subject.tool.map(str::to_owned),
            message: Some(subject.shown_message(&self.mask)),
            text,
            schema: if is_editable { storable_schema(subject.schema, &self.mask) } else { Value::Null },
            ..Entry::bare(owner, subject.standing_slot(), Role::Applies, response.to_result())
        };
        Ok(Standing(entry, lasting))
    }

    /// Replaces any earlier one. One that the disk does not take lasts until quit.
    pub(crate) fn make_standing(&self, Standing(entry, lasting): Standing) {
        for store in self.stores() {
            let _ = store.forget(Selection::Slot(&entry.owner, &entry.slot));
        }
        let entries = [entry];
        let _ = self.store(lasting).put(&entries).or_else(|_| self.until_quit.put(&entries));
        self.events.emit(Event::Memory);
    }

    fn standing_owner(&self, subject: &Subject<'_>) -> Option<Owner> {
        if subject.can_stand() { self.owner(subject) } else { None }
    }
}

pub(super) fn summary(form: &Form, content: &Map<String, Value>) -> String {
    let parts = form.model().fields.iter().enumerate().filter_map(|(index, field)| {
        let colon = if field.label.trim_end().ends_with(['?', ':', '？', '：', '؟']) { "" } else { ":" };
        Some(format!("{}{colon} {}", field.label, form.describe(index, content.get(&field.name)?)))
    });
    match parts.collect::<Vec<_>>().join(" · ") {
        nothing if nothing.is_empty() => "Confirm".to_owned(),
        parts => brief(&parts),
    }
}

pub(crate) fn cannot_stand() -> HostError {
    HostError::new(ErrorCode::Invalid, "This question cannot have a standing answer. Answer it without one.")
}

pub(super) fn secret_refused() -> HostError {
    HostError::new(ErrorCode::Invalid, "This answer looks like it holds a secret, and Midcall never remembers one.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_that_is_a_question_takes_no_colon() {
        let properties = json!({ "to": { "type": "string", "title": "Where to?" }, "by": { "type": "string" } });
        let form = Form::for_arguments(&json!({ "type": "object", "properties": properties }));
        let content = json!({ "to": "Oslo", "by": "train" });
        assert_eq!(summary(&form, content.as_object().unwrap()), "Where to? Oslo · by: train");
    }
}
