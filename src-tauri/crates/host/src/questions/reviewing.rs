//! What a review holds besides its form: the note for a decline, and whether it switched its tool's reviews off.

use midcall_form::{Draft, Review};
use serde_json::Value;

use super::{Kind, Questions, Response, gone};
use crate::api::{QuestionBody, QuestionId, ReviewSetting, ReviewTerms};
use crate::{ErrorCode, HostError, Result};

/// In characters. An AI app may cut a long result short, and the note must arrive whole.
pub(super) const LONGEST_NOTE: usize = 2000;

pub(crate) struct ReviewedTool {
    pub(crate) server: String,
    pub(crate) name: String,
    pub(crate) is_wrapped: bool,
    /// The chat's model or agent that wants to run it.
    pub(crate) provider: Option<String>,
    /// Its own setting before this review switched that off.
    pub(crate) replaced: Option<ReviewSetting>,
}

impl Questions {
    /// Holds the note, as `edit` holds the fields.
    pub(crate) fn set_decline_note(&self, id: QuestionId, typed: String) -> Result<()> {
        let mut queue = self.queue.lock();
        let QuestionBody::Review { note, .. } = &mut queue.get_mut(id).ok_or_else(gone)?.view.body else {
            return Err(no_review());
        };
        *note = typed;
        Ok(())
    }

    pub(crate) fn reviewed_tool(&self, id: QuestionId) -> Result<ReviewedTool> {
        let mut queue = self.queue.lock();
        let open = queue.get_mut(id).ok_or_else(gone)?;
        let (Kind::Review(_), Some(run)) = (&open.question.kind, open.asker.run()) else { return Err(no_review()) };
        if !open.question.terms.can_stop {
            return Err(HostError::new(ErrorCode::Invalid, "The agent decides which of its tools need your approval."));
        }
        Ok(ReviewedTool {
            provider: run.chat().map(|chat| chat.provider.clone()),
            server: run.server.clone(),
            name: run.name.clone(),
            is_wrapped: run.identity.is_some(),
            replaced: open.replaced_review.clone(),
        })
    }

    /// A review that has ended meanwhile has nowhere to show it.
    pub(crate) fn set_replaced_review(&self, id: QuestionId, replaced: Option<ReviewSetting>) {
        let mut queue = self.queue.lock();
        let Some(open) = queue.get_mut(id) else { return };
        if let QuestionBody::Review { has_stopped_reviews, .. } = &mut open.view.body {
            *has_stopped_reviews = replaced.is_some();
        }
        open.replaced_review = replaced;
        queue.show(id);
    }
}

pub(super) fn run_with(review: &Review, terms: ReviewTerms, draft: Draft) -> Result<Response> {
    let content = review.arguments(&draft).map_err(HostError::in_fields)?;
    if !terms.takes_edits && Ok(&content) != review.arguments(&Draft::default()).as_ref() {
        return Err(HostError::new(
            ErrorCode::Invalid,
            "This agent takes no edits. Run the call as it is, or decline it.",
        ));
    }
    Ok(Response::Accept { content, draft })
}

/// A script's edits. One that would be dropped is refused, since it may have been meant as a refusal.
pub(super) fn draft_of(review: &Review, edits: Value) -> Result<Draft> {
    let refuse = |cause: String| HostError::new(ErrorCode::Invalid, cause);
    let Value::Object(edits) = edits else { return Err(refuse("The answer must be an object.".to_owned())) };
    let fields = &review.form().model().fields;
    for (name, value) in &edits {
        let field = fields.iter().position(|field| field.name == *name);
        let field = field.ok_or_else(|| refuse(format!("The call has no argument \"{name}\".")))?;
        review.form().input_for(field, value).ok_or_else(|| refuse(format!("{value} does not fit \"{name}\".")))?;
    }
    Ok(if edits.is_empty() { Draft::default() } else { review.form().draft_from(&edits) })
}

/// A blank note is no note. One that is too long is refused, never shortened.
pub(super) fn decline_with(note: String) -> Result<Response> {
    let length = note.chars().count();
    if length > LONGEST_NOTE {
        let message =
            format!("The note has {length} characters, and the limit is {LONGEST_NOTE}. Shorten it to decline.");
        return Err(HostError::new(ErrorCode::Invalid, message));
    }
    Ok(if note.trim().is_empty() { Response::Decline } else { Response::DeclineWithNote(note) })
}

fn no_review() -> HostError {
    HostError::new(ErrorCode::Invalid, "This question is not a review.")
}
