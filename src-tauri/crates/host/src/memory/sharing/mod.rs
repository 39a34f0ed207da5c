//! Memory's side of sharing: what is to be sent, and what becomes of the records that come back. It uses no network.
//!
//! Each kept value is a record that never changes. A later *note* names records that are only offered from then on,
//! or forgotten. Neither is ever undone, so computers agree whatever the order, and no clock decides anything.

mod account;
mod filling;
mod handle;
mod intake;
mod ledger;
mod outbox;
mod record;
mod status;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use tokio::sync::{Notify, watch};

pub use self::account::AccountId;
pub use self::handle::{Listing, Progress, SharedAnswers, Turn};
pub use self::intake::Intake;
use self::intake::Sweep;
pub(super) use self::ledger::{Ledger, carry_over, rename};
pub use self::outbox::Outgoing;
use super::is_switched_on;
use super::store::Owner;
use crate::config::Address;
use crate::config::likeness::likeness;
use crate::config::shared_memory::AccountEntry;
use crate::secrets::Mask;
use crate::storage::Database;
use crate::text::digest;

/// The key of a server's entry that turns sharing on.
const SWITCH: &str = "shareMemory";

pub(crate) struct Exchange {
    database: Arc<Database>,
    mask: Mask,
    plan: watch::Sender<Arc<Plan>>,
    sweeps: Mutex<Vec<Sweep>>,
    progress: Mutex<Progress>,
    /// There is something new to send, or the person has asked for an attempt.
    wake: Notify,
    /// How often the person has asked, and how many of those have had their attempt.
    asked: AtomicU64,
    answered: watch::Sender<u64>,
}

/// What is shared, and with whom, at one moment.
#[derive(Debug, Clone, Default, PartialEq)]
struct Plan {
    account: Option<AccountId>,
    /// `mcp.json` has an account, but only connecting tells which.
    is_account_unknown: bool,
    servers: Vec<Server>,
}

#[derive(Debug, Clone, PartialEq)]
struct Server {
    name: String,
    identity: String,
    likeness: Option<Value>,
    has_memory: bool,
    is_switched_on: bool,
}

/// A server whose answers are shared.
struct Route<'a> {
    account: &'a AccountId,
    server: &'a Server,
    /// Stands for the server in its records, and gives nothing of it away.
    scope: String,
}

pub(crate) fn set_sharing(entry: &mut Map<String, Value>, on: bool) {
    if on {
        entry.insert(SWITCH.to_owned(), Value::Bool(true));
    } else {
        entry.shift_remove(SWITCH);
    }
}

impl Exchange {
    pub(super) fn new(database: Arc<Database>, mask: Mask) -> Arc<Self> {
        let (plan, sweeps, progress, wake, asked, answered) = Default::default();
        Arc::new(Self { database, mask, plan, sweeps, progress, wake, asked, answered })
    }

    /// Says whether anything changed.
    pub(super) fn follow(&self, entries: &[(&str, &Value)]) -> bool {
        let server = |(name, entry): &(&str, &Value)| {
            Some(Server {
                name: (*name).to_owned(),
                identity: Address::of(entry)?.digest(),
                likeness: likeness(entry),
                has_memory: is_switched_on(entry),
                is_switched_on: entry[SWITCH] == true,
            })
        };
        self.change_plan(|plan| plan.servers = entries.iter().filter_map(server).collect())
    }

    /// For a `sharedMemory` key that has changed, and has no mistake.
    pub(super) fn follow_account(&self, entry: Option<&AccountEntry>) {
        let account = entry.and_then(AccountId::of);
        self.change_plan(|plan| {
            plan.is_account_unknown = entry.is_some() && account.is_none();
            plan.account = account;
        });
    }

    pub(super) fn shares(&self, owner: &Owner) -> bool {
        self.plan().route(&owner.server).is_some_and(|route| route.server.owner() == *owner)
    }

    fn plan(&self) -> Arc<Plan> {
        self.plan.borrow().clone()
    }

    fn change_plan(&self, change: impl FnOnce(&mut Plan)) -> bool {
        self.plan.send_if_modified(|plan| {
            let mut changed = Plan::clone(plan);
            change(&mut changed);
            if changed.account != plan.account {
                *self.progress.lock() = Progress::default();
            }
            let before = std::mem::replace(plan, Arc::new(changed));
            before != *plan
        })
    }
}

impl Server {
    fn is_shared(&self) -> bool {
        self.is_switched_on && self.has_memory && self.likeness.is_some()
    }

    fn owner(&self) -> Owner {
        let (server, identity) = (self.name.clone(), self.identity.clone());
        Owner { server, identity, wrapped: false, folder: Some(String::new()) }
    }
}

impl Plan {
    fn routes(&self) -> impl Iterator<Item = Route<'_>> {
        self.servers.iter().filter(|server| server.is_shared()).filter_map(|server| self.way_for(server))
    }

    fn route(&self, server: &str) -> Option<Route<'_>> {
        self.way_for(self.servers.iter().find(|it| it.name == server && it.is_shared())?)
    }

    /// The route that it has, or would have if it were switched on.
    fn way_for<'a>(&'a self, server: &'a Server) -> Option<Route<'a>> {
        let account = self.account.as_ref()?;
        let parts = json!([account.user, server.name, server.likeness.as_ref()?]);
        Some(Route { account, server, scope: digest(parts.to_string()) })
    }
}
