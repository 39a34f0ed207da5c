//! The way to each window's page, for the host's events and for the shell's own news.

use std::collections::{BTreeSet, HashMap};

use midcall_host::api::{Event, QuestionId, Reply};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use tauri::async_runtime::JoinHandle;
use tauri::ipc::Channel;

/// All that the prompt's page needs from the shell. It is sent whole after each change.
#[derive(Clone, Serialize)]
pub(crate) struct Invitation {
    /// The prompt is wanted while one of these waits.
    pub(crate) questions: BTreeSet<QuestionId>,
    /// Counts up each time that the person asks for the prompt.
    pub(crate) summons: u32,
    pub(crate) shortcut: Option<String>,
}

/// `ui/src/api/desktop.ts` has the same type.
#[derive(Clone, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum News {
    Invitation(Invitation),
    /// The other window changed something about a question, which the host holds but does not echo.
    Elsewhere {
        request: Value,
        reply: Box<Reply>,
    },
    /// The prompt has no screens, so its links lead to the main window.
    Visit {
        place: Value,
    },
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(crate) enum Message {
    Events(Vec<Event>),
    News(News),
}

struct Page {
    channel: Channel<Message>,
    forwarding: JoinHandle<()>,
}

/// By the label of the window.
#[derive(Default)]
pub(crate) struct Pages(Mutex<HashMap<String, Page>>);

impl Pages {
    /// Ends the window's earlier subscription, because a channel does not notice that its page was reloaded.
    pub(crate) fn replace(&self, label: &str, channel: Channel<Message>, forwarding: JoinHandle<()>) {
        let previous = self.0.lock().insert(label.to_owned(), Page { channel, forwarding });
        if let Some(previous) = previous {
            previous.forwarding.abort();
        }
    }

    pub(crate) fn has(&self, label: &str) -> bool {
        self.0.lock().contains_key(label)
    }

    /// A page that has not subscribed yet needs no news, since it starts from the state as it is then.
    pub(crate) fn tell(&self, label: &str, news: News) {
        let channel = self.0.lock().get(label).map(|page| page.channel.clone());
        if let Some(Err(error)) = channel.map(|channel| channel.send(Message::News(news))) {
            log::warn!("The {label} window missed a message: {error}");
        }
    }
}
