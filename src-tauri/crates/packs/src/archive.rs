//! Packs as zips, as the usual tools of each system make them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::Path;

use midcall_form::visible;
use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::refuse;
use crate::files::inner_path;
use crate::pack::{check_size, missing_entry};
use crate::{LARGEST_PACK, Manifest, Pack, PackError, Result};

const MOST_ENTRIES: usize = 10_000;

type Files = BTreeMap<String, Vec<u8>>;

pub(crate) fn read(path: &Path) -> Result<Pack> {
    let files = unpack(path)?;
    let top = top_folder(&files);
    let Some(manifest) = files.get(&format!("{top}{}", Manifest::FILE)) else {
        return refuse("There is no pack.json at the top of the zip, or in its only folder.");
    };
    let manifest = Manifest::parse(manifest)?;
    match files.get(&format!("{top}{}", manifest.entry)) {
        Some(entry) => Pack::new(manifest, entry),
        None => missing_entry(&manifest),
    }
}

/// The same pack always gives the same bytes.
pub(crate) fn write(pack: &Pack) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [(Manifest::FILE, &pack.manifest.to_json()), (&pack.manifest.entry, &pack.html)] {
        zip.start_file(name, SimpleFileOptions::default().last_modified_time(zip::DateTime::default()))?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn unpack(path: &Path) -> Result<Files> {
    let unusable = |cause: ZipError| PackError::Refused(format!("{} is not a usable zip ({cause}).", path.display()));
    let file = File::open(path).map_err(|cause| PackError::reading(path, cause))?;
    // Opening a zip reads its whole index, so one that cannot fit is turned away first.
    check_size(file.metadata().map_err(|cause| PackError::reading(path, cause))?.len() / 2)?;
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(unusable)?;
    if zip.len() > MOST_ENTRIES {
        return refuse(format!("The zip has more than {MOST_ENTRIES} entries. A pack needs two."));
    }
    let (mut files, mut size) = (Files::new(), 0);
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(unusable)?;
        let written = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let Some(name) = inner_path(&written) else {
            return refuse(format!("The zip's entry {} leaves the pack's folder.", visible(&written)));
        };
        if entry.is_symlink() {
            return refuse(format!("The zip's entry {} is a symbolic link. Put a copy in its place.", visible(&name)));
        }
        // The sizes that a zip declares can be false.
        let mut bytes = Vec::new();
        entry.by_ref().take(LARGEST_PACK - size + 1).read_to_end(&mut bytes).map_err(|cause| unusable(cause.into()))?;
        size += bytes.len() as u64;
        check_size(size)?;
        if !entry.is_dir() && !is_finder_litter(&name) && files.insert(name, bytes).is_some() {
            return refuse(format!("The zip has {} twice.", visible(&written)));
        }
    }
    Ok(files)
}

fn is_finder_litter(name: &str) -> bool {
    name.split('/').any(|part| part == "__MACOSX" || part == ".DS_Store" || part.starts_with("._"))
}

/// The folder that holds every file, with its slash, or nothing.
fn top_folder(files: &Files) -> &str {
    let first = files.keys().next().and_then(|name| Some(&name[..=name.find('/')?]));
    first.filter(|top| files.keys().all(|name| name.starts_with(top))).unwrap_or_default()
}
