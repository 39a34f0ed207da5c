//! What shows that an answer has arrived, and why one may not have.

use crate::net::Fault;

/// An answer that is not known to have arrived, with the cause.
#[derive(Debug, Clone, PartialEq)]
pub enum Miss {
    /// This needs proof: no connection, or a status that refuses the request.
    NotSent(String),
    /// It may have arrived, and the tool may have run.
    Unsure(String),
}

impl Miss {
    /// For an answer on board a request that failed. Whatever is no proof of a refusal leaves doubt.
    pub fn of(fault: &Fault) -> Self {
        match fault {
            Fault::Status { status: 500.., .. } | Fault::ReplyLost | Fault::Other(_) => Self::Unsure(fault.to_string()),
            Fault::Status { .. }
            | Fault::Rpc { .. }
            | Fault::Unreachable(_)
            | Fault::SignIn(_)
            | Fault::Credentials(_)
            | Fault::Refresh(_)
            | Fault::TurnedAway(_) => Self::NotSent(fault.to_string()),
        }
    }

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
