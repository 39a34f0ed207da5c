//! The top level of a frame that is too large to keep. It holds the id, which some clients write last.

const LIMIT: usize = 64 * 1024;

/// The frame's text with every nested object and array left empty.
#[derive(Default)]
pub(crate) struct Outline {
    text: Vec<u8>,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Outline {
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let before = self.depth;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' => self.escaped = true,
                b'"' => self.in_string = !self.in_string,
                b'{' | b'[' if !self.in_string => self.depth += 1,
                b'}' | b']' if !self.in_string => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            if before.min(self.depth) <= 1 && self.text.len() < LIMIT {
                self.text.push(byte);
            }
        }
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }
}
