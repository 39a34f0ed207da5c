//! Reading and writing files, with a pack's errors.

use std::path::Path;

use crate::{PackError, Result};

pub(crate) fn not_text(name: &str) -> PackError {
    PackError::Refused(format!("{name} is not UTF-8. Save it as UTF-8."))
}

/// Gives `path` these contents in one step, making its folder when needed.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    midcall_files::replace(path, contents).map_err(|cause| PackError::writing(path, cause))
}
