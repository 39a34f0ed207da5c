//! Holds a session's calls while its GET stream is on its way, at first or after a break.
//!
//! A 2025 server may ask its question on that stream, and drops the question if the call gets there first.

use std::sync::Arc;
use std::task::{Poll, ready};
use std::time::Duration;

use futures::{StreamExt, stream};
use rmcp::model::{ClientJsonRpcMessage, ClientNotification};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::outage::LONGEST_PAUSE;
use super::sse::Events;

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

#[derive(Clone, Default)]
pub(super) struct Listening(Arc<watch::Sender<Option<Awaited>>>);

impl Listening {
    pub(super) async fn before_sending(&self, message: &ClientJsonRpcMessage) {
        let may_ask =
            matches!(message, ClientJsonRpcMessage::Request(sent) if !sent.request.method().ends_with("/list"));
        let mut state = self.0.subscribe();
        let Some(Awaited { since, mut deadline, .. }) = state.borrow_and_update().filter(|_| may_ask) else { return };
        while timeout_at(deadline, state.changed()).await.is_ok() {
            // A call waits out one break at most, or a stream that keeps breaking would hold it for good.
            let Some(same) = state.borrow_and_update().filter(|awaited| awaited.since == since) else { return };
            deadline = same.deadline;
        }
    }

    /// rmcp opens the stream after a session's `notifications/initialized`.
    pub(super) fn sent_in_session(&self, message: &ClientJsonRpcMessage) {
        if let ClientJsonRpcMessage::Notification(sent) = message
            && matches!(sent.notification, ClientNotification::InitializedNotification(_))
        {
            self.0.send_replace(Some(Awaited::from_now(true)));
        }
    }

    pub(super) fn awaits_first(&self) -> bool {
        self.0.borrow().is_some_and(|awaited| awaited.is_first)
    }

    /// A try to open the stream again has failed, and the wait goes on until the next.
    pub(super) fn delayed(&self) {
        let deadline = Instant::now() + LONGEST_PAUSE + PATIENCE;
        self.0.send_modify(|awaited| awaited.iter_mut().for_each(|awaited| awaited.deadline = deadline));
    }

    /// The stream is open, or was refused.
    pub(super) fn settled(&self) {
        self.0.send_replace(None);
    }

    /// Awaits the next stream once this one ends. A server that numbers its events repeats what was missed.
    pub(super) fn follow(&self, mut events: Events) -> Events {
        let (state, opened, mut is_numbered) = (self.0.clone(), Instant::now(), false);
        let followed = stream::poll_fn(move |context| {
            let next = ready!(events.poll_next_unpin(context));
            match &next {
                Some(Ok(event)) => is_numbered |= event.id.is_some(),
                None if opened.elapsed() < SHORTEST_STREAM => {}
                _ if is_numbered => {}
                _ => state.send_modify(|awaited| *awaited = awaited.or(Some(Awaited::from_now(false)))),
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
            assert_eq!(listening.0.borrow().is_some(), is_awaited, "row {row}");
        }
    }
}
