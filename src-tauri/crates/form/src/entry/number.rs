//! Reads numbers as people type them in any locale, and never changes one silently.

use serde_json::{Number, Value};

use super::Parsed;
use crate::decimal::Decimal;
use crate::double::nearest_double;
use crate::text::is_bidi_control;

/// The zero of each script's decimal digits.
const ZEROS: [u32; 28] = [
    0x30, 0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0,
    0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1b50, 0x1c50, 0xa9d0, 0xabf0, 0xff10, 0x11136, 0x1e950,
];
const ARABIC_DECIMAL: char = '\u{66b}';
/// Stands for each separator that only ever groups digits.
const GROUPING: char = ' ';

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
    let Some(typed) = read(&text, point) else {
        let example =
            if integer { "a whole number like 1234".to_owned() } else { format!("a number like 1234{point}5") };
        return Err(format!("Enter {example}").into());
    };
    let value = Decimal::of(&typed).ok_or("Enter a smaller exponent")?;
    // Many servers read 2.0 and 1e3 as floats. Where fractions are allowed, 2.0 stays as typed.
    if value.is_whole()
        && (integer || !typed.as_str().contains('.'))
        && let Some(whole) = value.written_out().and_then(|digits| digits.parse().ok())
    {
        return Ok(Some(Value::Number(whole)));
    }
    Ok(Some(Value::Number(typed)))
}

/// The number that is written exactly as `text`, so that nothing is lost by sending it in place of the text.
pub(super) fn canonical(text: &str) -> Option<Value> {
    let number: Number = text.parse().ok()?;
    let usual =
        if text.contains('e') { nearest_double(&number)?.to_string() } else { Decimal::of(&number)?.written_out()? };
    if usual == text { Some(Value::Number(number)) } else { None }
}

/// Whether a point or a comma of `typed` is gone from `number`. In another locale, it might have meant something else.
pub(crate) fn dropped_separator(typed: &str, number: &Number) -> bool {
    let separators = |text: &str| text.trim_end_matches(['.', ',']).matches(['.', ',']).count();
    separators(&ascii(typed)) > separators(number.as_str())
}

/// The same digits in JSON's spelling.
fn read(text: &str, point: char) -> Option<Number> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
    let whole = ungrouped(whole)?;
    if whole.len() + fraction.len() == 0 || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let minus = if text.starts_with('-') { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{minus}{:0>1}{point}{fraction}{exponent}", whole.trim_start_matches('0')).parse().ok()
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
