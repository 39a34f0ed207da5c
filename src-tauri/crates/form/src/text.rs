//! Makes a server's text safe to quote inside Midcall's own sentences.

use std::borrow::Cow;

use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, VariationSelector};

const QUOTED_CHARS: usize = 80;

/// Shows control, bidi and zero-width characters as escapes such as `\n` and `\u{202e}`.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !with_hidden(text).any(|(_, is_hidden)| is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for (character, is_hidden) in with_hidden(text) {
        if is_hidden {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

/// Each character, and whether a reader would miss it. Persian words, Japanese names and emoji need a joiner or a
/// variation selector after a letter, so one of those counts as part of it. `ServerName.tsx` has the same rule.
pub(crate) fn with_hidden(text: &str) -> impl Iterator<Item = (char, bool)> {
    text.chars().scan(None, |before: &mut Option<char>, character| {
        let is_hidden = has_no_glyph(character) && !before.is_some_and(|before| shapes(character, before));
        *before = Some(character).filter(|_| !is_hidden);
        Some((character, is_hidden))
    })
}

pub(crate) fn has_no_glyph(character: char) -> bool {
    is_control(character)
        || (!character.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character))
}

fn shapes(character: char, before: char) -> bool {
    let is_letter = !before.is_ascii() && !has_no_glyph(before);
    match character {
        '\u{200d}' if before == '\u{fe0f}' => true,
        '\u{200c}' | '\u{200d}' => is_letter,
        '\u{fe0f}' if matches!(before, '0'..='9' | '#' | '*') => true,
        _ => is_letter && CodePointSetData::new::<VariationSelector>().contains(character),
    }
}

/// Whether it can break or reorder the line that it stands in.
pub fn is_control(character: char) -> bool {
    character.is_control() || is_bidi_control(character) || matches!(character, '\u{2028}' | '\u{2029}')
}

pub(crate) fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The start of `text`, on one line.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", visible(&text[..end])),
        None => visible(text).into_owned(),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text))
}

/// "1 item", "2 items".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a", "a or b", "a, b or c".
pub(crate) fn listed(words: &[String], conjunction: &str) -> String {
    match words {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}
