//! A stored conversation as Markdown.

use crate::entry::{Entry, Stage, result_text};
use crate::store::Stored;

pub(crate) fn markdown(stored: &Stored) -> String {
    let mut parts = vec![format!("# {}", escaped(&stored.title))];
    for entry in &stored.entries {
        match entry {
            Entry::User { text, .. } => parts.extend(["## You".to_owned(), fenced("text", text)]),
            Entry::Reply(reply) if reply.text.is_empty() => {}
            Entry::Reply(reply) => parts.extend(["## Reply".to_owned(), reply.text.clone()]),
            Entry::Call(call) => {
                let outcome = if let Stage::Done(result) = &call.stage { result_text(&result.0) } else { call.told() };
                parts.push(format!("### Call of {}", escaped(&call.name)));
                parts.push(fenced("json", &format!("{:#}", call.sent_arguments())));
                parts.extend(call.asked.iter().map(|message| format!("Asked: {}", escaped(message))));
                parts.push(fenced("text", &outcome));
            }
            Entry::Question { message, outcome, .. } => {
                parts.push(format!("Asked: {} ({})", escaped(message), outcome.as_deref().unwrap_or_default()));
            }
            Entry::State(state) => parts.extend(["### State".to_owned(), fenced("json", &format!("{:#}", state.0))]),
            Entry::Note { text, .. } => parts.push(format!("> {}", escaped(text))),
        }
    }
    parts.join("\n\n") + "\n"
}

/// The fence is longer than any run of backticks inside, so that the text cannot end it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// On one line, with no markup.
fn escaped(text: &str) -> String {
    let mut line = String::new();
    for character in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        if "\\`*_[]<>#|~&".contains(character) {
            line.push('\\');
        }
        line.push(character);
    }
    line
}
