//! A pack in memory. Nothing is ever unpacked to disk, so no name inside a pack can choose where Midcall writes.

use std::path::Path;

use midcall_files::{decode_page, digest};

use crate::error::refuse;
use crate::files::{check_size, not_text};
use crate::{Manifest, PackError, Result, archive, folder};

#[derive(Debug, Clone, PartialEq)]
pub struct Pack {
    pub manifest: Manifest,
    pub html: String,
}

impl Pack {
    /// Reads a pack's folder (also given as its `pack.json`), a project that has been built, or a zip.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let real = path.canonicalize().map_err(|cause| PackError::reading(path, cause))?;
        let (manifest, entry) = match real.parent() {
            _ if real.is_dir() => folder::read(&real),
            Some(parent) if real.ends_with(Manifest::FILE) => folder::read(parent),
            _ if real.is_file() => archive::read(path),
            _ => refuse(format!("{} is neither a folder nor a zip.", path.display())),
        }?;
        Self::new(manifest, &entry)
    }

    /// Checks a manifest together with the bytes of its entry.
    pub fn new(manifest: Manifest, entry: &[u8]) -> Result<Self> {
        let html = decode_page(entry).map_err(|_| not_text(&manifest.entry))?;
        check_size((manifest.to_json().len() + html.len()) as u64)?;
        if html.trim().is_empty() {
            return refuse(format!("{}, the \"entry\" of pack.json, is empty.", manifest.entry));
        }
        Ok(Self { manifest, html })
    }

    pub fn to_zip(&self) -> Result<Vec<u8>> {
        archive::write(&self.manifest, &self.html)
            .map_err(|cause| PackError::Storage(format!("Cannot make the zip: {cause}.")))
    }

    pub(crate) fn revision(&self) -> String {
        digest(self.manifest.to_json() + &self.html)[..16].to_owned()
    }
}
