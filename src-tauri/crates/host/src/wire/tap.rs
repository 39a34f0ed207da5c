//! Takes questions and notifications off a transport before rmcp's service loop gets them.
//!
//! rmcp would handle each in a task of its own, out of order, and would only log an answer that failed to send.

use std::borrow::Cow;
use std::sync::Arc;

use futures::FutureExt;
use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ClientResult, CustomResult, ErrorCode, ErrorData, GetMeta, MetaObject,
    RequestId, ServerJsonRpcMessage, ServerNotification, ServerRequest, ServerResult,
};
use rmcp::service::InboundStreamOrigin;
use rmcp::transport::Transport;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::errors::is_made_up;
use super::frame::{SEAL, SESSION, Unreadable, original, unseal, unseal_error};
use super::unread::{MOST_UNREAD, STOPPED_READING, Unread};
use crate::api::RELATED_TASK;
use crate::net::Fault;
use crate::text::json_length;

/// Is told of traffic in wire order. No method may block.
pub(crate) trait Listener: Send + Sync {
    fn sending(&self, id: &RequestId, request: &ClientRequest);
    /// Each message that goes out, after `sending`.
    fn frame_out(&self, message: &ClientJsonRpcMessage);
    /// Each reply and request that comes in, other than a question.
    fn frame_in(&self, message: &ServerJsonRpcMessage, text: &str);
    /// `text` is the frame as the server wrote it.
    fn question(self: Arc<Self>, question: PushedQuestion, text: &str);
    fn notification(&self, method: &str, params: &Value, text: &str);
    /// The request ids of any earlier session are about to mean other questions.
    fn session_begins(&self);
    /// Counts up each time that a session begins.
    fn session(&self) -> u64;
    /// The server would not take the end of the handshake.
    fn refused_session(&self, fault: &Fault);
    /// How many calls and questions a new session would end.
    fn waiting(&self) -> usize;
    /// `what` is such as "a message that is no JSON-RPC".
    fn dropped(&self, what: &str);
    /// The transport is about to close, for this reason.
    fn broke(&self, reason: &str);
}

/// An `elicitation/create` request.
pub(crate) struct PushedQuestion {
    pub(crate) params: Result<Value, Unreadable>,
    /// The request whose HTTP response stream carried it.
    pub(crate) within: Option<RequestId>,
    /// Over HTTP, the session that it came in. rmcp may hand it on only after the next has begun.
    pub(crate) session: Option<u64>,
    pub(crate) responder: Responder,
}

type Outgoing = (ClientJsonRpcMessage, oneshot::Sender<Result<(), Fault>>);

/// Replies to one request, and can try again when that fails.
pub(crate) struct Responder {
    pub(crate) id: RequestId,
    /// The task that the request named, which its answer has to name too.
    task: Option<Value>,
    replies: mpsc::UnboundedSender<Outgoing>,
}

impl Responder {
    pub(crate) async fn result(&self, mut result: Value) -> Result<(), Fault> {
        if let Some(task) = &self.task {
            result["_meta"][RELATED_TASK] = task.clone();
        }
        self.send(ClientJsonRpcMessage::response(ClientResult::CustomResult(CustomResult(result)), self.id.clone()))
            .await
    }

    pub(crate) async fn error(&self, code: i32, message: String) -> Result<(), Fault> {
        self.send(ClientJsonRpcMessage::error(ErrorData::new(ErrorCode(code), message, None), Some(self.id.clone())))
            .await
    }

    async fn send(&self, message: ClientJsonRpcMessage) -> Result<(), Fault> {
        let (sent, outcome) = oneshot::channel();
        let _ = self.replies.send((message, sent));
        outcome.await.unwrap_or(Err(Fault::ReplyLost))
    }
}

pub(crate) struct Tap<T> {
    inner: T,
    listener: Arc<dyn Listener>,
    replies: mpsc::UnboundedSender<Outgoing>,
    queued_replies: mpsc::UnboundedReceiver<Outgoing>,
    /// A server can call for any number of replies. A request is not counted, since over HTTP it lasts as its call does.
    unread_replies: Unread,
    /// Fires when rmcp lets go of the transport, for whatever reason.
    _alive: DropGuard,
    ended: CancellationToken,
}

impl<T: Transport<RoleClient>> Tap<T> {
    /// `ended` is cancelled as soon as nothing more can arrive.
    pub(crate) fn new(inner: T, listener: Arc<dyn Listener>, ended: CancellationToken) -> Self {
        let (replies, queued_replies) = mpsc::unbounded_channel();
        Self {
            inner,
            listener,
            replies,
            queued_replies,
            unread_replies: Unread::default(),
            _alive: ended.clone().drop_guard(),
            ended,
        }
    }

    fn notify(&self, notification: &ServerNotification) -> Result<(), Unreadable> {
        let ServerNotification::CustomNotification(sealed) = notification else { return Err(Unreadable::Empty) };
        let sealed = sealed.params.as_ref().ok_or(Unreadable::Empty)?;
        let frame = unseal(sealed)?;
        let (method, text) = frame["method"].as_str().zip(original(sealed)).ok_or(Unreadable::Empty)?;
        self.listener.notification(method, &frame["params"], text);
        Ok(())
    }

    /// Also unseals an error, whose `data` rmcp reads.
    fn report(&self, message: &mut ServerJsonRpcMessage) {
        if let ServerJsonRpcMessage::Error(reply) = message {
            match unseal_error(&mut reply.error) {
                Some(text) => return self.listener.frame_in(message, &text),
                None if is_made_up(&reply.error) => return,
                None => {}
            }
        }
        self.listener.frame_in(message, &text_of(message));
    }

    /// Gives back what is rmcp's to handle.
    fn take(&self, message: ServerJsonRpcMessage) -> Option<ServerJsonRpcMessage> {
        match &message {
            ServerJsonRpcMessage::Request(request) => {
                let ServerRequest::CustomRequest(sealed) = &request.request else { return Some(message) };
                let (SEAL, Some(params)) = (sealed.method.as_str(), &sealed.params) else { return Some(message) };
                let within = match sealed.extensions.get() {
                    Some(InboundStreamOrigin::OutboundRequest(id)) => Some(id.clone()),
                    _ => None,
                };
                let (text, session) = (original(params).unwrap_or_default(), params[SESSION].as_u64());
                let params =
                    unseal(params).map(|mut frame| frame.get_mut("params").map(Value::take).unwrap_or_default());
                let task =
                    params.iter().map(|params| &params["_meta"][RELATED_TASK]).find(|it| it.is_object()).cloned();
                let responder = Responder { id: request.id.clone(), task, replies: self.replies.clone() };
                self.listener.clone().question(PushedQuestion { params, within, session, responder }, text);
                None
            }
            ServerJsonRpcMessage::Notification(notification) => {
                match self.notify(&notification.notification) {
                    Ok(()) => {}
                    Err(Unreadable::TooMany(cause)) => {
                        self.listener.dropped(&format!("a notification that cannot be read ({cause})"));
                    }
                    Err(_) => self.listener.dropped("a notification that cannot be read"),
                }
                None
            }
            _ => Some(message),
        }
    }
}

impl<T: Transport<RoleClient>> Transport<RoleClient> for Tap<T> {
    type Error = T::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        if let ClientJsonRpcMessage::Request(request) = &message {
            self.listener.sending(&request.id, &request.request);
        }
        self.listener.frame_out(&message);
        let is_reply = matches!(message, ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_));
        let share = if is_reply { self.unread_replies.add(json_length(&message, MOST_UNREAD)) } else { None };
        if is_reply && share.is_none() {
            self.listener.broke(STOPPED_READING);
        }
        self.inner.send(message).inspect(|_| drop(share))
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            tokio::select! {
                biased;
                Some((reply, sent)) = self.queued_replies.recv() => {
                    let sending = self.send(reply);
                    tokio::spawn(async { sent.send(sending.await.map_err(|error| Fault::of_transport(&error))) });
                }
                message = self.inner.receive() => {
                    let Some(message) = message else {
                        self.ended.cancel();
                        return None;
                    };
                    if let Some(mut message) = self.take(message) {
                        self.report(&mut message);
                        return Some(message);
                    }
                }
            }
        }
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.inner.close()
    }
}

/// A message that the server did not write, such as the error for a frame over the limit, has no sealed text.
fn text_of(message: &ServerJsonRpcMessage) -> Cow<'_, str> {
    let sealed = match message {
        ServerJsonRpcMessage::Response(response) => match &response.result {
            ServerResult::CustomResult(result) => original(&result.0),
            ServerResult::ListToolsResult(list) => text_in(list.meta.as_ref()),
            ServerResult::InitializeResult(result) => text_in(result.meta.as_ref()),
            ServerResult::DiscoverResult(result) => text_in(result.meta.as_ref()),
            _ => None,
        },
        ServerJsonRpcMessage::Request(request) => request.request.get_meta().get(SEAL).and_then(Value::as_str),
        _ => None,
    };
    sealed.map_or_else(|| serde_json::to_string(message).unwrap_or_default().into(), Cow::from)
}

fn text_in(meta: Option<&MetaObject>) -> Option<&str> {
    meta?.get(SEAL)?.as_str()
}
