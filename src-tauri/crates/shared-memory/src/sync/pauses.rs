//! How long to wait before trying again: for the whole service, and for one record.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;

use super::Failure;
use crate::service::ServiceError;

const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_IN_OUTAGE: Duration = Duration::from_secs(5 * 60);
/// A refused key is not mended by waiting, and repeated tries may lock it.
const AFTER_REFUSED_KEY: Duration = Duration::from_secs(15 * 60);
const LONGEST_ASKED_FOR: Duration = Duration::from_secs(60 * 60);
const LONGEST_FOR_RECORD: Duration = Duration::from_secs(6 * 60 * 60);
/// A service that merges records would merge each one again, at a cost.
const BETWEEN_REPAIRS: Duration = Duration::from_secs(24 * 60 * 60);

const LOST_AGAIN: &str = "The service dropped or rewrote it twice. Midcall sends it again once a day.";

fn doubled(tries: u32, longest: Duration) -> Duration {
    FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(tries)).min(longest)
}

#[derive(Default)]
pub(super) struct Outage {
    failures: u32,
    until: Option<Instant>,
    /// The service said how long to wait, and that binds "Sync now" too.
    told_until: Option<Instant>,
}

impl Outage {
    pub(super) fn goes_on(&mut self, failure: &Failure) {
        let (now, pause) = (Instant::now(), doubled(self.failures, LONGEST_IN_OUTAGE));
        self.failures = self.failures.saturating_add(1);
        self.told_until = match failure {
            Failure::Service(ServiceError::Busy { wait: Some(wait) }) => Some(now + (*wait).min(LONGEST_ASKED_FOR)),
            _ => None,
        };
        let pause =
            if matches!(failure, Failure::Service(ServiceError::KeyRefused)) { AFTER_REFUSED_KEY } else { pause };
        self.until = self.told_until.max(Some(now + pause));
    }

    pub(super) fn until(&self) -> Option<Instant> {
        self.until
    }

    pub(super) fn forbids_trying(&self) -> bool {
        self.told_until.is_some_and(|until| Instant::now() < until)
    }
}

struct Retry {
    failures: u32,
    due: Instant,
    reason: String,
}

/// By the records' ids.
#[derive(Default)]
pub(super) struct Retries {
    waiting: HashMap<String, Retry>,
    repaired: HashMap<String, Instant>,
}

impl Retries {
    pub(super) fn failed(&mut self, id: &str, reason: String) {
        let failures = self.failures(id);
        let due = Instant::now() + doubled(failures, LONGEST_FOR_RECORD);
        self.waiting.insert(id.to_owned(), Retry { failures: failures.saturating_add(1), due, reason });
    }

    pub(super) fn arrived(&mut self, id: &str) {
        self.waiting.remove(id);
    }

    /// The service had it, and no longer does.
    pub(super) fn lost(&mut self, id: String) {
        let now = Instant::now();
        match self.repaired.get(&id).map(|at| *at + BETWEEN_REPAIRS).filter(|due| *due > now) {
            Some(due) => drop(self.waiting.insert(id, Retry { failures: 1, due, reason: LOST_AGAIN.to_owned() })),
            None => drop(self.repaired.insert(id, now)),
        }
    }

    /// Lets go of the records that are no longer in the outbox.
    pub(super) fn keep_only(&mut self, ids: &[String]) {
        self.waiting = ids.iter().filter_map(|id| self.waiting.remove_entry(id)).collect();
        self.repaired.retain(|_, at| at.elapsed() < BETWEEN_REPAIRS);
    }

    pub(super) fn failures(&self, id: &str) -> u32 {
        self.waiting.get(id).map_or(0, |retry| retry.failures)
    }

    pub(super) fn is_due(&self, id: &str) -> bool {
        self.waiting.get(id).is_none_or(|retry| retry.due <= Instant::now())
    }

    /// Never at once, so that a record which cannot be tried does not keep the loop turning.
    pub(super) fn next(&self) -> Option<Instant> {
        Some(self.waiting.values().map(|retry| retry.due).min()?.max(Instant::now() + FIRST_PAUSE))
    }

    pub(super) fn reasons(&self) -> HashMap<String, String> {
        self.waiting.iter().map(|(id, retry)| (id.clone(), retry.reason.clone())).collect()
    }
}
