//! Reads other apps' files from disk.

use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;

use crate::syntax::Syntax;

/// Claude Code keeps its history beside its servers, so that file grows.
const LARGEST_FILE: usize = 64 << 20;

pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_FILE {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than {} MiB", LARGEST_FILE >> 20),
        ));
    }
    Ok(bytes)
}

/// A file that is missing or cannot be read says nothing, to its app either.
pub(crate) fn settings(file: &Path, syntax: Syntax) -> Value {
    let text = read_file(file).ok().and_then(|bytes| midcall_files::decode(&bytes).ok());
    text.and_then(|text| syntax.parse(&text).ok()).unwrap_or_default().value
}
