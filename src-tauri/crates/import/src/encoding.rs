//! Text as editors save it, and the way back to the same form.

use crate::Result;

const MARK: char = '\u{feff}';

#[derive(Clone, Copy)]
enum Units {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Units {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xFF, 0xFE, ..] | [_, 0, ..] => Self::Utf16Le,
            [0xFE, 0xFF, ..] | [0, _, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. The error is a clause, to follow a colon.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text = match Units::of(bytes) {
        Units::Utf16Le => decode_utf16(bytes, u16::from_le_bytes)?,
        Units::Utf16Be => decode_utf16(bytes, u16::from_be_bytes)?,
        Units::Utf8 => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let line = 1 + bytes[..error.utf8_error().valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            format!("line {line} is not UTF-8; save the file as UTF-8")
        })?,
    };
    Ok(text.trim_start_matches(MARK).to_owned())
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks::<2>();
    let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
    text.ok().filter(|_| rest.is_empty()).ok_or_else(|| "it is broken UTF-16; save the file as UTF-8".to_owned())
}

/// `text` in the encoding of `original`, with a byte-order mark if that has one.
pub(crate) fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let is_marked = matches!(original, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0xEF, 0xBB, 0xBF, ..]);
    let text = if is_marked { format!("{MARK}{text}") } else { text.to_owned() };
    match Units::of(original) {
        Units::Utf8 => text.into_bytes(),
        Units::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Units::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
