//! How to read each part of a nested value. It is in step with the tree of controls.

use indexmap::IndexMap;
use serde_json::Value;

use crate::entry::{Entry, PICK_AN_OPTION, Parsed};
use crate::json::Types;
use crate::{Control, Input};

#[derive(Debug)]
pub(crate) enum Part {
    Plain(Box<Plain>),
    Object(Box<Object>),
    List(Box<Part>),
    Shapes(Vec<Part>),
    Any,
}

/// A part that has one of the controls that a field of its own could have.
#[derive(Debug)]
pub(crate) struct Plain {
    pub(super) entry: Entry,
    /// The types of the value, or of a list's items. They decide between the readings of a text.
    pub(super) types: Types,
    /// What its notes go by. A choice has no notes.
    pub(super) control: Option<Control>,
    pub(super) secret: bool,
}

#[derive(Debug)]
pub(crate) struct Object {
    pub(super) listed: IndexMap<String, Listed>,
    pub(super) other: Part,
}

#[derive(Debug)]
pub(super) struct Listed {
    pub(super) part: Part,
    pub(super) required: bool,
}

impl Part {
    /// What to do when the part has no value and needs one.
    pub(crate) fn prompt(&self) -> &'static str {
        match self {
            Self::Plain(plain) => plain.entry.prompt(),
            Self::Object(object) if !object.listed.is_empty() => "Fill in these fields",
            Self::Object(_) | Self::List(_) => "Add an item",
            Self::Shapes(_) => PICK_AN_OPTION,
            Self::Any => "Fill in this field",
        }
    }

    /// What a choice offers. Other parts have none.
    pub(super) fn options(&self) -> &[Value] {
        if let Self::Plain(plain) = self { plain.entry.options() } else { &[] }
    }
}

impl Plain {
    /// The part that an input stands for in a value of any type.
    pub(super) fn untyped(entry: Entry, control: Control) -> Self {
        Self { entry, types: Types::ANY, control: Some(control), secret: false }
    }

    pub(super) fn parse(&self, input: &Input) -> Parsed {
        self.entry.parse(input, &|value| self.types.contains(Types::of(value)))
    }

    /// Whether the control gives `value` back, down to the spelling of its numbers.
    pub(super) fn holds(&self, value: &Value) -> bool {
        self.entry.held(value, &|value| self.types.contains(Types::of(value))).is_some_and(|held| held == *value)
    }
}

impl Object {
    /// For a value of any type that is an object.
    pub(super) fn untyped() -> Self {
        Self { listed: IndexMap::new(), other: Part::Any }
    }

    pub(super) fn part_for(&self, key: &str, is_listed: bool) -> &Part {
        match self.listed.get(key) {
            Some(listed) if is_listed => &listed.part,
            _ => &self.other,
        }
    }
}
