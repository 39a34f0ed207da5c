//! Hands changes to watchers. Each part emits while it holds its own lock, which keeps its changes in order.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::api::Event;

#[derive(Clone, Default)]
pub(crate) struct Events {
    watchers: Arc<Mutex<Vec<UnboundedSender<Event>>>>,
}

impl Events {
    pub(crate) fn emit(&self, event: Event) {
        self.watchers.lock().retain(|watcher| watcher.send(event.clone()).is_ok());
    }

    /// Changes made while `snapshot` is taken follow it, so none is lost.
    pub(crate) fn watch(&self, snapshot: impl FnOnce() -> Event) -> UnboundedReceiver<Event> {
        let (early_sender, mut early) = unbounded_channel();
        self.watchers.lock().push(early_sender);
        let (sender, receiver) = unbounded_channel();
        let _ = sender.send(snapshot());

        let mut watchers = self.watchers.lock();
        while let Ok(event) = early.try_recv() {
            let _ = sender.send(event);
        }
        early.close();
        watchers.push(sender);
        receiver
    }
}

/// Milliseconds since the Unix epoch.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}
