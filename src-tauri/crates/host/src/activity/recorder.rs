//! Gives each frame of one connection, and each line of its server's output, to the call that it belongs to and
//! to the server's log.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use midcall_credentials::Wrapping;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::CompactFormatter;

use super::draft::{LONGEST_ITEM, Role, excerpt};
use super::secrets::asked_in;
use super::server_log::ServerLog;
use super::{Activity, CallLog, Redactor};
use crate::api::{Frame, ServerLogKind, ServerLogLine};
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
    /// A wrapped server has none, since its output goes to its AI app.
    server_log: Option<Arc<ServerLog>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    unanswered: HashMap<Key, Vec<Weak<CallLog>>>,
    /// Oldest first: the running calls, and the latest to have sent anything.
    calls: Vec<Weak<CallLog>>,
    wrapping: BTreeMap<ServerLogKind, Wrapping>,
}

impl Recorder {
    pub(crate) fn new(activity: Arc<Activity>) -> Arc<Self> {
        Arc::new(Self { activity, server_log: None, state: Mutex::default() })
    }

    pub(crate) fn with_log(activity: Arc<Activity>, server: &str) -> Arc<Self> {
        Arc::new(Self { server_log: Some(activity.server_log(server)), activity, state: Mutex::default() })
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
    pub(crate) fn output(&self, kind: ServerLogKind, line: &str) -> String {
        let logs = self.sharing(TRAILING_OUTPUT);
        let secrets = with_secrets_of(&logs, self.activity.for_failures());
        let pieces = self.state.lock().wrapping.entry(kind).or_default().pieces(line, &secrets.masks);
        let hidden = pieces.hide_in(line, |text| secrets.hide_cut(text, LONGEST_ITEM));
        // Lines are masked one by one when they are read, and by then nothing would know a piece.
        let line = if pieces.is_empty() { line } else { &hidden };
        for log in &logs {
            log.change(|draft, _| {
                draft.add_output(line);
                draft.timeline.shares_output |= logs.len() > 1;
            });
        }
        self.write(ServerLogLine::new(kind, line), secrets);
        hidden
    }

    /// `params` are those of a `notifications/message`.
    pub(crate) fn message_received(&self, params: &Value) {
        let secrets = with_secrets_of(&self.sharing(TRAILING_OUTPUT), self.activity.for_failures());
        self.write(ServerLogLine::of_message(params), secrets);
    }

    /// A line in Midcall's own words.
    pub(crate) fn note(&self, text: &str) {
        self.write(ServerLogLine::new(ServerLogKind::Status, text), self.activity.for_failures());
    }

    fn write(&self, line: ServerLogLine, secrets: Redactor) {
        if let Some(log) = &self.server_log {
            self.activity.write(log, line, secrets);
        }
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
        let mut logs: Vec<_> = logs.into_iter().collect();
        logs.iter().for_each(|log| log.change(|draft, _| draft.add_frame(role, text)));
        if logs.is_empty() {
            // A frame that belongs to no call may still quote one.
            logs = self.sharing(TRAILING_OUTPUT);
        }
        let secrets = with_secrets_of(&logs, self.activity.redactor());
        if let Some(tracer) = self.activity.tracer.get() {
            let mut redactor = secrets.clone();
            asked_in(text).into_iter().for_each(|fields| redactor.learn(fields));
            tracer(Frame { at: now(), outgoing: role.is_outgoing(), text: redactor.hide(text) });
        }
        let kind = if role.is_outgoing() { ServerLogKind::Sent } else { ServerLogKind::Received };
        self.write(ServerLogLine::new(kind, text), secrets);
    }
}

fn with_secrets_of(logs: &[Arc<CallLog>], shared: Redactor) -> Redactor {
    let mut secrets = Redactor::default();
    logs.iter().for_each(|log| secrets.include(&log.draft.lock().secrets.redactor(shared.clone())));
    secrets.include(&shared);
    secrets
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
