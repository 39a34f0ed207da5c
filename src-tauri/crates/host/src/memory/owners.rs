//! Which servers there are, under which command or address, and whether memory is on for each.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Subject;
use super::store::Owner;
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
            self.entries.iter().find(|it| it.name == owner.server)?.identity.as_ref()?
        };
        (*identity != owner.identity).then_some(identity)
    }

    pub(super) fn has_entry(&self, name: &str) -> bool {
        self.entries.iter().any(|it| it.name == name)
    }

    /// Every server that is known without looking at the answers, with none counted.
    pub(super) fn views(&self) -> Vec<MemoryServer> {
        let mut wrapped: Vec<_> = self.wrapped_switches.keys().chain(self.wrapped.keys().map(|it| &it.0)).collect();
        wrapped.sort();
        wrapped.dedup();
        let entries = self.entries.iter().map(|it| self.view(&it.name, false));
        entries.chain(wrapped.into_iter().map(|name| self.view(name, true))).collect()
    }

    pub(super) fn view(&self, name: &str, wrapped: bool) -> MemoryServer {
        let enabled = if wrapped {
            Some(self.is_on_for_wrapped(name))
        } else {
            self.entries.iter().find(|it| it.name == name).map(|it| it.enabled)
        };
        MemoryServer { name: name.to_owned(), wrapped, enabled, entries: 0, unlisted: 0 }
    }

    fn is_on_for_wrapped(&self, name: &str) -> bool {
        self.wrapped_switches.get(name) != Some(&false)
    }
}

fn folder_of(subject: &Subject<'_>) -> String {
    subject.folder.map(|folder| folder.display().to_string()).unwrap_or_default()
}
