//! Says what is wrong with a value in plain words. The words come from the schema and never repeat the value.

use jsonschema::error::{TypeKind, ValidationErrorKind as Broken};
use jsonschema::{JsonType, ValidationError};
use serde_json::Value;

use crate::entry::{DATE_EXAMPLE, DATE_TIME_EXAMPLE, PICK_AN_OPTION};
use crate::json::plain;
use crate::schema::WRITTEN_PATTERN;
use crate::text::{counted, excerpt, listed, quoted};

pub(crate) const NOT_AN_OBJECT: &str = "The answer must be a JSON object";
pub(crate) const UNKNOWN_KEY: &str = "There is no such field";
const MISSING: &str = "This is required";
const LISTED_VALUES: usize = 6;

pub(crate) struct Problem {
    /// The keys and indexes that lead to the part at fault.
    pub(crate) path: Vec<String>,
    pub(crate) advice: Advice,
}

pub(crate) enum Advice {
    Words(String),
    /// A limit on a list's length, such as "at most" 2. A choice and a list word it differently.
    Length(&'static str, u64),
    /// The values that would do. A choice shows them itself.
    OneOf(String),
}

impl Problem {
    pub(crate) fn whole(words: String) -> Self {
        Self { path: Vec::new(), advice: Advice::Words(words) }
    }

    pub(crate) fn at(path: &[String], words: impl Into<String>) -> Self {
        Self { path: path.to_vec(), advice: Advice::Words(words.into()) }
    }

    /// For a value that was picked and not typed.
    pub(crate) fn sentence_for_choice(&self) -> String {
        match &self.advice {
            Advice::Words(words) => words.clone(),
            Advice::Length(side, count) => format!("Pick {side} {count}"),
            Advice::OneOf(_) => PICK_AN_OPTION.to_owned(),
        }
    }

    /// `value` is what `path` starts from.
    pub(crate) fn sentence(&self, value: &Value) -> String {
        let advice = match &self.advice {
            Advice::Words(words) => words.clone(),
            Advice::Length(side, count) => format!("Give {side} {}", counted(*count, "item")),
            Advice::OneOf(values) => format!("Enter {values}"),
        };
        if self.path.is_empty() {
            return advice;
        }
        let mut part = value;
        let steps = self.path.iter().map(|step| match step.parse::<usize>() {
            Ok(index) if part.is_array() => {
                part = &part[index];
                format!("Item {}", index + 1)
            }
            _ => {
                part = &part[step];
                quoted(step)
            }
        });
        format!("{}: {advice}", steps.collect::<Vec<_>>().join(" › "))
    }
}

pub(crate) fn explain(error: &ValidationError<'_>, schema: &Value) -> Vec<Problem> {
    let pointer = error.instance_path().as_str();
    let path: Vec<_> = pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
    let at_key = |key: String, words: &str| Problem {
        path: path.iter().cloned().chain([key]).collect(),
        advice: Advice::Words(words.to_owned()),
    };
    let advice = match error.kind() {
        Broken::Required { property } => return vec![at_key(plain(property), MISSING)],
        Broken::AdditionalProperties { unexpected } | Broken::UnevaluatedProperties { unexpected } => {
            return unexpected.iter().map(|key| at_key(key.clone(), UNKNOWN_KEY)).collect();
        }
        Broken::AnyOf { context } | Broken::OneOfNotValid { context } => match nearest_branch(context, pointer) {
            Ok(errors) => return errors.iter().flat_map(|error| explain(error, schema)).collect(),
            Err(advice) => advice,
        },
        Broken::MinItems { limit } => Advice::Length("at least", *limit),
        Broken::MaxItems { limit } => Advice::Length("at most", *limit),
        Broken::AdditionalItems { limit } => Advice::Length("at most", *limit as u64),
        Broken::Constant { expected_value } if **expected_value == true && path.is_empty() => {
            Advice::Words("Answer yes to continue".to_owned())
        }
        Broken::Constant { expected_value } => Advice::OneOf(excerpt(&expected_value.to_string())),
        Broken::Enum { options } => Advice::OneOf(some_of(options.as_array().map_or(&[], Vec::as_slice))),
        Broken::Custom { keyword, message } if keyword == "enum" => Advice::OneOf(message.clone()),
        Broken::Pattern { pattern } => {
            let keyword = error.schema_path().as_str().strip_suffix("pattern");
            let written = keyword.and_then(|parent| schema.pointer(&format!("{parent}{WRITTEN_PATTERN}"))?.as_str());
            let format = keyword.and_then(|parent| schema.pointer(&format!("{parent}format"))?.as_str());
            Advice::Words(match format {
                // zod repeats each format as a pattern that nobody could read.
                Some(format) if pattern.len() > 80 => format_advice(format).to_owned(),
                _ => format!("Match the pattern {}", excerpt(written.unwrap_or(pattern))),
            })
        }
        other => Advice::Words(words(other)),
    };
    vec![Problem { path, advice }]
}

fn words(broken: &Broken) -> String {
    match broken {
        Broken::Type { kind } => enter_one_of(type_names(kind)),
        Broken::Format { format } => format_advice(format).to_owned(),
        Broken::MinLength { limit } => format!("Enter at least {}", counted(*limit, "character")),
        Broken::MaxLength { limit } => format!("Enter at most {}", counted(*limit, "character")),
        Broken::Custom { message, .. } => message.clone(),
        Broken::MinProperties { limit } => format!("Fill in at least {}", counted(*limit, "field")),
        Broken::MaxProperties { limit } => format!("Fill in at most {}", counted(*limit, "field")),
        Broken::Contains => "Include an item of the kind that is asked for".to_owned(),
        Broken::MinContains { limit } => format!("Include at least {limit} of the kind that is asked for"),
        Broken::MaxContains { limit } => format!("Include at most {limit} of the kind that is asked for"),
        Broken::UnevaluatedItems { .. } => "Remove the extra items".to_owned(),
        Broken::PropertyNames { .. } => "One of the names is not allowed".to_owned(),
        Broken::FalseSchema => "Leave this out".to_owned(),
        Broken::OneOfMultipleValid { .. } => "This fits several alternatives, and must fit only one".to_owned(),
        Broken::BacktrackLimitExceeded { .. } => "This takes too long to match against the pattern".to_owned(),
        _ => "This value is not allowed".to_owned(),
    }
}

fn format_advice(format: &str) -> &'static str {
    match format {
        "email" => "Enter an address like name@example.com",
        "date" => DATE_EXAMPLE,
        "date-time" => DATE_TIME_EXAMPLE,
        _ => "Enter a full address like https://example.com",
    }
}

/// The errors of the branch that the value was most likely meant for, or else words for the whole union.
fn nearest_branch<'e>(
    branches: &'e [Vec<ValidationError<'static>>],
    pointer: &str,
) -> Result<&'e [ValidationError<'static>], Advice> {
    let wrong_type = |errors: &[ValidationError<'_>]| {
        errors.iter().find_map(|error| match error.kind() {
            Broken::Type { kind } if error.instance_path().as_str() == pointer => Some(type_names(kind)),
            _ => None,
        })
    };
    let candidates: Vec<_> = branches.iter().filter(|errors| wrong_type(errors).is_none()).collect();
    let only_missing = |errors: &&Vec<ValidationError<'_>>| match errors.as_slice() {
        [error] if error.instance_path().as_str() == pointer => match error.kind() {
            Broken::Required { property } => Some(quoted(&plain(property))),
            _ => None,
        },
        _ => None,
    };
    if let Some(mut names) = candidates.iter().map(only_missing).collect::<Option<Vec<_>>>() {
        names.dedup();
        if (2..=LISTED_VALUES).contains(&names.len()) {
            return Err(Advice::Words(format!("Fill in {}", listed(&names, "or"))));
        }
    }
    // A wrong constant is usually the tag of another branch.
    let is_tag = |error: &&ValidationError<'_>| matches!(error.kind().keyword(), "const" | "enum");
    let nearest = candidates.into_iter().min_by_key(|errors| (errors.iter().filter(is_tag).count(), errors.len()));
    let types = || branches.iter().filter_map(|errors| wrong_type(errors)).flatten().collect();
    nearest.map(Vec::as_slice).ok_or_else(|| Advice::Words(enter_one_of(types())))
}

fn type_names(kind: &TypeKind) -> Vec<&'static str> {
    let name = |kind: JsonType| match kind {
        JsonType::String => "text",
        JsonType::Integer => "a whole number",
        JsonType::Number => "a number",
        JsonType::Boolean => "true or false",
        JsonType::Array => "a list",
        JsonType::Object => "an object",
        JsonType::Null => "null",
    };
    match kind {
        TypeKind::Single(kind) => vec![name(*kind)],
        TypeKind::Multiple(kinds) => kinds.iter().map(name).collect(),
    }
}

fn enter_one_of(mut types: Vec<&str>) -> String {
    types.sort_unstable();
    types.dedup();
    // Null is how a schema says "optional", which is no help to someone who typed the wrong thing.
    if types.len() > 1 {
        types.retain(|name| *name != "null");
    }
    format!("Enter {}", listed(&types.into_iter().map(str::to_owned).collect::<Vec<_>>(), "or"))
}

pub(crate) fn some_of(values: &[Value]) -> String {
    let mut words: Vec<_> = values.iter().take(LISTED_VALUES).map(|value| excerpt(&value.to_string())).collect();
    if values.len() > LISTED_VALUES {
        words.push("another listed value".to_owned());
    }
    if words.is_empty() { "nothing here".to_owned() } else { listed(&words, "or") }
}
