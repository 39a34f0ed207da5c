//! Sends what a server says unasked to where it belongs.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, GetExtensions, GetMeta, RequestId, ServerJsonRpcMessage};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};
use tokio::sync::{Notify, watch};

use super::changes::ListChanges;
use super::pushed::Pushed;
use crate::activity::{CallLog, Recorder};
use crate::api::Progress;
use crate::auth::Account;
use crate::ending::Ending;
use crate::net::Fault;
use crate::questions::Questions;
use crate::runs::Run;
use crate::text::shorten;
use crate::wire::{Listener, PushedQuestion};

const REMEMBERED_COMPLETIONS: usize = 64;

struct Sent {
    id: RequestId,
    progress_token: Value,
    call: Arc<Run>,
    has_reply: bool,
}

pub(crate) struct Inbox {
    pub(super) server: String,
    pub(super) questions: Questions,
    pub(super) account: Option<Arc<Account>>,
    pub(super) recorder: Arc<Recorder>,
    pub(crate) closed: Ending<String>,
    pub(crate) changed: ListChanges,
    /// Some task's status changed.
    pub(crate) task_changed: Notify,
    sent: Mutex<Vec<Sent>>,
    session: Mutex<u64>,
    pub(super) pushed: Pushed,
    /// Set for a process, which acknowledges no answer.
    pub(super) pipe: OnceLock<Peer<RoleClient>>,
    /// Why the server did not take the end of the handshake.
    pub(super) refusal: OnceLock<Fault>,
    /// A completion notice can arrive before the error that names its link.
    completed_links: watch::Sender<VecDeque<String>>,
}

impl Inbox {
    pub(super) fn new(
        server: &str,
        questions: Questions,
        account: Option<Arc<Account>>,
        recorder: Arc<Recorder>,
    ) -> Arc<Self> {
        let (closed, changed, task_changed, sent, pushed, pipe, completed_links) = Default::default();
        Arc::new(Self {
            server: server.to_owned(),
            questions,
            account,
            recorder,
            closed,
            changed,
            task_changed,
            sent,
            session: Mutex::default(),
            pushed,
            pipe,
            refusal: OnceLock::new(),
            completed_links,
        })
    }

    /// Never returns for a link without an id.
    pub(crate) async fn link_completed(&self, id: Option<String>) {
        let Some(id) = &id else { return std::future::pending().await };
        let _ = self.completed_links.subscribe().wait_for(|ids| ids.iter().any(|done| done == id)).await;
        self.completed_links.send_modify(|ids| ids.retain(|done| done != id));
    }

    pub(crate) fn running_calls(&self) -> usize {
        self.calls(|sent| sent.call.is_running()).len()
    }

    fn reported_on(&self, progress: &Value) -> Vec<Arc<Run>> {
        let token = id_key(&progress["progressToken"]);
        self.calls(|sent| sent.call.is_running() && id_key(&sent.progress_token) == token)
    }

    /// The calls that a notification names, if it is of a kind that names any.
    fn concerned_by(&self, method: &str, params: &Value) -> Option<Vec<Arc<CallLog>>> {
        match method {
            "notifications/progress" => Some(self.reported_on(params).iter().map(|call| call.log.clone()).collect()),
            "notifications/cancelled" => Some(self.recorder.asked_with(id_key(&params["requestId"]))),
            "notifications/subscriptions/acknowledged" => Some(Vec::new()),
            _ => None,
        }
    }

    fn calls(&self, matches: impl Fn(&Sent) -> bool) -> Vec<Arc<Run>> {
        let mut calls: Vec<_> =
            self.sent.lock().iter().filter(|sent| matches(sent)).map(|sent| sent.call.clone()).collect();
        calls.sort_by_key(|call| call.id);
        calls.dedup_by_key(|call| call.id);
        calls
    }

    /// In wire order, so that a server which replies and exits is known to have had its answers.
    fn replied(&self, id: &Value, text: &str) {
        let key = id_key(id);
        self.recorder.reply_received(key.clone(), text);
        let call = self.sent.lock().iter_mut().find(|sent| sent.id.to_string() == key).map(|sent| {
            sent.has_reply = true;
            sent.call.clone()
        });
        call.into_iter().for_each(|call| self.questions.replied_to(&call));
    }
}

/// Servers send ids back as strings as well as numbers.
pub(super) fn id_key(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), str::to_owned)
}

impl Listener for Inbox {
    fn sending(&self, id: &RequestId, request: &ClientRequest) {
        if let Some(call) = request.extensions().get::<Arc<Run>>() {
            let progress_token = json!(request.get_meta().get_progress_token());
            let mut sent = self.sent.lock();
            sent.retain(|sent| sent.call.may_still_ask());
            sent.push(Sent { id: id.clone(), progress_token, call: call.clone(), has_reply: false });
        }
    }

    fn frame_out(&self, message: &ClientJsonRpcMessage) {
        match message {
            ClientJsonRpcMessage::Request(request) => {
                let log = request.request.extensions().get::<Arc<CallLog>>();
                self.recorder.request_sent(id_key(&json!(request.id)), log, message);
            }
            ClientJsonRpcMessage::Response(reply) => self.recorder.reply_sent(id_key(&json!(reply.id)), message),
            ClientJsonRpcMessage::Error(reply) => self.recorder.reply_sent(id_key(&json!(reply.id)), message),
            ClientJsonRpcMessage::Notification(_) => {
                self.recorder.notice_sent(json!(message)["params"].get("requestId").map(id_key), message);
            }
        }
    }

    fn frame_in(&self, message: &ServerJsonRpcMessage, text: &str) {
        match message {
            ServerJsonRpcMessage::Response(reply) => self.replied(&json!(reply.id), text),
            ServerJsonRpcMessage::Error(reply) => self.replied(&json!(reply.id), text),
            ServerJsonRpcMessage::Request(request) => self.recorder.request_received(id_key(&json!(request.id)), text),
            ServerJsonRpcMessage::Notification(_) => self.recorder.notice_received(None, text),
        }
    }

    fn question(self: Arc<Self>, question: PushedQuestion, text: &str) {
        // Held until the question is queued. In a later session its id names another question, which would get its answer.
        let session = self.session.lock();
        if question.session.is_some_and(|own| own != *session) {
            return self.dropped("a question in a session that has ended");
        }
        let calls = match &question.within {
            Some(within) => self.calls(|sent| sent.id == *within),
            // A task goes on after the reply that announces it.
            None => self.calls(|sent| !sent.has_reply || sent.call.is_running() && sent.call.task.get().is_some()),
        };
        self.clone().ask(question, calls, text);
    }

    fn notification(&self, method: &str, params: &Value, text: &str) {
        self.recorder.notice_received(self.concerned_by(method, params), text);
        match method {
            "notifications/progress" => {
                for call in self.reported_on(params) {
                    let message = params["message"].as_str().map(|message| shorten(message, 500));
                    call.report(Progress {
                        done: params["progress"].as_f64(),
                        total: params["total"].as_f64(),
                        message,
                    });
                }
            }
            "notifications/cancelled" => {
                let reason = cancellation_sentence(params["reason"].as_str().unwrap_or_default());
                self.withdraw_request(&id_key(&params["requestId"]), &reason);
            }
            "notifications/elicitation/complete" => self.completed_links.send_modify(|ids| {
                ids.extend(params["elicitationId"].as_str().map(str::to_owned));
                ids.drain(..ids.len().saturating_sub(REMEMBERED_COMPLETIONS));
            }),
            "notifications/message" => self.recorder.message_received(params),
            "notifications/tools/list_changed" => self.changed.tools.announce(),
            "notifications/prompts/list_changed" => self.changed.prompts.announce(),
            "notifications/resources/list_changed" => self.changed.resources.announce(),
            "notifications/tasks" | "notifications/tasks/status" => self.task_changed.notify_waiters(),
            _ => {}
        }
    }

    fn session_begins(&self) {
        let mut session = self.session.lock();
        *session += 1;
        self.withdraw_all("The server ended the session.");
    }

    fn session(&self) -> u64 {
        *self.session.lock()
    }

    fn refused_session(&self, fault: &Fault) {
        let _ = self.refusal.set(fault.clone());
    }

    fn waiting(&self) -> usize {
        self.running_calls() + self.pushed.open_requests()
    }

    fn dropped(&self, what: &str) {
        log::warn!("{} sent {what}, which was dropped.", self.server);
        self.recorder.note(&format!("The server sent {what}, which was dropped."));
    }

    fn broke(&self, reason: &str) {
        self.closed.end(reason.to_owned());
    }
}

pub(crate) fn cancellation_sentence(reason: &str) -> String {
    let lowercase = reason.to_lowercase();
    if lowercase.contains("timed out") || lowercase.contains("timeout") {
        "The server timed out waiting for an answer and cancelled the question.".to_owned()
    } else if reason.trim().is_empty() {
        "The server cancelled the question.".to_owned()
    } else {
        format!("The server cancelled the question: {}", shorten(reason.trim(), 200))
    }
}
