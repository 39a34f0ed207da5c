//! What a frame asks to have kept for its question, whether a pack or the server supplied its page.

use crate::api::QuestionId;
use crate::{ErrorCode, Host, HostError, Result};

/// `ui/src/panel/KeptState.ts` tells a panel this number.
const LARGEST_STATE: usize = 1024 * 1024;

impl Host {
    /// `state` is JSON text. One that is too large also ends the last, which would no longer match the screen.
    pub(super) fn keep_panel_state(&self, frame: &str, state: Option<String>) -> Result<()> {
        let is_too_large = state.as_ref().is_some_and(|state| state.len() > LARGEST_STATE);
        if let Some((id, revision)) = self.question_in(frame)? {
            self.questions.keep_panel_state(id, revision, if is_too_large { None } else { state });
        }
        if is_too_large {
            return Err(HostError::new(ErrorCode::Invalid, "The state was not kept, because it is over 1 MiB."));
        }
        Ok(())
    }

    pub(super) fn panel_state(&self, frame: &str) -> Result<Option<String>> {
        Ok(self.question_in(frame)?.and_then(|(id, revision)| self.questions.panel_state(id, &revision)))
    }

    /// With the revision of the frame's pack, which is empty for a server's page. A sample is no question.
    fn question_in(&self, frame: &str) -> Result<Option<(QuestionId, String)>> {
        self.panels.question_in(frame).or_else(|_| Ok(self.apps.question_in(frame)?.map(|id| (id, String::new()))))
    }
}
