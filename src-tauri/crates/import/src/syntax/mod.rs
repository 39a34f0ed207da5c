//! JSON with comments, TOML and YAML, read into one kind of tree and edited in place.

mod json;
mod json_edit;
mod keys;
mod lines;
mod toml;
mod toml_write;
mod yaml;
mod yaml_edit;

use std::sync::LazyLock;

use serde_json::Value;

pub(crate) use self::json::DIALECT;
pub use self::json::SyntaxError;
pub(crate) use self::json_edit::Comments;
use self::keys::Keys;
use crate::entry::ADDRESS_KEYS;
use crate::{Entry, Result};

const DEEPEST: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Json,
    Toml,
    Yaml,
}

#[derive(Default)]
pub(crate) struct Tree {
    /// Null for a text with nothing but comments.
    pub(crate) value: Value,
    pub(crate) keys: Keys,
}

impl Syntax {
    pub(crate) fn parse(self, text: &str) -> Result<Tree> {
        let (name, tree) = match self {
            Self::Json => ("JSON", json::parse(text)),
            Self::Toml => ("TOML", toml::parse(text)),
            Self::Yaml => ("YAML", yaml::parse(text)),
        };
        tree.map_err(|cause| {
            let unseen = text.lines().position(|line| line.contains('\u{a0}'));
            let hint = unseen.map(|index| format!(" Line {} has a non-breaking space.", index + 1)).unwrap_or_default();
            format!("The {name} has a syntax error {}.{hint}", cause.clause()).into()
        })
    }

    /// Makes a text that reads as `before` read as `after`, and leaves all lines alone that need no change. The two
    /// differ only in their maps of servers. The caller checks the outcome.
    pub(crate) fn edit(self, written: &str, before: &Value, after: &Value, comments: Comments) -> Result<String> {
        let text = with_line_feeds(written);
        let (unedited, edited) = match self {
            Self::Json => (text.clone(), json_edit::edit(&text, before, after, comments)?),
            Self::Toml => {
                let write = |wanted: &Value| toml_write::edit(&text, members(before), members(wanted));
                (write(before)?, write(after)?)
            }
            Self::Yaml => (text.clone(), yaml_edit::edit(&text, before, after)?),
        };
        Ok(lines::carry_over(written, &unedited, &edited))
    }
}

pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// What is no map has none.
fn members(value: &Value) -> &Entry {
    static NONE: LazyLock<Entry> = LazyLock::new(Entry::new);
    value.as_object().unwrap_or(&NONE)
}

/// The old and the new key, when an entry trades its URL for a command or the reverse. That line keeps its comments.
fn new_address_key<'a>(before: &'a Entry, after: &'a Entry) -> Option<(&'a str, &'a str)> {
    let only_in = |one: &'a Entry, other: &Entry| {
        let is_address = |value: &Value| value.is_string() || value.is_array();
        ADDRESS_KEYS.into_iter().find(|key| one.get(*key).is_some_and(is_address) && !other.contains_key(*key))
    };
    only_in(before, after).zip(only_in(after, before))
}

/// How many items two lists share at their ends. A wrapper comes and goes at the front.
fn shared_end(before: &[Value], after: &[Value]) -> usize {
    before.iter().rev().zip(after.iter().rev()).take_while(|(old, new)| old == new).count()
}

fn check_depth(depth: usize, line: usize) -> Result<()> {
    if depth > DEEPEST {
        return Err(format!("on line {line}: it is nested more than {DEEPEST} levels deep").into());
    }
    Ok(())
}

/// Turns byte offsets into line numbers.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|end| *end < offset)
    }
}
