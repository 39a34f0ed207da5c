//! Holds a session's first calls until its GET stream is open.
//!
//! A 2025 server may ask its question on that stream, and drops the question if the call gets there first.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ClientNotification};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

/// Some servers send the stream's headers only with its first event.
const PATIENCE: Duration = Duration::from_secs(2);

/// Holds the deadline while the stream is on its way.
#[derive(Clone, Default)]
pub(super) struct Listening(Arc<watch::Sender<Option<Instant>>>);

impl Listening {
    pub(super) async fn before_sending(&self, message: &ClientJsonRpcMessage) {
        let may_ask =
            matches!(message, ClientJsonRpcMessage::Request(sent) if !sent.request.method().ends_with("/list"));
        let deadline = *self.0.borrow();
        if let Some(deadline) = deadline.filter(|_| may_ask) {
            let _ = timeout_at(deadline, self.0.subscribe().wait_for(Option::is_none)).await;
        }
    }

    /// rmcp opens the stream after a session's `notifications/initialized`.
    pub(super) fn sent_in_session(&self, message: &ClientJsonRpcMessage) {
        if let ClientJsonRpcMessage::Notification(sent) = message
            && matches!(sent.notification, ClientNotification::InitializedNotification(_))
        {
            self.0.send_replace(Some(Instant::now() + PATIENCE));
        }
    }

    pub(super) fn is_awaited(&self) -> bool {
        self.0.borrow().is_some()
    }

    /// The stream is open, or was refused.
    pub(super) fn settled(&self) {
        self.0.send_replace(None);
    }
}
