//! Owns the terminal while one question is asked: raw mode, the keys, and a few lines that are redrawn in place.

use std::io::{self, Write};
use std::time::Duration;

use crossterm::event::{self, Event, EventStream, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::style::{ContentStyle, Print, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use futures::StreamExt;
use midcall_form::visible;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::exit::{Failure, Result, Status};
use crate::output;

/// Text that is safe to print, with no line break.
#[derive(Clone)]
pub(super) struct Line {
    text: String,
    style: ContentStyle,
}

impl Line {
    pub(super) fn plain(text: impl AsRef<str>) -> Self {
        Self { text: visible(&text.as_ref().replace('\t', "    ")).to_string(), style: ContentStyle::new() }
    }

    pub(super) fn strong(text: impl AsRef<str>) -> Self {
        Self { style: ContentStyle::new().bold(), ..Self::plain(text) }
    }

    pub(super) fn quiet(text: impl AsRef<str>) -> Self {
        Self { style: ContentStyle::new().dim(), ..Self::plain(text) }
    }

    pub(super) fn warning(text: impl AsRef<str>) -> Self {
        Self { style: ContentStyle::new().dark_yellow(), ..Self::plain(text) }
    }

    pub(super) fn error(text: impl AsRef<str>) -> Self {
        Self { style: ContentStyle::new().red(), ..Self::plain(format!("! {}", text.as_ref())) }
    }
}

/// Where the cursor goes: on line number `line`, after the text `before`.
pub(super) struct Caret {
    pub(super) line: usize,
    pub(super) before: Line,
}

pub(super) enum Keystroke {
    Key(KeyCode),
    Control(char),
    AltEnter,
    Paste(String),
    /// Nothing to do but draw again.
    Other,
}

pub(super) struct Screen {
    events: EventStream,
    /// How many rows the cursor is below the top of what `draw` drew.
    cursor_row: u16,
    /// The letters that, with Ctrl, leave a prompt as Esc does. They lapse once the person types.
    pub(super) shortcuts: Vec<char>,
    pressed: Option<char>,
}

impl Screen {
    pub(super) fn open() -> Result<Self> {
        output::hold_notes();
        terminal::enable_raw_mode().inspect_err(|_| output::release_notes())?;
        // Keys pressed before the question was there are no answer to it.
        while event::poll(Duration::ZERO).unwrap_or(false) && event::read().is_ok() {}
        // Old Windows consoles lack this, and then a paste arrives as keys.
        let _ = execute!(io::stderr(), event::EnableBracketedPaste);
        Ok(Self { events: EventStream::new(), cursor_row: 0, shortcuts: Vec::new(), pressed: None })
    }

    pub(super) fn was_left_by_shortcut(&self) -> bool {
        self.pressed.is_some()
    }

    /// The shortcut that the last prompt was left with.
    pub(super) fn take_shortcut(&mut self) -> Option<char> {
        self.shortcuts.clear();
        self.pressed.take()
    }

    pub(super) async fn read(&mut self) -> Result<Keystroke> {
        let keystroke = self.next_keystroke().await?;
        match keystroke {
            Keystroke::Control(letter) if self.shortcuts.contains(&letter) => {
                self.pressed = Some(letter);
                return Ok(Keystroke::Key(KeyCode::Esc));
            }
            // Leaving the prompt would lose what was typed in it.
            Keystroke::Key(KeyCode::Char(_) | KeyCode::Enter) | Keystroke::Paste(_) => self.shortcuts.clear(),
            _ => {}
        }
        Ok(keystroke)
    }

    async fn next_keystroke(&mut self) -> Result<Keystroke> {
        let event = self.events.next().await.ok_or_else(|| Failure::failed("The terminal has closed."))??;
        let (code, modifiers) = match event {
            Event::Key(KeyEvent { code, modifiers, kind, .. }) if kind != KeyEventKind::Release => (code, modifiers),
            Event::Paste(text) => return Ok(Keystroke::Paste(text.replace("\r\n", "\n").replace('\r', "\n"))),
            _ => return Ok(Keystroke::Other),
        };
        // Both together are AltGr, which types a character.
        Ok(match (code, modifiers.contains(KeyModifiers::CONTROL), modifiers.contains(KeyModifiers::ALT)) {
            (KeyCode::Char('c'), true, false) => return Err(Failure::stopped(Status::Interrupted)),
            (KeyCode::Char(letter), true, false) => Keystroke::Control(letter),
            (KeyCode::Char(_), false, true) => Keystroke::Other,
            (KeyCode::Enter, _, true) => Keystroke::AltEnter,
            _ => Keystroke::Key(code),
        })
    }

    /// Prints lines that stay, in place of what was drawn.
    pub(super) fn say(&mut self, lines: &[Line]) -> Result<()> {
        let mut frame = self.erasure()?;
        for line in lines {
            queue!(frame, Print(line.style.apply(&line.text)), Print("\r\n"))?;
        }
        Ok(io::stderr().write_all(&frame)?)
    }

    /// Replaces what was drawn. If the lines are taller than the terminal, those around the caret show.
    pub(super) fn draw(&mut self, lines: &[Line], caret: &Caret) -> Result<()> {
        let (columns, height) = terminal::size().ok().filter(|size| size.0 > 2 && size.1 > 1).unwrap_or((80, 24));
        // Terminals differ over the last column, so it stays empty.
        let width = usize::from(columns) - 1;
        let (mut rows, mut row, mut column) = (Vec::new(), 0, 0);
        for (number, line) in lines.iter().enumerate() {
            if number == caret.line {
                let before = wrap(&caret.before.text, width);
                (row, column) = (rows.len() + before.len() - 1, before.last().map_or(0, |last| last.width()));
            }
            rows.extend(wrap(&line.text, width).into_iter().map(|text| line.style.apply(text)));
        }
        let shown = rows.len().min(usize::from(height));
        let first = row.saturating_sub(shown / 2).min(rows.len() - shown);

        let mut frame = self.erasure()?;
        for (number, text) in rows[first..first + shown].iter().enumerate() {
            queue!(frame, Print(if number == 0 { "" } else { "\r\n" }), Print(text))?;
        }
        self.cursor_row = (row - first) as u16;
        move_up(&mut frame, (shown as u16).saturating_sub(self.cursor_row + 1))?;
        queue!(frame, cursor::MoveToColumn(column as u16))?;
        Ok(io::stderr().write_all(&frame)?)
    }

    fn erasure(&mut self) -> io::Result<Vec<u8>> {
        let mut frame = Vec::new();
        move_up(&mut frame, std::mem::take(&mut self.cursor_row))?;
        // Erasing down from the top left corner would make tmux copy the screen into its history at every key.
        queue!(frame, Print("\r "), Clear(ClearType::FromCursorDown), Print("\r"))?;
        Ok(frame)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // These fail only when the terminal is gone.
        let _ = self.say(&[]);
        let _ = execute!(io::stderr(), event::DisableBracketedPaste);
        let _ = terminal::disable_raw_mode();
        output::release_notes();
    }
}

fn move_up(frame: &mut Vec<u8>, rows: u16) -> io::Result<()> {
    // Terminals take 0 for 1.
    if rows == 0 { Ok(()) } else { queue!(frame, cursor::MoveUp(rows)) }
}

/// At least one row, each at most `width` columns wide.
fn wrap(text: &str, width: usize) -> Vec<&str> {
    let (mut rows, mut start, mut used) = (Vec::new(), 0, 0);
    for (at, grapheme) in text.grapheme_indices(true) {
        if used + grapheme.width() > width {
            rows.push(&text[start..at]);
            (start, used) = (at, 0);
        }
        used += grapheme.width();
    }
    rows.push(&text[start..]);
    rows
}
