//! Calls, and what a client gets when a person takes longer than it will wait.

use std::sync::Arc;

use midcall_host::api::ItemKind;
use serde_json::{Map, Value, json};

use crate::app_calls::{Called, call_for_page, called};
use crate::frames::{INVALID_PARAMS, Reply, error};
use crate::job::Job;
use crate::names::{Naming, WAIT_TOOL};
use crate::parked::Claim;
use crate::patience::{Delay, EARLIER_RESULT, by_repeating, still_waiting};
use crate::request::Request;
use crate::shape::{failure, text_block};
use crate::{Options, lists, tasks};

const TOO_MUCH_WAITS: &str =
    "The tool did not run, because over 32 MiB of earlier results are waiting in Midcall. Collect those first.";

pub(crate) async fn get_prompt(request: &Request) -> Reply {
    let prompt = lists::named(request, ItemKind::Prompt).await?;
    request.see_through(prompt.target, arguments(request)?).await
}

pub(crate) async fn call(request: &Request) -> Reply {
    let arguments = arguments(request)?;
    let parked = &request.parked;
    if request.params["name"] == WAIT_TOOL && request.session.offer.current().find(ItemKind::Tool, WAIT_TOOL).is_none()
    {
        let found = arguments.get("handle").and_then(Value::as_str).and_then(|handle| parked.get(handle.trim()));
        return match found {
            Some((job, Claim::Handle)) => collect(request, &job, &Value::Null).await,
            _ => Ok(failure(
                "This handle is unknown. It was already collected, or it expired, or Midcall has restarted.",
            )),
        };
    }

    let tool = match called(request).await? {
        Called::ByPage(target) => return call_for_page(request, target, arguments).await,
        Called::ByAnyone(tool) => tool,
    };
    let wants_task = request.version.has_requested_tasks() && request.params["task"].is_object();
    let joined = if wants_task { None } else { parked.identical(&tool.target, &arguments) };
    if joined.is_none() && !parked.make_room() {
        return Ok(failure(TOO_MUCH_WAITS));
    }
    let (job, is_earlier) = joined.unwrap_or_else(|| (request.start(tool.target, arguments), false));
    if wants_task {
        return Ok(tasks::create(request, &job));
    }
    if is_earlier || !(request.version.is_modern() && request.declares_tasks) {
        let mut result = collect(request, &job, &tool.item["outputSchema"]).await?;
        if is_earlier && let Some(content) = result.get_mut("content").and_then(Value::as_array_mut) {
            content.push(text_block(EARLIER_RESULT));
        }
        return Ok(result);
    }
    let _attached = request.attach(&job);
    job.wait_until(|state| state.has_asked || state.ended.is_some()).await;
    job.outcome().unwrap_or_else(|| Ok(tasks::create(request, &job)))
}

/// A slow call that never involved the person is not cut short: it behaves as it would without Midcall.
async fn collect(request: &Request, job: &Arc<Job>, output_schema: &Value) -> Reply {
    let _attached = request.attach(job);
    let Options { patience, keep, .. } = request.session.options;
    if tokio::time::timeout(patience, job.wait_until(|state| state.ended.is_some())).await.is_err() {
        job.wait_until(|state| state.has_asked || state.ended.is_some()).await;
    }
    if let Some(outcome) = job.outcome() {
        // A reply that nobody reads must leave the result to be collected.
        if !request.cancelled.is_cancelled() {
            request.parked.forget(job);
        }
        return outcome;
    }

    let handle = request.parked.park(job, Claim::Handle, keep);
    job.expect_return(patience);
    let naming = request.session.offer.naming;
    let name = naming.outside_name(&job.target.server, &job.target.name);
    let delay = if job.state.borrow().asking { Delay::Asking } else { Delay::Working };
    let way_back = match naming {
        Naming::Prefixed => {
            format!("Do not start it again. Call {WAIT_TOOL} with {{\"handle\": \"{handle}\"}} to get its result.")
        }
        // An app's own settings for that server, such as the tools that it allows, know of no further tool.
        Naming::Own => by_repeating(&name),
    };
    let mut result = still_waiting(&name, delay, &way_back, output_schema);
    result["_meta"] = json!({ "midcall/handle": handle });
    Ok(result)
}

fn arguments(request: &Request) -> Result<Map<String, Value>, Value> {
    match &request.params["arguments"] {
        Value::Null => Ok(Map::new()),
        Value::Object(arguments) => Ok(arguments.clone()),
        _ => Err(error(INVALID_PARAMS, "The arguments must be an object.")),
    }
}
