//! The states of one question, whichever way it came.
//!
//! ```text
//! waiting -> answered -> sent -> received
//!    ^          |          |
//!    |          |          +-> unsure
//!    +----------+-> not sent
//! ```

use serde_json::Value;

use super::{Miss, Proof, Response};
use crate::api::{Action, AnsweredBy, Attempt, Keep, Outcome, Returned};

const EARLIER_DOUBT: &str = "An earlier try may have arrived.";
const TWO_ANSWERS: &str =
    "Your last answer arrived, but an earlier one may have arrived before it, and the tool may have acted on that.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Waiting,
    Answered,
    Sent(Proof),
    Received,
}

#[derive(Clone)]
pub(super) struct Given {
    pub(super) response: Response,
    pub(super) keep: Keep,
    pub(super) by: AnsweredBy,
}

pub(super) struct Life {
    attempt: Attempt,
    stage: Stage,
    /// The latest answer, also once it has come back.
    given: Option<Given>,
    /// The answers that may have arrived. No later try can undo them.
    doubted: Vec<Value>,
    /// Another answer may have arrived before this one.
    is_contested: bool,
}

impl Life {
    pub(super) fn new() -> Self {
        Self {
            attempt: Attempt::default(),
            stage: Stage::Waiting,
            given: None,
            doubted: Vec::new(),
            is_contested: false,
        }
    }

    pub(super) fn attempt(&self) -> Attempt {
        self.attempt
    }

    pub(super) fn stage(&self) -> Stage {
        self.stage
    }

    pub(super) fn given(&self) -> Option<&Given> {
        self.given.as_ref()
    }

    /// The server cannot have it yet, so the tool still waits.
    pub(super) fn is_unsent(&self) -> bool {
        matches!(self.stage, Stage::Waiting | Stage::Answered)
    }

    pub(super) fn is_contested(&self) -> bool {
        self.is_contested
    }

    pub(super) fn may_have_arrived(&self) -> bool {
        !self.is_unsent() || !self.doubted.is_empty()
    }

    pub(super) fn answer(&mut self, given: Given) {
        (self.stage, self.given) = (Stage::Answered, Some(given));
    }

    pub(super) fn send(&mut self, proof: Proof) {
        let Some(given) = self.given.as_ref().filter(|_| self.stage == Stage::Answered) else { return };
        self.is_contested = self.doubted.iter().any(|it| *it != given.response.to_result());
        self.stage = Stage::Sent(proof);
    }

    /// The try failed, and Midcall holds the answer for another.
    pub(super) fn hold(&mut self, miss: &Miss) {
        if let (Stage::Sent(_), Some(given)) = (self.stage, &self.given) {
            if matches!(miss, Miss::Unsure(_)) {
                self.doubted.push(given.response.to_result());
            }
            self.stage = Stage::Answered;
        }
    }

    pub(super) fn await_next_word(&mut self) {
        if self.stage == Stage::Sent(Proof::Ping) {
            self.stage = Stage::Sent(Proof::NextWord);
        }
    }

    pub(super) fn receive(&mut self) {
        if self.stage != Stage::Waiting {
            self.stage = Stage::Received;
        }
    }

    /// Starts the next attempt, with no answer yet.
    pub(super) fn wait_again(&mut self) {
        (self.stage, self.attempt) = (Stage::Waiting, self.attempt.next());
    }

    /// For an opened link that the server asks about again. Nothing changes for the person.
    pub(super) fn wait_in_place(&mut self) {
        self.stage = Stage::Waiting;
    }

    /// What the question says when it comes back.
    pub(super) fn returned(&self, miss: &Miss) -> Returned {
        let action = self.given.as_ref().map_or(Action::Accept, |given| given.response.action());
        match self.missed(miss) {
            Miss::NotSent(reason) => Returned::NotSent { reason, action },
            Miss::Unsure(reason) => Returned::Unsure { reason, action },
        }
    }

    fn missed(&self, miss: &Miss) -> Miss {
        match miss {
            Miss::NotSent(cause) if !self.doubted.is_empty() => Miss::Unsure(format!("{cause} {EARLIER_DOUBT}")),
            miss => miss.clone(),
        }
    }

    /// Where the answer is. `None` while there is none.
    pub(super) fn outcome(&self) -> Option<Outcome> {
        Some(match (self.stage, self.given.as_ref()?.response.action()) {
            (Stage::Waiting, _) => return None,
            (Stage::Answered, _) => Outcome::Answered,
            (Stage::Sent(_), _) => Outcome::Sent,
            (Stage::Received, _) if self.is_contested => Outcome::Unsure { reason: TWO_ANSWERS.to_owned() },
            (Stage::Received, Action::Accept) => Outcome::Accepted,
            (Stage::Received, Action::Decline) => Outcome::Declined,
            (Stage::Received, Action::Cancel) => Outcome::Cancelled,
        })
    }

    pub(super) fn outcome_of(&self, miss: &Miss) -> Outcome {
        match self.missed(miss) {
            Miss::NotSent(reason) => Outcome::NotSent { reason },
            Miss::Unsure(reason) => Outcome::Unsure { reason },
        }
    }

    /// How it ends if whoever asked goes away now.
    pub(super) fn outcome_if_cut_short(&self, reason: String) -> Outcome {
        match self.stage {
            Stage::Waiting if self.doubted.is_empty() => Outcome::Withdrawn { reason },
            Stage::Waiting | Stage::Answered => self.outcome_of(&Miss::NotSent(reason)),
            Stage::Sent(_) => Outcome::Unsure { reason },
            Stage::Received => self.outcome().unwrap_or(Outcome::Accepted),
        }
    }
}
