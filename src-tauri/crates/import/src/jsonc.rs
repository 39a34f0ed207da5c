//! JSON with comments, changed only where its values change.

use std::collections::HashSet;

use jsonc_parser::cst::{CstNode, CstRootNode, ObjectPropName};
use jsonc_parser::errors::ParseError;
use serde_json::{Map, Value};

pub use crate::syntax::SyntaxError;
use crate::syntax::{Comments, DIALECT, Syntax};

pub struct Document(CstRootNode);

impl Document {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let root = CstRootNode::parse(text, &DIALECT);
        root.map(Self).map_err(|cause| SyntaxError { advice: number_advice(text, &cause), cause })
    }

    /// `None` when there is nothing but space and comments.
    pub fn value(&self) -> Option<Value> {
        self.0.to_serde_value()
    }

    pub fn is_empty(&self) -> bool {
        self.0.value().is_none()
    }

    /// Each key that stands twice in its object, at any depth, after the keys that lead to it.
    pub fn repeated_keys(&self) -> Vec<Vec<String>> {
        self.0.value().map(|root| repeated_keys(&root)).unwrap_or_default()
    }

    pub fn rename(&self, key: &str, from: &str, to: &str) {
        let property = self.0.object_value().and_then(|root| root.object_value(key)?.get(from));
        if let Some(ObjectPropName::String(name)) = property.and_then(|property| property.name()) {
            name.set_raw_value(Value::from(to).to_string());
        }
    }

    /// The text with `object` under one of its top-level keys. The error is a clause, to follow a colon.
    pub fn with_object(&self, key: &str, object: &Map<String, Value>) -> crate::Result<String> {
        let before = self.value().unwrap_or_default();
        let mut after = Value::Object(before.as_object().cloned().unwrap_or_default());
        after[key] = object.clone().into();
        let text = Syntax::Json.edit(&self.0.to_string(), &before, &after, Comments::GoWithTheirLine)?;
        match Self::parse(&text) {
            Ok(edited) if edited.value() == Some(after) => Ok(text),
            _ => Err("the edit would also change other settings".into()),
        }
    }
}

/// JSON has no `007`, `1.2.3` or `30s`, and the parser only says that it missed a comma.
fn number_advice(text: &str, error: &ParseError) -> &'static str {
    let (before, after) = text.split_at_checked(error.range().start).unwrap_or_default();
    let is_cut_number = before.ends_with(|c: char| c.is_ascii_digit())
        && after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.');
    if is_cut_number { ". This is no number in JSON, so put it in quotes" } else { "" }
}

fn repeated_keys(node: &CstNode) -> Vec<Vec<String>> {
    let elements = node.as_array().map(|array| array.elements()).unwrap_or_default();
    let mut found: Vec<_> = elements.iter().flat_map(repeated_keys).collect();
    let mut seen = HashSet::new();
    for property in node.as_object().map(|object| object.properties()).unwrap_or_default() {
        let (Some(name), Some(value)) = (property.decoded_name(), property.value()) else { continue };
        if !seen.insert(name.clone()) {
            found.push(vec![name.clone()]);
        }
        found.extend(repeated_keys(&value).into_iter().map(|keys| [vec![name.clone()], keys].concat()));
    }
    found
}
