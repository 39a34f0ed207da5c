//! Whose records these are. Each row of `shared` belongs to one account, and is never sent to another.

use serde_json::json;
use url::Url;

use crate::config::shared_memory::{AccountEntry, parse_url};
use crate::config::variables::expand_at_once;
use crate::text::digest;

/// One user at one service. A new key does not make a new account.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AccountId {
    pub(super) digest: String,
    pub(super) user: String,
}

impl AccountId {
    /// `store` is empty for the open server.
    pub fn new(url: &Url, store: &str, user: &str) -> Self {
        let parts = json!([url.as_str().trim_end_matches('/'), store, user]);
        Self { digest: digest(parts.to_string()), user: user.to_owned() }
    }

    /// `None` where it takes the keyring or the login shell to tell.
    pub(super) fn of(entry: &AccountEntry) -> Option<Self> {
        let [url, store, user] = [&entry.url, &entry.store, &entry.user].map(|text| expand_at_once(text));
        Some(Self::new(&parse_url(url?.trim()).ok()?, store?.trim(), user?.trim()))
    }
}
