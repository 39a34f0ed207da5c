//! Reads what nested controls hold. It goes on after a mistake, so that every control can show its own.

use serde_json::{Map, Value};

use super::part::{Object, Part, Plain};
use super::show::any_number;
use crate::entry::{Entry, Mistake, TextReading, parse_json};
use crate::notes::{BLANK_ROWS_DROPPED, Notes};
use crate::wording::Problem;
use crate::{Control, Input, Member};

const MOST_MISTAKES: usize = 100;
const MOST_NOTES: usize = 3;

#[derive(Default)]
pub(crate) struct Reading {
    /// `None` is for empty controls. A part that cannot be read is there as the text that was typed.
    pub(crate) value: Option<Value>,
    pub(super) mistakes: Vec<Problem>,
    /// The first key that was given twice. `value` has only one of its values.
    pub(super) repeated: Option<Problem>,
    notes: Vec<Problem>,
    path: Vec<String>,
}

impl Part {
    pub(crate) fn read(&self, input: &Input) -> Reading {
        let mut reading = Reading::default();
        reading.value = reading.part(self, input);
        reading
    }

    /// The text, if `input` is JSON in place of this part's controls. A script may give that as plain text.
    pub(super) fn json_in<'a>(&self, input: &'a Input) -> Option<&'a str> {
        match (self, input) {
            (_, Input::Json { text }) | (Self::Object(_) | Self::List(_) | Self::Shapes(_), Input::Text { text }) => {
                Some(text)
            }
            _ => None,
        }
    }
}

impl Reading {
    pub(crate) fn first_mistake(&self) -> Option<Mistake> {
        self.mistakes.first().map(|mistake| self.sentence(mistake).into())
    }

    /// Where the controls do not show all that they send.
    pub(crate) fn note(&self) -> Option<String> {
        let mut notes: Vec<_> = self.notes.iter().map(|note| self.sentence(note)).collect();
        if let Some(last) = notes.get_mut(MOST_NOTES) {
            *last = "More parts are like these".to_owned();
        }
        if notes.is_empty() { None } else { Some(notes.join(". ")) }
    }

    pub(super) fn sentence(&self, problem: &Problem) -> String {
        problem.sentence(self.value.as_ref().unwrap_or(&Value::Null))
    }

    fn part(&mut self, part: &Part, input: &Input) -> Option<Value> {
        if let Some(text) = part.json_in(input) {
            return self.json(text);
        }
        match (part, input) {
            (_, Input::Unset) => None,
            (_, Input::Null) => Some(Value::Null),
            (Part::Plain(plain), _) => self.plain(plain, input),
            (Part::Object(object), Input::Object { members }) => Some(self.object(object, members)),
            (Part::List(item), Input::List { rows }) => Some(self.list(item, rows)),
            (Part::Shapes(shapes), Input::Shape { shape, input }) if *shape < shapes.len() => {
                self.needed(&shapes[*shape], input)
            }
            (Part::Any, Input::Text { .. }) => self.plain(&any_text(), input),
            (Part::Any, Input::Number { .. }) => self.needed(&Part::Plain(Box::new(any_number())), input),
            (Part::Any, Input::Boolean { value }) => Some(Value::Bool(*value == Some(true))),
            (Part::Any, Input::Object { members }) => Some(self.object(&Object::untyped(), members)),
            (Part::Any, Input::List { rows }) => Some(self.list(part, rows)),
            _ => {
                self.mistake(part.prompt());
                None
            }
        }
    }

    /// For a row, or anything else that is on screen only because it was added. There, empty text is a value.
    fn needed(&mut self, part: &Part, input: &Input) -> Option<Value> {
        let value = self.part(part, input).or_else(|| match (part, input) {
            (Part::Plain(plain), Input::Unset) => plain.entry.empty_value(),
            (Part::Any, Input::Unset) => Some("".into()),
            _ => None,
        });
        if value.is_none() {
            self.mistake(part.prompt());
        }
        value
    }

    fn json(&mut self, text: &str) -> Option<Value> {
        if text.trim().is_empty() {
            return None;
        }
        Some(parse_json(text).unwrap_or_else(|mistake| {
            self.mistake(mistake.0);
            text.into()
        }))
    }

    fn plain(&mut self, plain: &Plain, input: &Input) -> Option<Value> {
        match plain.parse(input) {
            Ok(Some(value)) => {
                if let Some(control) = &plain.control
                    && let Some(note) =
                        (Notes { control, entry: &plain.entry, secret: plain.secret }).reading(input, &value)
                {
                    self.add_note(note);
                }
                Some(value)
            }
            Ok(None) => {
                if matches!(input, Input::List { rows } if !rows.is_empty()) {
                    self.add_note(BLANK_ROWS_DROPPED);
                }
                plain.entry.empty_value()
            }
            Err(mistake) => {
                self.mistake(mistake.0);
                Some(as_typed(&plain.entry, input))
            }
        }
    }

    fn list(&mut self, item: &Part, rows: &[Input]) -> Value {
        let row = |(index, row): (usize, &Input)| {
            self.under(index.to_string(), |reading| reading.needed(item, row)).unwrap_or_default()
        };
        rows.iter().enumerate().map(row).collect()
    }

    fn object(&mut self, object: &Object, members: &[Member]) -> Value {
        let mut values = Map::new();
        for member in members {
            if !member.listed && member.key.is_empty() {
                if member.input == Input::Unset {
                    self.add_note(BLANK_ROWS_DROPPED);
                    continue;
                }
                self.add_note("An item is sent with an empty name");
            }
            self.under(member.key.clone(), |reading| {
                let part = object.part_for(&member.key, member.listed);
                let value =
                    if member.listed { reading.part(part, &member.input) } else { reading.needed(part, &member.input) };
                if value.is_some_and(|value| values.insert(member.key.clone(), value).is_some()) {
                    let advice = "Use this name only once";
                    reading.mistake(advice);
                    reading.repeated.get_or_insert_with(|| Problem::at(&reading.path, advice));
                }
            });
        }
        // The validator would say so too, but cannot know which shape was picked.
        for (key, listed) in &object.listed {
            if listed.required && !values.contains_key(key) {
                self.under(key.clone(), |reading| reading.mistake(listed.part.prompt()));
            }
        }
        Value::Object(values)
    }

    fn under<T>(&mut self, step: String, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let result = read(self);
        self.path.pop();
        result
    }

    fn mistake(&mut self, advice: impl Into<String>) {
        if self.mistakes.len() < MOST_MISTAKES {
            self.mistakes.push(Problem::at(&self.path, advice));
        }
    }

    fn add_note(&mut self, note: impl Into<String>) {
        if self.notes.len() <= MOST_NOTES {
            self.notes.push(Problem::at(&self.path, note));
        }
    }
}

fn any_text() -> Plain {
    Plain::untyped(Entry::Text(TextReading::Text), Control::Text { multiline: true, format: None, placeholder: None })
}

/// An input that has a mistake, with as text whatever cannot be read.
fn as_typed(entry: &Entry, input: &Input) -> Value {
    let row =
        |item: &Entry, row: &Input| item.parse(row, &|_| true).ok().flatten().unwrap_or_else(|| as_typed(item, row));
    match (entry, input) {
        (Entry::List(item), Input::List { rows }) => rows.iter().map(|input| row(item, input)).collect(),
        (Entry::MultiChoice(_), Input::Search { text, picked }) => {
            let picked = picked.iter().filter_map(|index| entry.options().get(*index).cloned());
            picked.chain([text.as_str().into()]).collect()
        }
        (_, Input::Text { text } | Input::Number { text, .. } | Input::Search { text, .. }) => text.as_str().into(),
        (_, Input::Date { date }) => format!("{}-{}-{}", date.year, date.month, date.day).into(),
        (_, Input::DateTime { date, hour, minute, second, .. }) => {
            format!("{}-{}-{}T{hour}:{minute}:{second}", date.year, date.month, date.day).into()
        }
        _ => "".into(),
    }
}
