//! Picks one or several rows from a list of any length. Typing narrows it.

use crossterm::event::KeyCode;

use super::screen::{Caret, Keystroke, Line, Screen};
use crate::exit::Result;

const PAGE: usize = 10;

/// Picks the value beside a label. `None` is Esc.
pub(super) async fn menu<T: Clone>(
    screen: &mut Screen,
    heading: &[Line],
    rows: &[(impl AsRef<str>, T)],
) -> Result<Option<T>> {
    let labels: Vec<_> = rows.iter().map(|(label, _)| label.as_ref().to_owned()).collect();
    Ok(one(screen, heading, &labels, 0).await?.map(|index| rows[index].1.clone()))
}

pub(super) async fn one(
    screen: &mut Screen,
    heading: &[Line],
    labels: &[String],
    start: usize,
) -> Result<Option<usize>> {
    let picker = Picker { at: start, ..Picker::over(labels) };
    Ok(picker.run(screen, heading).await?.and_then(|picked| picked.first().copied()))
}

/// The indexes in the order picked.
pub(super) async fn several(
    screen: &mut Screen,
    heading: &[Line],
    labels: &[String],
    ticked: Vec<usize>,
) -> Result<Option<Vec<usize>>> {
    Picker { ticked: Some(ticked), ..Picker::over(labels) }.run(screen, heading).await
}

struct Picker<'a> {
    labels: &'a [String],
    /// The labels that the search leaves, and the highlighted one among them.
    matches: Vec<usize>,
    at: usize,
    search: String,
    /// The search has text that has led to no tick yet.
    seeks: bool,
    /// `None` when only one can be picked.
    ticked: Option<Vec<usize>>,
}

impl<'a> Picker<'a> {
    fn over(labels: &'a [String]) -> Self {
        Self { labels, matches: (0..labels.len()).collect(), at: 0, search: String::new(), seeks: false, ticked: None }
    }

    async fn run(mut self, screen: &mut Screen, heading: &[Line]) -> Result<Option<Vec<usize>>> {
        use Keystroke::{Control, Key, Paste};
        loop {
            self.draw(screen, heading)?;
            let highlighted = self.matches.get(self.at).copied();
            let last = self.matches.len().saturating_sub(1);
            match (screen.read().await?, &mut self.ticked) {
                (Key(KeyCode::Esc), _) => return Ok(None),
                // To leave now would drop what was typed.
                (Key(KeyCode::Enter) | Control('j'), Some(ticked)) if self.seeks => {
                    if let Some(index) = highlighted {
                        if !ticked.contains(&index) {
                            ticked.push(index);
                        }
                        self.narrow(String::clear);
                        self.at = index;
                    }
                }
                (Key(KeyCode::Enter) | Control('j'), Some(_)) => return Ok(self.ticked),
                (Key(KeyCode::Enter) | Control('j'), None) if highlighted.is_some() => {
                    return Ok(highlighted.map(|index| vec![index]));
                }
                (Key(KeyCode::Char(' ')), Some(ticked)) => {
                    match ticked.iter().position(|&index| Some(index) == highlighted) {
                        Some(position) => drop(ticked.remove(position)),
                        None => ticked.extend(highlighted),
                    }
                    self.seeks &= highlighted.is_none();
                }
                (Key(KeyCode::Up | KeyCode::BackTab) | Control('p'), _) => {
                    self.at = self.at.checked_sub(1).unwrap_or(last)
                }
                (Key(KeyCode::Down | KeyCode::Tab) | Control('n'), _) => {
                    self.at = if self.at < last { self.at + 1 } else { 0 }
                }
                (Key(KeyCode::PageUp), _) => self.at = self.at.saturating_sub(PAGE),
                (Key(KeyCode::PageDown), _) => self.at = last.min(self.at + PAGE),
                (Key(KeyCode::Home), _) => self.at = 0,
                (Key(KeyCode::End), _) => self.at = last,
                (Key(KeyCode::Char(character)), _) => self.narrow(|search| search.push(character)),
                (Paste(text), _) => self.narrow(|search| search.push_str(text.trim())),
                (Key(KeyCode::Backspace) | Control('h'), _) => self.narrow(|search| _ = search.pop()),
                (Control('u'), _) => self.narrow(String::clear),
                _ => {}
            }
        }
    }

    fn narrow(&mut self, change: impl FnOnce(&mut String)) {
        change(&mut self.search);
        let search = self.search.to_lowercase();
        let found = self
            .labels
            .iter()
            .enumerate()
            .filter_map(|(index, label)| Some((label.to_lowercase().find(&search)? > 0, index)));
        // Labels that start with the search come first, so that "c" finds Cancel before Decline.
        let mut found: Vec<_> = found.collect();
        found.sort_unstable();
        self.matches = found.into_iter().map(|(_, index)| index).collect();
        self.at = 0;
        self.seeks = !self.search.is_empty();
    }

    fn draw(&self, screen: &mut Screen, heading: &[Line]) -> Result<()> {
        let first = self.at.saturating_sub(PAGE / 2).min(self.matches.len().saturating_sub(PAGE));
        let mut lines = heading.to_vec();
        for (position, index) in self.matches.iter().enumerate().skip(first).take(PAGE) {
            let tick = self.ticked.as_ref().map_or("", |ticked| if ticked.contains(index) { "[x] " } else { "[ ] " });
            let label = &self.labels[*index];
            lines.push(if position == self.at {
                Line::strong(format!("> {tick}{label}"))
            } else {
                Line::plain(format!("  {tick}{label}"))
            });
        }
        if !self.search.is_empty() {
            lines.push(Line::plain(format!("Search: {} ({} found)", self.search, self.matches.len())));
        } else if self.matches.len() > PAGE {
            lines.push(Line::quiet(format!("{} of {}", self.at + 1, self.matches.len())));
        }
        let choose = match &self.ticked {
            Some(_) if self.seeks => "Enter tick · Ctrl-U clear",
            Some(_) => "Space tick · Enter next",
            None => "Enter choose",
        };
        lines.push(Line::quiet(format!("↑↓ move · {choose} · type to search · Esc leave")));
        screen.draw(&lines, &Caret { line: heading.len() + self.at - first, before: Line::plain("") })
    }
}
