//! How a command ends. Scripts rely on these numbers.

use midcall_host::{ErrorCode, HostError};

use crate::output;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Unanswered = 3,
    /// The server did not ask what the script expects.
    Unexpected = 4,
    /// A wrapped command cannot be run, or was not found. The numbers are a shell's.
    NotRunnable = 126,
    NotFound = 127,
    /// 128 and the number of the signal.
    #[cfg(unix)]
    HungUp = 129,
    Interrupted = 130,
    #[cfg(unix)]
    Terminated = 143,
}

#[derive(Debug)]
pub(crate) struct Failure {
    status: Status,
    pub(crate) message: String,
}

impl Failure {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::new(Status::Failed, message)
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(Status::Usage, message)
    }

    pub(crate) fn stopped(signal: Status) -> Self {
        Self::new(signal, "Stopped.")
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
        Self::failed(error.to_string())
    }
}
