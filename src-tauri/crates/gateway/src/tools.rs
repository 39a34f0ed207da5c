//! Calls, and what a client gets when a person takes longer than it will wait.

use std::sync::Arc;

use midcall_host::api::ItemKind;
use midcall_host::clients::CallError;
use serde_json::{Map, Value, json};

use crate::frames::{INVALID_PARAMS, Reply, error};
use crate::job::Job;
use crate::names::{WAIT_TOOL, outside_name};
use crate::parked::Claim;
use crate::session::Request;
use crate::{lists, tasks};

pub(crate) fn wait_tool() -> Value {
    json!({
        "name": WAIT_TOOL,
        "title": "Wait for the user",
        "description": "Collects the result of a call that is still waiting for the user in Midcall. \
                        It never runs the tool again. If the user needs longer, it says so: call it again.",
        "inputSchema": {
            "type": "object",
            "properties": { "handle": { "type": "string", "description": "From the result that said it is still waiting" } },
            "required": ["handle"],
        },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    })
}

pub(crate) async fn get_prompt(request: &Request) -> Reply {
    let prompt = lists::named(request, ItemKind::Prompt).await?;
    Job::start(request, prompt.target, arguments(request)?).reply(request).await
}

pub(crate) async fn call(request: &Request) -> Reply {
    let arguments = arguments(request)?;
    let parked = &request.session.parked;
    if request.params["name"] == WAIT_TOOL {
        let found = arguments.get("handle").and_then(Value::as_str).and_then(|handle| parked.get(handle.trim()));
        return match found {
            Some((job, Claim::Handle)) => collect(request, &job, false).await,
            _ => Ok(text_result(
                "This handle is unknown. It was already collected, or it expired, or Midcall has restarted.",
                true,
            )),
        };
    }

    let tool = lists::named(request, ItemKind::Tool).await?;
    if !request.modern && request.params["task"].is_object() {
        return Ok(tasks::create(request, &Job::start(request, tool.target, arguments)));
    }
    let job = parked.identical(&tool.target, &arguments).unwrap_or_else(|| Job::start(request, tool.target, arguments));
    if !(request.modern && request.declares_tasks) {
        return collect(request, &job, tool.item["outputSchema"].is_object()).await;
    }
    let _attached = job.attach(request);
    job.wait_until(|state| state.has_asked || state.ended.is_some()).await;
    job.ended().map_or_else(|| Ok(tasks::create(request, &job)), outcome)
}

/// A slow call that never involved the person is not cut short: it behaves as it would without Midcall.
async fn collect(request: &Request, job: &Arc<Job>, has_output_schema: bool) -> Reply {
    let _attached = job.attach(request);
    if tokio::time::timeout(request.options.patience, job.wait_until(|state| state.ended.is_some())).await.is_err() {
        job.wait_until(|state| state.has_asked || state.ended.is_some()).await;
    }
    if let Some(ended) = job.ended() {
        // A reply that nobody reads must leave the result to be collected.
        if !request.cancelled.is_cancelled() {
            request.session.parked.forget(job);
        }
        return outcome(ended);
    }

    let handle = request.session.parked.park(job, Claim::Handle, request.options.keep);
    job.call.move_on();
    let name = outside_name(&job.target.server, &job.target.name);
    let status = if job.state.borrow().asking {
        "is still waiting for the user in Midcall"
    } else {
        "has its answer and is still running"
    };
    let text = format!(
        "{name} {status}. It has not failed, so do not start it again. Call {WAIT_TOOL} with {{\"handle\": \"{handle}\"}} to get its result."
    );
    // A client would reject a success that lacks the structured content that its schema promises.
    let mut result = text_result(&text, has_output_schema);
    result["_meta"] = json!({ "midcall/handle": handle });
    Ok(result)
}

/// A failure that is not the server's own error becomes a result, so that the model can read it.
pub(crate) fn outcome(ended: Result<Value, CallError>) -> Reply {
    ended.or_else(|failure| failure.rpc.map_or_else(|| Ok(text_result(&failure.message, true)), Err))
}

fn text_result(text: &str, is_error: bool) -> Value {
    let mut result = json!({ "content": [{ "type": "text", "text": text }] });
    if is_error {
        result["isError"] = json!(true);
    }
    result
}

fn arguments(request: &Request) -> Result<Map<String, Value>, Value> {
    match &request.params["arguments"] {
        Value::Null => Ok(Map::new()),
        Value::Object(arguments) => Ok(arguments.clone()),
        _ => Err(error(INVALID_PARAMS, "The arguments must be an object.")),
    }
}
