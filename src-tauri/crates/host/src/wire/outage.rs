//! Notices that rmcp is giving up on a GET stream. It would go on without one, deaf to the questions sent there.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;

const TRIES: usize = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
pub(super) const LONGEST_PAUSE: Duration = FIRST_PAUSE.saturating_mul(1 << (TRIES - 1));
/// Just under the time from the first of those tries to the last.
const LONGEST_OUTAGE: Duration = Duration::from_secs(7);

/// Holds the time of the first failure in a row.
#[derive(Clone, Default)]
pub(super) struct Outage(Arc<Mutex<Option<Instant>>>);

impl Outage {
    pub(super) fn retries() -> ExponentialBackoff {
        let mut retries = ExponentialBackoff::default();
        (retries.max_times, retries.base_duration) = (Some(TRIES), FIRST_PAUSE);
        retries
    }

    pub(super) fn pauses() -> impl Iterator<Item = Duration> {
        (0..TRIES).map(|tries| FIRST_PAUSE * (1 << tries))
    }

    /// Counts a failed try, and says whether it was the last.
    pub(super) fn lasts_too_long(&self) -> bool {
        self.0.lock().get_or_insert_with(Instant::now).elapsed() >= LONGEST_OUTAGE
    }

    pub(super) fn end(&self) {
        *self.0.lock() = None;
    }
}
