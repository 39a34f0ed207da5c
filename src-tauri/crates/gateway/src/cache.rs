//! What each server offered in its last run. Many clients list once, as they start, which is also when the servers do.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use midcall_host::api::ItemKind;
use midcall_host::clients::Offered;
use midcall_host::{OrLog, Profile};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// There is a file for each server and folder, and folders come and go.
const KEPT_FOR: Duration = Duration::from_secs(90 * 24 * 60 * 60);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Known {
    pub(crate) tools: Vec<Arc<Value>>,
    pub(crate) instructions: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
    /// By [`Offered::identity`].
    loaded: HashMap<String, Option<Known>>,
}

impl Cache {
    pub(crate) fn of(profile: &Profile) -> Self {
        Self { folder: profile.data_dir().join("cache").join("gateway"), loaded: HashMap::new() }
    }

    /// What the server has listed now, or else before.
    pub(crate) fn latest(&mut self, offered: &Offered) -> Option<Known> {
        let file = self.folder.join(&offered.identity);
        let known = self
            .loaded
            .entry(offered.identity.clone())
            .or_insert_with(|| serde_json::from_slice(&fs::read(&file).ok()?).ok());
        if let Some(tools) = offered.list(ItemKind::Tool) {
            let now = Known { tools, instructions: offered.instructions.clone() };
            if known.as_ref() != Some(&now) {
                midcall_files::replace(&file, json!(now).to_string().as_bytes())
                    .or_log("A list of tools was not cached");
            }
            *known = Some(now);
        }
        known.clone()
    }

    pub(crate) fn remove_old(&self) {
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age = file.metadata().and_then(|facts| facts.modified()).ok().and_then(|then| then.elapsed().ok());
            if age.is_some_and(|age| age > KEPT_FOR) {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}
