//! `settings.json`: what the person decided about each pack. A file that cannot be understood is never overwritten.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::files::{not_text, replace_file};
use crate::{PackError, Result};

const FILE: &str = "settings.json";
/// Version 0.1 kept the identities there. They are read along, and move here with the next change.
const EARLIER_FILE: &str = "consents.json";
/// Of the store's whole layout.
const VERSION: u64 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    version: u64,
    #[serde(default)]
    pub(crate) packs: BTreeMap<String, Choices>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Choices {
    pub(crate) enabled: bool,
    #[serde(flatten)]
    pub(crate) consents: Consents,
    #[serde(flatten)]
    other: Map<String, Value>,
}

/// Which servers may use a pack, by name. A name can come to mean another server, which must not inherit a decision,
/// so each has the identity that it was made for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Consents {
    pub allowed: Vec<String>,
    /// An allowed name has none until a server is seen with it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub identities: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub refused: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct EarlierConsent {
    allowed: bool,
    identity: String,
}

impl Default for Choices {
    fn default() -> Self {
        Self { enabled: true, consents: Consents::default(), other: Map::new() }
    }
}

impl Consents {
    /// Without an identity, it is for the first server that gets this name.
    pub fn allow(&mut self, server: &str, identity: Option<&str>) {
        self.forget(server);
        self.allowed.push(server.to_owned());
        self.identities.extend(identity.map(|identity| (server.to_owned(), identity.to_owned())));
    }

    pub fn refuse(&mut self, server: &str, identity: &str) {
        self.forget(server);
        self.refused.insert(server.to_owned(), identity.to_owned());
    }

    pub fn forget(&mut self, server: &str) {
        self.allowed.retain(|allowed| allowed != server);
        self.identities.remove(server);
        self.refused.remove(server);
    }

    /// Gives each allowed name that has no identity the one that `identity_of` knows.
    pub fn tie<'a>(&mut self, identity_of: impl Fn(&str) -> Option<&'a str>) {
        for (name, identity) in self.allowed.iter().filter_map(|name| Some((name, identity_of(name)?))) {
            self.identities.entry(name.clone()).or_insert_with(|| identity.to_owned());
        }
    }
}

impl Settings {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        // First, since a change deletes it only after it has written the other.
        let earlier: BTreeMap<String, BTreeMap<String, EarlierConsent>> =
            read_json(&folder.join(EARLIER_FILE))?.unwrap_or_default();
        let empty = Self { version: VERSION, packs: BTreeMap::new(), other: Map::new() };
        let mut settings = read_json(&folder.join(FILE))?.unwrap_or(empty);
        for (id, servers) in earlier {
            let consents = &mut settings.packs.entry(id).or_default().consents;
            for (name, EarlierConsent { allowed, identity }) in servers {
                if allowed { &mut consents.identities } else { &mut consents.refused }.entry(name).or_insert(identity);
            }
        }
        // The list decides, also after it was edited by hand.
        for Consents { allowed, identities, refused } in settings.packs.values_mut().map(|it| &mut it.consents) {
            identities.retain(|name, _| allowed.contains(name));
            refused.retain(|name, _| !allowed.contains(name));
        }
        Ok(settings)
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        replace_file(&folder.join(FILE), format!("{:#}\n", json!(self)).as_bytes())?;
        let earlier = folder.join(EARLIER_FILE);
        match std::fs::remove_file(&earlier) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(PackError::writing(&earlier, cause)),
            _ => Ok(()),
        }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|cause| PackError::reading(path, cause))?,
    };
    let name = path.display().to_string();
    let damaged = |cause| PackError::Storage(format!("{name} is damaged: {cause}. Fix or delete it."));
    let value: Value =
        serde_json::from_str(&midcall_files::decode(&bytes).map_err(|_| not_text(&name))?).map_err(damaged)?;
    if value["version"].as_u64() > Some(VERSION) {
        return Err(PackError::Storage(format!("{name} is from a newer Midcall. Update Midcall to use packs.")));
    }
    serde_json::from_value(value).map(Some).map_err(damaged)
}
