//! Asks with no schema, so only the account example's panel can answer.

use serde_json::{Value, json};
use uuid::Uuid;

use crate::calendar::account::{PERMISSIONS, granted};
use crate::step::{Answer, Call, Question, Step, ToolError};

pub(super) fn describe() -> Value {
    json!({
        "name": "connect_account",
        "title": "Connect an account",
        "description": "Connects a pretend calendar account in three steps. Needs the example pack midcall-account.",
        "inputSchema": { "type": "object", "properties": {} },
        "annotations": { "readOnlyHint": false, "destructiveHint": false, "idempotentHint": true, "openWorldHint": false },
    })
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    let flow = call.memo.as_str().map_or_else(|| Uuid::new_v4().simple().to_string(), str::to_owned);
    let content = match &call.answer {
        None => return ask(call, &flow, Value::Null),
        Some(Answer::Accept(content)) => content,
        Some(answer) => return Ok(Step::unanswered(answer, "no account was connected")),
    };
    let asked: Vec<String> = content.field("permissions")?;
    let (permissions, titles) = granted(&asked.iter().map(String::as_str).collect::<Vec<_>>());
    if content.field::<String>("code")? != call.world.calendar.code(&flow, &permissions) {
        let reason = "That is not the code for this access. Try again, or go back for a new one.";
        return ask(call, &flow, json!({ "reason": reason, "permissions": permissions }));
    }
    Ok(Step::done(
        format!("## Account connected\n\nThe demo may:\n\n- {}", titles.join("\n- ")),
        json!({ "status": "connected", "permissions": permissions }),
    ))
}

fn ask(call: &Call, flow: &str, retry: Value) -> Result<Step, ToolError> {
    let url = call.world.calendar.account_url(flow).map_err(|error| format!("The page cannot be served: {error}."))?;
    let permissions = PERMISSIONS.map(|(id, title, description)| {
        json!({ "id": id, "title": title, "description": description, "required": id == PERMISSIONS[0].0 })
    });
    let mut service = json!({ "name": "Demo Calendar", "url": url, "permissions": permissions });
    if !retry.is_null() {
        service["retry"] = retry;
    }
    let meta = json!({ "handlerType": "midcall-account:connect", "midcall-account/service": service });
    Ok(Step::Ask(Question::without_schema("Connect your calendar account").with_meta(meta).remembering(json!(flow))))
}
