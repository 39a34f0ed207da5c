//! A field's limits in a few words, to show beside its control.

use serde_json::Value;

use crate::Control;
use crate::decimal::Decimal;
use crate::entry::Entry;
use crate::schema::Facets;
use crate::text::{counted, excerpt};

/// Generators write the range of the machine's type as bounds: zod its safe integers, others 32 or 64 bits.
const MACHINE_BOUNDS: [f64; 7] = [
    i32::MAX as f64,
    -(i32::MIN as f64),
    u32::MAX as f64,
    9_007_199_254_740_991.0,
    i64::MAX as f64,
    u64::MAX as f64,
    f64::MAX,
];

pub(crate) fn describe(facets: &Facets<'_>, entry: &Entry, control: &Control) -> Option<String> {
    match entry {
        Entry::Number { .. } => number_limits(facets),
        Entry::Text(_) => count_limits(facets, "minLength", "maxLength", Some("character")),
        Entry::MultiChoice(_) => count_limits(facets, "minItems", "maxItems", None),
        _ if matches!(control, Control::List { .. } | Control::NestedList { .. }) => {
            count_limits(facets, "minItems", "maxItems", Some("item"))
        }
        _ => None,
    }
}

/// A schema's number as a person writes it: `5`, not `5.0`.
pub(crate) fn number_text(number: &Value) -> String {
    let text = number.to_string();
    let has_fraction = text.contains('.') && !text.contains('e');
    excerpt(if has_fraction { text.trim_end_matches('0').trim_end_matches('.') } else { &text })
}

fn is_meant(bound: f64) -> bool {
    !MACHINE_BOUNDS.contains(&bound.abs()) && bound.abs() as f32 != f32::MAX
}

fn count_limits(facets: &Facets<'_>, min: &'static str, max: &'static str, noun: Option<&str>) -> Option<String> {
    let min = facets.all(min).filter_map(Value::as_u64).max().filter(|min| *min > 0);
    let max = facets.all(max).filter_map(Value::as_u64).min().filter(|max| is_meant(*max as f64));
    let amount = |count: u64| noun.map_or_else(|| count.to_string(), |noun| counted(count, noun));
    Some(match (min, max) {
        (Some(min), Some(max)) if min == max => format!("exactly {}", amount(max)),
        (Some(min), Some(max)) => format!("{min} to {}", amount(max)),
        // "At least 1 character" says only that the text is not empty.
        (Some(1), None) if noun == Some("character") => return None,
        (Some(min), None) => format!("at least {}", amount(min)),
        (None, Some(max)) => format!("up to {}", amount(max)),
        (None, None) => return None,
    })
}

struct Bound {
    at: Decimal,
    text: String,
    exclusive: bool,
}

/// Each bound on one side that the schema's author chose.
fn bounds(facets: &Facets<'_>, inclusive: &'static str, exclusive: &'static str) -> Vec<Bound> {
    let all = facets.all(inclusive).map(|value| (value, false)).chain(facets.all(exclusive).map(|value| (value, true)));
    all.filter(|(value, _)| value.as_f64().is_none_or(is_meant))
        .filter_map(|(value, exclusive)| {
            Some(Bound { at: Decimal::within(value)?, text: number_text(value), exclusive })
        })
        .collect()
}

fn number_limits(facets: &Facets<'_>) -> Option<String> {
    let low = bounds(facets, "minimum", "exclusiveMinimum").into_iter().max_by(|left, right| left.at.cmp(&right.at));
    let high = bounds(facets, "maximum", "exclusiveMaximum").into_iter().max_by(|left, right| right.at.cmp(&left.at));
    let mut words = Vec::new();
    match (low, high) {
        (Some(low), Some(high)) if !low.exclusive && !high.exclusive => {
            words.push(format!("{} to {}", low.text, high.text))
        }
        (low, high) => {
            words.extend(
                low.map(|low| format!("{} {}", if low.exclusive { "more than" } else { "at least" }, low.text)),
            );
            words.extend(
                high.map(|high| format!("{} {}", if high.exclusive { "less than" } else { "up to" }, high.text)),
            );
        }
    }
    words.extend(facets.get("multipleOf").map(|step| format!("in steps of {}", number_text(step))));
    (!words.is_empty()).then(|| words.join(", "))
}
