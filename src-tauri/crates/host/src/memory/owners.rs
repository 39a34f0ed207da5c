//! Which servers there are, under which command or address, and whether memory is on for each.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::Subject;
use super::store::{Owner, Tally};
use crate::api::MemoryServer;
use crate::config::Address;

/// The key of a server's entry that turns its memory off.
const SWITCH: &str = "memory";

#[derive(Clone, PartialEq)]
struct Configured {
    name: String,
    /// `None` while the entry is broken.
    identity: Option<String>,
    enabled: bool,
}

#[derive(Default)]
pub(super) struct Owners {
    entries: Vec<Configured>,
    /// The switches under `wrapped` in `mcp.json`, by name.
    wrapped_switches: BTreeMap<String, bool>,
    /// The identity that each wrapped server last asked under, by name and folder.
    wrapped: BTreeMap<(String, String), String>,
}

/// Whoever wrote `"false"` or `0` did not ask for memory.
pub(crate) fn is_switched_on(settings: &Value) -> bool {
    matches!(settings[SWITCH], Value::Null | Value::Bool(true))
}

/// Turns memory on or off in a server's settings.
pub(crate) fn set_switch(settings: &mut Map<String, Value>, enabled: bool) {
    if enabled {
        settings.shift_remove(SWITCH);
    } else {
        settings.insert(SWITCH.to_owned(), Value::Bool(false));
    }
}

impl Owners {
    /// Says whether anything changed, as the next two do.
    pub(super) fn follow<'a>(&mut self, entries: impl IntoIterator<Item = (&'a str, &'a Value)>) -> bool {
        let configured = |(name, entry): (&str, &Value)| {
            let identity = Address::of(entry).map(|address| address.digest());
            Configured { name: name.to_owned(), identity, enabled: is_switched_on(entry) }
        };
        let before = std::mem::replace(&mut self.entries, entries.into_iter().map(configured).collect());
        before != self.entries
    }

    pub(super) fn follow_wrapped(&mut self, wrapped: &Value) -> bool {
        let named = wrapped.as_object().into_iter().flatten();
        let switches = named.map(|(name, settings)| (name.clone(), is_switched_on(settings))).collect();
        std::mem::replace(&mut self.wrapped_switches, switches) != self.wrapped_switches
    }

    /// A wrapped server has no entry, so its command is known only once it asks.
    pub(super) fn meet(&mut self, subject: &Subject<'_>) -> bool {
        let Some(identity) = subject.wrapped_identity else { return false };
        let before = self.wrapped.insert((subject.server.to_owned(), folder_of(subject)), identity.to_owned());
        before.as_deref() != Some(identity)
    }

    /// `None` while memory is off for this server.
    pub(super) fn of(&self, subject: &Subject<'_>) -> Option<Owner> {
        let identity = match subject.wrapped_identity {
            Some(identity) if self.is_on_for_wrapped(subject.server) => identity.to_owned(),
            Some(_) => return None,
            None => self.entries.iter().find(|it| it.name == subject.server && it.enabled)?.identity.clone()?,
        };
        let wrapped = subject.wrapped_identity.is_some();
        Some(Owner { server: subject.server.to_owned(), wrapped, identity, folder: Some(folder_of(subject)) })
    }

    /// Each entry for all its folders, and each wrapped server for its own.
    pub(super) fn present(&self) -> Vec<Owner> {
        let entries = self.entries.iter().filter_map(|it| {
            Some(Owner { server: it.name.clone(), wrapped: false, identity: it.identity.clone()?, folder: None })
        });
        let wrapped = self.wrapped.iter().map(|((name, folder), identity)| Owner {
            server: name.clone(),
            wrapped: true,
            identity: identity.clone(),
            folder: Some(folder.clone()),
        });
        entries.chain(wrapped).collect()
    }

    /// What has taken the place of `owner`, if its command or address has changed.
    pub(super) fn successor(&self, owner: &Owner) -> Option<&str> {
        let identity = if owner.wrapped {
            self.wrapped.get(&(owner.server.clone(), owner.folder.clone()?))?
        } else {
            self.entry(&owner.server)?.identity.as_ref()?
        };
        if *identity == owner.identity { None } else { Some(identity) }
    }

    pub(super) fn was_renamed(&self, from: &str, to: &str) -> bool {
        self.entry(to).is_some() && self.entry(from).is_none()
    }

    /// Every server that is known without looking at the answers, then any other that was `counted`.
    pub(super) fn views(&self, counted: impl Iterator<Item = Tally>) -> Vec<MemoryServer> {
        let wrapped: BTreeSet<_> = self.wrapped_switches.keys().chain(self.wrapped.keys().map(|it| &it.0)).collect();
        let wrapped = wrapped.into_iter().map(|name| Tally { server: name.clone(), wrapped: true, ..Tally::default() });
        let entries = self.entries.iter().map(|it| Tally { server: it.name.clone(), ..Tally::default() });
        let mut views: Vec<MemoryServer> = Vec::new();
        for Tally { server: name, wrapped, listed, unlisted } in entries.chain(wrapped).chain(counted) {
            let enabled =
                if wrapped { Some(self.is_on_for_wrapped(&name)) } else { self.entry(&name).map(|it| it.enabled) };
            match views.iter_mut().find(|view| view.name == name && view.wrapped == wrapped) {
                Some(view) => (view.entries, view.unlisted) = (view.entries + listed, view.unlisted + unlisted),
                None => views.push(MemoryServer { name, wrapped, enabled, entries: listed, unlisted }),
            }
        }
        views
    }

    fn entry(&self, name: &str) -> Option<&Configured> {
        self.entries.iter().find(|it| it.name == name)
    }

    fn is_on_for_wrapped(&self, name: &str) -> bool {
        self.wrapped_switches.get(name) != Some(&false)
    }
}

fn folder_of(subject: &Subject<'_>) -> String {
    subject.folder.map(|folder| folder.display().to_string()).unwrap_or_default()
}
