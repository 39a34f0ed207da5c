//! Reads and changes one member of a JSON object, and leaves every other byte as it was written.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;

pub(super) use midcall_host::wrapped::value_of as value;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// One level of an object. Its values are only skipped over, so reading it builds no tree.
pub(super) struct Object<'a> {
    pub(super) text: &'a str,
    /// Each key and value as JSON text, which is a part of `text`.
    members: Vec<(&'a str, &'a str)>,
}

impl Default for Object<'_> {
    fn default() -> Self {
        Self { text: "{}", members: Vec::new() }
    }
}

impl<'a> Object<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        if !text.trim_ascii_start().starts_with('{') {
            return None;
        }
        let mut reader = serde_json::Deserializer::from_str(text);
        let members = reader.deserialize_map(Members).ok()?;
        reader.end().ok()?;
        Some(Self { text, members })
    }

    /// The last of a repeated key counts, as in JavaScript and Python.
    fn written(&self, key: &str) -> Option<&'a str> {
        self.members.iter().rev().find(|(name, _)| is_named(name, key)).map(|(_, value)| *value)
    }

    /// The value as JSON text. `null` counts as missing.
    pub(super) fn get(&self, key: &str) -> Option<&'a str> {
        self.written(key).filter(|value| *value != "null")
    }

    /// Empty when the value is missing or no object.
    pub(super) fn object(&self, key: &str) -> Self {
        self.get(key).and_then(Self::parse).unwrap_or_default()
    }

    pub(super) fn string(&self, key: &str) -> Option<Cow<'a, str>> {
        unquote(self.get(key)?)
    }

    pub(super) fn has(&self, key: &str, string: &str) -> bool {
        self.string(key).is_some_and(|found| found == string)
    }

    pub(super) fn value(&self, key: &str) -> Value {
        self.get(key).map(value).unwrap_or_default()
    }

    /// Each key once, with its last value.
    pub(super) fn members(&self) -> impl Iterator<Item = (Cow<'a, str>, &'a str)> {
        let all = || self.members.iter().filter_map(|(name, value)| Some((unquote(name)?, *value)));
        let mut last: HashMap<_, _> = all().collect();
        all().filter_map(move |(name, _)| last.remove_entry(&name))
    }

    /// The text with `json` at `path`. Objects that are missing on the way are added.
    pub(super) fn with(&self, path: &[&str], json: &str) -> String {
        let [key, rest @ ..] = path else { return json.to_owned() };
        let new = if rest.is_empty() { Cow::from(json) } else { self.object(key).with(rest, json).into() };
        if let Some(old) = self.written(key) {
            return replace_part(self.text, old, &new);
        }
        let (before, after) = self.text.split_at(self.text.trim_ascii_end().len() - "}".len());
        let comma = if self.members.is_empty() { "" } else { "," };
        format!("{before}{comma}{}:{new}{after}", quote(key))
    }

    pub(super) fn without(&self, keys: &[&str]) -> String {
        let kept = self.members.iter().filter(|(name, _)| !keys.iter().any(|key| is_named(name, key)));
        format!("{{{}}}", kept.map(|(name, value)| format!("{name}:{value}")).collect::<Vec<_>>().join(","))
    }
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a str, &'a str)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut members = Vec::new();
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((name.get(), value.get()));
        }
        Ok(members)
    }
}

/// [`Object::with`], for an object that has not been read yet.
pub(super) fn set(object: &str, path: &[&str], json: &str) -> String {
    Object::parse(object).unwrap_or_default().with(path, json)
}

/// The items of an array, as parts of `text`.
pub(super) fn items(text: &str) -> Option<Vec<&str>> {
    let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
    Some(items.into_iter().map(RawValue::get).collect())
}

/// What comes before and after `part`, which is a slice of `text`.
pub(super) fn around<'a>(text: &'a str, part: &str) -> (&'a str, &'a str) {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    (&text[..start], &text[start + part.len()..])
}

pub(super) fn replace_part(text: &str, part: &str, new: &str) -> String {
    let (before, after) = around(text, part);
    [before, new, after].concat()
}

pub(super) fn quote(text: &str) -> String {
    Value::from(text).to_string()
}

/// An id or a token as a key. Servers send them back as strings as well as numbers.
pub(super) fn key_of(id: &str) -> Cow<'_, str> {
    unquote(id).unwrap_or(Cow::Borrowed(id))
}

fn is_named(json: &str, key: &str) -> bool {
    // An escape is longer than the character that it stands for.
    match json.len().cmp(&(key.len() + 2)) {
        Ordering::Less => false,
        Ordering::Equal => json.as_bytes()[1..=key.len()] == *key.as_bytes() && !key.contains('\\'),
        Ordering::Greater => json.bytes().any(|byte| byte == b'\\') && unquote(json).is_some_and(|name| name == key),
    }
}

fn unquote(json: &str) -> Option<Cow<'_, str>> {
    let inner = json.strip_prefix('"')?.strip_suffix('"')?;
    if !inner.contains('\\') {
        return Some(inner.into());
    }
    Some(value(json).as_str()?.to_owned().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_touches_nothing_else() {
        let frame = " {\"a\" : 1.50, \"\\u0062\": {\"c\":null} , \"a\":\"\\ud83d\" }\r\n";
        assert_eq!(set(frame, &["a"], "2"), frame.replace("\"\\ud83d\"", "2"));
        assert_eq!(set(frame, &["b", "c", "d"], "2"), frame.replace("null", "{\"d\":2}"));
        assert_eq!(set(frame, &["e"], "2"), frame.replace(" }", " ,\"e\":2}"));
        assert_eq!(Object::parse(frame).unwrap().without(&["a"]), "{\"\\u0062\":{\"c\":null}}");
    }
}
