//! An agent's own question. It has a run of its own, and fakes no call.

use std::sync::Arc;

use midcall_credentials::Mask;
use serde_json::{Map, Value, json};
use tokio::sync::mpsc::unbounded_channel;

use super::{Chats, Miss, Provider};
use crate::activity::{self, SecretFields};
use crate::api::{CallId, ItemKind, QuestionChat, QuestionId, ReviewTerms, Target};
use crate::questions::{Asker, Pending, Proof, Question, Questions, Refusal, Response};
use crate::runs::{Caller, ChatCaller, Opening, Run, RunEnd};
use crate::text::digest;
use crate::{ErrorCode, HostError, Result};

/// What Activity calls the run of a question that is about no tool.
const NO_TOOL: &str = "(a question)";

#[derive(Clone)]
pub enum AgentAsk {
    /// `schema` describes an object.
    Form { message: String, schema: Value },
    /// The agent wants to run a tool of its own. `message` is what it says of that, and may be empty.
    Approval {
        tool: String,
        message: String,
        schema: Value,
        arguments: Map<String, Value>,
        takes_edits: bool,
        takes_note: bool,
    },
}

#[derive(Clone)]
pub enum Given {
    /// A form's answer, or the arguments to run with.
    Accept(Map<String, Value>),
    Decline {
        note: Option<String>,
    },
    Cancel,
}

/// Dropping it withdraws the question.
pub struct AgentQuestion {
    questions: Questions,
    run: Arc<Run>,
    pending: Pending,
    /// An approval's arguments, as the agent proposed them.
    proposed: Option<Map<String, Value>>,
}

impl Chats {
    pub fn ask_for_agent(&self, conversation: &str, agent: &Provider, ask: AgentAsk) -> Result<AgentQuestion> {
        let view = QuestionChat { conversation: conversation.to_owned(), is_agent: true };
        let chat = ChatCaller { view, provider: agent.name.clone(), is_reviewed: true, updates: unbounded_channel().0 };
        let (name, proposed) = match &ask {
            AgentAsk::Form { .. } => (NO_TOOL, None),
            AgentAsk::Approval { tool, arguments, .. } => (tool.as_str(), Some(arguments.clone())),
        };
        let target = Target { server: agent.name.clone(), kind: ItemKind::Tool, name: name.to_owned() };
        let run = self.runs.open(Opening {
            caller: Some(Arc::new(Caller::for_chat(chat, unbounded_channel().0))),
            // What was typed comes back only in the same conversation.
            identity: Some(digest(format!("{} {conversation}", agent.url))),
            ..Opening::new(target, proposed.clone().unwrap_or_default())
        });
        run.log.cannot_run_again();
        let asker = Asker::of(&run);
        match self.question_for(&asker, &run, ask).and_then(|question| self.questions.ask(&asker, question)) {
            Ok(pending) => Ok(AgentQuestion { questions: self.questions.clone(), run, pending, proposed }),
            Err(reason) => {
                let cause = format!("{} asked something that cannot be shown. {reason}", agent.name);
                end(&self.questions, &run, RunEnd::Failed(cause.clone()));
                Err(HostError::new(ErrorCode::Invalid, cause))
            }
        }
    }

    fn question_for(&self, asker: &Asker, run: &Run, ask: AgentAsk) -> std::result::Result<Question, Refusal> {
        match ask {
            AgentAsk::Form { message, schema } => {
                let mut question =
                    self.questions.read(asker, &json!({ "message": message, "requestedSchema": schema }))?;
                // A pack is allowed for a server, and a server of the agent's name is another.
                question.panel = None;
                Ok(question)
            }
            AgentAsk::Approval { tool, message, schema, arguments, takes_edits, takes_note } => {
                let (mut question, review) = Question::review(&tool, &schema, &arguments, Vec::new());
                question.terms = ReviewTerms { takes_edits, takes_note, can_stop: false };
                run.log.secrets(SecretFields::of(review.form()), &arguments);
                run.know_arguments(&arguments);
                question.remark = run.log.for_failures().hide(&message);
                Ok(question)
            }
        }
    }
}

impl AgentQuestion {
    pub fn id(&self) -> QuestionId {
        self.pending.id()
    }

    /// What the question names as its call.
    pub fn call(&self) -> CallId {
        self.run.id
    }

    /// Safe to cancel.
    pub async fn answer(&mut self) -> Given {
        match self.pending.response().await {
            Response::Accept { content, .. } => {
                self.proposed.iter().for_each(|proposed| self.run.log.reviewed(proposed, &content));
                Given::Accept(content)
            }
            Response::Cancel => Given::Cancel,
            refusal => Given::Decline { note: refusal.into_note() },
        }
    }

    /// It hides the secrets that were typed into it.
    pub fn secrets(&self) -> Mask {
        self.run.log.own_secrets()
    }

    /// Call it just before the answer leaves.
    pub fn sending(&self) {
        // A review is over once it is answered, and so has nothing to send.
        let _ = self.pending.sending(Proof::Reply);
    }

    pub fn received(self) {
        self.pending.received();
        end(&self.questions, &self.run, RunEnd::Done);
    }

    /// What was entered comes back when the question does.
    pub fn missed(self, miss: &Miss) {
        self.pending.give_up(miss);
        end(&self.questions, &self.run, RunEnd::Failed(miss.cause().to_owned()));
    }

    pub fn withdraw(self, reason: &str) {
        end(&self.questions, &self.run, RunEnd::Failed(reason.to_owned()));
    }
}

impl Drop for AgentQuestion {
    fn drop(&mut self) {
        if self.run.is_running() {
            end(&self.questions, &self.run, RunEnd::Stopped);
        }
    }
}

fn end(questions: &Questions, run: &Run, end: RunEnd) {
    questions.end_run(run, end.clone());
    let nothing = json!({});
    run.log.ended(match &end {
        RunEnd::Done => activity::Ended::Result(&nothing),
        RunEnd::Stopped => activity::Ended::Stopped,
        RunEnd::Rejected(cause) | RunEnd::Failed(cause) => {
            activity::Ended::Failed { cause, plain_cause: "The agent did not get an answer." }
        }
    });
}
