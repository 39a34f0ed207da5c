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
/// A form holds several copies of its schema.
const MOST_BESIDE_OPTIONS: usize = 200_000;
/// `{"const": …, "title": …}`
const TITLED_OPTION: usize = 7;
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

/// A question's options have a limit of their own.
pub(crate) fn check_beside_options(params: &Value) -> Result<(), TooMany> {
    if count_in(params) > MOST_BESIDE_OPTIONS + count_in_options(params) {
        Err(TooMany(MOST_BESIDE_OPTIONS))
    } else {
        Ok(())
    }
}

fn count_in_options(value: &Value) -> usize {
    let in_member = |(key, member): (&String, &Value)| match (key.as_str(), member) {
        ("enum" | "enumNames", Value::Array(options)) => options.len(),
        _ => count_in_options(member),
    };
    match value {
        Value::Array(items) => items.iter().map(count_in_options).sum(),
        Value::Object(members) if members.contains_key("const") => TITLED_OPTION,
        Value::Object(members) => members.iter().map(in_member).sum(),
        _ => 0,
    }
}
