//! `mcp.json`: reading it, and editing it without losing what the user wrote.

pub(crate) mod draft;
mod entry;
pub(crate) mod guess;
mod oauth;
mod registry;
pub(crate) mod review;
pub(crate) mod save;
pub(crate) mod stash;
pub(crate) mod variables;
mod watch;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use midcall_import::jsonc::Document;
use serde_json::{Map, Value};

pub(crate) use self::entry::{Address, Command, Entry, Remote};
pub(crate) use self::oauth::OAuth;
use crate::install::folders;
use crate::secrets::Secrets;
use crate::{ErrorCode, HostError, Profile, Result, files, text};

const SERVERS_KEY: &str = "mcpServers";

/// Entries by name, as JSON and in the file's order.
pub(crate) type Entries = Map<String, Value>;

#[derive(Clone)]
pub(crate) struct ConfigFile {
    path: PathBuf,
    lock: PathBuf,
    bundles: PathBuf,
    secrets: Secrets,
}

impl ConfigFile {
    pub(crate) fn of(profile: &Profile, secrets: Secrets) -> Self {
        let lock = profile.data_dir().join("locks").join("config");
        Self { path: profile.config_file(), lock, bundles: folders::home(profile), secrets }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn read(&self) -> Result<Entries> {
        self.entries(&self.document()?)
    }

    /// Applies `change` to the file as it is now. A file that does not parse is left alone. The secrets and bundle
    /// folders that Midcall made for what `change` removes are deleted.
    pub(crate) fn edit<T>(&self, change: impl FnOnce(&mut Entries) -> Result<T>) -> Result<T> {
        self.edit_renaming(None, change)
    }

    /// `rename` gives an entry's old and new name, so that its comments follow it.
    pub(crate) fn edit_renaming<T>(
        &self,
        rename: Option<(&str, &str)>,
        change: impl FnOnce(&mut Entries) -> Result<T>,
    ) -> Result<T> {
        let _lock = files::lock(&self.lock).map_err(|error| self.error(format!("cannot be locked: {error}")))?;
        let document = self.document()?;
        let before = self.entries(&document)?;
        let mut entries = before.clone();
        let outcome = change(&mut entries)?;
        if entries != before {
            if let Some((from, to)) = rename {
                document.rename(SERVERS_KEY, from, to);
            }
            document.set_object(SERVERS_KEY, &entries);
            let text = document.to_string();
            files::replace(&self.path, text.as_bytes())
                .map_err(|error| self.error(format!("cannot be written: {error}")))?;
            stash::abandoned(&before, &text).iter().for_each(|key| self.secrets.discard(key));
            folders::remove_abandoned(&self.bundles, &before, &text);
        }
        Ok(outcome)
    }

    fn document(&self) -> Result<Document> {
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| self.error(format!("cannot be read: {error}")))?,
        };
        let text = text::decode(&bytes).map_err(|cause| self.error(format!("cannot be read: {cause}")))?;
        Document::parse(&text).map_err(|cause| self.error(format!("has a syntax error {cause}")))
    }

    fn entries(&self, document: &Document) -> Result<Entries> {
        if let Some(name) = document.repeated_key(SERVERS_KEY) {
            return Err(self.error(format!("has \"{name}\" twice. Rename or remove one")));
        }
        match document.value() {
            None => Ok(Entries::new()),
            Some(Value::Object(mut root)) => match root.remove(SERVERS_KEY) {
                Some(Value::Object(entries)) => Ok(entries),
                None | Some(Value::Null) => Ok(Entries::new()),
                Some(_) => Err(self.error(format!("needs \"{SERVERS_KEY}\" to be an object of servers by name"))),
            },
            Some(_) => Err(self.error(format!("must hold an object, such as {{\"{SERVERS_KEY}\": {{}}}}"))),
        }
    }

    fn error(&self, what: String) -> HostError {
        HostError::new(ErrorCode::Config, format!("{} {what}.", self.path.display()))
    }
}

pub(crate) fn unknown_server(name: &str) -> HostError {
    HostError::new(ErrorCode::UnknownServer, format!("There is no server named \"{name}\"."))
}

/// One entry's keys, for changing them.
pub(crate) fn entry_mut<'a>(entries: &'a mut Entries, name: &str) -> Result<&'a mut Map<String, Value>> {
    let entry = entries.get_mut(name).ok_or_else(|| unknown_server(name))?;
    entry.as_object_mut().ok_or_else(|| HostError::new(ErrorCode::Config, format!("\"{name}\" is not an object.")))
}
