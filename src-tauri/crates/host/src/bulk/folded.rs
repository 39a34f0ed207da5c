//! The stand-in for an object or a list that stays text, and the few things that can be done with one.

use std::sync::LazyLock;

use midcall_files::json::tokens;
use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{FEW, count_in, read_small};
use crate::text::without_lone_surrogates;

/// A stand-in's only key. No server can know it, so none can write a stand-in of its own.
static KEY: LazyLock<String> = LazyLock::new(|| format!("midcall/folded/{}", uuid::Uuid::new_v4()));

/// Without its spaces, since a line break would end a frame.
pub(super) fn fold(json: &str) -> Value {
    stand_in(without_lone_surrogates(&tokens(json).collect::<String>()))
}

/// A list whose items need never be parsed all at once.
pub fn list_of(items: impl Iterator<Item = Value>) -> Value {
    stand_in(format!("[{}]", items.map(|item| to_text(&item)).collect::<Vec<_>>().join(",")))
}

fn stand_in(json: String) -> Value {
    Value::Object(Map::from_iter([(KEY.clone(), Value::String(json))]))
}

fn folded(value: &Value) -> Option<&str> {
    value.as_object().filter(|members| members.len() == 1)?.get(&*KEY)?.as_str()
}

/// Serialises a value with its folded parts in their places.
pub struct Unfolded<'a>(pub &'a Value);

impl Serialize for Unfolded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (folded(self.0), self.0) {
            (Some(json), _) => serde_json::from_str::<&RawValue>(json).map_err(S::Error::custom)?.serialize(serializer),
            (_, Value::Object(members)) => serializer.collect_map(members.iter().map(|(key, it)| (key, Unfolded(it)))),
            (_, Value::Array(items)) => serializer.collect_seq(items.iter().map(Unfolded)),
            (_, plain) => plain.serialize(serializer),
        }
    }
}

pub fn to_text(value: &Value) -> String {
    serde_json::to_string(&Unfolded(value)).unwrap_or_default()
}

/// Many values stay on one line, because their indents could take a hundred times their size.
pub fn indented(value: &Value) -> String {
    if count_in(value) > FEW {
        return to_text(value);
    }
    serde_json::to_string_pretty(&Unfolded(value)).unwrap_or_default()
}

pub fn is_object(value: &Value) -> bool {
    folded(value).map_or(value.is_object(), |json| json.starts_with('{'))
}

/// False if `object` is none, or has that key already.
pub fn insert_first(object: &mut Value, key: &str, member: Value) -> bool {
    if let Some(json) = folded(object) {
        let Some(rest) = json.strip_prefix('{').filter(|_| super::member(json, &[key]).is_none()) else { return false };
        *object = stand_in(format!("{{{}:{member},{rest}", Value::from(key)));
        return true;
    }
    let Some(members) = object.as_object_mut().filter(|members| !members.contains_key(key)) else { return false };
    members.shift_insert(0, key.to_owned(), member);
    true
}

/// Gives `edit` the value. Of a folded one it gets each plain value in turn, in an object with its key if it has one.
pub fn change(value: &mut Value, edit: impl Fn(&mut Value)) {
    let Some(json) = folded(value) else { return edit(value) };
    let edited = |piece: &str| {
        let Ok(mut part) = serde_json::from_str::<Value>(piece) else { return piece.to_owned() };
        edit(&mut part);
        part.to_string()
    };
    let is_plain = |token: &&str| !matches!(*token, "{" | "}" | "[" | "]" | "," | ":");
    let (mut changed, mut tokens) = (String::with_capacity(json.len()), tokens(json).peekable());
    while let Some(token) = tokens.next() {
        if !is_plain(&token) {
            changed += token;
        } else if tokens.next_if_eq(&":").is_none() {
            changed += &edited(token);
        } else if let Some(plain) = tokens.next_if(is_plain) {
            let object = edited(&format!("{{{token}:{plain}}}"));
            changed += &object[1..object.len() - 1];
        } else {
            changed += &edited(token);
            changed.push(':');
        }
    }
    drop(tokens);
    *value = stand_in(changed);
}

/// Whether `text` is the JSON of `value`.
pub fn is_written_in(text: &str, value: &Value) -> bool {
    match folded(value) {
        Some(json) => has_same_tokens(text, json),
        None => read_small(text).is_some_and(|parsed| parsed == *value),
    }
}

/// Whether a text block says no more than a result's structure does.
pub fn repeats(text: &str, structure: &Value) -> bool {
    let says = |value: &Value| value == text || is_written_in(text, value);
    // The Python SDKs wrap a plain value in an object, and give the value itself as the text.
    let is_unwrapped = match folded(structure) {
        Some(json) => {
            let inner = json.strip_prefix(r#"{"result":"#).and_then(|rest| rest.strip_suffix('}'));
            inner.is_some_and(|inner| has_same_tokens(text, inner))
        }
        None => structure.as_object().filter(|keys| keys.len() == 1).and_then(|it| it.get("result")).is_some_and(says),
    };
    is_unwrapped || says(structure)
}

/// A string may be escaped in several ways.
fn has_same_tokens(left: &str, right: &str) -> bool {
    let string = |token: &str| serde_json::from_str::<String>(token).ok();
    let is_same = |one: &str, other: &str| one == other || string(one).is_some_and(|it| Some(it) == string(other));
    let mut others = tokens(right);
    tokens(left).all(|one| others.next().is_some_and(|other| is_same(one, other))) && others.next().is_none()
}
