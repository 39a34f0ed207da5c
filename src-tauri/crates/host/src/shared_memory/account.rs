//! The account at the memory service, with its variables filled in.

use secrecy::SecretString;
use tokio::sync::watch;
use url::Url;

use super::SharedMemory;
use crate::Result;
use crate::api::MemoryApi;
use crate::config::shared_memory::{AccountEntry, check_store, check_user, parse_url};
use crate::config::variables::expand_text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Api {
    /// The open agent-memory-server.
    Open,
    /// The Redis Agent Memory service.
    Redis { store: String },
}

#[derive(Debug, Clone)]
pub struct Account {
    pub api: Api,
    pub url: Url,
    /// As the person's other agents know them.
    pub user: String,
    pub key: Option<SecretString>,
}

/// Hears when the account has changed in `mcp.json`, and when a test has shown that it works.
pub struct AccountChanges(watch::Receiver<Result<Option<AccountEntry>>>);

impl AccountChanges {
    /// Returns at once if there was a change since the last call.
    pub async fn changed(&mut self) {
        if self.0.changed().await.is_err() {
            std::future::pending().await
        }
    }

    /// Whether there was a change since the last call.
    pub fn take(&mut self) -> bool {
        self.0.borrow_and_update().has_changed()
    }
}

impl SharedMemory {
    /// `None` while there is no account, and then the keyring stays closed.
    pub async fn account(&self) -> Result<Option<Account>> {
        let entry = self.servers.shared_memory.borrow().clone()?;
        let Some(entry) = entry else { return Ok(None) };
        self.fill_in(&entry, None).await.map(Some)
    }

    pub fn account_changes(&self) -> AccountChanges {
        AccountChanges(self.servers.shared_memory.subscribe())
    }

    /// While this is so, asking for the account again would only bring up another prompt.
    pub fn is_keyring_in_trouble(&self) -> bool {
        self.servers.secrets().snapshot().is_some()
    }

    pub(super) async fn fill_in(&self, entry: &AccountEntry, typed_key: Option<&str>) -> Result<Account> {
        let secrets = self.servers.secrets();
        let filled = async |text: &str| expand_text(text, secrets).await.map(|text| text.trim().to_owned());
        let (url, user) = (parse_url(&filled(&entry.url).await?)?, filled(&entry.user).await?);
        check_user(entry.api, &user)?;
        let api = match entry.api {
            MemoryApi::AgentMemoryServer => Api::Open,
            MemoryApi::Redis => {
                let store = filled(&entry.store).await?;
                check_store(&store)?;
                Api::Redis { store }
            }
        };
        let key = match (typed_key, &entry.key) {
            (Some(typed), _) => typed.to_owned(),
            (None, Some(written)) => filled(written).await?,
            (None, None) => String::new(),
        };
        secrets.mask().add(&key);
        Ok(Account { api, url, user, key: if key.is_empty() { None } else { Some(key.into()) } })
    }
}
