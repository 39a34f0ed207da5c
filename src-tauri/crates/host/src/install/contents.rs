//! Tells the files that came with a bundle from the data that has joined them, and what an update does with each.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use midcall_files::digest_of;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::archive::Bundle;
use super::json::shown;
use super::manifest::Manifest;
use crate::api::BundleData;
use crate::files;
use crate::log_file::OrLog;

const MOST_NAMED: usize = 8;
const CODE: &str =
    "js mjs cjs jsx ts mts cts tsx map node wasm py pyc pyd pyi pth so dylib dll exe jar sh bat cmd ps1 rb php";
const PROJECT_FILES: &str = "package.json package-lock.json pyproject.toml uv.lock requirements.txt";
const DATABASES: &str = "db db3 sqlite sqlite3 duckdb mdb ldb realm";
/// Beside a database, these hold changes that are not in it yet.
const JOURNALS: [&str; 3] = ["-wal", "-journal", ".wal"];
const LONGEST_UNPACKING: Duration = Duration::from_secs(60);
/// File times move in steps, so two files of one moment can differ by this much.
const CLOCK_STEP: Duration = Duration::from_millis(20);

/// SHA-256 by path, with `/` on every system.
pub(super) type Digests = BTreeMap<String, String>;

/// Midcall's own file in a bundle's folder.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The name that the server last had, under which its data is used again.
    pub(super) server: Option<String>,
    /// `None` where the bundle was unpacked before Midcall kept this.
    pub(super) files: Option<Digests>,
}

impl Record {
    const FILE: &str = ".midcall.json";

    pub(super) fn read(folder: &Path) -> Self {
        let Ok(bytes) = fs::read(folder.join(Self::FILE)) else { return Self::default() };
        serde_json::from_slice(&bytes).or_log("The list of a bundle's files is damaged").unwrap_or_default()
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        files::replace(&folder.join(Self::FILE), &serde_json::to_vec(self)?)
    }
}

/// A file, a link or an empty folder.
struct Item {
    entry: DirEntry,
    /// From the bundle's folder.
    path: PathBuf,
    /// The same, as `Digests` has it.
    key: String,
}

fn items(folder: &Path) -> io::Result<Vec<Item>> {
    let mut items = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let path = entry.path().strip_prefix(folder).map_err(io::Error::other)?.to_owned();
        let key = path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let is_full_folder = entry.file_type().is_dir() && fs::read_dir(entry.path())?.next().is_some();
        let item = Item { entry, path, key };
        // Python makes its cache again.
        if !is_full_folder && item.key != Record::FILE && !item.is_in(|folder| folder == "__pycache__") {
            items.push(item);
        }
    }
    Ok(items)
}

impl Item {
    fn is_in(&self, is_folder: impl Fn(&str) -> bool) -> bool {
        self.key.split('/').any(is_folder)
    }

    fn has_extension(&self, extensions: &str) -> bool {
        self.path.extension().is_some_and(|own| extensions.split(' ').any(|it| own.eq_ignore_ascii_case(it)))
    }

    fn is_code(&self) -> bool {
        #[cfg(unix)]
        let is_executable = self
            .entry
            .metadata()
            .is_ok_and(|it| it.is_file() && std::os::unix::fs::MetadataExt::mode(&it) & 0o100 != 0);
        #[cfg(not(unix))]
        let is_executable = false;
        self.has_extension(CODE)
            || self.key == Manifest::FILE
            || PROJECT_FILES.split(' ').any(|name| self.entry.file_name() == name)
            || is_executable && self.path.extension().is_none()
    }

    fn is_dependency(&self) -> bool {
        self.is_in(|folder| folder == "node_modules" || folder.ends_with(".dist-info"))
    }

    fn has_journal(&self) -> bool {
        JOURNALS.iter().any(|ending| {
            let mut journal = self.entry.path().as_os_str().to_owned();
            journal.push(ending);
            fs::metadata(journal).is_ok_and(|journal| journal.len() > 0)
        })
    }

    fn modified(&self) -> Option<SystemTime> {
        self.entry.metadata().ok()?.modified().ok()
    }

    /// Whether it is exactly the file that `files` lists.
    fn is_listed_in(&self, files: &Digests) -> bool {
        let Some(listed) = files.get(&self.key) else { return false };
        self.entry.file_type().is_file()
            && !self.has_journal()
            && File::open(self.entry.path()).and_then(digest_of).is_ok_and(|digest| digest == *listed)
    }
}

/// What would be lost with the folder. `None` when all that it holds came with the bundle.
pub(super) fn data_in(folder: &Path) -> Option<BundleData> {
    let shipped = Record::read(folder).files;
    let is_data = |item: &Item| match &shipped {
        _ if item.entry.file_type().is_dir() || item.is_in(|folder| folder == ".venv") => false,
        Some(shipped) => !item.is_listed_in(shipped),
        None => item.has_extension(DATABASES) || !item.is_code() && !item.is_dependency(),
    };
    let items = items(folder).or_log("A bundle's folder was not read");
    let is_certain = shipped.is_some() && items.is_some();
    let paths: Vec<_> = items.into_iter().flatten().filter(is_data).map(|item| item.path).collect();
    let data = BundleData { folder: folder.display().to_string(), names: names(&paths), is_certain };
    if is_certain && paths.is_empty() { None } else { Some(data) }
}

/// What an update takes along from the old folder. All else there is a known copy of a bundle's file.
#[derive(Default)]
pub(super) struct Luggage {
    /// These stay where they are, even if the new version has a file of that name.
    pub(super) kept: Vec<PathBuf>,
    /// These make way for the new version, and may have been changed.
    pub(super) set_aside: Vec<PathBuf>,
}

impl Luggage {
    pub(super) fn of(folder: &Path, new: &Bundle) -> io::Result<Self> {
        let (items, shipped) = (items(folder)?, Record::read(folder).files);
        let unpacked_by = unpacked_by(&items, new);
        let mut luggage = Self::default();
        for item in items {
            if shipped.iter().chain([&new.files]).any(|files| item.is_listed_in(files)) {
                continue;
            }
            let replacement = new.files.get(&item.key);
            let is_program = item.is_code() || new.manifest.starts_with(&item.key);
            let is_changed = shipped.is_some()
                || item.has_extension(DATABASES)
                || item.has_journal()
                || !item.entry.file_type().is_file()
                || item.modified().zip(unpacked_by).is_some_and(|(modified, unpacked)| modified > unpacked);
            let stays = match replacement {
                _ if is_in_the_way(&item, &new.files) || item.key == Manifest::FILE => false,
                None => is_changed || !is_program && !item.is_dependency(),
                Some(_) if !is_program => is_changed,
                // A change to the program lasts until the publisher changes that file.
                Some(_) => shipped.as_ref().and_then(|shipped| shipped.get(&item.key)) == replacement,
            };
            if stays { &mut luggage.kept } else { &mut luggage.set_aside }.push(item.path);
        }
        Ok(luggage)
    }
}

/// With no record, the times of the program's files tell when the bundle was unpacked.
fn unpacked_by(items: &[Item], new: &Bundle) -> Option<SystemTime> {
    let manifest = items.iter().find(|item| item.key == Manifest::FILE)?.modified()?;
    let program = items.iter().filter(|item| new.files.contains_key(&item.key) && item.is_code());
    let last = program.filter_map(Item::modified).filter(|time| *time < manifest + LONGEST_UNPACKING).max()?;
    Some(last + CLOCK_STEP)
}

/// Whether it is a file where the new version has a folder, or the reverse. A link may stand for either.
fn is_in_the_way(item: &Item, files: &Digests) -> bool {
    let as_folder = format!("{}/", item.key);
    let is_folder_there = files.range(as_folder.clone()..).next().is_some_and(|(key, _)| key.starts_with(&as_folder));
    let kind = item.entry.file_type();
    kind.is_file() && is_folder_there
        || kind.is_dir() && files.contains_key(&item.key)
        || item.key.match_indices('/').any(|(end, _)| files.contains_key(&item.key[..end]))
}

/// Few enough for a sentence. When there are many, a folder stands for what it holds.
pub(super) fn names(paths: &[PathBuf]) -> Vec<String> {
    let name = |path: &PathBuf| match path.iter().next() {
        Some(top) if paths.len() > MOST_NAMED && path != Path::new(top) => format!("{}/", top.display()),
        _ => path.display().to_string(),
    };
    let mut names: Vec<String> = paths.iter().map(|path| shown(&name(path))).collect();
    names.dedup();
    if names.len() > MOST_NAMED {
        let others = names.split_off(MOST_NAMED - 1).len();
        names.push(format!("and {others} more"));
    }
    names
}
