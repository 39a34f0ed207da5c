//! Packs as folders.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::error::refuse;
use crate::files::{check_size, read_limited};
use crate::{Manifest, PackError, Result};

/// Gives the manifest and the bytes of its entry. `folder` has no symbolic link in its own path.
pub(crate) fn read(folder: &Path) -> Result<(Manifest, Vec<u8>)> {
    let is_project = folder.join("package.json").is_file();
    let built = folder.join("dist");
    if is_project && built.join(Manifest::FILE).is_file() {
        check_inside(folder, &built)?;
        return read(&built.canonicalize().map_err(|cause| PackError::reading(&built, cause))?);
    }
    check_inside(folder, &folder.join(Manifest::FILE))?;
    let manifest = Manifest::read(folder)?;
    let entry = folder.join(&manifest.entry);
    if !entry.is_file() {
        return match is_project {
            true => refuse("This project has not been built. Run `midcall pack build` in its folder."),
            false => manifest.missing_entry(),
        };
    }
    check_inside(folder, &entry)?;
    check_contents(folder)?;
    Ok((manifest, read_limited(&entry)?))
}

/// Holds a folder to the rules that its zip would meet.
fn check_contents(folder: &Path) -> Result<()> {
    let is_tooling = |item: &DirEntry| item.file_name() == ".git" || item.file_name() == "node_modules";
    let mut size = 0;
    for item in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|item| !is_tooling(item)) {
        let item = item.map_err(|cause| PackError::reading(folder, cause))?;
        if item.path_is_symlink() {
            check_inside(folder, item.path())?;
        } else if item.file_type().is_file() {
            size += item.metadata().map_err(|cause| PackError::reading(item.path(), cause))?.len();
            check_size(size)?;
        }
    }
    Ok(())
}

/// A path that leads nowhere passes: nothing can be read through it.
fn check_inside(folder: &Path, path: &Path) -> Result<()> {
    if path.canonicalize().is_ok_and(|real| !real.starts_with(folder)) {
        let name = path.strip_prefix(folder).unwrap_or(path).display();
        return refuse(format!("{name} is a symbolic link that leaves the pack's folder. Put a copy in its place."));
    }
    Ok(())
}
