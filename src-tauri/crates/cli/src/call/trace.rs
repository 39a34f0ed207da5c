//! `--trace`: one line on stderr for each frame.

use midcall_form::visible;
use midcall_host::api::Frame;

use crate::output;

/// The line is still the same JSON, with nothing in it that could steer a terminal.
pub(super) fn print(Frame { outgoing, text, .. }: Frame) {
    let mut line = String::from(if outgoing { "--> " } else { "<-- " });
    for character in text.chars() {
        let mut bytes = [0; 4];
        let plain: &str = character.encode_utf8(&mut bytes);
        match character {
            '\n' | '\r' | '\t' => line.push(' '),
            _ if visible(plain) == plain => line.push(character),
            _ => line += &format!("\\u{:04x}", u32::from(character)),
        }
    }
    output::note_between_prompts(line);
}
