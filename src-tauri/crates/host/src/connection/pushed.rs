//! A question that the server sends as a request of its own, as in the 2025 era.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{ClientRequest, PingRequest};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::Inbox;
use super::inbox::id_key;
use crate::api::{CallId, QuestionId};
use crate::auth::signed_in;
use crate::net::Fault;
use crate::questions::{Asker, Candidates, Miss, Pending, Proof, Question, Refusal, Response};
use crate::runs::Run;
use crate::wire::{PushedQuestion, Responder};

const INVALID_PARAMS: i32 = -32602;
const REQUEST_CANCELLED: i32 = -32800;
/// After this long without a reply to its ping, an answer ends with its call.
pub(crate) const PING_DEADLINE: Duration = Duration::from_secs(5);

/// The way back to the server, while there is one.
type Route = watch::Sender<Option<Arc<Responder>>>;

struct Request {
    /// The id that the server gave it.
    key: String,
    route: Route,
    /// Its call lost its stream and was sent again. The question waits to be asked once more.
    awaits_repeat_by: Option<CallId>,
}

impl Request {
    fn has_id(&self, key: &str) -> bool {
        self.awaits_repeat_by.is_none() && self.key == key
    }
}

/// The server's requests that are open, by their question.
#[derive(Default)]
pub(super) struct Pushed {
    requests: Mutex<BTreeMap<QuestionId, Request>>,
    candidates: Candidates,
}

impl Pushed {
    pub(super) fn open_requests(&self) -> usize {
        self.requests.lock().len()
    }
}

impl Inbox {
    /// Queues the question before returning, so that the queue has wire order. `runs` are those that may ask it.
    pub(super) fn ask(self: Arc<Self>, pushed: PushedQuestion, runs: Vec<Arc<Run>>, text: &str) {
        let (key, responder) = (id_key(&json!(pushed.responder.id)), Arc::new(pushed.responder));
        let (params, read) = match pushed.params {
            Ok(params) => {
                let read = self.questions.understand(&self.server, &params);
                (params, read)
            }
            Err(cause) => (Value::Null, Err(Refusal::Unreadable(cause.to_string()))),
        };
        if read.as_ref().is_ok_and(|question| self.continues(question, &responder, &key, &runs)) {
            return self.recorder.question_received(key, Asker::among(&self.server, runs).logs(), text);
        }
        self.withdraw_where("The call was sent again, and asks something else.", |request| {
            runs.iter().any(|run| request.awaits_repeat_by == Some(run.id))
        });

        let asker = self.pushed.candidates.credit(&self.questions, &self.server, &params, runs);
        self.recorder.question_received(key.clone(), asker.logs(), text);
        let message = params["message"].as_str().unwrap_or_default();
        let asked = read
            .map_err(|reason| self.questions.refuse(&asker, message, reason))
            .and_then(|question| self.questions.ask(&asker, question));
        let pending = match asked {
            Ok(pending) => pending,
            Err(reason) => {
                return drop(tokio::spawn(async move { responder.error(INVALID_PARAMS, reason.to_string()).await }));
            }
        };
        let route = Route::new(Some(responder));
        self.pushed.requests.lock().insert(pending.id(), Request { key, route: route.clone(), awaits_repeat_by: None });
        tokio::spawn(async move { self.attend(pending, asker.run(), &route).await });
    }

    /// Keeps the person's form in place when the server repeats its request, or a repeated call asks the same again.
    fn continues(&self, question: &Question, responder: &Arc<Responder>, key: &str, runs: &[Arc<Run>]) -> bool {
        let run = if let [run] = runs { Some(run.id) } else { None };
        let mut requests = self.pushed.requests.lock();
        let same = requests.iter_mut().find(|(id, request)| {
            (run.is_some() && request.awaits_repeat_by == run || request.has_id(key))
                && self.questions.still_asks(**id, question)
        });
        let Some((_, request)) = same else { return false };
        (request.key, request.awaits_repeat_by) = (key.to_owned(), None);
        request.route.send_replace(Some(responder.clone()));
        true
    }

    /// Before a call is sent again. False if that would leave a form whose answer leads nowhere.
    pub(crate) fn hold_questions_of(&self, run: &Run) -> bool {
        let Some(asked) = self.questions.asked_by(run) else { return false };
        let mut requests = self.pushed.requests.lock();
        for id in asked {
            let Some(request) = requests.get_mut(&id) else { continue };
            request.awaits_repeat_by = Some(run.id);
            if let Some(responder) = request.route.send_replace(None)
                && self.questions.is_unsent(id)
            {
                tokio::spawn(async move { free(&responder).await });
            }
        }
        true
    }

    pub(super) fn withdraw_request(&self, key: &str, reason: &str) {
        self.withdraw_where(reason, |request| request.has_id(key));
    }

    pub(super) fn withdraw_all(&self, reason: &str) {
        self.withdraw_where(reason, |_| true);
    }

    /// The server gets no reply to these.
    fn withdraw_where(&self, reason: &str, which: impl Fn(&Request) -> bool) {
        let withdrawn: Vec<_> = self.pushed.requests.lock().extract_if(.., |_, request| which(request)).collect();
        for (id, request) in withdrawn {
            request.route.send_replace(None);
            self.questions.withdraw(id, reason.to_owned());
        }
    }

    async fn attend(&self, mut pending: Pending, run: Option<&Arc<Run>>, route: &Route) {
        let (id, closed, has_reply) = (pending.id(), pending.closed(), AtomicBool::new(false));
        tokio::select! {
            biased;
            reason = self.closed.wait() => pending.withdraw(reason),
            () = closed.cancelled() => {
                if let Some(responder) = route.send_replace(None) && !has_reply.load(Relaxed) {
                    free(&responder).await;
                }
            }
            never = async {
                let (response, proof) = self.deliver(&mut pending, run, route, &has_reply).await;
                self.await_receipt(&pending, &response, proof).await;
                std::future::pending::<std::convert::Infallible>().await
            } => match never {},
        }
        self.pushed.requests.lock().remove(&id);
    }

    /// Returns the answer that left, and what will show that it arrived.
    async fn deliver(
        &self,
        pending: &mut Pending,
        run: Option<&Arc<Run>>,
        route: &Route,
        has_reply: &AtomicBool,
    ) -> (Response, Proof) {
        loop {
            let response = pending.response().await;
            let proof = if self.pipe.get().is_some() { pending.proof_on_pipe() } else { Proof::Status };
            let send = || async {
                let responder = route.subscribe().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
                let Some(responder) = responder.filter(|_| pending.sending(proof)) else {
                    return std::future::pending().await;
                };
                has_reply.store(true, Relaxed);
                responder.result(response.to_result()).await.inspect_err(|fault| {
                    has_reply.store(false, Relaxed);
                    pending.hold(&Miss::of(fault));
                })
            };
            match signed_in(self.account.as_ref(), run, send).await {
                Ok(()) => return (response, proof),
                Err(fault) => pending.missed(&response, &Miss::of(&fault)),
            }
        }
    }

    /// Returns only when the server says that the person is done on an opened page.
    async fn await_receipt(&self, pending: &Pending, response: &Response, proof: Proof) {
        let receipt = async {
            match (proof, self.pipe.get()) {
                (Proof::Status, _) => pending.received(),
                (Proof::Ping, Some(peer)) => prove_by_ping(peer, pending).await,
                _ => {}
            }
            std::future::pending::<()>().await;
        };
        let link = if let Response::Opened = response { pending.link() } else { None };
        tokio::select! {
            () = receipt => {}
            () = self.link_completed(link.and_then(|link| link.elicitation_id.clone())) => {}
        }
        pending.fulfil();
    }
}

/// A pipe keeps its order, so a server that replies to a ping, even with an error, has read what came before it.
async fn prove_by_ping(peer: &Peer<RoleClient>, pending: &Pending) {
    let late = async {
        tokio::time::sleep(PING_DEADLINE).await;
        pending.await_next_word();
        std::future::pending().await
    };
    let reply = tokio::select! {
        reply = peer.send_request(ClientRequest::PingRequest(PingRequest::default())) => reply,
        never = late => never,
    };
    match reply {
        Ok(_) | Err(ServiceError::McpError(_)) => pending.received(),
        Err(_) => pending.await_next_word(),
    }
}

/// This is no answer. It frees a tool that did not notice that nobody waits for it.
async fn free(responder: &Responder) {
    let _: Result<(), Fault> = responder.error(REQUEST_CANCELLED, "The call that asked has ended.".to_owned()).await;
}
