//! Reads the JSON files that people bring, however their editor saved them.

use std::fs::File;
use std::path::Path;

use midcall_files::json::Scanner;
use midcall_files::{decode, read_bounded};
use serde_json::Value;

use crate::exit::{Failure, Result};

/// Past the 64 levels that forms allow, and short of the 128 at which the parser gives up.
const DEEPEST: usize = 100;

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn name(path: &Path) -> String {
    if is_stdin(path) { "stdin".into() } else { path.display().to_string() }
}

pub(crate) fn read_json(path: &Path) -> Result<Value> {
    parse(&read_text(path)?, &name(path))
}

/// Reads what a server would send, with the repair that a connection makes. An answer is never repaired.
pub(crate) fn read_request(path: &Path) -> Result<Value> {
    parse(&midcall_host::text::without_lone_surrogates(&read_text(path)?), &name(path))
}

/// Reads what is to be sent to a server, which must arrive as it was written.
pub(crate) fn read_exact(path: &Path) -> Result<Value> {
    parse_exact(&read_text(path)?, &name(path))
}

/// As [`read_exact`], for what did not come from a file.
pub(crate) fn decode_exact(bytes: &[u8], name: &str) -> Result<Value> {
    parse_exact(&decode(bytes).map_err(|cause| Failure::usage(format!("Cannot read {name}: {cause}")))?, name)
}

fn parse_exact(text: &str, name: &str) -> Result<Value> {
    let value = parse(text, name)?;
    check_exact(text, name)?;
    Ok(value)
}

pub(crate) fn check_exact(json: &str, name: &str) -> Result<()> {
    match midcall_form::repeated_key(json) {
        Some(key) => Err(Failure::usage(format!("{name} gives the key {} twice. Keep one.", Value::from(key)))),
        None => Ok(()),
    }
}

pub(crate) fn read_stdin() -> std::io::Result<Vec<u8>> {
    read_bounded(std::io::stdin().lock())
}

fn read_text(path: &Path) -> Result<String> {
    let name = name(path);
    let bytes = if is_stdin(path) { read_stdin() } else { File::open(path).and_then(read_bounded) };
    let text = bytes.and_then(|bytes| decode(&bytes).map_err(std::io::Error::other));
    let text = text.map_err(|cause| Failure::usage(format!("Cannot read {name}: {cause}")))?;
    if text.trim().is_empty() {
        return Err(Failure::usage(format!("{name} is empty. It should hold JSON.")));
    }
    Ok(text)
}

fn parse(text: &str, name: &str) -> Result<Value> {
    serde_json::from_slice(&without_depths(text)).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default().trim_start();
        let decorated = ["//", "/*", "#", "```"].iter().any(|mark| line.starts_with(mark));
        let advice = if decorated { " Take out comments and code fences." } else { "" };
        Failure::usage(format!("{name} is not valid JSON: {error}.{advice}"))
    })
}

/// Blanks out whatever lies below [`DEEPEST`], keeping the lines. What is left still parses and is still too deep, so
/// it meets the same refusal as any other overly nested request or answer.
fn without_depths(text: &str) -> Vec<u8> {
    let mut scanner = Scanner::default();
    text.bytes().map(|byte| if scanner.depth_of(byte) < DEEPEST || byte == b'\n' { byte } else { b' ' }).collect()
}
