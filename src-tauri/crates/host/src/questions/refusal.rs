//! Why a server's question is not put to the person.

use serde_json::Value;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("The request cannot be read: {0}.")]
    Unreadable(String),
    #[error("{0}")]
    Unusable(midcall_form::Refusal),
    #[error("The server asked {0} questions at once. The limit is 1,000.")]
    TooManyAtOnce(usize),
    #[error("This server already has 1,000 questions waiting, which is the limit.")]
    QueueIsFull,
}

/// Why a call cannot go on with what its server asked for.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RoundError {
    #[error("Midcall refused the server's question. {0}")]
    Refused(#[from] Refusal),
    #[error("The server said that it needs input, but sent neither a question nor a state.")]
    Empty,
    #[error("The server asked for {0}, which Midcall does not offer.")]
    NotOffered(Value),
    #[error("The server's error -32042 holds a question that is not a link.")]
    NotALink,
    #[error("The tool needs a page to be opened first, and it was not.")]
    PageNotOpened,
}
