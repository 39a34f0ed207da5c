//! Follows a call that the server turned into a task. The two eras share little more than the word.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use tokio::time::{Instant, timeout_at};

use super::Failure;
use crate::api::Progress;
use crate::connection::Connection;
use crate::net::Fault;
use crate::questions::{Miss, Proof, Round};
use crate::runs::Run;
use crate::text::shorten;

/// For a server that names no interval. A question inside a 2026 task is found only by polling.
const USUAL_INTERVAL: Duration = Duration::from_secs(1);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(50);
const LONGEST_INTERVAL: Duration = Duration::from_secs(10 * 60);
/// How often the result of a task that has ended is asked for. While it works, there is no limit.
const MOST_FETCHES: usize = 10;
const CANCEL_DEADLINE: Duration = Duration::from_secs(5);

/// Cancels its task when dropped before that has ended.
struct Task<'a> {
    connection: &'a Arc<Connection>,
    call: &'a Arc<Run>,
    reference: Value,
    ended: bool,
    pace: Mutex<Pace>,
}

#[derive(Clone, Copy)]
struct Pace {
    /// The last one that the server named.
    interval: Option<Duration>,
    next_poll: Instant,
    /// The last poll was answered or put off, so the wait for the next is the server's own wish.
    is_alive: bool,
}

impl<'a> Task<'a> {
    fn new(status: &Value, connection: &'a Arc<Connection>, call: &'a Arc<Run>) -> Self {
        let pace = Mutex::new(Pace { interval: None, next_poll: Instant::now(), is_alive: true });
        let task = Self { connection, call, reference: json!({ "taskId": status["taskId"] }), ended: false, pace };
        task.take_in(status);
        task
    }

    /// A task that still reports its status is making progress.
    fn take_in(&self, status: &Value) {
        match status["statusMessage"].as_str().filter(|message| !message.is_empty()) {
            Some(message) => {
                self.call.report(Progress { done: None, total: None, message: Some(shorten(message, 500)) })
            }
            None => self.call.rewind_clock(),
        }
        let named = status["pollIntervalMs"].as_f64().or(status["pollInterval"].as_f64());
        let named = named.map(|ms| Duration::from_millis(ms as u64).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL));
        let mut pace = self.pace.lock();
        let interval = named.or(pace.interval);
        *pace = Pace { interval, next_poll: Instant::now() + interval.unwrap_or(USUAL_INTERVAL), is_alive: true };
    }

    /// Until the next poll is due, or the server says that a task has changed.
    async fn await_turn(&self) {
        let Pace { next_poll, is_alive, .. } = *self.pace.lock();
        let turn = timeout_at(next_poll, self.connection.inbox.task_changed.notified());
        let _ = if is_alive { self.call.rest(turn).await } else { turn.await };
    }

    /// `None` when the server is out of reach for now. The task outlives that, and the call's clock bounds the wait.
    async fn poll(&self) -> Result<Option<Value>, Fault> {
        let get = || self.connection.request_for(self.call, "tasks/get", &self.reference);
        match self.connection.signed_in(self.call, get).await {
            Ok(status) => {
                self.take_in(&status);
                Ok(Some(status))
            }
            Err(fault) => {
                let mut pace = self.pace.lock();
                let pause = pace.interval.unwrap_or(USUAL_INTERVAL).max(fault.retry_after().unwrap_or_default());
                (pace.next_poll, pace.is_alive) = (Instant::now() + pause, fault.retry_after().is_some());
                if fault.may_pass() { Ok(None) } else { Err(fault) }
            }
        }
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        if let (false, Ok(runtime)) = (self.ended, tokio::runtime::Handle::try_current()) {
            let (connection, reference) = (self.connection.clone(), self.reference.take());
            runtime.spawn(async move {
                tokio::time::timeout(CANCEL_DEADLINE, connection.request("tasks/cancel", reference, None)).await
            });
        }
    }
}

/// The task's questions come only while `tasks/result` is open, so that is asked at once. Polling is for the status.
pub(super) async fn follow_2025(
    created: &Value,
    connection: &Arc<Connection>,
    call: &Arc<Run>,
) -> Result<Value, Failure> {
    let mut task = Task::new(created, connection, call);
    let _ = call.task.set(created["taskId"].as_str().unwrap_or_default().to_owned());
    let has_ended = AtomicBool::new(false);
    let show_status = async {
        loop {
            task.await_turn().await;
            if let Ok(Some(status)) = task.poll().await {
                has_ended
                    .store(matches!(status["status"].as_str(), Some("completed" | "failed" | "cancelled")), Relaxed);
            }
        }
    };
    let fetch_result = async {
        let mut fetches = 0;
        loop {
            let fetch = || connection.request("tasks/result", task.reference.clone(), Some(call));
            match connection.signed_in(call, fetch).await {
                Err(fault) if fault.may_pass() && fetches < MOST_FETCHES => {
                    fetches += usize::from(has_ended.load(Relaxed));
                    // Its questions come only while this is open, so the interval for polls does not count.
                    let interval = task.pace.lock().interval.map_or(USUAL_INTERVAL, |named| named.min(USUAL_INTERVAL));
                    tokio::time::sleep(fault.retry_after().unwrap_or_default().max(interval)).await;
                }
                outcome => break outcome,
            }
        }
    };
    let outcome = tokio::select! {
        outcome = fetch_result => outcome,
        never = show_status => never,
    };
    task.ended = true;
    Ok(outcome?)
}

pub(super) async fn follow_2026(
    created: Value,
    mut round: Round,
    connection: &Arc<Connection>,
    call: &Arc<Run>,
) -> Result<Value, Failure> {
    let mut task = Task::new(&created, connection, call);
    drop(created);
    round.keep_to(&Map::new())?;
    let mut is_due = true;
    loop {
        if std::mem::take(&mut is_due)
            && let Some(mut status) = task.poll().await?
        {
            if let Some(outcome) = outcome(&mut status) {
                task.ended = true;
                return outcome;
            }
            round.keep_to(status["inputRequests"].as_object().unwrap_or(&Map::new()))?;
        }
        let answered = tokio::select! {
            answered = round.next_answer() => answered,
            () = task.await_turn() => {
                is_due = true;
                continue;
            }
        };
        let mut update = task.reference.clone();
        update["inputResponses"] = answered.input_responses();
        let pending = answered.pending();
        let send = || async {
            if !pending.sending(Proof::Reply) {
                return std::future::pending().await;
            }
            connection
                .request_for(call, "tasks/update", &update)
                .await
                .inspect_err(|fault| pending.hold(&Miss::of(fault)))
        };
        match connection.signed_in(call, send).await {
            Ok(_) => pending.received(),
            Err(fault @ Fault::Rpc { .. }) => {
                pending.give_up(&Miss::of(&fault));
                return Err(fault.into());
            }
            Err(fault) => answered.bring_back(&Miss::of(&fault)),
        }
        is_due = task.pace.lock().interval.is_none();
    }
}

fn outcome(status: &mut Value) -> Option<Result<Value, Failure>> {
    let said = status["error"]["message"].as_str().or(status["statusMessage"].as_str());
    let said = said.map(|said| format!(": {said}")).unwrap_or_else(|| ".".to_owned());
    match status["status"].as_str() {
        Some("completed") => Some(Ok(status["result"].take())),
        Some("failed") => Some(Err(format!("The server's task failed{said}").into())),
        Some("cancelled") => Some(Err(format!("The server cancelled its task{said}").into())),
        Some(_) => None,
        None => Some(Err("The server's task has no status.".to_owned().into())),
    }
}
