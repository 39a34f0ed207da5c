//! Finds the features that `hosts.json` has facts about.
//!
//! It looks at the schema as it was written, since other hosts follow no `$ref` or `allOf`. Each test is as narrow as
//! its facts: a feature must not be found where they were not shown to hold.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use crate::flaw::Cause;
use crate::json::{Object, Types, entries, list};
use crate::schema::ASSERTED_FORMATS;
use crate::subset::{extra_field_keywords, extra_root_keywords, has_text_options, is_choice_item};

const OPTION_KEYWORDS: [&str; 3] = ["enum", "oneOf", "anyOf"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Feature {
    ObjectField,
    FreeList,
    OddList,
    Union,
    TypeList,
    Reference,
    NoType,
    NumberChoice,
    OddChoice,
    ExtraKeyword,
    UnknownFormat,
    NullDefault,
    MistypedDefault,
    UnlistedDefault,
    NullText,
    MultiSelect,
    ItemLimits,
    TitledOptions,
    TextDefault,
    OptionalBoolean,
    Pattern,
    PartialPattern,
    MinLength,
    MaxLength,
    Format,
    SchemaTitle,
    SchemaRule,
    NoSchemaType,
    NoProperties,
    FieldOrder,
    NumericNames,
    NoMessage,
    PanelOnly,
    Link,
    LinkWithoutId,
    InputRequired,
}

impl Feature {
    /// The finding that Midcall itself has for this feature.
    pub(super) fn cause(self) -> Option<Cause> {
        Some(match self {
            Self::ObjectField | Self::FreeList | Self::OddList | Self::Union | Self::TypeList => Cause::Shape,
            Self::Reference | Self::NoType | Self::NumberChoice | Self::OddChoice | Self::ExtraKeyword => Cause::Shape,
            Self::UnknownFormat => Cause::Format,
            Self::NullDefault => Cause::NullDefault,
            Self::MistypedDefault | Self::UnlistedDefault => Cause::InvalidDefault,
            Self::SchemaRule => Cause::SchemaKeywords,
            Self::NoSchemaType => Cause::SchemaType,
            Self::NoProperties => Cause::NoProperties,
            Self::NoMessage => Cause::NoMessage,
            Self::PanelOnly => Cause::PanelOnly,
            _ => return None,
        })
    }
}

/// Each feature of a question's params, with its field, or `None` for the whole.
pub(super) fn features_of(params: &Value) -> Vec<(Option<&str>, Feature)> {
    let is_link = params["mode"] == "url";
    let has_panel = params["_meta"]["handlerType"].is_string() || params["handlerType"].is_string();
    let mut whole = those([
        (Feature::NoMessage, params.is_object() && !params["message"].is_string()),
        (Feature::Link, is_link && params["url"].is_string()),
        (Feature::LinkWithoutId, is_link && params.get("elicitationId").is_none()),
        (Feature::PanelOnly, !is_link && has_panel && params["requestedSchema"].is_null()),
    ]);
    let mut found = Vec::new();
    if let Some(root) = params["requestedSchema"].as_object().filter(|_| !is_link) {
        whole.extend(of_root(root));
        let required: HashSet<_> = list(root, "required").iter().filter_map(Value::as_str).collect();
        for (name, schema) in entries(root, "properties") {
            let mut features = of_field(schema);
            if schema["type"] == "boolean" && schema.get("default").is_none() && !required.contains(name.as_str()) {
                features.push(Feature::OptionalBoolean);
            }
            found.extend(features.into_iter().map(|feature| (Some(name.as_str()), feature)));
        }
    }
    found.extend(whole.into_iter().map(|feature| (None, feature)));
    found
}

fn those<const N: usize>(tests: [(Feature, bool); N]) -> Vec<Feature> {
    tests.into_iter().filter_map(|(feature, applies)| applies.then_some(feature)).collect()
}

fn of_root(root: &Object) -> Vec<Feature> {
    let names = || entries(root, "properties").map(|(name, _)| name);
    // JavaScript lists an object's array indexes first, in numeric order.
    let index = |name: &String| name.parse::<u32>().ok().filter(|index| index.to_string() == *name).unwrap_or(u32::MAX);
    let is_rule = |keyword: &&str| !matches!(*keyword, "additionalProperties" | "unevaluatedProperties");
    those([
        (Feature::SchemaTitle, ["title", "description"].iter().any(|key| root.get(*key).is_some_and(Value::is_string))),
        (Feature::SchemaRule, extra_root_keywords(root).iter().any(is_rule)),
        (Feature::NoSchemaType, !root.contains_key("type")),
        (Feature::NoProperties, !root.contains_key("properties")),
        (Feature::FieldOrder, !names().is_sorted()),
        (Feature::NumericNames, !names().map(index).is_sorted()),
    ])
}

fn of_field(written: &Value) -> Vec<Feature> {
    let shape = shape_of(written);
    let mut features = Vec::from_iter(shape);
    let Some(schema) = written.as_object() else { return features };
    let is_null = |keyword: &str| schema.get(keyword).is_some_and(Value::is_null);
    features.extend(those([
        (Feature::NullDefault, is_null("default")),
        (Feature::NullText, is_null("title") || is_null("description")),
    ]));
    if shape.is_some_and(|shape| shape != Feature::ExtraKeyword) {
        return features;
    }
    let default = &written["default"];
    // Other hosts take any number as an integer's default.
    let types = if written["type"] == "integer" { Some(Types::NUMBER) } else { Types::named(&written["type"]) };
    if !default.is_null() && types.is_some_and(|types| !types.contains(Types::of(default))) {
        features.push(Feature::MistypedDefault);
    }
    features.extend(match written["type"].as_str() {
        Some("array") => those([
            (Feature::MultiSelect, true),
            (Feature::ItemLimits, written["minItems"].as_u64() > Some(1) || written["maxItems"].is_u64()),
            (Feature::TitledOptions, written["items"]["anyOf"].is_array()),
        ]),
        Some("string") if has_options(written) => those([
            (Feature::TitledOptions, written["oneOf"].is_array() || written["enumNames"].is_array()),
            (Feature::UnlistedDefault, default.is_string() && options(schema).all(|option| option != default)),
        ]),
        Some("string") => of_text(written),
        _ => Vec::new(),
    });
    features
}

fn of_text(schema: &Value) -> Vec<Feature> {
    let (pattern, format) = (schema["pattern"].as_str().filter(|text| !text.is_empty()), schema["format"].as_str());
    let is_partial = |pattern: &str| !pattern.starts_with('^') || !pattern.ends_with('$');
    those([
        (Feature::UnknownFormat, format.is_some_and(|name| !ASSERTED_FORMATS.contains(&name))),
        (Feature::Format, format.is_some_and(|name| ASSERTED_FORMATS.contains(&name))),
        (Feature::TextDefault, schema["default"].as_str().is_some_and(|text| !text.is_empty())),
        (Feature::Pattern, pattern.is_some()),
        (Feature::PartialPattern, format.is_none() && pattern.is_some_and(is_partial)),
        (Feature::MinLength, schema["minLength"].as_u64() > Some(1)),
        (Feature::MaxLength, schema["maxLength"].is_u64()),
    ])
}

/// How the field leaves the specification's subset, if it does so in a way that other hosts were checked for.
pub(super) fn shape_of(written: &Value) -> Option<Feature> {
    let Some(schema) = written.as_object() else { return Some(Feature::NoType) };
    let items = written["items"].as_object();
    Some(match &written["type"] {
        Value::Array(_) => Feature::TypeList,
        Value::String(name) => match name.as_str() {
            "object" => Feature::ObjectField,
            "array" if items.is_some_and(is_choice_item) => return None,
            "array" if items.is_some() && !has_options(&written["items"]) => Feature::FreeList,
            "array" => Feature::OddList,
            "number" | "integer" if has_options(written) => Feature::NumberChoice,
            "string" if has_options(written) && !is_choice(schema) => Feature::OddChoice,
            "string" | "number" | "integer" | "boolean" => {
                // A choice that breaks the subset in some other way may still be drawn well.
                let is_plain = !has_options(written) && !extra_field_keywords(schema).is_empty();
                return is_plain.then_some(Feature::ExtraKeyword);
            }
            _ => Feature::NoType,
        },
        _ if schema.contains_key("$ref") => Feature::Reference,
        _ if schema.contains_key("anyOf") => Feature::Union,
        _ => Feature::NoType,
    })
}

fn has_options(schema: &Value) -> bool {
    OPTION_KEYWORDS.iter().any(|keyword| schema[keyword].is_array())
}

fn is_choice(schema: &Object) -> bool {
    match schema.get("enum").and_then(Value::as_array) {
        Some(values) => values.iter().all(Value::is_string),
        None => schema.get("oneOf").is_some_and(Value::is_array) && has_text_options(schema, "oneOf"),
    }
}

/// The values that a choice lists, however it lists them.
pub(super) fn options(schema: &Object) -> impl Iterator<Item = &Value> {
    let branches = list(schema, "oneOf").iter().chain(list(schema, "anyOf"));
    list(schema, "enum").iter().chain(branches.filter_map(|branch| branch.get("const")))
}
