//! What an entry of `--answers` says about the question that it is meant for.

use std::collections::BTreeSet;

use midcall_form::{same_value, visible};
use midcall_host::api::{QuestionBody, QuestionView};
use midcall_host::schema::without_defaults;
use serde_json::{Value, json};

/// Each is the rest of a sentence about one `expect`.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unclear {
    #[error(r#"that is not an object, such as {{"message": "part of it", "fields": ["name"]}}"#)]
    NotAnObject,
    #[error(r#"with the unknown key "{0}". The keys are "message", "exact", "fields" and "schema""#)]
    UnknownKey(String),
    #[error(r#"whose "{0}" is not {1}"#)]
    WrongType(&'static str, &'static str),
    #[error(r#"with "exact" but no "message""#)]
    ExactAlone,
    #[error(r#"that any question would meet. Give it a "message", "fields" or a "schema""#)]
    ChecksNothing,
}

#[derive(Default)]
pub(super) struct Expectation {
    message: Option<String>,
    /// `message` is the whole message, and not a part.
    is_exact: bool,
    fields: Option<BTreeSet<String>>,
    schema: Option<Value>,
}

impl Expectation {
    pub(super) fn read(written: Value) -> Result<Self, Unclear> {
        let Value::Object(written) = written else { return Err(Unclear::NotAnObject) };
        let mut read = Self::default();
        for (key, value) in written {
            match (key.as_str(), value) {
                ("message", Value::String(message)) => read.message = Some(message),
                ("message", _) => return Err(Unclear::WrongType("message", "a string")),
                ("exact", Value::Bool(is_exact)) => read.is_exact = is_exact,
                ("exact", _) => return Err(Unclear::WrongType("exact", "true or false")),
                ("fields", names) => {
                    let names = serde_json::from_value(names);
                    read.fields = Some(names.map_err(|_| Unclear::WrongType("fields", "a list of names"))?);
                }
                ("schema", schema @ Value::Object(_)) => read.schema = Some(without_defaults(schema)),
                ("schema", _) => return Err(Unclear::WrongType("schema", "an object")),
                _ => return Err(Unclear::UnknownKey(visible(&key).into_owned())),
            }
        }
        let checks_message = read.is_exact || read.message.as_ref().is_some_and(|part| !part.is_empty());
        if read.is_exact && read.message.is_none() {
            Err(Unclear::ExactAlone)
        } else if !checks_message && read.fields.is_none() && read.schema.is_none() {
            Err(Unclear::ChecksNothing)
        } else {
            Ok(read)
        }
    }

    /// What is expected, in indented lines that each follow a line break.
    pub(super) fn lines(&self) -> String {
        let message = self.message.iter().map(|message| line("Message", json!(message)));
        message.chain(self.fields.iter().map(|fields| line("Fields", json!(fields)))).collect()
    }

    /// Expected against actual, laid out as [`Self::lines`]. `schema` is the question's `requestedSchema`.
    pub(super) fn differences(&self, question: &QuestionView, schema: Value) -> Option<String> {
        let mut lines = String::new();
        if let Some(expected) = &self.message {
            let actual = &*question.message;
            if self.is_exact && actual != expected {
                lines += &pair("message", json!(expected), json!(actual));
            } else if !actual.contains(expected) {
                lines += &pair("message", format!("one that contains {}", json!(expected)), json!(actual));
            }
        }
        match (&self.fields, field_names(question)) {
            (Some(expected), None) => lines += &pair("fields", json!(expected), "none, as it is not a form"),
            (Some(expected), Some(actual)) if *expected != actual => {
                lines += &pair("fields", json!(expected), json!(actual));
            }
            _ => {}
        }
        // Another question has another schema, which would only bury the difference that matters.
        if let Some(expected) = &self.schema
            && lines.is_empty()
        {
            let actual = without_defaults(schema);
            if !same_value(expected, &actual) {
                let (place, expected, actual) = first_difference(expected, &actual);
                lines += &pair(&format!("schema{place}"), expected, actual);
            }
        }
        Some(lines).filter(|lines| !lines.is_empty())
    }
}

fn field_names(question: &QuestionView) -> Option<BTreeSet<String>> {
    let (QuestionBody::Form { form, .. } | QuestionBody::Review { form, .. }) = &question.body else { return None };
    Some(form.fields.iter().map(|field| field.name.clone()).collect())
}

/// The path to it, and what each side has there.
fn first_difference(expected: &Value, actual: &Value) -> (String, String, String) {
    if let (Value::Object(one), Value::Object(other)) = (expected, actual) {
        for key in one.keys().chain(other.keys()) {
            let shown = |side: Option<&Value>| side.map_or_else(|| "nothing".to_owned(), Value::to_string);
            match (one.get(key), other.get(key)) {
                (Some(one), Some(other)) if same_value(one, other) => {}
                (Some(one), Some(other)) => {
                    let (place, one, other) = first_difference(one, other);
                    return (format!("/{key}{place}"), one, other);
                }
                (one, other) => return (format!("/{key}"), shown(one), shown(other)),
            }
        }
    }
    (String::new(), expected.to_string(), actual.to_string())
}

fn pair(what: &str, expected: impl ToString, actual: impl ToString) -> String {
    line(&format!("Expected {what}"), expected) + &line(&format!("Actual   {what}"), actual)
}

fn line(label: &str, value: impl ToString) -> String {
    format!("\n  {}: {}", visible(label), visible(&value.to_string()))
}
