//! Calls as timelines. Secrets are masked in all of it, and JSON comes as text, so that no number is rounded.

use midcall_form::FieldMessage;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Outcome, Target};

pub type ActivityId = String;

#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default)]
pub struct ActivityFilter {
    /// Found in any case in names, and in messages and values while those are at hand.
    pub query: String,
    pub server: Option<String>,
    pub only: Option<ActivityOnly>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ActivityOnly {
    /// It failed, or the tool reported an error.
    Failures,
    WithQuestions,
    WithFindings,
    WithStandingAnswers,
    FromClients,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ActivityPage {
    /// The latest first.
    pub calls: Vec<ActivityRow>,
    /// More match than the limit let through.
    pub more: bool,
    /// Every server in the history, whatever the filter.
    pub servers: Vec<String>,
    /// Frames and values are written to disk too.
    pub keeps_values: bool,
    pub caps: HistoryCaps,
}

#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct HistoryCaps {
    pub days: u64,
    pub calls: u64,
    pub mebibytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ActivityRow {
    pub id: ActivityId,
    pub target: Target,
    pub title: String,
    pub started_by: Starter,
    pub started_at: u64,
    pub ended_at: Option<u64>,
    pub status: ActivityStatus,
    pub questions: usize,
    pub standing_answers: usize,
    pub findings: usize,
    /// The time for which some question, since ended, waited for its answer.
    pub waited_ms: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Starter {
    Window,
    CommandLine,
    /// The server's own page, in the window.
    App,
    Client {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        folder: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ActivityStatus {
    Running,
    Done,
    /// The result has `isError`.
    ToolError,
    Failed,
    Stopped,
    /// No end is recorded: the call runs in another process, or that process was killed.
    Unfinished,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    pub call: ActivityRow,
    pub steps: Vec<Step>,
    /// False once only the outline is left: no frames, stderr, messages or values.
    pub has_values: bool,
    /// How many frames, lines, values and steps were left out, for a call that outgrew its share of the buffer.
    pub left_out: usize,
    /// Other calls were running while the server printed, so its stderr may be theirs.
    pub shares_output: bool,
    /// The AI app's folder that the server ran in, and would run in again.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub folder: Option<String>,
    /// The same call as `midcall call …`, for a POSIX shell. Only a tool whose arguments are at hand has one.
    pub command: Option<String>,
    /// False when the arguments are gone, or were kept with a secret masked.
    pub can_run_again: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Step {
    pub at: u64,
    pub what: Happened,
    pub frames: Vec<Frame>,
    pub stderr: Vec<String>,
    pub findings: Vec<FieldMessage>,
}

/// Each optional text is `None` without [`Timeline::has_values`].
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Happened {
    Started {
        names: Vec<String>,
        arguments: Option<String>,
    },
    Question {
        kind: AskedKind,
        message: Option<String>,
        fields: Vec<String>,
        /// Several calls were running, and the server did not say which one asked.
        uncertain: bool,
        /// These three are `None` while it waits.
        outcome: Option<Outcome>,
        answered_by: Option<AnsweredBy>,
        waited_ms: Option<u64>,
        /// The `content` that was sent.
        answer: Option<String>,
        /// What the person changed in a review.
        edits: Vec<ReviewEdit>,
    },
    Ended {
        status: ActivityStatus,
        /// Why it failed.
        cause: Option<String>,
        result: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AskedKind {
    Form,
    Link,
    Panel,
    Review,
    SignIn,
    SwitchProtocol,
    /// It was refused unread.
    Unusable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AnsweredBy {
    Person,
    Standing,
    Script,
    Nobody,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SavedTest {
    /// Runs it, in a POSIX shell.
    pub command: String,
    /// It fails until these are set.
    pub variables: Vec<String>,
    /// False if it would pass with a reworded question.
    pub checks_wording: bool,
}

/// With values, a missing `before` is an added argument, and a missing `after` a removed one.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ReviewEdit {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// One JSON-RPC message as it crossed the wire. A long one ends with `…`.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Frame {
    pub at: u64,
    /// From Midcall to the server.
    pub outgoing: bool,
    pub text: String,
}
