//! The installed packs as last read, and the rule for which of them serves a question.

use std::collections::HashSet;
use std::sync::Arc;

use midcall_form::visible;
use midcall_packs::{Conflict, Consents, Installed, PackError, Store, conflicts};
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::api::{Access, Event, PackRow, PackServer, PackView, PacksView, PanelState};
use crate::app_consents::AppConsents;
use crate::config::{Address, ConfigFile, Identity};
use crate::events::Events;
use crate::secrets::Secrets;
use crate::text::shorten;
use crate::{ErrorCode, HostError, Profile, Result};

/// Allows an installed pack for the server that has this name now, or else for the first one that gets it. Blocks.
pub fn allow_pack(profile: &Profile, pack: &str, server: &str) -> Result<()> {
    let entries = ConfigFile::of(profile, Secrets::new(profile, Events::default())).read()?;
    let identity = entries.get(server).and_then(Address::of).map(|address| address.digest());
    Ok(Store::at(profile.data_dir()).change_consents(pack, |consents| consents.allow(server, identity.as_deref()))?)
}

/// Starts the id and the revision of the pack of `midcall pack dev`, and of no installed pack.
pub(crate) const IN_DEVELOPMENT: &str = "dev:";

#[derive(Default)]
struct Shelf {
    packs: Vec<Installed>,
    conflicts: Vec<Conflict>,
    view: PacksView,
}

pub(crate) struct Library {
    pub(crate) store: Store,
    pub(crate) apps: AppConsents,
    /// The servers of `mcp.json`, by name.
    entries: Mutex<Vec<(String, Identity)>>,
    /// The wrapped servers that have connected since launch. Several may share a name, also with an entry.
    wrapped: Mutex<Vec<(String, Identity)>>,
    /// Fires when the entries have changed, and the packs are to be read again.
    pub(crate) outdated: Notify,
    shelf: Mutex<Shelf>,
    /// The pack of a running `midcall pack dev`. What the person allows it is never stored.
    developed: Mutex<Option<Installed>>,
    /// Keeps a slow reading from replacing a later one.
    reloading: Mutex<()>,
}

impl Library {
    /// Holds no packs until it is reloaded.
    pub(crate) fn new(profile: &Profile) -> Arc<Self> {
        let (entries, wrapped, outdated, shelf, developed, reloading) = Default::default();
        let (store, apps) = (Store::at(profile.data_dir()), AppConsents::of(profile));
        Arc::new(Self { store, apps, entries, wrapped, outdated, shelf, developed, reloading })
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
        let mut names: HashSet<_> = all.iter().map(|(name, _)| name.clone()).collect();
        all.extend(self.wrapped.lock().iter().rev().filter(|(name, _)| names.insert(name.clone())).cloned());
        all
    }

    /// Whether a server of this name has this digest.
    pub(crate) fn knows(&self, server: &str, digest: &str) -> bool {
        let is_it = |(name, identity): &(String, Identity)| name == server && identity.digest == digest;
        self.entries.lock().iter().any(is_it) || self.wrapped.lock().iter().any(is_it)
    }

    pub(crate) fn identity(&self, server: &str) -> Option<Identity> {
        let (entries, wrapped) = (self.entries.lock(), self.wrapped.lock());
        entries
            .iter()
            .chain(wrapped.iter().rev())
            .find(|(name, _)| name == server)
            .map(|(_, identity)| identity.clone())
    }

    pub(crate) fn view(&self) -> PacksView {
        self.shelf.lock().view.clone()
    }

    pub(crate) fn reload(&self, events: &Events) {
        let _in_turn = self.reloading.lock();
        let servers = self.identities();
        let identity_of = |name: &str| servers.iter().find(|it| it.0 == name).map(|(_, identity)| &*identity.digest);
        let mut packs = self.store.list();
        for pack in packs.iter_mut().filter(|pack| pack.problem.is_none()) {
            let as_read = pack.consents.clone();
            pack.consents.tie(identity_of);
            if pack.consents != as_read
                && let Err(error) = self.store.change_consents(&pack.manifest.id, |stored| stored.tie(identity_of))
            {
                pack.problem = Some(error.to_string());
            }
        }
        let conflicts = conflicts(&packs);
        let view = PacksView {
            packs: packs.iter().map(|pack| pack_view(pack, &servers)).collect(),
            conflicts: conflicts.iter().map(ToString::to_string).collect(),
        };
        let mut shelf = self.shelf.lock();
        if shelf.view != view {
            events.emit(match new_rows(&shelf.view, &view) {
                Some(rows) => Event::PackServer { rows },
                None => Event::Packs { packs: view.clone() },
            });
        }
        *shelf = Shelf { packs, conflicts, view };
    }

    /// A new build of the same pack keeps its consents.
    pub(crate) fn develop(&self, mut pack: Option<Installed>) {
        let mut developed = self.developed.lock();
        if let (Some(pack), Some(earlier)) = (&mut pack, developed.take())
            && pack.manifest.id == earlier.manifest.id
        {
            pack.consents = earlier.consents;
        }
        *developed = pack;
    }

    pub(crate) fn change_consents(&self, id: &str, change: impl FnOnce(&mut Consents)) -> Result<()> {
        if !id.starts_with(IN_DEVELOPMENT) {
            return Ok(self.store.change_consents(id, change)?);
        }
        let mut developed = self.developed.lock();
        let pack = developed.as_mut().filter(|pack| pack.manifest.id == id);
        change(&mut pack.ok_or_else(|| HostError::new(ErrorCode::Gone, "`midcall pack dev` has stopped."))?.consents);
        Ok(())
    }

    /// The pack in development comes before the installed ones, unless the person refused it for this server.
    pub(crate) fn resolve(&self, handler: &str, server: &str, identity: Option<&Identity>) -> PanelState {
        let (shelf, developed) = (self.shelf.lock(), self.developed.lock());
        let developed = developed.as_ref().filter(|pack| {
            pack.manifest.handlers.iter().any(|claimed| claimed == handler)
                && standing(pack, server, identity).access != Access::Refused
        });
        if let Some(reason) = developed.and_then(|pack| pack.problem.clone()) {
            return PanelState::Unavailable { reason };
        }
        let pack = match developed.map_or_else(|| shelf.serving(handler), Ok) {
            Ok(pack) => pack,
            Err(error) => return PanelState::Unavailable { reason: error.message },
        };
        let name = pack.manifest.name.clone();
        let server = standing(pack, server, identity);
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
    fn serving(&self, handler: &str) -> Result<&Installed> {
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

fn standing(pack: &Installed, name: &str, identity: Option<&Identity>) -> PackServer {
    let (allowed, refused) = (pack.consents.identities.get(name), pack.consents.refused.get(name));
    let (access, changed) = match identity {
        None => (Access::Allowed, false),
        Some(identity) if allowed == Some(&identity.digest) => (Access::Allowed, false),
        Some(identity) if refused == Some(&identity.digest) => (Access::Refused, false),
        Some(identity) if pack.bundled && identity.is_demo => (Access::Allowed, false),
        Some(_) => (Access::Ask, allowed.is_some()),
    };
    PackServer {
        name: name.to_owned(),
        address: identity.map(|identity| identity.address.clone()),
        identity: identity.map(|identity| identity.digest.clone()).unwrap_or_default(),
        access,
        changed,
    }
}

fn pack_view(pack: &Installed, servers: &[(String, Identity)]) -> PackView {
    let listed = servers.iter().map(|(name, identity)| (name, Some(identity)));
    let unlisted = pack.consents.allowed.iter().filter(|allowed| servers.iter().all(|(name, _)| name != *allowed));
    let all = listed.chain(unlisted.map(|name| (name, None)));
    PackView {
        id: pack.manifest.id.clone(),
        name: pack.manifest.name.clone(),
        version: pack.manifest.version.clone(),
        handlers: pack.manifest.handlers.clone(),
        enabled: pack.enabled,
        bundled: pack.bundled,
        problem: pack.problem.clone(),
        servers: all.map(|(name, identity)| standing(pack, name, identity)).collect(),
    }
}

/// `None` unless all that has changed is that each pack lists one more server.
fn new_rows(before: &PacksView, now: &PacksView) -> Option<Vec<PackRow>> {
    let mut without = now.clone();
    let take_row = |(now, before): (&mut PackView, &PackView)| {
        let at = now.servers.iter().zip(&before.servers).take_while(|(one, other)| one == other).count();
        (at < now.servers.len()).then(|| PackRow { at, server: now.servers.remove(at) })
    };
    let rows = without.packs.iter_mut().zip(&before.packs).map(take_row).collect();
    if without == *before { rows } else { None }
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
