//! Lenient reading of the two formats, which people write by hand.

use midcall_form::visible;
use midcall_import::jsonc::{Document, SyntaxError};
pub(super) use midcall_import::scalar;
use serde_json::Value;

use crate::text::shorten;

const LONGEST_SHOWN: usize = 300;

pub(super) fn parse(text: &str) -> Result<Value, SyntaxError> {
    Ok(Document::parse(text)?.value().unwrap_or_default())
}

/// The first `server.json` schemas spell their keys in snake case.
pub(super) fn at<'a>(object: &'a Value, key: &str) -> &'a Value {
    object.get(key).unwrap_or_else(|| {
        let snake = |c: char| if c.is_ascii_uppercase() { format!("_{}", c.to_ascii_lowercase()) } else { c.into() };
        &object[key.chars().map(snake).collect::<String>()]
    })
}

/// Trimmed, and never empty.
pub(super) fn word(object: &Value, key: &str) -> Option<String> {
    scalar(at(object, key)).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

pub(super) fn is_on(object: &Value, key: &str) -> bool {
    word(object, key).is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
}

/// A single value counts as a list of one.
pub(super) fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    match at(object, key) {
        Value::Null => &[],
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

/// A publisher's text, fit for one line of the screen.
pub(super) fn shown(text: &str) -> String {
    shorten(&visible(&text.split_whitespace().collect::<Vec<_>>().join(" ")), LONGEST_SHOWN)
}

/// The first of `keys` that has a value.
pub(super) fn shown_at(object: &Value, keys: &[&str]) -> String {
    shown(&keys.iter().find_map(|key| word(object, key)).unwrap_or_default())
}
