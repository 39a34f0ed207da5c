//! Whether a waiting question shows its panel or its body.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Question, Questions, gone};
use crate::Result;
use crate::api::{Attempt, PanelState, QuestionId};
use crate::config::Identity;
use crate::library::Library;
use crate::text::shorten;

const LONGEST_QUOTED_NUMBER: usize = 80;

/// A question's wish for a panel.
pub(crate) struct PanelRequest {
    pub(crate) handler_type: String,
    pub(super) params: Value,
    /// Who the server was when it asked.
    pub(crate) identity: Option<Identity>,
}

/// Why a panel that could be shown is not.
pub(super) enum Aside {
    Chosen,
    /// An update of the pack gets a new try.
    Failed {
        revision: String,
        fault: String,
    },
}

/// What a panel asked to have kept. Only the code that wrote it gets it back, and it is never stored or recorded.
pub(super) struct PanelMemo {
    revision: String,
    state: String,
}

pub(crate) struct ShownPanel {
    pub(crate) question: Arc<Question>,
    pub(crate) server: String,
    pub(crate) pack: String,
    pub(crate) revision: String,
    pub(crate) attempt: Attempt,
}

impl PanelRequest {
    /// The server's params, with Midcall's part of `_meta` in place of anything that the server put there.
    pub(crate) fn params_for(&self, server: &str) -> Value {
        let mut params = self.params.clone();
        let mut meta = params["_meta"].as_object().cloned().unwrap_or_default();
        meta.retain(|key, _| !key.starts_with("midcall/"));
        meta.insert("handlerType".into(), json!(self.handler_type));
        meta.insert("midcall/server".into(), json!(server));
        params["_meta"] = meta.into();
        params
    }

    pub(crate) fn rounding_fault(&self) -> Option<String> {
        rounding_fault(&self.params)
    }

    pub(super) fn state(&self, library: &Library, server: &str, aside: Option<&Aside>) -> PanelState {
        if let Some(reason) = self.rounding_fault() {
            return PanelState::Unavailable { reason };
        }
        match (library.resolve(&self.handler_type, server, self.identity.as_ref()), aside) {
            (PanelState::Ready { pack, .. }, Some(Aside::Chosen)) => PanelState::SetAside { pack, fault: None },
            (PanelState::Ready { pack, revision }, Some(Aside::Failed { revision: failed, fault }))
                if revision == *failed =>
            {
                PanelState::SetAside { pack, fault: Some(fault.clone()) }
            }
            (state, _) => state,
        }
    }
}

/// A panel is JavaScript, which would show and send back another number than the server's.
pub(super) fn rounding_fault(params: &Value) -> Option<String> {
    let number = shorten(midcall_form::first_rounded(params)?.as_str(), LONGEST_QUOTED_NUMBER);
    Some(format!("This question holds the number {number}, which a panel would round."))
}

impl Questions {
    pub(crate) fn shown_panel(&self, id: QuestionId) -> Option<ShownPanel> {
        let mut queue = self.queue.lock();
        let waiting = queue.get_mut(id)?;
        let Some(PanelState::Ready { pack, revision }) = waiting.view.panel.clone() else { return None };
        Some(ShownPanel {
            question: waiting.question.clone(),
            server: waiting.view.server.clone(),
            pack,
            revision,
            attempt: waiting.view.attempt,
        })
    }

    pub(crate) fn show_panel(&self, id: QuestionId, shown: bool) -> Result<()> {
        self.set_aside(id, (!shown).then_some(Aside::Chosen))
    }

    pub(crate) fn fail_panel(&self, id: QuestionId, revision: String, fault: String) {
        // A question that has ended needs no fallback.
        let _ = self.set_aside(id, Some(Aside::Failed { revision, fault }));
    }

    pub(crate) fn keep_panel_state(&self, id: QuestionId, revision: String, state: Option<String>) {
        if let Some(waiting) = self.queue.lock().get_mut(id) {
            waiting.panel_memo = state.map(|state| PanelMemo { revision, state });
        }
    }

    pub(crate) fn panel_state(&self, id: QuestionId, revision: &str) -> Option<String> {
        let mut queue = self.queue.lock();
        let memo = queue.get_mut(id)?.panel_memo.as_ref().filter(|memo| memo.revision == revision)?;
        Some(memo.state.clone())
    }

    /// For when the packs have changed.
    pub(crate) fn reconsider_panels(&self) {
        self.queue.lock().update_panels(..);
    }

    fn set_aside(&self, id: QuestionId, aside: Option<Aside>) -> Result<()> {
        let mut queue = self.queue.lock();
        queue.get_mut(id).ok_or_else(gone)?.aside = aside;
        queue.update_panels(id..=id);
        Ok(())
    }
}
