//! A bundle's zip. It is read through once when it is opened, so that a bad one is refused before any question.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::Path;

use midcall_packs::inner_path;
use zip::ZipArchive;

use super::contents::{Digests, digest_of};
use super::json::shown;
use super::manifest::Manifest;
use super::refusal;
use crate::{ErrorCode, HostError, Result};

pub(super) const LARGEST_FILE: usize = 256 << 20;
const LARGEST_UNPACKED: u64 = 1024 << 20;
const LARGEST_MANIFEST: u64 = 4 << 20;
const MOST_ENTRIES: usize = 100_000;

pub(super) struct Bundle {
    pub(super) manifest: Manifest,
    pub(super) files: Digests,
    bytes: Vec<u8>,
    /// The folder in the zip that holds the manifest, with its slash, or nothing.
    top: String,
}

impl Bundle {
    pub(super) fn open(bytes: Vec<u8>) -> Result<Self> {
        check_file_size(bytes.len())?;
        let (mut digests, mut manifests) = (Digests::new(), Vec::new());
        each_file(&bytes, LARGEST_UNPACKED, |name, _, content| {
            let top = name.strip_suffix(Manifest::FILE).filter(|top| top.is_empty() || is_one_folder(top));
            let mut start = Vec::new();
            if let Some(top) = top.filter(|top| top.is_empty() || manifests.is_empty()) {
                content.take(LARGEST_MANIFEST).read_to_end(&mut start).map_err(unusable)?;
                manifests.push((top.to_owned(), start.clone()));
            }
            let digest = digest_of(start.as_slice().chain(content)).map_err(unusable)?;
            match digests.insert(name.to_owned(), digest) {
                Some(_) => Err(refusal(format!("The bundle has {} twice.", shown(name)))),
                None => Ok(()),
            }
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
        each_file(&self.bytes, LARGEST_UNPACKED, |name, is_executable, content| {
            let name = name.strip_prefix(&self.top).unwrap_or(name);
            // A zip made on Windows has no executable bits.
            write(&folder.join(name), is_executable || program.as_deref() == Some(name), content).map_err(|error| {
                HostError::new(ErrorCode::System, format!("The bundle's {} cannot be unpacked: {error}.", shown(name)))
            })
        })
    }
}

pub(super) fn check_file_size(size: usize) -> Result<()> {
    if size > LARGEST_FILE {
        return Err(refusal(format!("The bundle is over the limit of {} MiB.", LARGEST_FILE >> 20)));
    }
    Ok(())
}

fn is_one_folder(path: &str) -> bool {
    path.strip_suffix('/').is_some_and(|name| !name.contains('/'))
}

/// `visit` gets each file's path, whether it is executable, and its content.
fn each_file(bytes: &[u8], limit: u64, mut visit: impl FnMut(&str, bool, &mut dyn Read) -> Result<()>) -> Result<()> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unusable)?;
    if zip.len() > MOST_ENTRIES {
        return Err(refusal(format!("The bundle has more than {MOST_ENTRIES} entries.")));
    }
    // The sizes that a zip declares can be false, so the bytes are counted as they come out.
    let mut room = limit + 1;
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(unusable)?;
        let written = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let name = inner_path(&written).filter(|name| !(cfg!(windows) && name.contains(':')));
        let name = name.ok_or_else(|| refusal(format!("The bundle's entry {} leaves its folder.", shown(&written))))?;
        if entry.is_symlink() {
            return Err(refusal(format!("The bundle's entry {} is a symbolic link.", shown(&name))));
        }
        if entry.is_dir() || name.is_empty() || name.starts_with("__MACOSX/") || name == ".DS_Store" {
            continue;
        }
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
        let mut content = entry.take(room);
        visit(&name, is_executable, &mut content)?;
        io::copy(&mut content, &mut io::sink()).map_err(unusable)?;
        room = content.limit();
        if room == 0 {
            return Err(refusal(format!("The bundle unpacks to more than the limit of {} MiB.", limit >> 20)));
        }
    }
    Ok(())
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

fn unusable(cause: impl std::fmt::Display) -> HostError {
    refusal(format!("The bundle is not a usable zip ({cause}). Download it again."))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn the_limit_counts_the_real_bytes_of_all_files() -> std::result::Result<(), Box<dyn std::error::Error>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for name in ["a", "b"] {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&[0; 1000])?;
        }
        let mut bytes = zip.finish()?.into_inner();
        let read = |bytes: &[u8], limit: u64| each_file(bytes, limit, |_, _, _| Ok(()));
        assert!(read(&bytes, 2000).is_ok());
        assert!(read(&bytes, 1999).is_err_and(|error| error.message.contains("more than the limit")));

        let declared: Vec<usize> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"PK\x01\x02")).collect();
        declared.iter().for_each(|at| bytes[at + 24..at + 28].copy_from_slice(&1u32.to_le_bytes()));
        assert!(declared.len() == 2 && read(&bytes, 1999).is_err());
        Ok(())
    }
}
