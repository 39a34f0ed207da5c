//! What saving an entry would do, as it is shown beforehand.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

/// The values that the person has marked as secret or as not, by [`EntryValue::key`].
pub type Switches = BTreeMap<String, bool>;

#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SavePreview {
    pub approvals: Vec<Approval>,
    pub values: Vec<EntryValue>,
    pub named_secrets: Vec<NamedSecret>,
}

/// A command as it would run, with control and bidi characters made visible.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Approval {
    pub server: String,
    pub command: String,
    pub cwd: Option<String>,
    /// `NAME=value` lines, secret values masked.
    pub env: Vec<String>,
    /// Says that the program is not installed, and how to get it.
    pub missing: Option<String>,
    pub token: String,
}

/// A variable, a header, an argument or a URL's path, or a secret inside one of those.
#[derive(Debug, Clone, Serialize, TS)]
pub struct EntryValue {
    pub server: String,
    pub key: String,
    pub label: String,
    /// With a mask for what goes to the keyring.
    pub shown: String,
    /// It goes to the keyring. Otherwise it stays in `mcp.json`.
    pub secret: bool,
    /// The variable or header, if this is the whole value of one.
    pub row: Option<String>,
}

/// A `${secret:…}` that has no row of its own to be replaced in.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NamedSecret {
    pub server: String,
    pub name: String,
    pub label: String,
    pub also_used_by: Vec<String>,
}
