//! The connection to a shared memory service, and what other agents know.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::QuestionId;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SharedMemoryRequest {
    Open,
    /// Saves nothing, and stores nothing at the service.
    Test {
        draft: AccountDraft,
    },
    Save {
        draft: AccountDraft,
    },
    Disconnect,
    SetQuoting {
        on: bool,
    },
    /// Lets one of the chat's models search what other agents know.
    LetModelSearch {
        provider: String,
        on: bool,
    },
    /// For a form that is on screen. It is searched for once, and a service that fails gives none.
    Quotes {
        id: QuestionId,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum SharedMemoryReply {
    Done,
    Open(SharedMemoryView),
    Quotes(Vec<FieldQuotes>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryApi {
    AgentMemoryServer,
    Redis,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SharedMemoryView {
    Off,
    /// `mcp.json` has a mistake, so nothing is shared.
    Unfit {
        problem: String,
    },
    On {
        api: MemoryApi,
        url: String,
        user: String,
        store: String,
        has_key: bool,
        quotes: bool,
    },
}

#[derive(Clone, Deserialize, TS)]
pub struct AccountDraft {
    pub api: MemoryApi,
    pub url: String,
    pub user: String,
    pub store: String,
    /// `None` keeps the saved key, and an empty one removes it.
    pub key: Option<String>,
}

impl std::fmt::Debug for AccountDraft {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("AccountDraft").field("api", &self.api).finish_non_exhaustive()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct FieldQuotes {
    pub field: usize,
    /// The closest first.
    pub quotes: Vec<Recollection>,
}

/// Something that another agent knows about the person. Anyone with the key can write one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Recollection {
    pub text: String,
    /// Where the service says that it came from.
    pub source: Option<String>,
}
