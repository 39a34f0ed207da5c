//! Why a text cannot be imported, or a file not changed.

pub type Result<T> = std::result::Result<T, ImportError>;

/// A sentence for the person, or a clause where a function says so.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct ImportError(String);

impl ImportError {
    /// Without its full stop.
    pub(crate) fn clause(&self) -> &str {
        self.0.trim_end_matches('.')
    }
}

impl From<String> for ImportError {
    fn from(words: String) -> Self {
        Self(words)
    }
}

impl From<&str> for ImportError {
    fn from(words: &str) -> Self {
        Self(words.to_owned())
    }
}

impl From<ImportError> for String {
    fn from(error: ImportError) -> Self {
        error.0
    }
}
