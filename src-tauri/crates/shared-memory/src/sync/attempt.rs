//! One attempt: take in what the service holds, and then send what waits.

use std::time::Duration;

use midcall_host::shared_memory::{AccountId, Outgoing, Progress, SharedAnswers, Turn, now};
use tokio::time::sleep;

use super::Failure;
use super::pauses::Retries;
use crate::service::{Record, Service, ServiceError};

/// The open server stores a record about 200 ms after it has accepted it.
const LOOKS_AFTER_MS: [u64; 6] = [0, 100, 200, 400, 800, 1600];
/// So many records that fail in a row mean that the service has failed, and not they.
const MOST_FAILURES_IN_A_ROW: usize = 3;

const NOT_STORED: &str = "The service accepted it, but has not stored it yet.";

type Outcome<T> = Result<T, Failure>;

pub(super) struct Attempt<'a> {
    pub(super) answers: &'a SharedAnswers,
    pub(super) account: &'a AccountId,
    pub(super) service: &'a dyn Service,
    pub(super) progress: &'a mut Progress,
    pub(super) retries: &'a mut Retries,
    pub(super) turn: Turn,
}

/// What to do about a record that the service does not have.
#[derive(Clone, Copy, PartialEq)]
enum IfMissing {
    Send,
    Wait,
}

impl Failure {
    /// Another request may well succeed.
    fn is_of_one_request(&self) -> bool {
        matches!(self, Self::Service(ServiceError::Refused(_) | ServiceError::Unreadable(_)))
    }
}

impl Attempt<'_> {
    /// Pulling comes first, so that what another computer has forgotten is not sent again.
    pub(super) async fn make(mut self) -> Outcome<()> {
        let pulled = if self.answers.shares_any_server() { self.pull().await } else { Ok(()) };
        if pulled.as_ref().is_err_and(|failure| !failure.is_of_one_request()) {
            return pulled;
        }
        self.push().await.and(pulled)
    }

    async fn pull(&mut self) -> Outcome<()> {
        let listing = self.answers.begin_listing();
        let records = self.service.list().await?.into_iter().map(|Record { id, text }| (id, text)).collect();
        let intake = self.answers.take_in(self.account, listing, records).await?;
        (self.progress.synced_at, self.progress.ignored) = (Some(now()), intake.ignored);
        intake.lost.into_iter().for_each(|id| self.retries.lost(id));
        let mut outcome = Ok(());
        for id in intake.to_delete {
            match self.service.delete(&id).await.map_err(Failure::from) {
                Err(failure) if !failure.is_of_one_request() => return Err(failure),
                deleted => outcome = outcome.and(deleted),
            }
        }
        outcome
    }

    async fn push(&mut self) -> Outcome<()> {
        let mut ids = self.answers.waiting(self.account).await?;
        self.retries.keep_only(&ids);
        ids.retain(|id| self.turn.is_asked_for || self.retries.is_due(id));
        // A record that brings the service down must not be the first every time.
        ids.sort_by_key(|id| self.retries.failures(id));
        ids = self.go_through(ids, IfMissing::Send).await?;
        for pause in LOOKS_AFTER_MS {
            if !ids.is_empty() {
                sleep(Duration::from_millis(pause)).await;
                ids = self.go_through(ids, IfMissing::Wait).await?;
            }
        }
        ids.iter().for_each(|id| self.retries.failed(id, NOT_STORED.to_owned()));
        Ok(())
    }

    /// Gives those that are on their way.
    async fn go_through(&mut self, ids: Vec<String>, if_missing: IfMissing) -> Outcome<Vec<String>> {
        let (mut under_way, mut failures_in_a_row) = (Vec::new(), 0);
        for id in ids {
            match self.advance(&id, if_missing).await {
                Ok(is_settled) => {
                    failures_in_a_row = 0;
                    if is_settled { self.retries.arrived(&id) } else { under_way.push(id) }
                }
                Err(failure) if failure.is_of_one_request() => self.retries.failed(&id, failure.to_string()),
                Err(failure @ Failure::Service(ServiceError::Unreachable(_))) => {
                    self.retries.failed(&id, failure.to_string());
                    failures_in_a_row += 1;
                    if failures_in_a_row == MOST_FAILURES_IN_A_ROW {
                        return Err(failure);
                    }
                }
                Err(failure) => return Err(failure),
            }
        }
        Ok(under_way)
    }

    /// Says whether the record has left the outbox.
    async fn advance(&self, id: &str, if_missing: IfMissing) -> Outcome<bool> {
        let Some(Outgoing { id, text, forgets }) = self.answers.outgoing(self.account, id).await? else {
            return Ok(true);
        };
        let stored = self.service.get(&id).await?;
        if stored.as_ref().is_some_and(|stored| stored.text == text) {
            // Only now, since a record that is merely missing would be sent again by whoever made it.
            for forgotten in &forgets {
                self.service.delete(forgotten).await?;
            }
            self.answers.arrived(self.account, &id).await?;
            return Ok(true);
        }
        if if_missing == IfMissing::Send {
            if stored.is_some() {
                self.service.delete(&id).await?;
            }
            // It may have been forgotten while the service took its time.
            if self.answers.outgoing(self.account, &id).await?.is_none() {
                return Ok(true);
            }
            self.service.create(&Record { id, text }).await?;
        }
        Ok(false)
    }
}
