//! What a review holds besides its form: the note for a decline, and whether it switched its tool's reviews off.

use super::{Kind, Questions, Response, gone};
use crate::api::{QuestionBody, QuestionId, ReviewSetting};
use crate::{ErrorCode, HostError, Result};

/// In characters. An AI app may cut a long result short, and the note must arrive whole.
pub(super) const LONGEST_NOTE: usize = 2000;

pub(crate) struct ReviewedTool {
    pub(crate) server: String,
    pub(crate) name: String,
    pub(crate) is_wrapped: bool,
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
        Ok(ReviewedTool {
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
