//! Text that remembers where each of its parts came from.

use crate::secrets::HIDDEN;

#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    /// Written by the publisher, or typed in plain sight.
    Open,
    /// Bound for the keyring, under this label.
    Secret(String),
    /// Already in `mcp.json`, so it may use the person's variables and secrets.
    Saved,
    /// Stands where the setting of this name goes.
    Setting(String),
}

#[derive(Clone, Default)]
pub(super) struct Text(Vec<(String, Origin)>);

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::new(text, Origin::Open)
    }
}

impl Text {
    pub(super) fn new(text: impl Into<String>, origin: Origin) -> Self {
        Self(vec![(text.into(), origin)])
    }

    pub(super) fn parts(&self) -> &[(String, Origin)] {
        &self.0
    }

    /// Replaces each `{NAME}` after `opening` that `value_of` knows. What is filled in is not read again.
    pub(super) fn fill(template: &str, opening: &str, mut value_of: impl FnMut(&str) -> Option<Self>) -> Self {
        let (mut filled, mut done) = (Self::default(), 0);
        for (start, _) in template.match_indices(opening) {
            if start >= done
                && let Some((name, _)) = template[start + opening.len()..].split_once('}')
                && let Some(value) = value_of(name)
            {
                filled.0.push((template[done..start].to_owned(), Origin::Open));
                filled.0.extend(value.0);
                done = start + opening.len() + name.len() + 1;
            }
        }
        filled.0.push((template[done..].to_owned(), Origin::Open));
        filled.0.retain(|(text, _)| !text.is_empty());
        filled
    }

    pub(super) fn joined(values: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let parts = values.into_iter().flat_map(|value| Self::from(separator).0.into_iter().chain(value.0));
        Self(parts.skip(1).filter(|(text, _)| !text.is_empty()).collect())
    }

    pub(super) fn map(self, change: impl Fn(&str) -> String) -> Self {
        Self(self.0.into_iter().map(|(text, origin)| (change(&text), origin)).collect())
    }

    /// All of it, unless a part is secret.
    pub(super) fn open(&self) -> Option<String> {
        let has_secret = self.0.iter().any(|(_, origin)| matches!(origin, Origin::Secret(_)));
        if has_secret { None } else { Some(self.revealed()) }
    }

    pub(super) fn revealed(&self) -> String {
        self.hiding(|_, value| value.to_owned())
    }

    pub(super) fn masked(&self) -> String {
        self.hiding(|_, _| HIDDEN.to_owned())
    }

    /// `hide` gets each secret's label and value, and gives what stands in its place.
    pub(super) fn hiding(&self, mut hide: impl FnMut(&str, &str) -> String) -> String {
        let shown = |(text, origin): &(String, Origin)| match origin {
            Origin::Secret(label) => hide(label, text),
            _ => text.clone(),
        };
        self.0.iter().map(shown).collect()
    }
}
