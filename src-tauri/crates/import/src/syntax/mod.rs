//! JSON with comments, TOML and YAML, read into one kind of tree and edited in place.

mod json;
mod toml;
mod yaml;
mod yaml_edit;

use std::collections::HashMap;

use serde_json::Value;

use crate::jsonc::Document;
use crate::{Entry, Result};

/// Far below any server's keys, so deeper ones need no line.
const DEEPEST_MARK: usize = 8;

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
    lines: HashMap<Vec<String>, usize>,
    /// Keys that stand twice, with the line of the second.
    repeats: Vec<(Vec<String>, usize)>,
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

impl Tree {
    pub(crate) fn line(&self, path: &[&str]) -> Option<usize> {
        self.lines.get(&path.iter().map(|key| (*key).to_owned()).collect::<Vec<_>>()).copied()
    }

    /// Reading a key that stands twice at, above or below `path` would drop one of them silently.
    pub(crate) fn refuse_repeats(&self, path: &[&str]) -> Result<()> {
        match self.repeats.iter().find(|(keys, _)| keys.iter().zip(path).all(|(key, step)| key == step)) {
            Some((keys, line)) => {
                let name = keys.last().map_or("", String::as_str);
                Err(format!("\"{name}\" stands twice, the second time on line {line}. Rename or remove one."))
            }
            None => Ok(()),
        }
    }

    fn mark(&mut self, path: &[String], line: usize) {
        if path.len() <= DEEPEST_MARK && self.lines.insert(path.to_vec(), line).is_some() {
            self.repeats.push((path.to_vec(), line));
        }
    }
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
