//! Counts values by what they cost once parsed: a key or a plain value as one, and an object or a list as three.

use midcall_files::json::tokens;
use serde_json::Value;

/// So many can be parsed and copied without a thought.
pub const FEW: usize = 20_000;
/// A running call holds several copies of its arguments.
pub const MOST_FROM_APP: usize = 100_000;
/// What is folded does not count.
pub const MOST_IN_MESSAGE: usize = 400_000;
/// Also in a whole list. It leaves room for 100,000 options with titles.
pub const MOST_IN_QUESTION: usize = 800_000;
const CONTAINER: usize = 3;

/// It completes "… cannot be read: ".
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("it holds more than the limit of {},000 values", .0 / 1000)]
pub struct TooMany(pub usize);

/// The text need not be valid JSON.
pub fn exceeds(text: &str, most: usize) -> bool {
    if text.len() * CONTAINER <= most {
        return false;
    }
    let mut count = 0;
    tokens(text).any(|token| {
        count += match token.as_bytes() {
            b"{" | b"[" => CONTAINER,
            b"}" | b"]" | b"," | b":" => 0,
            _ => 1,
        };
        count > most
    })
}

pub fn within(text: &str, most: usize) -> Result<&str, TooMany> {
    if exceeds(text, most) { Err(TooMany(most)) } else { Ok(text) }
}

pub fn count_in(value: &Value) -> usize {
    match value {
        Value::Array(items) => CONTAINER + items.iter().map(count_in).sum::<usize>(),
        Value::Object(members) => CONTAINER + members.len() + members.values().map(count_in).sum::<usize>(),
        _ => 1,
    }
}
