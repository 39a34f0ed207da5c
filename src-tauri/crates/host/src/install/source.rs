//! Tells a bundle and a `server.json` from everything else that is pasted or dropped, by content.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use midcall_files::check_length;
use serde_json::Value;
use url::Url;

use super::archive::{Bundle, LARGEST_FILE, too_large};
use super::{json, refusal};
use crate::Result;
use crate::api::ImportSource;
use crate::config::variables::expand_home;

const ZIP_START: &[u8] = b"PK\x03\x04";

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
    if is_bundle(&bytes, Path::new(&name)) {
        return Ok(Some(Source::Bundle(Arc::new(Bundle::open(bytes)?))));
    }
    check_length(bytes.len()).map_err(|cause| refusal(format!("This cannot be read: {cause}.")))?;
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

fn is_bundle(start: &[u8], path: &Path) -> bool {
    start.starts_with(ZIP_START) || has_extension(path, &["mcpb", "dxt"])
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
    let unreadable = |error| refusal(format!("{} cannot be read: {error}.", path.display()));
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    // The size is looked at first, since reading up to a bundle's limit takes that much memory.
    let size = usize::try_from(file.metadata().map_err(unreadable)?.len()).unwrap_or(usize::MAX);
    (&mut file).take(ZIP_START.len() as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    if !is_bundle(&bytes, path) {
        check_length(size).map_err(unreadable)?;
    } else if size > LARGEST_FILE {
        return Err(too_large());
    }
    bytes.reserve_exact(size);
    file.take(LARGEST_FILE as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}
