//! Asks for a secret in a form, which servers should not do, so that the host's warning can be seen.

use serde_json::{Value, json};

use crate::step::{Answer, Call, Question, Step, ToolError, titled};

const REGIONS: [(&str, &str); 3] = [("eu-west", "Europe"), ("us-east", "North America"), ("ap-northeast", "Asia")];

pub(super) fn describe() -> Value {
    json!({
        "name": "configure_service",
        "title": "Configure a service",
        "description": "Asks for a region and an API key, to show how a secret in a form is handled. The key is not kept.",
        "inputSchema": { "type": "object", "properties": {} },
        "annotations": { "readOnlyHint": false, "destructiveHint": false, "idempotentHint": true, "openWorldHint": false },
    })
}

pub(super) fn step(call: &Call) -> Result<Step, ToolError> {
    match &call.answer {
        None => {
            let fields = json!({
                "region": { "type": "string", "title": "Region", "oneOf": titled(REGIONS), "default": REGIONS[0].0 },
                "api_key": { "type": "string", "title": "API key", "description": "Make one up.", "minLength": 1 },
            });
            Ok(Step::Ask(Question::form("Set up the sample weather service", fields, &["region", "api_key"])))
        }
        Some(Answer::Accept(content)) => {
            let picked: String = content.field("region")?;
            let (region, title) = REGIONS
                .iter()
                .find(|(region, _)| *region == picked)
                .ok_or("The region is not one of those offered.")?;
            if content.field::<String>("api_key")?.is_empty() {
                return Err("The API key is empty.".into());
            }
            Ok(Step::done(
                format!(
                    "## Service configured\n\n- **Region:** {title} (`{region}`)\n- **API key:** received, and not kept"
                ),
                json!({ "status": "configured", "region": region, "api_key_received": true }),
            ))
        }
        Some(answer) => Ok(Step::unanswered(answer, "the service was not configured")),
    }
}
