//! Reduces whatever a server sent to well-formed JSON Schema 2020-12, one self-contained schema for each field.
//!
//! The rest of the crate sees only such *clean* schemas, so it never meets a malformed keyword, a cycle or a schema
//! that is too large to check.

mod clean;
mod facets;
mod keywords;
mod pattern;
mod references;
mod root;
mod unfold;

pub(crate) use facets::Facets;
pub(crate) use keywords::{ASSERTED_FORMATS, is_constraint};
pub(crate) use pattern::can_run;
pub(crate) use root::{Outline, Property, outline, whole};
pub(crate) use unfold::unfolded;

use crate::Refusal;
use crate::json::MAX_DEPTH;
use crate::text::quoted;

const MAX_FIELDS: usize = 5_000;
const MAX_OPTIONS: usize = 100_000;

/// Marks a part of a clean schema that could not be read, and so allows anything.
const UNREADABLE: &str = "x-unreadable";
/// Holds `format` as the server wrote it. `format` itself is kept only where it is asserted.
pub(crate) const WRITTEN_FORMAT: &str = "x-format";
/// Holds `pattern` as the server wrote it.
pub(crate) const WRITTEN_PATTERN: &str = "x-pattern";
/// Holds a description for each item of `enum`, as `enumNames` holds a title.
pub(crate) const ENUM_DESCRIPTIONS: &str = "enumDescriptions";

/// A question can be refused and takes no unknown keys. A tool's arguments follow their own schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Question,
    Arguments,
}

/// What makes a schema unusable.
#[derive(Debug)]
pub(crate) enum Fault {
    NotAnObject,
    Remote(String),
    Cyclic(String),
    NoOptions,
    TooDeep,
    TooManyFields,
    TooManyOptions,
    TooLarge,
}

impl Fault {
    pub(crate) fn at(self, field: &str) -> Refusal {
        let subject = if field.is_empty() { "The schema".to_owned() } else { format!("The field {}", quoted(field)) };
        let fix = match self {
            Self::NotAnObject => "Use {\"type\": \"object\", \"properties\": {…}}, even for a single value.",
            Self::Remote(_) => "Copy that schema in, in place of the $ref.",
            Self::Cyclic(_) => "Write out the levels that you need as plain fields, or ask once for each level.",
            Self::NoOptions => "List at least one option, or do not ask when there is none.",
            Self::TooDeep => "Make each nested value a field of its own.",
            Self::TooManyOptions => "Ask for a search term first, and list only the options that match.",
            Self::TooManyFields | Self::TooLarge => "Split it into several questions.",
        };
        let reason = match self {
            Self::NotAnObject => "The requestedSchema does not describe an object.".to_owned(),
            Self::Remote(target) => {
                format!("{subject} has a remote $ref, {}, which is never fetched.", quoted(&target))
            }
            Self::Cyclic(target) => format!("{subject} has a cyclic $ref, {}.", quoted(&target)),
            Self::NoOptions => format!("{subject} is a required choice with no options."),
            Self::TooDeep => format!("{subject} is nested more than {MAX_DEPTH} levels deep."),
            Self::TooManyFields => format!("The form has more than {MAX_FIELDS} fields."),
            Self::TooManyOptions => format!("The form has more than {MAX_OPTIONS} options."),
            Self::TooLarge => "The schema is too large to check once each $ref is expanded.".to_owned(),
        };
        Refusal::new(field, reason, fix)
    }
}
