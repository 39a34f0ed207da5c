//! `--trace`: each frame, each line that the server prints and each of its log messages, on stderr as they come.

use midcall_form::is_control;
use midcall_host::api::{Frame, ServerLogKind, ServerLogLine};

use crate::output;
use crate::server_log::message_label;

/// As it was written, except for what could steer a terminal. That becomes an escape, so it is still the same JSON.
pub(super) fn frame(Frame { outgoing, text, .. }: Frame) {
    let mut shown = String::from(if outgoing { "--> " } else { "<-- " });
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            // These three can stand only between values.
            '\n' | '\t' => shown.push(character),
            '\r' => shown.push(' '),
            _ if is_control(character) => shown += &format!("\\u{:04x}", u32::from(character)),
            _ => shown.push(character),
        }
    }
    output::note_between_prompts(shown);
}

/// Each line has a label, so that none can pass for a frame.
pub(super) fn line(line: ServerLogLine) {
    let label = match line.kind {
        ServerLogKind::Stderr => "stderr".to_owned(),
        ServerLogKind::Stdout => "stdout".to_owned(),
        ServerLogKind::Message => message_label(&line),
        ServerLogKind::Sent | ServerLogKind::Received | ServerLogKind::Status => "midcall".to_owned(),
    };
    let lines: Vec<_> = output::plain(&line.text).split('\n').map(|text| format!("[{label}] {text}")).collect();
    output::note_between_prompts(lines.join("\n"));
}
