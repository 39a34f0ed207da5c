//! A bundle's zip. It is read through once when it is opened, so that a bad one is refused before any question.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::Path;

use midcall_files::digest_of;
use midcall_files::unzip::{Entry, Fault, Rules, each_file};

use super::contents::Digests;
use super::json::shown;
use super::manifest::Manifest;
use super::refusal;
use crate::{ErrorCode, HostError, Result};

pub(super) const LARGEST_FILE: usize = 256 << 20;
const LARGEST_MANIFEST: u64 = 4 << 20;
const RULES: Rules = Rules {
    most_entries: 100_000,
    largest: 1024 << 20,
    is_litter: |path| path.starts_with("__MACOSX/") || path == ".DS_Store",
};

pub(super) struct Bundle {
    pub(super) manifest: Manifest,
    pub(super) files: Digests,
    bytes: Vec<u8>,
    /// The folder in the zip that holds the manifest, with its slash, or nothing.
    top: String,
}

impl Bundle {
    pub(super) fn open(bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() > LARGEST_FILE {
            return Err(too_large());
        }
        let (mut digests, mut manifests) = (Digests::new(), Vec::new());
        each_file(Cursor::new(&bytes), &RULES, refused, |Entry { path, content, .. }| {
            let top = path.strip_suffix(Manifest::FILE).filter(|top| top.is_empty() || is_one_folder(top));
            let mut start = Vec::new();
            if let Some(top) = top.filter(|top| top.is_empty() || manifests.is_empty()) {
                content.take(LARGEST_MANIFEST).read_to_end(&mut start).map_err(unusable)?;
                manifests.push((top.to_owned(), start.clone()));
            }
            digests.insert(path.to_owned(), digest_of(start.as_slice().chain(content)).map_err(unusable)?);
            Ok(())
        })?;
        let found = manifests.into_iter().find(|(top, _)| digests.keys().all(|name| name.starts_with(top)));
        let (top, text) = found.ok_or_else(|| refusal("This zip is no bundle: it has no manifest.json at its top."))?;
        let manifest = Manifest::parse(&text)?;
        manifest.check_platform()?;
        let files = digests.into_iter().map(|(name, digest)| (name[top.len()..].to_owned(), digest)).collect();
        Ok(Self { manifest, files, bytes, top })
    }

    pub(super) fn unpack(&self, folder: &Path) -> Result<()> {
        let program = self.manifest.own_program();
        each_file(Cursor::new(&self.bytes), &RULES, refused, |Entry { path, is_executable, content }| {
            let name = path.strip_prefix(&self.top).unwrap_or(path);
            // A zip made on Windows has no executable bits.
            write(&folder.join(name), is_executable || program.as_deref() == Some(name), content).map_err(|error| {
                HostError::new(ErrorCode::System, format!("The bundle's {} cannot be unpacked: {error}.", shown(name)))
            })
        })
    }
}

pub(super) fn too_large() -> HostError {
    refusal(format!("The bundle is over the limit of {} MiB.", LARGEST_FILE >> 20))
}

fn is_one_folder(path: &str) -> bool {
    path.strip_suffix('/').is_some_and(|name| !name.contains('/'))
}

fn write(path: &Path, is_executable: bool, content: &mut dyn Read) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o755 } else { 0o644 });
    #[cfg(not(unix))]
    let _ = is_executable;
    io::copy(content, &mut options.write(true).create_new(true).open(path)?).map(drop)
}

fn unusable(cause: io::Error) -> HostError {
    refused(Fault::Unusable(cause.into()))
}

fn refused(fault: Fault) -> HostError {
    refusal(match fault {
        Fault::Unusable(cause) => format!("The bundle is not a usable zip ({cause}). Download it again."),
        Fault::TooManyEntries => format!("The bundle has more than {} entries.", RULES.most_entries),
        Fault::TooLarge => format!("The bundle unpacks to more than the limit of {} MiB.", RULES.largest >> 20),
        Fault::LeavesFolder(name) => format!("The bundle's entry {} leaves its folder.", shown(&name)),
        Fault::Link(name) => format!("The bundle's entry {} is a symbolic link.", shown(&name)),
        Fault::Twice(name) => format!("The bundle has {} twice.", shown(&name)),
    })
}
