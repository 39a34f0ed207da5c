//! `settings.json`: what the person decided about each pack. A file that cannot be understood is never overwritten.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::files::not_text;
use crate::{PackError, Result, replace_file};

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
    pub(crate) allowed: Vec<String>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

impl Default for Choices {
    fn default() -> Self {
        Self { enabled: true, allowed: Vec::new(), other: Map::new() }
    }
}

impl Choices {
    pub(crate) fn allow(&mut self, server: &str) {
        if !self.allowed.iter().any(|allowed| allowed == server) {
            self.allowed.push(server.to_owned());
        }
    }

    /// Returns whether the server was allowed.
    pub(crate) fn disallow(&mut self, server: &str) -> bool {
        self.allowed.extract_if(.., |allowed| allowed == server).count() > 0
    }
}

impl Settings {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Self { version: VERSION, packs: BTreeMap::new(), other: Map::new() });
            }
            read => read.map_err(|cause| PackError::reading(path, cause))?,
        };
        let name = path.display().to_string();
        let damaged = |cause| PackError::Storage(format!("{name} is damaged: {cause}. Mend or delete it."));
        let value: Value =
            serde_json::from_str(&midcall_files::decode(&bytes).map_err(|_| not_text(&name))?).map_err(damaged)?;
        if value["version"].as_u64() > Some(VERSION) {
            return Err(PackError::Storage(format!("{name} is from a newer Midcall. Update Midcall to use packs.")));
        }
        serde_json::from_value(value).map_err(damaged)
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        replace_file(path, format!("{:#}\n", json!(self)).as_bytes())
    }
}
