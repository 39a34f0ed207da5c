//! Servers that other apps run through `midcall wrap`, as Settings sees them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Protocol, ReviewSetting, ToolReview};

#[derive(Debug, Clone, Serialize, TS)]
pub struct WrappedServer {
    pub name: String,
    /// Its command line, if it has connected since launch. The same goes for its tools.
    pub address: Option<String>,
    pub tools: Vec<ToolReview>,
    pub uses: Vec<WrappedUse>,
    pub memory: bool,
    pub protocol: Protocol,
    /// Why its settings cannot be read.
    pub problem: Option<String>,
}

/// An AI app that is running the server now.
#[derive(Debug, Clone, Serialize, TS)]
pub struct WrappedUse {
    pub app: String,
    pub folder: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum WrappedChange {
    Review { tool: String, setting: ReviewSetting },
    Memory { on: bool },
    Protocol { protocol: Protocol },
}
