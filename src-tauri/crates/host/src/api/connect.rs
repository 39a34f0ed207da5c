//! Leading an AI app's servers through Midcall.

use std::collections::BTreeMap;

use midcall_import::DiffLine;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ImportId;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppView {
    pub name: String,
    pub file: String,
    pub installed: bool,
    /// How many of its own servers go through this Midcall.
    pub connected: usize,
    /// It starts plain `midcall gateway`.
    pub has_gateway: bool,
    pub can_undo: bool,
    /// Backups that outlasted their undo, with any secrets in them.
    pub spare_backups: Vec<String>,
    /// Why its main file cannot be read.
    pub error: Option<String>,
}

/// What the person has changed in a preview.
#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct ConnectWishes {
    /// Projects to look in, beside those that the app has on record.
    pub folders: Vec<String>,
    /// By `ConnectServer.key`.
    pub ticks: BTreeMap<String, bool>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConnectPreview {
    pub id: ImportId,
    pub files: Vec<ConnectFile>,
    /// The app reads servers from a file in each project too.
    pub has_projects: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ConnectFile {
    pub path: String,
    /// The project's folder. `None` for a file that counts in every project.
    pub project: Option<String>,
    /// Git tracks it, or it is in a repository and git cannot tell.
    pub tracked: bool,
    /// Why it cannot be read or changed.
    pub error: Option<String>,
    pub servers: Vec<ConnectServer>,
    /// Empty when nothing would change. Secrets are masked.
    pub diff: Vec<DiffLine>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConnectServer {
    pub key: String,
    pub name: String,
    /// The server's own command line or URL, without secrets.
    pub address: String,
    /// The one project that Claude Code keeps it for.
    pub project: Option<String>,
    /// It is plain `midcall gateway`, whether or not the file has that yet.
    pub is_gateway: bool,
    /// It goes through Midcall now.
    pub connected: bool,
    /// It will after the change.
    pub ticked: bool,
    /// The tick cannot change, and the first note says why.
    pub fixed: bool,
    pub notes: Vec<String>,
}
