//! Reads a zip that someone else made. No entry leaves its folder, and none is a link.

use std::collections::HashSet;
use std::io::{self, Read, Seek};

use zip::ZipArchive;

pub struct Rules {
    pub most_entries: usize,
    /// In bytes, unpacked.
    pub largest: u64,
    /// Which paths are passed over.
    pub is_litter: fn(&str) -> bool,
}

/// Why a zip is refused. Each name is the zip's own text.
#[derive(Debug)]
pub enum Fault {
    Unusable(Box<dyn std::error::Error>),
    TooManyEntries,
    TooLarge,
    LeavesFolder(String),
    Link(String),
    Twice(String),
}

pub struct Entry<'a> {
    /// As [`inner_path`] spells it.
    pub path: &'a str,
    pub is_executable: bool,
    pub content: &'a mut dyn Read,
}

/// A fault may turn up after `visit` has seen some files, and the last of them may have been cut short.
pub fn each_file<E>(
    zip: impl Read + Seek,
    rules: &Rules,
    refuse: impl Fn(Fault) -> E,
    mut visit: impl FnMut(Entry<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let mut zip = ZipArchive::new(zip).map_err(|cause| refuse(Fault::Unusable(cause.into())))?;
    if zip.len() > rules.most_entries {
        return Err(refuse(Fault::TooManyEntries));
    }
    // The sizes that a zip declares can be false, so the bytes are counted as they come out.
    let (mut room, mut seen) = (rules.largest + 1, HashSet::new());
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|cause| refuse(Fault::Unusable(cause.into())))?;
        let written = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let path = inner_path(&written).filter(|path| !(cfg!(windows) && path.contains(':')));
        let path = path.ok_or_else(|| refuse(Fault::LeavesFolder(written)))?;
        if entry.is_symlink() {
            return Err(refuse(Fault::Link(path)));
        }
        let is_wanted = !entry.is_dir() && !path.is_empty() && !(rules.is_litter)(&path);
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
        let mut content = entry.take(room);
        if is_wanted {
            if !seen.insert(path.clone()) {
                return Err(refuse(Fault::Twice(path)));
            }
            visit(Entry { path: &path, is_executable, content: &mut content })?;
        }
        io::copy(&mut content, &mut io::sink()).map_err(|cause| refuse(Fault::Unusable(cause.into())))?;
        room = content.limit();
        if room == 0 {
            return Err(refuse(Fault::TooLarge));
        }
    }
    Ok(())
}

/// A path inside a folder in its one spelling, or `None` when it would leave the folder on any system.
pub fn inner_path(name: &str) -> Option<String> {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let has_drive = parts.first().is_some_and(|first| first.as_bytes().get(1) == Some(&b':'));
    if has_drive || name.starts_with(['/', '\\']) || parts.contains(&"..") { None } else { Some(parts.join("/")) }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn the_limit_counts_the_real_bytes_of_all_files() -> Result<(), Box<dyn std::error::Error>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for name in ["a", "b"] {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&[0; 1000])?;
        }
        let mut bytes = zip.finish()?.into_inner();
        let read = |bytes: &[u8], largest: u64| {
            let rules = Rules { most_entries: 2, largest, is_litter: |path| path == "b" };
            each_file(Cursor::new(bytes), &rules, |fault| fault, |_| Ok(()))
        };
        assert!(read(&bytes, 2000).is_ok());
        assert!(matches!(read(&bytes, 1999), Err(Fault::TooLarge)));

        let declared: Vec<usize> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"PK\x01\x02")).collect();
        declared.iter().for_each(|at| bytes[at + 24..at + 28].copy_from_slice(&1u32.to_le_bytes()));
        assert!(declared.len() == 2 && read(&bytes, 1999).is_err());
        Ok(())
    }
}
