//! rmcp's errors as [`Fault`]s.

use std::error::Error;

use rmcp::ServiceError;
use rmcp::model::ErrorData;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

use crate::net::Fault;

impl Fault {
    pub(super) fn of_transport(error: &(dyn Error + 'static)) -> Self {
        match error.downcast_ref::<StreamableHttpError<Self>>() {
            Some(StreamableHttpError::Client(fault)) => fault.clone(),
            Some(StreamableHttpError::SessionExpired) => Self::TurnedAway(Self::FORGOTTEN_SESSION.into()),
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
