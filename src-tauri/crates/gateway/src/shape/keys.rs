//! The optional keys of the protocol's objects: since which version each exists, and what it must hold.

use serde_json::{Map, Value};

use crate::version::Version::{self, June2025, March2025, November2024, November2025};

#[derive(Clone, Copy)]
pub(super) enum Holds {
    Text,
    Flag,
    /// Whatever the function accepts.
    Such(fn(&Value) -> bool),
    Object(&'static [Key]),
    /// Objects that each have text under the given key.
    List(&'static str, &'static [Key]),
}

pub(super) type Key = (&'static str, Version, Holds);

pub(super) const META: Key = ("_meta", June2025, Holds::Such(Value::is_object));
pub(super) const TITLE: Key = ("title", June2025, Holds::Text);
pub(super) const DESCRIPTION: Key = ("description", November2024, Holds::Text);
pub(super) const MIME_TYPE: Key = ("mimeType", November2024, Holds::Text);
pub(super) const SIZE: Key = ("size", November2024, Holds::Such(Value::is_u64));
pub(super) const ICONS: Key = ("icons", November2025, Holds::List("src", &ICON));
pub(super) const ANNOTATIONS: Key = ("annotations", November2024, Holds::Object(&AUDIENCE));

const ICON: [Key; 3] = [
    MIME_TYPE,
    ("sizes", November2025, Holds::Such(|sizes| is_list_of(sizes, Value::is_string))),
    ("theme", November2025, Holds::Such(|theme| theme == "light" || theme == "dark")),
];

const AUDIENCE: [Key; 3] = [
    ("audience", November2024, Holds::Such(|roles| is_list_of(roles, |role| role == "user" || role == "assistant"))),
    ("priority", November2024, Holds::Such(|priority| priority.as_f64().is_some_and(|it| (0.0..=1.0).contains(&it)))),
    ("lastModified", June2025, Holds::Such(is_moment)),
];

pub(super) const HINTS: [Key; 5] = [
    ("title", March2025, Holds::Text),
    ("readOnlyHint", March2025, Holds::Flag),
    ("destructiveHint", March2025, Holds::Flag),
    ("idempotentHint", March2025, Holds::Flag),
    ("openWorldHint", March2025, Holds::Flag),
];

pub(super) fn is_list_of(list: &Value, fits: fn(&Value) -> bool) -> bool {
    list.as_array().is_some_and(|items| items.iter().all(fits))
}

/// The TypeScript SDK wants the `T` and the offset, which Python's `str` and `isoformat` may leave out.
fn is_moment(moment: &Value) -> bool {
    let is_strict = |text: &str| text.contains('T') && !text.ends_with('z');
    moment.as_str().is_some_and(|text| is_strict(text) && chrono::DateTime::parse_from_rfc3339(text).is_ok())
}

/// Leaves out each of these keys that the version lacks, or that holds the wrong thing. Other keys stay.
pub(super) fn keep_readable(object: &mut Map<String, Value>, keys: &[Key], version: Version) {
    object.retain(|name, value| match keys.iter().find(|(key, ..)| key == name) {
        Some((_, since, holds)) => version >= *since && make_readable(value, *holds, version),
        None => true,
    });
}

fn make_readable(value: &mut Value, holds: Holds, version: Version) -> bool {
    match (holds, value) {
        (Holds::Text, Value::String(_)) | (Holds::Flag, Value::Bool(_)) => true,
        (Holds::Such(fits), value) => fits(value),
        (Holds::Object(keys), Value::Object(object)) => {
            keep_readable(object, keys, version);
            true
        }
        (Holds::List(needed, keys), Value::Array(items)) => {
            items.retain_mut(|item| item[needed].is_string() && make_readable(item, Holds::Object(keys), version));
            true
        }
        _ => false,
    }
}
