//! Gives each frame of one connection, and each line of its server's output, to the call that it belongs to.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use midcall_form::RequestKind;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::CompactFormatter;

use super::draft::{Role, excerpt};
use super::{Activity, CallLog, SecretFields};
use crate::api::Frame;
use crate::events::now;

/// Output has a pipe of its own, so it can trail the result by this many milliseconds.
const TRAILING_OUTPUT: u64 = 250;
/// A server does not say which call a line or a notice is about. So many of its running calls get it.
const MOST_SHARING: usize = 8;

/// A request's id. Midcall and the server each choose their own.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Ours(String),
    Theirs(String),
}

pub(crate) struct Recorder {
    activity: Arc<Activity>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    unanswered: HashMap<Key, Vec<Weak<CallLog>>>,
    /// Oldest first: the running calls, and the latest to have sent anything.
    calls: Vec<Weak<CallLog>>,
}

impl Recorder {
    pub(crate) fn new(activity: Arc<Activity>) -> Arc<Self> {
        Arc::new(Self { activity, state: Mutex::default() })
    }

    pub(crate) fn request_sent(&self, id: String, log: Option<&Arc<CallLog>>, frame: &impl Serialize) {
        if let Some(log) = log {
            let (mut state, weak) = (self.state.lock(), Arc::downgrade(log));
            state
                .calls
                .retain(|other| !other.ptr_eq(&weak) && other.upgrade().is_some_and(|it| !it.has_ended.load(Relaxed)));
            state.calls.push(weak);
            state.expect(Key::Ours(id), std::slice::from_ref(log));
        }
        self.record(log.cloned(), Role::Request, &self.text(frame));
    }

    pub(crate) fn reply_sent(&self, id: String, frame: &impl Serialize) {
        self.record(self.take(Key::Theirs(id.clone())), Role::Reply(&id), &self.text(frame));
    }

    /// `cancels` is the id of one of Midcall's requests.
    pub(crate) fn notice_sent(&self, cancels: Option<String>, frame: &impl Serialize) {
        self.record(cancels.into_iter().flat_map(|id| self.take(Key::Ours(id))), Role::Request, &self.text(frame));
    }

    pub(crate) fn question_received(&self, id: String, logs: &[Arc<CallLog>], text: &str) {
        self.state.lock().expect(Key::Theirs(id.clone()), logs);
        self.record(logs.iter().cloned(), Role::Cause(Some(&id)), text);
    }

    /// Any other request, such as a ping, which rmcp replies to.
    pub(crate) fn request_received(&self, id: String, text: &str) {
        let log = self.sharing(0).into_iter().next();
        self.state.lock().expect(Key::Theirs(id), log.as_slice());
        self.record(log, Role::Notification, text);
    }

    pub(crate) fn reply_received(&self, id: String, text: &str) {
        self.record(self.take(Key::Ours(id)), Role::Cause(None), text);
    }

    /// Without `about`, it goes to the calls that are running.
    pub(crate) fn notice_received(&self, about: Option<Vec<Arc<CallLog>>>, text: &str) {
        self.record(about.unwrap_or_else(|| self.sharing(0)), Role::Notification, text);
    }

    /// The calls that may have been asked the server's request with this id.
    pub(crate) fn asked_with(&self, id: String) -> Vec<Arc<CallLog>> {
        self.state.lock().unanswered.get(&Key::Theirs(id)).into_iter().flatten().filter_map(Weak::upgrade).collect()
    }

    /// Gives the line back without its secrets.
    pub(crate) fn output(&self, line: &str) -> String {
        self.sharing(TRAILING_OUTPUT).iter().for_each(|log| log.change(|draft, _| draft.add_output(line)));
        self.activity.for_failures().hide(line)
    }

    fn sharing(&self, grace: u64) -> Vec<Arc<CallLog>> {
        let logs: Vec<_> = self.state.lock().calls.iter().rev().filter_map(Weak::upgrade).take(MOST_SHARING).collect();
        let is_open = |log: &Arc<CallLog>| log.draft.lock().timeline.call.ended_at.is_none_or(|at| now() < at + grace);
        logs.into_iter().filter(is_open).collect()
    }

    fn take(&self, key: Key) -> Vec<Arc<CallLog>> {
        self.state.lock().unanswered.remove(&key).iter().flatten().filter_map(Weak::upgrade).collect()
    }

    fn text(&self, frame: &impl Serialize) -> String {
        let is_traced = self.activity.tracer.get().is_some();
        if is_traced { serde_json::to_string(frame).unwrap_or_default() } else { excerpt(frame, CompactFormatter) }
    }

    fn record(&self, logs: impl IntoIterator<Item = Arc<CallLog>>, role: Role<'_>, text: &str) {
        let mut last = None;
        for log in logs {
            log.change(|draft, _| draft.add_frame(role, text));
            last = Some(log);
        }
        let Some(tracer) = self.activity.tracer.get() else { return };
        let mut redactor = self.activity.redactor();
        if let Some(log) = last {
            redactor = log.draft.lock().secrets.redactor(redactor);
        }
        secret_fields(text).into_iter().for_each(|fields| redactor.learn(fields));
        tracer(Frame { at: now(), outgoing: role.is_outgoing(), text: redactor.hide(text) });
    }
}

impl State {
    fn expect(&mut self, key: Key, logs: &[Arc<CallLog>]) {
        // A withdrawn question never gets its reply.
        if self.unanswered.len() == self.unanswered.capacity() {
            self.unanswered
                .retain(|_, logs| logs.iter().filter_map(Weak::upgrade).any(|log| !log.has_ended.load(Relaxed)));
        }
        self.unanswered.insert(key, logs.iter().map(Arc::downgrade).collect());
    }
}

/// A trace prints a question before the queue has read it.
fn secret_fields(text: &str) -> Vec<SecretFields> {
    let frame: Value = serde_json::from_str(text).unwrap_or_default();
    let requests = frame["result"]["inputRequests"].as_object().into_iter().flat_map(|requests| requests.values());
    let questions = requests.chain([&frame]).filter_map(|request| {
        let request = midcall_form::read(&request["params"]).request.ok()?;
        let RequestKind::Form(form) = request.kind else { return None };
        Some(SecretFields::asked(&form, &form.natures(&request.message)))
    });
    questions.collect()
}
