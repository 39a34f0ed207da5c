//! What a tool is: a function from the call so far to a question or a result. It knows nothing of protocol eras.

use rmcp::model::{CallToolResult, ContentBlock, TextContent};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tokio::sync::watch;

use crate::calendar::Consent;
use crate::world::World;

pub(crate) struct Tool {
    /// The MCP tool object.
    pub(crate) describe: fn() -> Value,
    pub(crate) step: fn(&Call) -> Result<Step, ToolError>,
}

/// The text of a result that is marked as an error.
pub(crate) struct ToolError(pub(crate) String);

impl<T: Into<String>> From<T> for ToolError {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

pub(crate) struct Call<'a> {
    pub(crate) world: &'a World,
    pub(crate) arguments: &'a Map<String, Value>,
    /// The answer to the last question. `None` on the first step.
    pub(crate) answer: Option<Answer>,
    /// What the last question was to remember, or null. In the 2026 era it passes through the client, so it must
    /// hold no secret and grant nothing.
    pub(crate) memo: Value,
}

impl Call<'_> {
    pub(crate) fn argument<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, ToolError> {
        member(self.arguments, name)
    }
}

pub(crate) enum Answer {
    Accept(Content),
    Decline,
    Cancel,
}

impl Answer {
    /// Reads an `ElicitResult`.
    pub(crate) fn read(result: &Value) -> Result<Self, ToolError> {
        match result["action"].as_str() {
            Some("accept") => Ok(Self::Accept(Content(result["content"].as_object().cloned().unwrap_or_default()))),
            Some("decline") => Ok(Self::Decline),
            Some("cancel") => Ok(Self::Cancel),
            _ => Err("The answer's action is not accept, decline or cancel.".into()),
        }
    }
}

pub(crate) struct Content(pub(crate) Map<String, Value>);

impl Content {
    pub(crate) fn field<T: DeserializeOwned>(&self, name: &str) -> Result<T, ToolError> {
        member(&self.0, name)?.ok_or_else(|| format!("The answer has no `{name}`.").into())
    }
}

/// The error names the member and never quotes its value, which may be a secret.
pub(crate) fn member<T: DeserializeOwned>(object: &Map<String, Value>, name: &str) -> Result<Option<T>, ToolError> {
    let value = object.get(name).filter(|value| !value.is_null());
    value.map(T::deserialize).transpose().map_err(|_| format!("The value of `{name}` does not fit its schema.").into())
}

pub(crate) enum Step {
    Ask(Question),
    Done(CallToolResult),
}

pub(crate) struct Question {
    /// The params of `elicitation/create`.
    pub(crate) params: Value,
    pub(crate) memo: Value,
    /// For a link, what the person has said on its page.
    pub(crate) page: Option<watch::Receiver<Consent>>,
}

impl Question {
    pub(crate) fn form(message: &str, properties: Value, required: &[&str]) -> Self {
        let schema = json!({ "type": "object", "properties": properties, "required": required });
        let params = json!({ "mode": "form", "message": message, "requestedSchema": schema });
        Self { params, memo: Value::Null, page: None }
    }

    pub(crate) fn link(message: &str, url: &str, page: watch::Receiver<Consent>) -> Self {
        Self { params: json!({ "mode": "url", "message": message, "url": url }), memo: Value::Null, page: Some(page) }
    }

    pub(crate) fn without_schema(message: &str) -> Self {
        Self { params: json!({ "mode": "form", "message": message }), memo: Value::Null, page: None }
    }

    pub(crate) fn with_meta(mut self, meta: Value) -> Self {
        self.params["_meta"] = meta;
        self
    }

    pub(crate) fn remembering(self, memo: Value) -> Self {
        Self { memo, ..self }
    }
}

impl Step {
    pub(crate) fn done(markdown: impl Into<String>, structured: Value) -> Self {
        let meta = Map::from_iter([("mimeType".to_owned(), json!("text/markdown"))]);
        let text = TextContent::new(markdown).with_meta(meta.into());
        let mut result = CallToolResult::success(vec![ContentBlock::Text(text)]);
        result.structured_content = Some(structured);
        Self::Done(result)
    }

    /// Saying no is the person's right, so it is a result and no error. `consequence` says what was left undone.
    pub(crate) fn unanswered(answer: &Answer, consequence: &str) -> Self {
        let status = if matches!(answer, Answer::Decline) { "declined" } else { "cancelled" };
        Self::done(format!("You {status}, so {consequence}."), json!({ "status": status }))
    }
}

/// The options of a titled choice, from values and titles.
pub(crate) fn titled<'a>(options: impl IntoIterator<Item = (&'a str, &'a str)>) -> Value {
    options.into_iter().map(|(value, title)| json!({ "const": value, "title": title })).collect()
}

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
