//! The questions that no longer wait, and where their answers are.

use std::collections::VecDeque;

use super::Asker;
use crate::api::{AnsweredBy, Attempt, CallId, EndedQuestion, Event, Outcome, QuestionId};
use crate::events::{Events, now};
use crate::text::shorten;

const KEPT_QUESTIONS: usize = 200;
const SUMMARY_LENGTH: usize = 200;

pub(super) struct History {
    events: Events,
    ended: VecDeque<EndedQuestion>,
}

impl History {
    pub(super) fn new(events: Events) -> Self {
        Self { events, ended: VecDeque::new() }
    }

    pub(super) fn snapshot(&self) -> Vec<EndedQuestion> {
        self.ended.iter().cloned().collect()
    }

    /// Replaces any earlier record of that question, and tells Activity too.
    pub(super) fn record(&mut self, asker: &Asker, ended: EndedQuestion) {
        log_loss(asker, &ended.outcome);
        asker.record_outcome(ended.id, &ended.outcome, ended.answered_by);
        self.events.emit(Event::QuestionEnded { ended: ended.clone() });
        if let Some(earlier) = self.ended.iter_mut().rfind(|earlier| earlier.id == ended.id) {
            *earlier = ended;
            return;
        }
        if self.ended.len() == KEPT_QUESTIONS {
            self.ended.pop_front();
        }
        self.ended.push_back(ended);
    }

    pub(super) fn note_end_of(&self, call: CallId) {
        if self.ended.iter().any(|ended| ended.call == Some(call)) {
            self.events.emit(Event::DoneAsking { call });
        }
    }

    /// For a question that waits again.
    pub(super) fn remove(&mut self, id: QuestionId) {
        self.ended.retain(|ended| ended.id != id);
    }
}

/// The reason stays out of it, since a server may quote an answer.
pub(super) fn log_loss(asker: &Asker, outcome: &Outcome) {
    let what = match outcome {
        Outcome::Refused { .. } => "was refused",
        Outcome::Withdrawn { .. } => "was withdrawn before it was answered",
        Outcome::NotSent { .. } => "did not get its answer",
        Outcome::Unsure { .. } => "may not have got its answer",
        _ => return,
    };
    // A call's title can be a resource's URI, with an argument in it.
    log::warn!("A question from {} {what}. Activity has the reason.", asker.server);
}

/// The record of a first attempt that nobody answered.
pub(super) fn unanswered(id: QuestionId, asker: &Asker, message: &str, outcome: Outcome) -> EndedQuestion {
    EndedQuestion {
        id,
        attempt: Attempt::default(),
        server: asker.server.clone(),
        call: asker.run().map(|run| run.id),
        tool: asker.tool(),
        summary: summary(message),
        ended_at: now(),
        outcome,
        answered_by: AnsweredBy::Nobody,
        has_draft: false,
        has_text: false,
    }
}

pub(super) fn summary(message: &str) -> String {
    shorten(message.trim(), SUMMARY_LENGTH)
}
