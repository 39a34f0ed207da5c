//! Writes a change to another app's settings, and takes it back, also after a restart.
//!
//! The backup stands beside the app's file, so that the secrets in it never enter Midcall's profile.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use midcall_import::{App, AppFile, is_gateway};
use serde::{Deserialize, Serialize};

use super::connect::{Change, app_named, bytes_of, file_error, open};
use crate::files::off_thread;
use crate::text::digest;
use crate::{ErrorCode, Host, HostError, Profile, Result, files};

#[derive(Serialize, Deserialize)]
struct Record {
    file: PathBuf,
    /// `None` when Midcall made the file.
    backup: Option<PathBuf>,
    /// Digests of the file before and after.
    before: String,
    after: String,
    /// The entries that were added or changed, and those that were moved out.
    written: Vec<String>,
    moved: Vec<String>,
}

/// Each app's changes, oldest first.
pub(super) struct History(PathBuf);

/// Renaming a file into place would pass over its read-only mark.
pub(super) fn check_writable(path: &Path) -> Result<()> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(file_error(path, "It is read-only. Make it writable, or edit it yourself."));
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    check_writable(path)?;
    files::replace(path, bytes).map_err(|error| file_error(path, format!("It cannot be written: {error}.")))
}

impl History {
    pub(super) fn of(profile: &Profile) -> Self {
        Self(profile.data_dir().join("connected-apps"))
    }

    pub(super) fn can_undo(&self, app: App) -> bool {
        self.records(app).is_ok_and(|records| !records.is_empty())
    }

    /// Gives the backup's path.
    pub(super) fn apply(&self, change: &Change) -> Result<Option<String>> {
        let _lock = self.lock()?;
        let Change { app, path, before, after, .. } = change;
        change.check_unchanged()?;
        if before.bytes() == after.bytes() {
            return Ok(None);
        }
        let mut records = self.records(*app)?;
        let mut backups = (1..).map(|number| path.with_added_extension(format!("midcall-{number}.bak")));
        let backup = path.exists().then(|| backups.find(|backup| !backup.exists())).flatten();
        if let Some(backup) = &backup {
            write(backup, before.bytes())?;
        }
        let (old, new) = (before.servers(), after.servers());
        records.push(Record {
            file: path.clone(),
            backup: backup.clone(),
            before: digest(before.bytes()),
            after: digest(after.bytes()),
            written: new
                .iter()
                .filter(|(name, entry)| old.get(*name) != Some(entry))
                .map(|(name, _)| name.clone())
                .collect(),
            moved: old.keys().filter(|name| !new.contains_key(*name)).cloned().collect(),
        });
        // The record goes first: undoing a change that was never made does no harm.
        self.save(*app, &records)?;
        if let Err(error) = write(path, after.bytes()) {
            records.pop();
            self.save(*app, &records)?;
            return Err(error);
        }
        Ok(backup.map(|backup| backup.display().to_string()))
    }

    fn undo(&self, app: App) -> Result<String> {
        let _lock = self.lock()?;
        let mut records = self.records(app)?;
        let record = records.pop().ok_or_else(|| HostError::new(ErrorCode::Gone, "There is nothing to undo."))?;
        let mut report = record.take_back(app)?;
        self.save(app, &records)?;
        if !record.moved.is_empty() {
            report += " Midcall keeps its copies of the servers that were moved.";
        }
        Ok(report)
    }

    fn path(&self, app: App) -> PathBuf {
        self.0.join(format!("{}.json", app.name().to_lowercase().replace(' ', "-")))
    }

    fn lock(&self) -> Result<fs::File> {
        files::lock(&self.0.join("lock")).map_err(|error| file_error(&self.0, format!("It cannot be locked: {error}.")))
    }

    fn records(&self, app: App) -> Result<Vec<Record>> {
        let path = self.path(app);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => {
                let records = read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
                records.map_err(|error| file_error(&path, format!("It cannot be read ({error}). Delete it to go on.")))
            }
        }
    }

    fn save(&self, app: App, records: &[Record]) -> Result<()> {
        let path = self.path(app);
        write(&path, &serde_json::to_vec_pretty(records).map_err(|error| file_error(&path, error))?)
    }
}

impl Record {
    /// Says what was done.
    fn take_back(&self, app: App) -> Result<String> {
        let path = &self.file;
        if !path.exists() {
            return Ok("The file is gone, so there was nothing to take back.".into());
        }
        let original =
            self.backup.as_deref().map_or(Ok(Vec::new()), bytes_of).ok().filter(|bytes| digest(bytes) == self.before);
        if let Some(original) = original.as_ref().filter(|_| bytes_of(path).is_ok_and(|now| digest(now) == self.after))
        {
            if self.backup.is_some() {
                write(path, original)?;
            }
            let spare = self.backup.as_ref().unwrap_or(path);
            fs::remove_file(spare).map_err(|error| file_error(spare, format!("It cannot be removed: {error}.")))?;
            return Ok("The settings are as they were.".into());
        }

        let now = open(app, path)?;
        let original = original.and_then(|bytes| AppFile::parse(app, bytes).ok());
        let (old, mut servers) = (original.as_ref().map(AppFile::servers).unwrap_or_default(), now.servers());
        // An entry that has become something else since is the user's.
        servers.retain(|name, entry| !(self.written.contains(name) && is_gateway(entry)));
        for (name, entry) in
            old.into_iter().filter(|(name, _)| self.moved.contains(name) || self.written.contains(name))
        {
            servers.entry(name).or_insert(entry);
        }
        write(path, now.with_servers(&servers).map_err(|cause| file_error(path, cause))?.bytes())?;
        Ok(if original.is_none() && !self.moved.is_empty() {
            format!(
                "The gateway is taken out. The backup is gone or changed, so {} could not be put back.",
                self.moved.join(", ")
            )
        } else {
            "Midcall's change is taken back, and later edits are kept.".into()
        })
    }
}

impl Host {
    /// Takes back the last change to an app's settings, and says how that went.
    pub(crate) async fn undo_connect(&self, app: &str) -> Result<String> {
        let (app, history) = (app_named(app)?, History::of(&self.profile));
        off_thread(move || history.undo(app)).await
    }
}
