use std::fs;
use std::io::{Cursor, Write};

use midcall_packs::{Manifest, Pack, Result};
use serde_json::{Value, json};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub(crate) const HTML: &str = "<p>Olá</p>";

pub(crate) fn manifest(id: &str) -> Value {
    json!({ "id": id, "name": "Café", "version": "1.0.0", "entry": "panel.html", "handlers": [format!("{id}:ask")] })
}

pub(crate) fn pack(id: &str) -> Pack {
    Pack { manifest: Manifest::parse(manifest(id).to_string().as_bytes()).unwrap(), html: HTML.into() }
}

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// A name that ends in `@` is a symbolic link to its text.
pub(crate) fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (name, text) in files {
        if let Some(link) = name.strip_suffix('@') {
            zip.add_symlink(link, text, SimpleFileOptions::default()).unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

pub(crate) fn read_zip(bytes: &[u8]) -> Result<Pack> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Pack::read(&file)
}

#[track_caller]
pub(crate) fn refused<T>(outcome: Result<T>, cause: &str) {
    let message = outcome.err().unwrap_or_else(|| panic!("not refused for: {cause}")).to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}
