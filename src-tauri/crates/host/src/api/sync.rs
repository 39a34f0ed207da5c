//! Which servers' answers are shared with the person's other computers, and how far that has got.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Each is answered with the [`SyncStatus`] after it.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SyncRequest {
    Status,
    /// Turning it on sends only what is kept from then on.
    Switch {
        server: String,
        on: bool,
    },
    /// Sends the answers that were kept while the server's were not shared.
    SendEarlier {
        server: String,
    },
    /// Returns once the attempt is over.
    SyncNow,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SyncStatus {
    /// `mcp.json` names a service and a user.
    pub has_account: bool,
    /// The entries of `mcp.json` whose memory is on.
    pub servers: Vec<SharedServer>,
    /// When the service's records were last read, since launch.
    pub synced_at: Option<u64>,
    /// Why the last attempt failed.
    pub trouble: Option<String>,
    /// The oldest of the changes that have not arrived.
    pub waiting: Vec<WaitingChange>,
    pub waiting_in_all: usize,
    /// How many changes wait for a user or a service that is no longer the one in use.
    pub waiting_elsewhere: usize,
    /// How many of the service's records failed Midcall's checks.
    pub ignored: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SharedServer {
    pub name: String,
    pub on: bool,
    /// False where a variable hides which program or host it is.
    pub can_share: bool,
    /// How many answers `SendEarlier` would send.
    pub earlier: usize,
    /// Answers were forgotten or replaced, and sharing was turned off before the service heard of it.
    pub has_held_changes: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WaitingChange {
    pub id: String,
    pub server: String,
    pub what: Unsent,
    /// Set where the cause lies with this change alone.
    pub trouble: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Unsent {
    Answer {
        label: String,
        text: String,
    },
    /// So many answers were forgotten or replaced, or are no longer filled in.
    Withdrawal {
        answers: usize,
    },
}
