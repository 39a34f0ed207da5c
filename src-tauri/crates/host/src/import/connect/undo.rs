//! Takes a recorded change back, and keeps what was edited since.

use midcall_import::{App, AppFile, EntryChange, Route, Slot, addressed_like, unwrapped};

use super::history::{Edited, Record, entry_digest, write};
use super::{bytes_of, file_error, open, remove};
use crate::Result;
use crate::text::digest;

/// How it went for one file.
pub(super) struct Outcome {
    has_later_edits: bool,
    /// The servers that only the backup could have given back.
    missed: Vec<String>,
    /// Midcall had taken servers in.
    has_copies: bool,
}

/// A file that was edited after Midcall changed it.
struct EditedSince {
    app: App,
    now: AppFile,
    original: Option<AppFile>,
    missed: Vec<String>,
}

impl Record {
    pub(super) fn take_back(&self, app: App) -> Result<Outcome> {
        let (path, bytes) = (&self.file, self.original());
        let original = bytes.clone().and_then(|bytes| AppFile::parse(app, bytes).ok());
        let mut routes = self.entries.iter().filter_map(|it| original.as_ref()?.entry(&it.slot())).map(Route::of);
        let has_copies = !self.moved.is_empty() || routes.any(|route| route == Route::Url);
        if let Some(bytes) = bytes
            && bytes_of(path).is_ok_and(|now| digest(now) == self.after)
        {
            if self.backup.is_some() {
                write(path, &bytes)?;
            }
            remove(self.backup.as_ref().unwrap_or(path))?;
            return Ok(Outcome { has_later_edits: false, missed: Vec::new(), has_copies });
        }
        if !path.exists() {
            return Ok(Outcome { has_later_edits: true, missed: Vec::new(), has_copies });
        }
        let mut file = EditedSince { app, now: open(app, path)?, original, missed: Vec::new() };
        let moves = self.written.iter().chain(&self.moved).filter_map(|name| file.move_back(name, &self.moved));
        let mut changes: Vec<EntryChange> = moves.collect();
        changes.extend(self.entries.iter().filter_map(|edited| file.take_back(edited)));
        write(path, file.now.with_changes(&changes).map_err(|cause| file_error(path, cause))?.bytes())?;
        Ok(Outcome { has_later_edits: true, missed: file.missed, has_copies })
    }
}

impl EditedSince {
    fn move_back(&mut self, name: &String, moved: &[String]) -> Option<EntryChange> {
        let slot = Slot::named(self.app, name);
        // An entry that has become something else since is the user's.
        if self.now.entry(&slot).is_some_and(|entry| Route::of(entry) != Route::Gateway) {
            return None;
        }
        if self.original.is_none() && moved.contains(name) {
            self.missed.push(name.clone());
        }
        let old = self.original.as_ref().and_then(|original| original.entry(&slot)).cloned();
        Some((slot, old))
    }

    fn take_back(&mut self, edited: &Edited) -> Option<EntryChange> {
        let slot = edited.slot();
        let (entry, old) = (self.now.entry(&slot), self.original.as_ref().and_then(|original| original.entry(&slot)));
        if self.original.is_some() && entry_digest(entry) == edited.after {
            return Some((slot, old.cloned()));
        }
        // An entry that was edited since only loses what Midcall put in.
        if !edited.connected || old.is_some_and(|old| Route::of(old).uses_midcall()) {
            return None;
        }
        let entry = entry?;
        let restored = match (Route::of(entry), old) {
            (Route::Wrapped, _) => Some(unwrapped(self.app, entry).ok()?),
            (Route::Gateway, _) => None,
            (Route::OneServer(_), Some(old)) => Some(addressed_like(self.app, entry, old)),
            (Route::OneServer(_), None) => {
                self.missed.push(slot.name);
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
