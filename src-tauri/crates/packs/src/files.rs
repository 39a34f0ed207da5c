//! Reading and writing files, within a pack's size and with its errors.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::refuse;
use crate::{PackError, Result};

/// In bytes, unpacked.
pub const LARGEST_PACK: u64 = 20 * 1024 * 1024;

pub(crate) fn check_size(bytes: u64) -> Result<()> {
    if bytes > LARGEST_PACK { refuse(too_large()) } else { Ok(()) }
}

pub(crate) fn too_large() -> String {
    format!("The pack is over {} MiB unpacked. Make it smaller.", LARGEST_PACK >> 20)
}

pub(crate) fn read_limited(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_PACK + 1).read_to_end(&mut bytes))
        .map_err(|cause| PackError::reading(path, cause))?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub(crate) fn not_text(name: &str) -> PackError {
    PackError::Refused(format!("{name} is not UTF-8. Save it as UTF-8."))
}

/// Gives `path` these contents in one step, making its folder when needed.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    midcall_files::replace(path, contents).map_err(|cause| PackError::writing(path, cause))
}
