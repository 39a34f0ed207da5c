//! A form question that names a page of its own server to answer it.
//!
//! This exchange is a draft (SEP-3118). All that the host knows of it is here, and the window's part is in
//! `ui/src/apps/QuestionSession.ts`.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::panel::{Aside, rounding_fault};
use super::{Kind, Question, Questions};
use crate::api::{Attempt, PanelState, QuestionId};
use crate::config::Identity;
use crate::library::Library;
use crate::mcp_apps::{MIME_TYPE, page_of};

#[derive(Clone)]
pub(crate) struct PageRequest {
    pub(crate) uri: String,
    /// The page gets them unchanged.
    pub(crate) params: Arc<Value>,
    /// The digest of who the server was when it asked.
    pub(crate) identity: String,
}

pub(crate) struct ShownPage {
    pub(crate) request: PageRequest,
    pub(crate) server: String,
    /// The AI app's folder that the server runs in.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) attempt: Attempt,
}

/// What Midcall declares under the MCP Apps extension.
pub(crate) fn apps_capability() -> Value {
    json!({ "mimeTypes": [MIME_TYPE], "elicitation": {} })
}

impl PageRequest {
    /// Only a form has one, so that there is always something to fall back to.
    pub(super) fn of(kind: &Kind, params: &Value, identity: impl FnOnce() -> Option<Identity>) -> Option<Self> {
        let Kind::Form(_) = kind else { return None };
        let uri = page_of(params)?.to_owned();
        Some(Self { uri, identity: identity()?.digest, params: Arc::new(params.clone()) })
    }

    fn state(&self, library: &Library, server: &str, aside: Option<&Aside>) -> PanelState {
        if let Some(reason) = rounding_fault(&self.params) {
            return PanelState::Unavailable { reason };
        }
        if library.apps.about(server, &self.identity).is_some_and(|consent| !consent.allowed) {
            return PanelState::Unavailable { reason: "You did not allow this server’s apps.".into() };
        }
        match aside {
            None => PanelState::Page,
            Some(Aside::Chosen) => PanelState::PageSetAside { fault: None },
            Some(Aside::Failed { fault, .. }) => PanelState::PageSetAside { fault: Some(fault.clone()) },
        }
    }
}

impl Question {
    /// A pack that can serve it comes before the server's own page, since the person installed that.
    pub(super) fn panel_state(&self, library: &Library, server: &str, aside: Option<&Aside>) -> Option<PanelState> {
        match (self.panel.as_ref().map(|panel| panel.state(library, server, aside)), &self.page) {
            (None | Some(PanelState::Unavailable { .. }), Some(page)) => Some(page.state(library, server, aside)),
            (of_pack, _) => of_pack,
        }
    }
}

impl Questions {
    pub(crate) fn shown_page(&self, id: QuestionId) -> Option<ShownPage> {
        let mut queue = self.queue.lock();
        let open = queue.get_mut(id).filter(|open| open.view.panel == Some(PanelState::Page))?;
        Some(ShownPage {
            request: open.question.page.clone()?,
            server: open.view.server.clone(),
            // One process asked, so any candidate that names a folder names its folder.
            folder: open.asker.runs.iter().find_map(|run| run.folder.clone()),
            attempt: open.view.attempt,
        })
    }

    pub(crate) fn fail_page(&self, id: QuestionId, fault: String) {
        // The person may have chosen the form meanwhile.
        if self.shown_page(id).is_some() {
            // Its state could make every new try fail.
            self.keep_panel_state(id, String::new(), None);
            self.fail_panel(id, String::new(), fault);
        }
    }
}
