//! The secrets that one call has carried, and those of the calls just before it.

use parking_lot::Mutex;
use serde_json::{Map, Value};

use super::redact::Redactor;
use crate::secrets::Mask;

/// Each costs a pass over all that is shown. Beyond this, a secret is still hidden under its name.
const MOST_VALUES: usize = 100;
/// A shorter one would be hidden all over other calls by chance.
const SHORTEST_SHARED: usize = 6;

/// A server may print a secret long after it was given.
#[derive(Default)]
pub(super) struct RecentSecrets(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    older: Mask,
    newer: Mask,
}

impl RecentSecrets {
    pub(super) fn masks(&self) -> [Mask; 2] {
        let generations = self.0.lock();
        [generations.older.clone(), generations.newer.clone()]
    }

    fn add(&self, value: &str) {
        let mut generations = self.0.lock();
        if generations.newer.len() >= MOST_VALUES {
            generations.older = std::mem::take(&mut generations.newer);
        }
        generations.newer.add(value);
    }
}

#[derive(Default)]
pub(super) struct CallSecrets {
    named: Redactor,
    values: Mask,
    /// Those that were recent when the call began, and that it must not show once they no longer are.
    pub(super) earlier: [Mask; 2],
}

impl CallSecrets {
    pub(super) fn add_names(&mut self, names: impl IntoIterator<Item = String>) {
        self.named.names.extend(names);
    }

    /// Finds the secrets in arguments or an answer, so that they are hidden wherever they come back.
    pub(super) fn add_values(&mut self, members: &Map<String, Value>, recent: &RecentSecrets) {
        for (name, value) in members {
            let is_secret = self.named.is_secret(name);
            if is_secret {
                self.add_names([name.clone()]);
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
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                self.values.add(&text);
                if text.len() >= SHORTEST_SHARED {
                    recent.add(&text);
                }
            }
            _ => {}
        }
    }

    pub(super) fn redactor(&self, mut shared: Redactor) -> Redactor {
        shared.masks.insert(0, self.values.clone());
        let rotated_out: Vec<_> =
            self.earlier.iter().filter(|it| !shared.masks.iter().any(|mask| mask.is(it))).cloned().collect();
        shared.masks.extend(rotated_out);
        Redactor { masks: shared.masks, names: self.named.names.clone() }
    }
}
