//! What other hosts do with each feature of a question, and how that is known. The facts are in `hosts.json`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::features::Feature;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CheckedHost {
    #[serde(skip_serializing)]
    #[ts(skip)]
    id: String,
    pub name: String,
    pub version: String,
    pub method: CheckMethod,
    pub repository: String,
    /// The package that was run, or the files that were read.
    pub source: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum CheckMethod {
    Run,
    Read,
}

/// One thing that some hosts do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HostFact {
    /// Ids in the file, and names once it is loaded.
    pub hosts: Vec<String>,
    pub effect: HostEffect,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum HostEffect {
    Refuses,
    Drops,
    Misdraws,
    Ignores,
}

#[derive(Deserialize)]
pub(super) struct Known {
    pub(super) id: Feature,
    pub(super) message: String,
    pub(super) fix: String,
    pub(super) facts: Vec<HostFact>,
}

#[derive(Deserialize)]
struct File {
    hosts: Vec<CheckedHost>,
    features: Vec<Known>,
}

static FILE: LazyLock<File> = LazyLock::new(|| {
    let mut file: File = serde_json::from_str(include_str!("hosts.json")).expect("a test reads hosts.json");
    for name in file.features.iter_mut().flat_map(|known| &mut known.facts).flat_map(|fact| &mut fact.hosts) {
        let host = file.hosts.iter().find(|host| host.id == *name).expect("a test looks up every host");
        name.clone_from(&host.name);
    }
    file
});

/// Nothing is known about any other host, or any other version.
pub fn checked_hosts() -> &'static [CheckedHost] {
    &FILE.hosts
}

pub(super) fn known_features() -> &'static [Known] {
    &FILE.features
}
