//! Installing a server from a bundle, a `server.json` or the registry.

use midcall_form::FormModel;
use serde::Serialize;
use ts_rs::TS;

use super::{Approval, EntryValue};

/// Names what was opened. Opening another ends it.
pub type InstallId = u64;

/// What a bundle or a `server.json` says of itself.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct About {
    pub title: String,
    pub version: String,
    /// A bundle's author, or a registry entry's full name.
    pub publisher: String,
    pub description: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct InstallOffer {
    pub id: InstallId,
    pub about: About,
    /// At least one has no `obstacle`.
    pub ways: Vec<InstallWay>,
}

/// One package or remote address of a server.
#[derive(Debug, Clone, Serialize, TS)]
pub struct InstallWay {
    pub label: String,
    pub detail: String,
    /// Choosing it fetches a file.
    pub downloads: bool,
    /// Why Midcall cannot use it.
    pub obstacle: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InstallForm {
    /// A free name for the server, or the name of the first in `earlier`.
    pub name: String,
    /// The installed version that it replaces under that name.
    pub updates: Option<String>,
    pub notes: Vec<String>,
    /// The form under that name. All of these forms have the same fields.
    pub form: FormModel,
    /// Installing under one of these names takes its place. Any other name makes a new server.
    pub earlier: Vec<EarlierInstall>,
    pub new_form: FormModel,
}

/// A server that runs the same bundle, or the data that it left.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EarlierInstall {
    pub name: String,
    pub version: String,
    pub is_removed: bool,
    /// The files that stay as they are.
    pub kept: Vec<String>,
    /// The files that are replaced, of which a copy goes to `set_aside_in`.
    pub set_aside: Vec<String>,
    pub set_aside_in: String,
    /// With the saved settings as its defaults.
    pub form: FormModel,
}

/// What a bundle's server has written in its folder.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BundleData {
    pub folder: String,
    pub names: Vec<String>,
    /// Otherwise Midcall cannot tell the data from the files that came with the bundle.
    pub is_certain: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum InstallStep {
    Approve {
        approvals: Vec<Approval>,
        values: Vec<EntryValue>,
    },
    /// A remote server has no command to approve. Secrets are masked.
    Confirm {
        url: String,
        headers: Vec<String>,
        values: Vec<EntryValue>,
    },
    Saved,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RegistrySetting {
    pub url: String,
    pub is_default: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct RegistryPage {
    pub entries: Vec<RegistryEntry>,
    /// The cursor of the next page.
    pub next: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct RegistryEntry {
    pub about: About,
    pub deprecated: bool,
    /// Its `server.json`, for `openInstall`.
    pub document: String,
}
