//! The secrets that one call has carried, and those of the calls just before it.

use midcall_form::{Form, Nature, RequestKind};
use parking_lot::Mutex;
use serde_json::{Map, Value};

use super::redact::{Redactor, as_text};
use crate::bulk;
use crate::secrets::Mask;

/// Each costs a pass over all that is shown. Beyond this, a secret is still hidden under its name.
const MOST_VALUES: usize = 100;
/// A shorter one would be hidden all over the results of other calls by chance.
const SHORTEST_SHARED: usize = 6;

/// What a form says about secrets, beyond the look of its names.
#[derive(Clone, Default)]
pub(crate) struct SecretFields {
    pub(super) names: Vec<String>,
    /// Options that are no secrets, although their field's name looks like one's.
    pub(super) listed: Vec<String>,
}

impl SecretFields {
    pub(crate) fn of(form: &Form) -> Self {
        let names = form.secret_fields().map(str::to_owned).collect();
        Self { names, listed: form.listed_under_secret_names().map(as_text).collect() }
    }

    /// A question's message can make a field a secret too, which its `natures` say.
    pub(crate) fn asked(form: &Form, natures: &[Nature]) -> Self {
        let secret = form.model().fields.iter().zip(natures).filter(|(_, nature)| nature.secret);
        let mut fields = Self::of(form);
        fields.names.extend(secret.map(|(field, _)| field.name.clone()));
        fields
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty() && self.listed.is_empty()
    }
}

/// The secret fields of the questions in a frame, which is logged before the queue has read it.
pub(super) fn asked_in(text: &str) -> Vec<SecretFields> {
    let frame = bulk::read(text, &[], bulk::MOST_IN_QUESTION).unwrap_or_default();
    let requests = frame["result"]["inputRequests"].as_object().into_iter().flat_map(|requests| requests.values());
    let questions = requests.chain([&frame]).filter_map(|request| {
        bulk::check_beside_options(&request["params"]).ok()?;
        let request = midcall_form::read(&request["params"]).request.ok()?;
        let RequestKind::Form(form) = request.kind else { return None };
        Some(SecretFields::asked(&form, &form.natures(&request.message)))
    });
    questions.collect()
}

/// A server may print a secret long after it was given.
#[derive(Default)]
pub(super) struct RecentSecrets {
    /// The older generation, then the newer.
    long: Mutex<[Mask; 2]>,
    /// Such as a PIN. In other calls, only failures lose these.
    short: Mutex<[Mask; 2]>,
}

impl RecentSecrets {
    pub(super) fn masks(&self) -> [Mask; 2] {
        self.long.lock().clone()
    }

    pub(super) fn short_masks(&self) -> [Mask; 2] {
        self.short.lock().clone()
    }

    fn add(&self, value: &str) {
        let mut generations = if value.len() >= SHORTEST_SHARED { &self.long } else { &self.short }.lock();
        let [older, newer] = &mut *generations;
        if newer.len() >= MOST_VALUES {
            *older = std::mem::take(newer);
        }
        newer.add(value);
    }
}

#[derive(Default)]
pub(super) struct CallSecrets {
    named: Redactor,
    pub(super) values: Mask,
    /// Those that were recent when the call began, and that it must not show once they no longer are.
    pub(super) earlier: [Mask; 2],
}

impl CallSecrets {
    /// Arguments are looked at before their tool's form is known, so a listed option may have passed for a secret.
    pub(super) fn add_fields(&mut self, fields: SecretFields, recent: &RecentSecrets) {
        for option in fields.listed.iter().filter(|option| self.values.finds(option)) {
            let masks = recent.masks().into_iter().chain(recent.short_masks()).chain([self.values.clone()]);
            masks.for_each(|mask| mask.remove(option));
        }
        self.named.learn(fields);
    }

    /// Finds the secrets in arguments or an answer, so that they are hidden wherever they come back.
    pub(super) fn add_values(&mut self, members: &Map<String, Value>, recent: &RecentSecrets) {
        for (name, value) in members {
            let is_secret = self.named.is_secret_under(name, value);
            if is_secret {
                self.named.names.insert(name.clone());
            }
            self.add(value, is_secret, recent);
        }
    }

    fn add(&mut self, value: &Value, is_secret: bool, recent: &RecentSecrets) {
        match value {
            Value::Object(members) if !is_secret => self.add_values(members, recent),
            Value::Object(members) => members.values().for_each(|member| self.add(member, true, recent)),
            Value::Array(items) => items.iter().for_each(|item| self.add(item, is_secret, recent)),
            Value::String(_) | Value::Number(_) if is_secret && self.values.len() < MOST_VALUES => {
                let text = as_text(value);
                self.values.add(&text);
                recent.add(&text);
            }
            _ => {}
        }
    }

    pub(super) fn redactor(&self, mut shared: Redactor) -> Redactor {
        shared.masks.insert(0, self.values.clone());
        let rotated_out: Vec<_> =
            self.earlier.iter().filter(|it| !shared.masks.iter().any(|mask| mask.is(it))).cloned().collect();
        shared.masks.extend(rotated_out);
        Redactor { masks: shared.masks, ..self.named.clone() }
    }
}
