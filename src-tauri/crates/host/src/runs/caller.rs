//! The AI app or the chat behind a run, as the run and its questions know it.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use midcall_form::visible;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use super::Run;
use crate::api::{Progress, QuestionChat, QuestionClient, QuestionId};
use crate::review::Edits;

/// What a client may know of its call.
#[derive(Debug, Clone)]
pub enum Update {
    Progress(Progress),
    /// Whether the person is being asked. What they are asked stays here.
    Asking(bool),
    /// The MCP result, or why there is none.
    Ended(Result<Value, CallError>),
}

#[derive(Debug, Clone)]
pub struct CallError {
    pub message: String,
    /// The server's own JSON-RPC error object, if that is what ended the call.
    pub rpc: Option<Value>,
}

impl From<String> for CallError {
    fn from(message: String) -> Self {
        Self { message, rpc: None }
    }
}

pub(crate) type Ended = Result<Value, CallError>;

pub(crate) enum Verdict {
    Run(Edits),
    Declined { note: Option<String> },
}

/// What the chat may know of its call, beyond an [`Update`].
pub(crate) enum ChatUpdate {
    Began(Arc<Run>),
    Asked { id: QuestionId, message: String },
}

pub(crate) struct ChatCaller {
    pub(crate) view: QuestionChat,
    /// The name of its model or agent.
    pub(crate) provider: String,
    pub(crate) is_reviewed: bool,
    pub(crate) updates: UnboundedSender<ChatUpdate>,
}

pub(crate) struct Caller {
    pub(crate) chat: Option<ChatCaller>,
    name: String,
    /// Its project, as it is shown.
    folder: Option<String>,
    moved_on: AtomicBool,
    updates: UnboundedSender<Update>,
    /// Set once, so that a call run again in the other era is not reviewed again.
    pub(crate) verdict: OnceLock<Verdict>,
}

impl Caller {
    pub(crate) fn new(name: &str, folder: Option<&Path>, updates: UnboundedSender<Update>) -> Self {
        let folder = folder.map(|folder| visible(&folder.to_string_lossy()).into_owned());
        let (moved_on, verdict) = Default::default();
        Self { chat: None, name: name.to_owned(), folder, moved_on, updates, verdict }
    }

    pub(crate) fn for_chat(chat: ChatCaller, updates: UnboundedSender<Update>) -> Self {
        let name = format!("Chat ({})", visible(&chat.provider));
        Self { chat: Some(chat), ..Self::new(&name, None, updates) }
    }

    pub(crate) fn tell(&self, update: Update) {
        let _ = self.updates.send(update);
    }

    pub(crate) fn view(&self) -> QuestionClient {
        QuestionClient {
            name: self.name.clone(),
            folder: self.folder.clone(),
            moved_on: self.moved_on.load(Ordering::Relaxed),
            chat: self.chat.as_ref().map(|chat| chat.view.clone()),
        }
    }

    /// True the first time.
    pub(crate) fn move_on(&self) -> bool {
        !self.moved_on.swap(true, Ordering::Relaxed)
    }

    /// True if it had moved on.
    pub(crate) fn come_back(&self) -> bool {
        self.moved_on.swap(false, Ordering::Relaxed)
    }
}
