//! Hands changes to watchers. Each part emits while it holds its own lock, which keeps its changes in order.

mod backlog;
mod digest;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::sync::{Arc, Weak};
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use tokio::sync::mpsc::error::TryRecvError;
use tokio::sync::mpsc::{self, Receiver, Sender};

use self::backlog::{Backlog, Next, weight};
use crate::api::Event;

/// Gives an [`Event::Snapshot`].
pub(crate) type Snapshots = dyn Fn() -> Event + Send + Sync;

struct Watcher {
    backlog: Arc<Mutex<Backlog>>,
    bell: Sender<()>,
}

#[derive(Clone, Default)]
pub(crate) struct Events {
    watchers: Arc<Mutex<Vec<Watcher>>>,
}

impl Events {
    pub(crate) fn emit(&self, event: Event) {
        let weight = LazyCell::new(|| weight(&event));
        let mut watchers = self.watchers.lock();
        watchers.retain(|watcher| !watcher.bell.is_closed());
        for watcher in watchers.iter() {
            watcher.backlog.lock().push(&event, || *weight);
            // It may have been rung already.
            let _ = watcher.bell.try_send(());
        }
    }

    /// Changes made while a snapshot is taken follow it, so none is lost.
    pub(crate) fn watch(&self, snapshots: &Arc<Snapshots>) -> Subscription {
        let (backlog, (ringer, bell)) = (Arc::<Mutex<Backlog>>::default(), mpsc::channel(1));
        self.watchers.lock().push(Watcher { backlog: backlog.clone(), bell: ringer });
        Subscription { first: Some(snapshots()), backlog, bell, snapshots: Arc::downgrade(snapshots) }
    }
}

/// A snapshot, and then the changes. A watcher that falls far behind gets another snapshot, which replaces its state.
pub struct Subscription {
    first: Option<Event>,
    backlog: Arc<Mutex<Backlog>>,
    bell: Receiver<()>,
    /// Weak, so that watching does not keep the host alive.
    snapshots: Weak<Snapshots>,
}

impl Subscription {
    /// `None` once the host is gone. Safe to cancel.
    pub async fn recv(&mut self) -> Option<Event> {
        loop {
            match self.try_recv() {
                Ok(event) => return Some(event),
                Err(TryRecvError::Empty) => self.bell.recv().await?,
                Err(TryRecvError::Disconnected) => return None,
            }
        }
    }

    /// Waits for one event, and adds up to `limit`. Gives how many, which is 0 once the host is gone. Safe to cancel.
    pub async fn recv_many(&mut self, batch: &mut Vec<Event>, limit: usize) -> usize {
        let Some(first) = self.recv().await else { return 0 };
        // Only those that wait now, or a flood would keep this from returning.
        let waiting = self.backlog.lock().len();
        let rest = std::iter::from_fn(|| self.try_recv().ok()).take(waiting);
        let before = batch.len();
        batch.extend(std::iter::once(first).chain(rest).take(limit.max(1)));
        batch.len() - before
    }

    pub fn try_recv(&mut self) -> Result<Event, TryRecvError> {
        if let Some(first) = self.first.take() {
            return Ok(first);
        }
        // The lock is not held for a snapshot, whose parts take it as they emit.
        let next = self.backlog.lock().pop();
        match next {
            Some(Next::Event(event)) => Ok(*event),
            Some(Next::Snapshot) => self.snapshots.upgrade().map(|take| take()).ok_or(TryRecvError::Disconnected),
            None => Err(TryRecvError::Empty),
        }
    }
}

/// Milliseconds since the Unix epoch.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}
