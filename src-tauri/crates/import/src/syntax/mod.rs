//! JSON with comments, TOML and YAML, read into one kind of tree and edited in place.

mod json;
mod keys;
mod toml;
mod yaml;
mod yaml_edit;

use serde_json::Value;

use self::keys::Keys;
use crate::jsonc::Document;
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
            format!("The {name} has a syntax error {}.{hint}", cause.trim_end_matches('.'))
        })
    }

    /// Makes the map under the top-level `key`, which holds `before`, hold `after`. The caller checks the outcome.
    pub(crate) fn edit(self, text: &str, key: &str, before: &Entry, after: &Entry) -> Result<String> {
        match self {
            Self::Json => {
                let document = Document::parse(text)?;
                document.set_object(key, after);
                Ok(document.to_string())
            }
            Self::Toml => toml::edit(text, key, before, after),
            Self::Yaml => yaml_edit::edit(text, key, before, after),
        }
    }
}

fn check_depth(depth: usize, line: usize) -> Result<()> {
    if depth > DEEPEST {
        return Err(format!("on line {line}: it is nested more than {DEEPEST} levels deep"));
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
