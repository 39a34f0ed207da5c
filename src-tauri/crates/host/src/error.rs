//! The one error type that leaves the host.

use midcall_form::FieldMessage;
use serde::Serialize;
use ts_rs::TS;

pub type Result<T> = std::result::Result<T, HostError>;

#[derive(Debug, Clone, PartialEq, Serialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct HostError {
    pub code: ErrorCode,
    /// A sentence that names the cause and says what to do.
    pub message: String,
    /// For a form, by property name. For a server's entry, by `name`, `address`, `cwd`, `env`, `headers` or `timeout`.
    pub fields: Vec<FieldMessage>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ErrorCode {
    /// What was entered is wrong; `fields` may say where.
    Invalid,
    /// `mcp.json`, or an entry in it, cannot be read or written.
    Config,
    /// The editor and `mcp.json` have different changes to the same thing; `fields` says where.
    Conflict,
    /// There is no such server.
    UnknownServer,
    /// The question, call or item is not there, or no longer.
    Gone,
    /// The server cannot be reached.
    Connection,
    /// The server needs a sign-in, and has not had it.
    SignIn,
    /// The system refused, as when no browser opens.
    System,
}

impl HostError {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), fields: Vec::new() }
    }

    pub(crate) fn in_fields(fields: Vec<FieldMessage>) -> Self {
        Self { code: ErrorCode::Invalid, message: "Correct the marked fields.".into(), fields }
    }

    pub(crate) fn in_field(field: &str, message: impl Into<String>) -> Self {
        let message = message.into();
        let fields = vec![FieldMessage { field: field.into(), message: message.clone() }];
        Self { code: ErrorCode::Invalid, message, fields }
    }
}
