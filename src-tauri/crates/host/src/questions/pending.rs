//! The asker's hold on a question. It says what became of the answer, and dropping it withdraws the question.

use std::sync::Arc;

use midcall_form::Link;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio_util::sync::CancellationToken;

use super::drafts::Parting;
use super::life::{Given, Stage};
use super::open::Open;
use super::{Asker, Kind, Miss, Proof, Question, Questions, Response};
use crate::api::{AnsweredBy, Keep, Outcome, QuestionBody, QuestionId};
use crate::runs::{ChatUpdate, RunEnd};

pub(crate) struct Pending {
    questions: Questions,
    question: Arc<Question>,
    id: QuestionId,
    responses: UnboundedReceiver<Response>,
    closed: CancellationToken,
}

impl Pending {
    pub(super) fn enqueue(questions: Questions, asker: Asker, question: Question) -> Self {
        let ((sender, responses), closed) = (unbounded_channel(), CancellationToken::new());
        let question = Arc::new(question);
        let standing = questions.standing_answer(&asker, &question);
        let memory = if standing.is_none() { questions.recall(&asker, &question) } else { None };

        let mut queue = questions.queue.lock();
        let (id, run) = (queue.next_id(), asker.run().cloned());
        let mut open = Open::new(id, asker, question.clone(), sender, closed.clone().drop_guard());
        open.view.quoted = questions.quoted_fields(&question, memory.as_deref());
        open.view.memory = memory;
        if question.is_opened {
            open.set_opened();
        }
        let is_too_late = open.ends_with_its_runs() && open.asker.is_gone();
        queue.add(open);
        if is_too_late {
            queue.withdraw_unasked(id);
        } else if let Some(response) = standing {
            queue.answer(id, Given { response, keep: Keep::default(), by: AnsweredBy::Standing });
        } else {
            queue.present(id);
        }
        drop(queue);
        if let Some(run) = run.filter(|_| !question.is_own()) {
            run.tell_chat(|| ChatUpdate::Asked { id, message: question.message.clone() });
        }
        Self { questions, question, id, responses, closed }
    }

    pub(crate) fn id(&self) -> QuestionId {
        self.id
    }

    pub(crate) fn link(&self) -> Option<&Link> {
        match &self.question.kind {
            Kind::Link(link) => Some(link),
            _ => None,
        }
    }

    /// Fires once its end is known, whatever brought that about.
    pub(crate) fn closed(&self) -> CancellationToken {
        self.closed.clone()
    }

    /// Safe to cancel. It never returns for a question that was withdrawn.
    pub(crate) async fn response(&mut self) -> Response {
        match self.responses.recv().await {
            Some(response) => response,
            None => std::future::pending().await,
        }
    }

    /// What can show that a process has this answer.
    pub(crate) fn proof_on_pipe(&self) -> Proof {
        let queue = self.questions.queue.lock();
        let Some(run) = queue.open.get(&self.id).and_then(|open| open.asker.run()) else { return Proof::Ping };
        let waits_for_more = |open: &Open| open.view.id != self.id && open.life.is_unsent() && open.asker.may_be(run);
        if queue.open.values().any(waits_for_more) { Proof::Ping } else { Proof::NextWord }
    }

    /// The ping has had no reply in time.
    pub(crate) fn await_next_word(&self) {
        let mut queue = self.questions.queue.lock();
        let Some(open) = queue.open.get_mut(&self.id) else { return };
        open.life.await_next_word();
        if open.asker.is_gone() {
            queue.withdraw_unasked(self.id);
        }
    }

    /// Call it just before the answer leaves. If it says no, the run has ended, and nothing may be sent.
    #[must_use]
    pub(crate) fn sending(&self, proof: Proof) -> bool {
        let mut queue = self.questions.queue.lock();
        let Some(open) = queue.open.get_mut(&self.id).filter(|open| !open.asker.is_gone()) else { return false };
        open.life.send(proof);
        queue.report(self.id);
        true
    }

    /// The try failed, and Midcall will make another by itself.
    pub(crate) fn hold(&self, miss: &Miss) {
        let mut queue = self.questions.queue.lock();
        queue.open.get_mut(&self.id).into_iter().for_each(|open| open.life.hold(&open.asker.without_secrets(miss)));
        queue.report(self.id);
    }

    pub(crate) fn received(&self) {
        self.questions.receive(|queue| queue.open.get(&self.id).map(|_| self.id).into_iter().collect());
    }

    /// Puts the question back as it was answered, for the person to decide.
    pub(crate) fn bring_back(&mut self, miss: &Miss) {
        let mut queue = self.questions.queue.lock();
        while self.responses.try_recv().is_ok() {}
        if let Some(miss) = queue.open.get(&self.id).map(|open| open.asker.without_secrets(miss)) {
            queue.bring_back(self.id, &miss);
        }
    }

    /// Ends the question, when no other try is possible.
    pub(crate) fn give_up(&self, miss: &Miss) {
        let mut queue = self.questions.queue.lock();
        if let Some(open) = queue.open.get(&self.id) {
            let outcome = open.life.outcome_of(&open.asker.without_secrets(miss));
            queue.close(self.id, outcome, Parting::Lost);
        }
    }

    /// For an answer that travels alone. It comes back, but a refusal fails its call instead: the person is done with it.
    pub(crate) fn missed(&mut self, response: &Response, miss: &Miss) {
        let runs = self.questions.queue.lock().open.get(&self.id).map(|open| open.asker.runs.clone());
        let runs = runs.unwrap_or_default();
        // When several calls may have asked, none can be failed, and the right one would wait for its timeout.
        if response.accepts() || runs.len() > 1 {
            return self.bring_back(miss);
        }
        self.give_up(miss);
        let what = match miss {
            Miss::NotSent(_) => "Your answer was not sent.",
            Miss::Unsure(_) => "Your answer may not have arrived.",
        };
        runs.iter().for_each(|run| self.questions.end_run(run, RunEnd::Failed(format!("{what} {}", miss.cause()))));
    }

    /// Has an opened link, whose consent has arrived, wait for Continue. False if the person has already moved on.
    pub(crate) fn wait_again(&self) -> bool {
        let mut queue = self.questions.queue.lock();
        let Some(open) = queue.get_mut(self.id).filter(|open| open.life.stage() == Stage::Received) else {
            return false;
        };
        open.life.wait_in_place();
        true
    }

    /// Changes what one of Midcall's own questions shows.
    pub(crate) fn show(&self, body: QuestionBody) {
        let mut queue = self.questions.queue.lock();
        if let Some(open) = queue.get_mut(self.id) {
            open.view.body = body;
            queue.show(self.id);
        }
    }

    /// Ends the question as accepted, because what it asked for has happened.
    pub(crate) fn fulfil(&self) {
        self.questions.queue.lock().close(self.id, Outcome::Accepted, Parting::Meant);
    }

    pub(crate) fn withdraw(&self, reason: String) {
        self.questions.withdraw(self.id, reason);
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.questions.queue.lock().withdraw_unasked(self.id);
    }
}
