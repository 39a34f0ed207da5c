//! Servers found in other apps or in a text.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
    /// The apps' settings for the project in this folder.
    Project {
        project: PathBuf,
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
