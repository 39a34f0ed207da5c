//! A tool call that a model or an agent has asked for.

use std::sync::Arc;

use midcall_credentials::Mask;
use serde_json::{Map, Value};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::{Blanks, Chats, Provider};
use crate::api::{CallId, QuestionChat, QuestionId, Target};
use crate::clients::{ClientCall, Reach};
use crate::config::chat_tools::ChatTools;
use crate::questions::Questions;
use crate::runs::{Caller, ChatCaller, ChatUpdate, Ended, Run, RunEnd, Update, Verdict};
use crate::{ErrorCode, HostError, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Reviewing {
    Always,
    UntilAllowed,
    Never,
}

pub enum CallNews {
    /// Its questions name it by this. It comes again if the call runs again in the other protocol era.
    Began(CallId),
    /// The tool asks the person something.
    Asked {
        id: QuestionId,
        message: String,
    },
    Ended(Box<CallEnd>),
}

pub struct CallEnd {
    pub outcome: CallOutcome,
    /// The arguments that were sent, and what the model is to hear of them, if the person changed any.
    pub edits: Option<(Map<String, Value>, String)>,
    /// It hides the secrets that were typed for this call.
    pub secrets: Mask,
    /// What the server was then, for the tool's page.
    pub identity: Option<String>,
}

pub enum CallOutcome {
    Done(Value),
    Failed(String),
    Declined { note: Option<String> },
    Stopped { may_have_run: bool },
}

/// Dropping it withdraws the call.
pub struct ChatCall {
    questions: Questions,
    caller: Arc<Caller>,
    run: Option<Arc<Run>>,
    news: UnboundedReceiver<ChatUpdate>,
    updates: UnboundedReceiver<Update>,
    _call: ClientCall,
}

impl Chats {
    /// The person's choices count as they are now, and not as they were when the model was asked.
    pub async fn call(
        &self,
        conversation: &str,
        provider: &Provider,
        target: Target,
        arguments: Map<String, Value>,
        reviewing: Reviewing,
    ) -> Result<ChatCall> {
        let entry = self.entry(target.server.clone()).await?.unwrap_or_default();
        let chosen = ChatTools::of(&entry, &provider.name, provider.api, &self.providers_beside(provider).await?).ok();
        let is_sign_in = crate::clients::is_sign_in_name(&target.name);
        let Some(chosen) = chosen.filter(|chosen| chosen.has(&target.name) || is_sign_in) else {
            return Err(HostError::new(ErrorCode::Gone, "The user has taken this tool away."));
        };
        let is_reviewed = match reviewing {
            Reviewing::UntilAllowed => !chosen.allowed.contains(&target.name),
            other => other == Reviewing::Always,
        };
        let ((to_news, news), (to_updates, updates)) = (unbounded_channel(), unbounded_channel());
        let view = QuestionChat { conversation: conversation.to_owned(), is_agent: false };
        let chat = ChatCaller { view, provider: provider.name.clone(), is_reviewed, updates: to_news };
        let caller = Arc::new(Caller::for_chat(chat, to_updates));
        let reach = Arc::new(Reach::own(self.servers.clone()));
        let _call = self.clients.call(reach, caller.clone(), target, arguments);
        Ok(ChatCall { questions: self.questions.clone(), caller, run: None, news, updates, _call })
    }

    /// The fields of a waiting form that a model may propose values for.
    pub fn blanks(&self, question: QuestionId) -> Option<Blanks> {
        self.questions.blanks(question)
    }

    /// The values that fit become offers. Nothing is filled in.
    pub fn propose(&self, question: QuestionId, provider: &Provider, values: &Map<String, Value>) {
        self.questions.propose(question, &provider.name, values);
    }
}

impl ChatCall {
    /// Safe to cancel. Nothing follows [`CallNews::Ended`].
    pub async fn next(&mut self) -> CallNews {
        loop {
            tokio::select! {
                biased;
                Some(news) = self.news.recv() => return match news {
                    ChatUpdate::Began(run) => CallNews::Began(self.run.insert(run).id),
                    ChatUpdate::Asked { id, message } => CallNews::Asked { id, message },
                },
                Some(update) = self.updates.recv() => {
                    if let Update::Ended(ended) = update {
                        return CallNews::Ended(Box::new(self.end(ended)));
                    }
                }
            }
        }
    }

    fn end(&self, ended: Ended) -> CallEnd {
        let (run, verdict) = (self.run.as_deref(), self.caller.verdict.get());
        let outcome = match (verdict, ended) {
            (Some(Verdict::Declined { note }), _) => CallOutcome::Declined { note: note.clone() },
            (_, Ok(result)) => CallOutcome::Done(result),
            _ if run.and_then(Run::how_it_ended) == Some(RunEnd::Stopped) => {
                CallOutcome::Stopped { may_have_run: run.is_none_or(Run::is_sent) }
            }
            (_, Err(error)) => CallOutcome::Failed(error.message),
        };
        let edits = match (verdict, run) {
            (Some(Verdict::Run(edits)), Some(run)) if !edits.is_empty() => {
                Some(((*run.sent_arguments()).clone(), edits.sentence()))
            }
            _ => None,
        };
        let secrets = run.map(|run| run.log.own_secrets()).unwrap_or_default();
        CallEnd { outcome, edits, secrets, identity: run.and_then(Run::server_digest) }
    }

    /// True if the tool may have run.
    pub fn stop(&mut self) -> bool {
        while let Ok(news) = self.news.try_recv() {
            if let ChatUpdate::Began(run) = news {
                self.run = Some(run);
            }
        }
        if let Some(run) = self.run.as_ref().filter(|run| run.is_running()) {
            self.questions.end_run(run, RunEnd::Stopped);
        }
        self.run.as_deref().is_none_or(Run::is_sent)
    }
}
