//! Each call as a timeline. The latest are whole in a bounded buffer, and their outlines go to disk in the background.

mod draft;
mod forget;
mod history;
mod log;
mod query;
mod recorder;
mod recording;
mod redact;
mod render;
mod secrets;
mod server_log;
mod stored;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value};

pub(crate) use self::forget::ValuesOf;
use self::history::{History, Saved};
pub(crate) use self::log::{Asked, CallLog, Ended};
pub(crate) use self::query::Repeat;
pub(crate) use self::recorder::Recorder;
pub(crate) use self::recording::{RanOn, Recording, WrappedCommand};
pub(crate) use self::redact::Redactor;
use self::secrets::RecentSecrets;
pub(crate) use self::secrets::SecretFields;
use self::server_log::ServerLogs;
use crate::Profile;
use crate::api::{ActivityRow, ActivityStatus, CallId, Event, Frame, QuestionClient, Starter, Target};
use crate::events::{Events, now};
use crate::secrets::{Mask, without_keys, without_tokens};
use crate::storage::{Lane, Troubles};

/// Calls that have ended leave the buffer beyond these.
const BUFFERED_CALLS: usize = 500;
const BUFFERED_BYTES: usize = 8 * 1024 * 1024;
/// Running calls cannot leave it, so beyond this they record no more values.
const MOST_BYTES: usize = 2 * BUFFERED_BYTES;
/// Changes are gathered for this long, so that neither the disk nor the window has to keep up with them.
const GATHERING: Duration = Duration::from_millis(300);

pub(crate) type Tracer = Box<dyn Fn(Frame) + Send + Sync>;

/// Whether a server's own page made a call.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Origin {
    #[default]
    Direct,
    App,
    /// One of many. It is neither listed nor saved, unless it asks a question.
    AppRoutine,
}

pub(crate) struct Activity {
    /// Oldest first.
    buffer: Mutex<VecDeque<Arc<CallLog>>>,
    bytes: AtomicUsize,
    unsaved: Mutex<Vec<Arc<CallLog>>>,
    is_save_due: AtomicBool,
    /// Keeps a save from bringing back what is being cleared.
    writing: Mutex<()>,
    history: History,
    saves: Lane,
    mask: Mask,
    recent_secrets: RecentSecrets,
    in_window: AtomicBool,
    tracer: OnceLock<Tracer>,
    server_logs: ServerLogs,
    events: Events,
}

/// A server or a resource may go by a URL, with a key in it.
fn masked(name: &str, mask: fn(&str) -> String) -> String {
    if name.contains("://") { mask(name) } else { name.to_owned() }
}

impl Activity {
    pub(crate) fn new(profile: &Profile, troubles: &Troubles, mask: Mask, events: Events) -> Arc<Self> {
        let (buffer, bytes, unsaved, is_save_due, writing, recent_secrets, in_window, tracer) = Default::default();
        let history = History::of(profile, troubles.clone());
        Arc::new(Self {
            buffer,
            bytes,
            unsaved,
            is_save_due,
            writing,
            history,
            saves: Lane::default(),
            mask,
            recent_secrets,
            in_window,
            tracer,
            server_logs: ServerLogs::default(),
            events,
        })
    }

    /// From now on a call without a client is the window's, and not the command line's.
    pub(crate) fn open_in_window(self: &Arc<Self>) {
        self.in_window.store(true, Relaxed);
        let activity = self.clone();
        self.saves.queue(move || drop(activity.history.drop_expired()));
    }

    pub(crate) fn trace(&self, tracer: Tracer) {
        let _ = self.tracer.set(tracer);
    }

    pub(crate) fn begin(
        self: &Arc<Self>,
        id: CallId,
        target: &Target,
        client: Option<QuestionClient>,
        origin: Origin,
        arguments: &Map<String, Value>,
    ) -> Arc<CallLog> {
        let own = match origin {
            Origin::App | Origin::AppRoutine => Starter::App,
            Origin::Direct if self.in_window.load(Relaxed) => Starter::Window,
            Origin::Direct => Starter::CommandLine,
        };
        let (server, name) = (masked(&target.server, without_keys), masked(&target.name, without_tokens));
        let row = ActivityRow {
            // Sorts the calls of one millisecond in the order that they started.
            id: format!("{id:08x}-{}", uuid::Uuid::new_v4().simple()),
            title: name.clone(),
            target: Target { server, kind: target.kind, name },
            started_by: client.map_or(own, |client| Starter::Client { name: client.name, folder: client.folder }),
            started_at: now(),
            ended_at: None,
            status: ActivityStatus::Running,
            questions: 0,
            standing_answers: 0,
            findings: 0,
            waited_ms: 0,
        };
        let log = CallLog::new(self, target.clone(), row, origin, arguments);
        self.buffer.lock().push_back(log.clone());
        log
    }

    /// Saves what is left. A call that has not ended by now stays unfinished.
    pub(crate) async fn shutdown(self: &Arc<Self>) {
        let activity = self.clone();
        let closed = self.saves.run(move || {
            activity.save();
            activity.history.close();
        });
        let _ = closed.await;
    }

    /// The one mask for what a failure says. It knows the entries' secrets, and those that were lately typed or passed.
    pub(crate) fn for_failures(&self) -> Redactor {
        let mut redactor = self.redactor();
        redactor.masks.extend(self.recent_secrets.short_masks());
        redactor
    }

    pub(crate) fn masks(&self) -> Vec<Mask> {
        self.recent_secrets.masks().into_iter().chain([self.mask.clone()]).collect()
    }

    fn redactor(&self) -> Redactor {
        Redactor { masks: self.masks(), ..Redactor::default() }
    }

    fn is_full(&self) -> bool {
        self.bytes.load(Relaxed) > MOST_BYTES
    }

    fn changed(self: &Arc<Self>, log: &Arc<CallLog>) {
        if log.is_routine.load(Relaxed) {
            return;
        }
        if !log.is_unsaved.swap(true, Relaxed) {
            self.unsaved.lock().push(log.clone());
        }
        // A question can be dropped after the runtime has ended.
        if let Ok(runtime) = tokio::runtime::Handle::try_current()
            && !self.is_save_due.swap(true, Relaxed)
        {
            let activity = Arc::downgrade(self);
            runtime.spawn(async move {
                tokio::time::sleep(GATHERING).await;
                let Some(activity) = activity.upgrade() else { return };
                activity.is_save_due.store(false, Relaxed);
                activity.events.emit(Event::Activity);
                activity.clone().saves.catch_up(move || activity.save());
            });
        }
    }

    fn make_room(&self) {
        let mut buffer = self.buffer.lock();
        buffer.retain(|log| {
            let is_spent = log.is_routine.load(Relaxed) && log.has_ended.load(Relaxed);
            if is_spent {
                self.close(log);
            }
            !is_spent
        });
        while buffer.len() > BUFFERED_CALLS || self.bytes.load(Relaxed) > BUFFERED_BYTES {
            let oldest = buffer.iter().position(|log| log.has_ended.load(Relaxed));
            let Some(oldest) = oldest.and_then(|index| buffer.remove(index)) else { break };
            self.close(&oldest);
        }
    }

    fn close(&self, log: &CallLog) {
        let draft = log.draft.lock();
        log.is_closed.store(true, Relaxed);
        self.bytes.fetch_sub(draft.bytes, Relaxed);
    }

    /// Blocks. What the disk does not take is tried again with the next change, for as long as it is in the buffer.
    fn save(&self) {
        let _writing = self.writing.lock();
        let mut logs = std::mem::take(&mut *self.unsaved.lock());
        if logs.is_empty() {
            return;
        }
        logs.iter().for_each(|log| log.is_unsaved.store(false, Relaxed));
        let saved = self.history.keeps_values().and_then(|keeps_values| {
            let saved = |log: &Arc<CallLog>| {
                let is_kept = keeps_values && !log.draft.lock().is_forgotten;
                Saved { outline: self.outline(log), whole: if is_kept { Some(self.whole(log)) } else { None } }
            };
            self.history.save(&logs.iter().map(saved).collect::<Vec<_>>())
        });
        if saved.is_err() {
            let lost = logs.iter().filter(|log| log.is_closed.load(Relaxed)).count();
            if lost > 0 {
                ::log::warn!("The history lacks {lost} calls, which the disk did not take.");
            }
            logs.retain(|log| !log.is_closed.load(Relaxed) && !log.is_unsaved.swap(true, Relaxed));
            self.unsaved.lock().extend(logs);
        }
    }
}
