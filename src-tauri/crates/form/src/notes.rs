//! What to say at a field whose control does not show all that it sends. A note never repeats a secret.

use serde_json::Value;

use crate::entry::{Entry, TextReading, dropped_separator};
use crate::json::plain;
use crate::text::excerpt;
use crate::{Control, Input};

pub(crate) const SENT_AS_NULL: &str = "Left empty, this is sent as no value";
pub(crate) const NOT_SENT: &str = "Left empty, this argument is not sent";
pub(crate) const BLANK_ROWS_DROPPED: &str = "An empty item is not sent";
const MOST_NOTED_ROWS: usize = 3;
const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// One field, as its notes see it.
pub(crate) struct Notes<'a> {
    pub(crate) control: &'a Control,
    pub(crate) entry: &'a Entry,
    /// The value is a secret, or has one inside.
    pub(crate) secret: bool,
}

impl Notes<'_> {
    pub(crate) fn default_applies(&self, default: &Value) -> String {
        format!("Left empty, the default applies{}", self.naming(default))
    }

    pub(crate) fn server_default_applies(&self, default: &Value) -> String {
        format!("{NOT_SENT}, so the server uses its default{}", self.naming(default))
    }

    /// For a value that the control can only show in part.
    pub(crate) fn sent_as(&self, value: &Value) -> String {
        if self.secret {
            "Sent as the server gave it, which this field cannot show".to_owned()
        } else {
            format!("Sent as {}", excerpt(&value.to_string()))
        }
    }

    /// How `input` came to be `value`, unless the control makes that plain.
    pub(crate) fn reading(&self, input: &Input, value: &Value) -> Option<String> {
        let (Entry::List(entry), Control::List { item }, Input::List { rows }, Value::Array(values)) =
            (self.entry, self.control, input, value)
        else {
            return self.reading_of_one(self.entry, self.control, input, value);
        };
        let mut notes: Vec<_> = rows
            .iter()
            .zip(values)
            .enumerate()
            .filter_map(|(index, (row, value))| {
                Some(format!("Item {}: {}", index + 1, self.reading_of_one(entry, item, row, value)?))
            })
            .take(MOST_NOTED_ROWS + 1)
            .collect();
        if let Some(last) = notes.get_mut(MOST_NOTED_ROWS) {
            *last = "More items are like these".to_owned();
        }
        if values.iter().any(|value| value == "") {
            notes.push("An empty item is sent as empty text".to_owned());
        } else if values.len() < rows.len() {
            notes.push(BLANK_ROWS_DROPPED.to_owned());
        }
        if notes.is_empty() { None } else { Some(notes.join(". ")) }
    }

    fn reading_of_one(&self, entry: &Entry, control: &Control, input: &Input, value: &Value) -> Option<String> {
        let (Input::Text { text } | Input::Number { text, .. }) = input else { return None };
        let note = match (entry, value) {
            (Entry::Number { .. }, Value::Number(number)) if dropped_separator(text, number) => {
                if self.secret {
                    "Read without its separators".to_owned()
                } else {
                    format!("Read as {}", excerpt(number.as_str()))
                }
            }
            (Entry::DateTime, _) if is_finer_than_segments(text) => self.sent_as(value),
            (Entry::Text(_), Value::Number(_)) if text.contains('.') => {
                "Sent as a number, with the point as its decimal sign".to_owned()
            }
            (Entry::Text(_), Value::Number(_)) => "Sent as a number".to_owned(),
            (Entry::Text(reading), Value::String(_)) => about_text(text, *reading, control)?.to_owned(),
            (Entry::Text(_), _) => "Sent as JSON, not as text".to_owned(),
            _ => return None,
        };
        Some(note)
    }

    /// ": " and the value in the control's own words.
    fn naming(&self, value: &Value) -> String {
        if self.secret { String::new() } else { format!(": {}", excerpt(&in_words(self.control, self.entry, value))) }
    }
}

/// `value` as the person would say it, with options by their labels.
pub(crate) fn in_words(control: &Control, entry: &Entry, value: &Value) -> String {
    let one = |value: &Value| {
        if let Control::Choice { options } | Control::MultiChoice { options } = control
            && let Entry::Choice(values) | Entry::MultiChoice(values) = entry
            && let Some(option) = values.index_of(value).and_then(|index| options.get(index))
        {
            return option.label.clone();
        }
        match value {
            Value::Bool(true) => "Yes".to_owned(),
            Value::Bool(false) => "No".to_owned(),
            _ => plain(value),
        }
    };
    match (entry, value) {
        (Entry::MultiChoice(_) | Entry::List(_), Value::Array(items)) => {
            items.iter().map(one).collect::<Vec<_>>().join(", ")
        }
        _ => one(value),
    }
}

fn about_text(text: &str, reading: TextReading, control: &Control) -> Option<&'static str> {
    let is_number_like = text.contains(|character: char| character.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_digit() || "+-.,eE ".contains(character));
    let is_json_like = text.trim_start().starts_with(['{', '[']) || matches!(text.trim(), "true" | "false" | "null");
    if text.ends_with(LINE_BREAKS) && !matches!(control, Control::Text { multiline: true, .. }) {
        Some("This ends with a line break, which is sent too")
    } else if *control == Control::Secret && text.trim() != text {
        Some("This starts or ends with a space, which is sent too")
    } else if (reading != TextReading::Text && is_number_like) || (reading == TextReading::TextOrJson && is_json_like) {
        Some("Sent as text")
    } else {
        None
    }
}

/// Whether an RFC 3339 time has a fraction of a second, or a leap second.
fn is_finer_than_segments(text: &str) -> bool {
    let fraction = text.split_once('.').map_or("", |(_, rest)| rest.trim_start_matches('0'));
    fraction.starts_with(|character: char| character.is_ascii_digit()) || text.get(17..19) == Some("60")
}
