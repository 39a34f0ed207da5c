//! Converts between what a control holds and a JSON value. Whether that value is valid is judged elsewhere.

mod date;
mod number;

use std::collections::HashSet;

use serde_json::Value;

use crate::Input;
use crate::json::{MAX_DEPTH, is_too_deep, plain, repeated_key, same_value};
use crate::options::Options;
use crate::text::quoted;

pub(crate) use date::{DATE_EXAMPLE, DATE_TIME_EXAMPLE};
pub(crate) use number::dropped_separator;

pub(crate) const PICK_AN_OPTION: &str = "Pick one of the options";

#[derive(Debug)]
pub(crate) enum Entry {
    Text(TextReading),
    /// A masked number is typed in a text control.
    Number {
        integer: bool,
        masked: bool,
    },
    Boolean,
    Date,
    DateTime,
    Choice(Options),
    MultiChoice(Options),
    List(Box<Entry>),
    Json,
}

/// What else a text may stand for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TextReading {
    Text,
    TextOrNumber,
    /// A tool's argument of any type, which could otherwise only ever be text.
    TextOrJson,
}

/// What is wrong with an input, as advice to the person who gave it.
pub(crate) struct Mistake(pub(crate) String);

impl<T: Into<String>> From<T> for Mistake {
    fn from(advice: T) -> Self {
        Self(advice.into())
    }
}

/// `None` is for an empty control.
pub(crate) type Parsed = Result<Option<Value>, Mistake>;

impl Entry {
    /// `fits` says whether a value, or a list's item, would be valid, which decides between the readings of a text.
    pub(crate) fn parse(&self, input: &Input, fits: &dyn Fn(&Value) -> bool) -> Parsed {
        match (self, input) {
            (Self::Text(_), Input::Text { text }) if text.is_empty() => Ok(None),
            (Self::Text(reading), Input::Text { text }) => Ok(Some(reading.value(text, fits))),
            (Self::Number { integer, .. }, Input::Number { text, decimal }) => number::parse(text, *decimal, *integer),
            (Self::Number { integer, .. }, Input::Text { text }) => number::parse(text, '.', *integer),
            (Self::Boolean, Input::Boolean { value }) => Ok(value.map(Value::Bool)),
            (Self::Date | Self::DateTime | Self::Json, Input::Text { text }) if text.trim().is_empty() => Ok(None),
            (Self::Date, Input::Text { text }) => date::date_text(text),
            (Self::Date, Input::Date { date }) => date::date(date),
            (Self::DateTime, Input::Text { text }) => Ok(Some(text.as_str().into())),
            (Self::DateTime, Input::DateTime { date, hour, minute, second, offsets }) => {
                date::date_time(date, [hour, minute, second], offsets)
            }
            (Self::Choice(options), Input::Choice { picked }) if picked.len() <= 1 => Ok(pick(options, picked)?.pop()),
            (Self::Choice(_), Input::Choice { .. }) => Err("Pick only one option".into()),
            (Self::MultiChoice(options), Input::Choice { picked }) => {
                pick(options, picked).map(|values| (!values.is_empty()).then_some(Value::Array(values)))
            }
            (Self::Choice(_) | Self::MultiChoice(_), Input::Search { .. }) => {
                Err("Pick an option from the list, or clear the search".into())
            }
            (Self::List(item), Input::List { rows }) => item.parse_rows(rows, fits),
            (Self::Json, Input::Text { text }) => parse_json(text).map(Some),
            _ => Err(self.prompt().into()),
        }
    }

    /// A blank row among others is an empty text, since `["a", "", "b"]` is a fair list. Where no blank value exists,
    /// blank rows at the end are ones that were added and not used.
    fn parse_rows(&self, rows: &[Input], fits: &dyn Fn(&Value) -> bool) -> Parsed {
        let at_row = |index: usize, problem: &str| Mistake(format!("Item {}: {problem}", index + 1));
        let mut values = Vec::with_capacity(rows.len());
        for (index, row) in rows.iter().enumerate() {
            let value = self.parse(row, fits).map_err(|problem| at_row(index, &problem.0))?;
            // A row's checkbox that was never ticked is a "no".
            values.push(value.or_else(|| matches!(self, Self::Boolean).then_some(Value::Bool(false))));
        }
        let Some(last_filled) = values.iter().rposition(Option::is_some) else { return Ok(None) };
        if self.empty_value().is_none() {
            values.truncate(last_filled + 1);
        }
        let filled = |(index, value): (usize, Option<Value>)| {
            value.or_else(|| self.empty_value()).ok_or_else(|| at_row(index, self.prompt()))
        };
        values.into_iter().enumerate().map(filled).collect::<Result<_, _>>().map(Some)
    }

    /// How the control shows `value`. One that it cannot hold is shown as nearly as it can.
    pub(crate) fn show(&self, value: &Value) -> Input {
        let text = || if value.is_null() { String::new() } else { plain(value) };
        let items = value.as_array().map_or(&[][..], Vec::as_slice);
        match self {
            Self::Number { masked: false, .. } => Input::Number { text: text(), decimal: '.' },
            Self::Text(_) | Self::Number { .. } | Self::Date | Self::DateTime => Input::Text { text: text() },
            Self::Boolean => Input::Boolean { value: value.as_bool() },
            Self::Choice(options) => Input::Choice { picked: options.index_of(value).into_iter().collect() },
            Self::MultiChoice(options) => {
                Input::Choice { picked: items.iter().filter_map(|item| options.index_of(item)).collect() }
            }
            Self::List(item) => Input::List { rows: items.iter().map(|value| item.show(value)).collect() },
            Self::Json => Input::Text { text: format!("{value:#}") },
        }
    }

    /// Whether the control shows `value` as it is, and gives it back unchanged.
    pub(crate) fn holds(&self, value: &Value, fits: &dyn Fn(&Value) -> bool) -> bool {
        self.held(value, fits).is_some_and(|held| same_value(&held, value))
    }

    /// What the control gives back after showing `value`, if it can draw that at all.
    pub(crate) fn held(&self, value: &Value, fits: &dyn Fn(&Value) -> bool) -> Option<Value> {
        if !self.draws(value) {
            return None;
        }
        self.parse(&self.show(value), fits).ok()?.or_else(|| self.empty_value())
    }

    /// Some inputs carry a value that their control has no way to draw.
    fn draws(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Date, Value::String(text)) => date::is_date(text),
            (Self::DateTime, Value::String(text)) => date::is_date_time(text),
            (Self::MultiChoice(options), Value::Array(items)) => {
                items.iter().map(|item| options.index_of(item)).collect::<HashSet<_>>().len() == items.len()
            }
            (Self::List(item), Value::Array(rows)) => rows.iter().all(|row| item.draws(row)),
            _ => true,
        }
    }

    /// What a choice offers. Other controls have none.
    pub(crate) fn options(&self) -> &[Value] {
        let (Self::Choice(options) | Self::MultiChoice(options)) = self else { return &[] };
        &options.values
    }

    /// What an emptied control can stand for.
    pub(crate) fn empty_value(&self) -> Option<Value> {
        match self {
            Self::Text(_) => Some(Value::String(String::new())),
            Self::MultiChoice(_) | Self::List(_) => Some(Value::Array(Vec::new())),
            _ => None,
        }
    }

    /// What to do when the control has no answer and needs one.
    pub(crate) fn prompt(&self) -> &'static str {
        match self {
            Self::Text(_) => "Fill in this field",
            Self::Number { integer: true, .. } => "Enter a whole number",
            Self::Number { .. } => "Enter a number",
            Self::Boolean => "Answer yes or no",
            Self::Date => "Enter a date",
            Self::DateTime => "Enter a date and a time",
            Self::Choice(_) => PICK_AN_OPTION,
            Self::MultiChoice(_) => "Pick from the options",
            Self::List(_) => "Add an item",
            Self::Json => "Enter a value as JSON",
        }
    }
}

impl TextReading {
    fn value(self, text: &str, fits: &dyn Fn(&Value) -> bool) -> Value {
        let as_text = Value::from(text);
        let other = match self {
            Self::Text => None,
            Self::TextOrJson if text.starts_with(['{', '[']) || matches!(text, "true" | "false") => {
                parse_json(text).ok()
            }
            Self::TextOrNumber | Self::TextOrJson => number::canonical(text),
        };
        // When neither reading fits, the number's error is the more useful one.
        other.filter(|other| fits(other) || !fits(&as_text)).unwrap_or(as_text)
    }
}

fn pick(options: &Options, picked: &[usize]) -> Result<Vec<Value>, Mistake> {
    picked.iter().map(|index| options.values.get(*index).cloned().ok_or_else(|| PICK_AN_OPTION.into())).collect()
}

pub(crate) fn parse_json(text: &str) -> Result<Value, Mistake> {
    let value: Value = text.parse().map_err(|error: serde_json::Error| {
        if error.is_eof() {
            "This JSON is not finished: close each quote and bracket".to_owned()
        } else {
            format!("This is not valid JSON: {error}")
        }
    })?;
    if is_too_deep(&value) {
        return Err(format!("Nest this at most {MAX_DEPTH} levels deep").into());
    }
    if let Some(key) = repeated_key(text) {
        return Err(format!("Give the key {} only once", quoted(&key)).into());
    }
    Ok(value)
}
