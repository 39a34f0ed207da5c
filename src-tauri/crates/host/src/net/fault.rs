//! Why a request got no result, sorted by what can be done about it.

use std::error::Error;
use std::io;
use std::time::Duration;

use serde_json::Value;

use super::Challenge;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Fault {
    #[error("{message} (error {code})")]
    Rpc { code: i32, message: String, data: Value },
    /// Nothing was sent.
    #[error("{0}")]
    Unreachable(String),
    #[error("The server answered HTTP {status}{detail}.{}", retry_after.map(asks_to_wait).unwrap_or_default())]
    Status { status: u16, detail: String, retry_after: Option<Duration> },
    /// The server did nothing, so the request can be repeated after a sign-in.
    #[error("{0}")]
    SignIn(Challenge),
    /// No token can be had, as when the keyring is locked. The server did nothing.
    #[error("{0}")]
    Credentials(String),
    /// The token is spent, and its issuer is out of reach. That is no sign-out.
    #[error("The sign-in cannot be renewed just now. {0}")]
    Refresh(String),
    /// The server did nothing, and the same request would fare no better.
    #[error("{0}")]
    TurnedAway(String),
    /// The request went out, so the server may have acted on it.
    #[error("The connection broke before the server replied.")]
    ReplyLost,
    #[error("{0}")]
    Other(String),
}

impl Fault {
    pub(crate) const FORGOTTEN_SESSION: &str = "The server no longer knows this session.";

    /// Whether it comes from an outage or from load, so that a later request may work.
    pub(crate) fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::ReplyLost | Self::Unreachable(_) | Self::Refresh(_) | Self::Status { status: 408 | 429 | 500.., .. }
        )
    }

    /// How long the server wants to be left alone.
    pub(crate) fn retry_after(&self) -> Option<Duration> {
        if let Self::Status { retry_after, .. } = self { *retry_after } else { None }
    }
}

fn asks_to_wait(time: Duration) -> String {
    format!(" It asks to wait {} s.", time.as_secs())
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let causes = || std::iter::successors(Some(&error as &(dyn Error + 'static)), |error| (*error).source());
        let cause = causes().last().map(ToString::to_string).unwrap_or_default();
        // The rest of the URL can hold a key.
        let origin = error.url().map(|url| url.origin().ascii_serialization()).unwrap_or_else(|| "The server".into());
        if error.is_connect() {
            Self::Unreachable(format!("{origin} cannot be reached: {cause}."))
        } else if error.is_redirect() || error.is_builder() {
            Self::Other(format!("The request to {origin} failed: {cause}."))
        } else if error.is_decode() && causes().filter_map(|cause| cause.downcast_ref()).any(is_bad_data) {
            Self::Other(format!("The reply cannot be decompressed or decoded: {cause}."))
        } else {
            Self::ReplyLost
        }
    }
}

fn is_bad_data(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput)
}
