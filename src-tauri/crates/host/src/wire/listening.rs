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

use super::sse::Events;

/// Some servers send the stream's headers only with its first event.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
struct Awaited {
    deadline: Instant,
    is_first: bool,
}

#[derive(Clone, Default)]
pub(super) struct Listening(Arc<watch::Sender<Option<Awaited>>>);

impl Listening {
    pub(super) async fn before_sending(&self, message: &ClientJsonRpcMessage) {
        let may_ask =
            matches!(message, ClientJsonRpcMessage::Request(sent) if !sent.request.method().ends_with("/list"));
        let awaited = *self.0.borrow();
        if let Some(Awaited { deadline, .. }) = awaited.filter(|_| may_ask) {
            // Any change will do, since some servers end each stream as soon as it opens.
            let _ = timeout_at(deadline, self.0.subscribe().wait_for(|now| *now != awaited)).await;
        }
    }

    /// rmcp opens the stream after a session's `notifications/initialized`.
    pub(super) fn sent_in_session(&self, message: &ClientJsonRpcMessage) {
        if let ClientJsonRpcMessage::Notification(sent) = message
            && matches!(sent.notification, ClientNotification::InitializedNotification(_))
        {
            self.0.send_replace(Some(Awaited { deadline: Instant::now() + PATIENCE, is_first: true }));
        }
    }

    pub(super) fn awaits_first(&self) -> bool {
        self.0.borrow().is_some_and(|awaited| awaited.is_first)
    }

    /// The stream is open, or was refused.
    pub(super) fn settled(&self) {
        self.0.send_replace(None);
    }

    /// Awaits the next stream once this one ends. A server that numbers its events repeats what was missed.
    pub(super) fn follow(&self, mut events: Events) -> Events {
        let (state, mut is_numbered) = (self.0.clone(), false);
        let followed = stream::poll_fn(move |context| {
            let next = ready!(events.poll_next_unpin(context));
            match &next {
                Some(Ok(event)) => is_numbered |= event.id.is_some(),
                _ if is_numbered => {}
                _ => state.send_modify(|awaited| {
                    awaited.get_or_insert(Awaited { deadline: Instant::now() + PATIENCE, is_first: false });
                }),
            }
            Poll::Ready(next)
        });
        followed.boxed()
    }
}
