//! Values that a chat's model proposes for a form. They are only ever offers.

use std::sync::Arc;

use midcall_form::{Form, Nature};
use serde_json::{Map, Value, json};

use super::open::Open;
use super::{Kind, Question, Questions};
use crate::api::{OfferSource, OfferedValue, QuestionId, Recall};
use crate::secrets::{HIDDEN, without_tokens};
use crate::text::shorten;

/// A longer form would not fit a small model's context.
const MOST_FIELDS: usize = 50;
const SHOWN_LENGTH: usize = 200;

/// What a model may know of a form.
pub struct Blanks {
    pub message: String,
    /// The schema of each field, by name.
    pub fields: Map<String, Value>,
}

impl Questions {
    pub(crate) fn blanks(&self, id: QuestionId) -> Option<Blanks> {
        let question = self.queue.lock().get_mut(id)?.question.clone();
        let (form, open) = open_fields(&question)?;
        let describe = |field: usize| {
            let mut schema = form.definition(field);
            // A form that is asked again has the person's last answer there.
            schema.as_object_mut().into_iter().for_each(|keywords| keywords.retain(|keyword, _| keyword != "default"));
            (form.model().fields[field].name.clone(), schema)
        };
        let fields: Map<String, Value> = open.into_iter().map(describe).collect();
        if fields.is_empty() { None } else { Some(Blanks { message: question.message.clone(), fields }) }
    }

    pub(crate) fn propose(&self, id: QuestionId, by: &str, values: &Map<String, Value>) {
        let Some(question) = self.queue.lock().get_mut(id).map(|open| open.question.clone()) else { return };
        let Some((form, open)) = open_fields(&question) else { return };
        let offer = |field: usize| {
            let value = values.get(&form.model().fields[field].name).filter(|value| is_worth_offering(value))?;
            let (input, text) = (form.input_for(field, value)?, shorten(&form.describe(field, value), SHOWN_LENGTH));
            let source = OfferSource::Model { name: by.to_owned() };
            Some(OfferedValue { field, input, text, source, on_focus: false, best: false })
        };
        let proposals = open.into_iter().filter_map(offer).collect();
        let mut queue = self.queue.lock();
        let Some(open) = queue.get_mut(id) else { return };
        open.proposals = proposals;
        let memory = open.view.memory.clone();
        queue.set_memory(id, memory);
    }
}

/// Any checkbox or choice of two may give consent, in any language, so a model is not asked about those.
fn open_fields(question: &Question) -> Option<(&Form, Vec<usize>)> {
    let Kind::Form(form) = &question.kind else { return None };
    let is_open = |nature: &Nature| !(nature.secret || nature.confirmation || nature.may_consent);
    let open = question.natures.iter().enumerate().filter(|(_, nature)| is_open(nature));
    Some((form, open.map(|(field, _)| field).take(MOST_FIELDS).collect()))
}

fn is_worth_offering(value: &Value) -> bool {
    let text = value.to_string();
    let is_empty = [json!(null), json!(""), json!([]), json!({})].contains(value);
    !is_empty && !text.contains(HIDDEN) && without_tokens(&text) == text
}

impl Open {
    /// What was just said counts for more than an earlier answer, and for less than an argument of the call.
    pub(super) fn with_proposals(&self, memory: Option<Arc<Recall>>) -> Option<Arc<Recall>> {
        let Some(form) = self.question.form().filter(|_| !self.proposals.is_empty()) else { return memory };
        let mut recall = memory.as_deref().cloned().unwrap_or_default();
        recall.offers.retain(|offer| !matches!(offer.source, OfferSource::Model { .. }));
        for proposal in &self.proposals {
            let field = proposal.field;
            let known = recall.known.iter_mut().find(|known| known.field == field);
            let shown = known.as_ref().map(|known| &known.input).or(form.model().fields[field].initial.as_ref());
            let arguments = || recall.offers.iter().filter(|offer| offer.field == field && offer.source.is_argument());
            if shown == Some(&proposal.input) || arguments().any(|offer| offer.input == proposal.input) {
                continue;
            }
            let best = known.is_none() && arguments().next().is_none();
            // A remembered value that the conversation speaks against must be in view.
            known.into_iter().for_each(|known| known.folds = false);
            recall.offers.retain(|offer| offer.field != field || offer.input != proposal.input);
            if best {
                recall.offers.iter_mut().filter(|offer| offer.field == field).for_each(|offer| offer.best = false);
            }
            let is_before =
                |offer: &OfferedValue| offer.field < field || offer.field == field && offer.source.is_argument();
            let place = recall.offers.partition_point(is_before);
            recall.offers.insert(place, OfferedValue { best, ..proposal.clone() });
        }
        Some(Arc::new(recall))
    }
}
