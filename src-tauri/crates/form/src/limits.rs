//! A field's limits in a few words, to show beside its control.

use serde_json::Value;

use crate::entry::Entry;
use crate::schema::Facets;
use crate::text::counted;

/// Generators write the range of the machine's type as bounds: zod its safe integers, others 32 or 64 bits.
const MACHINE_BOUNDS: [f64; 3] = [2_147_483_647.0, 2_147_483_648.0, 4_294_967_295.0];
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(crate) fn describe(facets: &Facets<'_>, entry: &Entry) -> Option<String> {
    match entry {
        Entry::Number { .. } => number_limits(facets),
        Entry::Text(_) => count_limits(facets, "minLength", "maxLength", Some("character")),
        Entry::MultiChoice(_) => count_limits(facets, "minItems", "maxItems", None),
        Entry::List(_) => count_limits(facets, "minItems", "maxItems", Some("item")),
        _ => None,
    }
}

/// A schema's number as a person writes it: `5`, not `5.0`.
pub(crate) fn number_text(number: &Value) -> String {
    let text = number.to_string();
    text.strip_suffix(".0").map(str::to_owned).unwrap_or(text)
}

fn is_meant(bound: f64) -> bool {
    bound.abs() < MAX_SAFE_INTEGER && !MACHINE_BOUNDS.contains(&bound.abs())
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
    text: String,
    exclusive: bool,
}

/// The tightest bound on one side. `inward` is 1 for a lower bound and -1 for an upper one.
fn bound(facets: &Facets<'_>, inclusive: &'static str, exclusive: &'static str, inward: f64) -> Option<Bound> {
    let all = facets.all(inclusive).map(|value| (value, false)).chain(facets.all(exclusive).map(|value| (value, true)));
    all.filter_map(|(value, exclusive)| Some((value.as_f64().filter(|at| is_meant(*at))? * inward, value, exclusive)))
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, value, exclusive)| Bound { text: number_text(value), exclusive })
}

fn number_limits(facets: &Facets<'_>) -> Option<String> {
    let low = bound(facets, "minimum", "exclusiveMinimum", 1.0);
    let high = bound(facets, "maximum", "exclusiveMaximum", -1.0);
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
