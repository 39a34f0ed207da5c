//! Takes a recorded change back, and keeps what was edited since.

use midcall_import::{App, AppFile, EntryChange, Route, Slot, addressed_like, unwrapped};
use serde_json::Value;

use super::history::{Edited, Record, entry_digest, write};
use super::{bytes_of, file_error, open};
use crate::Result;
use crate::text::digest;

/// How it went for one file.
#[derive(Default)]
pub(super) struct Outcome {
    has_later_edits: bool,
    /// The servers that only the backup could have given back.
    missed: Vec<String>,
    /// Midcall had taken servers in.
    has_copies: bool,
}

impl Record {
    pub(super) fn take_back(&self, app: App) -> Result<Outcome> {
        let path = &self.file;
        let mut outcome = Outcome { has_copies: !self.moved.is_empty(), ..Outcome::default() };
        let bytes = self.original();
        let original = bytes.clone().and_then(|bytes| AppFile::parse(app, bytes).ok());
        for Edited { map, name, .. } in &self.entries {
            let slot = Slot { map: map.clone(), name: name.clone() };
            outcome.has_copies |= original.as_ref().and_then(|it| it.entry(&slot)).map(Route::of) == Some(Route::Url);
        }
        if let Some(bytes) = bytes.filter(|_| bytes_of(path).is_ok_and(|now| digest(now) == self.after)) {
            if self.backup.is_some() {
                write(path, &bytes)?;
            }
            let spare = self.backup.as_ref().unwrap_or(path);
            std::fs::remove_file(spare)
                .map_err(|error| file_error(spare, format!("It cannot be removed: {error}.")))?;
            return Ok(outcome);
        }

        outcome.has_later_edits = true;
        if path.exists() {
            let now = open(app, path)?;
            let mut changes = self.moves_back(app, &now, original.as_ref(), &mut outcome.missed);
            for edited in &self.entries {
                changes.extend(edited.take_back(app, &now, original.as_ref(), &mut outcome.missed));
            }
            write(path, now.with_changes(&changes).map_err(|cause| file_error(path, cause))?.bytes())?;
        }
        Ok(outcome)
    }

    fn moves_back(
        &self,
        app: App,
        now: &AppFile,
        original: Option<&AppFile>,
        missed: &mut Vec<String>,
    ) -> Vec<EntryChange> {
        let mut changes = Vec::new();
        for name in self.written.iter().chain(&self.moved) {
            let slot = Slot::named(app, name);
            // An entry that has become something else since is the user's.
            if now.entry(&slot).is_some_and(|entry| Route::of(entry) != Route::Gateway) {
                continue;
            }
            if original.is_none() && self.moved.contains(name) {
                missed.push(name.clone());
            }
            let old = original.and_then(|original| original.entry(&slot)).cloned();
            changes.push((slot, old));
        }
        changes
    }
}

impl Edited {
    fn take_back(
        &self,
        app: App,
        now: &AppFile,
        original: Option<&AppFile>,
        missed: &mut Vec<String>,
    ) -> Option<EntryChange> {
        let slot = Slot { map: self.map.clone(), name: self.name.clone() };
        let (entry, old) = (now.entry(&slot), original.and_then(|original| original.entry(&slot)));
        if original.is_some() && entry_digest(entry) == self.after {
            return Some((slot, old.cloned()));
        }
        // An entry that was edited since only loses what Midcall put in.
        if !self.connected || old.is_some_and(|old| Route::of(old).uses_midcall()) {
            return None;
        }
        let entry: &Value = entry?;
        let restored = match (Route::of(entry), old) {
            (Route::Wrapped, _) => Some(unwrapped(app, entry).ok()?),
            (Route::Gateway, _) => None,
            (Route::OneServer(_), Some(old)) => Some(addressed_like(app, entry, old)),
            (Route::OneServer(_), None) => {
                missed.push(self.name.clone());
                return None;
            }
            (Route::Command | Route::Url, _) => return None,
        };
        Some((slot, restored))
    }
}

pub(super) fn report(outcomes: &[Outcome]) -> String {
    let mut sentences = vec![if outcomes.iter().any(|outcome| outcome.has_later_edits) {
        "Midcall's change is taken back, and later edits are kept.".to_owned()
    } else {
        "The settings are as they were.".to_owned()
    }];
    for outcome in outcomes {
        if !outcome.missed.is_empty() {
            let names = outcome.missed.join(", ");
            sentences.push(format!("The backup is gone or changed, so {names} could not be put back."));
        }
    }
    if outcomes.iter().any(|outcome| outcome.has_copies) {
        sentences.push("Midcall keeps its own copies of the servers that it took in.".to_owned());
    }
    sentences.join(" ")
}
