//! Which files belong to a command, and how they are at one moment. Everything here blocks.
//!
//! They are looked at, not subscribed to. So a save by rename, a new folder and a deleted `dist` need no case of their own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use crate::config::Command;

/// A folder with more files and folders than this is watched without its subfolders.
const MOST_ENTRIES: usize = 10_000;
const PYTHON: &[&str] = &["py"];
const JAVASCRIPT: &[&str] = &["js", "mjs", "cjs"];
const TYPESCRIPT: &[&str] = &["ts", "mts", "cts", "tsx", "js", "mjs", "cjs"];
const ANY_SOURCE: &[&str] = &["py", "js", "mjs", "cjs", "ts", "mts", "cts", "tsx", "rb", "php", "go", "rs", "cs"];
const PROJECT_FILES: [&str; 2] = ["pyproject.toml", "package.json"];
const SKIPPED_FOLDERS: [&str; 4] = ["__pycache__", "node_modules", "site-packages", "target"];

/// The time of each file's last change, and its size.
pub(super) type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Files {
    /// These count whatever their names are.
    pub(super) named: Vec<PathBuf>,
    folders: Vec<Folder>,
}

#[derive(Debug, Clone, PartialEq)]
struct Folder {
    path: PathBuf,
    endings: &'static [&'static str],
    reach: Reach,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Reach {
    Subfolders,
    /// Home holds everything that the person has, and the system may ask before a program looks into it.
    Home,
    TooLarge,
}

impl Files {
    /// The scripts that it names and their projects, or else its working folder. Its variables are filled in.
    pub(super) fn of_command(command: &Command, home: &Path) -> Self {
        let (mut files, folder) = (Self::default(), working_folder(command, home));
        for word in std::iter::once(&command.program).chain(&command.args) {
            let Some((script, endings)) = script_in(word, folder.as_deref()) else { continue };
            let real = script.canonicalize().unwrap_or_else(|_| script.clone());
            let mut around = real.ancestors().skip(1).take_while(|folder| !home.starts_with(folder));
            let project = around.find(|folder| PROJECT_FILES.iter().any(|name| folder.join(name).is_file()));
            project.or(real.parent()).into_iter().for_each(|path| files.add_folder(path, endings, home));
            files.named.push(script);
        }
        if files.named.is_empty() {
            files.named.extend(own_program(&command.program, folder.as_deref()));
            folder.iter().for_each(|path| files.add_folder(path, ANY_SOURCE, home));
        }
        files
    }

    /// A path that does not exist yet is taken for a file, until it turns out to be a folder.
    pub(super) fn of_paths(paths: &[PathBuf], home: &Path) -> Self {
        let mut files = Self::default();
        for path in paths {
            if path.is_dir() { files.add_folder(path, ANY_SOURCE, home) } else { files.named.push(path.clone()) }
        }
        files
    }

    fn add_folder(&mut self, path: &Path, endings: &'static [&'static str], home: &Path) {
        let reach = if home.starts_with(path) { Reach::Home } else { Reach::Subfolders };
        let folder = Folder { path: path.components().collect(), endings, reach };
        if !self.folders.contains(&folder) {
            self.folders.push(folder);
        }
    }

    /// It gives up the subfolders of a folder that turns out too large.
    pub(super) fn look(&mut self) -> Stamps {
        let in_folders: Vec<_> = self.folders.iter_mut().flat_map(Folder::sources).collect();
        let stamp = |path: PathBuf| path.metadata().ok().map(|about| (path, (about.modified().ok(), about.len())));
        self.named.iter().cloned().chain(in_folders).filter_map(stamp).collect()
    }

    /// A phrase for each folder, and for each file that no folder covers.
    pub(super) fn described(&self) -> Vec<String> {
        let is_covered = |file: &&PathBuf| self.folders.iter().any(|folder| folder.covers(file));
        let named = self.named.iter().filter(|file| !is_covered(file)).map(|file| file.display().to_string());
        self.folders.iter().map(Folder::described).chain(named).collect()
    }

    pub(super) fn warning(&self) -> Option<String> {
        let narrowed = self.folders.iter().find(|folder| folder.reach == Reach::TooLarge);
        if let Some(Folder { path, .. }) = narrowed {
            let path = path.display();
            return Some(format!("{path} holds over 10,000 files, so its subfolders are not watched."));
        }
        if self.named.is_empty() && self.folders.is_empty() {
            return Some("Nothing is watched, since the command names no script and has no working folder.".into());
        }
        self.named.iter().find(|file| !file.exists()).map(|file| format!("{} does not exist.", file.display()))
    }
}

impl Folder {
    fn sources(&mut self) -> Vec<PathBuf> {
        let depth = if self.reach == Reach::Subfolders { usize::MAX } else { 1 };
        let walk = WalkDir::new(&self.path).max_depth(depth).into_iter().filter_entry(|entry| !is_skipped(entry));
        let entries: Vec<_> = walk.take(MOST_ENTRIES + 1).flatten().map(DirEntry::into_path).collect();
        if entries.len() > MOST_ENTRIES && self.reach == Reach::Subfolders {
            self.reach = Reach::TooLarge;
            return self.sources();
        }
        entries.into_iter().filter(|path| has_ending(path, self.endings) && !path.is_dir()).collect()
    }

    fn covers(&self, file: &Path) -> bool {
        let is_deep = self.reach == Reach::Subfolders && file.starts_with(&self.path);
        has_ending(file, self.endings) && (is_deep || file.parent() == Some(&self.path))
    }

    fn described(&self) -> String {
        let endings: Vec<_> = self.endings.iter().map(|ending| format!("*.{ending}")).collect();
        let reach = if self.reach == Reach::Subfolders { " and its subfolders" } else { ", but not in its subfolders" };
        format!("{} in {}{reach}", endings.join(", "), self.path.display())
    }
}

/// `uv` moves to its `--directory` before it reads the rest.
pub(super) fn working_folder(command: &Command, home: &Path) -> Option<PathBuf> {
    let own = command.own_folder().map(|cwd| home.join(cwd));
    if Path::new(&command.program).file_stem().is_none_or(|name| name != "uv") {
        return own;
    }
    let mut words = command.args.iter().flat_map(|arg| arg.splitn(2, '=')).skip_while(|word| *word != "--directory");
    words.nth(1).and_then(|directory| anchored(directory, own.as_deref())).or(own)
}

pub(super) fn anchored(path: &str, folder: Option<&Path>) -> Option<PathBuf> {
    let path = if Path::new(path).is_absolute() { PathBuf::from(path) } else { folder?.join(path) };
    Some(path.components().collect())
}

/// With the endings of the files that it can import. FastMCP takes `server.py:mcp`.
fn script_in(word: &str, folder: Option<&Path>) -> Option<(PathBuf, &'static [&'static str])> {
    let word = word.rsplit_once(':').map(|(file, _)| file).filter(|file| file.ends_with(".py")).unwrap_or(word);
    let endings = [PYTHON, JAVASCRIPT, TYPESCRIPT].into_iter().find(|endings| has_ending(Path::new(word), endings))?;
    let script = anchored(word, folder)?;
    // One that is not built yet counts, but an option, a package, a URL or a shell's line does not.
    let is_plain_path = !word.starts_with('-') && !word.contains([' ', '@', ':']);
    if is_plain_path || script.is_file() { Some((script, endings)) } else { None }
}

/// A program that was built, as opposed to an installed one such as an interpreter.
fn own_program(program: &str, folder: Option<&Path>) -> Option<PathBuf> {
    let parent = Path::new(program).parent().filter(|parent| !parent.as_os_str().is_empty())?;
    if parent.ends_with("bin") || parent.ends_with("Scripts") { None } else { anchored(program, folder) }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Hidden names cover `.git`, `.venv` and editors' working copies.
fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_others_code = || SKIPPED_FOLDERS.contains(&&*name) || entry.path().join("pyvenv.cfg").exists();
    entry.depth() > 0 && (name.starts_with('.') || entry.file_type().is_dir() && is_others_code())
}
