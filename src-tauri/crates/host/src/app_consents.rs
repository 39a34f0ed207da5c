//! Which servers may show their own pages, and what those may reach. It is kept in `apps.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::PathBuf;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::files::{lock, replace};
use crate::{ErrorCode, HostError, OrLog, Profile, Result};

const VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Consent {
    /// The digest of the command or URL that the decision was about.
    pub(crate) identity: String,
    pub(crate) allowed: bool,
    #[serde(default)]
    pub(crate) domains: BTreeSet<String>,
    #[serde(default)]
    pub(crate) dynamic_code: bool,
}

/// By the server's name.
pub(crate) type Consents = BTreeMap<String, Consent>;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    servers: Consents,
}

pub(crate) struct AppConsents {
    path: PathBuf,
    /// As last read or written, for those who cannot wait for the disk.
    known: Mutex<Consents>,
    /// Keeps a slow reading from replacing a later change.
    in_turn: Mutex<()>,
}

impl AppConsents {
    pub(crate) fn of(profile: &Profile) -> Self {
        let (known, in_turn) = Default::default();
        let consents = Self { path: profile.data_dir().join("apps.json"), known, in_turn };
        consents.read().or_log("Reading which apps are allowed");
        consents
    }

    /// The decision about this very server.
    pub(crate) fn about(&self, server: &str, identity: &str) -> Option<Consent> {
        self.known.lock().get(server).filter(|consent| consent.identity == identity).cloned()
    }

    /// Blocks.
    pub(crate) fn read(&self) -> Result<Consents> {
        let _in_turn = self.in_turn.lock();
        let consents = self.load();
        *self.known.lock() = consents.clone().unwrap_or_default();
        consents
    }

    /// Blocks. A file that cannot be read is never overwritten.
    pub(crate) fn change(&self, change: impl FnOnce(&mut Consents) -> Result<()>) -> Result<()> {
        let _in_turn = self.in_turn.lock();
        let unsaved = |cause: &dyn Display| self.error(format!("cannot be saved: {cause}."));
        let _held = lock(&self.path.with_file_name("locks").join("apps")).map_err(|cause| unsaved(&cause))?;
        let mut stored = Stored { version: VERSION, servers: self.load()? };
        change(&mut stored.servers)?;
        let json = serde_json::to_vec_pretty(&stored).map_err(|cause| unsaved(&cause))?;
        replace(&self.path, &json).map_err(|cause| unsaved(&cause))?;
        *self.known.lock() = stored.servers;
        Ok(())
    }

    fn load(&self) -> Result<Consents> {
        let unreadable = |cause: &dyn Display| self.error(format!("cannot be read: {cause}. Correct it or delete it."));
        let json = match std::fs::read(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Consents::new()),
            read => read.map_err(|cause| unreadable(&cause))?,
        };
        let stored: Stored = serde_json::from_slice(&json).map_err(|cause| unreadable(&cause))?;
        if stored.version != VERSION {
            return Err(self.error("was written by a newer Midcall.".to_owned()));
        }
        Ok(stored.servers)
    }

    fn error(&self, what: String) -> HostError {
        HostError::new(ErrorCode::System, format!("{} {what}", self.path.display()))
    }
}
