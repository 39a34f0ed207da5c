//! The way to each window's page, for the host's events and for the shell's own news.

use std::collections::{BTreeSet, HashMap};

use midcall_host::api::{Event, QuestionId, Reply};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use tauri::async_runtime::JoinHandle;
use tauri::ipc::Channel;

use crate::window::Which;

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
    /// The window is idle, and would be given up.
    HandOver,
    /// The first news in a new window: what the page of the one before handed over, if there was one.
    Inheritance {
        state: Option<String>,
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

#[derive(Default)]
struct Seat {
    page: Option<Page>,
    /// It stays in memory, because it may hold a secret that was being typed.
    handed_over: Option<String>,
    /// The latest news that must not be missed for want of a page.
    owed: Option<News>,
}

#[derive(Default)]
pub(crate) struct Pages(Mutex<HashMap<Which, Seat>>);

impl Pages {
    /// Gives a new page the news that waited for it, and then starts its events.
    pub(crate) fn seat(&self, which: Which, channel: Channel<Message>, forward: impl FnOnce() -> JoinHandle<()>) {
        let mut seats = self.0.lock();
        let seat = seats.entry(which).or_default();
        match seat.page.take() {
            // A channel does not notice that its page was reloaded.
            Some(reloaded) => reloaded.forwarding.abort(),
            None => send(which, &channel, News::Inheritance { state: seat.handed_over.take() }),
        }
        if let Some(news) = seat.owed.take() {
            send(which, &channel, news);
        }
        seat.page = Some(Page { channel, forwarding: forward() });
    }

    pub(crate) fn retire(&self, which: Which, state: String) {
        let earlier = self.0.lock().insert(which, Seat { handed_over: Some(state), ..Seat::default() });
        if let Some(page) = earlier.and_then(|seat| seat.page) {
            page.forwarding.abort();
        }
    }

    pub(crate) fn has(&self, which: Which) -> bool {
        self.channel(which).is_some()
    }

    /// A page that has not subscribed yet needs no such news, since it starts from the state as it is then.
    pub(crate) fn tell(&self, which: Which, news: News) {
        if let Some(channel) = self.channel(which) {
            send(which, &channel, news);
        }
    }

    /// Call on the main thread, where pages subscribe.
    pub(crate) fn tell_now_or_later(&self, which: Which, news: News) {
        match self.channel(which) {
            Some(channel) => send(which, &channel, news),
            None => self.0.lock().entry(which).or_default().owed = Some(news),
        }
    }

    fn channel(&self, which: Which) -> Option<Channel<Message>> {
        Some(self.0.lock().get(&which)?.page.as_ref()?.channel.clone())
    }
}

fn send(which: Which, channel: &Channel<Message>, news: News) {
    if let Err(error) = channel.send(Message::News(news)) {
        log::warn!("The {} window missed a message: {error}", which.label());
    }
}
