//! What can go wrong with a pack. Each message is a sentence for the person.

use std::fmt::Display;
use std::path::Path;

pub type Result<T> = std::result::Result<T, PackError>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum PackError {
    /// The pack, or what was asked of it, is not acceptable.
    #[error("{0}")]
    Refused(String),
    #[error("No pack has the id \"{0}\".")]
    NotInstalled(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Storage(String),
}

impl PackError {
    pub(crate) fn reading(path: &Path, cause: impl Display) -> Self {
        Self::Storage(format!("Cannot read {}: {cause}.", path.display()))
    }

    pub(crate) fn writing(path: &Path, cause: impl Display) -> Self {
        Self::Storage(format!("Cannot write {}: {cause}.", path.display()))
    }
}

pub(crate) fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(PackError::Refused(reason.into()))
}
