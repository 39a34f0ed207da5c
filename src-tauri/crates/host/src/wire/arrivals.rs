//! Queues the frames of a transport that has one stream for everything, and finds the request behind an error that
//! has no id. rmcp would drop that error, and the request would wait until it timed out.

use std::collections::VecDeque;
use std::sync::Arc;

use rmcp::model::{ClientJsonRpcMessage, ClientNotification, ErrorData, RequestId, ServerJsonRpcMessage};

use super::Listener;

struct Open {
    id: RequestId,
    notifications_before: usize,
    /// It was open when an error without an id came.
    is_suspect: bool,
}

pub(super) struct Arrivals {
    listener: Arc<dyn Listener>,
    ready: VecDeque<ServerJsonRpcMessage>,
    open: Vec<Open>,
    subscription: Option<RequestId>,
    unclaimed: Vec<ErrorData>,
    notifications_sent: usize,
    /// Careless servers answer a notification with such an error, or a reply, which counts as one here.
    /// This many are known to be done with.
    notifications_settled: usize,
}

impl Arrivals {
    pub(super) fn new(listener: Arc<dyn Listener>) -> Self {
        let (ready, open, subscription, unclaimed) = Default::default();
        Self { listener, ready, open, subscription, unclaimed, notifications_sent: 0, notifications_settled: 0 }
    }

    pub(super) fn sending(&mut self, message: &ClientJsonRpcMessage) {
        match message {
            // A subscription stays open for good, so it could never be ruled out.
            ClientJsonRpcMessage::Request(sent) if sent.request.method() != "subscriptions/listen" => {
                let notifications_before = self.notifications_sent;
                self.open.push(Open { id: sent.id.clone(), notifications_before, is_suspect: false });
            }
            ClientJsonRpcMessage::Notification(sent) => {
                self.notifications_sent += 1;
                if let ClientNotification::CancelledNotification(cancelled) = &sent.notification
                    && self.close(cancelled.params.request_id.as_ref()).is_some_and(|open| open.is_suspect)
                {
                    self.unclaimed.pop();
                    self.settle();
                }
            }
            ClientJsonRpcMessage::Request(sent) => self.subscription = Some(sent.id.clone()),
            ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_) => self.notifications_sent += 1,
        }
    }

    pub(super) fn push(&mut self, message: ServerJsonRpcMessage) {
        let id = match &message {
            ServerJsonRpcMessage::Response(response) => Some(response.id.clone()),
            ServerJsonRpcMessage::Error(failure) if failure.id.is_none() => return self.suspect(&failure.error),
            ServerJsonRpcMessage::Error(failure) => failure.id.clone(),
            _ => return self.ready.push_back(message),
        };
        self.ready.push_back(message);
        if id == self.subscription {
            return;
        }
        let replied = self.close(id.as_ref());
        let Some(replied) = replied else { return self.listener.dropped("a reply that nothing waits for") };
        self.notifications_settled = self.notifications_settled.max(replied.notifications_before);
        self.settle();
    }

    pub(super) fn pop(&mut self) -> Option<ServerJsonRpcMessage> {
        self.ready.pop_front()
    }

    /// Servers send ids back as strings as well as numbers.
    fn close(&mut self, id: Option<&RequestId>) -> Option<Open> {
        let id = id?.to_string();
        Some(self.open.remove(self.open.iter().position(|open| open.id.to_string() == id)?))
    }

    fn suspect(&mut self, error: &ErrorData) {
        if self.notifications_settled < self.notifications_sent {
            self.notifications_settled += 1;
            return self.listener.dropped("an error that belongs to no request");
        }
        self.open.iter_mut().for_each(|open| open.is_suspect = true);
        self.unclaimed.push(error.clone());
        self.settle();
    }

    /// A suspect is cleared by its own reply. Once there is an error for each that is left, they fail.
    fn settle(&mut self) {
        if self.unclaimed.is_empty() {
            self.open.iter_mut().for_each(|open| open.is_suspect = false);
        } else if self.open.iter().filter(|open| open.is_suspect).count() <= self.unclaimed.len() {
            let failed = self.open.extract_if(.., |open| open.is_suspect).zip(self.unclaimed.drain(..));
            self.ready.extend(failed.map(|(open, error)| ServerJsonRpcMessage::error(error, Some(open.id))));
        }
    }
}
