//! Names and text as they come in a pack, and writing that a reader never sees half done.

use std::io::Write;
use std::path::Path;

use crate::error::refuse;
use crate::{PackError, Result};

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.chars().take(2).any(|character| character == '\0') => Ok(text.into_owned()),
        _ => refuse(format!("{name} is not UTF-8. Save it as UTF-8.")),
    }
}

/// A path inside a pack in its one spelling, or `None` when it would leave the pack on any system.
pub fn inner_path(name: &str) -> Option<String> {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let drive = parts.first().is_some_and(|first| first.as_bytes().get(1) == Some(&b':'));
    let leaves = drive || name.starts_with(['/', '\\']) || parts.contains(&"..");
    (!leaves).then(|| parts.join("/"))
}

/// Gives `path` these contents in one step, making its folder when needed.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let write = |folder: &Path| {
        std::fs::create_dir_all(folder)?;
        let mut staged = tempfile::NamedTempFile::new_in(folder)?;
        staged.write_all(contents).and_then(|()| staged.as_file().sync_all())?;
        staged.persist(path).map(drop).map_err(std::io::Error::from)
    };
    write(path.parent().unwrap_or(Path::new("."))).map_err(|cause| PackError::writing(path, cause))
}
