//! A call as a task, for clients that can follow one. It is never `input_required`: its questions go to the desktop.

use std::sync::Arc;

use chrono::SecondsFormat;
use serde_json::{Value, json};

use crate::frames::{INVALID_PARAMS, Reply, error};
use crate::job::Job;
use crate::parked::Claim;
use crate::patience::WAITING;
use crate::request::Request;
use crate::shape::{self, RELATED_TASK};

const POLL_INTERVAL_MS: u64 = 500;

pub(crate) fn create(request: &Request, job: &Arc<Job>) -> Value {
    let id = request.parked.park(job, Claim::Task, request.session.options.keep);
    let mut task = describe(&id, job, "working", request);
    if !request.version.is_modern() {
        return json!({ "task": task });
    }
    task["resultType"] = json!("task");
    task
}

pub(crate) fn get(request: &Request) -> Reply {
    let (id, job, claim) = find(request)?;
    let task = |status: &str| describe(id, &job, status, request);
    let with = |status: &str, key: &str, value: Value| {
        let mut task = task(status);
        task[key] = value;
        task
    };
    Ok(match (job.outcome(), request.version.is_modern()) {
        _ if claim == Claim::CancelledTask => task("cancelled"),
        (None, _) => task("working"),
        (Some(Ok(result)), true) => {
            request.parked.note_collected(id);
            with("completed", "result", shape::result("tools/call", result, request.version))
        }
        (Some(Err(error)), true) => with("failed", "error", error),
        // 2025 would call a tool's error `failed`, but its SDKs then never fetch the result that explains it.
        (Some(Ok(_)), false) => task("completed"),
        (Some(Err(error)), false) => with("failed", "statusMessage", error["message"].clone()),
    })
}

pub(crate) async fn result(request: &Request) -> Reply {
    let (id, job, _) = find(request)?;
    job.wait_until(|state| state.ended.is_some()).await;
    let mut result = job.outcome().ok_or_else(unknown)??;
    request.parked.note_collected(id);
    if result.is_object() && (result["_meta"].is_null() || result["_meta"].is_object()) {
        result["_meta"][RELATED_TASK] = json!({ "taskId": id });
    }
    Ok(result)
}

pub(crate) fn cancel(request: &Request) -> Reply {
    let (_, job, claim) = find(request)?;
    if claim == Claim::Task && !job.has_ended() {
        job.call.withdraw("cancelled the call");
        request.parked.park(&job, Claim::CancelledTask, request.session.options.keep);
    } else if !request.version.is_modern() {
        return Err(error(INVALID_PARAMS, "The task has already ended."));
    }
    if request.version.is_modern() { Ok(json!({})) } else { get(request) }
}

fn find(request: &Request) -> Result<(&str, Arc<Job>, Claim), Value> {
    let id = request.params["taskId"].as_str().unwrap_or_default();
    let (job, claim) = request.parked.get(id).filter(|(_, claim)| *claim != Claim::Handle).ok_or_else(unknown)?;
    Ok((id, job, claim))
}

fn unknown() -> Value {
    error(INVALID_PARAMS, "This task is unknown. It expired, or Midcall has restarted.")
}

fn describe(id: &str, job: &Job, status: &str, request: &Request) -> Value {
    let state = job.state.borrow();
    let (ttl, poll_interval) =
        if request.version.is_modern() { ("ttlMs", "pollIntervalMs") } else { ("ttl", "pollInterval") };
    let mut task = json!({
        "taskId": id,
        "status": status,
        "createdAt": job.started_at.to_rfc3339_opts(SecondsFormat::Millis, true),
        "lastUpdatedAt": state.changed_at.to_rfc3339_opts(SecondsFormat::Millis, true),
        ttl: u64::try_from(request.session.options.keep.as_millis()).ok(),
        poll_interval: POLL_INTERVAL_MS,
    });
    if state.asking && status == "working" {
        task["statusMessage"] = json!(WAITING);
    }
    task
}
