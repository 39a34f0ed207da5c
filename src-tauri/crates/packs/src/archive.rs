//! Packs as zips, as the usual tools of each system make them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Cursor, Write};
use std::path::Path;

use midcall_files::unzip::{Fault, Rules, each_file};
use midcall_form::visible;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::error::refuse;
use crate::files::{check_size, too_large};
use crate::{LARGEST_PACK, Manifest, PackError, Result};

const RULES: Rules = Rules { most_entries: 10_000, largest: LARGEST_PACK, is_litter: is_finder_litter };

type Files = BTreeMap<String, Vec<u8>>;

/// Gives the manifest and the bytes of its entry.
pub(crate) fn read(path: &Path) -> Result<(Manifest, Vec<u8>)> {
    let mut files = unpack(path)?;
    let top = top_folder(&files).to_owned();
    let Some(manifest) = files.get(&format!("{top}{}", Manifest::FILE)) else {
        return refuse("There is no pack.json at the top of the zip, or in its only folder.");
    };
    let manifest = Manifest::parse(manifest)?;
    match files.remove(&format!("{top}{}", manifest.entry)) {
        Some(entry) => Ok((manifest, entry)),
        None => manifest.missing_entry(),
    }
}

/// The same pack always gives the same bytes.
pub(crate) fn write(manifest: &Manifest, html: &str) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [(Manifest::FILE, manifest.to_json().as_str()), (&manifest.entry, html)] {
        zip.start_file(name, SimpleFileOptions::default().last_modified_time(zip::DateTime::default()))?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn unpack(path: &Path) -> Result<Files> {
    let file = File::open(path).map_err(|cause| PackError::reading(path, cause))?;
    // Opening a zip reads its whole index, so one that cannot fit is turned away first.
    check_size(file.metadata().map_err(|cause| PackError::reading(path, cause))?.len() / 2)?;
    let refusal = |fault| {
        PackError::Refused(match fault {
            Fault::Unusable(cause) => format!("{} is not a usable zip ({cause}).", path.display()),
            Fault::TooManyEntries => format!("The zip has more than {} entries. A pack needs two.", RULES.most_entries),
            Fault::TooLarge => too_large(),
            Fault::LeavesFolder(name) => format!("The zip's entry {} leaves the pack's folder.", visible(&name)),
            Fault::Link(name) => {
                format!("The zip's entry {} is a symbolic link. Put a copy in its place.", visible(&name))
            }
            Fault::Twice(name) => format!("The zip has {} twice.", visible(&name)),
        })
    };
    let mut files = Files::new();
    each_file(BufReader::new(file), &RULES, refusal, |entry| {
        let bytes = files.entry(entry.path.to_owned()).or_default();
        entry.content.read_to_end(bytes).map(drop).map_err(|cause| refusal(Fault::Unusable(cause.into())))
    })?;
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
