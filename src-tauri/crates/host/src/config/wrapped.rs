//! The `wrapped` key: the person's settings for servers that other apps run through `midcall wrap`, by name.

use std::path::Path;

use serde_json::{Map, Value};

use super::entry::{parse_protocol, present};
use super::{ConfigFile, Entries, EntryError, error, parse, read_text, section};
use crate::api::Protocol;
use crate::review::Reviews;
use crate::{HostError, Result};

pub(super) const KEY: &str = "wrapped";
const SETTINGS: [&str; 3] = ["review", "memory", "protocol"];

/// One server's settings, or null. `None` for a file that is missing or empty, as it is while an editor saves it.
/// A file that does not parse is an error only if it may say something about this server. Blocks.
pub(crate) fn settings_of(path: &Path, name: &str) -> Result<Option<Value>> {
    let text = read_text(path)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    match parse(path, &text).and_then(|document| section(path, &document, KEY)) {
        Ok(mut all) => match all.entries.shift_remove(name).unwrap_or_default() {
            settings @ (Value::Null | Value::Object(_)) => Ok(Some(settings)),
            _ => Err(no_object(path, name)),
        },
        Err(fault) if text.contains(KEY) && text.contains(name) => Err(fault),
        Err(_) => Ok(Some(Value::Null)),
    }
}

/// A setting that is misspelt may be meant as a review, so it is a fault too.
pub(crate) fn reviews_in(settings: &Value) -> std::result::Result<Reviews, EntryError> {
    let mut keys = settings.as_object().into_iter().flat_map(Map::keys);
    if let Some(key) = keys.find(|key| !SETTINGS.contains(&key.as_str())) {
        return Err(EntryError::UnknownSetting(key.clone()));
    }
    match &settings["memory"] {
        Value::Null | Value::Bool(_) => Ok(Reviews::of(settings)?),
        other => Err(EntryError::Memory(other.clone())),
    }
}

pub(crate) fn protocol_in(settings: &Value) -> std::result::Result<Protocol, EntryError> {
    match parse_protocol(settings.as_object().and_then(|settings| present(settings, "protocol"))) {
        // The wrapper only chooses the era. Within that, the AI app names the version.
        Ok(era @ (Protocol::Auto | Protocol::V2025 | Protocol::V2026)) => Ok(era),
        _ => Err(EntryError::WrappedProtocol(settings["protocol"].clone())),
    }
}

impl ConfigFile {
    pub(crate) fn read_wrapped(&self) -> Result<Entries> {
        self.read_entries(KEY)
    }

    /// Applies `change` to one server's settings in the file as it is now. Settings that end up empty are removed.
    pub(crate) fn edit_wrapped<T>(&self, name: &str, change: impl FnOnce(&mut Map<String, Value>) -> T) -> Result<T> {
        self.edit_section(KEY, None, |all| {
            let settings = all.entry(name).or_insert_with(|| Map::new().into()).as_object_mut();
            let settings = settings.ok_or_else(|| no_object(&self.path, name))?;
            let outcome = change(settings);
            if settings.is_empty() {
                all.shift_remove(name);
            }
            Ok(outcome)
        })
    }
}

fn no_object(path: &Path, name: &str) -> HostError {
    error(path, format!("needs \"{name}\" in \"{KEY}\" to be an object"))
}
