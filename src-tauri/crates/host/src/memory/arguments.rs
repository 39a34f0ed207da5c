//! Tells one call from another. "Which account?" or "Really delete?" may name its object only in the arguments.

use std::cell::LazyCell;

use serde_json::{Map, Value};

use super::subject::{brief, has_secret, is_empty};
use crate::bulk;
use crate::secrets::Mask;
use crate::text::{digest, json_length, shorten};

/// A longer value is a document, whose start tells little.
const LONGEST_NAMED: usize = 1024;
const LONGEST_SHOWN: usize = 80;

/// Such as "payee: Anna, amount: 5", for the person to see which call an answer was for.
pub(super) fn in_words(arguments: &Map<String, Value>, mask: &Mask) -> Option<String> {
    let is_telling = |value: &Value| {
        // JSON in a text is often the form itself.
        let is_json = |text: &str| text.starts_with(['{', '[']) && bulk::read_small(text).is_some();
        let is_short = json_length(value, LONGEST_NAMED) <= LONGEST_NAMED;
        is_short && !is_empty(value) && !value.as_str().is_some_and(is_json) && !has_secret(value, mask)
    };
    let named = |(name, value): (&String, &Value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        format!("{name}: {}", shorten(&text, LONGEST_SHOWN))
    };
    let parts: Vec<_> = arguments.iter().filter(|(_, value)| is_telling(value)).map(named).collect();
    (!parts.is_empty()).then(|| brief(&parts.join(", ")))
}

/// Equal for equal arguments. A tool that asks whatever it is told to takes the form itself as an argument. That part
/// is left out, since it is all on the screen and each of its fields is compared by itself.
pub(super) fn digest_of(arguments: &Map<String, Value>, schema: &str) -> String {
    let schema = LazyCell::new(|| bulk::read_small(schema).unwrap_or_default());
    let parsed = |value: &Value| value.as_str().filter(|text| text.starts_with('{')).and_then(bulk::read_small);
    let mut arguments: Value =
        arguments.iter().map(|(name, it)| (name, parsed(it).unwrap_or_else(|| it.clone()))).collect();
    leave_out(&mut arguments, &|part| *part == *schema || *part == schema["properties"]);
    arguments.sort_all_objects();
    digest(arguments.to_string())
}

fn leave_out(object: &mut Value, is_the_form: &dyn Fn(&Value) -> bool) {
    for member in object.as_object_mut().into_iter().flat_map(Map::values_mut) {
        if member.is_object() && is_the_form(member) {
            *member = Value::Null;
        }
        leave_out(member, is_the_form);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_words_for_a_call_leave_out_secrets_documents_and_forms() {
        let arguments = json!({
            "payee": "[1] Björn", "amount": 5, "to": { "id": 7 }, "note": "", "body": "a".repeat(2000),
            "form": "{\"type\":\"object\"}", "login": { "password": "hush-1" }, "url": "https://ann:hush-2@example.com",
        });
        let words = in_words(arguments.as_object().unwrap(), &Mask::default());
        assert_eq!(words.as_deref(), Some(r#"payee: [1] Björn, amount: 5, to: {"id":7}"#));
        assert_eq!(in_words(&Map::new(), &Mask::default()), None);
    }

    #[test]
    fn only_the_form_that_is_shown_is_left_out() {
        let schema = |field: &str| json!({ "type": "object", "properties": { field: { "type": "string" } } });
        let of = |arguments: Value, field| digest_of(arguments.as_object().unwrap(), &schema(field).to_string());
        let asking = |field, payee| json!({ "request": json!({ "for": payee, "form": schema(field) }).to_string() });
        assert_eq!(of(asking("iban", "Anna"), "iban"), of(asking("bic", "Anna"), "bic"));
        assert_ne!(of(asking("iban", "Anna"), "iban"), of(asking("iban", "Bo"), "iban"));
        assert_ne!(of(asking("iban", "Anna"), "note"), of(asking("bic", "Anna"), "note"));
        let fields = |field| json!({ "fields": schema(field)["properties"] });
        assert_eq!(of(fields("iban"), "iban"), of(fields("bic"), "bic"));
    }
}
