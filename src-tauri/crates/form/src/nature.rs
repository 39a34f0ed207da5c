//! What a field is, as far as that decides whether an earlier answer may be used in it.

use midcall_credentials::{mentions_secret, words};
use serde_json::Value;

use crate::entry::Entry;
use crate::form_field::FormField;
use crate::{Control, Field, Form};

/// Names that SDKs and hurried authors give to anything.
#[rustfmt::skip]
const GENERIC_WORDS: &[&str] = &[
    "answer", "answers", "arg", "choice", "choices", "code", "content", "data", "field", "input", "item", "items", "key", "number",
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
/// An option that starts with a grave word, or is one of these, makes its choice one.
const REFUSING_OPTIONS: &[&str] = &["abort", "cancel", "decline", "deny", "false", "no", "reject"];
/// A longer list is no yes or no.
const MOST_CONFIRMING_OPTIONS: usize = 5;
/// Yes, no, and a way out.
const MOST_DECIDING_OPTIONS: usize = 3;
/// Only so much of each end of a text is read, so that a huge one costs nothing.
const READ_CHARACTERS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Nature {
    /// Values pass only between fields of one kind. These names are stored, so they never change.
    pub kind: &'static str,
    /// The name, such as `value`, says nothing without the question around it.
    pub generic: bool,
    pub secret: bool,
    pub confirmation: bool,
    /// The whole form is one short choice, which may be a yes or no in any language.
    pub decision: bool,
    /// It is a decision, a checkbox or a choice of two. Any of those may give consent, in any language.
    pub may_consent: bool,
    /// It takes free text or numbers, which may be a secret whatever the field is called.
    pub typed: bool,
}

impl Control {
    /// Whether it could be a yes, a no and a way out.
    pub fn is_short_choice(&self) -> bool {
        matches!(self, Self::Choice { options } if options.len() <= MOST_DECIDING_OPTIONS)
    }
}

impl Form {
    /// In step with the fields. `message` says what a lone field, or one with a generic name, is for.
    pub fn natures(&self, message: &str) -> Vec<Nature> {
        let alone = self.model().fields.len() == 1;
        let asked = Wording::of(message);
        self.shown_with_rules().map(|(shown, field)| nature(shown, field, alone, asked)).collect()
    }
}

/// Whether a message asks the person to confirm, whatever its fields are.
pub fn asks_to_confirm(message: &str) -> bool {
    Wording::of(message).confirming
}

/// What a label or a message gives away.
#[derive(Clone, Copy, Default)]
struct Wording {
    secret: bool,
    confirming: bool,
    grave: bool,
    /// As in "type its name".
    typing: bool,
}

impl Wording {
    fn of(text: &str) -> Self {
        let (start, rest) = text.split_at(text.char_indices().nth(READ_CHARACTERS).map_or(text.len(), |(at, _)| at));
        let end = rest.char_indices().nth_back(READ_CHARACTERS).map(|(at, _)| &rest[at..]);
        let words = end.map_or_else(|| words(text), |end| [words(start), words(end)].concat());
        let has = |listed: &[&str]| words.iter().any(|word| listed.contains(&word.as_str()));
        Self {
            secret: mentions_secret(&words),
            confirming: words.iter().any(|word| CONFIRMING.iter().any(|start| word.starts_with(start)))
                || words.windows(2).any(|pair| pair == ["you", "sure"]),
            grave: has(GRAVE_WORDS),
            typing: has(&["type", "retype"]),
        }
    }
}

fn nature(shown: &Field, field: &FormField, alone: bool, message: Wording) -> Nature {
    let generic = is_generic(&words(&shown.name));
    let asked = if alone || generic { message } else { Wording::default() };
    let [name, label] = [&shown.name, &shown.label].map(|text| Wording::of(text));
    let description = shown.description.as_deref().map(Wording::of).unwrap_or_default();
    let any = |says: fn(Wording) -> bool| [name, label, description, asked].into_iter().any(says);

    let confirmation = match &shown.control {
        // With no default, a required box asks for a statement, whatever its language.
        Control::Boolean => {
            let demanded = field.required && field.default.is_none();
            alone || generic || demanded || field.error(&Value::Bool(false)).is_some() || any(|it| it.grave)
        }
        Control::Choice { options } | Control::MultiChoice { options } => {
            let mut values = field.entry.options().iter();
            options.len() <= MOST_CONFIRMING_OPTIONS
                && (options.iter().any(|option| decides(&option.label))
                    || values.any(|value| value.is_boolean() || value.as_str().is_some_and(decides)))
        }
        Control::Text { .. } => message.confirming && message.typing,
        _ => false,
    };
    let is_secret_by_words = match field.entry {
        Entry::Text(_) | Entry::List(_) | Entry::Json => {
            // A short label has been judged as a name, by which "Token name" is no secret.
            let label_counts = generic || shown.label.split(' ').count() > 2;
            (label.secret && label_counts) || description.secret || asked.secret
        }
        // A number's description often speaks of tokens.
        Entry::Number { .. } => asked.secret || (generic && any(|it| it.secret)),
        _ => false,
    };
    let is_pair = matches!(&shown.control, Control::Choice { options } if options.len() == 2);
    let decision = alone && shown.control.is_short_choice();
    Nature {
        kind: kind(&field.entry),
        generic,
        secret: field.secret || field.secret_inside || is_secret_by_words,
        confirmation: confirmation || any(|it| it.confirming),
        decision,
        may_consent: decision || is_pair || matches!(shown.control, Control::Boolean),
        typed: matches!(field.entry, Entry::Text(_) | Entry::Number { .. } | Entry::List(_) | Entry::Json),
    }
}

/// Whether an option says to go ahead, or not to.
fn decides(option: &str) -> bool {
    let words = words(option);
    let Some(first) = words.first().map(String::as_str) else { return false };
    GRAVE_WORDS.contains(&first)
        || Wording::of(first).confirming
        || (words.len() == 1 && REFUSING_OPTIONS.contains(&first))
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
