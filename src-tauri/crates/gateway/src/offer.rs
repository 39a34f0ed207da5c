//! Keeps one client's [`Directory`] current, and tells the client when a list in it changes.

use std::collections::HashSet;
use std::sync::{Arc, Weak};
use std::time::Instant;

use futures::future::join_all;
use midcall_host::api::ItemKind;
use midcall_host::clients::{Client, Offered};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;

use crate::cache::Cache;
use crate::directory::{Awaited, Directory};
use crate::names::Naming;
use crate::outbox::Outbox;

/// As the protocol names them.
pub(crate) const LISTS: [(&str, &[ItemKind]); 3] = [
    ("tools", &[ItemKind::Tool]),
    ("prompts", &[ItemKind::Prompt]),
    ("resources", &[ItemKind::Resource, ItemKind::Template]),
];

/// A client's wish to hear of changes, which lasts as long as somebody holds it.
pub(crate) struct Listener {
    pub(crate) lists: Vec<&'static str>,
    pub(crate) params: Value,
}

struct State {
    offered: Vec<Offered>,
    cache: Cache,
    listeners: Vec<Weak<Listener>>,
}

pub(crate) struct Offer {
    pub(crate) client: Client,
    pub(crate) naming: Naming,
    outbox: Outbox,
    state: Mutex<State>,
    current: watch::Sender<Arc<Directory>>,
    /// The lists that a call of this client may have changed, without its server having said so yet.
    in_doubt: Mutex<HashSet<(String, ItemKind)>>,
}

impl Offer {
    pub(crate) fn new(client: Client, naming: Naming, mut cache: Cache, outbox: Outbox) -> Self {
        let offered = client.reach().offered();
        let current = watch::Sender::new(Arc::new(Directory::of(&offered, naming, &mut cache)));
        let state = Mutex::new(State { offered, cache, listeners: Vec::new() });
        Self { client, naming, outbox, state, current, in_doubt: Mutex::default() }
    }

    /// Never returns.
    pub(crate) async fn follow(&self) {
        let mut changes = self.client.reach().changes();
        loop {
            self.refresh();
            changes.next().await;
        }
    }

    pub(crate) fn current(&self) -> Arc<Directory> {
        self.current.borrow().clone()
    }

    pub(crate) fn watch(&self) -> watch::Receiver<Arc<Directory>> {
        self.current.subscribe()
    }

    pub(crate) fn listen(&self, listener: Listener) -> Arc<Listener> {
        let listener = Arc::new(listener);
        let listeners = &mut self.state.lock().listeners;
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(&listener));
        listener
    }

    /// Gives the servers that are just starting a moment to give the lists that matter.
    pub(crate) async fn settled(&self, matters: impl Fn(&Awaited) -> bool) -> Arc<Directory> {
        let mut directories = self.watch();
        loop {
            let directory = directories.borrow_and_update().clone();
            let until = directory.awaited.iter().filter(|awaited| matters(awaited)).map(|awaited| awaited.until).max();
            let Some(until) = until else { return directory };
            if !matches!(tokio::time::timeout_at(until, directories.changed()).await, Ok(Ok(()))) {
                return directory;
            }
        }
    }

    /// Comes before a tool's result, so that a list which the call changed is there, and announced, by then.
    pub(crate) async fn after_call(&self, server: &str, started: Instant) {
        if self.client.reach().catch_up(server, started).await {
            self.refresh();
        }
        self.in_doubt.lock().extend(LISTS.iter().flat_map(|(_, kinds)| *kinds).map(|kind| (server.to_owned(), *kind)));
    }

    /// A server may announce a change only after the result, or on another stream, or never. `is_meant` picks the
    /// servers whose lists matter now.
    pub(crate) async fn clear_doubts(&self, kind: ItemKind, is_meant: impl Fn(&str) -> bool) {
        let doubts: Vec<_> = self.in_doubt.lock().extract_if(|(_, doubted)| *doubted == kind).collect();
        let reach = self.client.reach();
        let doubted = join_all(doubts.iter().map(|(server, kind)| reach.read_again(server, *kind)));
        tokio::join!(biased; doubted, reach.freshen(kind, is_meant));
        self.refresh();
    }

    fn refresh(&self) {
        let mut state = self.state.lock();
        let offered = self.client.reach().offered();
        if offered == state.offered {
            return;
        }
        let now = Arc::new(Directory::of(&offered, self.naming, &mut state.cache));
        state.offered = offered;
        let before = self.current.send_replace(now.clone());
        for (list, kinds) in LISTS {
            if kinds.iter().all(|kind| before.list(*kind) == now.list(*kind)) {
                continue;
            }
            let listeners = state.listeners.iter().filter_map(Weak::upgrade);
            for listener in listeners.filter(|listener| listener.lists.contains(&list)) {
                self.outbox.notify(&format!("notifications/{list}/list_changed"), listener.params.clone());
            }
        }
    }
}
