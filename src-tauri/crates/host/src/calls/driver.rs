//! The one loop behind every call. It retries only where the protocol asks for it, or where repeating is harmless.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

use super::job::Job;
use super::{Failure, task};
use crate::api::{CallState, Progress};
use crate::connection::Connection;
use crate::net::Fault;
use crate::questions::{Asker, Miss, Questions, Round};
use crate::runs::{Run, RunEnd};

const LINK_REQUIRED: i32 = -32042;
const HEADER_MISMATCH: i32 = -32020;
const MOST_ROUNDS: usize = 100;
const MOST_REISSUES: usize = 2;
/// A request that lasted this long while the person was asked met a proxy's timeout. They may outlast many of those.
const PROXY_TIMEOUT: Duration = Duration::from_secs(10);
/// For a call alone. Beside others it gets two more for each, since a rate limit may let one through at a time.
const MOST_WAITS: usize = 3;
/// A server that asks for longer is not waited for. The person is told how long it asked for.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Drives a call until it ends, is stopped, loses its connection or goes `patience` without progress. Ends the run.
pub(super) async fn see_through(
    job: &Job,
    connection: &Arc<Connection>,
    questions: &Questions,
    run: &Arc<Run>,
    patience: Duration,
    show: impl Fn(CallState),
) -> Result<Value, Failure> {
    let mut work = Box::pin(drive(job, connection, questions, run));
    let outcome = tokio::select! {
        biased;
        end = run.ended() => Err(Failure::unanswered(end.into_sentence())),
        outcome = &mut work => outcome,
        reason = connection.inbox.closed.wait() => Err(Failure::unanswered(reason)),
        () = run.run_clock(patience, show) => {
            let seconds = patience.as_secs_f64();
            let cause = format!("The call timed out after {seconds} s without progress. The server's \"timeout\" sets this.");
            Err(Failure::unanswered(cause))
        }
    };
    let end = match &outcome {
        Ok(_) => RunEnd::Done,
        Err(failure) if failure.rpc.is_some() => RunEnd::Rejected(run.log.for_failures().hide(&failure.message)),
        Err(failure) => RunEnd::Failed(run.log.for_failures().hide(&failure.message)),
    };
    // The reason comes first, because dropping the work withdraws its questions with it.
    questions.end_run(run, end);
    drop(work);
    outcome.map_err(|failure| if job.repeatable { failure } else { failure.warning_of_effects() })
}

async fn drive(
    job: &Job,
    connection: &Arc<Connection>,
    questions: &Questions,
    run: &Arc<Run>,
) -> Result<Value, Failure> {
    let mut round = Round::new(Asker::of(run), questions.clone());
    let mut params = Cow::Borrowed(&job.params);
    if connection.modern
        && params.get("task").is_some()
        && let Some(params) = params.to_mut().as_object_mut()
    {
        // In 2026 the server alone decides on a task.
        params.shift_remove("task");
    }
    let mut pause = FIRST_PAUSE;

    for rounds in 0.. {
        let reply = send(job, &params, &mut round, connection, run).await;
        let asks_more = match &reply {
            Ok(result) => asks_for_input(result),
            Err(Fault::Rpc { code: LINK_REQUIRED, data, .. }) => data["elicitations"][0].is_object(),
            Err(_) => false,
        };
        if asks_more && rounds == MOST_ROUNDS {
            break;
        }
        match reply {
            Ok(result) if asks_more => {
                round.begin(&result)?;
                drop(result);
                if round.is_empty() {
                    tokio::time::sleep(pause).await;
                    pause = (pause * 2).min(LONGEST_PAUSE);
                }
                round.gather().await;
            }
            Err(Fault::Rpc { data, .. }) if asks_more => {
                round.visit_links(&data["elicitations"], |id| connection.inbox.link_completed(id)).await?;
            }
            Ok(result) => {
                return match result["resultType"].as_str() {
                    Some("task") => task::follow_2026(result, round, connection, run).await,
                    None | Some("") if result["task"]["taskId"].as_str().is_some_and(|id| !id.is_empty()) => {
                        task::follow_2025(&result["task"], connection, run).await
                    }
                    None | Some("" | "complete") => Ok(result),
                    Some(kind) => {
                        Err(format!("The server replied with a result of the unknown type \"{kind}\".").into())
                    }
                };
            }
            Err(fault) => return Err(fault.into()),
        }
        run.rewind_clock();
    }
    Err(format!("The server still wanted more after {MOST_ROUNDS} rounds, which is the limit for one call.").into())
}

/// Taken for a finished result, questions without their `resultType` would never be asked.
fn asks_for_input(result: &Value) -> bool {
    match result["resultType"].as_str() {
        None | Some("") => result["inputRequests"].as_object().is_some_and(|requests| !requests.is_empty()),
        Some(kind) => kind == "input_required",
    }
}

/// Sends one round's request. When it fails with answers on board, the person gets them back.
async fn send(
    job: &Job,
    params: &Value,
    round: &mut Round,
    connection: &Connection,
    run: &Arc<Run>,
) -> Result<Value, Fault> {
    let (mut reissues, mut waits, mut rivals, mut has_listed) = (0, 0, 0, false);
    loop {
        let (params, started) = (round.attach_to(params), Instant::now());
        let request = || async {
            if !round.sending() {
                return std::future::pending().await;
            }
            let reply = connection.request(job.method, params.clone(), Some(run)).await;
            if let Err(fault @ Fault::SignIn(_)) = &reply {
                round.hold(&Miss::of(fault));
            }
            reply
        };
        let fault = match connection.signed_in(run, request).await {
            // The tool has changed which arguments go in headers. The server has checked those, and done nothing else.
            Err(fault @ Fault::Rpc { code: HEADER_MISMATCH, .. }) if connection.modern && !has_listed => {
                round.hold(&Miss::of(&fault));
                connection.inbox.changed.tools.read_again().await;
                has_listed = true;
                continue;
            }
            reply @ (Ok(_) | Err(Fault::Rpc { .. })) => {
                round.received();
                return reply;
            }
            Err(fault) => fault,
        };

        let miss = Miss::of(&fault);
        let is_safe_to_repeat = job.repeatable || matches!(miss, Miss::NotSent(_));
        rivals = connection.inbox.running_calls().saturating_sub(1).max(rivals);
        if let Some(wait) = fault.retry_after().filter(|wait| is_safe_to_repeat && *wait <= LONGEST_WAIT)
            && waits < MOST_WAITS + 2 * rivals
            && connection.inbox.hold_questions_of(run)
        {
            waits += 1;
            round.hold(&miss);
            sit_out(run, wait).await;
            continue;
        }
        let was_cut_while_asking = run.is_asking() && fault.may_pass() && matches!(miss, Miss::Unsure(_));
        if was_cut_while_asking && started.elapsed() >= PROXY_TIMEOUT {
            reissues = 0;
        }
        let is_cut = was_cut_while_asking || matches!(fault, Fault::ReplyLost);
        if is_cut && job.repeatable && reissues < MOST_REISSUES && connection.inbox.hold_questions_of(run) {
            reissues += 1;
            round.hold(&miss);
        } else if matches!(fault, Fault::TurnedAway(_) | Fault::Other(_)) {
            round.give_up(&miss);
            return Err(fault);
        } else if round.bring_back(&miss) {
            round.gather().await;
        } else {
            if let Fault::Unreachable(cause) = &fault
                && connection.inbox.running_calls() <= 1
            {
                // Nothing else would notice that an HTTP server is gone.
                connection.inbox.closed.end(cause.clone());
            }
            return Err(fault);
        }
    }
}

async fn sit_out(run: &Arc<Run>, wait: Duration) {
    let say = |message: String| run.report(Progress { done: None, total: None, message: Some(message) });
    say(format!("The server is busy, and asks to wait {} s.", wait.as_secs()));
    run.rest(tokio::time::sleep(wait)).await;
    say("The call was sent again.".to_owned());
}
