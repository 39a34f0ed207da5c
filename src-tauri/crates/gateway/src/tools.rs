//! Calls, and what a client gets when a person takes longer than it will wait.

use std::sync::Arc;

use midcall_host::api::ItemKind;
use midcall_host::clients::CallError;
use serde_json::{Map, Value, json};

use crate::frames::{INVALID_PARAMS, Reply, error};
use crate::job::{EARLIER_RESULT, Job};
use crate::names::{Naming, WAIT_TOOL};
use crate::parked::Claim;
use crate::session::Request;
use crate::version::Version;
use crate::{lists, tasks};

pub(crate) fn wait_tool(version: Version) -> Value {
    let mut tool = json!({
        "name": WAIT_TOOL,
        "description": "Collects the result of a call that is still waiting for the user in Midcall. \
                        It never runs the tool again. If the user needs longer, it says so: call it again.",
        "inputSchema": {
            "type": "object",
            "properties": { "handle": { "type": "string", "description": "From the result that said it is still waiting" } },
            "required": ["handle"],
        },
    });
    if version >= Version::March2025 {
        tool["annotations"] = json!({ "readOnlyHint": true, "openWorldHint": false });
    }
    if version >= Version::June2025 {
        tool["title"] = json!("Wait for the user");
    }
    tool
}

pub(crate) async fn get_prompt(request: &Request) -> Reply {
    let prompt = lists::named(request, ItemKind::Prompt).await?;
    Job::start(request, prompt.target, arguments(request)?).reply(request).await
}

pub(crate) async fn call(request: &Request) -> Reply {
    let arguments = arguments(request)?;
    let parked = &request.session.parked;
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

    let tool = lists::named(request, ItemKind::Tool).await?;
    if request.version.has_requested_tasks() && request.params["task"].is_object() {
        return Ok(tasks::create(request, &Job::start(request, tool.target, arguments)));
    }
    let (job, is_earlier) = parked
        .identical(&tool.target, &arguments)
        .unwrap_or_else(|| (Job::start(request, tool.target, arguments), false));
    if is_earlier {
        let mut result = collect(request, &job, &tool.item["outputSchema"]).await?;
        if let Some(content) = result.get_mut("content").and_then(Value::as_array_mut) {
            content.push(json!({ "type": "text", "text": EARLIER_RESULT }));
        }
        return Ok(result);
    }
    if !(request.version.is_modern() && request.declares_tasks) {
        return collect(request, &job, &tool.item["outputSchema"]).await;
    }
    let _attached = job.attach(request);
    job.wait_until(|state| state.has_asked || state.ended.is_some()).await;
    job.ended().map_or_else(|| Ok(tasks::create(request, &job)), outcome)
}

/// A slow call that never involved the person is not cut short: it behaves as it would without Midcall.
async fn collect(request: &Request, job: &Arc<Job>, output_schema: &Value) -> Reply {
    let _attached = job.attach(request);
    if tokio::time::timeout(request.session.options.patience, job.wait_until(|state| state.ended.is_some()))
        .await
        .is_err()
    {
        job.wait_until(|state| state.has_asked || state.ended.is_some()).await;
    }
    if let Some(ended) = job.ended() {
        // A reply that nobody reads must leave the result to be collected.
        if !request.cancelled.is_cancelled() {
            request.session.parked.forget(job);
        }
        return outcome(ended);
    }

    let handle = request.session.parked.park(job, Claim::Handle, request.session.options.keep);
    job.expect_return(request.session.options.patience);
    let naming = request.session.offer.naming;
    let name = naming.outside_name(&job.target.server, &job.target.name);
    let status = if job.state.borrow().asking {
        "is still waiting for the user in Midcall"
    } else {
        "has its answer and is still running"
    };
    let advice = match naming {
        Naming::Prefixed => {
            format!("It has not failed, so do not start it again. Call {WAIT_TOOL} with {{\"handle\": \"{handle}\"}} to get its result.")
        }
        // An app's own settings for that server, such as the tools that it allows, know of no further tool.
        Naming::Own => "It has not failed. Call it again with exactly the same arguments to get its result. That does not run it twice.".to_owned(),
    };
    let text = format!("{name} {status}. {advice}");
    // A client would reject a success that lacks the structured content that its schema promises.
    let mut result = if output_schema.is_object() { failure(&text) } else { text_result(&text) };
    result["_meta"] = json!({ "midcall/handle": handle });
    Ok(result)
}

/// A failure that is not the server's own error becomes a result, so that the model can read it.
pub(crate) fn outcome(ended: Result<Value, CallError>) -> Reply {
    ended.or_else(|error| error.rpc.map_or_else(|| Ok(failure(&error.message)), Err))
}

fn text_result(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

fn failure(text: &str) -> Value {
    let mut result = text_result(text);
    result["isError"] = json!(true);
    result
}

fn arguments(request: &Request) -> Result<Map<String, Value>, Value> {
    match &request.params["arguments"] {
        Value::Null => Ok(Map::new()),
        Value::Object(arguments) => Ok(arguments.clone()),
        _ => Err(error(INVALID_PARAMS, "The arguments must be an object.")),
    }
}
