//! Everything that is printed passes here, so that no server's text can steer the terminal and no closed pipe panics.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use midcall_form::{FieldMessage, visible};
use serde_json::Value;

/// Prints a result on stdout.
pub(crate) fn text(text: &str) -> io::Result<()> {
    write(&plain(text))
}

/// Prints a result on stdout, value for value.
pub(crate) fn json(value: &Value) -> io::Result<()> {
    let mut text = String::new();
    for character in midcall_host::bulk::indented(value).chars() {
        // JSON allows these controls bare, but terminals obey some. They occur only inside strings.
        if matches!(character, '\u{7f}'..='\u{9f}') {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    write(&text)
}

/// Prints the next piece of a result on stdout, with no line break of its own.
pub(crate) fn piece(text: &str) -> io::Result<()> {
    write_as_it_is(&plain(text))
}

fn write(text: &str) -> io::Result<()> {
    write_as_it_is(&format!("{}\n", text.strip_suffix('\n').unwrap_or(text)))
}

fn write_as_it_is(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(io::Error::other(format!("Cannot write the result: {error}.")))
        }
        _ => Ok(()),
    }
}

/// Prints on stderr.
pub(crate) fn note(text: &str) {
    styled_note(&plain(text));
}

/// What is held back while a prompt has the terminal.
static HELD: Mutex<Option<Held>> = Mutex::new(None);
/// A server may go on printing for as long as a person takes. Beyond this, its lines are only counted.
const MOST_HELD_BYTES: usize = 16 * 1024 * 1024;

#[derive(Default)]
struct Held {
    text: String,
    left_out: usize,
}

/// As [`styled_note`], from any thread and at any time.
pub(crate) fn note_between_prompts(text: String) {
    match &mut *HELD.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(held) if held.text.len() > MOST_HELD_BYTES => held.left_out += 1,
        Some(held) => held.text.extend([&text, "\n"]),
        None => styled_note(&text),
    }
}

pub(crate) fn hold_notes() {
    HELD.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_default();
}

pub(crate) fn release_notes() {
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    let Held { text, left_out } = held.take().unwrap_or_default();
    text.strip_suffix('\n').into_iter().for_each(styled_note);
    if left_out > 0 {
        styled_note(&format!("[midcall] The trace lacks {left_out} lines, which came while you were answering."));
    }
}

/// Prints on stderr as it is. The caller has made every part from outside visible.
pub(crate) fn styled_note(text: &str) {
    // There is nowhere left to report a broken stderr.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Makes control characters visible, except for line breaks and tabs.
pub(crate) fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for piece in text.replace("\r\n", "\n").split_inclusive(['\n', '\t']) {
        let body = piece.strip_suffix(['\n', '\t']).unwrap_or(piece);
        plain += &visible(body);
        plain += &piece[body.len()..];
    }
    plain
}

/// One indented line a message, each after a line break.
pub(crate) fn by_field<'a>(messages: impl IntoIterator<Item = &'a FieldMessage>) -> String {
    let line = |FieldMessage { field, message }: &FieldMessage| match field.as_str() {
        "" => format!("\n  {}", visible(message)),
        _ => format!("\n  {}: {}", visible(field), visible(message)),
    };
    messages.into_iter().map(line).collect()
}
