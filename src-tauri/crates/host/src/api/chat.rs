//! What the window and the command line ask of the chat, and what they hear of a conversation.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CallId, ChatServer, ProviderDraft, ProviderView, QuestionId, ResultView, ShownArgument, ToolChoice};

pub type ConversationId = String;

/// A `provider` is the name of a model or an agent, under `chat` in `mcp.json`.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ChatRequest {
    ListProviders,
    SaveProvider {
        draft: ProviderDraft,
    },
    RemoveProvider {
        name: String,
    },
    ListModels {
        draft: ProviderDraft,
    },
    /// Fails with the cause, unless it can be talked to.
    TestProvider {
        draft: ProviderDraft,
    },
    SetProposing {
        name: String,
        on: bool,
    },

    ListTools {
        provider: String,
    },
    ChooseTools {
        provider: String,
        server: String,
        tools: ToolChoice,
    },
    /// Lets a tool run without a review, or takes that back.
    AllowTool {
        provider: String,
        server: String,
        tool: String,
        allowed: bool,
    },

    /// The latest first.
    ListConversations {
        query: String,
        limit: usize,
    },
    /// The conversation arrives as [`ChatChange::Opened`], so that no later change can overtake it.
    Open {
        id: ConversationId,
    },
    /// Some of the entries that come just before this position.
    ReadEarlier {
        id: ConversationId,
        before: usize,
    },
    /// Starts a turn, and without an `id` a conversation. It does not wait for the reply.
    Send {
        id: Option<ConversationId>,
        provider: String,
        text: String,
    },
    /// Replaces the person's last message and all that followed it.
    Rewrite {
        id: ConversationId,
        provider: String,
        text: String,
    },
    /// Asks for the last reply again. The calls that have ended stay as they are.
    Retry {
        id: ConversationId,
        provider: String,
    },
    Stop {
        id: ConversationId,
    },
    /// What a call's page wants the model to know from now on.
    SetContext {
        id: ConversationId,
        position: usize,
        text: String,
    },
    Rename {
        id: ConversationId,
        title: String,
    },
    Export {
        id: ConversationId,
    },
    Delete {
        id: ConversationId,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum ChatReply {
    Done,
    ListProviders(Vec<ProviderView>),
    ListModels(Vec<String>),
    ListTools(Vec<ChatServer>),
    ListConversations(Vec<ConversationRow>),
    ReadEarlier(Vec<ChatEntry>),
    Send(ConversationId),
    /// The file's path, or `None` if the person backed out.
    Export(Option<String>),
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConversationRow {
    pub id: ConversationId,
    pub title: String,
    pub provider: String,
    pub updated_at: u64,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ChatChange {
    /// Its latest entries. `first` is the position of the first of those.
    Opened {
        title: String,
        provider: String,
        first: usize,
        entries: Vec<ChatEntry>,
        turn: TurnState,
    },
    /// A new entry, or one in place of an old one.
    Entry {
        position: usize,
        entry: ChatEntry,
    },
    /// More of a reply's text.
    Text {
        position: usize,
        text: String,
    },
    /// More of a reply's reasoning.
    Reasoning {
        position: usize,
        text: String,
    },
    /// Only this many entries are left.
    Cut {
        length: usize,
    },
    Turn {
        turn: TurnState,
    },
    /// What `ListConversations` gives has changed.
    Saved {
        title: String,
    },
    Deleted,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum TurnState {
    Idle,
    /// `status` says what it waits for, where that is not the reply itself.
    Running {
        status: Option<String>,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ChatEntry {
    User {
        text: String,
    },
    Reply {
        text: String,
        reasoning: String,
    },
    Call {
        call: Arc<ChatCallView>,
    },
    /// An agent's own. `waiting` is set while it is in the queue.
    Question {
        message: String,
        outcome: String,
        waiting: Option<QuestionId>,
    },
    /// An agent's state, as JSON.
    State {
        json: String,
    },
    /// Midcall's own word on how a turn ended.
    Note {
        text: String,
        is_failure: bool,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChatCallView {
    /// `None` for a tool that is not Midcall's, such as an agent's own.
    pub server: Option<String>,
    pub tool: String,
    pub title: String,
    /// As they were sent, with secrets masked: in brief, and whole as JSON.
    pub arguments: Vec<ShownArgument>,
    pub arguments_json: String,
    pub is_edited: bool,
    /// The message of each question that the tool has asked.
    pub asked: Vec<String>,
    pub stage: ChatCallStage,
    /// What the server was when it ran.
    pub identity: Option<String>,
    /// What the tool's page has asked the model to know. A change of it is not announced.
    pub context: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ChatCallStage {
    Queued,
    /// `call` is what its questions name.
    Running {
        call: Option<CallId>,
    },
    Done {
        result: ResultView,
        result_json: String,
        /// The model got only its start.
        is_cut: bool,
    },
    Failed {
        message: String,
    },
    NotRun {
        reason: String,
    },
    Declined {
        note: Option<String>,
    },
    /// It was stopped, or Midcall closed, so the tool may have run.
    Unfinished,
}

/// The conversation that a question comes from.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuestionChat {
    pub conversation: ConversationId,
    /// An agent asks, and no server does.
    pub is_agent: bool,
}
