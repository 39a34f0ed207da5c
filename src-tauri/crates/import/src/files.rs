//! Reads other apps' files from disk.

use std::io;
use std::path::Path;

use serde_json::Value;

use crate::syntax::Syntax;

pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    midcall_files::read_bounded(std::fs::File::open(path)?)
}

/// A file that is missing or cannot be read says nothing, to its app either.
pub(crate) fn settings(file: &Path, syntax: Syntax) -> Value {
    let text = read_file(file).ok().and_then(|bytes| midcall_files::decode(&bytes).ok());
    text.and_then(|text| syntax.parse(&text).ok()).unwrap_or_default().value
}
