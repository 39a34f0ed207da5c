//! JSON with comments, changed only where its values change.

use std::collections::HashSet;
use std::fmt;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode, ObjectPropName};
use jsonc_parser::errors::ParseError;
use serde_json::{Map, Value};

use crate::syntax::{new_address_key, shared_end};

pub struct Document(CstRootNode);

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

impl Document {
    /// The error reads "on line 3, column 5: …".
    pub fn parse(text: &str) -> Result<Self, String> {
        CstRootNode::parse(text, &DIALECT).map(Self).map_err(|error| describe(&error) + number_advice(text, &error))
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
        if let Some(object) = self.0.object_value().and_then(|root| root.object_value(key)) {
            rename(&object, from, to);
        }
    }

    pub fn set_object(&self, key: &str, value: &Map<String, Value>) {
        update_object(&self.0.object_value_or_set().object_value_or_set(key), value);
    }
}

impl fmt::Display for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

pub(crate) fn describe(error: &ParseError) -> String {
    format!("on line {}, column {}: {}", error.line_display(), error.column_display(), error.kind())
}

/// JSON has no `007`, `1.2.3` or `30s`, and the parser only says that it missed a comma.
fn number_advice(text: &str, error: &ParseError) -> &'static str {
    let (before, after) = text.split_at_checked(error.range().start).unwrap_or_default();
    let is_cut_number = before.ends_with(|c: char| c.is_ascii_digit())
        && after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.');
    if is_cut_number { ". This is no number in JSON, so put it in quotes" } else { "" }
}

fn names(object: &CstObject) -> impl Iterator<Item = String> + use<> {
    object.properties().into_iter().filter_map(|property| property.decoded_name())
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

fn rename(object: &CstObject, from: &str, to: &str) {
    if let Some(ObjectPropName::String(name)) = object.get(from).and_then(|property| property.name()) {
        name.set_raw_value(Value::from(to).to_string());
    }
}

fn update_object(object: &CstObject, wanted: &Map<String, Value>) {
    let present: HashSet<String> = names(object).collect();
    for property in object.properties() {
        match property.decoded_name().and_then(|name| wanted.get(&name)) {
            Some(value) => update_property(&property, value),
            None => property.remove(),
        }
    }
    for (name, value) in wanted.iter().filter(|(name, _)| !present.contains(*name)) {
        object.append(name, input(value));
    }
}

fn update_property(property: &CstObjectProp, wanted: &Value) {
    let present = property.value().and_then(|node| node.to_serde_value());
    match (present, wanted, property.object_value(), property.array_value()) {
        (Some(present), ..) if present == *wanted => {}
        (Some(Value::Object(present)), Value::Object(wanted), Some(object), _) => {
            if let Some((from, to)) = new_address_key(&present, wanted) {
                rename(&object, from, to);
            }
            update_object(&object, wanted);
        }
        // A list on one line has no layout to keep, and inserting at its front would leave stray spaces.
        (Some(Value::Array(present)), Value::Array(wanted), _, Some(array)) if has_layout(&array) => {
            update_array(&array, &present, wanted);
        }
        _ => property.set_value(input(wanted)),
    }
}

fn has_layout(array: &CstArray) -> bool {
    array.children().iter().any(|child| child.is_newline() || child.is_comment())
}

/// Elements that stay keep their place, and so their comments.
fn update_array(array: &CstArray, present: &[Value], wanted: &[Value]) {
    let shared = shared_end(present, wanted);
    let (present, wanted) = (&present[..present.len() - shared], &wanted[..wanted.len() - shared]);
    let insert = |from: usize, to: usize| (from..to).for_each(|index| drop(array.insert(index, input(&wanted[index]))));
    let mut next = 0;
    for (element, held) in array.elements().into_iter().zip(present) {
        let Some(skipped) = wanted[next..].iter().position(|value| value == held) else {
            element.remove();
            continue;
        };
        insert(next, next + skipped);
        next += skipped + 1;
    }
    insert(next, wanted.len());
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(value) => CstInputValue::Number(value.to_string()),
        Value::String(value) => CstInputValue::String(value.clone()),
        Value::Array(values) => CstInputValue::Array(values.iter().map(input).collect()),
        Value::Object(values) => {
            CstInputValue::Object(values.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}
