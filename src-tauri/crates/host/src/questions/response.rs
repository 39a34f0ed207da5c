//! What the person gave, and why it may not have arrived.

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

    pub(super) fn action(&self) -> Action {
        match self {
            Self::Accept { .. } | Self::Opened | Self::Continue => Action::Accept,
            Self::Decline => Action::Decline,
            Self::Cancel => Action::Cancel,
        }
    }

    pub(crate) fn accepts(&self) -> bool {
        self.action() == Action::Accept
    }
}

/// An answer that is not known to have arrived, with the cause.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Miss {
    /// This needs proof: no connection, or a status that refuses the request.
    NotSent(String),
    /// It may have arrived, and the tool may have run.
    Unsure(String),
}

impl Miss {
    pub(crate) fn cause(&self) -> &str {
        let (Self::NotSent(cause) | Self::Unsure(cause)) = self;
        cause
    }
}

/// What will show that the server has an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proof {
    /// The reply to the request that carries it, as in 2026.
    Reply,
    /// The status of the POST that carries it, as in 2025 over HTTP.
    Status,
    /// The server's reply to the call, or its next question, as in 2025 over stdio.
    NextWord,
    /// The reply to a ping that follows it down the pipe, where the call's next word would not come or not be known.
    Ping,
}
