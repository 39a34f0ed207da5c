//! JSON with comments, changed only where its values change.

use std::collections::HashSet;
use std::fmt;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode, ObjectPropName};
use jsonc_parser::errors::ParseError;
use serde_json::{Map, Value};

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
        CstRootNode::parse(text, &DIALECT).map(Self).map_err(|error| describe(&error))
    }

    /// `None` when there is nothing but space and comments.
    pub fn value(&self) -> Option<Value> {
        self.0.to_serde_value()
    }

    /// A name that stands twice in the object under `key`, or `key` itself. Reading would drop one silently.
    pub fn repeated_key(&self, key: &str) -> Option<String> {
        let root = self.0.object_value()?;
        if names(&root).filter(|name| name == key).count() > 1 {
            return Some(key.to_owned());
        }
        let mut seen = HashSet::new();
        names(&root.object_value(key)?).find(|name| !seen.insert(name.clone()))
    }

    pub fn rename(&self, key: &str, from: &str, to: &str) {
        let property = self.0.object_value().and_then(|root| root.object_value(key)?.get(from));
        if let Some(ObjectPropName::String(name)) = property.and_then(|property| property.name()) {
            name.set_raw_value(Value::from(to).to_string());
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

fn names(object: &CstObject) -> impl Iterator<Item = String> + use<> {
    object.properties().into_iter().filter_map(|property| property.decoded_name())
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
    if property.value().is_some_and(|node| holds(&node, wanted)) {
        return;
    }
    match (wanted, property.object_value(), property.array_value()) {
        (Value::Object(wanted), Some(object), _) => update_object(&object, wanted),
        (Value::Array(wanted), _, Some(array)) => update_array(&array, wanted),
        _ => property.set_value(input(wanted)),
    }
}

/// Elements that stay keep their place, and so their comments.
fn update_array(array: &CstArray, wanted: &[Value]) {
    let mut next = 0;
    for element in array.elements() {
        let Some(skipped) = wanted[next..].iter().position(|value| holds(&element, value)) else {
            element.remove();
            continue;
        };
        for (index, value) in wanted.iter().enumerate().skip(next).take(skipped) {
            array.insert(index, input(value));
        }
        next += skipped + 1;
    }
    for value in &wanted[next..] {
        array.append(input(value));
    }
}

fn holds(node: &CstNode, value: &Value) -> bool {
    node.to_serde_value().as_ref() == Some(value)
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
