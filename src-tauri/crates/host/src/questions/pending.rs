//! The asker's hold on a question. Dropping it withdraws the question.

use std::sync::Arc;

use midcall_form::{Draft, Link};
use serde_json::{Map, Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::queue::Start;
use super::{Kind, Question, Questions};
use crate::api::{Outcome, QuestionBody, QuestionClient, QuestionId};
use crate::calls::{CallEnd, LiveCall};

#[derive(Clone)]
pub(crate) struct Asker {
    pub(crate) server: String,
    /// The calls that may be asking, the likeliest first. Over stdio a 2025 server does not say which.
    pub(crate) calls: Vec<Arc<LiveCall>>,
}

impl Asker {
    pub(crate) fn call(&self) -> Option<&Arc<LiveCall>> {
        self.calls.first().filter(|_| self.calls.len() == 1)
    }

    /// Names each client that may be behind the question.
    pub(super) fn client(&self) -> Option<QuestionClient> {
        let clients: Vec<_> = self.calls.iter().filter_map(|call| Some(call.caller.as_ref()?.view())).collect();
        let mut names: Vec<&str> = clients.iter().map(|client| client.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let moved_on = clients.iter().any(|client| client.moved_on);
        (!names.is_empty()).then(|| QuestionClient { name: names.join(" or "), moved_on })
    }

    pub(super) fn tool(&self) -> Option<String> {
        self.shared(|call| &call.title).map(str::to_owned)
    }

    /// What all the calls have in common.
    pub(super) fn shared(&self, part: fn(&LiveCall) -> &String) -> Option<&str> {
        let first = part(self.calls.first()?);
        self.calls.iter().all(|call| part(call) == first).then_some(first)
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Response {
    Accept {
        content: Map<String, Value>,
        draft: Draft,
    },
    /// The person consented to a link. The question stays until they are done on the page.
    Opened,
    Continue,
    Decline,
    Cancel,
}

impl Response {
    /// The `ElicitResult` for the server.
    pub(crate) fn to_result(&self) -> Value {
        match self {
            Self::Accept { content, .. } => json!({ "action": "accept", "content": content }),
            Self::Opened | Self::Continue => json!({ "action": "accept" }),
            Self::Decline => json!({ "action": "decline" }),
            Self::Cancel => json!({ "action": "cancel" }),
        }
    }

    pub(super) fn outcome(&self) -> Outcome {
        match self {
            Self::Decline => Outcome::Declined,
            Self::Cancel => Outcome::Cancelled,
            _ => Outcome::Accepted,
        }
    }

    pub(crate) fn accepts(&self) -> bool {
        !matches!(self, Self::Decline | Self::Cancel)
    }
}

pub(crate) struct Pending {
    questions: Questions,
    asker: Asker,
    question: Arc<Question>,
    id: QuestionId,
    sender: UnboundedSender<Response>,
    responses: UnboundedReceiver<Response>,
    /// The last response, until the server is known to have it.
    unconfirmed: Option<Response>,
}

impl Pending {
    pub(super) fn enqueue(questions: Questions, asker: Asker, question: Question, opened: bool) -> Self {
        let (sender, responses) = unbounded_channel();
        let question = Arc::new(question);
        let id = if let Some(response) = questions.standing_answer(&asker, &question) {
            let id = questions.queue.lock().answer_unseen(&asker, &question, &response);
            let _ = sender.send(response);
            id
        } else {
            let start = Start { opened, memory: questions.recall(&asker, &question), ..Start::default() };
            questions.queue.lock().add(&asker, &question, start, sender.clone())
        };
        Self { questions, asker, question, id, sender, responses, unconfirmed: None }
    }

    pub(crate) fn link(&self) -> Option<&Link> {
        match &self.question.kind {
            Kind::Link(link) => Some(link),
            _ => None,
        }
    }

    /// Safe to cancel.
    pub(crate) async fn response(&mut self) -> Response {
        // `self.sender` keeps the channel open, so there is always a value.
        let response = self.responses.recv().await.unwrap_or(Response::Cancel);
        self.unconfirmed = Some(response.clone());
        response
    }

    /// Changes what one of Midcall's own questions shows.
    pub(crate) fn show(&self, body: QuestionBody) {
        self.questions.queue.lock().show(self.id, body);
    }

    /// Ends the question as accepted, because what it asked for has happened.
    pub(crate) fn fulfil(self) {
        self.questions.queue.lock().end(self.id, Outcome::Accepted);
    }

    pub(crate) fn delivered(&mut self) {
        self.unconfirmed = None;
    }

    /// Puts the question back with its answer in it, after that answer failed to reach the server.
    pub(crate) fn ask_again(&mut self, reason: &str) {
        let mut start = Start { undelivered: Some(reason.to_owned()), ..Start::default() };
        match self.unconfirmed.take() {
            Some(Response::Accept { draft, content }) => (start.draft, start.unsent) = (Some(draft), Some(content)),
            Some(Response::Opened | Response::Continue) => start.opened = true,
            _ => {}
        }
        let outcome = Outcome::Undelivered { reason: reason.to_owned() };
        let mut queue = self.questions.queue.lock();
        if queue.end(self.id, outcome.clone()).is_none() {
            queue.record(self.id, &self.asker, &self.question.message, outcome);
        }
        while self.responses.try_recv().is_ok() {}
        self.id = queue.add(&self.asker, &self.question, start, self.sender.clone());
    }

    /// Ends the question if it still waits. An opened link has had its answer, so it counts as accepted.
    pub(crate) fn withdraw(&mut self, reason: String) {
        let mut queue = self.questions.queue.lock();
        let opened = queue.get_mut(self.id).is_some_and(|waiting| waiting.is_opened());
        let succeeded = self.asker.calls.iter().all(|call| matches!(call.ended.reason(), None | Some(CallEnd::Done)));
        let outcome =
            if opened && succeeded { Outcome::Accepted } else { Outcome::Withdrawn { reason: reason.clone() } };
        let draft = match queue.end(self.id, outcome).map(|waiting| waiting.view.body) {
            Some(QuestionBody::Form { draft, .. } | QuestionBody::Review { draft, .. }) => Some(draft),
            _ => match (self.responses.try_recv().ok(), self.unconfirmed.take()) {
                // The answer crossed the withdrawal and was never sent.
                (Some(Response::Accept { draft, .. }), _) => {
                    queue.record(self.id, &self.asker, &self.question.message, Outcome::Withdrawn { reason });
                    Some(draft)
                }
                (_, Some(Response::Accept { draft, .. })) => Some(draft),
                _ => None,
            },
        };
        if let Some(draft) = draft {
            queue.keep_draft(&self.asker.server, &self.question, &draft);
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let end = self.asker.calls.iter().rev().find_map(|call| call.ended.reason());
        self.withdraw(end.map_or_else(|| "The server no longer asks this.".to_owned(), CallEnd::into_sentence));
    }
}
