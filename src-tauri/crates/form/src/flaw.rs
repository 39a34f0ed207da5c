//! A finding as the reader of a request notes it. Its fix is only worked out for `midcall check` and the playground.

use crate::FieldMessage;

#[derive(Debug, Clone)]
pub(crate) struct Flaw {
    pub(crate) field: String,
    pub(crate) message: String,
    pub(crate) cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    NoMessage,
    PanelOnly,
    SchemaType,
    NoProperties,
    SchemaKeywords,
    /// The field's type, options or keywords are outside the specification's subset.
    Shape,
    Format,
    NullDefault,
    InvalidDefault,
    /// No other host was checked for it, and this is its fix.
    Other(&'static str),
}

impl Flaw {
    pub(crate) fn new(field: &str, message: impl Into<String>, cause: Cause) -> Self {
        Self { field: field.to_owned(), message: message.into(), cause }
    }

    pub(crate) fn with_fix(field: &str, message: impl Into<String>, fix: &'static str) -> Self {
        Self::new(field, message, Cause::Other(fix))
    }
}

impl From<Flaw> for FieldMessage {
    fn from(Flaw { field, message, .. }: Flaw) -> Self {
        Self { field, message }
    }
}
