//! The models and agents that the chat can talk to, and the tools that each one has.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ChatApi {
    Openai,
    Anthropic,
    Gemini,
    Ollama,
    AgUi,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProviderView {
    pub name: String,
    /// `None` for an entry that cannot be read. `problem` then says why.
    pub api: Option<ChatApi>,
    pub url: String,
    /// Who gets the conversation: the address without its path, or `None` for this computer.
    pub site: Option<String>,
    pub model: String,
    pub has_key: bool,
    /// The model is asked for values for a tool's form.
    pub proposes: bool,
    /// The model may search shared memory.
    pub searches_memory: bool,
    pub problem: Option<String>,
}

#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProviderDraft {
    pub name: String,
    /// Otherwise it edits the entry of that name.
    pub is_new: bool,
    pub api: ChatApi,
    pub url: String,
    pub model: String,
    /// `None` keeps the entry's key, and an empty one removes it.
    pub key: Option<String>,
}

impl std::fmt::Debug for ProviderDraft {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("ProviderDraft").field("name", &self.name).finish_non_exhaustive()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ToolChoice {
    /// Also those that the server adds later.
    All,
    Only {
        names: Vec<String>,
    },
}

/// An enabled server, as one model or agent has it.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ChatServer {
    pub name: String,
    pub choice: ToolChoice,
    pub tools: Vec<ChatTool>,
    /// Why it offers no tools.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChatTool {
    pub name: String,
    pub title: String,
    pub is_chosen: bool,
    /// It runs without a review.
    pub is_allowed: bool,
}
