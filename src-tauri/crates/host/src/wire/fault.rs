//! Why a request got no result, sorted by what can be done about it.

use std::error::Error;

use rmcp::ServiceError;
use rmcp::model::ErrorData;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use serde_json::Value;

use crate::auth::Challenge;
use crate::questions::Miss;

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{message} (error {code})")]
    Rpc { code: i32, message: String, data: Value },
    /// Nothing was sent.
    #[error("{0}")]
    Unreachable(String),
    #[error("The server answered HTTP {status}{detail}.")]
    Status { status: u16, detail: String },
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
    /// What it means for an answer that the request carried. Whatever is no proof of a refusal leaves doubt.
    pub(crate) fn miss(&self) -> Miss {
        match self {
            Self::Status { status: 500.., .. } | Self::ReplyLost | Self::Other(_) => Miss::Unsure(self.to_string()),
            Self::Status { .. }
            | Self::Rpc { .. }
            | Self::Unreachable(_)
            | Self::SignIn(_)
            | Self::Credentials(_)
            | Self::Refresh(_)
            | Self::TurnedAway(_) => Miss::NotSent(self.to_string()),
        }
    }

    /// Whether it comes from an outage or from load, so that a later request may work.
    pub(crate) fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::ReplyLost | Self::Unreachable(_) | Self::Refresh(_) | Self::Status { status: 408 | 429 | 500.., .. }
        )
    }

    pub(super) fn of_transport(error: &(dyn Error + 'static)) -> Self {
        match error.downcast_ref::<StreamableHttpError<Self>>() {
            Some(StreamableHttpError::Client(fault)) => fault.clone(),
            Some(StreamableHttpError::SessionExpired) => {
                Self::TurnedAway("The server no longer knows this session.".into())
            }
            Some(StreamableHttpError::ControlRequestTimeout | StreamableHttpError::SessionRecoveryTimeout) => {
                Self::ReplyLost
            }
            None if error.is::<std::io::Error>() => Self::ReplyLost,
            _ => Self::Other(format!("The message could not be sent: {error}.")),
        }
    }
}

/// rmcp makes these errors up for a request whose stream or session has ended. The server said nothing.
pub(super) fn is_made_up(error: &ErrorData) -> bool {
    matches!(
        &*error.message,
        "streamable HTTP response stream closed before its final response"
            | "streamable HTTP session was re-initialized before the response arrived"
            | "Session expired (HTTP 404)"
    )
}

impl From<ErrorData> for Fault {
    fn from(error: ErrorData) -> Self {
        if is_made_up(&error) {
            return Self::ReplyLost;
        }
        Self::Rpc { code: error.code.0, message: error.message.into_owned(), data: error.data.unwrap_or_default() }
    }
}

impl From<DynamicTransportError> for Fault {
    fn from(error: DynamicTransportError) -> Self {
        Self::of_transport(error.error.as_ref())
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => error.into(),
            ServiceError::TransportSend(error) => error.into(),
            ServiceError::TransportClosed => Self::ReplyLost,
            other => Self::Other(format!("The request failed: {other}.")),
        }
    }
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let cause = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source()).last();
        let cause = cause.map(ToString::to_string).unwrap_or_default();
        // The rest of the URL can hold a key.
        let origin = error.url().map(|url| url.origin().ascii_serialization()).unwrap_or_else(|| "The server".into());
        if error.is_connect() {
            Self::Unreachable(format!("{origin} cannot be reached: {cause}."))
        } else if error.is_redirect() || error.is_builder() {
            Self::Other(format!("The request to {origin} failed: {cause}."))
        } else {
            Self::ReplyLost
        }
    }
}
