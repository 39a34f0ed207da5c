//! Reads the params of one `elicitation/create` as a form, a link or a panel, or refuses them.

use std::collections::HashSet;

use serde_json::Value;

use crate::flaw::{Cause, Flaw};
use crate::json::{MAX_DEPTH, is_too_deep, plain};
use crate::link::{FULL_URL, flaws_of_link};
use crate::text::quoted;
use crate::{FieldMessage, Form, Link, Refusal};

#[derive(Debug)]
pub struct Reading {
    pub request: Result<Request, Refusal>,
    /// What the server's author should know: whatever is outside the specification, or unwise.
    pub findings: Vec<FieldMessage>,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub message: String,
    pub handler_type: Option<String>,
    pub kind: RequestKind,
}

#[derive(Debug, Clone)]
pub enum RequestKind {
    Form(Form),
    Link(Link),
    /// A `handlerType` and no schema: only a pack's panel can answer it.
    Panel,
}

/// The params themselves, or those inside a JSON-RPC request or a case file. The error is another request's method.
pub fn params_in(document: &Value) -> Result<&Value, &str> {
    let is_bare = ["message", "mode", "requestedSchema"].iter().any(|key| document.get(key).is_some());
    match (document.get("params"), document["method"].as_str()) {
        _ if is_bare => Ok(document),
        (_, Some(method)) if method != "elicitation/create" => Err(method),
        (params, _) => Ok(params.unwrap_or(document)),
    }
}

pub fn read(params: &Value) -> Reading {
    let (request, flaws) = read_with_flaws(params);
    Reading { request, findings: flaws.into_iter().map(FieldMessage::from).collect() }
}

pub(crate) fn read_with_flaws(params: &Value) -> (Result<Request, Refusal>, Vec<Flaw>) {
    let mut findings = Vec::new();
    let request = read_request(params, &mut findings);
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert((finding.field.clone(), finding.message.clone())));
    (request, findings)
}

fn read_request(params: &Value, findings: &mut Vec<Flaw>) -> Result<Request, Refusal> {
    if !params.is_object() {
        let fix = "Write them as {\"message\": …, \"requestedSchema\": …}.";
        return Err(Refusal::new("", "The request's params are not an object.", fix));
    }
    if is_too_deep(params) {
        let fix = "Make each nested value a field of its own.";
        return Err(Refusal::new("", format!("The request is nested more than {MAX_DEPTH} levels deep."), fix));
    }
    let message = read_message(&params["message"], findings);
    let handler_type = [&params["_meta"]["handlerType"], &params["handlerType"]]
        .into_iter()
        .find_map(|name| name.as_str().filter(|name| !name.is_empty()))
        .map(str::to_owned);
    let mode = &params["mode"];
    let kind = if mode == "url" {
        RequestKind::Link(read_link(params, findings)?)
    } else if !mode.is_null() && mode != "" && mode != "form" {
        let reason = format!("The mode {} is unknown. The modes are \"form\" and \"url\".", quoted(&plain(mode)));
        return Err(Refusal::new("mode", reason, "Use \"mode\": \"url\" for a link. For a form, leave \"mode\" out."));
    } else if !params["requestedSchema"].is_null() {
        RequestKind::Form(Form::for_question(&params["requestedSchema"], findings)?)
    } else if handler_type.is_some() {
        let finding = "With no requestedSchema, only a host that has this panel can answer.";
        findings.push(Flaw::new("", finding, Cause::PanelOnly));
        RequestKind::Panel
    } else {
        let hint = if params["url"].is_string() { " A link needs \"mode\": \"url\"." } else { "" };
        let reason = format!("The request has no requestedSchema and no handlerType.{hint}");
        let fix =
            "Add a \"requestedSchema\". For a plain confirmation, use {\"type\": \"object\", \"properties\": {}}.";
        let fix = if hint.is_empty() { fix } else { "Add \"mode\": \"url\"." };
        return Err(Refusal::new("requestedSchema", reason, fix));
    };
    Ok(Request { message, handler_type, kind })
}

fn read_message(message: &Value, findings: &mut Vec<Flaw>) -> String {
    let text = if message.is_null() { String::new() } else { plain(message) };
    if text.trim().is_empty() {
        findings.push(Flaw::new("", "The request has no message to say why it asks.", Cause::NoMessage));
    } else if !message.is_string() {
        findings.push(Flaw::new("", "The message is not a string, so it is shown as JSON.", Cause::NoMessage));
    }
    text
}

fn read_link(params: &Value, findings: &mut Vec<Flaw>) -> Result<Link, Refusal> {
    let missing = || Refusal::new("url", "The request is for a link but has no URL.", FULL_URL);
    let text = params["url"].as_str().ok_or_else(missing)?;
    let link = Link::parse(text)?;
    findings.extend(flaws_of_link(text, &link.url));
    let id = &params["elicitationId"];
    if !id.is_null() && !id.is_string() {
        findings.push(Flaw::with_fix("elicitationId", "The elicitationId is not a string.", "Send it as a string."));
    }
    Ok(Link { elicitation_id: (!id.is_null() && id != "").then(|| plain(id)), ..link })
}
