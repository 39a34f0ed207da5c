//! Edits text in place, over as many lines as it has, so that changing one word of a default keeps all the rest.

use crossterm::event::KeyCode;
use unicode_segmentation::UnicodeSegmentation;

use super::screen::{Caret, Keystroke, Line, Screen};
use crate::exit::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// A number or a date.
    Word,
    /// One line, unless a break is pasted or asked for.
    Line,
    Lines,
    Masked,
    /// A message to a model.
    Message,
}

/// `None` is Esc.
pub(super) async fn edit(screen: &mut Screen, heading: &[Line], text: &str, style: Style) -> Result<Option<String>> {
    let mut buffer = Buffer { text: text.to_owned(), at: text.len() };
    loop {
        let many_lines =
            matches!(style, Style::Lines | Style::Message) || (style == Style::Line && buffer.text.contains('\n'));
        let shown = |text: &str| -> Vec<Line> {
            let text = if style == Style::Masked {
                "•".repeat(text.graphemes(true).count())
            } else {
                text.replace("\r\n", "\n")
            };
            let prefixed = |(number, line)| Line::plain(format!("{} {line}", if number == 0 { '>' } else { ' ' }));
            text.split('\n').enumerate().map(prefixed).collect()
        };
        let mut before = shown(&buffer.text[..buffer.at]);
        let caret = Caret { line: heading.len() + before.len() - 1, before: before.swap_remove(before.len() - 1) };
        let new_line = if many_lines { "Ctrl-J new line · " } else { "" };
        let (enter, escape) = if style == Style::Message { ("send", "leave") } else { ("next", "review or decline") };
        let help = Line::quiet(format!("Enter {enter} · {new_line}Ctrl-U clear · Esc {escape}"));
        screen.draw(&[heading, &shown(&buffer.text), &[help]].concat(), &caret)?;

        match screen.read().await? {
            Keystroke::Control('j') if many_lines => buffer.insert("\n"),
            Keystroke::AltEnter if matches!(style, Style::Line | Style::Lines | Style::Message) => buffer.insert("\n"),
            Keystroke::Key(KeyCode::Enter) | Keystroke::Control('j') => return Ok(Some(buffer.text)),
            Keystroke::Key(KeyCode::Esc) => return Ok(None),
            Keystroke::Control('d') if style == Style::Message && buffer.text.is_empty() => return Ok(None),
            // A cell of a spreadsheet is copied with a line break.
            Keystroke::Paste(text) if style == Style::Word => buffer.insert(text.trim()),
            other => buffer.apply(other),
        }
    }
}

struct Buffer {
    text: String,
    /// The caret, as a byte offset.
    at: usize,
}

impl Buffer {
    fn apply(&mut self, keystroke: Keystroke) {
        use Keystroke::{Control, Key, Paste};
        match keystroke {
            Key(KeyCode::Char(character)) => self.insert(character.encode_utf8(&mut [0; 4])),
            Paste(text) => self.insert(&text),
            Key(KeyCode::Backspace) | Control('h') => self.erase(self.previous(), self.at),
            Key(KeyCode::Delete) | Control('d') => self.erase(self.at, self.next()),
            Control('w') => {
                let word = self.text[..self.at].trim_end();
                self.erase(word.trim_end_matches(|character: char| !character.is_whitespace()).len(), self.at);
            }
            Control('k') => self.erase(self.at, self.line_end(self.at)),
            Control('u') => self.erase(0, self.text.len()),
            Key(KeyCode::Left) | Control('b') => self.at = self.previous(),
            Key(KeyCode::Right) | Control('f') => self.at = self.next(),
            Key(KeyCode::Home) | Control('a') => self.at = self.line_start(self.at),
            Key(KeyCode::End) | Control('e') => self.at = self.line_end(self.at),
            Key(KeyCode::Up) => {
                if let Some(above) = self.line_start(self.at).checked_sub(1) {
                    self.keep_column_on(self.line_start(above));
                }
            }
            Key(KeyCode::Down) => {
                if let Some(distance) = self.text[self.at..].find('\n') {
                    self.keep_column_on(self.at + distance + 1);
                }
            }
            _ => {}
        }
    }

    fn insert(&mut self, text: &str) {
        self.text.insert_str(self.at, text);
        self.at += text.len();
    }

    fn erase(&mut self, from: usize, to: usize) {
        self.text.replace_range(from..to, "");
        self.at = from;
    }

    fn previous(&self) -> usize {
        self.at - self.text[..self.at].graphemes(true).next_back().map_or(0, str::len)
    }

    fn next(&self) -> usize {
        self.at + self.text[self.at..].graphemes(true).next().map_or(0, str::len)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |line_break| line_break + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        at + self.text[at..].lines().next().map_or(0, str::len)
    }

    fn keep_column_on(&mut self, start: usize) {
        let column = self.text[self.line_start(self.at)..self.at].graphemes(true).count();
        let line = &self.text[start..self.line_end(start)];
        self.at = start + line.graphemes(true).take(column).map(str::len).sum::<usize>();
    }
}
