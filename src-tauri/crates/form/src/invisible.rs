//! The warning about characters that a field sends and does not show. It comes before any other note.

use crate::Input;
use crate::text::{excerpt, with_hidden};

pub(crate) fn warned(input: &Input, note: Option<String>) -> Option<String> {
    let Some((character, place)) = first_in(input) else { return note };
    let place = if place.is_empty() { String::new() } else { format!(", in {}", place.join(" of ")) };
    let rest = note.map(|note| format!(". {note}")).unwrap_or_default();
    let code = u32::from(character);
    Some(format!("This holds invisible characters, which are sent too. The first is U+{code:04X}{place}{rest}"))
}

/// Its place is named from the inside out, and never quotes a value, which may be a secret.
fn first_in(input: &Input) -> Option<(char, Vec<String>)> {
    let inside = |(character, mut place): (char, Vec<String>), step: String| {
        place.push(step);
        (character, place)
    };
    match input {
        Input::Text { text } | Input::Json { text } => first_in_text(text),
        Input::Shape { input, .. } => first_in(input),
        Input::List { rows } => {
            rows.iter().enumerate().find_map(|(at, row)| Some(inside(first_in(row)?, format!("item {}", at + 1))))
        }
        Input::Object { members } => members.iter().find_map(|member| {
            let in_name = with_hidden(&member.key).find(|(_, is_hidden)| *is_hidden && !member.listed);
            match in_name {
                Some((character, _)) => Some((character, vec![format!("the name {}", excerpt(&member.key))])),
                None => Some(inside(first_in(&member.input)?, excerpt(&member.key))),
            }
        }),
        _ => None,
    }
}

fn first_in_text(text: &str) -> Option<(char, Vec<String>)> {
    text.lines().enumerate().find_map(|(at, line)| {
        let is_missed = |(character, is_hidden): &(char, bool)| *is_hidden && !matches!(character, '\t' | '\r');
        let (character, _) = with_hidden(line).find(is_missed)?;
        Some((character, if text.contains('\n') { vec![format!("line {}", at + 1)] } else { Vec::new() }))
    })
}
