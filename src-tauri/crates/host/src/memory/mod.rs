//! What Midcall knows for a form: this call's arguments, answers since it started, and answers that were kept.
//!
//! Memory fills in and never submits. `standing` is the one exception. A store that fails is reported by `storage`,
//! and the question goes on without it.

mod learn;
mod recall;
mod settings;
mod sqlite;
mod standing;
mod store;
mod subject;

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

use self::sqlite::SqliteStore;
pub(crate) use self::standing::cannot_stand;
use self::store::{Entry, Owner, Selection, Store};
pub(crate) use self::subject::Subject;
use crate::Profile;
use crate::api::{Event, Lasting};
use crate::config::Address;
use crate::events::Events;
use crate::panels::Identity;
use crate::secrets::Mask;
use crate::storage::{Lane, Troubles};

/// The key of a server's entry that turns its memory off.
const SWITCH: &str = "memory";

#[derive(Clone, PartialEq)]
struct Configured {
    name: String,
    /// `None` while the entry is broken.
    identity: Option<String>,
    enabled: bool,
}

impl Configured {
    fn owner(&self) -> Option<Owner> {
        Some(Owner { server: self.name.clone(), identity: self.identity.clone()? })
    }
}

pub(crate) struct Memory {
    until_quit: Box<dyn Store>,
    kept: Box<dyn Store>,
    servers: Mutex<Vec<Configured>>,
    mask: Mask,
    events: Events,
    /// Uses that are not yet in their store.
    uncounted: Mutex<Vec<(Lasting, Entry)>>,
    pub(crate) writes: Lane,
}

impl Memory {
    pub(crate) fn new(profile: &Profile, troubles: &Troubles, mask: Mask, events: Events) -> Arc<Self> {
        Arc::new(Self {
            until_quit: Box::new(SqliteStore::until_quit(troubles.clone())),
            kept: Box::new(SqliteStore::kept(profile, troubles.clone())),
            servers: Mutex::default(),
            mask,
            events,
            uncounted: Mutex::default(),
            writes: Lane::default(),
        })
    }

    /// Takes note of the entries before their servers start, and drops what was learnt from another command or URL.
    pub(crate) fn follow<'a>(self: &Arc<Self>, entries: impl IntoIterator<Item = (&'a str, &'a Value)>) {
        let configured = |(name, entry): (&str, &Value)| {
            let address = entry.as_object().and_then(|entry| Address::parse(entry).ok());
            let identity = address.map(|address| Identity::of(&address).digest);
            Configured { name: name.to_owned(), identity, enabled: entry[SWITCH] != false }
        };
        let now: Vec<_> = entries.into_iter().map(configured).collect();
        let before = std::mem::replace(&mut *self.servers.lock(), now.clone());
        if before == now {
            return;
        }
        let changed: Vec<_> = now.iter().filter(|it| !before.contains(it)).filter_map(Configured::owner).collect();
        let memory = self.clone();
        self.writes.queue(move || {
            for owner in &changed {
                memory.stores().into_iter().for_each(|store| drop(store.forget(Selection::Superseded(owner))));
            }
            memory.events.emit(Event::Memory);
        });
    }

    pub(crate) async fn shutdown(self: &Arc<Self>) {
        let memory = self.clone();
        let _ = self.writes.run(move || memory.kept.close()).await;
    }

    /// `None` while memory is off for this server.
    fn owner(&self, server: &str) -> Option<Owner> {
        self.servers.lock().iter().find(|it| it.name == server && it.enabled)?.owner()
    }

    /// In the order in which they win.
    fn stores(&self) -> [&dyn Store; 2] {
        [&*self.until_quit, &*self.kept]
    }

    fn store(&self, lasting: Lasting) -> &dyn Store {
        match lasting {
            Lasting::UntilQuit => &*self.until_quit,
            Lasting::ForGood => &*self.kept,
        }
    }

    /// In the background, since no answer needs to wait for it.
    fn count_uses(self: &Arc<Self>, lasting: Lasting, used: impl IntoIterator<Item = Entry>) {
        self.uncounted.lock().extend(used.into_iter().map(|entry| (lasting, entry)));
        let memory = self.clone();
        self.writes.catch_up(move || {
            let mut uses = std::mem::take(&mut *memory.uncounted.lock());
            for lasting in [Lasting::UntilQuit, Lasting::ForGood] {
                let used: Vec<_> = uses.extract_if(.., |(of, _)| *of == lasting).map(|(_, entry)| entry).collect();
                if !used.is_empty() {
                    let _ = memory.store(lasting).count_uses(&used);
                }
            }
            memory.events.emit(Event::Memory);
        });
    }
}
