//! JSON with comments, with the line of each key.

use jsonc_parser::{CollectOptions, ast, parse_to_ast};

use super::{Keys, Lines, Tree};
use crate::Result;
use crate::jsonc::{DIALECT, SyntaxError};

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
