//! Finds the known values and the suggestions for a form.

use std::cmp::Reverse;

use serde_json::Value;

use super::store::Past;
use super::subject::is_empty;
use super::{Memory, Subject};
use crate::api::{Known, KnownSource, Recall, Suggestion};

const MOST_SUGGESTIONS: usize = 5;
/// The summary lists every value that it stands for, and a longer one would not be read.
const MOST_FOLDED: usize = 20;

impl Memory {
    pub(crate) fn recall(&self, subject: &Subject<'_>) -> Option<Recall> {
        let owner = self.owner(subject.server)?;
        let (fields, slots) = subject.slots();
        let slots: Vec<_> = slots.iter().map(String::as_str).collect();
        let [earlier, kept] = self.stores().map(|store| store.find(&owner, &slots).unwrap_or_default());
        let mut recall =
            Recall { can_remember: !fields.is_empty(), can_stand: subject.can_stand(), ..Recall::default() };
        for (at, field) in fields.into_iter().enumerate() {
            let [earlier, kept] = [&earlier, &kept].map(|found| found.get(at).map_or(&[][..], Vec::as_slice));
            let known = self.known(subject, field, earlier, kept);
            let shown =
                known.as_ref().map(|known| &known.input).or(subject.form.model().fields[field].initial.as_ref());
            let others = suggestions(subject, field, earlier, kept).filter(|other| Some(&other.input) != shown);
            recall.suggestions.extend(others.take(MOST_SUGGESTIONS));
            recall.known.extend(known);
        }
        recall.known.iter_mut().filter(|known| known.folds).skip(MOST_FOLDED).for_each(|known| known.folds = false);
        Some(recall)
    }

    fn known(&self, subject: &Subject<'_>, field: usize, earlier: &[Past], kept: &[Past]) -> Option<Known> {
        let (nature, fields) = (subject.natures[field], &subject.form.model().fields);
        if nature.proposed {
            return None;
        }
        let argument = subject.arguments.as_ref().and_then(|arguments| arguments.get(subject.name(field)));
        let argument = argument
            .filter(|value| !nature.generic && !is_empty(value) && !subject.holds_secret(field, value, &self.mask))
            .map(|value| {
                (value, if subject.for_client { KnownSource::ClientArguments } else { KnownSource::Arguments })
            });
        let answers = earlier.iter().chain(kept).map(|past| {
            let is_kept = kept.iter().any(|kept| kept.value == past.value);
            (&past.value, if is_kept { KnownSource::Kept } else { KnownSource::Earlier })
        });
        // What was emptied last time stays empty, unless this form needs it.
        let mut candidates =
            argument.into_iter().chain(answers).take_while(|(value, _)| fields[field].required || !value.is_null());
        candidates.find_map(|(value, source)| {
            let input = subject.form.input_for(field, value).filter(|_| !value.is_null())?;
            let text = subject.describe(field, value);
            // A summary must not hide the end of what is sent.
            let is_whole = text == subject.form.describe(field, value).trim();
            let folds = fields.len() > 1 && source != KnownSource::ClientArguments && is_whole;
            Some(Known { field, input, text, source, folds })
        })
    }
}

/// The most used first, and then the latest.
fn suggestions<'a>(
    subject: &'a Subject<'_>,
    field: usize,
    earlier: &'a [Past],
    kept: &'a [Past],
) -> impl Iterator<Item = Suggestion> + 'a {
    let mut values: Vec<(&Value, u64)> = Vec::new();
    for past in earlier.iter().chain(kept).filter(|past| !past.value.is_null() && !past.value.is_boolean()) {
        match values.iter_mut().find(|(value, _)| **value == past.value) {
            // Both stores count each use of a kept value.
            Some((_, uses)) => *uses = past.uses.max(*uses),
            None => values.push((&past.value, past.uses)),
        }
    }
    values.sort_by_key(|(_, uses)| Reverse(*uses));
    values.into_iter().filter_map(move |(value, _)| {
        Some(Suggestion { field, input: subject.form.input_for(field, value)?, text: subject.describe(field, value) })
    })
}
