//! Puts a value from elsewhere into a field, and describes it apart from its form.

use serde_json::Value;

use crate::json::plain;
use crate::notes::in_words;
use crate::schema::{WRITTEN_FORMAT, WRITTEN_PATTERN};
use crate::{Draft, Form, Input};

impl Form {
    /// The input that sends exactly `value`, if that is valid in this field.
    pub fn input_for(&self, field: usize, value: &Value) -> Option<Input> {
        let (_, field) = self.field(field)?;
        (field.can_hold(value) && field.error(value).is_none()).then(|| field.show(value))
    }

    /// `value` as the person would say it, with options by their labels.
    pub fn describe(&self, field: usize, value: &Value) -> String {
        self.field(field).map_or_else(|| plain(value), |(shown, field)| in_words(&shown.control, &field.entry, value))
    }

    /// What this field adds to the answer, whatever the other fields hold. `None` is nothing, or an error.
    pub fn value_in(&self, field: usize, draft: &Draft) -> Option<Value> {
        let (shown, rules) = self.field(field)?;
        rules.outcome(draft.0.get(&field), shown).ok()?.value
    }

    /// The field's own schema, which needs no other part of the request. Its keys are sorted, so that equal
    /// definitions give equal text.
    pub fn definition(&self, field: usize) -> Value {
        let mut schema = self.field(field).map(|(_, field)| field.validator.schema.clone()).unwrap_or_default();
        restore_written(&mut schema);
        schema.sort_all_objects();
        schema
    }
}

/// Puts back the keywords that cleaning respelled, so that the schema reads the same a second time.
fn restore_written(schema: &mut Value) {
    match schema {
        Value::Object(keywords) => {
            for (written, keyword) in [(WRITTEN_FORMAT, "format"), (WRITTEN_PATTERN, "pattern")] {
                if let Some(text) = keywords.shift_remove(written) {
                    keywords.insert(keyword.to_owned(), text);
                }
            }
            for (keyword, value) in keywords {
                match (keyword.as_str(), value) {
                    ("const" | "default" | "enum" | "examples", _) => {}
                    ("properties", Value::Object(named)) => named.values_mut().for_each(restore_written),
                    (_, value) => restore_written(value),
                }
            }
        }
        Value::Array(schemas) => schemas.iter_mut().for_each(restore_written),
        _ => {}
    }
}
