//! JSON values as JSON Schema sees them, where `1.0` equals `1` and key order means nothing.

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

/// A set of JSON Schema types. `NUMBER` includes `INTEGER`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Types(u8);

impl Types {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const NULL: Self = Self(1);
    pub(crate) const BOOLEAN: Self = Self(2);
    pub(crate) const INTEGER: Self = Self(4);
    pub(crate) const NUMBER: Self = Self(4 | 8);
    pub(crate) const STRING: Self = Self(16);
    pub(crate) const ARRAY: Self = Self(32);
    pub(crate) const OBJECT: Self = Self(64);
    pub(crate) const ANY: Self = Self(127);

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
            Value::Array(names) if !names.is_empty() => {
                names.iter().try_fold(Self::NONE, |all, name| Some(all.or(one(name)?)))
            }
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

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.and(other) == other
    }
}
