//! The arguments of a tool, a prompt or a resource template, beyond their form: raw JSON, and completions.

use midcall_form::Draft;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::CallId;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ArgumentsRequest {
    /// Puts JSON text in the form's place.
    ShowJson { draft: Draft },
    /// Saves the text, and says what a server that checks it would find.
    EditJson { text: String },
    /// Goes back to the form, with the values of `text`. It fails where that would lose one.
    ShowForm { text: String },
    /// Goes back to the form as it was.
    DiscardJson,
    /// Starts a call, whether or not the arguments fit their schema.
    StartWithJson { text: String },
    /// Asks the server how this field could go on.
    Complete { field: usize, draft: Draft },
}

/// Requests that have a value to return use their own name here.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum ArgumentsReply {
    Done,
    ShowJson(String),
    EditJson(JsonCheck),
    StartWithJson(CallId),
    Complete(Completions),
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum JsonCheck {
    /// It cannot be sent.
    Unreadable { cause: String },
    /// It can be sent. `misfits` say where it breaks the schema.
    Readable { misfits: Vec<String>, secret: bool },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Completions {
    pub values: Vec<String>,
    /// Whether the server has others.
    pub more: bool,
}
