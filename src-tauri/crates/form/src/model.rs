//! What a renderer draws and what it reports back.
//!
//! Fields and options go by index and numbers travel as text, because JavaScript reorders keys such as `"10"`,
//! mishandles `__proto__` and rounds large integers.

use std::collections::BTreeMap;

use midcall_credentials::is_secret_name;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A form's fields, in wire order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FormModel {
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Field {
    pub name: String,
    /// The title, or else the property name.
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub required: bool,
    /// Whether to offer [`Input::Null`].
    pub nullable: bool,
    /// The field's limits in a few words, such as "0 to 40" or "up to 2".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<String>,
    pub control: Control,
    /// The default, as the control shows it. Inside an object: what the field starts with when that object is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial: Option<Input>,
    /// In a review: what the server uses when this argument is left out, as the control shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_default: Option<Input>,
    /// What to know about the untouched field, when its control does not show all that it sends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Control {
    /// Takes [`Input::Text`]. Also serves unions of text with numbers, and fields with no type.
    Text { multiline: bool, format: Option<String>, placeholder: Option<String> },
    /// Takes [`Input::Text`], masked.
    Secret,
    /// Takes [`Input::Date`], or [`Input::Text`] holding `YYYY-MM-DD`, as its `initial` does.
    Date,
    /// Takes [`Input::DateTime`], or [`Input::Text`] holding RFC 3339, as its `initial` does.
    DateTime,
    /// Takes [`Input::Number`].
    Number { integer: bool },
    /// Takes [`Input::Boolean`].
    Boolean,
    /// Takes [`Input::Choice`] with at most one index.
    Choice { options: Vec<ChoiceOption> },
    /// Takes [`Input::Choice`].
    MultiChoice { options: Vec<ChoiceOption> },
    /// Takes [`Input::List`], each row being an input for `item`.
    List { item: Box<Control> },
    /// Takes [`Input::Text`] holding JSON. `placeholder` sketches the expected shape.
    Json { placeholder: Option<String> },
    /// Takes [`Input::Object`]. `other` is for keys that `fields` does not list, and `open` offers to add such keys.
    /// A map is an open object with no fields.
    Object { fields: Vec<Field>, other: Box<Control>, open: bool },
    /// Takes [`Input::List`]. Unlike a plain list, it sends every row, and `[]` when it has none.
    NestedList { item: Box<Control> },
    /// Takes [`Input::Shape`].
    Shapes { shapes: Vec<Shape> },
    /// A value of any type. It takes the input of a text, a number, a checkbox, a map or a nested list, or null.
    Any,
}

impl Control {
    /// Whether it is made of other controls.
    pub fn is_nested(&self) -> bool {
        matches!(self, Self::Object { .. } | Self::NestedList { .. } | Self::Shapes { .. } | Self::Any)
    }

    /// What a new item of a list or a map starts with.
    pub fn new_input(&self) -> Input {
        match self {
            Self::Object { fields, .. } => {
                let start = |field: &Field| Some(Member::listed(&field.name, field.initial.clone()?));
                Input::Object { members: fields.iter().filter_map(start).collect() }
            }
            Self::List { .. } | Self::NestedList { .. } => Input::List { rows: Vec::new() },
            Self::MultiChoice { .. } => Input::Choice { picked: Vec::new() },
            Self::Choice { options } if options.len() == 1 => Input::Choice { picked: vec![0] },
            Self::Boolean => Input::Boolean { value: Some(false) },
            _ => Input::Unset,
        }
    }
}

/// One of the forms that a value can take.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Shape {
    pub option: ChoiceOption,
    pub control: Control,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ChoiceOption {
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// What a control holds, exactly as the person left it, valid or not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Input {
    Text {
        text: String,
    },
    /// `decimal` is the decimal separator of the locale that `text` was typed in.
    Number {
        text: String,
        decimal: char,
    },
    /// `None` is a box that was reset to "no answer".
    Boolean {
        value: Option<bool>,
    },
    /// Option indexes, in the order picked.
    Choice {
        picked: Vec<usize>,
    },
    /// A list of options whose search has text that led to no pick yet. It cannot be sent.
    Search {
        text: String,
        picked: Vec<usize>,
    },
    Date {
        date: DateParts,
    },
    /// Local wall time on a 24-hour clock. `offsets` are the zone's seconds east of UTC at that time: none when the
    /// clocks skip it, and two when they repeat it, until the person has chosen one.
    DateTime {
        date: DateParts,
        hour: String,
        minute: String,
        second: String,
        offsets: Vec<i32>,
    },
    List {
        rows: Vec<Input>,
    },
    /// In the order in which they are sent.
    Object {
        members: Vec<Member>,
    },
    /// `shape` is the index of the shape that was picked.
    Shape {
        shape: usize,
        input: Box<Input>,
    },
    /// JSON text in place of a nested control, or of a control inside one that cannot show the value.
    Json {
        text: String,
    },
    Null,
    /// No value, whatever the control.
    Unset,
}

/// One key of an object, with its input.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Member {
    pub key: String,
    /// It belongs to the object's field of that name. Otherwise the key can be edited too.
    pub listed: bool,
    /// The key is not listed, and looks like a secret's.
    pub masked: bool,
    pub input: Input,
}

impl Member {
    pub fn listed(key: &str, input: Input) -> Self {
        Self { key: key.to_owned(), listed: true, masked: false, input }
    }

    pub fn other(key: &str, input: Input) -> Self {
        Self { key: key.to_owned(), listed: false, masked: is_secret_name(key), input }
    }
}

/// Gregorian date segments as typed. Any may be empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct DateParts {
    pub year: String,
    pub month: String,
    pub day: String,
}

/// The inputs of the fields that were touched, by field index.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(from = "Vec<(usize, Input)>", into = "Vec<(usize, Input)>")]
pub struct Draft(#[ts(as = "Vec<(usize, Input)>")] pub BTreeMap<usize, Input>);

impl From<Vec<(usize, Input)>> for Draft {
    fn from(inputs: Vec<(usize, Input)>) -> Self {
        Self(inputs.into_iter().collect())
    }
}

impl From<Draft> for Vec<(usize, Input)> {
    fn from(draft: Draft) -> Self {
        draft.0.into_iter().collect()
    }
}

/// The verdict on one control's input.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct FieldCheck {
    pub error: Option<String>,
    /// Something to know that is no error, such as that the default applies.
    pub note: Option<String>,
    /// The errors of a nested value, each at its own control. `error` is the first of them, with its place in words.
    pub parts: Vec<PartError>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PartError {
    /// The keys and row indexes that lead from the field to the control. Empty for the field itself.
    pub path: Vec<String>,
    pub message: String,
}

/// A problem with an answer or, as a finding, with a request. `field` is a property name, or empty for the whole.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FieldMessage {
    pub field: String,
    pub message: String,
}

impl FieldMessage {
    pub(crate) fn new(field: &str, message: impl Into<String>) -> Self {
        Self { field: field.to_owned(), message: message.into() }
    }
}

/// Why a request cannot be shown.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    /// The property or parameter at fault, or empty for the whole.
    pub field: String,
    /// A full sentence.
    pub reason: String,
    pub(crate) fix: &'static str,
}

impl Refusal {
    pub(crate) fn new(field: &str, reason: impl Into<String>, fix: &'static str) -> Self {
        Self { field: field.to_owned(), reason: reason.into(), fix }
    }
}

/// An http(s) URL split for display: `before`, `domain` and `after` join to the exact URL that would open.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LinkModel {
    pub before: String,
    /// The registrable domain, or else the whole host.
    pub domain: String,
    pub after: String,
    pub warnings: Vec<String>,
}
