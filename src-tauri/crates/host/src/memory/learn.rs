//! Takes what may be remembered from an answer.

use std::sync::Arc;

use midcall_form::Draft;
use serde_json::{Map, Value, json};

use super::store::{Entry, Owner, Role};
use super::subject::{OpenField, brief, is_empty, storable_schema};
use super::{Memory, Subject};
use crate::api::{Event, Keep, Lasting, ValueToKeep};

impl Memory {
    /// The answer can be recalled as soon as this returns. With Remember, it is on disk by then.
    pub(crate) fn learn(self: &Arc<Self>, subject: &Subject<'_>, content: &Map<String, Value>, keep: Keep) {
        let Some(owner) = self.owner(subject) else { return };
        let (fields, message) = (subject.open_fields(), subject.shown_message(&self.mask));
        let (arguments, is_shared) = (subject.shown_arguments(&self.mask), self.sharing.shares(&owner));
        let (mut entries, mut reused, mut overruled) = (Vec::new(), Vec::new(), Vec::new());
        for (field, stored) in fields.iter().zip(self.find(&owner, &fields)) {
            let value = content.get(subject.name(field.index)).filter(|it| self.is_worth_holding(subject, field, it));
            let role = if keep.remember { subject.role_if_kept(field) } else { Role::Unlisted };
            let question = field.key.question.as_deref();

            // With Remember, even an empty field replaces what was filled in.
            let is_overruled = keep.remember || subject.repeats.has(&field.key.slot);
            let is_replaced = role == Role::Applies && value.is_some();
            // Another computer's value may want to fill it, and be held back only by a conflict that this answer ends.
            let is_claimed = stored.filling().is_some() || (keep.remember && is_shared);
            if is_overruled && is_claimed && (!is_replaced || stored.until_quit.applies.is_some()) {
                overruled.extend(question);
            }
            let will_fill = is_replaced || (stored.filling().is_some() && !is_overruled);
            subject.repeats.note_answered(&field.key.slot, if will_fill { question } else { None });

            let Some(value) = value else { continue };
            if !keep.remember {
                let mut kept = stored.kept.applies.iter().chain(&stored.kept.latest);
                reused.extend(kept.find(|past| past.value == *value).map(|past| past.id));
            }
            let entry = self.entry_for(subject, &owner, field, role, value);
            entries.push(Entry { message: Some(message.clone()), arguments: arguments.clone(), ..entry });
        }
        self.stop_filling(&owner, &overruled);
        if !reused.is_empty() {
            self.count_uses(Lasting::ForGood, reused);
        }
        if entries.is_empty() {
            return;
        }
        // What the disk does not take lasts until quit.
        if !keep.remember || self.kept.put(&entries).is_err() {
            let _ = self.until_quit.put(&entries);
        }
        self.events.emit(Event::Memory);
    }

    /// What Remember would do with each value of `draft`, in the form's order.
    pub(crate) fn values_to_keep(&self, subject: &Subject<'_>, draft: &Draft) -> Vec<ValueToKeep> {
        let mut open = subject.open_fields().into_iter().peekable();
        let is_shared = self.owner(subject).is_some_and(|owner| self.sharing.shares(&owner));
        let mut values = Vec::new();
        for index in 0..subject.natures.len() {
            let field = open.next_if(|field| field.index == index);
            let Some(value) = subject.form.value_in(index, draft) else { continue };
            match field.filter(|field| self.is_worth_holding(subject, field, &value)) {
                Some(field) => values.push(ValueToKeep {
                    field: index,
                    text: Some(subject.describe(index, &value)),
                    fills: subject.role_if_kept(&field) == Role::Applies,
                    stays: is_shared && subject.stays_here(index, &value),
                }),
                None if is_empty(&value) => {}
                None => values.push(ValueToKeep { field: index, text: None, fills: false, stays: false }),
            }
        }
        values
    }

    fn is_worth_holding(&self, subject: &Subject<'_>, field: &OpenField, value: &Value) -> bool {
        // An empty value is an answer only where it overrules a default.
        let overrules = || subject.form.value_in(field.index, &Draft::default()).is_some_and(|it| !is_empty(&it));
        let says_something = !is_empty(value) || (!value.is_null() && overrules());
        says_something && subject.may_hold(field.index, value, &self.mask)
    }

    fn entry_for(&self, subject: &Subject<'_>, owner: &Owner, field: &OpenField, role: Role, value: &Value) -> Entry {
        let mut schema = Value::Null;
        if role != Role::Unlisted {
            let (name, mut definition) = (subject.name(field.index), subject.form.definition(field.index));
            if let Some(keywords) = definition.as_object_mut() {
                keywords.shift_remove("default");
            }
            let editor = json!({ "type": "object", "properties": { name: definition }, "required": [name] });
            schema = storable_schema(&editor.to_string(), &self.mask);
        }
        Entry {
            question: field.key.question.clone().unwrap_or_default(),
            label: Some(brief(&subject.form.model().fields[field.index].label)),
            tool: subject.tool.map(str::to_owned),
            text: subject.describe(field.index, value),
            schema,
            stays: subject.stays_here(field.index, value),
            ..Entry::bare(owner.clone(), field.key.slot.clone(), role, value.clone())
        }
    }
}

impl Subject<'_> {
    fn role_if_kept(&self, field: &OpenField) -> Role {
        if field.key.question.is_some() && !self.repeats.has(&field.key.slot) { Role::Applies } else { Role::Offered }
    }
}
