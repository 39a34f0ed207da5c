//! The gateway's clients and settings, as the UI sees them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ServerState;

/// An outside app that is connected to the gateway.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ClientView {
    pub id: u64,
    /// What it calls itself. Nothing vouches for that.
    pub name: String,
    pub version: Option<String>,
    pub protocol: String,
    /// Its project, if it has one.
    pub folder: Option<String>,
    /// The one entry that it asked for by name.
    pub server: Option<String>,
    pub connected_at: u64,
}

/// The outside client behind a question.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuestionClient {
    pub name: String,
    /// The path of its project.
    pub folder: Option<String>,
    /// The client was told to come back later. An answer still takes effect.
    pub moved_on: bool,
    /// Set when it is Midcall's own chat.
    pub chat: Option<super::QuestionChat>,
}

/// What a client's config needs in order to start the gateway on this profile.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct GatewayEntry {
    pub command: String,
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(as = "Option<BTreeMap<String, String>>", optional)]
    pub env: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct GatewaySettings {
    pub entry: GatewayEntry,
    /// Why clients cannot connect, if they cannot.
    pub problem: Option<String>,
    pub servers: Vec<OfferedServer>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct OfferedServer {
    pub name: String,
    pub offered: bool,
    /// Why its `review` key cannot be read. Its tools fail until that is mended.
    pub problem: Option<String>,
    pub folders: Vec<FolderServer>,
    pub tools: Vec<ToolReview>,
}

/// An entry's server in an AI app's folder.
#[derive(Debug, Clone, Serialize, TS)]
pub struct FolderServer {
    pub folder: String,
    pub state: ServerState,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolReview {
    pub name: String,
    pub title: String,
    pub destructive: bool,
    pub arguments: Vec<String>,
    pub setting: ReviewSetting,
    /// Whether [`ReviewSetting::Default`] means a review for this tool.
    pub reviewed_by_default: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ReviewSetting {
    /// The entry's `"*"`, or else a review only for a tool that is destructive or has a marked argument.
    Default,
    Never,
    /// `first` are the arguments to show first.
    Always {
        first: Vec<MarkedArgument>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct MarkedArgument {
    pub name: String,
    pub prompt: Option<String>,
}
