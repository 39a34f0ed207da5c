//! What each JSON Schema keyword holds, and how older spellings map to 2020-12.

use indexmap::IndexSet;
use serde_json::Value;

use crate::decimal::Decimal;
use crate::json::{Object, Types};

pub(crate) const ASSERTED_FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Text,
    Flag,
    Number,
    PositiveNumber,
    Count,
    Types,
    Names,
    List,
    Data,
    Schema,
    SchemaList,
    SchemaMap,
    /// For each property, a list of names or a schema.
    Dependencies,
}

/// `None` is a keyword that Midcall has no use for.
pub(super) fn holds(keyword: &str) -> Option<Holds> {
    Some(match keyword {
        "title" | "description" | "format" | "pattern" | "contentMediaType" | "$ref" | "$dynamicRef" => Holds::Text,
        "uniqueItems" | "writeOnly" | "nullable" => Holds::Flag,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => Holds::Number,
        "multipleOf" => Holds::PositiveNumber,
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" | "minContains"
        | "maxContains" => Holds::Count,
        "type" => Holds::Types,
        "required" => Holds::Names,
        "enum" | "enumNames" | "enumDescriptions" | "examples" => Holds::List,
        "const" | "default" => Holds::Data,
        "items"
        | "contains"
        | "additionalProperties"
        | "propertyNames"
        | "unevaluatedItems"
        | "unevaluatedProperties"
        | "not"
        | "if"
        | "then"
        | "else" => Holds::Schema,
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => Holds::SchemaList,
        "properties" | "patternProperties" => Holds::SchemaMap,
        "dependencies" | "dependentRequired" | "dependentSchemas" => Holds::Dependencies,
        _ => return None,
    })
}

/// Whether the keyword can make a value invalid, or else changes what is valid.
pub(crate) fn is_constraint(keyword: &str) -> bool {
    let describes = matches!(
        keyword,
        "title"
            | "description"
            | "default"
            | "examples"
            | "enumNames"
            | "enumDescriptions"
            | "writeOnly"
            | "contentMediaType"
    );
    !describes && holds(keyword).is_some()
}

/// Whether the keyword's schemas apply to the value itself, and not to its items or properties.
pub(super) fn applies_in_place(keyword: &str) -> bool {
    matches!(keyword, "allOf" | "anyOf" | "oneOf" | "not" | "if" | "then" | "else")
}

/// Such a keyword has the schemas beside it checked once more, so each one inside another doubles the work.
pub(super) fn nests_unevaluated(clean: &Object) -> bool {
    fn has_own(schema: &Object) -> bool {
        schema.keys().any(|keyword| keyword.starts_with("unevaluated"))
    }
    fn has_any(value: &Value) -> bool {
        match value {
            Value::Array(schemas) => schemas.iter().any(has_any),
            Value::Object(schema) => has_own(schema) || has_beside(schema),
            _ => false,
        }
    }
    fn has_beside(schema: &Object) -> bool {
        schema.iter().any(|(keyword, value)| match (keyword.as_str(), value) {
            ("dependentSchemas", Value::Object(schemas)) => schemas.values().any(has_any),
            _ => (applies_in_place(keyword) || keyword == "contains") && has_any(value),
        })
    }
    has_own(clean) && has_beside(clean)
}

/// The 2020-12 form of one keyword of `schema`, or `None` when another keyword absorbs it.
pub(super) fn modern<'a>(schema: &'a Object, keyword: &'a str, value: &'a Value) -> Option<(&'a str, &'a Value)> {
    let is_on = |flag: &str| schema.get(flag) == Some(&Value::Bool(true));
    let keyword = match keyword {
        "minimum" if is_on("exclusiveMinimum") => "exclusiveMinimum",
        "maximum" if is_on("exclusiveMaximum") => "exclusiveMaximum",
        "exclusiveMinimum" | "exclusiveMaximum" if value.is_boolean() => return None,
        "items" if value.is_array() => "prefixItems",
        "additionalItems" if schema.get("items").is_some_and(Value::is_array) => "items",
        _ => keyword,
    };
    Some((keyword, value))
}

impl Holds {
    /// What the keyword should have held, if `value` is not that.
    pub(super) fn mismatch(self, value: &Value) -> Option<&'static str> {
        let (fits, expected) = match self {
            Self::Text => (value.is_string(), "a string"),
            Self::Flag => (value.is_boolean(), "true or false"),
            Self::Number => (Decimal::within(value).is_some(), "a number"),
            Self::PositiveNumber => {
                (Decimal::within(value).is_some_and(|step| step.is_step()), "a number above 0, of at most 37 digits")
            }
            Self::Count => (count(value).is_some(), "a whole number, 0 or more"),
            Self::Types => (Types::named(value).is_some(), "a JSON Schema type, or a list of them"),
            Self::Names => {
                (value.as_array().is_some_and(|names| names.iter().all(Value::is_string)), "a list of names")
            }
            Self::List | Self::SchemaList => (value.is_array(), "a list"),
            Self::Data => (true, "a value"),
            Self::Schema => (value.is_object() || value.is_boolean(), "a schema"),
            Self::SchemaMap | Self::Dependencies => (value.is_object(), "an object"),
        };
        (!fits).then_some(expected)
    }

    /// What to do about a mismatch.
    pub(super) fn fix(self) -> &'static str {
        match self {
            Self::Text => "Write it as a string, in quotes, or remove it.",
            Self::Flag => "Write true or false, with no quotes, or remove it.",
            Self::Number | Self::PositiveNumber | Self::Count => "Write such a number, with no quotes, or remove it.",
            Self::Types => "Use \"string\", \"number\", \"integer\", \"boolean\" or \"array\".",
            Self::Names => "Remove it here, and list the field's name in the \"required\" beside \"properties\".",
            Self::List | Self::SchemaList => "Write it as a list, in square brackets, or remove it.",
            Self::Data | Self::Schema | Self::SchemaMap | Self::Dependencies => "Write it as an object, or remove it.",
        }
    }
}

pub(super) fn count(value: &Value) -> Option<u64> {
    let whole = || value.as_f64().filter(|float| *float >= 0.0 && float.fract() == 0.0);
    value.as_u64().or_else(|| whole().map(|float| float as u64))
}

/// The strings of a list, each once.
pub(super) fn distinct(names: &[Value]) -> Value {
    names.iter().filter_map(Value::as_str).collect::<IndexSet<_>>().into_iter().collect()
}

/// The one value that a branch of `oneOf` or `anyOf` allows, if it is a plain titled option.
pub(super) fn only_value(branch: &Value) -> Option<&Value> {
    let (mut only, mut types) = (None, Types::ANY);
    for (keyword, value) in branch.as_object()? {
        match (keyword.as_str(), value.as_array().map(Vec::as_slice)) {
            ("const", _) if only.is_none() => only = Some(value),
            ("enum", Some([item])) if only.is_none() => only = Some(item),
            ("type", _) => types = Types::named(value)?,
            (keyword, _) if is_constraint(keyword) => return None,
            _ => {}
        }
    }
    only.or((types == Types::NULL).then_some(&Value::Null)).filter(|value| types.contains(Types::of(value)))
}

/// Whether a branch allows nothing. zod 3 spells "optional" as a union with `{"not": {}}`.
pub(super) fn is_never(branch: &Value) -> bool {
    branch == false || branch["not"].as_object().is_some_and(Object::is_empty)
}
