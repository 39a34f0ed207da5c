//! What the person gave to a question.

use midcall_form::Draft;
use serde_json::{Map, Value, json};

use crate::api::Action;

#[derive(Debug, Clone)]
pub(crate) enum Response {
    Accept {
        content: Map<String, Value>,
        draft: Draft,
    },
    /// The person consented to a link. The question stays until they are done on the page.
    Opened,
    Continue,
    Decline,
    /// Only a review has it. The note is for the model, and never reaches a server.
    DeclineWithNote(String),
    Cancel,
}

impl Response {
    /// The `ElicitResult` for the server.
    pub(crate) fn to_result(&self) -> Value {
        match self {
            Self::Accept { content, .. } => json!({ "action": "accept", "content": content }),
            other => json!({ "action": other.action() }),
        }
    }

    pub(crate) fn action(&self) -> Action {
        match self {
            Self::Accept { .. } | Self::Opened | Self::Continue => Action::Accept,
            Self::Decline | Self::DeclineWithNote(_) => Action::Decline,
            Self::Cancel => Action::Cancel,
        }
    }

    pub(crate) fn into_note(self) -> Option<String> {
        if let Self::DeclineWithNote(note) = self { Some(note) } else { None }
    }

    pub(crate) fn accepts(&self) -> bool {
        self.action() == Action::Accept
    }
}
