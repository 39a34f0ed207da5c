//! Hides secrets in frames, values and output: by their value, by the name that they go under, and by their shape.
//!
//! It works on text, so that everything else stays as it was written, even in a frame that was cut short.

use std::collections::HashSet;

use midcall_credentials::{hidden, hide_inside, in_text, is_secret_name};
use serde_json::Value;

use super::SecretFields;
use crate::secrets::{HIDDEN, Mask};

/// JSON inside a string inside a frame is common. More than this is not.
const DEEPEST_QUOTING: usize = 3;
/// The end of a cut text is dropped, as it may hold the start of a secret that no longer matches.
const UNSAFE_TAIL: usize = 4096;

#[derive(Clone, Default)]
pub(crate) struct Redactor {
    pub(super) masks: Vec<Mask>,
    /// Names that a schema or a message made secret, whatever they look like.
    pub(super) names: HashSet<String>,
    /// Values that a schema lists as options.
    pub(super) listed: HashSet<String>,
}

/// What the keys so far say about a value.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Plain,
    /// The keys here name things that are described, not given.
    Index,
    /// An object here describes a secret, and anything else is one.
    Indexed,
    /// Describes a secret, and may quote one.
    AboutSecret,
    Secret,
}

impl Redactor {
    pub(crate) fn learn(&mut self, fields: SecretFields) {
        self.names.extend(fields.names);
        self.listed.extend(fields.listed);
    }

    /// Also hides whatever `other` does.
    pub(super) fn include(&mut self, other: &Self) {
        for mask in &other.masks {
            if !self.masks.iter().any(|own| own.is(mask)) {
                self.masks.push(mask.clone());
            }
        }
        self.names.extend(other.names.iter().cloned());
        self.listed.extend(other.listed.iter().cloned());
    }

    /// Goes by value alone. What a tool says may quote source code, which has to stay as it is.
    pub(crate) fn hide_known(&self, value: &mut Value) {
        for mask in &self.masks {
            hide_inside(mask, value);
        }
    }

    pub(crate) fn hide(&self, text: &str) -> String {
        self.hide_at(text, 0)
    }

    /// For a text that may have been cut at `limit` bytes.
    pub(super) fn hide_cut(&self, text: &str, limit: usize) -> String {
        let mut hidden = self.hide(text);
        if text.len() >= limit {
            hidden.truncate(hidden.floor_char_boundary(hidden.len().saturating_sub(UNSAFE_TAIL)));
            hidden.push('…');
        }
        hidden
    }

    pub(crate) fn is_secret_under(&self, name: &str, value: &Value) -> bool {
        let is_listed = |value: &Value| !self.listed.is_empty() && self.listed.contains(&as_text(value));
        let is_choice = value.as_array().map_or_else(|| is_listed(value), |items| items.iter().all(is_listed));
        self.is_secret(name) && !is_choice
    }

    fn is_secret(&self, name: &str) -> bool {
        self.names.contains(name) || is_secret_name(name)
    }

    fn hide_at(&self, text: &str, depth: usize) -> String {
        let mut hidden = String::with_capacity(text.len());
        let (mut around, mut place) = (Vec::new(), Place::Plain);
        let mut rest = text;
        while !rest.is_empty() {
            let (token, after) = rest.split_at(token_length(rest));
            rest = after;
            let parent = around.last().copied().unwrap_or(Place::Plain);
            match token.as_bytes()[0] {
                b'{' if place == Place::Indexed => around.push(Place::AboutSecret),
                b'[' if place == Place::Indexed => {
                    place = Place::Secret;
                    around.push(place);
                }
                b'{' | b'[' => around.push(place),
                b'}' | b']' => place = around.pop().unwrap_or(Place::Plain),
                b',' => place = parent,
                b'"' if after.trim_start().starts_with(':') => place = self.inside(parent, &unquote(token)),
                b'"' | b'-' | b'0'..=b'9' if self.listed.contains(token.trim_matches('"')) => {}
                b'"' | b'-' | b'0'..=b'9' if matches!(place, Place::Secret | Place::Indexed) => {
                    hidden += &format!("\"{HIDDEN}\"");
                    continue;
                }
                b'"' if token.contains('\\') && depth < DEEPEST_QUOTING => {
                    let inner = unquote(token);
                    let inner_hidden = self.hide_at(&inner, depth + 1);
                    if inner_hidden != inner {
                        hidden += &Value::from(inner_hidden).to_string();
                        continue;
                    }
                }
                _ => {}
            }
            hidden += token;
        }
        // The keys are read first, since a secret such as "password" would hide the key of another.
        let text = self.masks.iter().fold(hidden, |text, mask| mask.apply(&text));
        self.without_tokens(&text)
    }

    fn without_tokens(&self, text: &str) -> String {
        hidden(text, in_text(text).into_iter().filter(|secret| !self.listed.contains(&text[secret.clone()])))
    }

    fn inside(&self, parent: Place, key: &str) -> Place {
        match (parent, key) {
            (Place::Secret, _) | (Place::AboutSecret, "default" | "examples" | "content") => Place::Secret,
            (Place::AboutSecret, _) => Place::AboutSecret,
            (Place::Index, _) if self.is_secret(key) => Place::Indexed,
            (Place::Plain, "properties" | "inputRequests" | "inputResponses") => Place::Index,
            // A server may pack earlier answers into its state, in any encoding.
            (Place::Plain, "requestState") if !self.names.is_empty() => Place::Secret,
            (Place::Plain, _) if self.is_secret(key) => Place::Secret,
            _ => Place::Plain,
        }
    }
}

pub(super) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A string, a number, or else one character.
fn token_length(text: &str) -> usize {
    match text.chars().next() {
        Some('"') => midcall_files::json::string_length(text),
        Some('-' | '0'..='9') => text.find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c)).unwrap_or(text.len()),
        other => other.map_or(0, char::len_utf8),
    }
}

/// Also reads a string that was cut, even in the middle of an escape.
fn unquote(token: &str) -> String {
    const LONGEST_ESCAPE: usize = 12;
    let closed =
        |less: usize| serde_json::from_str(&format!("{}\"", token.get(..token.len().checked_sub(less)?)?)).ok();
    serde_json::from_str(token)
        .ok()
        .or_else(|| (0..=LONGEST_ESCAPE).find_map(closed))
        .unwrap_or_else(|| token[1..].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(text: &str) -> String {
        let mask = Mask::default();
        ["hunter\"2é", "passwd"].into_iter().for_each(|secret| mask.add(secret));
        let mut redactor = Redactor { masks: vec![mask], ..Redactor::default() };
        redactor.learn(SecretFields { names: vec!["value".into()], listed: vec!["USDC".into()] });
        redactor.hide(text).replace(HIDDEN, "*")
    }

    #[test]
    fn a_secret_is_hidden_by_name_value_or_shape() {
        for (text, expected) in [
            (r#"{"pin": 123, "city":"Kyoto"}"#, r#"{"pin": "*", "city":"Kyoto"}"#),
            (r#"{"credentials":{"a":["x",1],"b":"y"},"n":2}"#, r#"{"credentials":{"a":["*","*"],"b":"*"},"n":2}"#),
            (r#"{"value":"no","requestState":"abc"}"#, r#"{"value":"*","requestState":"*"}"#),
            (r#"{"text":"{\"password\":\"x\"}"}"#, r#"{"text":"{\"password\":\"*\"}"}"#),
            (r#"{"text":"got hunter\u00222\u00e9"}"#, r#"{"text":"got *"}"#),
            (r#"{"text":"{\"password\":\"x\", \u00"#, r#"{"text":"{\"password\":\"*\", ""#),
            (
                r#"{"properties":{"token":{"type":"string","default":"x"}}}"#,
                r#"{"properties":{"token":{"type":"string","default":"*"}}}"#,
            ),
            (
                "using ghp_a1b2c3d4e5f6g7h8 at https://me:pw@host/?api_key=k1&page=2",
                "using * at https://me:*@host/?api_key=*&page=2",
            ),
            (r#"{"db_passwd":"x"}"#, r#"{"db_*":"*"}"#),
            (
                r#"{"properties":{"adminPassword":"x","pin":[1],"n":1}}"#,
                r#"{"properties":{"adminPassword":"*","pin":["*"],"n":1}}"#,
            ),
            (
                "redis://:pw@cache:6379 http://h/?key=k&sig=s key=value",
                "redis://:*@cache:6379 http://h/?key=*&sig=* key=value",
            ),
            (
                r#"DB_PASSWORD="a b" {'password': '!x', 'user': 'y'}"#,
                r#"DB_PASSWORD="*" {'password': '*', 'user': 'y'}"#,
            ),
            (r#"["-----BEGIN PRIVATE KEY-----\nAAY","b"]"#, r#"["*","b"]"#),
            ("Authorization: Bearer abcdef123456", "Authorization: Bearer *"),
            ("a -----BEGIN EC PRIVATE KEY-----\nAA\n-----END EC PRIVATE KEY----- b", "a * b"),
        ] {
            assert_eq!(hidden(text), expected);
        }
    }

    #[test]
    fn everything_else_stays_as_it_was_written() {
        for text in [
            r#"{ "n": 12345678901234567890123, "n": 1.50, "t": "\u00e9\n", "progressToken": 4 }"#,
            r#"{"url":"https://h/?token=","n":1}"#,
            r#"{"token":"USDC","text":"{\"token\":\"USDC\"}"}"#,
            "Basic plan, the bearer of sk-SK, npm_package_version, x=1 ]}\"é",
        ] {
            assert_eq!(hidden(text), text);
        }
    }
}
