//! Where bundles are unpacked. A server keeps its folder through every update, and its data may outlast it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;
use uuid::Uuid;

use super::contents::{Record, data_in};
use super::manifest::Manifest;
use crate::api::BundleData;
use crate::config::Entries;
use crate::{ErrorCode, HostError, Profile, Result};

const LONGEST_LABEL: usize = 40;
const ID_LENGTH: usize = 12;

pub(super) fn home(profile: &Profile) -> PathBuf {
    profile.data_dir().join("bundles")
}

pub(super) fn new(home: &Path, manifest: &Manifest) -> PathBuf {
    let label = manifest.name().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    home.join(format!("{label:.LONGEST_LABEL$}-{:.ID_LENGTH$}", Uuid::new_v4().simple().to_string()))
}

/// A folder that the user put here has no id, and is never Midcall's to change.
fn all(home: &Path) -> Vec<PathBuf> {
    let is_id = |id: &str| id.len() == ID_LENGTH && id.chars().all(|c| c.is_ascii_hexdigit());
    let names = fs::read_dir(home).into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
    let own = names.filter(|name| !name.starts_with('.') && name.rsplit_once('-').is_some_and(|(_, id)| is_id(id)));
    own.map(|name| home.join(name)).collect()
}

pub(super) fn is_named_in(folder: &Path, part_of_entry: &Value) -> bool {
    folder.file_name().is_some_and(|name| part_of_entry.to_string().contains(&*name.to_string_lossy()))
}

/// The servers that run the bundle in this folder. Another entry may merely be given its path.
fn servers_in<'a>(folder: &Path, entries: &'a Entries) -> Vec<&'a String> {
    let naming = |keys: &[&str]| -> Vec<&'a String> {
        let names_it = |entry: &Value| keys.iter().any(|key| is_named_in(folder, &entry[key]));
        entries.iter().filter(|(_, entry)| names_it(entry)).map(|(name, _)| name).collect()
    };
    let working_there = naming(&["cwd", "command"]);
    let runs_a_file = |name: &&String| is_named_in(folder, &entries[*name]["args"][0]);
    if working_there.is_empty() { naming(&["args"]).into_iter().filter(runs_a_file).collect() } else { working_there }
}

/// An earlier install of a bundle.
pub(super) struct Installed {
    pub(super) server: String,
    pub(super) folder: PathBuf,
    pub(super) manifest: Manifest,
    /// `None` once the server was removed, and only its data is left.
    pub(super) entry: Option<Value>,
}

/// One for each name: the servers in the order of `mcp.json`, then those that were removed, the latest first.
pub(super) fn installed(home: &Path, entries: &Entries, bundle: &Manifest) -> Vec<Installed> {
    let mut found = Vec::new();
    for folder in all(home) {
        let Some(manifest) = Manifest::read(&folder).filter(|other| other.is_same_bundle(bundle)) else { continue };
        let at =
            |server: String, entry| Installed { server, folder: folder.clone(), manifest: manifest.clone(), entry };
        let servers = servers_in(&folder, entries);
        found.extend(servers.iter().map(|name| at((*name).clone(), Some(entries[*name].clone()))));
        if servers.is_empty() {
            let last_name = Record::read(&folder).server.unwrap_or_else(|| manifest.name());
            if !entries.contains_key(&last_name) {
                found.push(at(last_name, None));
            }
        }
    }
    found.sort_by_cached_key(|it| {
        let position = entries.keys().position(|name| *name == it.server).unwrap_or(usize::MAX);
        (position, it.server.clone(), std::cmp::Reverse(fs::metadata(&it.folder).and_then(|it| it.modified()).ok()))
    });
    found.dedup_by(|a, b| a.server == b.server);
    found
}

/// The folder of a bundle that only this server uses. Every method blocks.
pub(crate) struct OwnFolder(PathBuf);

impl OwnFolder {
    pub(crate) fn of(profile: &Profile, entries: &Entries, server: &str) -> Option<Self> {
        let is_own = |folder: &PathBuf| {
            servers_in(folder, entries) == [server]
                && entries.iter().all(|(name, entry)| name == server || !is_named_in(folder, entry))
        };
        all(&home(profile)).into_iter().find(is_own).map(Self)
    }

    pub(crate) fn data(&self) -> Option<BundleData> {
        data_in(&self.0)
    }

    /// Leaves the folder for the next install under this name, unless it holds no data.
    pub(crate) fn keep_data(&self, server: &str) -> Result<()> {
        if self.data().is_none() {
            return self.delete();
        }
        let record = Record { server: Some(server.to_owned()), ..Record::read(&self.0) };
        record.write(&self.0).map_err(|error| self.failure("written", &error))
    }

    pub(crate) fn delete(&self) -> Result<()> {
        fs::remove_dir_all(&self.0).map_err(|error| self.failure("deleted", &error))
    }

    fn failure(&self, verb: &str, error: &io::Error) -> HostError {
        let message = format!("The server was removed, but {} cannot be {verb}: {error}.", self.0.display());
        HostError::new(ErrorCode::System, message)
    }
}
