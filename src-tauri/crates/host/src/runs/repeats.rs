//! Notices when one call asks for a field again. That is a second item or a rejected answer, and nothing says which.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Run;

/// The fields that one call has asked for, by slot.
#[derive(Default)]
pub(super) struct AskedFields(Mutex<HashMap<String, Asked>>);

#[derive(Default)]
struct Asked {
    again: bool,
    answered: bool,
    /// The answered questions that would come back filled in.
    filled: Vec<String>,
}

/// The calls that may be asking.
pub(crate) struct Repeats<'a>(Vec<&'a AskedFields>);

impl<'a> Repeats<'a> {
    pub(crate) fn among(runs: &'a [Arc<Run>]) -> Self {
        Self(runs.iter().map(|run| &run.asked_fields).collect())
    }

    /// Notes that `slot` is being asked. Gives the earlier questions that must not come back filled in.
    pub(crate) fn note_asked(&self, slot: &str) -> Vec<String> {
        // A question that still waits counts against one call only, or calls that run side by side would all seem to
        // repeat themselves. An answer may have been rejected by any of them.
        let yet_to_ask = self.0.iter().find(|call| !call.0.lock().contains_key(slot));
        let Some(likeliest) = yet_to_ask.or(self.0.first()) else { return Vec::new() };
        let mut again = likeliest.0.lock().contains_key(slot);
        let mut filled = Vec::new();
        for call in &self.0 {
            if let Some(asked) = call.0.lock().get_mut(slot) {
                again |= asked.answered;
                filled.append(&mut asked.filled);
            }
        }
        likeliest.0.lock().entry(slot.to_owned()).or_default().again = again;
        filled
    }

    pub(crate) fn note_answered(&self, slot: &str, filled: Option<&str>) {
        for call in &self.0 {
            let mut fields = call.0.lock();
            let asked = fields.entry(slot.to_owned()).or_default();
            asked.answered = true;
            asked.filled.extend(filled.map(str::to_owned));
        }
    }

    pub(crate) fn has(&self, slot: &str) -> bool {
        self.0.iter().any(|call| call.0.lock().get(slot).is_some_and(|asked| asked.again))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_side_by_side_repeat_nothing_until_one_may_have_rejected_an_answer() {
        let [one, other, third] = [(); 3].map(|()| AskedFields::default());
        let (first, second) = (Repeats(vec![&one, &other, &third]), Repeats(vec![&one, &other, &third]));
        assert!(first.note_asked("city").is_empty() && second.note_asked("city").is_empty());
        assert!(!first.has("city") && !second.has("city"));

        first.note_answered("city", Some("question"));
        let unsure = Repeats(vec![&third, &one]);
        assert!(unsure.note_asked("city").contains(&"question".to_owned()) && unsure.has("city"));
    }
}
