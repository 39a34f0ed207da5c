//! Runs a tool's steps in either protocol era: 2025 pushes each question, and 2026 returns it.

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CustomNotification, CustomRequest, InputRequest, InputRequiredResult,
    ProtocolVersion, ServerNotification, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::calendar::Consent;
use crate::step::{Answer, Call, Question, Step, Tool, ToolError};
use crate::world::World;

type Context = RequestContext<RoleServer>;

/// The key of a round's one question in `inputRequests`.
const KEY: &str = "question";
const STOPPED: &str = "The call was stopped.";

pub(crate) async fn run(
    tool: &Tool,
    world: &World,
    request: CallToolRequestParams,
    context: &Context,
) -> Result<CallToolResponse, ToolError> {
    let arguments = request.arguments.unwrap_or_default();
    let mut call = Call { world, arguments: &arguments, answer: None, memo: Value::Null };
    let returns_questions = context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28);
    if returns_questions {
        call.answer = request.input_responses.unwrap_or_default().get(KEY).map(Answer::read).transpose()?;
        if let Some(state) = request.request_state {
            call.memo = serde_json::from_str(&state).map_err(|_| "The requestState is not one that the demo gave.")?;
        }
    }
    loop {
        let question = match (tool.step)(&call)? {
            Step::Done(result) => return Ok(result.into()),
            Step::Ask(question) => question,
        };
        require_capability(&question, context)?;
        if returns_questions {
            return Ok(input_required(&question).into());
        }
        call.memo = question.memo.clone();
        call.answer = Some(push(question, context).await?);
    }
}

fn require_capability(question: &Question, context: &Context) -> Result<(), ToolError> {
    let declared = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
    let (mode, supported) = match question.page {
        Some(_) => ("url", declared.is_some_and(|modes| modes.url.is_some())),
        // A capability that names no mode means forms.
        None => ("form", declared.is_some_and(|modes| modes.form.is_some() || modes.url.is_none())),
    };
    if supported {
        return Ok(());
    }
    Err(format!(
        "This tool has a question for you, but the client did not declare the elicitation capability in {mode} mode. \
         Run it from a client that does, such as Midcall."
    )
    .into())
}

fn input_required(question: &Question) -> InputRequiredResult {
    // rmcp takes only its typed request here, which silently drops what it does not know.
    let written = json!({ "method": "elicitation/create", "params": question.params });
    let typed =
        serde_json::from_value::<InputRequest>(written.clone()).ok().filter(|typed| contains(&json!(typed), &written));
    let state = if question.memo.is_null() { None } else { Some(question.memo.to_string()) };
    match typed {
        Some(typed) => InputRequiredResult::new(Some([(KEY.to_owned(), typed)].into()), state),
        None => crate::verbatim::input_required(json!({ KEY: written }), state),
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(members) => members.iter().all(|(key, value)| contains(&whole[key], value)),
        Value::Number(number) => whole.as_f64() == number.as_f64(),
        _ => whole == part,
    }
}

/// Asks, and for an accepted link also waits until its page is done. Only the end of the call ends the wait.
async fn push(question: Question, context: &Context) -> Result<Answer, ToolError> {
    let Question { mut params, page, .. } = question;
    let Some(mut page) = page else { return elicit(params, context).await };

    let id = Uuid::new_v4().to_string();
    params["elicitationId"] = json!(id);
    let answer = elicit(params, context).await?;
    if matches!(answer, Answer::Accept(_)) {
        let finished = async { page.wait_for(|consent| *consent != Consent::Waiting).await.is_ok() };
        context.ct.run_until_cancelled(finished).await.ok_or(STOPPED)?;
        let notice =
            CustomNotification::new("notifications/elicitation/complete", Some(json!({ "elicitationId": id })));
        // The notice is a courtesy: the result says the same.
        let _ = context.peer.send_notification(ServerNotification::CustomNotification(notice)).await;
    }
    Ok(answer)
}

async fn elicit(params: Value, context: &Context) -> Result<Answer, ToolError> {
    let failed = |error: &dyn std::fmt::Display| format!("The question got no answer: {error}");
    let request = ServerRequest::CustomRequest(CustomRequest::new("elicitation/create", Some(params)));
    let sent = context.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await;
    let mut handle = sent.map_err(|error| failed(&error))?;
    let Some(reply) = context.ct.run_until_cancelled(&mut handle.rx).await else {
        // Fails only when the client is gone, and its form with it.
        let _ = handle.cancel(Some(STOPPED.into())).await;
        return Err(STOPPED.into());
    };
    Answer::read(&json!(reply.map_err(|error| failed(&error))?.map_err(|error| failed(&error))?))
}
