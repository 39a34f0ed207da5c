//! What the chat may do: read its settings, call the tools that it was given, and put an agent's questions in the queue.
//!
//! Nothing here reads or gives the answer to a tool's question.

mod agent;
mod call;
mod memory_search;
mod providers;
mod tools;

use std::sync::Arc;

use futures::future::BoxFuture;
use midcall_credentials::Mask;

pub use self::agent::{AgentAsk, AgentQuestion, Given};
pub use self::call::{CallEnd, CallNews, CallOutcome, ChatCall, Reviewing};
pub use self::providers::Provider;
pub use self::tools::ServerTools;
use crate::activity::Activity;
use crate::api::{ChatChange, ChatReply, ChatRequest, ConversationId, Event};
pub use crate::calls::{hide_in_result, result_view};
use crate::clients::Clients;
use crate::events::Events;
pub use crate::events::now;
pub use crate::files::off_thread;
pub use crate::net::{Fault, body_up_to, client_for, wait_in};
use crate::panels::Panels;
use crate::questions::Questions;
pub use crate::questions::{Blanks, Miss};
use crate::runs::Runs;
use crate::servers::Servers;
use crate::shared_memory::SharedMemory;
use crate::storage::Troubles;
pub use crate::storage::{Database, Layout, json_column};
pub use crate::wire::{SseDecoder, TooLarge};
use crate::{Profile, Result};

/// The chat, as the host knows it. It is a crate above the host, which the program around both plugs in.
pub trait ChatService: Send + Sync {
    fn handle(self: Arc<Self>, request: ChatRequest) -> BoxFuture<'static, Result<ChatReply>>;

    /// Stops every turn, and returns when what was said so far is saved.
    fn shutdown(self: Arc<Self>) -> BoxFuture<'static, ()>;
}

/// All that the chat holds of the host. It hears no event.
#[derive(Clone)]
pub struct Chats {
    pub(crate) profile: Profile,
    pub(crate) servers: Arc<Servers>,
    pub(crate) clients: Clients,
    pub(crate) questions: Questions,
    pub(crate) runs: Runs,
    pub(crate) activity: Arc<Activity>,
    pub(crate) panels: Arc<Panels>,
    pub(crate) troubles: Troubles,
    pub(crate) events: Events,
    pub(crate) shared_memory: SharedMemory,
}

impl Chats {
    pub fn announce(&self, id: &ConversationId, change: ChatChange) {
        self.events.emit(Event::Chat { id: id.clone(), change });
    }

    /// Opens nothing before it is first used.
    pub fn database(&self, layout: &'static Layout) -> Database {
        Database::of(&self.profile, layout, self.troubles.clone())
    }

    /// They hide the keyring's values, and the secrets that were lately typed into a form.
    pub fn masks(&self) -> Vec<Mask> {
        self.activity.masks()
    }

    /// Asks where to save `text`. Gives the path, unless the person backed out.
    pub async fn export(&self, file_name: &str, text: String) -> Result<Option<String>> {
        self.panels.export("Export conversation", file_name, move || Ok(text)).await
    }
}
