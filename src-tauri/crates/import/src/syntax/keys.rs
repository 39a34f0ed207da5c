//! The line of each key of a text, and the keys that stand twice.

use std::collections::HashMap;

use crate::Result;

/// The keys of one map.
#[derive(Default)]
pub(crate) struct Keys(HashMap<String, Key>);

struct Key {
    line: usize,
    repeated_on: Option<usize>,
    below: Keys,
}

impl Keys {
    /// Gives the place for the keys of its value.
    pub(super) fn mark(&mut self, name: &str, line: usize) -> &mut Self {
        let known = self.0.entry(name.to_owned()).and_modify(|key| key.repeated_on = key.repeated_on.or(Some(line)));
        &mut known.or_insert_with(|| Key { line, repeated_on: None, below: Self::default() }).below
    }

    pub(crate) fn line(&self, path: &[&str]) -> Option<usize> {
        let (first, rest) = path.split_first()?;
        let key = self.0.get(*first)?;
        if rest.is_empty() { Some(key.line) } else { key.below.line(rest) }
    }

    /// Reading a key that stands twice at, above or below `path` would drop one of them silently.
    pub(crate) fn refuse_repeats(&self, path: &[&str]) -> Result<()> {
        self.first_repeat(path).map_or(Ok(()), |(line, name)| {
            Err(format!("\"{name}\" stands twice, the second time on line {line}. Rename or remove one.").into())
        })
    }

    fn first_repeat(&self, path: &[&str]) -> Option<(usize, &str)> {
        let (keys, rest) = match path.split_first() {
            Some((first, rest)) => (Vec::from_iter(self.0.get_key_value(*first)), rest),
            None => (self.0.iter().collect(), path),
        };
        let repeats = keys
            .into_iter()
            .flat_map(|(name, key)| [key.repeated_on.map(|line| (line, name.as_str())), key.below.first_repeat(rest)]);
        repeats.flatten().min()
    }
}
