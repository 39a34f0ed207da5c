//! `pack.json`: who a pack is, and which handler types it has panels for.

use std::path::Path;

use midcall_files::decode;
use midcall_files::unzip::inner_path;
use midcall_form::{is_control, visible};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Result;
use crate::error::refuse;
use crate::files::{not_text, read_limited};

const LONGEST_ID: usize = 64;
const LONGEST_TEXT: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Manifest {
    pub id: String,
    pub name: String,
    pub version: String,
    /// The HTML file, from the pack's folder, with `/` between folders.
    pub entry: String,
    pub handlers: Vec<String>,
    /// Keys that this version of Midcall has no use for.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

impl Manifest {
    pub const FILE: &str = "pack.json";

    /// Reads the manifest of a pack's or a project's folder.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if !path.is_file() {
            return refuse(format!("There is no pack.json in {}.", folder.display()));
        }
        Self::parse(&read_limited(&path)?)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut keys = match serde_json::from_str(&decode(bytes).map_err(|_| not_text(Self::FILE))?) {
            Ok(Value::Object(keys)) => keys,
            Ok(_) => return refuse("pack.json must be an object with id, name, version, entry and handlers."),
            Err(error) => return refuse(format!("pack.json is not valid JSON: {error}.")),
        };
        Ok(Self {
            id: take(&mut keys, "id", "\"my-pack\"", id)?,
            name: take(&mut keys, "name", "\"My pack\"", text)?,
            version: take(&mut keys, "version", "\"1.0.0\"", text)?,
            entry: take(&mut keys, "entry", "\"panel.html\"", entry)?,
            handlers: take(&mut keys, "handlers", "[\"my-pack:pick-seat\"]", handlers)?,
            other: keys,
        })
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    pub(crate) fn missing_entry<T>(&self) -> Result<T> {
        refuse(format!("In pack.json, \"entry\" names {}, which is not in the pack.", self.entry))
    }
}

/// What is wrong with a value, as the rest of a sentence about its key.
struct Flaw(String);
type Checked<T> = std::result::Result<T, Flaw>;

fn flaw(words: impl Into<String>) -> Flaw {
    Flaw(words.into())
}

fn take<T>(keys: &mut Map<String, Value>, key: &str, example: &str, check: fn(&Value) -> Checked<T>) -> Result<T> {
    let checked = keys.shift_remove(key).as_ref().map_or_else(|| Err(flaw("is missing")), check);
    checked.or_else(|Flaw(fault)| refuse(format!("In pack.json, \"{key}\" {fault}. Example: \"{key}\": {example}")))
}

fn text(value: &Value) -> Checked<String> {
    let text = value.as_str().ok_or_else(|| flaw("must be text in quotes"))?.trim();
    if text.is_empty() {
        Err(flaw("is empty"))
    } else if text.chars().count() > LONGEST_TEXT {
        Err(flaw(format!("has more than {LONGEST_TEXT} characters")))
    } else if text.contains(is_control) {
        Err(flaw(format!("has an invisible character: {}", visible(text))))
    } else {
        Ok(text.to_owned())
    }
}

/// An id names a file, so it has to mean the same on every file system.
fn id(value: &Value) -> Checked<String> {
    let id = text(value)?;
    let plain = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    if id.len() <= LONGEST_ID && id.starts_with(plain) && id.chars().all(|next| plain(next) || "-_.".contains(next)) {
        return Ok(id);
    }
    Err(flaw(format!(
        "must start with a-z or 0-9, continue with those or \"-\", \"_\" and \".\", and fit {LONGEST_ID} characters"
    )))
}

fn entry(value: &Value) -> Checked<String> {
    let path = inner_path(&text(value)?).ok_or_else(|| flaw("leaves the pack's folder"))?;
    let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    match extension.as_deref() {
        Some("html" | "htm") if !path.contains(':') => Ok(path),
        _ => Err(flaw("must name an HTML file in the pack")),
    }
}

fn handlers(value: &Value) -> Checked<Vec<String>> {
    let items = value
        .as_array()
        .filter(|items| !items.is_empty())
        .ok_or_else(|| flaw("must list at least one handler type"))?;
    let mut seen = std::collections::HashSet::new();
    let check = |(index, item)| match text(item) {
        Ok(handler) if !seen.insert(handler.clone()) => Err(flaw(format!("lists \"{handler}\" twice"))),
        checked => checked.map_err(|Flaw(fault)| flaw(format!("item {} {fault}", index + 1))),
    };
    items.iter().enumerate().map(check).collect()
}
