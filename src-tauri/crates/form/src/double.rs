//! Where JSON meets a reader that holds each number as a 64-bit float, as JavaScript does.

use serde_json::{Number, Value};

use crate::decimal::Decimal;
use crate::json::walk;

/// Midcall checks these itself, on every digit, so it does no harm when another reader rounds one.
const BOUNDS: [&str; 4] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];

/// The first number in a request's params that such a reader would change, other than a bound in its schema.
pub fn first_rounded(params: &Value) -> Option<&Number> {
    let mut members = params.as_object()?.iter();
    members.find_map(|(key, member)| find_rounded(member, if key == "requestedSchema" { &BOUNDS } else { &[] }))
}

/// Whether a schema has such a number, other than a bound.
pub(crate) fn holds_rounded(schema: &Value) -> bool {
    find_rounded(schema, &BOUNDS).is_some()
}

fn find_rounded<'a>(value: &'a Value, exempt: &[&str]) -> Option<&'a Number> {
    let parts = walk(value).filter(|(key, _)| key.is_none_or(|key| !exempt.contains(&key)));
    parts.filter_map(|(_, part)| part.as_number()).find(|number| !is_double(number))
}

/// The schema as the text that stored digests are made of, in which `1e-05` and `0.00001` are one spelling.
pub fn schema_text(schema: &Value) -> String {
    if walk(schema).filter_map(|(_, part)| part.as_number()).all(is_machine_integer) {
        return schema.to_string();
    }
    let mut schema = schema.clone();
    respell(&mut schema, "");
    schema.to_string()
}

fn respell(value: &mut Value, key: &str) {
    match value {
        Value::Number(number) => {
            if !is_machine_integer(number)
                && (BOUNDS.contains(&key) || is_double(number))
                && let Some(double) = nearest_double(number)
            {
                *number = double;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, "")),
        Value::Object(members) => members.iter_mut().for_each(|(key, member)| respell(member, key)),
        _ => {}
    }
}

fn is_machine_integer(number: &Number) -> bool {
    number.is_u64() || (number.is_i64() && number.as_str() != "-0")
}

/// In its shortest spelling.
pub(crate) fn nearest_double(number: &Number) -> Option<Number> {
    Number::from_f64(number.as_f64()?)
}

fn is_double(number: &Number) -> bool {
    if number.as_i64().is_some_and(|whole| whole.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS) {
        return true;
    }
    let (Some(value), Some(float)) = (Decimal::of(number), number.as_f64()) else { return false };
    let is_printed_as = |text: String| text.parse().is_ok_and(|printed| Decimal::of(&printed).as_ref() == Some(&value));
    // C prints the float 0.1 with 17 digits, as 0.10000000000000001.
    is_printed_as(format!("{float:e}")) || (!value.is_whole() && is_printed_as(format!("{float:.16e}")))
}
