//! Each server's live log, and what else its author needs. Secrets are masked in all of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum AuthorRequest {
    /// The lines whose id is above `after`.
    ReadServerLog {
        server: String,
        after: u64,
    },
    /// Sets the entry's `watch`.
    WatchServer {
        server: String,
        enabled: bool,
    },
    /// Has the person pick a folder, which becomes the entry's `watchPaths`.
    ChooseWatchedFolder {
        server: String,
    },
    ClearServerLog {
        server: String,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum AuthorReply {
    Done,
    ReadServerLog(ServerLogPage),
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WatchView {
    /// Each a file, or a phrase such as "*.py in /srv/tool and its subfolders".
    pub watched: Vec<String>,
    /// Why less is watched than the person may expect.
    pub warning: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerLogPage {
    /// Oldest first.
    pub lines: Vec<ServerLogLine>,
    /// The id of the oldest line that is still kept, for each kind that has any.
    pub kept_from: BTreeMap<ServerLogKind, u64>,
    /// Older lines have made room for newer ones.
    pub has_lost_lines: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ServerLogLine {
    /// Counts up from 1, across all servers.
    pub id: u64,
    pub at: u64,
    pub kind: ServerLogKind,
    /// A message's level, such as `warning`.
    pub level: Option<String>,
    /// The name that a message gives for its source.
    pub logger: Option<String>,
    /// It may be empty, and a message may have several lines. One that was cut ends with `…`.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ServerLogKind {
    Stderr,
    /// A line on stdout that is no frame.
    Stdout,
    /// The `data` of a `notifications/message`.
    Message,
    /// A frame from Midcall.
    Sent,
    /// A frame from the server.
    Received,
    /// Midcall's own line, such as why the server was restarted.
    Status,
}
