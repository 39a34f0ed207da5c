//! The keyring's state, as the UI sees it.

use serde::Serialize;
use ts_rs::TS;

/// Why the keyring cannot be used. There is none until a secret is needed.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KeyringTrouble {
    /// Names the state and says what to do.
    pub message: String,
    /// The keys of the secrets that are held in memory only, and are lost on quitting.
    pub in_memory: Vec<String>,
}
