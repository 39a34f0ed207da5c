//! A pasted request, tried without a server.

use midcall_form::{FieldMessage, FormModel, LinkModel};
use serde::Serialize;
use ts_rs::TS;

pub type PlaygroundId = u64;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlaygroundView {
    pub id: PlaygroundId,
    pub message: String,
    pub handler_type: Option<String>,
    pub body: PlaygroundBody,
    /// Those of `midcall check`.
    pub findings: Vec<FieldMessage>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum PlaygroundBody {
    Form { form: FormModel },
    Link { link: LinkModel },
    Panel,
    Refused { reason: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PlaygroundAnswer {
    /// The `ElicitResult` that the server would get, indented, with secrets masked. `None` while there are errors.
    pub result: Option<String>,
    pub errors: Vec<FieldMessage>,
}
