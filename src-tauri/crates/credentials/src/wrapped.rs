//! Finds the pieces of a known secret that a server broke across lines, as FastMCP's tracebacks do at 60 columns.

use secrecy::{ExposeSecret, SecretString};

use crate::{HIDDEN, Mask};

/// In bytes. A shorter start of a secret would end many ordinary lines, and gives little away.
const SHORTEST_START: usize = 4;

/// Follows one stream of lines.
#[derive(Default)]
pub struct Wrapping {
    /// What is left of each secret that the last line may have begun.
    rests: Vec<SecretString>,
}

/// What one line has of secrets that are not whole in it.
#[derive(Default)]
pub struct Pieces<'line> {
    rest: &'line str,
    start: &'line str,
}

impl Wrapping {
    pub fn pieces<'line>(&mut self, line: &'line str, masks: &[Mask]) -> Pieces<'line> {
        let (text, mut pieces) = (without_frame(line), Pieces::default());
        for rest in std::mem::take(&mut self.rests) {
            let rest = rest.expose_secret().trim_start();
            if text.starts_with(rest) {
                pieces.rest = longer(pieces.rest, &text[..rest.len()]);
            } else if let Some(left) = rest.strip_prefix(text) {
                pieces.rest = text;
                self.rests.push(left.into());
            }
        }
        let Some(last) = text.chars().next_back() else { return pieces };
        for mask in masks {
            mask.each_spelling(|spelling| {
                for (start, rest) in spelling.match_indices(last).map(|(at, it)| spelling.split_at(at + it.len())) {
                    if !rest.is_empty() && text.ends_with(start) {
                        self.rests.push(rest.into());
                        if start.len() >= SHORTEST_START {
                            pieces.start = longer(pieces.start, &text[text.len() - start.len()..]);
                        }
                    }
                }
            });
        }
        pieces
    }
}

impl Pieces<'_> {
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty() && self.start.is_empty()
    }

    /// `hide` takes out the whole secrets. It sees the line first, since hiding a piece could cut through one.
    pub fn hide_in(&self, line: &str, hide: impl Fn(&str) -> String) -> String {
        let mut hidden = hide(line);
        if self.is_empty() {
            return hidden;
        }
        // A piece may itself hold a whole secret, or a part of one.
        let [start, rest] = [self.start, self.rest].map(&hide);
        if !hidden.contains(&start) || !hidden.contains(&rest) {
            return HIDDEN.to_owned();
        }
        if let Some(at) = hidden.rfind(&start).filter(|_| !start.is_empty()) {
            hidden.replace_range(at..at + start.len(), HIDDEN);
        }
        if rest.is_empty() { hidden } else { hidden.replacen(&rest, HIDDEN, 1) }
    }
}

fn longer<'a>(one: &'a str, other: &'a str) -> &'a str {
    if other.len() > one.len() { other } else { one }
}

/// Without its indent, the sides of a box, and the `file.py:12` that a logger puts at the right edge.
fn without_frame(line: &str) -> &str {
    let is_frame = |c: char| c.is_whitespace() || c == '│';
    let is_source = |word: &str| word.rsplit_once(".py:").is_some_and(|(_, line)| line.parse::<u32>().is_ok());
    let text = line.trim_matches(is_frame);
    match text.rsplit_once(' ') {
        Some((before, last)) if is_source(last) => before.trim_end(),
        _ => text,
    }
}
