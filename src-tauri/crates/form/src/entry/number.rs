//! Reads numbers as people type them in any locale, and never changes one silently.

use serde_json::{Number, Value};

use super::Parsed;
use crate::text::is_bidi_control;

/// The zero of each script's decimal digits.
const ZEROS: [u32; 28] = [
    0x30, 0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0,
    0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1b50, 0x1c50, 0xa9d0, 0xabf0, 0xff10, 0x11136, 0x1e950,
];
const ARABIC_DECIMAL: char = '\u{66b}';
/// Stands for each separator that only ever groups digits.
const GROUPING: char = ' ';
const INEXACT: &str = "This number cannot be sent exactly: use fewer digits";

/// `text` with ASCII digits and signs, without the marks and spaces that keyboards add around it.
pub(super) fn ascii(text: &str) -> String {
    let convert = |character: char| {
        let digit = ZEROS.iter().find_map(|zero| char::from_digit(u32::from(character).checked_sub(*zero)?, 10));
        digit.unwrap_or(match character {
            '\u{2212}' | '\u{ff0d}' => '-',
            '\u{ff0b}' => '+',
            '\u{ff0c}' => ',',
            '\u{ff0e}' => '.',
            '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '\u{2019}' | '\u{66c}' => GROUPING,
            other => other,
        })
    };
    text.trim().chars().filter(|character| !is_bidi_control(*character)).map(convert).collect()
}

pub(super) fn parse(typed: &str, decimal: char, integer: bool) -> Parsed {
    let mut text = ascii(typed);
    if text.is_empty() {
        return Ok(None);
    }
    let point = if decimal == ',' { ',' } else { '.' };
    text = text.replace(ARABIC_DECIMAL, &point.to_string());
    let Some(decimal_number) = Decimal::read(&text, point) else {
        let example =
            if integer { "a whole number like 1234".to_owned() } else { format!("a number like 1234{point}5") };
        return Err(format!("Enter {example}"));
    };
    let number = decimal_number.exact().ok_or(INEXACT)?;
    // 2.0 stays as typed where fractions are allowed.
    let as_float = number.as_i64().filter(|whole| !integer && text.contains(point) && whole.unsigned_abs() < 1 << 53);
    Ok(Some(as_float.map_or(Value::Number(number), |whole| Value::from(whole as f64))))
}

/// The number that is written exactly as `text`, so that nothing is lost by sending it in place of the text.
pub(super) fn canonical(text: &str) -> Option<Value> {
    let number = Decimal::read(text, '.')?.exact()?;
    (number.to_string() == text).then_some(Value::Number(number))
}

/// Valid JSON can hold numbers that parsing rounds.
pub(super) fn check_exact_in_json(json: &str) -> Result<(), &'static str> {
    if any_is_rounded(json, |_| true) {
        Err("A number in here cannot be sent exactly: use fewer digits")
    } else {
        Ok(())
    }
}

/// Whether parsing this JSON would round a whole number. Programs print spare digits of a fraction, but never of these.
pub fn rounds_an_integer(json: &str) -> bool {
    any_is_rounded(json, |number| !number.contains(['.', 'e', 'E']))
}

fn any_is_rounded(json: &str, counts: impl Fn(&str) -> bool) -> bool {
    let unescaped = json.replace("\\\\", "").replace("\\\"", "");
    let outside_strings = unescaped.split('"').step_by(2);
    let mut words =
        outside_strings.flat_map(|part| part.split(|next: char| next.is_whitespace() || "{}[]:,".contains(next)));
    words.any(|word| counts(word) && Decimal::read(word, '.').is_some_and(|number| number.exact().is_none()))
}

/// `digits` × 10^`exponent`, with no zero at either end of `digits`.
#[derive(PartialEq)]
struct Decimal {
    negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    fn read(text: &str, point: char) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, i64::from(exponent.parse::<i32>().ok()?)),
            None => (unsigned, 0),
        };
        let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
        let all = ungrouped(whole)? + fraction;
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let digits = all.trim_matches('0').to_owned();
        if digits.is_empty() {
            return Some(Self { negative: false, digits, exponent: 0 });
        }
        let trailing_zeros = all.len() - all.trim_end_matches('0').len();
        Some(Self {
            negative: text.starts_with('-'),
            digits,
            exponent: exponent + trailing_zeros as i64 - fraction.len() as i64,
        })
    }

    /// The JSON number that is written with these same digits, if there is one.
    fn exact(&self) -> Option<Number> {
        let signed = format!("{}0{}", if self.negative { "-" } else { "" }, self.digits);
        let whole = || signed.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(self.exponent.try_into().ok()?)?);
        whole().and_then(Number::from_i128).or_else(|| {
            let float: f64 = format!("{signed}e{}", self.exponent).parse().ok()?;
            Number::from_f64(float).filter(|number| Self::read(&number.to_string(), '.').as_ref() == Some(self))
        })
    }
}

/// Drops separators only where they can be nothing but grouping: 1,234,567 or the Indian 12,34,567.
fn ungrouped(whole: &str) -> Option<String> {
    let Some(separator) = whole.chars().find(|character| [',', '.', GROUPING].contains(character)) else {
        return Some(whole.to_owned());
    };
    let groups: Vec<_> = whole.split(separator).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return None };
    let in_groups_of =
        |size: usize| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
    (last.len() == 3 && !first.starts_with('0') && (in_groups_of(3) || in_groups_of(2))).then(|| groups.concat())
}
