//! What a field is, as far as that decides whether an earlier answer may fill it.

use serde_json::Value;

use crate::entry::Entry;
use crate::form_field::FormField;
use crate::secret::{mentions_secret, words};
use crate::{Control, Field, Form};

/// Names that SDKs and hurried authors give to anything.
#[rustfmt::skip]
const GENERIC_WORDS: &[&str] = &[
    "answer", "answers", "arg", "choice", "choices", "content", "data", "field", "input", "item", "items", "number",
    "option", "options", "param", "question", "reply", "response", "result", "selected", "selection", "string", "text",
    "user", "val", "value", "values",
];
/// The starts of words that make a field of any kind a confirmation.
const CONFIRMING: &[&str] = &["acknowledg", "agree", "approv", "confirm", "consent", "proceed"];
/// Words that make a checkbox one.
#[rustfmt::skip]
const GRAVE_WORDS: &[&str] = &[
    "accept", "accepted", "allow", "authorise", "authorize", "continue", "delete", "destroy", "drop", "erase", "force",
    "irreversible", "ok", "overwrite", "permanent", "permanently", "purge", "remove", "sure", "terms", "understand",
    "wipe", "yes",
];
/// An option that starts with one of these makes its choice one.
#[rustfmt::skip]
const ASSENTING_OPTIONS: &[&str] = &[
    "accept", "agree", "allow", "approve", "confirm", "continue", "delete", "ok", "overwrite", "proceed", "true", "yes",
];
/// A longer list is no yes or no.
const MOST_CONFIRMING_OPTIONS: usize = 5;
/// Only the start of a text is read, so that a huge one costs nothing.
const READ_CHARACTERS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Nature {
    /// Values pass only between fields of one kind. These names are stored, so they never change.
    pub kind: &'static str,
    /// The name, such as `value`, says nothing without the question around it.
    pub generic: bool,
    pub secret: bool,
    pub confirmation: bool,
    /// The server gave text to edit, or a date.
    pub proposed: bool,
}

impl Form {
    /// In step with the fields. `message` says what a lone field, or one with a generic name, is for.
    pub fn natures(&self, message: &str) -> Vec<Nature> {
        let alone = self.model().fields.len() == 1;
        let asked = Wording::of(message);
        self.shown_with_rules().map(|(shown, field)| nature(shown, field, alone, &asked)).collect()
    }
}

/// What a label or a message gives away.
#[derive(Default)]
struct Wording(Vec<String>);

impl Wording {
    fn of(text: &str) -> Self {
        Self(words(text.char_indices().nth(READ_CHARACTERS).map_or(text, |(end, _)| &text[..end])))
    }

    fn is_secret(&self) -> bool {
        mentions_secret(&self.0)
    }

    fn is_confirming(&self) -> bool {
        self.0.iter().any(|word| CONFIRMING.iter().any(|start| word.starts_with(start)))
    }

    fn is_grave(&self) -> bool {
        self.0.iter().any(|word| GRAVE_WORDS.contains(&word.as_str()))
    }
}

fn nature(shown: &Field, field: &FormField, alone: bool, asked: &Wording) -> Nature {
    let (name, label) = (Wording::of(&shown.name), Wording::of(&shown.label));
    let generic = is_generic(&name.0);
    let description = Wording::of(shown.description.as_deref().unwrap_or_default());
    let unsaid = Wording::default();
    let asked = if alone || generic { asked } else { &unsaid };
    let any = |says: fn(&Wording) -> bool| [&name, &label, &description, asked].into_iter().any(says);

    let confirmation = match &shown.control {
        // With no default, a required box asks for a statement, whatever its language.
        Control::Boolean => {
            let demanded = field.required && field.default().is_none();
            alone || generic || demanded || field.error(&Value::Bool(false)).is_some() || any(Wording::is_grave)
        }
        Control::Choice { options } | Control::MultiChoice { options } => {
            let assents = |label: &str| words(label).first().is_some_and(|it| ASSENTING_OPTIONS.contains(&it.as_str()));
            let mut values = (0..options.len()).filter_map(|index| field.entry.option(index));
            options.len() <= MOST_CONFIRMING_OPTIONS
                && (options.iter().any(|option| assents(&option.label))
                    || values.any(|value| value.is_boolean() || value.as_str().is_some_and(assents)))
        }
        _ => false,
    };
    let is_typed = matches!(field.entry, Entry::Text(_) | Entry::Number { .. } | Entry::List(_) | Entry::Json);
    let is_written =
        matches!(field.entry, Entry::Text(_) | Entry::List(_) | Entry::Json | Entry::Date | Entry::DateTime);
    let is_blank = |value: &Value| value.is_null() || field.entry.empty_value().as_ref() == Some(value);
    Nature {
        kind: kind(&field.entry),
        generic,
        secret: field.secret || (is_typed && if generic { any(Wording::is_secret) } else { asked.is_secret() }),
        confirmation: confirmation || any(Wording::is_confirming),
        proposed: is_written && field.default().is_some_and(|default| !is_blank(default)),
    }
}

fn is_generic(words: &[String]) -> bool {
    // `user` alone names something, and `user_input` does not.
    words != ["user"] && words.iter().all(|word| word.len() == 1 || GENERIC_WORDS.contains(&word.as_str()))
}

fn kind(entry: &Entry) -> &'static str {
    match entry {
        Entry::Text(_) => "text",
        Entry::Number { .. } => "number",
        Entry::Boolean => "boolean",
        Entry::Date => "date",
        Entry::DateTime => "date-time",
        Entry::Choice(_) => "choice",
        Entry::MultiChoice(_) => "choices",
        Entry::List(_) => "list",
        Entry::Json => "json",
    }
}
