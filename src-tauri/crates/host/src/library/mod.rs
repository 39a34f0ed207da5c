//! The installed packs as last read, and the rule for which of them serves a question.

mod consents;

use std::sync::Arc;

use midcall_form::visible;
use midcall_packs::{Conflict, Installed, PackError, conflicts};
use parking_lot::Mutex;
use tokio::sync::Notify;

pub use self::consents::allow_pack;
use self::consents::{Consent, ConsentFile, Consents};
use crate::api::{Access, Event, PackServer, PackView, PacksView, PanelState};
use crate::config::Identity;
use crate::events::Events;
use crate::text::shorten;
use crate::{ErrorCode, HostError, Profile};

#[derive(Default)]
struct Shelf {
    packs: Vec<Installed>,
    conflicts: Vec<Conflict>,
    consents: Consents,
    view: PacksView,
}

pub(crate) struct Library {
    pub(crate) file: ConsentFile,
    /// The servers of `mcp.json`, by name.
    entries: Mutex<Vec<(String, Identity)>>,
    /// The wrapped servers that have connected since launch. Several may share a name, also with an entry.
    wrapped: Mutex<Vec<(String, Identity)>>,
    /// Fires when the entries have changed, and the packs are to be read again.
    pub(crate) outdated: Notify,
    shelf: Mutex<Shelf>,
    /// Keeps a slow reading from replacing a later one.
    reloading: Mutex<()>,
}

impl Library {
    /// Holds no packs until it is reloaded.
    pub(crate) fn new(profile: &Profile) -> Arc<Self> {
        let (entries, wrapped, outdated, shelf, reloading) = Default::default();
        Arc::new(Self { file: ConsentFile::of(profile), entries, wrapped, outdated, shelf, reloading })
    }

    pub(crate) fn follow(&self, entries: Vec<(String, Identity)>) {
        let mut known = self.entries.lock();
        if *known != entries {
            *known = entries;
            self.outdated.notify_one();
        }
    }

    /// Lets a pack be allowed for a server that has no entry. False if that server is known already.
    pub(crate) fn meet_wrapped(&self, name: String, identity: Identity) -> bool {
        let is_new = !self.knows(&name, &identity.digest);
        if is_new {
            self.wrapped.lock().push((name, identity));
        }
        is_new
    }

    fn identities(&self) -> Vec<(String, Identity)> {
        let mut all = self.entries.lock().clone();
        for wrapped in self.wrapped.lock().iter().rev() {
            if all.iter().all(|(name, _)| *name != wrapped.0) {
                all.push(wrapped.clone());
            }
        }
        all
    }

    /// Whether a server of this name has this digest.
    pub(crate) fn knows(&self, server: &str, digest: &str) -> bool {
        let is_it = |(name, identity): &(String, Identity)| name == server && identity.digest == digest;
        self.entries.lock().iter().any(is_it) || self.wrapped.lock().iter().any(is_it)
    }

    pub(crate) fn identity(&self, server: &str) -> Option<Identity> {
        self.identities().into_iter().find(|(name, _)| name == server).map(|(_, identity)| identity)
    }

    pub(crate) fn view(&self) -> PacksView {
        self.shelf.lock().view.clone()
    }

    pub(crate) fn reload(&self, events: &Events) {
        let _in_turn = self.reloading.lock();
        let servers = self.identities();
        let mut listed = None;
        let consents = self.file.edit(|consents| {
            reconcile(consents, listed.insert(self.file.store.list()), &servers);
            Ok(())
        });
        let mut packs = listed.unwrap_or_else(|| self.file.store.list());
        let consents = consents.unwrap_or_else(|error| {
            packs.iter_mut().for_each(|pack| pack.problem = Some(error.message.clone()));
            Consents::new()
        });
        let conflicts = conflicts(&packs);
        let view = PacksView {
            packs: packs.iter().map(|pack| pack_view(pack, &consents, &servers)).collect(),
            conflicts: conflicts.iter().map(ToString::to_string).collect(),
        };
        let mut shelf = self.shelf.lock();
        if shelf.view != view {
            events.emit(Event::Packs { packs: view.clone() });
        }
        *shelf = Shelf { packs, conflicts, consents, view };
    }

    pub(crate) fn resolve(&self, handler: &str, server: &str, identity: Option<&Identity>) -> PanelState {
        let shelf = self.shelf.lock();
        let pack = match shelf.serving(handler) {
            Ok(pack) => pack,
            Err(error) => return PanelState::Unavailable { reason: error.message },
        };
        let name = pack.manifest.name.clone();
        let server = standing(pack, &shelf.consents, server, identity);
        match server.access {
            _ if identity.is_none() => PanelState::Unavailable { reason: "This server is no longer listed.".into() },
            Access::Allowed => PanelState::Ready { pack: name, revision: pack.revision.clone() },
            Access::Ask => PanelState::Consent { pack: name, pack_id: pack.manifest.id.clone(), server },
            Access::Refused => {
                PanelState::Unavailable { reason: format!("You did not allow the pack “{name}” for this server.") }
            }
        }
    }

    pub(crate) fn pack_id(&self, handler: &str) -> Option<String> {
        self.shelf.lock().serving(handler).ok().map(|pack| pack.manifest.id.clone())
    }
}

impl Shelf {
    /// The one usable pack with this handler type, or else why there is none.
    fn serving(&self, handler: &str) -> crate::Result<&Installed> {
        let unavailable = |reason: String| Err(HostError::new(ErrorCode::Gone, reason));
        if let Some(conflict) = self.conflicts.iter().find(|conflict| conflict.handler == handler) {
            return unavailable(conflict.to_string());
        }
        let prefix = handler.split_once(':').map(|(prefix, _)| prefix);
        // A pack that cannot be read has no handlers, so only its id can tell.
        let claims = |pack: &&Installed| match &pack.manifest.handlers[..] {
            [] => Some(pack.manifest.id.as_str()) == prefix,
            handlers => handlers.iter().any(|claimed| claimed == handler),
        };
        let shown = |text: &str| shorten(&visible(text), 120);
        let Some(pack) = self.packs.iter().filter(claims).max_by_key(|pack| (pack.problem.is_none(), pack.enabled))
        else {
            let panel = shown(handler);
            return unavailable(
                match prefix.filter(|prefix| self.packs.iter().all(|pack| pack.manifest.id != *prefix)) {
                    Some(id) => format!("The panel “{panel}” needs the pack “{}”, which is not installed.", shown(id)),
                    None => format!("No installed pack has the panel “{panel}”."),
                },
            );
        };
        match &pack.problem {
            Some(problem) => unavailable(format!("The pack “{}” cannot be used. {problem}", pack.manifest.name)),
            None if !pack.enabled => unavailable(format!("The pack “{}” is disabled.", pack.manifest.name)),
            None => Ok(pack),
        }
    }
}

/// Forgets what the store no longer backs, and ties each allowed name to the first server that is seen with it.
fn reconcile(consents: &mut Consents, packs: &[Installed], servers: &[(String, Identity)]) {
    consents.retain(|id, _| packs.iter().any(|pack| pack.manifest.id == *id));
    // With a problem, the store may not know what is allowed.
    for pack in packs.iter().filter(|pack| pack.problem.is_none()) {
        let known = consents.entry(pack.manifest.id.clone()).or_default();
        known.retain(|name, consent| consent.allowed == pack.allowed.contains(name));
        for (name, identity) in servers.iter().filter(|(name, _)| pack.allowed.contains(name)) {
            known.entry(name.clone()).or_insert_with(|| Consent { allowed: true, identity: identity.digest.clone() });
        }
    }
}

fn standing(pack: &Installed, consents: &Consents, name: &str, identity: Option<&Identity>) -> PackServer {
    let consent = consents.get(&pack.manifest.id).and_then(|servers| servers.get(name));
    let (access, changed) = match (identity, consent) {
        (None, _) => (Access::Allowed, false),
        (Some(identity), Some(consent)) if consent.identity == identity.digest => {
            (if consent.allowed { Access::Allowed } else { Access::Refused }, false)
        }
        (Some(identity), _) if pack.bundled && identity.is_demo => (Access::Allowed, false),
        (Some(_), consent) => (Access::Ask, consent.is_some_and(|consent| consent.allowed)),
    };
    PackServer {
        name: name.to_owned(),
        address: identity.map(|identity| identity.address.clone()),
        identity: identity.map(|identity| identity.digest.clone()).unwrap_or_default(),
        access,
        changed,
    }
}

fn pack_view(pack: &Installed, consents: &Consents, servers: &[(String, Identity)]) -> PackView {
    let listed = servers.iter().map(|(name, identity)| (name, Some(identity)));
    let unlisted = pack.allowed.iter().filter(|allowed| servers.iter().all(|(name, _)| name != *allowed));
    let all = listed.chain(unlisted.map(|name| (name, None)));
    PackView {
        id: pack.manifest.id.clone(),
        name: pack.manifest.name.clone(),
        version: pack.manifest.version.clone(),
        handlers: pack.manifest.handlers.clone(),
        enabled: pack.enabled,
        bundled: pack.bundled,
        problem: pack.problem.clone(),
        servers: all.map(|(name, identity)| standing(pack, consents, name, identity)).collect(),
    }
}

impl From<PackError> for HostError {
    fn from(error: PackError) -> Self {
        let code = match error {
            PackError::NotInstalled(_) => ErrorCode::Gone,
            PackError::Storage(_) => ErrorCode::System,
            _ => ErrorCode::Invalid,
        };
        Self::new(code, error.to_string())
    }
}
