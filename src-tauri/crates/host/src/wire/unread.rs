//! Weighs what waits for a server to take it, so that one which stops reading cannot fill the memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(super) const MOST_UNREAD: usize = 64 << 20;
pub(super) const STOPPED_READING: &str = "The server has stopped reading, and too many messages wait for it.";
/// For the task that waits with each message.
const OVERHEAD: usize = 4096;

#[derive(Default)]
pub(super) struct Unread(Arc<AtomicUsize>);

/// One message, which counts until this is dropped.
pub(super) struct Share(Arc<AtomicUsize>, usize);

impl Unread {
    /// `None` if too much waits already.
    pub(super) fn add(&self, bytes: usize) -> Option<Share> {
        let share = Share(self.0.clone(), bytes + OVERHEAD);
        (self.0.fetch_add(share.1, Relaxed) <= MOST_UNREAD).then_some(share)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Relaxed);
    }
}
