//! Picks the control for a clean schema, and the way to read what that control holds.

use midcall_credentials::is_secret_name;
use serde_json::Value;

use crate::Control;
use crate::entry::{Entry, TextReading};
use crate::json::{Types, entries, list, plain, walk};
use crate::options::{self, Options};
use crate::schema::{Facets, Purpose, WRITTEN_FORMAT};
use crate::text::excerpt;

const LONG_DEFAULT_CHARS: usize = 80;
const LONG_MAX_LENGTH: u64 = 256;
const MULTILINE_FORMATS: [&str; 9] =
    ["textarea", "multiline", "multi-line", "markdown", "html", "code", "json", "yaml", "sql"];
const NUMBER_KEYWORDS: [&str; 5] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const TEXT_KEYWORDS: [&str; 4] = ["minLength", "maxLength", "pattern", "format"];
/// A longer title is a sentence, which may mention a password without asking for one.
const SECRET_TITLE_WORDS: usize = 5;
const SKETCHED_PROPERTIES: usize = 8;
const SKETCHED_LEVELS: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub(crate) purpose: Purpose,
    /// Only then is null offered as an option.
    pub(crate) required: bool,
    pub(crate) secret: bool,
}

pub(crate) fn shape(facets: &Facets<'_>, setting: Setting) -> (Entry, Control) {
    let types = likely_types(facets);
    if let Some(listed) = options::listed(facets)
        && (types != Types::BOOLEAN || listed.iter().any(|option| option.title.is_some()))
    {
        let offered = if setting.required { facets.types() } else { facets.types() - Types::NULL };
        let (options, shown) = Options::new(listed, offered);
        return (Entry::Choice(options), Control::Choice { options: shown });
    }
    let shape = if types == Types::ARRAY { several(facets, setting) } else { primitive(facets, types, setting) };
    shape.unwrap_or_else(|| {
        let placeholder = example(facets).map(Value::to_string).or_else(|| sketch(facets, SKETCHED_LEVELS));
        (Entry::Json, Control::Json { placeholder: if setting.secret { None } else { placeholder } })
    })
}

/// Whether a property's schema, name or title says that it holds a secret.
pub(crate) fn looks_secret(name: &str, facets: &Facets<'_>) -> bool {
    let is_secret_title = |title: &str| title.split(' ').count() <= SECRET_TITLE_WORDS && is_secret_name(title);
    declares_secret(facets) || is_secret_name(name) || facets.text("title").is_some_and(is_secret_title)
}

/// Whether the schema itself says that it holds a secret.
pub(crate) fn declares_secret(facets: &Facets<'_>) -> bool {
    is_secret_format(facets.text(WRITTEN_FORMAT)) || facets.all("writeOnly").any(|flag| flag == true)
}

pub(crate) fn declares_secret_inside(schema: &Value) -> bool {
    walk(schema).any(|(_, part)| is_secret_format(part[WRITTEN_FORMAT].as_str()) || part["writeOnly"] == true)
}

fn is_secret_format(format: Option<&str>) -> bool {
    matches!(format, Some("password" | "secret"))
}

/// The types besides null. A schema that allows any is judged by its keywords and its default.
pub(crate) fn likely_types(facets: &Facets<'_>) -> Types {
    let types = facets.types() - Types::NULL;
    if types != Types::ANY - Types::NULL {
        types
    } else if facets.has_any(&["properties", "additionalProperties", "patternProperties", "required"]) {
        Types::OBJECT
    } else if facets.has_any(&["items", "prefixItems", "minItems", "maxItems"]) {
        Types::ARRAY
    } else if facets.has_any(&TEXT_KEYWORDS) {
        Types::STRING
    } else if facets.has_any(&NUMBER_KEYWORDS) {
        Types::NUMBER
    } else {
        match facets.get("default") {
            Some(Value::Number(_)) => Types::STRING.union(Types::NUMBER),
            Some(Value::String(_)) | None => Types::ANY,
            Some(other) => Types::of(other),
        }
    }
}

fn several(facets: &Facets<'_>, setting: Setting) -> Option<(Entry, Control)> {
    if facets.has_any(&["prefixItems"]) {
        return None;
    }
    let items = Facets::of(facets.get("items")?);
    if let Some(listed) = options::listed(&items) {
        let (options, shown) = Options::new(listed, items.types() - Types::NULL);
        return Some((Entry::MultiChoice(options), Control::MultiChoice { options: shown }));
    }
    let types = Some(likely_types(&items)).filter(|types| *types != Types::ANY)?;
    let (entry, control) =
        primitive(&items, types, Setting { secret: setting.secret || declares_secret(&items), ..setting })?;
    Some((Entry::List(Box::new(entry)), Control::List { item: Box::new(control) }))
}

fn primitive(facets: &Facets<'_>, types: Types, setting: Setting) -> Option<(Entry, Control)> {
    let format = facets.text("format");
    let entry = match types {
        Types::BOOLEAN => return Some((Entry::Boolean, Control::Boolean)),
        Types::STRING if format == Some("date") => return Some((Entry::Date, Control::Date)),
        Types::STRING if format == Some("date-time") => return Some((Entry::DateTime, Control::DateTime)),
        Types::INTEGER | Types::NUMBER => Entry::Number { integer: types == Types::INTEGER, masked: setting.secret },
        Types::STRING => Entry::Text(TextReading::Text),
        Types::ANY if facets.is_unreadable() || !facets.unions.is_empty() => return None,
        Types::ANY if setting.purpose == Purpose::Arguments => Entry::Text(TextReading::TextOrJson),
        Types::ANY => Entry::Text(TextReading::Text),
        _ if Types::STRING.union(Types::NUMBER).contains(types) => Entry::Text(TextReading::TextOrNumber),
        _ => return None,
    };
    let control = match entry {
        _ if setting.secret => Control::Secret,
        Entry::Number { integer, .. } => Control::Number { integer },
        _ => text_control(facets),
    };
    Some((entry, control))
}

fn text_control(facets: &Facets<'_>) -> Control {
    let format = facets.text(WRITTEN_FORMAT);
    let default = facets.get("default").and_then(Value::as_str).unwrap_or_default();
    let max_length = facets.all("maxLength").filter_map(Value::as_u64).min();
    let is_long = default.chars().nth(LONG_DEFAULT_CHARS).is_some()
        || max_length.is_some_and(|length| length > LONG_MAX_LENGTH)
        || facets.has_any(&["contentMediaType"]);
    let multiline =
        default.contains(['\n', '\r']) || format.map_or(is_long, |format| MULTILINE_FORMATS.contains(&format));
    let by_format = format.and_then(|format| match format {
        "email" => Some("name@example.com"),
        "uri" => Some("https://example.com"),
        _ => None,
    });
    let placeholder = example(facets).map(|example| excerpt(&plain(example))).or(by_format.map(str::to_owned));
    Control::Text { multiline, format: format.map(str::to_owned), placeholder }
}

fn example<'a>(facets: &Facets<'a>) -> Option<&'a Value> {
    facets.get("examples")?.get(0)
}

/// JSON of the expected shape, such as `{"x": 0, "y": 0}`.
fn sketch(facets: &Facets<'_>, levels: usize) -> Option<String> {
    let inner = |schema: &Value| sketch(&Facets::of(schema), levels - 1).unwrap_or_else(|| "…".to_owned());
    if let Some(value) = facets.get("const").or_else(|| facets.get("enum")?.get(0)) {
        return Some(excerpt(&value.to_string()));
    }
    if let Some(first) = facets.unions.first().and_then(|branches| branches.first()) {
        return sketch(&Facets::of(first), levels);
    }
    Some(match likely_types(facets) {
        Types::OBJECT | Types::ARRAY if levels == 0 => return None,
        Types::OBJECT => {
            let properties = facets.parts.iter().flat_map(|part| entries(part, "properties")).take(SKETCHED_PROPERTIES);
            let pairs: Vec<_> =
                properties.map(|(name, schema)| format!("\"{}\": {}", excerpt(name), inner(schema))).collect();
            format!("{{{}}}", pairs.join(", "))
        }
        Types::ARRAY => {
            let leading = facets.parts.iter().flat_map(|part| list(part, "prefixItems"));
            let items = leading.chain(facets.get("items").filter(|items| items.is_object()));
            format!("[{}]", items.take(SKETCHED_PROPERTIES).map(inner).collect::<Vec<_>>().join(", "))
        }
        Types::STRING => "\"\"".to_owned(),
        Types::INTEGER | Types::NUMBER => "0".to_owned(),
        Types::BOOLEAN => "false".to_owned(),
        _ => return None,
    })
}
