//! MCP Apps, the pages that servers bring along, as the UI sees them.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{CallId, QuestionId};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum AppRequest {
    /// Reads the page, and makes a frame for it if the person has allowed all that it wants. A page that has hung the
    /// window opens only with `retry`.
    Open {
        subject: AppSubject,
        retry: bool,
    },
    /// Fails once the frame has lost its permission.
    Check {
        frame: String,
    },
    /// With a `fault`, a question falls back to its form.
    Close {
        frame: String,
        fault: Option<String>,
    },
    /// An app's request to its own server. `params` is JSON text.
    Relay {
        frame: String,
        method: String,
        params: String,
    },
    /// `result` is the JSON text of the page's reply to `elicitation/create`.
    Answer {
        frame: String,
        result: String,
    },
    /// What a listed call's app is told.
    ReadCall {
        id: CallId,
    },
    /// Read it again after each `Apps` or `Servers` event.
    List,
    Decide {
        server: String,
        identity: String,
        decision: AppDecision,
    },
}

/// Requests that have a value to return use their own name here.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum AppReply {
    Done,
    Open(AppOpening),
    /// JSON text: an object with the `result` or the `error` of a JSON-RPC reply.
    Relay(String),
    ReadCall(AppCall),
    List(Vec<AppPermission>),
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum AppSubject {
    /// With the `folder` of an AI app's call, the app talks to the server that runs there.
    Tool {
        server: String,
        tool: String,
        /// What the server was at the call. One project's result must not get a page that acts on another.
        identity: Option<String>,
        folder: Option<String>,
    },
    Question {
        id: QuestionId,
        in_prompt: bool,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum AppOpening {
    Frame(AppFrame),
    Consent(AppWish),
    Refused,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppFrame {
    /// Names this frame in requests. It reaches no other server or question.
    pub frame: String,
    /// Loads once.
    pub url: String,
    pub identity: String,
    pub dynamic_code: bool,
    /// The tool as its server lists it, or the params of the question.
    #[ts(type = "{ _meta: Record<string, unknown> }")]
    pub subject: Value,
}

/// What the person is asked before a page loads.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppWish {
    /// The command line or the URL.
    pub address: String,
    /// Where the command runs, if its entry says so.
    pub folder: Option<String>,
    /// Stands for that address in a decision, so that the decision is about what the person saw.
    pub identity: String,
    pub reason: AppWishReason,
    /// Those that are not allowed yet.
    pub domains: Vec<AppDomain>,
    /// What the page lists and cannot have, even if it is allowed.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AppWishReason {
    First,
    /// The name was allowed when it stood for another command or URL.
    ServerChanged,
    MoreDomains,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppDomain {
    pub source: String,
    pub is_this_computer: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum AppDecision {
    /// Adds these domains to any that are allowed already.
    Allow {
        domains: Vec<String>,
    },
    Refuse,
    /// The next page asks again.
    Forget,
    /// Whether an allowed server's pages may use `eval` and workers.
    DynamicCode {
        allowed: bool,
    },
}

/// What the person has decided about one server's apps.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppPermission {
    pub server: String,
    pub identity: String,
    /// There is none once the name stands for another command or URL, or for nothing.
    pub address: Option<String>,
    pub allowed: bool,
    pub domains: Vec<String>,
    pub dynamic_code: bool,
}

/// JSON as text, so that it can be stored as it is.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppCall {
    pub arguments_json: String,
    pub result_json: Option<String>,
    pub identity: Option<String>,
    pub folder: Option<String>,
}
