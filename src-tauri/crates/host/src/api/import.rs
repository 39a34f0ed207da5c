//! Servers found in other apps or in a text, and connecting those apps to the gateway.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Approval;

/// Names what was read. The entries stay in the host, since they may hold secrets.
pub type ImportId = u64;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ImportSource {
    /// The settings of every known app.
    Apps,
    Text {
        text: String,
    },
    /// A file that was dropped or chosen. A window learns its name, but not its folder.
    File {
        name: String,
        base64: String,
    },
    /// As `Apps`, and the apps' settings for the project in this folder.
    #[ts(skip)]
    #[serde(skip)]
    AppsAndProject {
        project: PathBuf,
    },
    #[ts(skip)]
    #[serde(skip)]
    Bytes {
        bytes: Vec<u8>,
        file: Option<PathBuf>,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ImportView {
    pub id: ImportId,
    pub sources: Vec<SourceView>,
    /// There is nothing to ask or explain, so `readServers` takes the same text to the editor.
    pub plain: bool,
}

#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct SourceView {
    pub app: Option<String>,
    pub file: Option<String>,
    /// Why an app's file cannot be read.
    pub error: Option<String>,
    pub servers: Vec<FoundServer>,
    pub skipped: Vec<SkippedServer>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct FoundServer {
    /// Picks it, among all sources of one import.
    pub key: usize,
    /// The name that it gets here.
    pub name: String,
    /// The command line or the URL, without secrets.
    pub address: String,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SkippedServer {
    pub name: String,
    pub reason: String,
}

/// Another app, as far as the gateway goes.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppView {
    pub name: String,
    pub file: String,
    pub installed: bool,
    /// Its settings start this Midcall's gateway.
    pub connected: bool,
    pub can_undo: bool,
    /// Why its file cannot be read.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ConnectPreview {
    pub id: ImportId,
    /// Empty when nothing would change. Secrets are masked.
    pub diff: Vec<DiffLine>,
    pub moving: Vec<FoundServer>,
    pub staying: Vec<SkippedServer>,
    pub approvals: Vec<Approval>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct DiffLine {
    pub sign: DiffSign,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DiffSign {
    Same,
    Added,
    Removed,
    Gap,
}
