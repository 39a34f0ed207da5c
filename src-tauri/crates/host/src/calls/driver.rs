//! The one loop behind every call. It retries only where the protocol asks for it, or where repeating is harmless.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::failure::MAY_HAVE_RUN;
use super::job::Job;
use super::round::Round;
use super::{Failure, LiveCall, task};
use crate::connection::Connection;
use crate::questions::Asker;
use crate::wire::Fault;

const LINK_REQUIRED: i32 = -32042;
const MOST_ROUNDS: usize = 100;
const MOST_REISSUES: usize = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

pub(super) async fn drive(job: &Job, connection: &Arc<Connection>, call: &Arc<LiveCall>) -> Result<Value, Failure> {
    let asker = Asker { server: connection.inbox.server.clone(), calls: vec![call.clone()] };
    let mut round = Round::new(asker, connection.inbox.clone());
    let mut params = job.params.clone();
    if connection.modern
        && let Some(params) = params.as_object_mut()
    {
        // In 2026 the server alone decides on a task.
        params.shift_remove("task");
    }
    let mut pause = FIRST_PAUSE;

    for rounds in 0.. {
        let reply = send(job, &params, &mut round, connection, call).await;
        let asks_more = match &reply {
            Ok(result) => result["resultType"] == "input_required",
            Err(Fault::Rpc { code: LINK_REQUIRED, data, .. }) => data["elicitations"][0].is_object(),
            Err(_) => false,
        };
        if asks_more && rounds == MOST_ROUNDS {
            break;
        }
        match reply {
            Ok(result) if asks_more => {
                round.begin(&result)?;
                if round.is_empty() {
                    tokio::time::sleep(pause).await;
                    pause = (pause * 2).min(LONGEST_PAUSE);
                }
                round.gather().await;
            }
            Err(Fault::Rpc { data, .. }) if asks_more => round.visit_links(&data["elicitations"]).await?,
            Ok(result) => {
                round.delivered();
                return match result["resultType"].as_str() {
                    Some("task") => task::follow_2026(result, round, connection, call).await,
                    None if result["task"]["taskId"].is_string() => {
                        task::follow_2025(&result["task"], connection, call).await
                    }
                    None | Some("complete") => Ok(result),
                    Some(kind) => {
                        Err(format!("The server replied with a result of the unknown type \"{kind}\".").into())
                    }
                };
            }
            Err(fault) => return Err(fault.into()),
        }
        call.rewind_clock();
    }
    Err(format!("The server still wanted more after {MOST_ROUNDS} rounds, which is the limit for one call.").into())
}

/// Sends one round's request. When it fails with an answer on board, the person gets that answer back to send again.
async fn send(
    job: &Job,
    params: &Value,
    round: &mut Round,
    connection: &Connection,
    call: &Arc<LiveCall>,
) -> Result<Value, Fault> {
    let mut reissues = 0;
    loop {
        let params = round.attach_to(params);
        match connection
            .inbox
            .signed_in(Some(call), || connection.request(job.method, params.clone(), Some(call)))
            .await
        {
            Err(Fault::ReplyLost) if job.repeatable && reissues < MOST_REISSUES => reissues += 1,
            Err(Fault::ReplyLost) if round.has_answers() => round.ask_again(MAY_HAVE_RUN).await,
            Err(fault @ (Fault::Unreachable(_) | Fault::Status { .. } | Fault::Credentials(_) | Fault::Refresh(_)))
                if round.has_answers() =>
            {
                round.ask_again(&fault.to_string()).await;
            }
            Err(Fault::Unreachable(cause)) if connection.inbox.running_calls() <= 1 => {
                // Nothing else would notice that an HTTP server is gone.
                connection.inbox.closed.end(cause.clone());
                return Err(Fault::Unreachable(cause));
            }
            reply => return reply,
        }
    }
}
