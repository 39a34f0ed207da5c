//! Where things are, whatever folder the command was started in.

use std::path::{Path, PathBuf};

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

pub(crate) fn write(path: &Path, text: &str) -> crate::Result {
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, text))
        .map_err(|error| format!("Cannot write {}: {error}.", path.display()))
}
