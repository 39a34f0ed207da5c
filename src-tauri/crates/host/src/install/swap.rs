//! Puts a new version in the place of a bundle's folder, whole or not at all.
//!
//! The folder keeps its path, since a server's data and its memory may depend on that. The new version is built
//! beside it and the two are renamed. The old one is not touched, and comes back unless `mcp.json` gets saved.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::archive::Bundle;
use super::contents::{Luggage, Record};
use super::folders;
use crate::config::{ConfigFile, Entries};
use crate::log_file::OrLog;
use crate::text::digest;
use crate::{ErrorCode, HostError, Profile, Result, files};

const WORK_PREFIX: &str = ".installing-";
/// In a bundle's folder, with a numbered folder for each update.
pub(super) const SET_ASIDE: &str = "midcall-replaced";

/// The paths of one swap.
struct Work {
    folder: PathBuf,
    root: PathBuf,
    new: PathBuf,
    old: PathBuf,
    /// Exists from before the first rename until the end, and describes the entries as they were.
    unfinished: PathBuf,
}

impl Work {
    fn on(folder: &Path) -> Self {
        let root = folder.with_file_name(format!("{WORK_PREFIX}{}", folder.file_name().unwrap_or_default().display()));
        let [new, old, unfinished] = ["new", "old", "unfinished"].map(|name| root.join(name));
        Self { folder: folder.to_owned(), root, new, old, unfinished }
    }

    fn describe(&self, entries: &Entries) -> String {
        let users = entries.values().filter(|entry| folders::is_named_in(&self.folder, entry));
        let commands: Value = users.map(|it| json!([it["command"], it["args"], it["env"], it["cwd"]])).collect();
        digest(commands.to_string())
    }

    /// It can be cut off anywhere, and run again.
    fn undo(&self) -> io::Result<()> {
        if self.unfinished.exists() {
            if !self.new.exists() && self.folder.exists() {
                fs::rename(&self.folder, &self.new)?;
            }
            if self.old.exists() {
                fs::rename(&self.old, &self.folder)?;
            }
        }
        self.clear()
    }

    fn clear(&self) -> io::Result<()> {
        if self.unfinished.exists() {
            fs::remove_file(&self.unfinished)?;
        }
        if self.root.exists() { fs::remove_dir_all(&self.root) } else { Ok(()) }
    }

    /// Ends a swap that was interrupted. It stands if its entry was saved.
    fn settle(&self, config: &ConfigFile) -> io::Result<()> {
        let before = fs::read_to_string(&self.unfinished).unwrap_or_default();
        let was_saved = !self.new.exists() && config.read().is_ok_and(|entries| self.describe(&entries) != before);
        if was_saved { self.clear() } else { self.undo() }
    }
}

/// Dropping it before `finish` brings the old version back. Every method blocks.
pub(super) struct Swap {
    work: Work,
    _lock: File,
}

impl Swap {
    /// Unpacks beside the folder, which stays as it is.
    pub(super) fn prepare(profile: &Profile, config: &ConfigFile, folder: &Path, bundle: &Bundle) -> Result<Self> {
        let work = Work::on(folder);
        let lock = lock(profile).and_then(|lock| work.settle(config).map(|()| lock));
        let swap = Self { work, _lock: lock.map_err(|error| failure(folder, &error))? };
        bundle.unpack(&swap.work.new)?;
        Ok(swap)
    }

    /// The server must have stopped.
    pub(super) fn put_in_place(&self, bundle: &Bundle, server: &str, entries: &Entries) -> Result<()> {
        let work = &self.work;
        let swap = || {
            Record { server: Some(server.to_owned()), files: Some(bundle.files.clone()) }.write(&work.new)?;
            let is_update = work.folder.exists();
            if is_update {
                carry(&work.folder, &work.new, &Luggage::of(&work.folder, bundle)?)?;
            }
            files::replace(&work.unfinished, work.describe(entries).as_bytes())?;
            if is_update {
                fs::rename(&work.folder, &work.old)?;
            }
            fs::rename(&work.new, &work.folder)
        };
        swap().map_err(|error| failure(&work.folder, &error))
    }

    pub(super) fn finish(self) {
        // Whatever cannot be deleted now goes at the next start.
        self.work.clear().or_log("What a bundle's update replaced was not deleted");
    }
}

impl Drop for Swap {
    fn drop(&mut self) {
        // If this fails, the next start tries again.
        self.work.undo().or_log("A bundle's update was not undone");
    }
}

/// Ends the swaps that a crash left behind, before any server starts.
pub(crate) fn settle_interrupted(profile: &Profile, config: &ConfigFile) {
    let home = folders::home(profile);
    for entry in fs::read_dir(&home).into_iter().flatten().flatten() {
        if let Some(name) = entry.file_name().to_str().and_then(|name| name.strip_prefix(WORK_PREFIX))
            && let Ok(_lock) = lock(profile)
        {
            // If this fails, the server's own failure names the folder, and installing again reports the cause.
            Work::on(&home.join(name)).settle(config).or_log("A bundle's interrupted update was not settled");
        }
    }
}

fn lock(profile: &Profile) -> io::Result<File> {
    files::lock(&profile.data_dir().join("locks").join("bundles"))
}

fn carry(old: &Path, new: &Path, luggage: &Luggage) -> io::Result<()> {
    for path in &luggage.kept {
        link(&old.join(path), &new.join(path))?;
    }
    let mut number = 1;
    while new.join(SET_ASIDE).join(number.to_string()).exists() {
        number += 1;
    }
    for path in &luggage.set_aside {
        link(&old.join(path), &new.join(SET_ASIDE).join(number.to_string()).join(path))?;
    }
    // A server may have closed its folders to other users.
    let mut parents: Vec<&Path> = luggage.kept.iter().flat_map(|path| path.ancestors()).collect();
    parents.sort();
    parents.dedup();
    for path in parents.into_iter().rev() {
        let metadata = fs::symlink_metadata(old.join(path))?;
        if metadata.is_dir() {
            fs::set_permissions(new.join(path), metadata.permissions())?;
        }
    }
    Ok(())
}

/// A second name for the same file takes no time and no room, whatever its size.
fn link(from: &Path, to: &Path) -> io::Result<()> {
    let kind = fs::symlink_metadata(from)?.file_type();
    if kind.is_dir() {
        return fs::create_dir_all(to);
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    match fs::symlink_metadata(to) {
        Ok(shipped) if shipped.is_dir() => fs::remove_dir_all(to)?,
        Ok(_) => fs::remove_file(to)?,
        Err(_) => {}
    }
    match fs::hard_link(from, to) {
        Err(_) if kind.is_file() => fs::copy(from, to).map(drop),
        linked => linked,
    }
}

fn failure(folder: &Path, error: &io::Error) -> HostError {
    HostError::new(ErrorCode::System, format!("{} cannot be written: {error}. Nothing was changed.", folder.display()))
}
