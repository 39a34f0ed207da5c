//! The servers that one client may use, each in that client's folder where it depends on one.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;

use crate::api::{ItemKind, ServerState};
use crate::review::Reviews;
use crate::runs::CallError;
use crate::servers::{Items, Lease, Server, Servers};
use crate::text::digest;

const REST_FACTOR: u32 = 20;
const LONGEST_REST: Duration = Duration::from_millis(500);

pub struct Reach {
    servers: Arc<Servers>,
    /// The one entry that the client asked for by name. It need not be offered to all.
    only: Option<String>,
    /// Without one it is the person's own reach: every enabled server, as Midcall runs it for them.
    folder: Option<PathBuf>,
    leases: Mutex<HashMap<String, Arc<Lease>>>,
}

/// For a loop that looks at every server after each change. It rests in proportion to that work, so that many servers
/// which start at once are looked at a few times, and not once for each.
pub struct Changes {
    fired: watch::Receiver<()>,
    busy_since: Instant,
}

impl Changes {
    pub async fn next(&mut self) {
        tokio::time::sleep((self.busy_since.elapsed() * REST_FACTOR).min(LONGEST_REST)).await;
        // The sender lives as long as the reach does.
        let _ = self.fired.changed().await;
        self.busy_since = Instant::now();
    }
}

/// A server within a client's reach. It is cheap to make and to compare.
#[derive(PartialEq)]
pub struct Offered {
    pub server: String,
    /// Changes with the entry's command or URL, and with the folder that it runs in.
    pub identity: String,
    /// When it began to start, unless it has failed. Its missing lists are then on their way.
    pub alive_since: Option<Instant>,
    pub needs_sign_in: bool,
    /// Why it does not run.
    pub failure: Option<String>,
    pub instructions: Option<String>,
    lists: [Option<Items>; 4],
    tools_elsewhere: Option<Items>,
    reviews: Option<Reviews>,
}

impl Offered {
    /// The items as the server listed them, or `None` before it has.
    pub fn list(&self, kind: ItemKind) -> Option<Vec<Arc<Value>>> {
        self.lists[kind as usize].as_ref().map(Items::shared)
    }

    /// The tools that the same entry has in Midcall's own folder, for as long as it has listed none in the client's.
    pub fn tools_elsewhere(&self) -> Option<Vec<Arc<Value>>> {
        self.tools_elsewhere.as_ref().map(Items::shared)
    }

    pub fn is_reviewed(&self, tool: &Value) -> bool {
        self.reviews.as_ref().is_some_and(|reviews| reviews.plan(tool).is_some())
    }
}

impl Reach {
    pub(super) fn new(servers: Arc<Servers>, only: Option<String>, folder: PathBuf) -> Self {
        Self { servers, only, folder: Some(folder), leases: Mutex::default() }
    }

    pub(crate) fn own(servers: Arc<Servers>) -> Self {
        Self { servers, only: None, folder: None, leases: Mutex::default() }
    }

    /// Fires when [`Self::offered`] may have changed.
    pub fn changes(&self) -> Changes {
        Changes { fired: self.servers.changes(), busy_since: Instant::now() }
    }

    /// Also starts what is missing in the client's folder, and lets go of what is no longer offered.
    pub fn offered(&self) -> Vec<Offered> {
        let mut leases = self.leases.lock();
        let mut before = std::mem::take(&mut *leases);
        let mut offered = Vec::new();
        for own in self.servers.all().iter().filter(|own| self.includes(own)) {
            let lease = self.renew(before.remove(own.name()), own);
            offered.push(describe(&lease.server, own));
            leases.insert(own.name().to_owned(), lease);
        }
        offered
    }

    /// Why the entry that the client named cannot be used, if it named one.
    pub fn refusal(&self) -> Option<String> {
        let name = self.only.as_deref()?;
        match self.servers.get(name) {
            Ok(own) if own.is_enabled() => None,
            Ok(_) => Some(format!("\"{name}\" is disabled in Midcall. Enable it in Midcall's Settings.")),
            Err(unknown) => Some(self.servers.entry_named(name).err().unwrap_or(unknown).message),
        }
    }

    /// Waits a moment for the lists that the server has changed since `moment`. False if there are none.
    pub async fn catch_up(&self, server: &str, moment: Instant) -> bool {
        match self.leased(server) {
            Some(server) => server.catch_up(moment).await,
            None => false,
        }
    }

    /// Reads a list again, and waits a moment for that.
    pub async fn read_again(&self, server: &str, kind: ItemKind) {
        if let Some(server) = self.leased(server) {
            server.read_again(kind).await;
        }
    }

    /// Reads this list again from each server whose time for it has run out, and waits a moment for that.
    pub async fn freshen(&self, kind: ItemKind, is_meant: impl Fn(&str) -> bool) {
        let servers: Vec<_> = self.leases.lock().values().map(|lease| lease.server.clone()).collect();
        join_all(servers.iter().filter(|server| is_meant(server.name())).map(|server| server.freshen(kind))).await;
    }

    /// Why an item that the server lists cannot be used.
    pub fn left_out(&self, server: &str, kind: ItemKind, name: &str) -> Option<String> {
        self.leased(server)?.left_out(kind, name)
    }

    pub(super) fn server(&self, name: &str) -> Result<Arc<Server>, CallError> {
        let mut leases = self.leases.lock();
        let own = self.servers.get(name).ok().filter(|own| self.includes(own));
        let own = own.ok_or_else(|| format!("Midcall no longer offers {name}."))?;
        let lease = self.renew(leases.remove(name), &own);
        leases.insert(name.to_owned(), lease.clone());
        Ok(lease.server.clone())
    }

    fn leased(&self, name: &str) -> Option<Arc<Server>> {
        self.leases.lock().get(name).map(|lease| lease.server.clone())
    }

    fn includes(&self, own: &Server) -> bool {
        let is_for_all = || self.folder.is_none() || own.is_offered();
        own.is_enabled() && self.only.as_ref().map_or_else(is_for_all, |only| only == own.name())
    }

    fn renew(&self, held: Option<Arc<Lease>>, own: &Arc<Server>) -> Arc<Lease> {
        let Some(folder) = &self.folder else { return Lease::of_own(own) };
        held.filter(|held| held.is_for(own)).unwrap_or_else(|| self.servers.lease(own, folder))
    }
}

fn describe(server: &Server, own: &Server) -> Offered {
    let view = server.view();
    let lists =
        [ItemKind::Tool, ItemKind::Prompt, ItemKind::Resource, ItemKind::Template].map(|kind| server.listed(kind));
    let tools_elsewhere = if lists[ItemKind::Tool as usize].is_none() { own.listed(ItemKind::Tool) } else { None };
    let alive_since = match view.state {
        // An entry that has hung since Midcall started must not hold up every new client.
        ServerState::Connecting if own.is_starting() => Some(own.created),
        ServerState::Connecting | ServerState::Connected { .. } => Some(server.created),
        _ => None,
    };
    Offered {
        identity: digest(format!("{}\n{}\n{:?}", view.name, view.address, server.folder())),
        alive_since,
        needs_sign_in: view.state == ServerState::NeedsSignIn,
        failure: match view.state {
            ServerState::Failed { cause, .. } | ServerState::NeedsFolder { cause } => Some(cause),
            _ => None,
        },
        instructions: server.instructions(),
        lists,
        tools_elsewhere,
        reviews: Reviews::of(&server.raw_entry()).ok(),
        server: view.name,
    }
}
