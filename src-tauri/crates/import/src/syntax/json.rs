//! JSON with comments, with the line of each key.

use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use super::{Keys, Lines, Tree};
use crate::Result;

#[derive(Debug, thiserror::Error)]
#[error("on line {}, column {}: {}{advice}", cause.line_display(), cause.column_display(), cause.kind())]
pub struct SyntaxError {
    pub(crate) cause: ParseError,
    /// Empty, or a full stop and a sentence without one.
    pub(crate) advice: &'static str,
}

/// Comments and trailing commas, and no other liberty: a missing comma is more likely a slip than a style.
pub(crate) const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Tree> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &DIALECT).map_err(|cause| {
        let rest = text.get(cause.range().start..).unwrap_or_default();
        let advice = match rest.chars().next() {
            Some('“' | '”' | '‘' | '’') => ". Replace the curly quotes with straight ones",
            Some('…' | '.') => ". Take out the dots that stand for other entries",
            Some('\\') => ". Write each backslash of a path twice",
            _ => "",
        };
        SyntaxError { cause, advice }.to_string()
    })?;
    let mut tree = Tree::default();
    if let Some(root) = parsed.value {
        mark(&root, &Lines::of(text), &mut tree.keys);
        tree.value = root.into();
    }
    Ok(tree)
}

fn mark(value: &ast::Value<'_>, lines: &Lines, keys: &mut Keys) {
    let ast::Value::Object(object) = value else { return };
    for property in &object.properties {
        mark(&property.value, lines, keys.mark(property.name.as_str(), lines.at(property.range.start)));
    }
}
