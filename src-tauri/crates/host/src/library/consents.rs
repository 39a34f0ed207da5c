//! `consents.json`: which command or URL each allowed name stood for, and which servers were refused.
//!
//! The store lists the names that a pack may serve. A name can come to mean another server, which must not inherit that.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;

use midcall_packs::Store;
use serde::{Deserialize, Serialize};

use crate::api::Access;
use crate::config::{Address, ConfigFile};
use crate::events::Events;
use crate::secrets::Secrets;
use crate::{ErrorCode, HostError, Profile, Result, files};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Consent {
    pub(super) allowed: bool,
    pub(super) identity: String,
}

/// By pack id, then by server name.
pub(super) type Consents = BTreeMap<String, BTreeMap<String, Consent>>;

pub(crate) struct ConsentFile {
    pub(crate) store: Store,
    path: PathBuf,
    lock: PathBuf,
}

/// Allows an installed pack for the server that has this name now, or else for the first one that gets it. Blocks.
pub fn allow_pack(profile: &Profile, pack: &str, server: &str) -> Result<()> {
    let entries = ConfigFile::of(profile, Secrets::new(profile, Events::default())).read()?;
    let identity = entries.get(server).and_then(Address::of).map(|address| address.digest());
    ConsentFile::of(profile).decide(pack, server, identity.as_deref(), Access::Allowed)
}

impl ConsentFile {
    pub(super) fn of(profile: &Profile) -> Self {
        let store = Store::at(profile.data_dir());
        let (path, lock) = (store.folder().join("consents.json"), profile.data_dir().join("locks").join("consents"));
        Self { store, path, lock }
    }

    pub(crate) fn decide(&self, pack: &str, server: &str, identity: Option<&str>, access: Access) -> Result<()> {
        let allowed = access == Access::Allowed;
        let change = |consents: &mut Consents| {
            if allowed { self.store.allow(pack, server) } else { self.store.disallow(pack, server) }?;
            let servers = consents.entry(pack.to_owned()).or_default();
            match identity.filter(|_| access != Access::Ask) {
                Some(identity) => servers.insert(server.to_owned(), Consent { allowed, identity: identity.to_owned() }),
                None => servers.remove(server),
            };
            Ok(())
        };
        self.edit(change).map(drop)
    }

    /// Gives the consents as they are afterwards. A file that does not parse is left alone.
    pub(super) fn edit(&self, change: impl FnOnce(&mut Consents) -> Result<()>) -> Result<Consents> {
        let _lock = files::lock(&self.lock).map_err(|error| self.error(format!("cannot be locked: {error}")))?;
        let before: Consents = match std::fs::read(&self.path) {
            Ok(bytes) => serde_json::from_slice(&bytes)
                .map_err(|cause| self.error(format!("is damaged: {cause}. Mend or delete it")))?,
            Err(error) if error.kind() == ErrorKind::NotFound => Consents::new(),
            Err(error) => return Err(self.error(format!("cannot be read: {error}"))),
        };
        let mut after = before.clone();
        change(&mut after)?;
        after.retain(|_, servers| !servers.is_empty());
        if after != before {
            midcall_packs::replace_file(&self.path, format!("{:#}\n", serde_json::json!(after)).as_bytes())?;
        }
        Ok(after)
    }

    fn error(&self, what: String) -> HostError {
        HostError::new(ErrorCode::System, format!("{} {what}.", self.path.display()))
    }
}
