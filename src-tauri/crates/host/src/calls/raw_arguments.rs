//! Arguments as JSON text, which may break their schema. That is how an author tries a tool's own checks.

use midcall_credentials::is_secret_name;
use midcall_form::{Control, Draft, FieldMessage, Form, Input, repeated_key, same_value};
use serde_json::{Map, Value};

use crate::api::JsonCheck;
use crate::{ErrorCode, HostError, Result};

type Arguments = Map<String, Value>;

const MOST_MISFITS: usize = 5;

pub(crate) fn read(text: &str) -> Result<Arguments> {
    let invalid = |cause: String| HostError::new(ErrorCode::Invalid, cause);
    let parsed = serde_json::from_str(text).map_err(|error| invalid(format!("This is not JSON: {error}.")))?;
    let Value::Object(arguments) = parsed else {
        return Err(invalid(r#"Arguments are a JSON object, such as {"city": "Kyoto"}."#.to_owned()));
    };
    match repeated_key(text) {
        Some(key) => Err(invalid(format!("The key {} is there twice. Keep one.", Value::from(key)))),
        None => Ok(arguments),
    }
}

pub(crate) fn check(form: &Form, text: &str) -> JsonCheck {
    let arguments = match read(text) {
        Ok(arguments) => arguments,
        Err(error) => return JsonCheck::Unreadable { cause: error.message },
    };
    let secret = !secret_keys(form, &arguments).is_empty();
    let sentence =
        |FieldMessage { field, message }| if field.is_empty() { message } else { format!("{field}: {message}") };
    let misfits = form.validate(&arguments.into()).into_iter().take(MOST_MISFITS).map(sentence).collect();
    JsonCheck::Readable { misfits, secret }
}

pub(crate) fn from_draft(form: &Form, draft: &Draft) -> Result<String> {
    let arguments = as_typed(form, draft).map_err(|fault| HostError::in_fields(vec![fault]))?;
    Ok(format!("{:#}", Value::Object(arguments)))
}

/// Fails unless the form shows every value as it is.
pub(crate) fn to_draft(form: &Form, text: &str) -> Result<Draft> {
    let arguments = read(text)?;
    let draft = form.draft_from(&arguments);
    let differs = |shown: &Arguments, key: &str| !shown.get(key).is_some_and(|it| same_value(it, &arguments[key]));
    let lost = match as_typed(form, &draft) {
        Ok(shown) => arguments.keys().find(|key| differs(&shown, key)).cloned(),
        Err(fault) => Some(fault.field),
    };
    let Some(key) = lost else { return Ok(draft) };
    Err(HostError::new(ErrorCode::Invalid, format!("The form cannot hold {} as it is written here.", Value::from(key))))
}

pub(super) fn without_secrets(form: &Form, text: String) -> String {
    let Ok(mut arguments) = read(&text) else { return text };
    let secret = secret_keys(form, &arguments);
    if secret.is_empty() {
        return text;
    }
    arguments.retain(|key, _| !secret.contains(key));
    format!("{:#}", Value::Object(arguments))
}

fn secret_keys(form: &Form, arguments: &Arguments) -> Vec<String> {
    let is_field = |key: &str| form.model().fields.iter().any(|field| field.name == key);
    let unknown = arguments.keys().map(String::as_str).filter(|key| is_secret_name(key) && !is_field(key));
    let known = form.secret_fields().filter(|name| arguments.contains_key(*name));
    known.chain(unknown).map(str::to_owned).collect()
}

/// What the draft sends. Text and numbers that break a rule are there too, and an empty field is left out.
fn as_typed(form: &Form, draft: &Draft) -> std::result::Result<Arguments, FieldMessage> {
    if let Ok(arguments) = form.answer(draft) {
        return Ok(arguments);
    }
    let mut arguments = Map::new();
    for (index, field) in form.model().fields.iter().enumerate() {
        let fault = draft.0.get(&index).and_then(|input| Some((input, form.check_input(index, input).error?)));
        let value = match fault {
            None => form.value_in(index, draft),
            Some((input, _)) if is_blank(input) => None,
            Some((input, message)) => Some(
                despite_rules(&field.control, input)
                    .ok_or_else(|| FieldMessage { field: field.name.clone(), message })?,
            ),
        };
        arguments.extend(value.map(|value| (field.name.clone(), value)));
    }
    Ok(arguments)
}

fn is_blank(input: &Input) -> bool {
    match input {
        Input::Text { text } | Input::Number { text, .. } => text.is_empty(),
        Input::Choice { picked } => picked.is_empty(),
        Input::Boolean { value } => value.is_none(),
        other => *other == Input::Unset,
    }
}

fn despite_rules(control: &Control, input: &Input) -> Option<Value> {
    match (control, input) {
        (Control::Text { .. } | Control::Secret, Input::Text { text }) => Some(text.as_str().into()),
        // Where the comma is the decimal sign, a point may group thousands.
        (_, Input::Number { text, decimal }) if *decimal == '.' || !text.contains('.') => {
            text.replace(*decimal, ".").parse().ok().map(Value::Number)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn form() -> Form {
        let properties = json!({
            "name": { "type": "string", "minLength": 5 },
            "copies": { "type": "integer", "maximum": 9 },
            "password": { "type": "string" },
        });
        Form::for_arguments(&json!({ "type": "object", "properties": properties, "required": ["name", "copies"] }))
    }

    fn copies(text: &str, decimal: char) -> Result<String> {
        from_draft(&form(), &Draft([(1, Input::Number { text: text.into(), decimal })].into()))
    }

    #[test]
    fn a_number_that_breaks_a_rule_keeps_its_digits_and_a_doubtful_one_is_refused() {
        assert_eq!(copies("12345678901234567890", '.').unwrap(), "{\n  \"copies\": 12345678901234567890\n}");
        assert_eq!(copies("1,5", ',').unwrap(), "{\n  \"copies\": 1.5\n}");
        assert_eq!(copies("", '.').unwrap(), "{}");
        for (text, decimal) in [("3.141", ','), ("many", '.')] {
            assert_eq!(copies(text, decimal).unwrap_err().fields[0].field, "copies");
        }
    }

    #[test]
    fn the_form_comes_back_only_if_it_holds_every_value() {
        let draft = to_draft(&form(), r#"{"name": "abc", "copies": 99}"#).unwrap();
        assert_eq!(
            read(&from_draft(&form(), &draft).unwrap()).unwrap(),
            read(r#"{"name":"abc","copies":99}"#).unwrap()
        );
        for (text, key) in [(r#"{"copies": "3"}"#, "copies"), (r#"{"name": 12345}"#, "name"), (r#"{"x": 1}"#, "\"x\"")]
        {
            assert!(to_draft(&form(), text).unwrap_err().message.contains(key), "{text}");
        }
    }

    #[test]
    fn text_that_cannot_be_sent_as_written_names_the_cause() {
        for (text, cause) in
            [("{\n a }", "line 2"), ("[]", "JSON object"), (r#"{"a": 1, "a": 2}"#, "\"a\" is there twice")]
        {
            assert!(read(text).unwrap_err().message.contains(cause), "{text}");
        }
    }

    #[test]
    fn secrets_leave_the_text_whether_or_not_the_schema_has_them() {
        let text = r#"{"name": "a", "password": "b", "api_key": "c"}"#;
        assert_eq!(without_secrets(&form(), text.into()), "{\n  \"name\": \"a\"\n}");
    }
}
