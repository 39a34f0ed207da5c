//! Puts a value into nested controls, so that reading them gives it back exactly.

use serde_json::{Map, Value};

use super::part::{Object, Part, Plain};
use crate::entry::Entry;
use crate::json::walk;
use crate::{Control, Input, Member};

/// A larger or deeper value would be too slow to draw, and too long to read, as controls.
const MOST_VALUES: usize = 2_000;
const MOST_LEVELS: usize = 12;

pub(super) fn as_json(value: &Value) -> Input {
    Input::Json { text: format!("{value:#}") }
}

impl Part {
    pub(crate) fn show(&self, value: &Value) -> Input {
        if walk(value).nth(MOST_VALUES).is_some() { as_json(value) } else { self.show_at(value, 0) }
    }

    fn show_at(&self, value: &Value, level: usize) -> Input {
        let rows = |item: &Part, rows: &[Value]| Input::List {
            rows: rows.iter().map(|row| item.show_at(row, level + 1)).collect(),
        };
        match (self, value) {
            _ if level > MOST_LEVELS => as_json(value),
            (Self::Plain(plain), _) => plain.show(value),
            (Self::Object(object), Value::Object(members)) => object.show(members, level),
            (Self::List(item), Value::Array(items)) => rows(item, items),
            (Self::Shapes(shapes), _) => match nearest(shapes, value) {
                Some((_, shape)) => Input::Shape { shape, input: Box::new(shapes[shape].show_at(value, level + 1)) },
                None => as_json(value),
            },
            (Self::Any, Value::Null) => Input::Null,
            (Self::Any, Value::Bool(flag)) => Input::Boolean { value: Some(*flag) },
            (Self::Any, Value::String(text)) => Input::Text { text: text.clone() },
            (Self::Any, Value::Number(_)) => any_number().show(value),
            (Self::Any, Value::Array(items)) => rows(self, items),
            (Self::Any, Value::Object(members)) => Object::untyped().show(members, level),
            _ => as_json(value),
        }
    }

    /// How badly `value` suits this part, or `None` if the part cannot show it. It looks only one level deep.
    fn misfit(&self, value: &Value) -> Option<Misfit> {
        match (self, value) {
            (Self::Plain(plain), _) if matches!(plain.entry, Entry::Json) => Some(Misfit::LAST_RESORT),
            (Self::Plain(plain), _) => plain.holds(value).then(Misfit::default),
            (Self::Object(object), Value::Object(members)) => Some(object.misfit(members)),
            (Self::List(item), Value::Array(items)) => Some(
                items.first().map_or_else(Misfit::default, |first| item.misfit(first).unwrap_or(Misfit::LAST_RESORT)),
            ),
            (Self::Shapes(shapes), _) => nearest(shapes, value).map(|(misfit, _)| misfit),
            (Self::Any, _) => Some(Misfit::LAST_RESORT),
            _ => None,
        }
    }
}

/// In order of weight.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    wrong_tags: usize,
    missing_keys: usize,
    unknown_keys: usize,
}

impl Misfit {
    /// Better than a shape whose tag says otherwise, and worse than any other.
    const LAST_RESORT: Self = Self { wrong_tags: 0, missing_keys: usize::MAX, unknown_keys: 0 };
}

fn nearest(shapes: &[Part], value: &Value) -> Option<(Misfit, usize)> {
    shapes.iter().enumerate().filter_map(|(index, shape)| Some((shape.misfit(value)?, index))).min()
}

pub(super) fn any_number() -> Plain {
    Plain::untyped(Entry::Number { integer: false, masked: false }, Control::Number { integer: false })
}

impl Plain {
    fn show(&self, value: &Value) -> Input {
        if self.holds(value) { self.entry.show(value) } else { as_json(value) }
    }
}

impl Object {
    fn show(&self, members: &Map<String, Value>, level: usize) -> Input {
        let member = |(key, value): (&String, &Value)| match self.listed.get(key) {
            Some(listed) if value.is_null() && !listed.part.options().contains(value) => {
                Member::listed(key, Input::Null)
            }
            Some(listed) => Member::listed(key, listed.part.show_at(value, level + 1)),
            None => match Member::other(key, self.other.show_at(value, level + 1)) {
                // Only text can be masked.
                member if member.masked && value.is_number() => Member { input: as_json(value), ..member },
                member => member,
            },
        };
        Input::Object { members: members.iter().map(member).collect() }
    }

    fn misfit(&self, members: &Map<String, Value>) -> Misfit {
        let mut misfit = Misfit { unknown_keys: members.len(), ..Misfit::default() };
        for (key, listed) in &self.listed {
            let Some(value) = members.get(key) else {
                misfit.missing_keys += usize::from(listed.required);
                continue;
            };
            misfit.unknown_keys -= 1;
            let is_choice = !listed.part.options().is_empty();
            misfit.wrong_tags += usize::from(is_choice && !value.is_null() && listed.part.misfit(value).is_none());
        }
        misfit
    }
}
