//! Text as editors save it, and the way back to the same form.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const MARK: char = '\u{feff}';

/// Each reads as a clause, to follow a colon.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum NotText {
    #[error("line {line} is not UTF-8; save the file as UTF-8")]
    BrokenUtf8 { line: usize },
    #[error("it is broken UTF-16; save the file as UTF-8")]
    BrokenUtf16,
    #[error("it has NUL characters, as UTF-16 with no byte-order mark does; save the file as UTF-8")]
    HasNul,
}

/// Reads UTF-8, or what a byte-order mark announces.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    decode_without_nul_in(usize::MAX, bytes)
}

/// The same for HTML, whose scripts may hold a NUL.
pub fn decode_page(bytes: &[u8]) -> Result<String, NotText> {
    decode_without_nul_in("<!".len(), bytes)
}

fn decode_without_nul_in(first_bytes: usize, bytes: &[u8]) -> Result<String, NotText> {
    let (text, encoding, is_broken) = UTF_8.decode(bytes);
    if text.bytes().take(first_bytes).any(|byte| byte == 0) {
        Err(NotText::HasNul)
    } else if !is_broken {
        Ok(text.trim_start_matches(MARK).to_owned())
    } else if encoding == UTF_8 {
        let valid = &bytes[..Encoding::utf8_valid_up_to(bytes)];
        Err(NotText::BrokenUtf8 { line: valid.split(|byte| *byte == b'\n').count() })
    } else {
        Err(NotText::BrokenUtf16)
    }
}

/// `text` in the encoding of `original`, with a byte-order mark if that has one. `encoding_rs` writes no UTF-16.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let marked = format!("{MARK}{text}");
    match Encoding::for_bom(original) {
        Some((encoding, _)) if encoding == UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some((encoding, _)) if encoding == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Some(_) => marked.into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_followed_and_nothing_is_guessed() {
        for mark in [&b""[..], b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"] {
            let saved = encode_like(mark, "{é😀");
            assert!(saved.starts_with(mark));
            assert_eq!(decode(&saved).as_deref(), Ok("{é😀"));
        }
        for unmarked in [&b"{\0}\0"[..], b"\0{\0}", b"{\0\xE9\0"] {
            assert_eq!([decode(unmarked), decode_page(unmarked)], [Err(NotText::HasNul), Err(NotText::HasNul)]);
        }
        assert_eq!([decode(b"<p>\0"), decode_page(b"<p>\0")], [Err(NotText::HasNul), Ok("<p>\0".to_owned())]);
        assert_eq!(decode(b"\xEF\xBF\xBD\ncaf\xE9\n"), Err(NotText::BrokenUtf8 { line: 2 }));
        assert_eq!(decode(b"\xFF\xFE{\0}"), Err(NotText::BrokenUtf16));
    }
}
