//! Asks for a secret's value without showing it.

use crossterm::event::KeyCode;

use super::screen::{Caret, Keystroke, Line, Screen};
use crate::exit::Result;

const MOST_DOTS: usize = 60;

/// Esc gives an empty value.
pub(crate) async fn secret(name: &str) -> Result<String> {
    let mut screen = Screen::open()?;
    let mut value = String::new();
    loop {
        let dots = Line::plain(format!("> {}", "•".repeat(value.chars().count().min(MOST_DOTS))));
        let help = Line::quiet("Enter store · Ctrl-U clear · Esc cancel");
        screen
            .draw(&[Line::strong(format!("Value of {name}")), dots.clone(), help], &Caret { line: 1, before: dots })?;
        match screen.read().await? {
            Keystroke::Key(KeyCode::Enter) | Keystroke::Control('j') => return Ok(value),
            Keystroke::Key(KeyCode::Esc) => return Ok(String::new()),
            Keystroke::Key(KeyCode::Char(character)) => value.push(character),
            Keystroke::Paste(text) => value += &text,
            Keystroke::Key(KeyCode::Backspace) | Keystroke::Control('h') => drop(value.pop()),
            Keystroke::Control('u') => value.clear(),
            _ => {}
        }
    }
}
