//! Reads what an agent asks, in each convention, and writes the answer in the same one.

use midcall_host::chats::{AgentAsk, Given};
use serde_json::{Map, Value, json};

use crate::entry::Call;
use crate::json::{Json, items, text_of};
use crate::thread::Interrupt;

/// The one field of the form for an answer that is no object.
const WRAPPER: &str = "value";

/// `listed` are those of the run's outcome. With that switched on, LangGraph sends each in both ways.
pub(super) fn of_run(listed: &[Value], langgraph_events: &[Value]) -> Vec<Interrupt> {
    let mut interrupts: Vec<Interrupt> = Vec::new();
    for interrupt in langgraph_events.iter().map(of_langgraph) {
        if interrupt.id.is_none() || interrupts.iter().all(|other| other.id != interrupt.id) {
            interrupts.push(interrupt);
        }
    }
    if listed.is_empty() {
        return interrupts;
    }
    let standard = |listed: &Value| {
        let id = listed["id"].as_str()?;
        let mut body = listed.as_object()?.clone();
        body.retain(|key, value| key != "metadata" && !value.is_null());
        // The outcome lacks the schema of `interrupt(…, response_schema=…)`, and LangChain's approvals.
        let twin = interrupts.iter().find(|other| other.id.as_deref() == Some(id));
        let raw = listed["metadata"]["langgraph"].get("raw").map(|raw| body_of(raw.clone(), &Value::Null));
        for (key, value) in
            twin.map(|twin| twin.body.0.clone()).or(raw.clone()).iter().filter_map(Value::as_object).flatten()
        {
            body.entry(key).or_insert(value.clone());
        }
        let is_langgraphs = twin.is_some() || raw.is_some();
        Some(Interrupt {
            id: Some(id.to_owned()),
            body: Json(body.into()),
            is_standard: true,
            is_langgraphs,
            state_key: None,
        })
    };
    listed.iter().filter_map(standard).collect()
}

fn of_langgraph(event: &Value) -> Interrupt {
    let raw = &event["rawEvent"];
    // `value` is text, which holds JSON unless the question was text.
    let parsed = event["value"].as_str().and_then(|text| serde_json::from_str(text).ok()).filter(Value::is_object);
    let body = Json(body_of(parsed.unwrap_or_else(|| event["value"].clone()), &raw["response_schema"]));
    Interrupt { id: raw["id"].as_str().map(str::to_owned), body, is_langgraphs: true, ..Interrupt::default() }
}

/// A graph may interrupt with any value at all.
fn body_of(value: Value, schema: &Value) -> Value {
    let mut body = value.as_object().cloned().unwrap_or_default();
    let mut schemas = ["responseSchema", "response_schema", "requestedSchema"].iter().map(|key| &value[key]);
    body.insert("responseSchema".to_owned(), schemas.find(|it| !it.is_null()).unwrap_or(schema).clone());
    if !value["message"].is_string() {
        // All of it is shown, since the person may need any part to answer.
        let message = value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned);
        body.insert("message".to_owned(), json!(message));
    }
    body.into()
}

/// A top-level value of the state with the two keys of an MCP question.
pub(super) fn in_state(changes: &Map<String, Value>) -> Vec<Interrupt> {
    let asks = |(_, value): &(&String, &Value)| value["message"].is_string() && value["requestedSchema"].is_object();
    let interrupt = |(key, value): (&String, &Value)| {
        let body = Json(json!({ "message": value["message"], "responseSchema": value["requestedSchema"] }));
        Interrupt { body, state_key: Some(key.clone()), ..Interrupt::default() }
    };
    changes.iter().filter(asks).map(interrupt).collect()
}

/// How one interrupt is put to the person, and how their answer is put to the agent.
pub(super) enum Asking {
    Form {
        message: String,
        schema: Value,
        is_wrapped: bool,
    },
    Approval {
        ask: AgentAsk,
        proposed: Value,
    },
    /// LangChain's middleware asks about several calls in one interrupt.
    Decisions(Vec<AgentAsk>),
}

impl Asking {
    /// `call` is the one that the interrupt names, if it names one.
    pub(super) fn of(interrupt: &Interrupt, call: Option<&Call>) -> Self {
        let (body, schema) = (&interrupt.body.0, &interrupt.body.0["responseSchema"]);
        if !items(&body["action_requests"]).is_empty() {
            return Self::Decisions(items(&body["action_requests"]).iter().map(|it| decision(it, body)).collect());
        }
        let fields = &schema["properties"];
        let is_approval =
            if schema.is_null() { body["reason"] == "tool_call" } else { fields.get("approved").is_some() };
        if let Some(call) = call.filter(|_| is_approval)
            && let Some(arguments) = call.sent_arguments().as_object()
        {
            let ask = AgentAsk::Approval {
                tool: call.name.clone(),
                message: body["message"].as_str().unwrap_or_default().to_owned(),
                schema: fields["editedArgs"].clone(),
                arguments: arguments.clone(),
                takes_edits: fields.get("editedArgs").is_some(),
                takes_note: fields.get("reason").is_some(),
            };
            return Self::Approval { ask, proposed: call.arguments.0.clone() };
        }

        let message = body["message"].as_str().unwrap_or("The agent needs your answer.").to_owned();
        if fields.is_object() || schema.get("$ref").is_some() && schema.get("type").is_none_or(|kind| kind == "object")
        {
            return Self::Form { message, schema: schema.clone(), is_wrapped: false };
        }
        let mut field = match schema {
            Value::Object(keywords) if !keywords.is_empty() => schema.clone(),
            _ if body["reason"] == "confirmation" => json!({ "type": "boolean" }),
            _ => json!({ "type": "string", "title": "Answer" }),
        };
        let mut wrapped = json!({ "type": "object", "required": [WRAPPER] });
        if let Some(definitions) = field.as_object_mut().and_then(|keywords| keywords.shift_remove("$defs")) {
            wrapped["$defs"] = definitions;
        }
        wrapped["properties"] = json!({ WRAPPER: field });
        Self::Form { message, schema: wrapped, is_wrapped: true }
    }

    pub(super) fn asks(&self) -> Vec<AgentAsk> {
        match self {
            Self::Form { message, schema, .. } => {
                vec![AgentAsk::Form { message: message.clone(), schema: schema.clone() }]
            }
            Self::Approval { ask, .. } => vec![ask.clone()],
            Self::Decisions(asks) => asks.clone(),
        }
    }

    /// `given` has an answer for each of [`Self::asks`]. `None` is a refusal that the protocol can only call cancelled.
    pub(super) fn payload(&self, given: &[Given]) -> Option<Value> {
        match (self, given.first()?) {
            (Self::Decisions(asks), _) => {
                Some(json!({ "decisions": asks.iter().zip(given).map(decide).collect::<Value>() }))
            }
            (Self::Form { is_wrapped: true, .. }, Given::Accept(content)) => content.get(WRAPPER).cloned(),
            (Self::Form { .. }, Given::Accept(content)) => Some(content.clone().into()),
            (Self::Approval { proposed, .. }, Given::Accept(arguments)) => {
                let mut payload = json!({ "approved": true });
                if proposed.as_object() != Some(arguments) {
                    payload["editedArgs"] = arguments.clone().into();
                }
                Some(payload)
            }
            (Self::Approval { .. }, Given::Decline { note }) => Some(
                note.as_ref().map_or(json!({ "approved": false }), |note| json!({ "approved": false, "reason": note })),
            ),
            _ => None,
        }
    }
}

fn decision(request: &Value, body: &Value) -> AgentAsk {
    let config = items(&body["review_configs"]).iter().find(|config| config["action_name"] == request["name"]);
    let config = config.unwrap_or(&Value::Null);
    AgentAsk::Approval {
        tool: text_of(&request["name"]),
        message: request["description"].as_str().unwrap_or_default().to_owned(),
        schema: config["args_schema"].clone(),
        arguments: request["args"].as_object().or(request["arguments"].as_object()).cloned().unwrap_or_default(),
        takes_edits: items(&config["allowed_decisions"]).contains(&json!("edit")),
        takes_note: true,
    }
}

fn decide((ask, given): (&AgentAsk, &Given)) -> Value {
    match (ask, given) {
        (AgentAsk::Approval { tool, arguments, .. }, Given::Accept(edited)) if edited != arguments => {
            json!({ "type": "edit", "edited_action": { "name": tool, "args": edited } })
        }
        (_, Given::Accept(_)) => json!({ "type": "approve" }),
        (_, Given::Decline { note: Some(note) }) => json!({ "type": "reject", "message": note }),
        _ => json!({ "type": "reject" }),
    }
}

/// Where the answers go in the next run's input.
#[derive(Debug, Default, PartialEq)]
pub(super) enum Resume {
    #[default]
    Nothing,
    /// As `resume`.
    Standard(Value),
    /// As `forwardedProps.command.resume`.
    Command(Value),
    /// As keys of `state`, and as the person's next message.
    State(Map<String, Value>),
}

/// `None` when there is a refusal that the agent's convention cannot carry.
pub(super) fn resume(answers: &[(&Interrupt, Option<Value>)]) -> Option<Resume> {
    let (first, _) = answers.first()?;
    // LangGraph's adapter fails on a standard resume of several.
    if first.is_standard && !(first.is_langgraphs && answers.len() > 1) {
        let entry = |(interrupt, payload): &(&Interrupt, Option<Value>)| match payload {
            Some(payload) => json!({ "interruptId": interrupt.id, "status": "resolved", "payload": payload }),
            None => json!({ "interruptId": interrupt.id, "status": "cancelled" }),
        };
        return Some(Resume::Standard(answers.iter().map(entry).collect()));
    }
    let payloads: Vec<&Value> = answers.iter().map(|(_, payload)| payload.as_ref()).collect::<Option<_>>()?;
    if first.state_key.is_some() {
        return Some(Resume::State(payloads.into_iter().filter_map(Value::as_object).flat_map(Map::clone).collect()));
    }
    // The adapter would read the text "42" as a number, and LangGraph would take `{}` for no answer.
    let is_misread = |payload: &Value| {
        *payload == json!({}) || payload.as_str().is_some_and(|text| serde_json::from_str::<Value>(text).is_ok())
    };
    match payloads[..] {
        [only] if first.id.is_none() || !is_misread(only) => Some(Resume::Command(only.clone())),
        _ => {
            let by_id = answers.iter().map(|(interrupt, payload)| interrupt.id.clone().zip(payload.clone()));
            Some(Resume::Command(by_id.collect::<Option<Map<_, _>>>()?.into()))
        }
    }
}
