//! Spaces out the messages to the page during a flood of events. The page redraws for each message, and would have no
//! time left to paint or to take keys.

use std::time::Duration;

use tokio::time::Instant;

/// More than one call sends on its way to a question, so that a lone question never waits.
const FREE_MESSAGES: u32 = 6;
const GAP: Duration = Duration::from_millis(50);

pub(crate) struct Pace {
    last: Instant,
    /// How many messages in a row came within `GAP` of the one before.
    streak: u32,
}

impl Pace {
    pub(crate) fn new(now: Instant) -> Self {
        Self { last: now, streak: 0 }
    }

    /// When to send a message whose first event came `now`.
    pub(crate) fn next(&mut self, now: Instant) -> Instant {
        self.streak = if now < self.last + GAP { self.streak.saturating_add(1) } else { 1 };
        self.last = if self.streak > FREE_MESSAGES { now + GAP } else { now };
        self.last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flood_waits_and_only_while_it_lasts() {
        let start = Instant::now();
        let mut pace = Pace::new(start);
        for _ in 0..FREE_MESSAGES {
            assert_eq!(pace.next(start), start);
        }
        assert_eq!(pace.next(start), start + GAP);
        assert_eq!(pace.next(start + GAP), start + 2 * GAP);
        assert_eq!(pace.next(start + 3 * GAP), start + 3 * GAP);
    }
}
