//! `mcp.json`: reading it, and editing it without losing what the user wrote.

pub(crate) mod chat;
pub(crate) mod chat_tools;
pub(crate) mod credentials;
pub(crate) mod draft;
mod entry;
mod error;
pub(crate) mod folder;
pub(crate) mod guess;
mod identity;
mod keeping;
pub(crate) mod likeness;
pub(crate) mod merge;
mod oauth;
mod oauth_draft;
mod parsed;
pub(crate) mod parts;
mod registry;
mod repeats;
pub(crate) mod save;
pub(crate) mod shared_memory;
pub(crate) mod stash;
mod tool_filter;
pub(crate) mod variables;
pub(crate) mod wrapped;

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use midcall_import::jsonc::Document;
use parking_lot::Mutex;
use serde_json::{Map, Value};

pub(crate) use self::entry::{Address, Command, Entry, Remote};
pub(crate) use self::error::EntryError;
pub(crate) use self::folder::Starter;
pub(crate) use self::identity::Identity;
pub(crate) use self::oauth::{OAuth, Resource};
use self::parsed::Parsed;
pub(crate) use self::repeats::Repeats;
pub(crate) use self::tool_filter::ToolFilter;
use crate::secrets::Secrets;
use crate::{ErrorCode, HostError, Profile, Result, files, text};

const SERVERS_KEY: &str = "mcpServers";

/// Entries by name, as JSON and in the file's order.
pub(crate) type Entries = Map<String, Value>;

/// The servers of the file at one moment.
#[derive(Clone, Default)]
pub(crate) struct Reading {
    pub(crate) entries: Entries,
    pub(crate) repeats: Repeats,
}

#[derive(Clone)]
pub(crate) struct ConfigFile {
    path: PathBuf,
    lock: PathBuf,
    secrets: Secrets,
    parsed: Arc<Mutex<Parsed>>,
}

impl ConfigFile {
    pub(crate) fn of(profile: &Profile, secrets: Secrets) -> Self {
        let lock = profile.data_dir().join("locks").join("config");
        Self { path: profile.config_file(), lock, secrets, parsed: Arc::default() }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn read(&self) -> Result<Entries> {
        self.read_entries(SERVERS_KEY)
    }

    pub(crate) fn read_entry(&self, name: &str) -> Result<Option<Value>> {
        Ok(self.read_section(SERVERS_KEY)?.and_then(|reading| reading.entries.get(name).cloned()))
    }

    pub(crate) fn is_blank(&self) -> bool {
        matches!(self.read_section(SERVERS_KEY), Ok(None))
    }

    /// `None` for a file that is missing or empty, as it can be while an editor saves it.
    pub(crate) fn reading(&self) -> Result<Option<Reading>> {
        Ok(self.read_section(SERVERS_KEY)?.map(Arc::unwrap_or_clone))
    }

    pub(crate) fn entry_to_edit(&self, name: &str) -> Result<Value> {
        let Reading { mut entries, repeats } = self.reading()?.unwrap_or_default();
        repeats.check(name)?;
        entries.shift_remove(name).ok_or_else(|| unknown_server(name))
    }

    /// Applies `change` to the file as it is now. A file that does not parse is left alone. The secrets that
    /// Midcall made for what `change` removes are deleted.
    pub(crate) fn edit<T>(&self, change: impl FnOnce(&mut Entries) -> Result<T>) -> Result<T> {
        self.edit_section(SERVERS_KEY, None, change)
    }

    /// `rename` gives an entry's old and new name, so that its comments follow it.
    fn edit_section<T>(
        &self,
        key: &str,
        rename: Option<(&str, &str)>,
        change: impl FnOnce(&mut Entries) -> Result<T>,
    ) -> Result<T> {
        let (_lock, document) = self.locked()?;
        let Reading { entries: before, repeats } = section(&self.path, &document, key)?;
        let mut entries = before.clone();
        let outcome = change(&mut entries)?;
        if entries != before {
            // Writing would give both of an entry's repeated keys the same value.
            let changed = entries.iter().filter(|(name, entry)| before.get(*name) != Some(entry));
            for name in changed.map(|(name, _)| name.as_str()).chain(rename.map(|(from, _)| from)) {
                repeats.check(name)?;
            }
            if let Some((from, to)) = rename {
                document.rename(key, from, to);
            }
            let text = self.write(&document, key, &entries)?;
            stash::abandoned(&before, &text).iter().for_each(|key| self.secrets.discard(key));
        }
        Ok(outcome)
    }

    fn locked(&self) -> Result<(File, Document)> {
        let lock = files::lock(&self.lock).map_err(|cause| error(&self.path, format!("cannot be locked: {cause}")))?;
        Ok((lock, self.document()?))
    }

    fn document(&self) -> Result<Document> {
        parse(&self.path, &read_text(&self.path)?)
    }

    /// Saves `document` with `object` under `key`, and gives the new text.
    fn write(&self, document: &Document, key: &str, object: &Entries) -> Result<String> {
        let unwritten = |cause: &dyn std::fmt::Display| error(&self.path, format!("cannot be written: {cause}"));
        let text = document.with_object(key, object).map_err(|cause| unwritten(&cause))?;
        files::replace(&self.path, text.as_bytes()).map_err(|cause| unwritten(&cause))?;
        Ok(text)
    }
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = match File::open(path).and_then(midcall_files::read_bounded) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|cause| error(path, format!("cannot be read: {cause}")))?,
    };
    text::decode(&bytes).map_err(|cause| error(path, format!("cannot be read: {cause}")))
}

fn parse(path: &Path, text: &str) -> Result<Document> {
    Document::parse(text).map_err(|cause| error(path, format!("has a syntax error {cause}")))
}

/// The object under one of the file's top-level keys.
fn section(path: &Path, document: &Document, key: &str) -> Result<Reading> {
    let spoilt = |repeat| error(path, format!("has {repeat}. Rename or remove one"));
    let repeats = Repeats::in_section(document, key).map_err(spoilt)?;
    let Value::Object(mut root) = document.value().unwrap_or_else(|| Map::new().into()) else {
        return Err(error(path, format!("must hold an object, such as {{\"{SERVERS_KEY}\": {{}}}}")));
    };
    match root.remove(key) {
        Some(Value::Object(entries)) => Ok(Reading { entries, repeats }),
        None | Some(Value::Null) => Ok(Reading::default()),
        Some(_) if key == shared_memory::KEY => {
            Err(error(path, format!("needs \"{key}\" to be an object, with \"api\", \"url\" and \"user\"")))
        }
        Some(_) => {
            let things = if key == chat::KEY { "models and agents" } else { "servers" };
            Err(error(path, format!("needs \"{key}\" to be an object of {things} by name")))
        }
    }
}

fn error(path: &Path, what: String) -> HostError {
    HostError::new(ErrorCode::Config, format!("{} {what}.", path.display()))
}

pub(crate) fn unknown_server(name: &str) -> HostError {
    HostError::new(ErrorCode::UnknownServer, format!("There is no server named \"{name}\"."))
}

/// One entry's keys, for changing them.
pub(crate) fn entry_mut<'a>(entries: &'a mut Entries, name: &str) -> Result<&'a mut Map<String, Value>> {
    let entry = entries.get_mut(name).ok_or_else(|| unknown_server(name))?;
    entry.as_object_mut().ok_or_else(|| HostError::new(ErrorCode::Config, format!("\"{name}\" is not an object.")))
}
