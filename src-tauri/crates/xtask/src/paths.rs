//! Where things are, whatever folder the command was started in.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

pub(crate) fn root() -> &'static Path {
    // This crate is src-tauri/crates/xtask.
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).expect("xtask lies three folders below the root")
}

/// Fixed, because the tests look for programs and servers here.
pub(crate) fn target() -> PathBuf {
    root().join("target")
}

pub(crate) fn test_tools() -> PathBuf {
    target().join("test-tools")
}

pub(crate) fn ui() -> PathBuf {
    root().join("ui")
}

pub(crate) fn tests() -> PathBuf {
    root().join("tests")
}

pub(crate) fn write(path: &Path, text: &str) -> Result {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, text))
        .map_err(|error| format!("Cannot write {}: {error}.", path.display()))
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result {
    let copied = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(from, to));
    copied.map(drop).map_err(|error| format!("Cannot copy {} to {}: {error}.", from.display(), to.display()))
}

/// Removes a folder, so that nothing from an earlier run gets into this one.
pub(crate) fn clear(folder: &Path) -> Result {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(format!("Cannot remove {}: {error}.", folder.display()))
        }
        _ => Ok(()),
    }
}
