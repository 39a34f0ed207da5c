//! Holds a session's calls while its GET stream is on its way, at first or after a break.
//!
//! A 2025 server may ask its question on that stream, and drops the question if the call gets there first.

use std::sync::Arc;
use std::task::{Poll, ready};
use std::time::Duration;

use futures::{StreamExt, stream};
use parking_lot::Mutex;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::sse::Events;

/// Between two tries to open a stream again.
pub(super) const LONGEST_PAUSE: Duration = Duration::from_secs(4);
/// Some servers send the stream's headers only with its first event.
const PATIENCE: Duration = Duration::from_secs(2);
/// A server that closes the stream sooner has no use for it.
const SHORTEST_STREAM: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
struct Awaited {
    since: Instant,
    deadline: Instant,
    is_first: bool,
}

impl Awaited {
    fn from_now(is_first: bool) -> Self {
        Self { since: Instant::now(), deadline: Instant::now() + PATIENCE, is_first }
    }
}

/// What is known of one session's stream.
#[derive(Default)]
struct Past {
    last_event_id: Option<String>,
    /// How many streams in a row ended at once.
    empty_streams: u32,
    is_abandoned: bool,
}

#[derive(Clone, Default)]
pub(super) struct Listening {
    awaited: Arc<watch::Sender<Option<Awaited>>>,
    past: Arc<Mutex<Past>>,
    /// Each call that is held has a receiver.
    held: Arc<watch::Sender<()>>,
}

pub(super) fn is_initialized(message: &ClientJsonRpcMessage) -> bool {
    matches!(message, ClientJsonRpcMessage::Notification(sent)
        if matches!(sent.notification, ClientNotification::InitializedNotification(_)))
}

impl Listening {
    pub(super) async fn before_sending(&self, message: &ClientJsonRpcMessage) {
        let ClientJsonRpcMessage::Request(sent) = message else { return };
        let (method, mut state) = (sent.request.method(), self.awaited.subscribe());
        let awaited = state.borrow_and_update().filter(|_| !method.ends_with("/list"));
        let Some(Awaited { since, mut deadline, .. }) = awaited else { return };
        let is_call = matches!(method, "tools/call" | "prompts/get" | "resources/read");
        let _counted = is_call.then(|| self.held.subscribe());
        while timeout_at(deadline, state.changed()).await.is_ok() {
            // A call waits out one break at most, or a stream that keeps breaking would hold it for good.
            let Some(same) = state.borrow_and_update().filter(|awaited| awaited.since == since) else { return };
            deadline = same.deadline;
        }
    }

    pub(super) fn held_calls(&self) -> usize {
        self.held.receiver_count()
    }

    pub(super) fn session_begins(&self) {
        *self.past.lock() = Past::default();
        self.settled();
    }

    /// rmcp opens the stream after a session's `notifications/initialized`.
    pub(super) fn await_first(&self) {
        self.awaited.send_replace(Some(Awaited::from_now(true)));
    }

    pub(super) fn await_next(&self) {
        self.awaited.send_modify(|awaited| *awaited = awaited.or(Some(Awaited::from_now(false))));
    }

    pub(super) fn awaits_first(&self) -> bool {
        self.awaited.borrow().is_some_and(|awaited| awaited.is_first)
    }

    /// Whether a stream that goes on after this event is the session's, and not one call's own.
    pub(super) fn is_common(&self, last_event_id: Option<&str>) -> bool {
        last_event_id.is_none() || last_event_id == self.past.lock().last_event_id.as_deref()
    }

    pub(super) fn empty_streams(&self) -> u32 {
        self.past.lock().empty_streams
    }

    /// A try to open the stream again has failed, and the wait goes on until the next.
    pub(super) fn delayed(&self) {
        let deadline = Instant::now() + LONGEST_PAUSE + PATIENCE;
        self.await_next();
        self.awaited.send_modify(|awaited| awaited.iter_mut().for_each(|awaited| awaited.deadline = deadline));
    }

    /// The stream is open, or is not worth waiting for.
    pub(super) fn settled(&self) {
        self.awaited.send_replace(None);
    }

    /// Nothing more is sent in this session.
    pub(super) fn abandon(&self) {
        self.past.lock().is_abandoned = true;
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.past.lock().is_abandoned
    }

    /// Awaits the next stream once this one ends. A server that numbers its events repeats what was missed.
    pub(super) fn follow(&self, mut events: Events) -> Events {
        let (listening, opened) = (self.clone(), Instant::now());
        let empty_before = std::mem::take(&mut self.past.lock().empty_streams);
        let followed = stream::poll_fn(move |context| {
            let next = ready!(events.poll_next_unpin(context));
            let mut past = listening.past.lock();
            match &next {
                Some(Ok(event)) => past.last_event_id = event.id.clone().or(past.last_event_id.take()),
                _ if past.last_event_id.is_some() => {}
                None if opened.elapsed() < SHORTEST_STREAM => past.empty_streams = empty_before + 1,
                _ => listening.await_next(),
            }
            Poll::Ready(next)
        });
        followed.boxed()
    }
}

#[cfg(test)]
mod tests {
    use sse_stream::{Error, Sse};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_next_stream_is_awaited_only_when_a_question_could_be_lost() {
        let broken = || Err(Error::Body("cut".into()));
        let streams = [
            (vec![broken()], Duration::ZERO, true),
            (vec![], SHORTEST_STREAM, true),
            (vec![], Duration::ZERO, false),
            (vec![Ok(Sse::default().id("1")), broken()], SHORTEST_STREAM, false),
        ];
        for (row, (events, age, is_awaited)) in streams.into_iter().enumerate() {
            let listening = Listening::default();
            let followed = listening.follow(stream::iter(events).boxed());
            tokio::time::advance(age).await;
            followed.count().await;
            assert_eq!(listening.awaited.borrow().is_some(), is_awaited, "row {row}");
        }
    }
}
