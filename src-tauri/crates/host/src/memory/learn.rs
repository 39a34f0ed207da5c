//! Takes what may be remembered from an answer.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::store::{Entry, Owner, Past};
use super::subject::{brief, is_empty};
use super::{Memory, Subject};
use crate::api::{Event, Lasting};
use crate::secrets::Mask;

const LEFT_EMPTY: &str = "(left empty)";

impl Memory {
    /// The answer can be recalled as soon as this returns. With `remember`, it is on disk by then.
    pub(crate) fn learn(self: &Arc<Self>, subject: &Subject<'_>, content: &Map<String, Value>, remember: bool) {
        let Some(owner) = self.owner(subject.server) else { return };
        let (fields, slots) = subject.slots();
        let slots: Vec<_> = slots.iter().map(String::as_str).collect();
        let [earlier, kept] = self.stores().map(|store| store.find(&owner, &slots).unwrap_or_default());

        let (mut entries, mut reused) = (Vec::new(), Vec::new());
        for (at, (field, slot)) in fields.into_iter().zip(slots).enumerate() {
            let [earlier, kept]: [&[Past]; 2] =
                [&earlier, &kept].map(|found| found.get(at).map_or(&[][..], Vec::as_slice));
            let value = content.get(subject.name(field)).filter(|value| !is_empty(value)).unwrap_or(&Value::Null);
            // An empty field is worth a note only where it overrules something.
            let is_news = !value.is_null() || !earlier.is_empty() || !kept.is_empty();
            if is_news && subject.may_hold(field, value, &self.mask) {
                entries.push(entry(subject, &owner, field, slot, value, &self.mask));
                reused.extend(entries.last().filter(|_| kept.iter().any(|past| past.value == *value)).cloned());
            }
        }
        if entries.is_empty() {
            return;
        }
        let _ = self.until_quit.put(&entries);
        if remember {
            let _ = self.kept.put(&entries);
        } else if !reused.is_empty() {
            self.count_uses(Lasting::ForGood, reused);
        }
        self.events.emit(Event::Memory);
    }
}

fn entry(subject: &Subject<'_>, owner: &Owner, field: usize, slot: &str, value: &Value, mask: &Mask) -> Entry {
    let generic = subject.natures[field].generic;
    let (text, schema) = if value.is_null() {
        (LEFT_EMPTY.to_owned(), Value::Null)
    } else {
        let (name, sketch) = (subject.name(field), subject.form.sketch(field, value));
        (
            subject.describe(field, value),
            json!({ "type": "object", "properties": { name: sketch }, "required": [name] }),
        )
    };
    Entry {
        label: Some(brief(&subject.form.model().fields[field].label)),
        tool: subject.tool.filter(|_| generic).map(str::to_owned),
        message: generic.then(|| subject.shown_message(mask)),
        text,
        schema,
        ..Entry::bare(owner.clone(), slot.to_owned(), value.clone())
    }
}
