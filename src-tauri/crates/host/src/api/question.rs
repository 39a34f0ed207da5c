//! Questions as watchers see them.

use std::sync::Arc;

use midcall_form::{Draft, FormModel, LinkModel};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CallId, Keep, Protocol, QuestionClient, ShownArgument, SignInStage};

pub type QuestionId = u64;

/// Counts up from 1 each time that a question comes back. An answer names it, so that a late duplicate sends nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Attempt(u32);

impl Default for Attempt {
    fn default() -> Self {
        Self(1)
    }
}

impl Attempt {
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuestionView {
    pub id: QuestionId,
    pub attempt: Attempt,
    pub server: String,
    /// The call that asks, its tool's title and its AI app, each only if it is known.
    pub call: Option<CallId>,
    pub tool: Option<String>,
    pub client: Option<QuestionClient>,
    pub arguments: Arc<Vec<ShownArgument>>,
    /// Several calls may be asking. `candidates` lists them, unless they are too many.
    pub is_call_unknown: bool,
    pub candidates: Vec<Candidate>,
    /// One of them has been stopped, and an answer could still make its tool act.
    pub may_be_stopped: bool,
    pub message: Arc<str>,
    pub asked_at: u64,
    /// Why the question does not start out empty.
    pub returned: Option<Returned>,
    pub restorable: Option<Restorable>,
    /// The server asks again for a page that the person has opened and moved on from.
    pub is_page_unfinished: bool,
    /// These two are as `PutOff` and `SetKeep` left them. As with an edit, no event follows those.
    pub put_off: bool,
    pub keep: Keep,
    pub body: QuestionBody,
    pub panel: Option<super::PanelState>,
    /// Only a server's form has it, and only while memory is on for that server.
    pub memory: Option<Arc<super::Recall>>,
    /// The fields under which other agents' memories may be quoted.
    pub quoted: Vec<usize>,
}

/// A call that may be the one that asks.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Candidate {
    pub call: CallId,
    pub title: String,
    pub arguments: Arc<Vec<ShownArgument>>,
    pub client: Option<QuestionClient>,
    pub stopped: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Accept,
    Decline,
    Cancel,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Returned {
    /// The question is as it was answered.
    NotSent { reason: String, action: Action },
    /// The same, but the answer may have arrived, so sending it again could run the tool twice.
    Unsure { reason: String, action: Action },
    /// It holds what was typed for an earlier call.
    Restored { may_have_arrived: bool },
}

/// What was typed into the same fields for another call. `RestoreDraft` takes it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Restorable {
    pub from: QuestionId,
    /// The start of that question's message.
    pub summary: String,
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
        /// As `SetDeclineNote` left it. Only `DeclineWithNote` sends a note, of at most `longest_note` characters.
        note: String,
        longest_note: usize,
        /// `StopReviewing` has switched this tool's reviews off, and `ResumeReviewing` can undo that.
        has_stopped_reviews: bool,
        terms: ReviewTerms,
        /// What an agent says of the call that it wants approved.
        remark: String,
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
    /// Has no schema, so without its panel it can only be declined or cancelled. `Continue` sends an answer that came back.
    MissingPanel {
        handler_type: String,
    },
}

/// What a review lets the person do besides Run and Decline. An agent's approval may allow less than all.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReviewTerms {
    pub takes_edits: bool,
    pub takes_note: bool,
    /// The tool's reviews can be switched off.
    pub can_stop: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EndedQuestion {
    pub id: QuestionId,
    pub attempt: Attempt,
    pub server: String,
    /// The call that asked, if that is known.
    pub call: Option<CallId>,
    pub tool: Option<String>,
    /// The start of the message.
    pub summary: String,
    pub ended_at: u64,
    pub outcome: Outcome,
    pub answered_by: super::AnsweredBy,
    /// What was entered is kept for when the question returns.
    pub has_draft: bool,
    /// Typed text was kept, which `ReadTypedText` gives.
    pub has_text: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Outcome {
    /// Midcall holds the answer, as it does until the rest of a round is answered.
    Answered,
    /// The answer has left, and the server has yet to show that it has it.
    Sent,
    /// These three say that the answer was received.
    Accepted,
    Declined,
    Cancelled,
    NotSent {
        reason: String,
    },
    /// The answer may have arrived, and the tool may have run.
    Unsure {
        reason: String,
    },
    /// The asker went away before an answer.
    Withdrawn {
        reason: String,
    },
    /// The request was unusable, so it was never shown.
    Refused {
        reason: String,
    },
}

impl Outcome {
    /// Whether it is the last word on its question.
    pub fn is_final(&self) -> bool {
        !matches!(self, Self::Answered | Self::Sent)
    }
}
