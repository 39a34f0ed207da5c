//! Questions as watchers see them.

use std::sync::Arc;

use midcall_form::{Draft, FormModel, LinkModel};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CallId, Protocol, QuestionClient, SignInStage};

pub type QuestionId = u64;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuestionView {
    pub id: QuestionId,
    pub server: String,
    /// The call that asks, and its tool's title. Over stdio, a 2025 server with several calls running leaves it unknown.
    pub call: Option<CallId>,
    pub tool: Option<String>,
    pub client: Option<QuestionClient>,
    pub message: Arc<str>,
    pub asked_at: u64,
    /// Why an earlier answer to this question did not reach the server. That answer is in the draft.
    pub undelivered: Option<String>,
    pub body: QuestionBody,
    pub panel: Option<super::PanelState>,
    /// Only a server's form has it, and only while memory is on for that server.
    pub memory: Option<Arc<super::Recall>>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum QuestionBody {
    /// Midcall's own question. `Open` starts a sign-in at `link` that asks for `scopes`, or tries again.
    SignIn {
        link: LinkModel,
        scopes: Vec<String>,
        stage: SignInStage,
    },
    Form {
        form: Arc<FormModel>,
        draft: Draft,
    },
    /// Midcall's own: a client's call, before it runs. Each `initial` is what was proposed, and `Submit` runs it. The
    /// first `leading` fields ask for attention.
    Review {
        form: Arc<FormModel>,
        draft: Draft,
        leading: usize,
    },
    /// Midcall's own: a client's call failed for want of the other era. `Continue` switches and runs it again.
    SwitchProtocol {
        to: Protocol,
    },
    /// Asks for consent until `opened`, then waits for the person to finish on the page.
    Link {
        link: LinkModel,
        opened: bool,
    },
    /// Has no schema, so without its panel it can only be declined or cancelled.
    MissingPanel {
        handler_type: String,
        /// An answer did not reach the server. `Continue` sends it again.
        unsent: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EndedQuestion {
    pub id: QuestionId,
    pub server: String,
    pub tool: Option<String>,
    /// The start of the message.
    pub summary: String,
    pub ended_at: u64,
    pub outcome: Outcome,
    pub answered_by: super::AnsweredBy,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Outcome {
    Accepted,
    Declined,
    Cancelled,
    /// The asker went away before an answer.
    Withdrawn {
        reason: String,
    },
    /// The request was unusable, so it was never shown.
    Refused {
        reason: String,
    },
    /// The answer did not reach the server. The question comes back under a new id.
    Undelivered {
        reason: String,
    },
}
