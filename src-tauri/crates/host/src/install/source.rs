//! Tells a bundle and a `server.json` from everything else that is pasted or dropped, by content.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;
use url::Url;

use super::archive::{Bundle, LARGEST_FILE};
use super::{json, refusal};
use crate::Result;
use crate::api::ImportSource;
use crate::config::variables::expand_home;

pub(super) enum Source {
    Bundle(Arc<Bundle>),
    /// A `server.json`.
    Listing(Value),
}

/// What cannot be read as either is left to the import, which names the fault.
pub(super) fn read(source: ImportSource) -> Result<Option<Source>> {
    let is_text = matches!(source, ImportSource::Text { .. });
    let (bytes, name) = match source {
        ImportSource::Text { text } => match named_file(&text) {
            Some(path) => (read_file(&path)?, path.display().to_string()),
            None => (text.into_bytes(), String::new()),
        },
        ImportSource::File { name, base64 } => (STANDARD.decode(base64).unwrap_or_default(), name),
        _ => return Ok(None),
    };
    if bytes.starts_with(b"PK\x03\x04") || has_extension(Path::new(&name), &["mcpb", "dxt"]) {
        return Ok(Some(Source::Bundle(Arc::new(Bundle::open(bytes)?))));
    }
    let text = match midcall_files::decode(&bytes) {
        Ok(text) => text,
        // The import would take the file's path for a command.
        Err(cause) if is_text && !name.is_empty() => return Err(refusal(format!("{name} cannot be read: {cause}."))),
        Err(_) => return Ok(None),
    };
    let Ok(mut document) = json::parse(&text).or_else(|_| json::parse(code_block(&text))) else { return Ok(None) };
    if ["manifest_version", "dxt_version"].iter().any(|key| document.get(key).is_some()) {
        return Err(refusal("This is a bundle's manifest.json. Install the whole .mcpb file."));
    }
    // The registry wraps each document.
    if is_listing(&document["server"]) {
        document = document["server"].take();
    }
    Ok(if is_listing(&document) { Some(Source::Listing(document)) } else { None })
}

fn is_listing(document: &Value) -> bool {
    let has_schema = document["$schema"].as_str().is_some_and(|schema| schema.ends_with("/server.schema.json"));
    has_schema || document["name"].is_string() && (document["packages"].is_array() || document["remotes"].is_array())
}

fn code_block(text: &str) -> &str {
    text.split("```").nth(1).map_or("", |block| block.trim_start_matches(char::is_alphanumeric))
}

/// A file manager hands over a file as its URL or its path.
fn named_file(text: &str) -> Option<PathBuf> {
    let text = text.trim().trim_matches(['"', '\'']);
    let linked = Url::parse(text).ok().filter(|url| url.scheme() == "file" && url.host().is_none());
    if let Some(url) = linked {
        return url.to_file_path().ok().filter(|path| path.is_file());
    }
    let path = PathBuf::from(expand_home(text));
    // With a space in it, it may be a command line that ends in a file.
    let is_meant = path.is_file() || !text.contains(char::is_whitespace) && !has_extension(&path, &["json"]);
    let is_known = has_extension(&path, &["mcpb", "dxt", "zip", "json"]);
    if path.is_absolute() && is_known && is_meant { Some(path) } else { None }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    if !path.is_file() {
        return Err(refusal(format!("There is no file {}.", path.display())));
    }
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| refusal(format!("{} cannot be read: {error}.", path.display())))?;
    Ok(bytes)
}
