//! Parses someone else's JSON within a limit.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::folded::fold;
use super::{FEW, MOST_IN_MESSAGE, TooMany, exceeds, within};
use crate::text::without_lone_surrogates;

/// Each completes "… cannot be read: ".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is empty")]
    Empty,
    #[error(transparent)]
    TooMany(#[from] TooMany),
    #[error("it is nested deeper than the limit of 64 levels")]
    TooDeep,
    #[error("{0}")]
    Json(String),
}

/// The first large part that one of `pointers` leads to is folded. The rest may hold `most` values.
pub fn read(text: &str, pointers: &[&str], most: usize) -> Result<Value, Unreadable> {
    if !exceeds(text, FEW.min(most)) {
        return parse(text);
    }
    let part_at = |pointer: &str| {
        let mut keys = pointer.split('/').skip(1);
        // A search for the names is much quicker than reading the text.
        if keys.clone().all(|key| text.contains(key)) {
            keys.try_fold(text, |it, key| member(it, &[key]))
        } else {
            None
        }
    };
    let large = pointers.iter().find_map(|pointer| Some((pointer, part_at(pointer).filter(|it| exceeds(it, FEW))?)));
    let Some((pointer, part)) = large else { return parse(within(text, most)?) };
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    let mut value = parse(within(&[&text[..start], "null", &text[start + part.len()..]].concat(), most)?)?;
    if let Some(place) = value.pointer_mut(pointer) {
        *place = fold(part);
    }
    Ok(value)
}

/// The result of a tool, a prompt or a resource.
pub fn read_result(text: &str) -> Result<Value, Unreadable> {
    read(text, &["/structuredContent"], MOST_IN_MESSAGE)
}

/// For what is of no use unless it is small, such as an id. Anything else gives `None`.
pub fn read_small(text: &str) -> Option<Value> {
    serde_json::from_str(within(text, FEW).ok()?).ok()
}

fn parse(text: &str) -> Result<Value, Unreadable> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_lone_surrogates(text))).map_err(|error| {
        if error.to_string().starts_with("recursion limit") {
            Unreadable::TooDeep
        } else {
            Unreadable::Json(error.to_string())
        }
    })
}

/// The last member of an object that has one of `keys`, as a part of its text.
pub(crate) fn member<'a>(object: &'a str, keys: &[&str]) -> Option<&'a str> {
    serde_json::Deserializer::from_str(object).deserialize_map(Member(keys)).ok()?
}

struct Member<'k>(&'k [&'k str]);

impl<'a> Visitor<'a> for Member<'_> {
    type Value = Option<&'a str>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut found = None;
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            if serde_json::from_str::<String>(key.get()).is_ok_and(|key| self.0.contains(&key.as_str())) {
                found = Some(value.get());
            }
        }
        Ok(found)
    }
}
