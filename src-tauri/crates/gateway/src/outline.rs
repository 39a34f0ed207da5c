//! The top level of a frame that is too large to keep. It holds the id, which some clients write last.

use midcall_files::json::Scanner;

const LIMIT: usize = 64 * 1024;

/// The frame's text with every nested object and array left empty.
#[derive(Default)]
pub(crate) struct Outline {
    pub(crate) text: Vec<u8>,
    scanner: Scanner,
}

impl Outline {
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.scanner.depth_of(byte) <= 1 && self.text.len() < LIMIT {
                self.text.push(byte);
            }
        }
    }
}
