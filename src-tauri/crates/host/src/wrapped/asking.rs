//! Puts a wrapper's questions in the queue, and carries each answer back to it.

use std::sync::Arc;

use futures::future::select_all;
use midcall_form::Review;
use serde_json::{Map, Value};
use tokio::time::{Instant, sleep_until};

use super::session::Session;
use super::{Asked, End, Order, Origin, Serial, Verdict, value_of};
use crate::api::{ItemKind, MarkedArgument};
use crate::bulk;
use crate::connection::{PING_DEADLINE, cancellation_sentence};
use crate::questions::Refusal;
use crate::questions::{Asker, Miss, Pending, Proof, Question, Response, RoundError};
use crate::review::Edits;
use crate::runs::{Run, RunEnd};

/// The name of the run that stands for a question which no call is behind.
const OUTSIDE_A_CALL: &str = "(outside a call)";

pub(super) struct Open {
    pending: Pending,
    way: Way,
    asker: Asker,
    is_answered: bool,
    /// Set while a ping is to show that the server has the answer.
    ping_deadline: Option<Instant>,
}

impl Open {
    fn new(pending: Pending, way: Way, asker: Asker) -> Self {
        Self { pending, way, asker, is_answered: false, ping_deadline: None }
    }

    /// `None` once the queue has closed it. Safe to cancel.
    async fn next_response(&mut self) -> Option<Response> {
        let closed = self.pending.closed();
        loop {
            tokio::select! {
                biased;
                response = self.pending.response() => return Some(response),
                () = closed.cancelled() => return None,
                () = sleep_until(self.ping_deadline.unwrap_or_else(Instant::now)), if self.ping_deadline.is_some() => {
                    self.ping_deadline = None;
                    self.pending.await_next_word();
                }
            }
        }
    }
}

/// How its answer travels.
#[derive(Clone)]
enum Way {
    Round(Serial),
    Links,
    Task,
    Pushed,
    /// Pushed, with a run of its own that ends with it.
    Unprompted,
    Review(Box<(Review, Map<String, Value>)>),
}

impl Session {
    pub(super) fn ask(&mut self, origin: Origin, questions: &[Asked]) {
        let Some(first) = questions.first() else { return };
        let of_call = |call: Serial, way: Way| Some((Asker::of(&self.calls.get(&call)?.run), way));
        let found = match origin {
            Origin::Round(call) => of_call(call, Way::Round(call)),
            Origin::Links(call) => of_call(call, Way::Links),
            Origin::Task(call) => of_call(call, Way::Task),
            Origin::Pushed { id, frame } => {
                let (asker, way) = self.credit(first);
                self.recorder.question_received(id, asker.logs(), &frame);
                Some((asker, way))
            }
        };
        let Some((asker, way)) = found else { return self.refuse(first.question, "Its call is unknown.".to_owned()) };
        if let Err(reason) = self.ask_all(&asker, &way, questions).map_err(|error| error.to_string()) {
            if let (Way::Unprompted, Some(run)) = (way, asker.run()) {
                self.end_run(run, End::Failed(reason.clone()));
            }
            self.refuse(first.question, reason);
        }
    }

    /// Finds the calls that may be behind a pushed question.
    fn credit(&self, asked: &Asked) -> (Asker, Way) {
        let running = self.calls.iter().filter(|(_, call)| call.is_at_server).map(|(serial, call)| (serial, &call.run));
        let runs = running.clone().chain(&self.stopped).map(|(_, run)| run.clone()).collect();
        let asker = self.candidates.credit(&self.wrappers.questions, &self.server.name, &value_of(&asked.params), runs);
        let is_credited = |run: &Arc<Run>| asker.runs.binary_search_by_key(&run.id, |credited| credited.id).is_ok();
        let calls = running.filter(|(_, run)| is_credited(run)).map(|(serial, _)| *serial).collect();
        self.order(Order::Attributed { question: asked.question, calls });
        if !asker.runs.is_empty() {
            return (asker, Way::Pushed);
        }
        // Only a run says which app and project this server belongs to.
        (Asker::of(&self.open_run(ItemKind::Tool, OUTSIDE_A_CALL.to_owned(), &Map::new())), Way::Unprompted)
    }

    /// All are read before any is asked, so that nobody fills in a round that cannot be sent.
    fn ask_all(&mut self, asker: &Asker, way: &Way, all: &[Asked]) -> Result<(), RoundError> {
        let questions = self.wrappers.questions.clone();
        questions.check_count(asker, all.len())?;
        let read = |asked: &Asked| match bulk::within(&asked.params, bulk::MOST_IN_QUESTION) {
            Ok(params) => questions.read(asker, &value_of(params)),
            Err(cause) => Err(questions.refuse(asker, "", Refusal::Unreadable(cause.to_string()))),
        };
        for (asked, mut question) in all.iter().zip(all.iter().map(read).collect::<Result<Vec<_>, _>>()?) {
            question.is_opened = asked.is_opened;
            // Only the wrapper can reach its server, so a page cannot be read from it.
            question.page = None;
            // An entry of the same name is another server.
            if let Some(panel) = &mut question.panel {
                panel.identity = Some(self.identity.clone());
            }
            let earlier = asked.repeats.and_then(|earlier| self.open.remove(&earlier));
            let pending = match earlier.filter(|earlier| earlier.pending.wait_again()) {
                Some(still_up) => still_up.pending,
                None => questions.ask(asker, question)?,
            };
            self.open.insert(asked.question, Open::new(pending, way.clone(), asker.clone()));
        }
        Ok(())
    }

    pub(super) fn review(
        &mut self,
        serial: Serial,
        call: Serial,
        schema: &Value,
        arguments: &str,
        marked: Vec<MarkedArgument>,
    ) {
        if let Err(cause) = bulk::within(arguments, bulk::MOST_FROM_APP) {
            return self.refuse(serial, format!("The call cannot be read: {cause}."));
        }
        let (Some(call), Ok(Value::Object(proposed))) = (self.calls.get(&call), serde_json::from_str(arguments)) else {
            return self.refuse(serial, "Its arguments cannot be read as an object.".to_owned());
        };
        let (question, review) = Question::review(&call.run.name, schema, &proposed, marked);
        let asker = Asker::of(&call.run);
        match self.wrappers.questions.ask(&asker, question) {
            Ok(pending) => {
                let way = Way::Review(Box::new((review, proposed)));
                self.open.insert(serial, Open::new(pending, way, asker));
            }
            Err(reason) => self.refuse(serial, reason.to_string()),
        }
    }

    fn refuse(&self, question: Serial, reason: String) {
        self.order(Order::Refused { question, reason });
    }

    /// Waits until one of the questions is answered or ends, and tells the wrapper. Safe to cancel.
    pub async fn pass_next_answer(&mut self) {
        let waits =
            self.open.iter_mut().map(|(serial, open)| Box::pin(async { (*serial, open.next_response().await) }));
        let waits: Vec<_> = waits.collect();
        if waits.is_empty() {
            return std::future::pending().await;
        }
        let (next, ..) = select_all(waits).await;
        match next {
            (serial, Some(response)) => self.answered(serial, response),
            (serial, None) => self.ended(serial),
        }
    }

    fn answered(&mut self, question: Serial, response: Response) {
        let Some(open) = self.open.get_mut(&question) else { return };
        let is_first = !std::mem::replace(&mut open.is_answered, true);
        let (way, asker) = (open.way.clone(), open.asker.clone());
        // Each counts as sent from here on. The wrapper may be killed between sending an answer and saying so.
        let may_leave = match &way {
            Way::Review(review) => return self.reviewed(question, &asker, review, response),
            _ if !is_first => true,
            Way::Links => {
                open.pending.received();
                true
            }
            Way::Task => open.pending.sending(Proof::Reply),
            Way::Pushed | Way::Unprompted => {
                // A run of its own has no next word.
                let proof = if matches!(way, Way::Unprompted) { Proof::Ping } else { open.pending.proof_on_pipe() };
                if proof == Proof::Ping {
                    open.ping_deadline = Some(Instant::now() + PING_DEADLINE);
                }
                open.pending.sending(proof)
            }
            Way::Round(call) => {
                let round = self.open.values().filter(|open| matches!(open.way, Way::Round(other) if other == *call));
                !round.clone().all(|open| open.is_answered)
                    || round.clone().all(|open| open.pending.sending(Proof::Reply))
            }
        };
        if !may_leave {
            return;
        }
        self.order(match response {
            Response::Opened => Order::Opened { question },
            response => Order::Answer { question, result: response.to_result().to_string() },
        });
        if is_first && self.open.get(&question).is_some_and(|open| open.ping_deadline.is_some()) {
            self.order(Order::Confirm { question });
        }
    }

    fn reviewed(
        &self,
        question: Serial,
        asker: &Asker,
        (review, proposed): &(Review, Map<String, Value>),
        response: Response,
    ) {
        let verdict = match (response, asker.run()) {
            (Response::Accept { content, .. }, Some(run)) => {
                run.log.reviewed(proposed, &content);
                self.know_arguments(run, &content);
                let edits = Edits::between(review, proposed, &content);
                Verdict::Run { arguments: Value::from(content).to_string(), edits }
            }
            (refusal, _) => Verdict::Declined { note: refusal.into_note() },
        };
        self.order(Order::Reviewed { question, verdict });
    }

    /// The queue has closed it.
    fn ended(&mut self, question: Serial) {
        let Some(open) = self.open.remove(&question) else { return };
        // Backing out of an opened link stops its call.
        let is_stopped = |run: &Run| run.how_it_ended() == Some(RunEnd::Stopped);
        if open.asker.runs.iter().any(|run| is_stopped(run)) {
            for (call, _) in self.calls.iter().filter(|(_, call)| is_stopped(&call.run)) {
                self.order(Order::Stop { call: *call });
            }
        }
        if matches!(open.way, Way::Pushed | Way::Unprompted) {
            self.order(Order::Withdrawn { question });
        }
        self.end_own_run(&open, End::Result("{}".to_owned()));
    }

    fn end_own_run(&self, open: &Open, end: End) {
        if let (Way::Unprompted, Some(run)) = (&open.way, open.asker.run()) {
            self.end_run(run, end);
        }
    }

    pub(super) fn received(&self, question: Serial) {
        if let Some(open) = self.open.get(&question) {
            open.pending.received();
        }
    }

    pub(super) fn bring_back(&mut self, question: Serial, reason: String) {
        if let Some(open) = self.open.get_mut(&question) {
            open.is_answered = false;
            open.pending.bring_back(&Miss::NotSent(reason));
        }
    }

    pub(super) fn cancelled(&mut self, question: Serial, reason: &str) {
        self.close(question, Some(cancellation_sentence(reason)));
    }

    /// Without a reason, a link that was opened has served its purpose, and anything else is no longer asked.
    pub(super) fn close(&mut self, question: Serial, reason: Option<String>) {
        let Some(open) = self.open.remove(&question) else { return };
        if let Some(reason) = reason {
            open.pending.withdraw(reason.clone());
            return self.end_own_run(&open, End::Failed(reason));
        }
        let Open { pending, way, asker, is_answered, .. } = open;
        if pending.link().is_some() && (is_answered || matches!(way, Way::Links)) {
            pending.fulfil();
        }
        if let (Way::Unprompted, Some(run)) = (way, asker.run()) {
            self.end_run(run, End::Result("{}".to_owned()));
        }
    }
}
