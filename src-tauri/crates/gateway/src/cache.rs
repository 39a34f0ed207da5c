//! What each server offered in its last run. Many clients list once, as they start, which is also when the servers do.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use midcall_host::api::ItemKind;
use midcall_host::clients::Offered;
use midcall_host::{OrLog, Profile, bulk};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// There is a file for each server and folder, and folders come and go.
const KEPT_FOR: Duration = Duration::from_secs(90 * 24 * 60 * 60);
/// Each client parses a copy of its own. A larger list is awaited from its server.
const MOST_VALUES: usize = 100_000;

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
        let Some(tools) = offered.list(ItemKind::Tool) else {
            return self.loaded.entry(offered.identity.clone()).or_insert_with(|| read(&file)).clone();
        };
        let now = Some(Known { tools, instructions: offered.instructions.clone() });
        if self.loaded.insert(offered.identity.clone(), now.clone()).flatten() != now
            && let Ok(text) = serde_json::to_vec(&now)
            && fs::read(&file).ok().is_none_or(|stored| stored != text)
        {
            midcall_files::replace(&file, &text).or_log("A list of tools was not cached");
        }
        now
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

fn read(file: &Path) -> Option<Known> {
    serde_json::from_str(bulk::within(&fs::read_to_string(file).ok()?, MOST_VALUES).ok()?).ok()
}
