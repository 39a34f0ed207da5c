//! Tells the strings of JSON text from its structure, without parsing it. The text may be cut short, or no JSON at all.

/// Takes a text byte by byte, so it need not be in memory as a whole.
#[derive(Default)]
pub struct Scanner {
    in_string: bool,
    is_escaped: bool,
    depth: usize,
}

impl Scanner {
    /// Takes the next byte, and tells how many objects and arrays enclose it. Their own brackets are outside them.
    #[inline]
    pub fn depth_of(&mut self, byte: u8) -> usize {
        let before = self.depth;
        match (self.is_outside_strings(byte), byte) {
            (true, b'{' | b'[') => self.depth += 1,
            (true, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        before.min(self.depth)
    }

    /// Takes the next byte. A closing quote counts as outside.
    #[inline]
    fn is_outside_strings(&mut self, byte: u8) -> bool {
        if !std::mem::take(&mut self.is_escaped) {
            self.is_escaped = byte == b'\\';
            self.in_string ^= byte == b'"';
        }
        !self.in_string
    }
}

/// Each string leaves only its closing quote.
pub fn outside_strings(text: &str) -> impl Iterator<Item = u8> {
    let mut scanner = Scanner::default();
    text.bytes().filter(move |byte| scanner.is_outside_strings(*byte))
}

/// Of the string that `text` starts with, quotes included. One that was cut takes all the rest.
pub fn string_length(text: &str) -> usize {
    let is_escaped = |at: usize| (at - text[..at].trim_end_matches('\\').len()) % 2 == 1;
    text.match_indices('"').find(|(at, _)| *at > 0 && !is_escaped(*at)).map_or(text.len(), |(at, _)| at + 1)
}

/// Each string, number, word and sign, without the spaces between them.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        let length = match text.as_bytes() {
            [] => return None,
            [b'"', ..] => string_length(text),
            [b'{' | b'}' | b'[' | b']' | b',' | b':', ..] => 1,
            bytes => bytes.iter().position(ends_word).unwrap_or(bytes.len()),
        };
        let token;
        (token, text) = text.split_at(length);
        Some(token)
    })
}

fn ends_word(byte: &u8) -> bool {
    matches!(byte, b'{' | b'}' | b'[' | b']' | b',' | b':' | b'"') || byte.is_ascii_whitespace()
}
