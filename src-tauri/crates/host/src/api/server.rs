//! Servers, their entries and what they offer, as the UI sees them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{SignInDraft, SignInState, Switches};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ConfigView {
    pub path: String,
    /// Why the file cannot be read, with its line. The last good servers go on, and edits are refused.
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerView {
    pub name: String,
    /// The command line or the URL, without secrets.
    pub address: String,
    pub is_remote: bool,
    pub state: ServerState,
    /// `None` for a server that has shown no sign of using sign-in.
    pub sign_in: Option<SignInState>,
    pub demo: Option<Demo>,
    /// `None` unless it is restarted when its files change.
    pub watch: Option<super::WatchView>,
}

/// Which of the built-in demos a server is, whatever its name.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Demo {
    Tools,
    SignIn,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ServerState {
    Disabled,
    Connecting,
    /// It connects by itself once the person has signed in.
    NeedsSignIn,
    /// Its command holds a relative path, and it starts once the person has said which folder that is in.
    NeedsFolder {
        cause: String,
    },
    Connected {
        /// The negotiated revision, such as `2025-11-25`.
        protocol: String,
        /// What the server calls itself, with its version.
        product: Option<String>,
    },
    Failed {
        cause: String,
        step: ConnectionStep,
        /// What to try next.
        advice: String,
        stderr: Vec<String>,
        /// When Midcall tries again by itself, in milliseconds since the Unix epoch.
        retry_at: Option<u64>,
    },
}

/// Where on the way to a server something went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ConnectionStep {
    Address,
    Protocol,
    SignIn,
    Lists,
}

/// The `protocol` key of an entry.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Protocol {
    #[default]
    #[serde(rename = "auto")]
    Auto,
    #[serde(rename = "2026-07-28")]
    V2026,
    #[serde(rename = "2025-11-25")]
    V2025,
    #[serde(rename = "2025-06-18")]
    June2025,
    #[serde(rename = "2025-03-26")]
    March2025,
    #[serde(rename = "2024-11-05")]
    November2024,
}

impl Protocol {
    pub const CHOICES: &str = "auto, 2026-07-28, 2025-11-25, 2025-06-18, 2025-03-26 or 2024-11-05";
}

/// An entry as the settings screen edits it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerDraft {
    pub name: String,
    pub address: AddressDraft,
    pub protocol: Protocol,
    /// Seconds, as typed. Empty means the default.
    pub timeout: String,
    /// `None` leaves the entry's `oauth` as it is.
    #[serde(default)]
    pub sign_in: Option<SignInDraft>,
    /// The other keys of a pasted entry, as JSON text. The UI passes it back untouched.
    pub other_keys: Option<String>,
    /// The saved entry as it was when the editor opened it, as JSON text. The UI passes it back untouched.
    pub opened: Option<String>,
    #[serde(default)]
    pub switches: Switches,
    /// New values for the `${secret:…}` that it names. An empty one changes nothing.
    #[serde(default)]
    pub secret_values: BTreeMap<String, String>,
}

impl ServerDraft {
    pub(crate) fn new(name: &str, address: AddressDraft) -> Self {
        let (protocol, timeout, sign_in, other_keys, opened, switches, secret_values) = Default::default();
        Self { name: name.to_owned(), address, protocol, timeout, sign_in, other_keys, opened, switches, secret_values }
    }
}

/// One side of a conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Version {
    Editor,
    File,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum AddressDraft {
    Command { command_line: String, cwd: String, env: Vec<Pair> },
    Url { url: String, headers: Vec<Pair> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Pair {
    pub name: String,
    pub value: String,
    /// Saving moves the value to the keyring. One that is already there shows only as `${secret:NAME}`.
    pub secret: bool,
    /// The name of the secret that Midcall made, if `value` is that and nothing else. Only the host sets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub stored: Option<String>,
}

/// All that one server offers, every page of it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    pub server: String,
    pub items: Vec<CatalogItem>,
    /// The lists that could not be read, and why.
    pub problems: Vec<String>,
    /// A sentence for each item that the server lists and Midcall cannot use.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CatalogItem {
    pub kind: ItemKind,
    /// A tool's or prompt's name, a resource's URI, or a URI template.
    pub name: String,
    pub title: String,
    pub description: Option<String>,
    pub read_only: bool,
    pub destructive: bool,
    /// It is a tool with a page of its own.
    pub has_app: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ItemKind {
    #[default]
    Tool,
    Prompt,
    Resource,
    Template,
}

/// One item of one server.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Target {
    pub server: String,
    pub kind: ItemKind,
    pub name: String,
}

impl ItemKind {
    /// The key under which a server lists an item's [`CatalogItem::name`].
    pub fn name_key(self) -> &'static str {
        match self {
            Self::Tool | Self::Prompt => "name",
            Self::Resource => "uri",
            Self::Template => "uriTemplate",
        }
    }
}
