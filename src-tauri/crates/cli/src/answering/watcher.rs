//! Follows the host's events for one call or turn: which questions wait, what there is to tell, and whether it has ended.

use std::collections::HashSet;

use midcall_host::Subscription;
use midcall_host::api::{AnsweredBy, Attempt, EndedQuestion, Event, Outcome, QuestionBody, QuestionId, QuestionView};

use crate::exit::{Failure, Result};
use crate::output;
use crate::question::is_opened_link;

/// A server may go on reporting for as long as a person takes to answer.
const MOST_NOTES: usize = 10_000;

/// What a command waits for.
pub(crate) trait Subject {
    type End;

    /// Hears each event that is not about a question. `notes` are printed on stderr, between prompts.
    fn hear(&mut self, event: Event, notes: &mut Vec<String>) -> Option<Self::End>;
}

pub(crate) struct Watcher<S: Subject> {
    events: Subscription,
    pub(crate) subject: S,
    /// Oldest first.
    waiting: Vec<QuestionView>,
    /// Only this process changes a question, so a later event for one of these is an echo, and may be stale.
    seen: HashSet<(QuestionId, Attempt)>,
    /// Held back while a prompt has the terminal.
    notes: Vec<String>,
    notes_left_out: usize,
    highest_ended: QuestionId,
    /// How often a new question has come when none was waiting.
    pub(super) rounds: usize,
    pub(super) ended: Option<S::End>,
    pub(crate) config_path: String,
}

impl<S: Subject> Watcher<S> {
    pub(crate) fn new(events: Subscription, subject: S) -> Self {
        let (waiting, seen, notes, notes_left_out, highest_ended, config_path) = Default::default();
        Self {
            events,
            subject,
            waiting,
            seen,
            notes,
            notes_left_out,
            highest_ended,
            rounds: 0,
            ended: None,
            config_path,
        }
    }

    /// The question to deal with now. An opened link only waits, so it holds up no other.
    pub(super) fn current(&self) -> Option<&QuestionView> {
        self.waiting.iter().find(|question| !is_opened_link(question)).or(self.waiting.first())
    }

    /// Waits for an event, and takes in all that have come. Nothing is lost if this is dropped.
    pub(super) async fn advance(&mut self) -> Result<()> {
        let event = self.events.recv().await.ok_or_else(|| Failure::failed("The host has shut down."))?;
        self.apply(event);
        self.catch_up();
        Ok(())
    }

    pub(super) fn catch_up(&mut self) {
        while let Ok(event) = self.events.try_recv() {
            self.apply(event);
        }
    }

    /// Returns once `shown` is no longer the question to deal with.
    pub(super) async fn moved_on_from(&mut self, shown: &QuestionView) -> Result<()> {
        let is_shown = |question: &QuestionView| (question.id, question.attempt) == (shown.id, shown.attempt);
        while self.ended.is_none() && self.current().is_some_and(is_shown) {
            self.advance().await?;
        }
        Ok(())
    }

    pub(super) fn tell(&mut self) {
        self.notes.drain(..).for_each(|note| output::note(&note));
        if let left_out @ 1.. = std::mem::take(&mut self.notes_left_out) {
            output::note(&format!("[midcall] {left_out} more lines are left out."));
        }
    }

    pub(super) fn body(&mut self, id: QuestionId) -> Option<&mut QuestionBody> {
        self.waiting.iter_mut().find(|question| question.id == id).map(|question| &mut question.body)
    }

    pub(super) fn remove(&mut self, id: QuestionId) {
        self.waiting.retain(|question| question.id != id);
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Snapshot { config, servers, questions, ended, calls, .. } => {
                self.config_path = config.path;
                self.start_over(questions, ended);
                self.apply(Event::Servers { servers });
                calls.into_iter().for_each(|call| self.apply(Event::Call { call }));
            }
            Event::Question { question } => self.add(question),
            Event::Recall { id, memory } => {
                self.waiting
                    .iter_mut()
                    .filter(|question| question.id == id)
                    .for_each(|it| it.memory.clone_from(&memory));
            }
            Event::QuestionEnded { ended } => self.end(ended),
            other => self.ended = self.subject.hear(other, &mut self.notes).or(self.ended.take()),
        }
        self.notes_left_out += self.notes.drain(MOST_NOTES.min(self.notes.len())..).count();
    }

    /// A later snapshot stands for events that were missed, and repeats some that were not.
    fn start_over(&mut self, questions: Vec<QuestionView>, mut ended: Vec<EndedQuestion>) {
        ended.retain(|ended| ended.id > self.highest_ended || self.waiting.iter().any(|it| it.id == ended.id));
        ended.into_iter().for_each(|ended| self.end(ended));
        let still_waiting: HashSet<_> = questions.iter().map(|question| question.id).collect();
        self.waiting.retain(|question| still_waiting.contains(&question.id));
        questions.into_iter().for_each(|question| self.add(question));
    }

    fn add(&mut self, question: QuestionView) {
        if self.seen.insert((question.id, question.attempt)) {
            self.remove(question.id);
            self.rounds += usize::from(self.waiting.is_empty() && !is_opened_link(&question));
            self.waiting.push(question);
        }
    }

    fn end(&mut self, ended: EndedQuestion) {
        let was_opened = self.waiting.iter().any(|question| question.id == ended.id && is_opened_link(question));
        self.remove(ended.id);
        self.highest_ended = self.highest_ended.max(ended.id);
        let server = &ended.server;
        match ended.outcome {
            Outcome::Withdrawn { reason } if !was_opened => {
                self.notes.push(format!("A question from {server} was withdrawn. {reason}"));
            }
            Outcome::NotSent { reason } => self.notes.push(format!("An answer was not sent to {server}. {reason}")),
            Outcome::Unsure { reason } => {
                self.notes.push(format!("An answer may or may not have reached {server}. {reason}"));
            }
            Outcome::Accepted | Outcome::Declined if ended.answered_by == AnsweredBy::Standing => {
                self.notes.push(format!("A standing answer was given to {server}: {}", ended.summary));
            }
            Outcome::Refused { reason } => self.notes.push(format!("A question from {server} was refused. {reason}")),
            _ => {}
        }
    }
}
