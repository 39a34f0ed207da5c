//! Follows a call that the server turned into a task. The two eras share little more than the word.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::Failure;
use crate::api::Progress;
use crate::connection::Connection;
use crate::net::Fault;
use crate::questions::{Miss, Proof, Round};
use crate::runs::Run;
use crate::text::shorten;

const SHORTEST_POLL_MS: u64 = 50;
/// A question inside a 2026 task is found only by polling, and a person is waiting for it.
const LONGEST_POLL_MS: u64 = 1000;
/// How often the result of a task that has ended is asked for. While it works, there is no limit.
const MOST_FETCHES: usize = 10;
const CANCEL_DEADLINE: Duration = Duration::from_secs(5);

/// Cancels its task when dropped before that has ended.
struct Task<'a> {
    connection: &'a Arc<Connection>,
    call: &'a Arc<Run>,
    reference: Value,
    ended: bool,
}

impl<'a> Task<'a> {
    fn new(status: &Value, connection: &'a Arc<Connection>, call: &'a Arc<Run>) -> Self {
        Self { connection, call, reference: json!({ "taskId": status["taskId"] }), ended: false }
    }

    /// A task that still reports its status is making progress.
    fn show(&self, status: &Value) {
        match status["statusMessage"].as_str() {
            Some(message) => {
                self.call.report(Progress { done: None, total: None, message: Some(shorten(message, 500)) })
            }
            None => self.call.rewind_clock(),
        }
    }

    async fn pause(&self, status: &Value) {
        let asked = status["pollIntervalMs"].as_u64().or(status["pollInterval"].as_u64()).unwrap_or(LONGEST_POLL_MS);
        let interval = Duration::from_millis(asked.clamp(SHORTEST_POLL_MS, LONGEST_POLL_MS));
        let _ = tokio::time::timeout(interval, self.connection.inbox.task_changed.notified()).await;
    }

    /// `None` when the server is out of reach for now. The task outlives that, and the call's clock bounds the wait.
    async fn poll(&self) -> Result<Option<Value>, Fault> {
        let get = || self.connection.request_for(self.call, "tasks/get", &self.reference);
        match self.connection.signed_in(self.call, get).await {
            Ok(status) => {
                self.show(&status);
                Ok(Some(status))
            }
            Err(fault) if fault.may_pass() => Ok(None),
            Err(fault) => Err(fault),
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
    task.show(created);
    let has_ended = AtomicBool::new(false);
    let show_status = async {
        loop {
            task.pause(created).await;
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
                    task.pause(created).await;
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
    round.keep_to(&Map::new())?;
    let mut status = created;
    loop {
        if let Some(polled) = task.poll().await? {
            status = polled;
            if let Some(outcome) = outcome(&mut status) {
                task.ended = true;
                return outcome;
            }
            round.keep_to(status["inputRequests"].as_object().unwrap_or(&Map::new()))?;
        }
        let answered = tokio::select! {
            answered = round.next_answer() => answered,
            () = task.pause(&status) => continue,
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
