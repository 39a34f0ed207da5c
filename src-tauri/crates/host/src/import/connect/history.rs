//! Writes a change to another app's settings, with a record from which it can be undone, also after a restart.
//!
//! Backups stand among the app's own files, so that the secrets in them never enter Midcall's profile.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use midcall_import::{App, AppFile, Route, Slot};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{AiApp, Change, FileChange, bytes_of, check_writable, file_error};
use crate::text::digest;
use crate::{ErrorCode, HostError, Profile, Result, files};

/// One change to one file.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) file: PathBuf,
    /// `None` when Midcall made the file.
    pub(super) backup: Option<PathBuf>,
    /// Digests of the file before and after.
    before: String,
    pub(super) after: String,
    #[serde(default)]
    pub(super) entries: Vec<Edited>,
    /// It was made, and is undone, together with the record before it.
    #[serde(default)]
    with_previous: bool,
    #[serde(default)]
    left_out: Vec<String>,
    /// Version 0.1 wrote these in place of `entries`: the gateway's name, and the servers that it took out of the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) written: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) moved: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Edited {
    pub(super) map: Vec<String>,
    pub(super) name: String,
    /// The `entry_digest` of what was written.
    pub(super) after: String,
    /// What was written goes through Midcall.
    pub(super) connected: bool,
}

/// One app's records, oldest first.
#[derive(Clone)]
pub(super) struct History {
    app: App,
    folder: PathBuf,
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    check_writable(path).map_err(|cause| file_error(path, cause))?;
    files::replace(path, bytes).map_err(|error| file_error(path, format!("It cannot be written: {error}.")))
}

/// Apps reorder keys when they save their own settings.
pub(super) fn entry_digest(entry: Option<&Value>) -> String {
    let mut entry = entry.cloned().unwrap_or_default();
    entry.sort_all_objects();
    digest(entry.to_string())
}

impl Record {
    /// The file as it was, unless the backup is gone or changed.
    pub(super) fn original(&self) -> Option<Vec<u8>> {
        self.backup.as_deref().map_or(Ok(Vec::new()), bytes_of).ok().filter(|bytes| digest(bytes) == self.before)
    }
}

impl Edited {
    pub(super) fn slot(&self) -> Slot {
        Slot { map: self.map.clone(), name: self.name.clone() }
    }
}

impl FileChange {
    fn back_up(&self) -> Result<Option<PathBuf>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let mut backups = (1..).map(|number| self.backup_stem.with_added_extension(format!("midcall-{number}.bak")));
        backups.find(|backup| !backup.exists()).map(|it| write(&it, self.before.bytes()).map(|()| it)).transpose()
    }

    fn edited_entries(&self) -> Vec<Edited> {
        let added = self.after.entries().into_iter().filter(|(slot, _)| self.before.entry(slot).is_none());
        let slots = self.before.entries().into_iter().chain(added).map(|(slot, _)| slot);
        let edited = |slot: Slot| {
            let entry = self.after.entry(&slot);
            let connected = entry.is_some_and(|entry| Route::of(entry).uses_midcall());
            Edited { map: slot.map, name: slot.name, after: entry_digest(entry), connected }
        };
        slots.filter(|slot| self.before.entry(slot) != self.after.entry(slot)).map(edited).collect()
    }
}

impl Change {
    /// Gives the backups' paths. A new file needs none.
    pub(crate) fn apply(&self) -> Result<Vec<String>> {
        let _lock = self.history.lock()?;
        self.check()?;
        let mut records = self.history.records()?;
        let mut backups = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let outcome = file.back_up().and_then(|backup| {
                backups.extend(backup.iter().map(|backup| backup.display().to_string()));
                records.push(Record {
                    file: file.path.clone(),
                    backup,
                    before: digest(file.before.bytes()),
                    after: digest(file.after.bytes()),
                    entries: file.edited_entries(),
                    with_previous: index > 0,
                    left_out: self.left_out.clone(),
                    written: Vec::new(),
                    moved: Vec::new(),
                });
                self.history.write_last(&mut records, file)
            });
            if let Err(mut error) = outcome {
                if index > 0 {
                    error.message += " The files before it were changed, and Undo takes that back.";
                }
                return Err(error);
            }
        }
        Ok(backups)
    }
}

impl AiApp {
    /// Takes back the last change, and says how that went.
    pub(crate) fn undo(&self) -> Result<String> {
        let _lock = self.history.lock()?;
        let mut records = self.history.records()?;
        let mut outcomes = Vec::new();
        while let Some(record) = records.pop() {
            outcomes.push(record.take_back(self.app)?);
            self.history.save(&records)?;
            if !record.with_previous {
                return Ok(super::undo::report(&outcomes));
            }
        }
        Err(HostError::new(ErrorCode::Gone, "There is nothing to undo."))
    }
}

impl History {
    pub(super) fn of(profile: &Profile, app: App) -> Self {
        Self { app, folder: profile.data_dir().join("connected-apps") }
    }

    /// Those that Midcall has changed.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.records().unwrap_or_default().into_iter().map(|record| record.file).collect()
    }

    /// Those that an undo would read.
    pub(super) fn backups(&self) -> Result<Vec<PathBuf>> {
        Ok(self.records()?.into_iter().filter_map(|record| record.backup).collect())
    }

    pub(super) fn left_out(&self) -> Result<Vec<String>> {
        Ok(self.records()?.pop().map(|record| record.left_out).unwrap_or_default())
    }

    /// The entry as it last was with a URL, from a backup.
    pub(super) fn earlier_url(&self, file: &Path, slot: &Slot) -> Option<Value> {
        let has_slot = |record: &Record| record.entries.iter().any(|it| it.slot() == *slot);
        let records = self.records().ok()?.into_iter().rev().filter(|record| record.file == file && has_slot(record));
        let mut entries = records.filter_map(|it| AppFile::parse(self.app, it.original()?).ok()?.entry(slot).cloned());
        entries.find(|entry| Route::of(entry) == Route::Url)
    }

    /// The record goes first: undoing a change that was never made does no harm.
    fn write_last(&self, records: &mut Vec<Record>, file: &FileChange) -> Result<()> {
        self.save(records)?;
        let outcome = write(&file.path, file.after.bytes());
        if outcome.is_err() {
            records.pop();
            self.save(records)?;
        }
        outcome
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{}.json", self.app.name().to_lowercase().replace(' ', "-")))
    }

    fn lock(&self) -> Result<fs::File> {
        let locked = files::lock(&self.folder.join("lock"));
        locked.map_err(|error| file_error(&self.folder, format!("It cannot be locked: {error}.")))
    }

    fn records(&self) -> Result<Vec<Record>> {
        let path = self.path();
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => {
                let records = read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
                records
                    .map_err(|error| file_error(&path, format!("It cannot be read ({error}). Delete it to continue.")))
            }
        }
    }

    fn save(&self, records: &[Record]) -> Result<()> {
        let path = self.path();
        write(&path, &serde_json::to_vec_pretty(records).map_err(|error| file_error(&path, error))?)
    }
}
