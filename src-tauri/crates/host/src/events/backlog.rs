//! The events that one watcher has yet to read.

use std::collections::VecDeque;

use super::digest::Digest;
use crate::api::Event;
use crate::text::json_length;

/// A watcher that keeps up has no more than this waiting, so its events cost no weighing.
const UNWEIGHED: usize = 4;
pub(super) const MOST_BYTES: usize = 16 << 20;
/// One large result must not put a watcher behind.
const HEAVIEST: usize = MOST_BYTES / 4;

pub(super) enum Next {
    Event(Box<Event>),
    Snapshot,
}

#[derive(Default)]
pub(super) struct Backlog {
    /// Each with its weight.
    events: VecDeque<(Box<Event>, usize)>,
    bytes: usize,
    /// Takes the place of `events` from when they are too many until the watcher reads again.
    digest: Option<Digest>,
}

/// Roughly the memory that the event holds on to.
pub(super) fn weight(event: &Event) -> usize {
    HEAVIEST.min(size_of::<Event>() + json_length(event, HEAVIEST))
}

impl Backlog {
    pub(super) fn push(&mut self, event: &Event, weight: impl FnOnce() -> usize) {
        if let Some(digest) = &mut self.digest {
            return digest.add(event);
        }
        let weight = if self.events.len() < UNWEIGHED { 0 } else { weight() };
        self.bytes += weight;
        self.events.push_back((Box::new(event.clone()), weight));
        if self.bytes > MOST_BYTES {
            let Self { events, .. } = std::mem::take(self);
            let digest = self.digest.insert(Digest::default());
            events.into_iter().for_each(|(event, _)| digest.add(&event));
        }
    }

    pub(super) fn pop(&mut self) -> Option<Next> {
        if let Some(digest) = self.digest.take() {
            self.events = digest.into_events().map(|event| (Box::new(event), 0)).collect();
            return Some(Next::Snapshot);
        }
        let (event, weight) = self.events.pop_front()?;
        self.bytes -= weight;
        Some(Next::Event(event))
    }

    pub(super) fn len(&self) -> usize {
        self.events.len()
    }
}
