//! JSON values as JSON Schema sees them, where `1.0` equals `1` and key order means nothing.

use std::collections::HashSet;

use bitflags::bitflags;
use jsonc_parser::{ast, parse_to_ast};
use serde_json::{Map, Value};

use crate::decimal::Decimal;

pub(crate) type Object = Map<String, Value>;

/// The deepest nesting that a request or an answer may have.
pub(crate) const MAX_DEPTH: usize = 64;

pub(crate) fn is_too_deep(value: &Value) -> bool {
    fn exceeds(value: &Value, levels: usize) -> bool {
        match value {
            Value::Array(items) => levels == 0 || items.iter().any(|item| exceeds(item, levels - 1)),
            Value::Object(members) => levels == 0 || members.values().any(|member| exceeds(member, levels - 1)),
            _ => false,
        }
    }
    exceeds(value, MAX_DEPTH)
}

/// `value` and everything inside it, in the order written, each with the key that it stands under.
pub(crate) fn walk(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let mut pending = vec![(None, value)];
    std::iter::from_fn(move || {
        let (key, part) = pending.pop()?;
        match part {
            Value::Array(items) => pending.extend(items.iter().rev().map(|item| (None, item))),
            Value::Object(members) => pending.extend(members.iter().rev().map(|(key, it)| (Some(key.as_str()), it))),
            _ => {}
        }
        Some((key, part))
    })
}

/// The first key that an object has twice. A parser keeps one of the two values, and drops the other unsaid.
pub fn repeated_key(json: &str) -> Option<String> {
    fn find(value: &ast::Value<'_>) -> Option<String> {
        let ast::Value::Object(object) = value else { return value.as_array()?.elements.iter().find_map(find) };
        let mut seen = HashSet::new();
        object.properties.iter().find_map(|property| match seen.replace(property.name.as_str()) {
            Some(repeated) => Some(repeated.to_owned()),
            None => find(&property.value),
        })
    }
    find(&parse_to_ast(json, &Default::default(), &Default::default()).ok()?.value?)
}

/// Roughly the bytes that a copy of `value` takes.
pub(crate) fn weight(value: &Value) -> usize {
    16 + match value {
        Value::String(text) => text.len(),
        Value::Number(number) => number.as_str().len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.iter().map(|(key, member)| key.len() + weight(member)).sum(),
        _ => 0,
    }
}

/// Whether two values are equal, however their numbers are spelled. To `==`, `1.50` and `1.5` differ.
pub fn same_value(left: &Value, right: &Value) -> bool {
    left == right || identity(left) == identity(right)
}

/// A key that is equal exactly for equal values.
pub(crate) fn identity(value: &Value) -> String {
    match value {
        Value::Number(number) => Decimal::of(number).map_or_else(|| number.to_string(), |decimal| decimal.key()),
        Value::Array(items) => format!("[{}]", items.iter().map(identity).collect::<Vec<_>>().join(",")),
        Value::Object(members) => {
            let mut pairs: Vec<_> =
                members.iter().map(|(key, member)| format!("{key:?}:{}", identity(member))).collect();
            pairs.sort();
            format!("{{{}}}", pairs.join(","))
        }
        _ => value.to_string(),
    }
}

/// A string as it is, and anything else as JSON.
pub(crate) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The items of the list under `keyword`, or none.
pub(crate) fn list<'a>(schema: &'a Object, keyword: &str) -> &'a [Value] {
    schema.get(keyword).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The entries of the object under `keyword`, or none.
pub(crate) fn entries<'a>(
    schema: &'a Object,
    keyword: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    schema.get(keyword).and_then(Value::as_object).into_iter().flatten()
}

bitflags! {
    /// A set of JSON Schema types. `NUMBER` includes `INTEGER`.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Types: u8 {
        const NULL = 1;
        const BOOLEAN = 2;
        const INTEGER = 4;
        const NUMBER = 4 | 8;
        const STRING = 16;
        const ARRAY = 32;
        const OBJECT = 64;
        const ANY = 127;
    }
}

impl Types {
    /// Reads a `type` keyword, unless it is malformed.
    pub(crate) fn named(keyword: &Value) -> Option<Self> {
        let one = |name: &Value| {
            Some(match name.as_str()? {
                "null" => Self::NULL,
                "boolean" => Self::BOOLEAN,
                "integer" => Self::INTEGER,
                "number" => Self::NUMBER,
                "string" => Self::STRING,
                "array" => Self::ARRAY,
                "object" => Self::OBJECT,
                _ => return None,
            })
        };
        match keyword {
            Value::Array(names) if !names.is_empty() => names.iter().map(one).collect(),
            _ => one(keyword),
        }
    }

    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if Decimal::of(number).is_some_and(|decimal| decimal.is_whole()) => Self::INTEGER,
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }
}
