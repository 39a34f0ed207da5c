//! Finds the way around a tool's JSON Schema, which may be wrong in any way.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use serde_json::Value;

/// Keywords that hold a schema, or a list of them.
pub const HOLD_SCHEMAS: [&str; 16] = [
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "contentSchema",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// What a `$ref` points at, if that is a place in `root`.
pub fn referred<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    root.pointer(&percent_decode_str(reference.strip_prefix('#')?).decode_utf8().ok()?)
}

/// What a test compares. A default is often today's date or the user's name, and no scripted answer depends on it.
pub fn without_defaults(mut schema: Value) -> Value {
    drop_defaults(&mut schema);
    schema
}

fn drop_defaults(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    keywords.shift_remove("default");
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                named.values_mut().for_each(drop_defaults)
            }
            (keyword, _) if !HOLD_SCHEMAS.contains(&keyword) => {}
            (_, Value::Array(schemas)) => schemas.iter_mut().for_each(drop_defaults),
            (_, one) => drop_defaults(one),
        }
    }
}

/// The schemas under one of [`HOLD_SCHEMAS`].
pub(crate) fn held<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    match schema.get(keyword) {
        Some(Value::Array(schemas)) => schemas,
        Some(one) => std::slice::from_ref(one),
        None => &[],
    }
}

/// `root` and every schema that describes the same value, each once.
pub(crate) fn top_level(root: &Value) -> Vec<&Value> {
    let (mut found, mut seen) = (vec![root], HashSet::from([std::ptr::from_ref(root)]));
    let mut next = 0;
    while let Some(schema) = found.get(next).copied() {
        let branches = ["allOf", "anyOf", "oneOf", "then", "else"].into_iter().flat_map(|key| held(schema, key));
        let target = schema["$ref"].as_str().and_then(|reference| referred(root, reference));
        found.extend(branches.chain(target).filter(|other| seen.insert(std::ptr::from_ref(*other))));
        next += 1;
    }
    found
}
