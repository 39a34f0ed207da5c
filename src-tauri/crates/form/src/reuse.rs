//! Puts a value from elsewhere into a field, and describes it apart from its form.

use serde_json::{Value, json};

use crate::entry::Entry;
use crate::json::plain;
use crate::{Control, Field, Form, Input};

/// A longer list is not worth storing beside each answer.
const MOST_SKETCHED_OPTIONS: usize = 30;

impl Form {
    /// The input that sends exactly `value`, if that is valid in this field.
    pub fn input_for(&self, field: usize, value: &Value) -> Option<Input> {
        let (_, field) = self.field(field)?;
        (field.can_hold(value) && field.error(value).is_none()).then(|| field.entry.show(value))
    }

    /// `value` as the person would say it, with options by their labels.
    pub fn describe(&self, field: usize, value: &Value) -> String {
        let one = |value: &Value| {
            let label = self.field(field).and_then(|(shown, field)| match (&shown.control, &field.entry) {
                (
                    Control::Choice { options } | Control::MultiChoice { options },
                    Entry::Choice(values) | Entry::MultiChoice(values),
                ) => Some(options.get(values.index_of(value)?)?.label.clone()),
                _ => None,
            });
            let yes_or_no = || value.as_bool().map(|yes| if yes { "Yes" } else { "No" }.to_owned());
            label.or_else(yes_or_no).unwrap_or_else(|| plain(value))
        };
        match (self.field(field).map(|(_, field)| &field.entry), value) {
            (Some(Entry::MultiChoice(_) | Entry::List(_)), Value::Array(items)) => {
                items.iter().map(one).collect::<Vec<_>>().join(", ")
            }
            _ => one(value),
        }
    }

    /// A small schema that gives `value` this field's control, to edit it when the question is long gone.
    pub fn sketch(&self, field: usize, value: &Value) -> Value {
        let Some((shown, field)) = self.field(field) else { return json!({}) };
        let mut schema = sketch(shown, &field.entry, value);
        schema["title"] = shown.label.as_str().into();
        schema
    }
}

fn sketch(shown: &Field, entry: &Entry, value: &Value) -> Value {
    let choice = |value: &Value| match &shown.control {
        Control::Choice { options } | Control::MultiChoice { options } if options.len() <= MOST_SKETCHED_OPTIONS => {
            let listed = options.iter().enumerate();
            let listed = listed.map(|(index, option)| json!({ "const": entry.option(index), "title": option.label }));
            json!({ "oneOf": listed.collect::<Vec<_>>() })
        }
        _ => of_type(value),
    };
    match entry {
        Entry::Date => json!({ "type": "string", "format": "date" }),
        Entry::DateTime => json!({ "type": "string", "format": "date-time" }),
        Entry::Number { integer: true, .. } => json!({ "type": "integer" }),
        Entry::Choice(_) => choice(value),
        Entry::MultiChoice(_) => json!({ "type": "array", "items": choice(&value[0]) }),
        Entry::List(item) => json!({ "type": "array", "items": sketch(shown, item, &value[0]) }),
        _ => of_type(value),
    }
}

fn of_type(value: &Value) -> Value {
    let name = match value {
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) | Value::Null => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    json!({ "type": name })
}
