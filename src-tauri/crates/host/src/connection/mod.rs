//! One live connection to one server: requests out, and questions and notifications in.

mod attempt;
mod changes;
mod eras;
mod greeting;
mod handshake;
mod inbox;
mod logging;
mod pushed;
#[cfg(test)]
pub(crate) mod scripted;
mod trouble;

use std::sync::Arc;

use rmcp::model::{ClientRequest, CustomRequest};
use rmcp::service::{PeerRequestOptions, RequestHandle};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

pub(crate) use self::attempt::Session;
pub(crate) use self::changes::ListChange;
pub(crate) use self::eras::Eras;
pub(crate) use self::handshake::Connector;
pub(crate) use self::inbox::{Inbox, cancellation_sentence};
pub(crate) use self::pushed::PING_DEADLINE;
pub(crate) use self::trouble::{ConnectError, Trouble};
use crate::net::{Challenge, Fault};
use crate::runs::Run;
use crate::wire::{probe_after, unreadable_reply, unseal_result};

pub(crate) struct Connection {
    peer: Peer<RoleClient>,
    pub(crate) inbox: Arc<Inbox>,
    pub(crate) protocol: String,
    /// Whether `protocol` is of the 2026 era.
    pub(crate) modern: bool,
    pub(crate) product: Option<String>,
    pub(crate) capabilities: Value,
    pub(crate) instructions: Option<String>,
    /// A process that stops replying is about to be reported as exited; a URL has no such report.
    is_process: bool,
}

impl Connection {
    /// Dropping the future cancels the request. With `call`, its progress and questions go to that call.
    pub(crate) async fn request(&self, method: &str, params: Value, call: Option<&Arc<Run>>) -> Result<Value, Fault> {
        let params = if call.is_some() { self.with_log_level(params) } else { params };
        let mut request = CustomRequest::new(method, Some(params));
        if let Some(call) = call {
            request.extensions.insert(call.clone());
            request.extensions.insert(call.log.clone());
        }
        let sent_with = self.inbox.account.as_ref().and_then(|account| account.stamp());
        let result = self.send(request).await?;
        match (&self.inbox.account, challenge_in(&result, sent_with)) {
            (Some(account), Some(challenge)) => Err(account.challenged(challenge)),
            _ => Ok(result),
        }
    }

    async fn send(&self, request: CustomRequest) -> Result<Value, Fault> {
        let probe = probe_after(&request.method);
        match self.exchange(ClientRequest::CustomRequest(request)).await {
            Err(fault @ (Fault::Rpc { .. } | Fault::Status { status: 500.., .. })) => {
                self.check_session(&fault, probe).await;
                Err(fault)
            }
            Err(Fault::ReplyLost) if self.is_process => Err(Fault::Other(self.inbox.closed.wait().await)),
            // Midcall may have hung up itself, as it does on a frame over the limit.
            Err(Fault::ReplyLost) => Err(self.inbox.closed.reason().map_or(Fault::ReplyLost, Fault::Other)),
            outcome => outcome,
        }
    }

    /// Some servers tell of a forgotten session with an error like any other. If `probe` gets the very same one, the
    /// connection is of no more use. The request is not repeated, since no such error proves that it did not run.
    async fn check_session(&self, fault: &Fault, probe: &str) {
        let said = fault.to_string();
        if self.modern || self.is_process || !["session", "initializ"].iter().any(|it| said.to_lowercase().contains(it))
        {
            return;
        }
        let probe = self.exchange(ClientRequest::CustomRequest(CustomRequest::new(probe, Some(json!({})))));
        let reply = tokio::time::timeout(PING_DEADLINE, probe).await;
        if reply.is_ok_and(|reply| reply.is_err_and(|again| again.to_string() == said)) {
            self.inbox.closed.end(Fault::FORGOTTEN_SESSION.to_owned());
        }
    }

    /// Repeats `send` after a sign-in, if the server asks for one.
    pub(crate) async fn signed_in<T, F: Future<Output = Result<T, Fault>>>(
        &self,
        call: &Arc<Run>,
        send: impl Fn() -> F,
    ) -> Result<T, Fault> {
        crate::auth::signed_in(self.inbox.account.as_ref(), Some(call), send).await
    }

    /// A request on behalf of `call` that carries none of its questions, such as a poll of its task.
    pub(crate) async fn request_for(&self, call: &Run, method: &str, params: &Value) -> Result<Value, Fault> {
        let mut request = CustomRequest::new(method, Some(params.clone()));
        request.extensions.insert(call.log.clone());
        self.send(request).await
    }

    async fn exchange(&self, request: ClientRequest) -> Result<Value, Fault> {
        let mut unanswered = Unanswered(None);
        let handle =
            unanswered.0.insert(self.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?);
        let reply = (&mut handle.rx).await;
        unanswered.0 = None;
        let result = reply.map_err(|_| Fault::ReplyLost)??;
        unseal_result(result).map_err(|cause| Fault::Other(unreadable_reply(&cause)))
    }
}

/// A server whose other tools are open to all may put its challenge in the failed result of one that is not.
fn challenge_in(result: &Value, sent_with: Option<String>) -> Option<Challenge> {
    let named = result["_meta"].get("mcp/www_authenticate").filter(|_| result["isError"] == true)?;
    let headers: Vec<&str> = named.as_array().into_iter().flatten().chain([named]).filter_map(Value::as_str).collect();
    if !headers.iter().any(|header| header.to_lowercase().contains("bearer")) {
        return None;
    }
    Some(Challenge::read(headers.into_iter(), sent_with))
}

struct Unanswered(Option<RequestHandle<RoleClient>>);

impl Drop for Unanswered {
    fn drop(&mut self) {
        if let (Some(handle), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current()) {
            runtime.spawn(handle.cancel(Some("The client stopped waiting.".to_owned())));
        }
    }
}
