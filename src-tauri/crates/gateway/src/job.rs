//! One call in the host, which can outlive the request that started it.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use midcall_host::api::{ItemKind, Progress, Target};
use midcall_host::bulk;
use midcall_host::clients::{CallError, ClientCall, Update};
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use crate::frames::Reply;
use crate::patience::{HEARTBEAT, WAITING, model_turn, next_progress};
use crate::session::Session;
use crate::shape::{self, RELATED_TASK, without_meta};
use crate::version::Version;

#[derive(Clone)]
pub(crate) struct State {
    pub(crate) asking: bool,
    pub(crate) has_asked: bool,
    /// A result waits as JSON text, since it may wait long.
    pub(crate) ended: Option<Result<String, CallError>>,
    pub(crate) changed_at: DateTime<Utc>,
}

/// A request that waits for the job.
pub(crate) struct Waiter {
    pub(crate) id: Value,
    pub(crate) progress_token: Value,
    pub(crate) progress: Option<f64>,
    pub(crate) version: Version,
}

/// Dropping it withdraws the call.
pub(crate) struct Job {
    pub(crate) target: Target,
    pub(crate) arguments: Map<String, Value>,
    pub(crate) call: ClientCall,
    pub(crate) started_at: DateTime<Utc>,
    pub(crate) state: watch::Sender<State>,
    session: Arc<Session>,
    version: Version,
    pub(crate) waiters: Mutex<Vec<Waiter>>,
    /// Runs out unless the client comes back for its handle.
    absence: Mutex<Option<AbortOnDropHandle<()>>>,
}

impl Job {
    pub(crate) fn start(
        session: Arc<Session>,
        waiter: Waiter,
        target: Target,
        arguments: Map<String, Value>,
    ) -> Arc<Self> {
        let started = Instant::now();
        let (call, updates) = session.offer.client.call(target.clone(), arguments.clone());
        let started_at = Utc::now();
        let state = watch::Sender::new(State { asking: false, has_asked: false, ended: None, changed_at: started_at });
        // The waiter is there before the first update can come, so that no progress is missed.
        let (version, waiters, absence) = (waiter.version, Mutex::new(vec![waiter]), Mutex::default());
        let job = Arc::new(Self { target, arguments, call, started_at, state, session, version, waiters, absence });
        tokio::spawn(follow(Arc::downgrade(&job), updates, started));
        job
    }

    pub(crate) fn add_waiter(&self, waiter: Waiter) {
        let mut waiters = self.waiters.lock();
        if waiters.iter().all(|known| known.id != waiter.id) {
            waiters.push(waiter);
        }
        drop(waiters);
        *self.absence.lock() = None;
        self.call.come_back();
    }

    /// The client was given a handle. Unless it soon waits again, the person is told that it has moved on.
    pub(crate) fn expect_return(self: &Arc<Self>, patience: Duration) {
        let job = Arc::downgrade(self);
        let absence = tokio::spawn(async move {
            tokio::time::sleep(model_turn(patience)).await;
            let Some(job) = job.upgrade() else { return };
            let waiters = job.waiters.lock();
            if waiters.is_empty() {
                job.call.move_on();
            }
        });
        *self.absence.lock() = Some(AbortOnDropHandle::new(absence));
    }

    pub(crate) fn is_awaited(&self) -> bool {
        self.state.receiver_count() > 0
    }

    pub(crate) async fn wait_until(&self, condition: impl Fn(&State) -> bool) {
        let _ = self.state.subscribe().wait_for(condition).await;
    }

    pub(crate) fn ended(&self) -> Option<Result<Value, CallError>> {
        let read = |text: &String| {
            bulk::read_result(text).map_err(|cause| format!("The result cannot be read: {cause}.").into())
        };
        Some(self.state.borrow().ended.as_ref()?.as_ref().map_err(Clone::clone).and_then(read))
    }

    pub(crate) fn result_bytes(&self) -> usize {
        match &self.state.borrow().ended {
            Some(Ok(text)) => text.len(),
            _ => 0,
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.state.borrow().ended.is_some()
    }

    /// A tool's reply, once it has one. A failure that is not the server's own error is a result, for the model to read.
    pub(crate) fn outcome(&self) -> Option<Reply> {
        Some(self.ended()?.or_else(|error| error.rpc.map_or_else(|| Ok(shape::failure(&error.message)), Err)))
    }

    fn report(&self, progress: &Progress) {
        for waiter in self.waiters.lock().iter_mut().filter(|waiter| !waiter.progress_token.is_null()) {
            let least = next_progress(waiter.progress);
            let done = progress.done.filter(|done| waiter.progress.is_none_or(|last| *done > last)).unwrap_or(least);
            waiter.progress = Some(done);
            let mut params = json!({ "progressToken": waiter.progress_token, "progress": number(done) });
            if let Some(total) = progress.total {
                params["total"] = number(total);
            }
            if let Some(message) = &progress.message
                && waiter.version >= Version::March2025
            {
                params["message"] = json!(message);
            }
            self.session.outbox.notify("notifications/progress", params);
        }
    }

    /// As the client last listed it, which is what it checks the result against.
    fn output_schema(&self) -> Option<Value> {
        let session = &self.session;
        let name = session.offer.naming.outside_name(&self.target.server, &self.target.name);
        let directories = [session.tools_told.lock().clone(), session.offer.current()];
        let tool = directories.iter().find_map(|directory| directory.find(ItemKind::Tool, &name))?;
        shape::output_schema(tool, self.version)
    }

    fn take(&self, update: Update) {
        match update {
            Update::Progress(progress) => self.report(&progress),
            Update::Asking(asking) => self.state.send_modify(|state| {
                (state.asking, state.has_asked, state.changed_at) = (asking, state.has_asked || asking, Utc::now());
            }),
            Update::Ended(ended) => {
                let ended = self.call.with_verdict(ended, || self.output_schema().unwrap_or_default());
                if let Ok(result) = &ended {
                    self.session.links.note(&self.target.server, result);
                }
                // The server's task is Midcall's business, and its id means nothing to the client.
                let ended = Some(ended.map(|result| bulk::to_text(&without_meta(result, RELATED_TASK))));
                self.state
                    .send_modify(|state| (state.asking, state.ended, state.changed_at) = (false, ended, Utc::now()));
            }
        }
    }
}

/// Holds the job weakly, or it would never be dropped.
async fn follow(job: Weak<Job>, mut updates: UnboundedReceiver<Update>, started: Instant) {
    loop {
        let update = tokio::time::timeout(HEARTBEAT, updates.recv()).await;
        let Some(job) = job.upgrade() else { return };
        let was_asking = job.state.borrow().asking;
        let is_quiet = update.is_err();
        if let (Ok(Some(Update::Ended(_))), ItemKind::Tool) = (&update, job.target.kind) {
            job.session.offer.after_call(&job.target.server, started).await;
        }
        match update {
            Ok(Some(update)) => job.take(update),
            Ok(None) => return,
            Err(_) => {}
        }
        let state = job.state.borrow();
        if state.ended.is_some() {
            return;
        }
        let tells = state.asking && (is_quiet || !was_asking);
        drop(state);
        if tells {
            job.report(&Progress { done: None, total: None, message: Some(WAITING.to_owned()) });
        }
    }
}

/// `3` stays `3`, rather than becoming `3.0`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}
