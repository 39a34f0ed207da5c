//! What Midcall has for a form: answers that were kept, answers since it started, and this call's arguments.
//!
//! Memory fills in only what was kept for the same question, and offers the rest. It never submits, and `standing` is
//! the one exception. A store that fails is reported by `storage`, and the question goes on without it.

mod arguments;
mod layout;
mod learn;
mod owners;
mod recall;
mod rows;
mod set_aside;
mod settings;
mod sharing;
mod sqlite;
mod standing;
mod store;
mod subject;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

use self::owners::Owners;
pub(crate) use self::owners::{is_switched_on, set_switch};
pub use self::sharing::{AccountId, Intake, Listing, Outgoing, Progress, SharedAnswers, Turn};
pub(crate) use self::sharing::{Exchange, set_sharing};
use self::sqlite::SqliteStore;
pub(crate) use self::standing::cannot_stand;
use self::store::{Found, Owner, Past, Store};
use self::subject::OpenField;
pub(crate) use self::subject::{Subject, may_confirm};
use crate::api::{Event, Lasting};
use crate::config::shared_memory::AccountEntry;
use crate::events::Events;
use crate::secrets::Mask;
use crate::storage::{Database, Lane, Troubles};
use crate::{Profile, Result};

pub(crate) struct Memory {
    /// Answers without Remember, standing answers that last until quit, and whatever the disk did not take.
    until_quit: Box<dyn Store>,
    kept: Box<dyn Store>,
    owners: Mutex<Owners>,
    sharing: Arc<Exchange>,
    mask: Mask,
    events: Events,
    /// The entries whose latest use is not yet in their store.
    uncounted: Mutex<Vec<(Lasting, i64)>>,
    writes: Lane,
}

/// What the two stores have for one field.
struct Stored {
    until_quit: Found,
    kept: Found,
}

impl Memory {
    pub(crate) fn new(profile: &Profile, troubles: &Troubles, mask: Mask, events: Events) -> Arc<Self> {
        let database = Arc::new(Database::of(profile, &layout::LAYOUT, troubles.clone()));
        let sharing = Exchange::new(database.clone(), mask.clone());
        Arc::new(Self {
            until_quit: Box::new(SqliteStore::until_quit(troubles.clone())),
            kept: Box::new(SqliteStore::kept(database, sharing.clone())),
            sharing,
            owners: Mutex::default(),
            mask,
            events,
            uncounted: Mutex::default(),
            writes: Lane::default(),
        })
    }

    /// Takes note of the entries before their servers start. What was learnt under another command or URL stays in
    /// the store, where no look-up finds it.
    pub(crate) fn follow<'a>(&self, entries: impl IntoIterator<Item = (&'a str, &'a Value)>) {
        let entries = Vec::from_iter(entries);
        let has_sharing_changed = self.sharing.follow(&entries);
        self.change_owners(|owners| owners.follow(entries) || has_sharing_changed);
    }

    pub(crate) fn follow_account(&self, entry: Option<&AccountEntry>) {
        self.sharing.follow_account(entry);
        self.events.emit(Event::Memory);
    }

    pub(crate) fn sharing(&self) -> &Exchange {
        &self.sharing
    }

    /// Takes note of the `wrapped` key of `mcp.json`.
    pub(crate) fn follow_wrapped(&self, wrapped: &Value) {
        self.change_owners(|owners| owners.follow_wrapped(wrapped));
    }

    pub(crate) fn is_on_for(&self, subject: &Subject<'_>) -> bool {
        self.owner(subject).is_some()
    }

    pub(crate) async fn shutdown(self: &Arc<Self>) {
        let memory = self.clone();
        let _ = self.writes.run(move || memory.kept.close()).await;
    }

    fn change_owners(&self, change: impl FnOnce(&mut Owners) -> bool) {
        let has_changed = change(&mut self.owners.lock());
        if has_changed {
            self.events.emit(Event::Memory);
        }
    }

    /// `None` while memory is off for this server.
    fn owner(&self, subject: &Subject<'_>) -> Option<Owner> {
        self.owners.lock().of(subject)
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

    fn change_both(&self, change: impl FnMut(&dyn Store) -> Result<()>) -> Result<()> {
        let outcome = self.stores().into_iter().try_for_each(change);
        self.events.emit(Event::Memory);
        outcome
    }

    /// In step with `fields`.
    fn find(&self, owner: &Owner, fields: &[OpenField]) -> Vec<Stored> {
        let keys: Vec<_> = fields.iter().map(|field| &field.key).collect();
        let nothing = |_| vec![Found::default(); keys.len()];
        let [until_quit, kept] = self.stores().map(|store| store.find(owner, &keys).unwrap_or_else(nothing));
        until_quit.into_iter().zip(kept).map(|(until_quit, kept)| Stored { until_quit, kept }).collect()
    }

    fn stop_filling(&self, owner: &Owner, questions: &[&str]) {
        if !questions.is_empty() {
            self.stores().into_iter().for_each(|store| drop(store.stop_applying(owner, questions)));
            self.events.emit(Event::Memory);
        }
    }

    /// In the background, since no answer needs to wait for it.
    fn count_uses(self: &Arc<Self>, lasting: Lasting, used: impl IntoIterator<Item = i64>) {
        self.uncounted.lock().extend(used.into_iter().map(|id| (lasting, id)));
        let memory = self.clone();
        self.writes.catch_up(move || {
            let mut uses = std::mem::take(&mut *memory.uncounted.lock());
            for lasting in [Lasting::UntilQuit, Lasting::ForGood] {
                let used: Vec<_> = uses.extract_if(.., |(of, _)| *of == lasting).map(|(_, id)| id).collect();
                if !used.is_empty() {
                    let _ = memory.store(lasting).count_uses(&used);
                }
            }
            memory.events.emit(Event::Memory);
        });
    }
}

impl Stored {
    /// What was kept for this same question.
    fn filling(&self) -> Option<&Past> {
        self.until_quit.applies.as_ref().or(self.kept.applies.as_ref())
    }
}
