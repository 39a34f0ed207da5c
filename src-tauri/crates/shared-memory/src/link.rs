//! The service that `mcp.json` names at this moment.

use std::sync::Arc;

use midcall_host::Result;
use midcall_host::shared_memory::{AccountChanges, SharedMemory};
use tokio::sync::Mutex;

use crate::service::{self, Account, Service};

#[derive(Clone)]
pub struct Connected {
    pub account: Account,
    pub service: Arc<dyn Service>,
}

#[derive(Clone)]
pub struct Link {
    host: SharedMemory,
    held: Arc<Mutex<Held>>,
}

struct Held {
    changes: AccountChanges,
    outcome: Option<Result<Option<Connected>>>,
}

impl Link {
    pub fn new(host: SharedMemory) -> Self {
        Self { held: Arc::new(Mutex::new(Held { changes: host.account_changes(), outcome: None })), host }
    }

    /// `None` without an account. The error is a mistake in the setting, or a key that cannot be had.
    ///
    /// It sends nothing, and opens the keyring once for each account.
    pub async fn current(&self) -> Result<Option<Connected>> {
        let mut held = self.held.lock().await;
        if matches!(held.outcome, Some(Err(_))) && !self.host.is_keyring_in_trouble() {
            held.outcome = None;
        }
        // The account can change while the keyring waits for a password.
        loop {
            if held.changes.take() {
                held.outcome = None;
            }
            match &held.outcome {
                Some(outcome) => return outcome.clone(),
                None => held.outcome = Some(self.connect().await),
            }
        }
    }

    /// After each change, [`Self::current`] has the new account.
    pub fn changes(&self) -> AccountChanges {
        self.host.account_changes()
    }

    async fn connect(&self) -> Result<Option<Connected>> {
        let Some(account) = self.host.account().await? else { return Ok(None) };
        Ok(Some(Connected { service: service::connect(account.clone())?, account }))
    }
}
