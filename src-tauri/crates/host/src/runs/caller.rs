//! The AI app behind a run, as the run and its questions know it.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use midcall_form::visible;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use crate::api::{Progress, QuestionClient};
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

pub(crate) struct Caller {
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
        Self { name: name.to_owned(), folder, moved_on: AtomicBool::new(false), updates, verdict: OnceLock::new() }
    }

    pub(crate) fn tell(&self, update: Update) {
        let _ = self.updates.send(update);
    }

    pub(crate) fn view(&self) -> QuestionClient {
        QuestionClient {
            name: self.name.clone(),
            folder: self.folder.clone(),
            moved_on: self.moved_on.load(Ordering::Relaxed),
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
