//! A pasted request, tried without a server.

use midcall_form::{CheckedHost, FieldMessage, Finding, FormModel, LinkModel, Pitfall};
use serde::Serialize;
use ts_rs::TS;

pub type PlaygroundId = u64;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlaygroundView {
    /// Set for an `input_required` result.
    pub round: Option<PlaygroundRound>,
    pub questions: Vec<PlaygroundQuestion>,
    pub checked_hosts: Vec<CheckedHost>,
}

/// About an `input_required` result as a whole.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlaygroundRound {
    /// Midcall would fail the call, and ask none of its questions.
    pub is_refused: bool,
    pub findings: Vec<Finding>,
    pub elsewhere: Vec<Pitfall>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlaygroundQuestion {
    pub id: PlaygroundId,
    /// Its key in an `input_required` result.
    pub key: Option<String>,
    pub message: String,
    pub handler_type: Option<String>,
    pub body: PlaygroundBody,
    /// Those of `midcall check`. A refusal's reason comes first.
    pub findings: Vec<Finding>,
    pub elsewhere: Vec<Pitfall>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum PlaygroundBody {
    Form { form: FormModel },
    Link { link: LinkModel },
    Panel,
    Refused,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PlaygroundAnswer {
    /// The `ElicitResult` that the server would get, indented, with secrets masked. `None` while there are errors.
    pub result: Option<String>,
    pub errors: Vec<FieldMessage>,
}
