//! Works out what an author has given to `midcall check` or the playground.

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::params_in;
use crate::text::{excerpt, quoted};

const SCHEMA_KEYS: [&str; 7] = ["properties", "type", "$schema", "$ref", "allOf", "anyOf", "oneOf"];
/// With one of these, an object is a question's params whatever else it has.
const QUESTION_KEYS: [&str; 4] = ["requestedSchema", "mode", "handlerType", "params"];
const STAND_IN_MESSAGE: &str = "Your question's message goes here.";

#[derive(Debug, PartialEq)]
pub enum Document<'a> {
    /// The params of one `elicitation/create`. A schema alone is given a message.
    Question(Cow<'a, Value>),
    /// An `input_required` result.
    Round(&'a Value),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoQuestion {
    #[error("This is a {0} request. Give an elicitation/create, an input_required result or a schema.")]
    OtherRequest(String),
    #[error("This result asks nothing. One that asks has \"resultType\": \"input_required\".")]
    Finished,
    #[error("This is an error response. If it has links under data.elicitations, give one of those.")]
    ErrorResponse,
    #[error("This is a tool's definition. Give the question that the tool asks, or that question's schema.")]
    Tool,
    #[error("This has both {0} and {1}, so it could be a question or an input_required result. Keep only one.")]
    QuestionOrRound(String, String),
    #[error(
        "This has both \"message\" and {0}, so it could be a question or a schema. Put the schema under \
         \"requestedSchema\", or remove \"message\"."
    )]
    QuestionOrSchema(String),
}

impl<'a> Document<'a> {
    /// Whatever has no sign of being anything else is taken for params, so that reading it says what is missing.
    pub fn of(document: &'a Value) -> Result<Self, NoQuestion> {
        let first_of = |keys: &[&str]| keys.iter().find(|key| document.get(key).is_some()).map(|key| quoted(key));
        let has_panel = document["_meta"].get("handlerType").is_some();
        let question_key = first_of(&QUESTION_KEYS).or_else(|| has_panel.then(|| quoted("_meta")));
        let result = document.get("result").unwrap_or(document);
        if asks_for_input(result) {
            return match question_key.zip(first_of(&["result", "inputRequests", "resultType"])) {
                Some((question, round)) => Err(NoQuestion::QuestionOrRound(question, round)),
                None => Ok(Self::Round(result)),
            };
        }
        let params = params_in(document).map_err(|method| NoQuestion::OtherRequest(excerpt(method)))?;
        let has = |key: &str| document.get(key).is_some();
        match first_of(&SCHEMA_KEYS) {
            _ if question_key.is_some() || has("method") => Ok(Self::Question(Cow::Borrowed(params))),
            Some(schema_key) if has("message") => Err(NoQuestion::QuestionOrSchema(schema_key)),
            None if has("message") => Ok(Self::Question(Cow::Borrowed(params))),
            _ if has("inputSchema") => Err(NoQuestion::Tool),
            Some(_) => {
                Ok(Self::Question(Cow::Owned(json!({ "message": STAND_IN_MESSAGE, "requestedSchema": document }))))
            }
            None if has("error") => Err(NoQuestion::ErrorResponse),
            None if has("result") || has("resultType") || has("content") => Err(NoQuestion::Finished),
            None => Ok(Self::Question(Cow::Borrowed(params))),
        }
    }
}

/// A task that waits for input says so in its `status`.
fn asks_for_input(result: &Value) -> bool {
    match result["resultType"].as_str() {
        Some("input_required") => true,
        None | Some("") => result.get("inputRequests").is_some(),
        Some(_) => result["status"] == "input_required" && result.get("inputRequests").is_some(),
    }
}
