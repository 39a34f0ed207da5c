//! Asks by link. The decision is made on the calendar's own page, where the client cannot see or forge it.

use serde_json::{Value, json};

use crate::calendar::Consent;
use crate::step::{Answer, Call, Question, Step, ToolError};

const DEFAULT_EVENT: &str = "Trip to Japan";

pub(super) fn describe() -> Value {
    json!({
        "name": "save_to_calendar",
        "title": "Save to calendar",
        "description": "Sends you to a consent page in your browser, then saves an event to a pretend calendar.",
        "inputSchema": {
            "type": "object",
            "properties": { "event": { "type": "string", "title": "Event", "default": DEFAULT_EVENT } },
        },
        "annotations": { "readOnlyHint": false, "destructiveHint": false, "idempotentHint": false, "openWorldHint": false },
    })
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    let calendar = &call.world.calendar;
    let begun = call.memo.as_str();
    if let Some(answer @ (Answer::Decline | Answer::Cancel)) = &call.answer {
        calendar.forget(begun.unwrap_or_default());
        return Ok(Step::unanswered(answer, "nothing was saved"));
    }
    let flow = match begun {
        Some(id) => calendar.find(id).ok_or("The link has expired. Run the tool again.")?,
        None => {
            let event = call.argument::<String>("event")?.filter(|event| !event.trim().is_empty());
            let flow = calendar.begin(event.unwrap_or_else(|| DEFAULT_EVENT.into()));
            flow.map_err(|error| format!("The consent page cannot be served: {error}."))?
        }
    };
    let consent = *flow.consent.borrow();
    Ok(match consent {
        Consent::Waiting => {
            let question =
                Question::link("Connect your calendar to save the event", &flow.url, flow.consent.subscribe());
            Step::Ask(question.remembering(json!(flow.id)))
        }
        Consent::Allow => Step::done(
            format!("## Saved to your calendar\n\n{}", flow.event),
            json!({ "status": "saved", "event": flow.event }),
        ),
        Consent::Deny => {
            Step::done("You denied access on the page, so nothing was saved.", json!({ "status": "denied" }))
        }
    })
}
