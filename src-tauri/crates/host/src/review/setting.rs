//! An entry's `review` key: which of a client's calls stop for the person first.

use serde_json::{Map, Value, json};

use crate::api::{MarkedArgument, ReviewSetting};

pub(super) const EVERY_TOOL: &str = "*";

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum UnfitReview {
    #[error("\"review\" must be an object with a tool's name, or \"*\", for each key.")]
    NotAnObject,
    #[error("\"review\" has {1} for \"{0}\". Use true, false, or the arguments to show first.")]
    Tool(String, Value),
}

#[derive(Default, PartialEq)]
pub struct Reviews(Vec<(String, ReviewSetting)>);

impl Reviews {
    /// A key that cannot be read is an error, never "no review".
    pub fn of(entry: &Value) -> Result<Self, UnfitReview> {
        let read = |tool: &str, value: &Value| {
            let unfit = || UnfitReview::Tool(tool.to_owned(), value.clone());
            Ok((tool.to_owned(), parse(value).ok_or_else(unfit)?))
        };
        match &entry["review"] {
            Value::Null => Ok(Self(Vec::new())),
            all @ Value::Bool(_) => Ok(Self(vec![read(EVERY_TOOL, all)?])),
            Value::Object(tools) => {
                tools.iter().map(|(tool, value)| read(tool, value)).collect::<Result<_, _>>().map(Self)
            }
            _ => Err(UnfitReview::NotAnObject),
        }
    }

    pub(crate) fn setting(&self, tool: &str) -> ReviewSetting {
        self.0.iter().find(|(name, _)| name == tool).map_or(ReviewSetting::Default, |(_, setting)| setting.clone())
    }

    pub(crate) fn for_every_tool(&self) -> ReviewSetting {
        self.setting(EVERY_TOOL)
    }
}

fn parse(value: &Value) -> Option<ReviewSetting> {
    match value {
        Value::Bool(false) => Some(ReviewSetting::Never),
        Value::Bool(true) => Some(ReviewSetting::Always { first: Vec::new() }),
        Value::Array(items) => {
            let groups: Option<Vec<_>> = items.iter().map(marked).collect();
            Some(ReviewSetting::Always { first: groups?.concat() })
        }
        Value::Object(_) => Some(ReviewSetting::Always { first: marked(value)? }),
        _ => None,
    }
}

/// A name, or an object of names and their prompts.
fn marked(item: &Value) -> Option<Vec<MarkedArgument>> {
    if let Some(name) = item.as_str() {
        return Some(vec![MarkedArgument { name: name.to_owned(), prompt: None }]);
    }
    let with_prompt = |(name, prompt): (&String, &Value)| {
        let prompt = if prompt.is_null() || *prompt == true { "" } else { prompt.as_str()? };
        let prompt = if prompt.is_empty() { None } else { Some(prompt.to_owned()) };
        Some(MarkedArgument { name: name.clone(), prompt })
    };
    item.as_object()?.iter().map(with_prompt).collect()
}

pub(crate) fn set(entry: &mut Map<String, Value>, tool: &str, setting: &ReviewSetting) {
    let mut tools = match entry.get("review") {
        Some(Value::Object(tools)) => tools.clone(),
        Some(all @ Value::Bool(_)) => Map::from_iter([(EVERY_TOOL.to_owned(), all.clone())]),
        _ => Map::new(),
    };
    let written =
        |argument: &MarkedArgument| match argument.prompt.as_deref().filter(|prompt| !prompt.trim().is_empty()) {
            Some(prompt) => json!({ &argument.name: prompt }),
            None => json!(argument.name),
        };
    match setting {
        ReviewSetting::Default => tools.shift_remove(tool),
        ReviewSetting::Never => tools.insert(tool.to_owned(), json!(false)),
        ReviewSetting::Always { first } if first.is_empty() => tools.insert(tool.to_owned(), json!(true)),
        ReviewSetting::Always { first } => tools.insert(tool.to_owned(), first.iter().map(written).collect()),
    };
    if tools.is_empty() {
        entry.shift_remove("review");
    } else {
        entry.insert("review".to_owned(), tools.into());
    }
}
