//! Finds what is filled in and what is offered for a form.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::Value;

use super::store::{Past, Role};
use super::subject::{OpenField, is_empty};
use super::{Memory, Stored, Subject};
use crate::api::{Known, OfferSource, OfferedValue, Recall};

/// For each field: so many that always show, and as many that show on focus.
const MOST_OFFERS: usize = 5;
/// The summary lists every value that it stands for, and a longer one would not be read.
const MOST_FOLDED: usize = 20;

/// The question that is being asked, as it would be stored.
struct Occasion {
    message: String,
    arguments: Option<String>,
}

impl Memory {
    /// For a question that is being asked. Call it once, since it counts the question's fields as asked.
    pub(crate) fn recall(&self, subject: &Subject<'_>) -> Option<Recall> {
        self.change_owners(|owners| owners.meet(subject));
        let (owner, fields) = (self.owner(subject)?, subject.open_fields());
        let doubtful: Vec<_> = fields.iter().flat_map(|field| subject.repeats.note_asked(&field.key.slot)).collect();
        self.stop_filling(&owner, &doubtful.iter().map(String::as_str).collect::<Vec<_>>());

        let mut recall =
            Recall { can_remember: !fields.is_empty(), can_stand: subject.can_stand(), ..Recall::default() };
        recall.is_shared = self.sharing.shares(&owner);
        let now = self.occasion(subject);
        let mut folded = 0;
        for (field, stored) in fields.iter().zip(self.find(&owner, &fields)) {
            let known = known(subject, field, &stored);
            let offers = self.offers(subject, &now, field.index, &stored, known.as_ref());
            if let Some(mut known) = known {
                // An argument that says otherwise must stay in view.
                let is_disputed = offers.iter().any(|offer| offer.source.is_argument());
                known.folds &= !is_disputed && folded < MOST_FOLDED;
                folded += usize::from(known.folds);
                recall.known.push(known);
            }
            recall.offers.extend(offers);
        }
        Some(recall)
    }

    /// For a form that is about to be shown for the first time. It gains offers, and nothing is filled in.
    pub(crate) fn recall_to_show(&self, subject: &Subject<'_>, before: &Recall) -> Recall {
        let Some(owner) = self.owner(subject) else { return Recall { shown: true, ..before.clone() } };
        let (fields, now) = (subject.open_fields(), self.occasion(subject));
        let (mut known, mut offers) = (before.known.iter().peekable(), Vec::new());
        for (field, stored) in fields.iter().zip(self.find(&owner, &fields)) {
            let known = known.next_if(|known| known.field == field.index);
            offers.extend(self.offers(subject, &now, field.index, &stored, known));
        }
        Recall { offers, shown: true, ..before.clone() }
    }

    /// For a waiting form, after the person has had something forgotten. It loses that, and gains nothing.
    pub(crate) fn without_forgotten(&self, subject: &Subject<'_>, before: &Recall) -> Recall {
        let Some(owner) = self.owner(subject) else { return Recall { shown: before.shown, ..Recall::default() } };
        let fields = subject.open_fields();
        let stored: HashMap<_, _> = fields.iter().map(|field| field.index).zip(self.find(&owner, &fields)).collect();
        let is_held = |field: usize, input| {
            let mut values = stored.get(&field).into_iter().flat_map(Stored::all);
            values.any(|past| subject.form.input_for(field, &past.value).as_ref() == Some(input))
        };
        let known = before.known.iter().filter(|known| is_held(known.field, &known.input));
        let offers =
            before.offers.iter().filter(|offer| offer.source.is_argument() || is_held(offer.field, &offer.input));
        Recall { known: known.cloned().collect(), offers: offers.cloned().collect(), ..*before }
    }

    fn occasion(&self, subject: &Subject<'_>) -> Occasion {
        Occasion { message: subject.shown_message(&self.mask), arguments: subject.shown_arguments(&self.mask) }
    }

    /// The best first.
    fn offers(
        &self,
        subject: &Subject<'_>,
        now: &Occasion,
        field: usize,
        stored: &Stored,
        known: Option<&Known>,
    ) -> Vec<OfferedValue> {
        let shown = known.map(|known| &known.input).or(subject.form.model().fields[field].initial.as_ref());
        let mut offers: Vec<OfferedValue> = Vec::new();
        let mut has_best = known.is_some();
        for (value, source) in self.argument(subject, field).into_iter().chain(answers(subject, now, field, stored)) {
            let on_focus = subject.natures[field].typed && matches!(source, OfferSource::Earlier { .. });
            if offers.iter().filter(|offer| offer.on_focus == on_focus).count() == MOST_OFFERS {
                continue;
            }
            let Some(input) = subject.form.input_for(field, value) else { continue };
            // Where the best value is the one that the field has already, the button leaves the field alone.
            let best = !has_best && !on_focus;
            has_best |= best;
            if Some(&input) != shown && offers.iter().all(|offer| offer.input != input) {
                offers.push(OfferedValue {
                    field,
                    input,
                    text: subject.describe(field, value),
                    source,
                    on_focus,
                    best,
                });
            }
        }
        offers
    }

    fn argument<'a>(&self, subject: &'a Subject<'_>, field: usize) -> Option<(&'a Value, OfferSource)> {
        let value = subject.arguments.as_ref()?.get(subject.name(field))?;
        if is_empty(value) || subject.holds_secret(field, value, &self.mask) {
            return None;
        }
        Some((value, if subject.for_client { OfferSource::ClientArguments } else { OfferSource::Arguments }))
    }
}

impl Stored {
    fn all(&self) -> impl Iterator<Item = &Past> {
        [&self.until_quit, &self.kept].into_iter().flat_map(|found| found.applies.iter().chain(&found.latest))
    }
}

fn known(subject: &Subject<'_>, field: &OpenField, stored: &Stored) -> Option<Known> {
    if subject.repeats.has(&field.key.slot) {
        return None;
    }
    let (field, Past { value, pulled, .. }) = (field.index, stored.filling()?);
    let (input, text) = (subject.form.input_for(field, value)?, subject.describe(field, value));
    // A summary must not hide the end of what is sent.
    let is_whole = text == subject.form.describe(field, value).trim();
    // Anyone with the service's key can write there, so what came from it stays in view.
    Some(Known { field, input, text, shared: *pulled, folds: subject.natures.len() > 1 && is_whole && !pulled })
}

/// The latest first, so that a corrected answer comes before the one that was rejected.
fn answers<'a>(
    subject: &Subject<'_>,
    now: &Occasion,
    field: usize,
    stored: &'a Stored,
) -> Vec<(&'a Value, OfferSource)> {
    let nature = subject.natures[field];
    // Only an answer of this computer's is taken on trust where its question was not recorded.
    let is_other = |past: &Past, recorded: &Option<String>, now: Option<&str>| {
        (recorded.is_some() || past.pulled) && recorded.as_deref() != now
    };
    let has_other_message = |past: &Past| is_other(past, &past.message, Some(&now.message));
    // A name such as `value` means nothing outside its tool, and a "yes" nothing outside its question.
    let is_beside_the_point = |past: &Past| {
        let has_other_tool = is_other(past, &past.tool, subject.tool);
        (nature.generic && has_other_tool) || (nature.decision && (has_other_tool || has_other_message(past)))
    };
    let mut answers: Vec<_> =
        stored.all().filter(|past| !is_empty(&past.value) && !is_beside_the_point(past)).collect();
    answers.sort_by_key(|past| (nature.generic && has_other_message(past), Reverse(past.used_at)));
    let sourced = |past: &&'a Past| {
        // A value that was also kept need not hide.
        let kept = answers.iter().find(|other| other.role != Role::Unlisted && other.value == past.value);
        let told = if past.role == Role::Unlisted { kept.unwrap_or(past) } else { past };
        let occasion = if has_other_message(told) {
            told.message.clone()
        } else {
            told.arguments.clone().filter(|arguments| now.arguments.as_ref() != Some(arguments))
        };
        let source = match kept {
            Some(_) if told.pulled => OfferSource::Shared { occasion },
            Some(_) => OfferSource::Kept { occasion },
            None => OfferSource::Earlier { occasion },
        };
        (&past.value, source)
    };
    answers.iter().map(sourced).collect()
}
