//! Conversations with a model or an AG-UI agent, which may call Midcall's tools.
//!
//! A *turn* is all that follows one message of the person's. `model` and `agent` each take turns in their own way, and
//! both only add entries to a conversation, so the window and the command line need not know which one it was.

mod agent;
mod conversation;
mod entry;
mod export;
mod failure;
mod json;
mod memory_search;
mod model;
mod secrets;
mod service;
mod start;
mod store;
mod thread;
mod toolbox;
mod turn;
mod view;

use std::sync::Arc;

use midcall_host::chats::{ChatService, Chats, Reviewing};

#[cfg(any(test, feature = "fuzzing"))]
pub use crate::agent::fuzz::check as fuzz_agents;
pub use crate::service::LONGEST_MESSAGE;
use crate::service::{Manner, Service};

/// For `Host::add_chat`. A call stops for a review until the person has allowed its tool.
pub fn for_window(chats: Chats) -> Arc<dyn ChatService> {
    Arc::new(Service::new(chats, Manner { reviewing: Reviewing::UntilAllowed, may_propose: true }))
}

/// A prompt cannot take offers once it is drawn, and a form must not wait for them, so none is asked for.
pub fn for_terminal(chats: Chats, reviewing: Reviewing) -> Arc<dyn ChatService> {
    Arc::new(Service::new(chats, Manner { reviewing, may_propose: false }))
}
