//! Finds a home in Midcall for an app's remote servers, which have no command to wrap.

use midcall_import::{ImportError, Route, Server};
use serde_json::Map;

use super::Change;
use crate::config::{Entries, Entry};
use crate::import::duplicates::{Known, Twin, twin_of};
use crate::import::entry::Found;
use crate::import::found::Sorter;
use crate::import::save::check_keyring;
use crate::secrets::Secrets;

pub(super) struct Remotes<'a> {
    sorter: Sorter,
    secrets: &'a Secrets,
}

impl<'a> Remotes<'a> {
    pub(super) fn new(saved: Entries, secrets: &'a Secrets) -> Self {
        Self { sorter: Sorter { known: Known::new(saved), found: Vec::new() }, secrets }
    }

    /// The name under which Midcall has it already, if any. The error is why it cannot go through Midcall.
    pub(super) async fn find(&self, server: &Server) -> Result<Option<String>, ImportError> {
        let twin = twin_of(&server.name, &server.entry, &self.sorter.known, self.secrets).await?;
        if let Some(Twin { name, shares_secret }) = twin {
            // The app's entry is about to lose its secret.
            if shares_secret && self.secrets.snapshot().is_some_and(|trouble| !trouble.in_memory.is_empty()) {
                return Err(format!("Midcall has it as \"{name}\", but its secret is not in the keyring yet.").into());
            }
            let is_on = self.sorter.known.entries()[&name].as_object().is_some_and(Entry::is_enabled);
            if !is_on && Entry::is_enabled(&server.entry) {
                return Err(format!("Midcall has it as \"{name}\", but switched off. Switch it on first.").into());
            }
            return Ok(Some(name));
        }
        if let Some(input) = server.inputs.iter().find(|input| input.known.is_none()) {
            return Err(format!("It needs a value for \"{}\". Import it under Servers first.", input.title).into());
        }
        let found = Found::new(server.clone())?;
        if let Some(reason) = found.unset_variable() {
            return Err(reason.into());
        }
        if found.has_secrets(&Map::new()) {
            check_keyring(self.secrets).await.map_err(|error| error.message)?;
        }
        Ok(None)
    }

    /// Gives the name that it will have in Midcall.
    pub(super) fn add(&mut self, server: Server) -> Result<String, ImportError> {
        Ok(self.sorter.accept(server)?.server.name.clone())
    }

    /// The new servers that `change` leads to. One whose file cannot be edited is not among them.
    pub(super) fn needed_by(self, change: &Change) -> Vec<Found> {
        let entries = change.files.iter().flat_map(|file| file.after.entries());
        let routes: Vec<Route> = entries.map(|(_, entry)| Route::of(entry)).collect();
        let is_needed = |found: &Found| routes.contains(&Route::OneServer(found.server.name.clone()));
        self.sorter.found.into_iter().filter(is_needed).collect()
    }
}
