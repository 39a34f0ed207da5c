//! Why a secret could not be read or written. None of these means that it is absent.

use crate::{ErrorCode, HostError};

const WHERE_TO_GET_ONE: &str = if cfg!(any(windows, target_os = "macos")) {
    "Sign in to this computer's desktop"
} else {
    "Start one, such as GNOME Keyring, KWallet or KeePassXC"
};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum KeyringError {
    #[error("The keyring is locked. Unlock it, then try again.")]
    Locked,
    #[error("No keyring is available. {WHERE_TO_GET_ONE}, then try again.")]
    Missing,
    #[error("The keyring is not answering and may be locked. Look for its unlock prompt, or try again.")]
    Silent,
    #[error("The keyring failed ({0}). Check that it is running and unlocked, then try again.")]
    Failed(String),
    /// The keyring works, but this one value is unusable.
    #[error("The keyring's entry \"{key}\" {fault}.")]
    Unreadable { key: String, fault: &'static str },
}

impl From<KeyringError> for HostError {
    fn from(error: KeyringError) -> Self {
        Self::new(ErrorCode::System, error.to_string())
    }
}
