//! A pack in memory. Nothing is ever unpacked to disk, so no name inside a pack can choose where Midcall writes.

use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::refuse;
use crate::files::decode;
use crate::{Manifest, PackError, Result, archive, folder};

/// In bytes, unpacked.
pub const LARGEST_PACK: u64 = 20 * 1024 * 1024;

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
        match real.parent() {
            _ if real.is_dir() => folder::read(&real),
            Some(parent) if real.ends_with(Manifest::FILE) => folder::read(parent),
            _ if real.is_file() => archive::read(path),
            _ => refuse(format!("{} is neither a folder nor a zip.", path.display())),
        }
    }

    /// Checks a manifest together with the bytes of its entry.
    pub fn new(manifest: Manifest, entry: &[u8]) -> Result<Self> {
        let html = decode(&manifest.entry, entry)?;
        check_size((manifest.to_json().len() + html.len()) as u64)?;
        if html.trim().is_empty() {
            return refuse(format!("{}, the \"entry\" of pack.json, is empty.", manifest.entry));
        }
        Ok(Self { manifest, html })
    }

    pub fn to_zip(&self) -> Result<Vec<u8>> {
        archive::write(self).map_err(|cause| PackError::Storage(format!("Cannot make the zip: {cause}.")))
    }

    pub(crate) fn revision(&self) -> String {
        let digest = Sha256::new().chain_update(self.manifest.to_json()).chain_update(&self.html).finalize();
        format!("{:016x}", digest.iter().take(8).fold(0_u64, |number, byte| number << 8 | u64::from(*byte)))
    }
}

pub(crate) fn check_size(bytes: u64) -> Result<()> {
    if bytes > LARGEST_PACK {
        return refuse(format!("The pack is over {} MiB unpacked. Make it smaller.", LARGEST_PACK >> 20));
    }
    Ok(())
}

pub(crate) fn missing_entry<T>(manifest: &Manifest) -> Result<T> {
    refuse(format!("In pack.json, \"entry\" names {}, which is not in the pack.", manifest.entry))
}
