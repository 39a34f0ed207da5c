//! Where bundles are unpacked. Each install has a new folder, which lives as long as `mcp.json` names it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use uuid::Uuid;

use super::manifest::Manifest;
use crate::Profile;
use crate::config::Entries;

const LONGEST_LABEL: usize = 40;
const ID_LENGTH: usize = 12;
const REMOVAL_TRIES: usize = 10;

pub(crate) fn home(profile: &Profile) -> PathBuf {
    profile.data_dir().join("bundles")
}

pub(super) fn new(home: &Path, manifest: &Manifest) -> PathBuf {
    let label = manifest.name().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    home.join(format!("{label:.LONGEST_LABEL$}-{:.ID_LENGTH$}", Uuid::new_v4().simple().to_string()))
}

/// The server that runs this bundle now, and its version.
pub(super) fn installed(home: &Path, entries: &Entries, manifest: &Manifest) -> Option<(String, String)> {
    entries.iter().find_map(|(name, entry)| {
        let manifests = named_in(home, &entry.to_string()).into_iter().map(|folder| folder.join(Manifest::FILE));
        let mut manifests = manifests.filter_map(|path| Manifest::parse(&fs::read(path).ok()?).ok());
        Some((name.clone(), manifests.find(|other| other.is_same_bundle(manifest))?.about().version))
    })
}

/// Removes the folders that `before` used and that `text` no longer names, even in a comment.
pub(crate) fn remove_abandoned(home: &Path, before: &Entries, text: &str) {
    let kept = named_in(home, text);
    let used = named_in(home, &Value::Object(before.clone()).to_string());
    for folder in used.into_iter().filter(|folder| !kept.contains(folder)) {
        let is_gone = move || fs::remove_dir_all(&folder).err().is_none_or(|error| error.kind() == ErrorKind::NotFound);
        if !is_gone() {
            // Windows holds the files until the server has stopped.
            std::thread::spawn(move || {
                (0..REMOVAL_TRIES).any(|_| {
                    std::thread::sleep(Duration::from_secs(1));
                    is_gone()
                })
            });
        }
    }
}

/// A folder that the user put here has no id, and is never Midcall's to remove.
fn named_in(home: &Path, text: &str) -> Vec<PathBuf> {
    let is_id = |id: &str| id.len() == ID_LENGTH && id.chars().all(|c| c.is_ascii_hexdigit());
    let names = fs::read_dir(home).into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
    let own = names.filter(|name| name.rsplit_once('-').is_some_and(|(_, id)| is_id(id)));
    own.filter(|name| text.contains(name)).map(|name| home.join(name)).collect()
}
