//! What an AG-UI agent's side of a conversation holds, beyond its entries. It is stored with them.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::json::{Json, new_id};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Thread {
    pub(crate) id: String,
    pub(crate) state: Json,
    /// As it was before the person's last message, for when they rewrite that.
    pub(crate) state_before: Json,
    /// Questions whose answers the agent is not known to have. Until it has, the thread takes nothing else.
    pub(crate) interrupts: Vec<Interrupt>,
}

/// One shape for the three ways in which agents ask.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Interrupt {
    pub(crate) id: Option<String>,
    /// With the keys of an AG-UI interrupt, or those of LangChain's approvals.
    pub(crate) body: Json,
    /// It was listed in the run's outcome, as AG-UI 1.0 has it.
    pub(crate) is_standard: bool,
    /// It came as LangGraph's `on_interrupt` event, perhaps as well.
    pub(crate) is_langgraphs: bool,
    /// It stands in the state, under this key.
    pub(crate) state_key: Option<String>,
}

impl Default for Thread {
    fn default() -> Self {
        Self { id: new_id(), state: Json(json!({})), state_before: Json(json!({})), interrupts: Vec::new() }
    }
}

impl Thread {
    /// Midcall never answers for the person, so a thread that still waits is left, and a new one gets the history.
    pub(crate) fn before_new_message(&mut self) {
        for interrupt in std::mem::take(&mut self.interrupts) {
            match (interrupt.state_key, self.state.0.as_object_mut()) {
                (Some(key), Some(state)) => drop(state.shift_remove(&key)),
                _ => self.id = new_id(),
            }
        }
        self.state_before = self.state.clone();
    }

    /// An agent may keep the thread's messages itself, and would not forget those that are taken back.
    pub(crate) fn renew(&mut self) {
        (self.id, self.interrupts) = (new_id(), Vec::new());
    }

    /// Back to where it was before the person's last message.
    pub(crate) fn rewind(&mut self) {
        self.renew();
        self.state = self.state_before.clone();
    }
}
