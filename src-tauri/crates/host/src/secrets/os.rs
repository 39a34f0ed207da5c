//! The operating system's keyring, as plain named entries.

use std::sync::Arc;

use keyring_core::{CredentialStore, Entry, Error};

use super::KeyringError;
use super::format::Store;

pub(super) struct OsStore {
    service: String,
    store: Option<Arc<CredentialStore>>,
}

impl OsStore {
    /// Connects on first use.
    pub(super) fn new(service: String) -> Self {
        Self { service, store: None }
    }

    /// Gives `None` when there is no such entry.
    fn with_entry<T>(
        &mut self,
        name: &str,
        action: impl Fn(&Entry) -> keyring_core::Result<T>,
    ) -> Result<Option<T>, KeyringError> {
        loop {
            let (store, is_new) = match self.store.take() {
                Some(store) => (store, false),
                None => (platform::open().ok_or(KeyringError::Missing)?, true),
            };
            let found = match store.build(&self.service, name, None).and_then(|entry| action(&entry)) {
                Ok(value) => Some(value),
                Err(Error::NoEntry) => None,
                Err(Error::Ambiguous(_)) => {
                    let fault = "is there more than once. Delete the copies in your keyring manager";
                    return Err(KeyringError::Unreadable { key: name.to_owned(), fault });
                }
                Err(error) => match platform::explain(&error) {
                    // A second try would show the unlock prompt that was just dismissed.
                    KeyringError::Locked => return Err(KeyringError::Locked),
                    error if is_new => return Err(error),
                    // A daemon that restarted has forgotten this connection.
                    _ => continue,
                },
            };
            self.store = Some(store);
            return Ok(found);
        }
    }
}

impl Store for OsStore {
    fn get(&mut self, name: &str) -> Result<Option<Vec<u8>>, KeyringError> {
        self.with_entry(name, Entry::get_secret)
    }

    fn set(&mut self, name: &str, value: &[u8]) -> Result<(), KeyringError> {
        self.with_entry(name, |entry| entry.set_secret(value))?.ok_or(KeyringError::Missing)
    }

    fn delete(&mut self, name: &str) -> Result<(), KeyringError> {
        self.with_entry(name, Entry::delete_credential).map(drop)
    }
}

#[cfg(not(any(windows, target_os = "macos")))]
mod platform {
    use secret_service::Error as ServiceError;

    use super::{Arc, CredentialStore, Error, KeyringError};

    /// `keyring` connects once in a process's life, so every later connection is built here.
    pub(super) fn open() -> Option<Arc<CredentialStore>> {
        let first = keyring::Entry::store_status().as_ref().ok().and_then(|()| keyring_core::unset_default_store());
        first.or_else(|| Some(zbus_secret_service_keyring_store::Store::new().ok()?))
    }

    pub(super) fn explain(error: &Error) -> KeyringError {
        let (Error::NoStorageAccess(cause) | Error::PlatformFailure(cause)) = error else {
            return KeyringError::Failed(error.to_string());
        };
        match cause.downcast_ref() {
            Some(ServiceError::Locked | ServiceError::Prompt) => KeyringError::Locked,
            // `NoResult` is a daemon with no default keyring in it.
            Some(ServiceError::NoResult | ServiceError::Unavailable) => KeyringError::Missing,
            _ if cause.to_string().contains("IsLocked") => KeyringError::Locked,
            _ => KeyringError::Failed(cause.to_string()),
        }
    }
}

#[cfg(any(windows, target_os = "macos"))]
mod platform {
    use super::{Arc, CredentialStore, Error, KeyringError};

    /// These stores hold no connection that could go stale.
    pub(super) fn open() -> Option<Arc<CredentialStore>> {
        keyring::Entry::store_status().as_ref().ok().and_then(|()| keyring_core::get_default_store())
    }

    pub(super) fn explain(error: &Error) -> KeyringError {
        match error {
            Error::NoStorageAccess(_) if cfg!(windows) => KeyringError::Missing,
            Error::NoStorageAccess(_) => KeyringError::Locked,
            _ => KeyringError::Failed(error.to_string()),
        }
    }
}
