//! Finds what a `$ref` points at, inside the one document. Nothing is ever fetched.

use std::cell::OnceCell;
use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use serde_json::Value;

pub(super) enum Target<'a> {
    Found(&'a Value),
    Missing,
    Remote,
}

pub(super) struct References<'a> {
    root: &'a Value,
    /// Schemas by `$id` and by `#anchor`. Few documents use either.
    named: OnceCell<HashMap<String, &'a Value>>,
}

impl<'a> References<'a> {
    pub(super) fn new(root: &'a Value) -> Self {
        Self { root, named: OnceCell::new() }
    }

    pub(super) fn resolve(&self, reference: &str) -> Target<'a> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let document = if address.is_empty() { Some(self.root) } else { self.named(address) };
        let Some(document) = document else { return Target::Remote };
        let target = if fragment.is_empty() || fragment.starts_with('/') {
            // Some generators forget to escape a name such as "100%25".
            document.pointer(&percent_decode_str(fragment).decode_utf8_lossy()).or_else(|| document.pointer(fragment))
        } else {
            self.named(&format!("#{fragment}"))
        };
        target.map_or(Target::Missing, Target::Found)
    }

    fn named(&self, name: &str) -> Option<&'a Value> {
        self.named.get_or_init(|| names(self.root)).get(name).copied()
    }
}

fn names(root: &Value) -> HashMap<String, &Value> {
    let mut named = HashMap::new();
    let mut pending = vec![root];
    while let Some(schema) = pending.pop() {
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("$id", Value::String(id)) => {
                    named.entry(id.trim_end_matches('#').to_owned()).or_insert(schema);
                }
                ("$anchor" | "$dynamicAnchor", Value::String(anchor)) => {
                    named.entry(format!("#{anchor}")).or_insert(schema);
                }
                ("default" | "const" | "enum" | "examples", _) => {}
                ("$defs" | "definitions" | "properties", Value::Object(schemas)) => pending.extend(schemas.values()),
                (_, Value::Array(schemas)) => pending.extend(schemas),
                _ => pending.push(value),
            }
        }
    }
    named
}
