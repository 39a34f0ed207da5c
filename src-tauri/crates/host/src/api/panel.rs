//! Packs and their panels, as the UI sees them.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::QuestionId;

/// Belongs to a question that has a `handlerType` or a page. The question's body is what stands in for the panel.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PanelState {
    /// `revision` changes when the pack is updated.
    Ready {
        pack: String,
        revision: String,
    },
    /// The person has not yet said whether the pack may serve this server.
    Consent {
        pack: String,
        pack_id: String,
        server: PackServer,
    },
    /// The person chose the standard form, or the panel failed as `fault` says. It can be shown again.
    SetAside {
        pack: String,
        fault: Option<String>,
    },
    /// The server's own page is to answer it, once the person allows that.
    Page,
    /// As `SetAside`, for that page.
    PageSetAside {
        fault: Option<String>,
    },
    Unavailable {
        reason: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct PacksView {
    pub packs: Vec<PackView>,
    /// A sentence for each handler type that several packs claim.
    pub conflicts: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PackView {
    pub id: String,
    pub name: String,
    pub version: String,
    pub handlers: Vec<String>,
    pub enabled: bool,
    /// It comes with Midcall, and cannot be removed.
    pub bundled: bool,
    /// Why it cannot be used.
    pub problem: Option<String>,
    /// Every server of `mcp.json`, then the allowed names that are not in it.
    pub servers: Vec<PackServer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PackServer {
    pub name: String,
    /// The command line or the URL. A name that is not in `mcp.json` has none.
    pub address: Option<String>,
    /// Stands for that address in a decision, so that the decision is about what the person saw.
    pub identity: String,
    pub access: Access,
    /// The name was allowed when it stood for another command or URL.
    pub changed: bool,
}

/// A new entry of [`PackView::servers`].
#[derive(Debug, Clone, Serialize, TS)]
pub struct PackRow {
    pub at: usize,
    pub server: PackServer,
}

/// Whether a pack may serve a server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Access {
    Allowed,
    Refused,
    Ask,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PackInstall {
    pub name: String,
    pub version: String,
    /// The name and version of the installed pack with this id.
    pub replaces: Option<String>,
    /// False when it would replace a pack, and the request did not say to.
    pub installed: bool,
}

/// What a running `midcall pack dev` last built.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PreviewView {
    pub project: String,
    pub pack: Option<String>,
    pub samples: Vec<PreviewSample>,
    pub error: Option<String>,
    /// Changes with each build. There is none without a panel to show.
    pub revision: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PreviewSample {
    pub name: String,
    pub message: String,
}

/// What a frame is made for. The prompt's frame for a question works beside the main window's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum PanelSubject {
    Question { id: QuestionId },
    InPrompt { id: QuestionId },
    Sample { index: usize },
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct PanelFrame {
    /// Names this frame in requests. It works for no other subject.
    pub frame: String,
    /// Loads once.
    pub url: String,
    /// For `elicitation/create`.
    #[ts(type = "{ _meta: Record<string, unknown> }")]
    pub params: Value,
}

/// What the system's file dialog is to ask for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct FileChoice {
    pub title: String,
    pub multiple: bool,
    pub directory: bool,
    pub filters: Vec<FileFilter>,
    /// Asks where to save a new file, and suggests this name. A panel cannot ask for that.
    #[serde(skip)]
    pub save_as: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct FileFilter {
    pub name: String,
    pub extensions: Vec<String>,
}
