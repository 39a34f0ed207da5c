//! How a command ends. Scripts rely on these numbers.

use std::process::ExitCode;

use midcall_host::{ErrorCode, HostError};

use crate::output;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Done,
    Failed,
    Usage,
    Unanswered,
    /// A wrapped command cannot be run, or was not found. The numbers are a shell's.
    NotRunnable,
    NotFound,
    /// Ended by the signal with this number.
    Signal(u8),
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Done => 0,
            Status::Failed => 1,
            Status::Usage => 2,
            Status::Unanswered => 3,
            Status::NotRunnable => 126,
            Status::NotFound => 127,
            Status::Signal(number) => 128 + number,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    pub(crate) const SIGINT: u8 = 2;

    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(Status::Usage, message)
    }

    pub(crate) fn signal(number: u8) -> Self {
        Self::new(Status::Signal(number), "Stopped.")
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    /// Says what went wrong on stderr.
    pub(crate) fn report(self) -> Status {
        output::note(&format!("midcall: {}", self.message));
        self.status
    }
}

impl From<HostError> for Failure {
    fn from(error: HostError) -> Self {
        let status = match error.code {
            ErrorCode::Config | ErrorCode::Conflict | ErrorCode::UnknownServer | ErrorCode::Invalid => Status::Usage,
            _ => Status::Failed,
        };
        let details = error.fields.iter().filter(|field| field.message != error.message);
        Self::new(status, format!("{}{}", error.message, output::by_field(details)))
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::new(Status::Failed, error.to_string())
    }
}
