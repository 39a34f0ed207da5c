//! The one queue that every question goes through, and the one owner of its life.
//!
//! Whoever carries an answer to a server reports what happened on the wire. What that means is decided here.

mod answering;
mod asker;
mod candidates;
mod delivery;
mod drafts;
mod history;
mod life;
mod open;
mod page;
mod panel;
mod pending;
mod proposals;
mod question;
mod queue;
mod quoting;
mod receipt;
mod record;
mod refusal;
mod remember;
mod reviewing;
mod round;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use midcall_form::Reading;
use parking_lot::Mutex;
use serde_json::Value;

pub(crate) use self::answering::save_input;
pub(crate) use self::asker::Asker;
pub(crate) use self::candidates::Candidates;
use self::page::PageRequest;
pub(crate) use self::page::apps_capability;
pub(crate) use self::panel::PanelRequest;
pub(crate) use self::pending::Pending;
pub use self::proposals::Blanks;
pub(crate) use self::question::{Kind, Question};
use self::queue::Queue;
pub use self::receipt::Miss;
pub(crate) use self::receipt::Proof;
pub(crate) use self::refusal::{Refusal, RoundError};
pub(crate) use self::reviewing::ReviewedTool;
pub(crate) use self::round::Round;
use crate::api::{EndedQuestion, QuestionId, QuestionView};
use crate::browser::Browser;
use crate::events::Events;
use crate::library::Library;
use crate::memory::Memory;
pub(crate) use crate::runs::Response;
use crate::{ErrorCode, HostError};

const WAITING_PER_SERVER: usize = midcall_form::MAX_QUESTIONS;

#[derive(Clone)]
pub(crate) struct Questions {
    queue: Arc<Mutex<Queue>>,
    /// Held while memory learns an answer, so that the call's result and next question come after that.
    learning: Arc<Mutex<()>>,
    /// The person wants other agents' memories quoted under fields.
    is_quoting: Arc<AtomicBool>,
    /// A script gives the answers, and is shown each question's params.
    keeps_params: Arc<AtomicBool>,
    browser: Browser,
    library: Arc<Library>,
    memory: Arc<Memory>,
}

impl Questions {
    pub(crate) fn new(events: Events, browser: Browser, library: Arc<Library>, memory: Arc<Memory>) -> Self {
        let queue = Arc::new(Mutex::new(Queue::new(events, library.clone())));
        let (learning, is_quoting, keeps_params) = Default::default();
        Self { queue, learning, is_quoting, keeps_params, browser, library, memory }
    }

    /// Reads a request's params. An unusable one goes into the history.
    pub(crate) fn read(&self, asker: &Asker, params: &Value) -> Result<Question, Refusal> {
        let message = params["message"].as_str().unwrap_or_default();
        self.understand(&asker.server, params).map_err(|reason| self.refuse(asker, message, reason))
    }

    /// As `read`, but it leaves no trace.
    pub(crate) fn understand(&self, server: &str, params: &Value) -> Result<Question, Refusal> {
        crate::bulk::check_beside_options(params).map_err(|cause| Refusal::Unreadable(cause.to_string()))?;
        let Reading { request, findings } = midcall_form::read(params);
        let request = request.map_err(Refusal::Unusable)?;
        let mut question = Question { findings, ..Question::asked(request, params, || self.library.identity(server)) };
        if self.keeps_params.load(Relaxed) {
            question.params = Some(params.to_string().into());
        }
        Ok(question)
    }

    pub(crate) fn params(&self, id: QuestionId) -> Option<Arc<str>> {
        self.queue.lock().get_mut(id)?.question.params.clone()
    }

    /// Comes before reading a round, which takes time and memory for each question.
    pub(crate) fn check_count(&self, asker: &Asker, count: usize) -> Result<(), Refusal> {
        if count <= WAITING_PER_SERVER {
            return Ok(());
        }
        Err(self.refuse(asker, "", Refusal::TooManyAtOnce(count)))
    }

    pub(crate) fn refuse(&self, asker: &Asker, message: &str, reason: Refusal) -> Refusal {
        self.queue.lock().record_refusal(asker, message, reason.to_string());
        reason
    }

    pub(crate) fn ask(&self, asker: &Asker, question: Question) -> Result<Pending, Refusal> {
        if !question.is_own() {
            self.asks_next(asker);
        }
        if self.queue.lock().open_from(&asker.server) >= WAITING_PER_SERVER {
            return Err(self.refuse(asker, &question.message, Refusal::QueueIsFull));
        }
        Ok(Pending::enqueue(self.clone(), asker.clone(), question))
    }

    /// Shows what has changed about the AI apps behind the waiting questions.
    pub(crate) fn refresh_clients(&self) {
        let mut queue = self.queue.lock();
        queue.ids(|open| open.is_shown()).into_iter().for_each(|id| queue.describe_asker(id));
    }

    pub(crate) fn snapshot(&self) -> (Vec<QuestionView>, Vec<EndedQuestion>) {
        self.queue.lock().snapshot()
    }
}

fn gone() -> HostError {
    HostError::new(ErrorCode::Gone, "This question is no longer waiting.")
}
