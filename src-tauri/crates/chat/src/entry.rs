//! What a conversation is made of. These types are stored, so a change to them needs a migration of `chat.db`.

use genai::chat::ContentPart;
use midcall_host::api::{CallId, QuestionId};
use midcall_host::bulk;
use midcall_host::review::declined_sentence;
use midcall_host::text::shorten;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::json::{Json, items, new_id, text_of};

/// In characters. One result must not fill a model's whole context.
const LONGEST_TOLD_RESULT: usize = 100_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Entry {
    User {
        id: String,
        text: String,
    },
    /// The calls that it asked for follow it.
    Reply(Reply),
    Call(Box<Call>),
    /// An agent's own. Its answer is not kept.
    Question {
        message: String,
        outcome: Option<String>,
        #[serde(skip)]
        waiting: Option<QuestionId>,
    },
    State(Json),
    Note {
        text: String,
        is_failure: bool,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub(crate) id: String,
    pub(crate) text: String,
    pub(crate) reasoning: String,
    /// Masking would break a signature, so these last only until Midcall quits.
    #[serde(skip)]
    pub(crate) signed: Option<Signed>,
}

/// A reply as its API wants it back, with the signatures of its reasoning.
#[derive(Clone)]
pub(crate) struct Signed {
    /// The address and the model that it is good for.
    pub(crate) by: String,
    pub(crate) parts: Vec<ContentPart>,
    pub(crate) of_first_call: Option<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) id: String,
    /// As the model or agent knows the tool.
    pub(crate) name: String,
    /// As it asked for them. They may be no object.
    pub(crate) arguments: Json,
    /// `None` unless it is a tool of Midcall's.
    pub(crate) tool: Option<Tool>,
    pub(crate) edits: Option<Edits>,
    /// The arguments that the tool's schema says are secrets.
    pub(crate) secret_names: Vec<String>,
    pub(crate) asked: Vec<String>,
    pub(crate) stage: Stage,
    /// An agent's id for the message that holds the result.
    pub(crate) result_id: Option<String>,
    /// What the tool's page has asked the model to know.
    #[serde(skip)]
    pub(crate) context: String,
    /// The model only wrote it out as its reply, and may not have meant it to run.
    #[serde(skip)]
    pub(crate) was_written: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub(crate) server: String,
    pub(crate) name: String,
    pub(crate) title: String,
    /// Stands for the server's command, folder or URL, once the call has ended.
    pub(crate) identity: Option<String>,
}

/// What the person changed in a review.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Edits {
    pub(crate) arguments: Json,
    /// For the model. It holds no secret.
    pub(crate) sentence: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Stage {
    Queued,
    /// An agent asks whether it may run it.
    Waiting {
        #[serde(skip)]
        call: Option<CallId>,
    },
    Running {
        #[serde(skip)]
        call: Option<CallId>,
    },
    /// An MCP result.
    Done(#[serde(deserialize_with = "crate::json::result")] Json),
    Failed(String),
    NotRun(String),
    Declined(Option<String>),
    Unfinished,
}

impl Entry {
    pub(crate) fn user(text: String) -> Self {
        Self::User { id: new_id(), text }
    }

    pub(crate) fn reply(id: String) -> Self {
        Self::Reply(Reply { id, ..Reply::default() })
    }

    pub(crate) fn as_call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    pub(crate) fn is_user(&self) -> bool {
        matches!(self, Self::User { .. })
    }

    /// Its turn is over, so nothing in it waits any more. True if that changed it.
    pub(crate) fn close(&mut self) -> bool {
        match self {
            Self::Call(call) if matches!(call.stage, Stage::Queued | Stage::Waiting { .. }) => {
                call.stage = Stage::NotRun("The turn ended before it could run.".to_owned());
            }
            Self::Call(call) if matches!(call.stage, Stage::Running { .. }) => call.stage = Stage::Unfinished,
            Self::Question { outcome: outcome @ None, waiting, .. } => {
                (*outcome, *waiting) = (Some("Not answered".to_owned()), None);
            }
            _ => return false,
        }
        true
    }
}

impl Call {
    pub(crate) fn new(id: String, name: String, arguments: Value) -> Self {
        let (tool, edits, secret_names, asked, result_id, context, was_written) = Default::default();
        let (arguments, stage) = (Json(arguments), Stage::Queued);
        Self { id, name, arguments, tool, edits, secret_names, asked, stage, result_id, context, was_written }
    }

    pub(crate) fn has_ended(&self) -> bool {
        !matches!(self.stage, Stage::Queued | Stage::Waiting { .. } | Stage::Running { .. })
    }

    /// Whether the tool may have run, or the person has decided about it.
    pub(crate) fn may_have_mattered(&self) -> bool {
        !matches!(self.stage, Stage::NotRun(_))
    }

    pub(crate) fn sent_arguments(&self) -> &Value {
        &self.edits.as_ref().map_or(&self.arguments, |edits| &edits.arguments).0
    }

    /// Every API refuses a history whose arguments are no object.
    pub(crate) fn arguments_for_history(&self) -> Value {
        if self.arguments.0.is_object() { self.arguments.0.clone() } else { json!({}) }
    }

    /// What the model hears of how it went.
    pub(crate) fn told(&self) -> String {
        let outcome = match &self.stage {
            Stage::Done(result) if result.0["isError"] == true => {
                format!("The tool reported an error: {}", result_text(&result.0))
            }
            Stage::Done(result) => result_text(&result.0),
            Stage::Failed(cause) => format!("The call failed: {cause}"),
            Stage::NotRun(reason) => format!("The tool did not run. {reason}"),
            Stage::Declined(note) => declined_sentence(note.as_deref()),
            Stage::Queued | Stage::Waiting { .. } | Stage::Running { .. } | Stage::Unfinished => {
                "The call was stopped before its result came. It may have run, so ask the user before you repeat it."
                    .to_owned()
            }
        };
        let mut parts = vec![outcome];
        parts.extend(self.edits.iter().map(|edits| edits.sentence.clone()));
        if !self.context.is_empty() {
            parts.push(format!("The tool's page adds: {}", self.context));
        }
        parts.join("\n\n")
    }
}

pub(crate) fn text_result(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

fn whole_text(result: &Value) -> String {
    let mut parts: Vec<String> = items(&result["content"]).iter().map(block_text).collect();
    let structure = &result["structuredContent"];
    if !structure.is_null() && !parts.iter().any(|part| bulk::repeats(part, structure)) {
        parts.push(bulk::to_text(structure));
    }
    parts.join("\n\n")
}

pub(crate) fn is_too_long_to_tell(result: &Value) -> bool {
    whole_text(result).chars().nth(LONGEST_TOLD_RESULT).is_some()
}

/// A tool's result is only text to a model's API.
pub(crate) fn result_text(result: &Value) -> String {
    let whole = whole_text(result);
    match whole.chars().count() {
        0 => "The result is empty.".to_owned(),
        1..=LONGEST_TOLD_RESULT => whole,
        length => format!(
            "{}\n\nOnly the first {LONGEST_TOLD_RESULT} of the result's {length} characters are given here.",
            shorten(&whole, LONGEST_TOLD_RESULT)
        ),
    }
}

fn block_text(block: &Value) -> String {
    match (block["type"].as_str(), block["text"].as_str().or(block["resource"]["text"].as_str())) {
        (_, Some(text)) => text.to_owned(),
        (Some(kind @ ("image" | "audio")), _) => {
            format!("[The user was shown {kind} data, which you cannot be given.]")
        }
        (Some("resource"), _) => format!("[The file {}, which is no text.]", text_of(&block["resource"]["uri"])),
        _ => block.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_structure_is_told_once_and_a_picture_never() {
        let text = |text: &str| json!({ "type": "text", "text": text });
        for (result, told) in [
            (json!({ "content": [text("{ \"n\": 1 }")], "structuredContent": { "n": 1 } }), "{ \"n\": 1 }"),
            (json!({ "content": [text("ok")], "structuredContent": { "result": "ok" } }), "ok"),
            (json!({ "content": [text("Filed")], "structuredContent": { "n": 1 } }), "Filed\n\n{\"n\":1}"),
            (json!({ "content": [] }), "The result is empty."),
            (
                json!({ "content": [{ "type": "image", "data": "AAAA" }] }),
                "[The user was shown image data, which you cannot be given.]",
            ),
        ] {
            assert_eq!(result_text(&result), told);
        }
    }

    /// One that no longer parsed would have the whole of `chat.db` set aside as damaged.
    #[test]
    fn every_kind_of_entry_in_version_1_is_read_and_written_the_same() {
        let stages = [
            r#""Queued""#,
            r#"{"Waiting":{}}"#,
            r#"{"Running":{}}"#,
            r#"{"Done":"{\"content\":[]}"}"#,
            r#"{"Failed":"a"}"#,
            r#"{"NotRun":"a"}"#,
            r#"{"Declined":null}"#,
            r#""Unfinished""#,
        ];
        let calls = stages.map(|stage| {
            let start = r#"{"Call":{"id":"a","name":"s__t","arguments":"{}","#;
            let tool = r#""tool":{"server":"s","name":"t","title":"T","identity":"a"},"#;
            let middle = r#""edits":{"arguments":"{}","sentence":"a"},"secret_names":["a"],"asked":["a"]"#;
            format!(r#"{start}{tool}{middle},"stage":{stage},"result_id":null}}}}"#)
        });
        let others = [
            r#"{"User":{"id":"a","text":"b"}}"#,
            r#"{"Reply":{"id":"a","text":"b","reasoning":"c"}}"#,
            r#"{"Question":{"message":"a","outcome":"Answered"}}"#,
            r#"{"State":"{}"}"#,
            r#"{"Note":{"text":"a","is_failure":true}}"#,
        ];
        for stored in calls.iter().map(String::as_str).chain(others) {
            assert_eq!(serde_json::to_string(&serde_json::from_str::<Entry>(stored).unwrap()).unwrap(), stored);
        }
    }

    #[test]
    fn a_long_result_says_that_it_was_cut() {
        let told = result_text(&text_result(&"é".repeat(LONGEST_TOLD_RESULT + 1)));
        assert!(told.ends_with("é…\n\nOnly the first 100000 of the result's 100001 characters are given here."));
    }

    #[test]
    fn the_deepest_arguments_are_read_back_with_their_digits() {
        let text = format!("{}123456789012345678901234567890{}", "[".repeat(127), "]".repeat(127));
        let call = Call::new("a".into(), "b".into(), serde_json::from_str(&text).unwrap());
        let stored = serde_json::to_string(&Entry::Call(Box::new(call))).unwrap();
        let read: Entry = serde_json::from_str(&stored).unwrap();
        assert_eq!(read.as_call().unwrap().arguments.0.to_string(), text);
    }
}
