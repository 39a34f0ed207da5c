//! TOML, which Codex uses.

use serde_json::{Value, json};
use toml_edit::{Document, Item, TableLike};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Keys, Lines, Tree, check_depth};
use crate::Result;

pub(super) fn parse(text: &str) -> Result<Tree> {
    let lines = Lines::of(text);
    check_nesting(text, &lines)?;
    let document = Document::parse(text).map_err(|error| {
        let line = lines.at(error.span().map_or(0, |span| span.start));
        format!("on line {line}: {}", error.message().trim().replace('\n', "; "))
    })?;
    let mut tree = Tree::default();
    mark(document.as_table(), &lines, &mut tree.keys);
    tree.value = from_table(document.as_table());
    Ok(tree)
}

/// `toml_edit` limits brackets and the dots of one key, but not the two together, which can overflow the stack.
fn check_nesting(text: &str, lines: &Lines) -> Result<()> {
    let (mut depth, mut open) = (0, Vec::new());
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                depth = open.pop().map_or(0, |inside: usize| inside - 1)
            }
            TokenKind::Comma => depth = open.last().copied().unwrap_or(0),
            TokenKind::Newline if open.is_empty() => depth = 0,
            _ => continue,
        }
        check_depth(depth, lines.at(token.span().start()))?;
    }
    Ok(())
}

fn mark(table: &dyn TableLike, lines: &Lines, keys: &mut Keys) {
    for (name, item) in table.iter() {
        let Some(span) = table.key(name).and_then(|key| key.span()) else { continue };
        let below = keys.mark(name, lines.at(span.start));
        if let Some(inner) = item.as_table_like() {
            mark(inner, lines, below);
        }
    }
}

fn from_table(table: &dyn TableLike) -> Value {
    let from_item = |item: &Item| match item {
        Item::None => Value::Null,
        Item::Value(value) => from_value(value),
        Item::Table(table) => from_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| from_table(table)).collect(),
    };
    table.iter().map(|(name, item)| (name, from_item(item))).collect()
}

fn from_value(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => json!(text.value()),
        toml_edit::Value::Integer(number) => json!(number.value()),
        toml_edit::Value::Float(number) => json!(number.value()),
        toml_edit::Value::Boolean(flag) => json!(flag.value()),
        toml_edit::Value::Datetime(moment) => json!(moment.value().to_string()),
        toml_edit::Value::Array(items) => items.iter().map(from_value).collect(),
        toml_edit::Value::InlineTable(table) => from_table(table),
    }
}
