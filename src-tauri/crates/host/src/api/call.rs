//! Calls and their results as watchers see them.

use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::{Protocol, Target};

pub type CallId = u64;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CallView {
    pub id: CallId,
    /// Its place in Activity.
    pub activity: super::ActivityId,
    pub target: Target,
    pub title: String,
    pub arguments: Arc<Vec<ShownArgument>>,
    /// The outside client that made the call.
    pub client: Option<String>,
    /// Milliseconds since the Unix epoch.
    pub started_at: u64,
    pub ended_at: Option<u64>,
    pub state: CallState,
    pub offer: Option<Offer>,
}

/// Enough to tell calls apart: shortened, and with secrets masked.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ShownArgument {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum CallState {
    /// `asking` is true while a question waits for the person.
    Running {
        progress: Option<Progress>,
        asking: bool,
    },
    Done {
        result: Arc<ResultView>,
    },
    Failed {
        message: String,
    },
    Stopped,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Progress {
    pub done: Option<f64>,
    pub total: Option<f64>,
    pub message: Option<String>,
}

/// A way out of a failure that only the person may choose.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Offer {
    /// The tool needs the other protocol era: set the server's `protocol` to `to` and run again.
    SwitchProtocol { to: Protocol },
    /// The reply was lost, so the tool may or may not have run.
    RunAgain,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ResultView {
    pub is_error: bool,
    pub blocks: Vec<Block>,
    /// `structuredContent` as JSON, which is indented unless it has many values.
    pub structured: Option<String>,
    /// The size in bytes of a large result, whose blocks and structure are left out until they are asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub withheld: Option<usize>,
    /// The JSON of the MCP result object as the server sent it.
    #[serde(skip)]
    pub raw: Arc<str>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Block {
    Text {
        text: String,
    },
    /// Text whose MIME type says so.
    Markdown {
        text: String,
    },
    /// Text that is JSON, as written, or a block of a kind that Midcall does not know.
    Json {
        text: String,
    },
    /// `data` is base64.
    Image {
        mime_type: String,
        data: String,
    },
    Audio {
        mime_type: String,
        data: String,
    },
    /// A resource's contents. `body` is `None` for bytes that cannot be shown; `size` counts bytes.
    Resource {
        uri: String,
        mime_type: Option<String>,
        size: usize,
        body: Option<Box<Block>>,
    },
    /// A resource that can be read from the same server.
    ResourceLink {
        uri: String,
        title: String,
        description: Option<String>,
    },
    /// One message of a prompt.
    Message {
        role: String,
        body: Box<Block>,
    },
}

/// The key in a message's `_meta` that names its 2025 task.
pub const RELATED_TASK: &str = "io.modelcontextprotocol/related-task";
