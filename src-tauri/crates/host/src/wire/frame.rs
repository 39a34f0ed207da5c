//! Sorts incoming text into frames and noise, and seals what rmcp would alter.

use rmcp::model::{ErrorData, ServerJsonRpcMessage, ServerResult};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{handshake, tool_list};
pub(crate) use crate::bulk::Unreadable;
use crate::bulk::{self, FEW, MOST_IN_MESSAGE, MOST_IN_QUESTION};
use crate::text::without_lone_surrogates;

/// The method of a sealed request or notification, and the key that holds the original text.
pub(super) const SEAL: &str = "midcall/sealed";
/// Beside the text: the number of the HTTP session that it came in.
pub(crate) const SESSION: &str = "midcall/session";
const INTERNAL_ERROR: i32 = -32603;

/// What Midcall only passes on. The second is in a 2026 task.
const PASSED_ON: [&str; 2] = ["/result/structuredContent", "/result/result/structuredContent"];
const QUESTIONS_AND_LISTS: [&str; 6] =
    ["requestedSchema", "inputRequests", "tools", "prompts", "resources", "resourceTemplates"];

/// Skips the payload, so it reads a frame of any depth.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(default, deserialize_with = "small")]
    jsonrpc: Option<Value>,
    #[serde(default, deserialize_with = "small")]
    id: Option<Value>,
    method: Option<String>,
    #[serde(default, deserialize_with = "is_present")]
    result: bool,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
}

impl Envelope<'_> {
    /// Beside a result, an empty error is a key that should have been left out.
    fn is_error(&self) -> bool {
        let is_blank = |part: &Value| [json!(null), json!(""), json!(0), json!(false), json!([])].contains(part);
        let is_empty = |error: &RawValue| match bulk::read_small(error.get()) {
            Some(Value::Object(parts)) => parts.values().all(is_blank),
            Some(other) => is_blank(&other),
            None => false,
        };
        self.error.is_some_and(|error| !self.result || !is_empty(error))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// `"jsonrpc": "2.0"` tells a frame from a line of a log.
    Needed,
    Optional,
}

#[derive(Deserialize)]
struct Failure {
    error: Headline,
}

/// An error without its `data`.
#[derive(Deserialize)]
struct Headline {
    #[serde(default, deserialize_with = "small")]
    code: Option<Value>,
    #[serde(default, deserialize_with = "small")]
    message: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Reply<'a> {
    #[serde(borrow)]
    result: ResultKeys<'a>,
}

/// The results that rmcp has to read itself.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResultKeys<'a> {
    protocol_version: Option<IgnoredAny>,
    supported_versions: Option<IgnoredAny>,
    #[serde(borrow)]
    tools: Option<Vec<&'a RawValue>>,
    /// Marks a tool's result, whatever other keys it has.
    content: Option<IgnoredAny>,
}

fn is_present<'de, D: Deserializer<'de>>(value: D) -> Result<bool, D::Error> {
    IgnoredAny::deserialize(value).map(|_| true)
}

fn small<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Ok(bulk::read_small(<&RawValue>::deserialize(value)?.get()).filter(|value| !value.is_null()))
}

/// The message to give rmcp, or `None` for a banner, a log line or anything else that is not JSON-RPC.
pub(crate) fn seal(text: &str) -> Option<Value> {
    seal_with(text, Mark::Needed)
}

pub(super) fn seal_unmarked(text: &str) -> Option<Value> {
    seal_with(text, Mark::Optional)
}

fn seal_with(text: &str, mark: Mark) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if !text.starts_with('{') {
        return None;
    }
    // A frame that is taken for noise leaves its call waiting until it times out.
    seal_json(text, mark).or_else(|| seal_json(&without_non_finite_numbers(&without_lone_surrogates(text)), mark))
}

/// By way of text, since serde cannot pass a 128-bit integer from a `Value` to rmcp's untagged types.
pub(super) fn typed(sealed: Value) -> Option<ServerJsonRpcMessage> {
    let text = sealed.to_string();
    drop(sealed);
    serde_json::from_str(&text).ok()
}

/// A frame that follows, on the same line, text that was printed without a line break.
///
/// A log line that quotes a frame looks the same, and must never count. So this takes only the server's first reply,
/// which can be no echo of Midcall's own, and frames after the dots or the carriage return of a progress display.
pub(super) fn seal_after_noise(line: &str, is_first: bool) -> Option<Value> {
    let (noise, frame) = line.split_at(line.find("{\"")?);
    let is_progress = noise.trim_end_matches(' ').ends_with(['.', '…', '\r']);
    seal(frame).filter(|sealed| is_progress || (is_first && sealed.get("method").is_none()))
}

fn seal_json(text: &str, mark: Mark) -> Option<Value> {
    let envelope: Envelope<'_> = serde_json::from_str(text).ok()?;
    if mark == Mark::Needed && envelope.jsonrpc.as_ref().is_none_or(|version| version != "2.0") {
        return None;
    }
    let method = envelope.method.as_deref().filter(|method| !method.is_empty());
    // A notification is none the less one for an id such as "" or 0.
    let id = envelope.id.clone().filter(|_| method.is_none_or(|method| !method.starts_with("notifications/")));
    Some(match (method, id) {
        (Some("elicitation/create"), Some(id)) => {
            json!({ "jsonrpc": "2.0", "id": id, "method": SEAL, "params": { SEAL: text } })
        }
        (Some(SEAL), Some(id)) => json!({ "jsonrpc": "2.0", "id": id, "method": SEAL }),
        // Midcall reads the params of no other request, and rmcp would drop one whose params it cannot read.
        (Some(method), Some(id)) => {
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": { "_meta": { SEAL: text } } })
        }
        (Some(_), None) => json!({ "jsonrpc": "2.0", "method": SEAL, "params": { SEAL: text } }),
        (None, id) if envelope.is_error() => {
            let mut frame = error_frame(id.filter(|id| id != ""), &error_in(text));
            frame["error"]["data"] = json!({ SEAL: text });
            frame
        }
        (None, Some(id)) if envelope.result => {
            // Whoever unseals a list that is too long refuses it.
            let reply =
                bulk::within(text, MOST_IN_QUESTION).ok().and_then(|it| serde_json::from_str::<Reply<'_>>(it).ok());
            let keys = reply.unwrap_or_default().result;
            let is_handshake = keys.protocol_version.is_some() || keys.supported_versions.is_some();
            let result = match keys.tools {
                _ if is_handshake && keys.content.is_none() => {
                    let mut result = match bulk::read(text, &[], FEW) {
                        Ok(mut frame) => handshake::fit(frame["result"].take()),
                        Err(cause) => return Some(error_frame(Some(id), &json!(unreadable_reply(&cause)))),
                    };
                    if result.is_object() && (result["_meta"].is_object() || result["_meta"].is_null()) {
                        result["_meta"][SEAL] = text.into();
                    }
                    result
                }
                Some(tools) if keys.content.is_none() => {
                    json!({ "tools": tool_list::stand_ins(&tools), "_meta": { SEAL: text } })
                }
                _ => json!({ SEAL: text }),
            };
            json!({ "jsonrpc": "2.0", "id": id, "result": result })
        }
        (None, _) => return None,
    })
}

/// `data` that is too deep to read must not cost the rest.
fn error_in(text: &str) -> Value {
    let whole = bulk::read(text, &["/error/data"], MOST_IN_MESSAGE).map(|mut frame| frame["error"].take());
    let headline = |_| {
        let Failure { error: Headline { code, message } } = serde_json::from_str(&without_lone_surrogates(text))?;
        serde_json::Result::Ok(json!({ "code": code, "message": message }))
    };
    whole.or_else(headline).unwrap_or_default()
}

/// rmcp drops an error that lacks a part, and its request would then wait until it timed out.
pub(super) fn error_frame(id: Option<Value>, error: &Value) -> Value {
    let code = error["code"].as_i64().and_then(|code| i32::try_from(code).ok()).unwrap_or(INTERNAL_ERROR);
    let message = error["message"].as_str().or(error.as_str()).unwrap_or("The server reported an error.");
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

/// Puts the error's own `data` back, and gives the text of its frame.
pub(super) fn unseal_error(error: &mut ErrorData) -> Option<String> {
    let text = original(error.data.as_ref()?)?.to_owned();
    error.data = error_in(&text).get_mut("data").map(Value::take).filter(|data| !data.is_null());
    Some(text)
}

/// The text inside a sealed message's params or result.
pub(super) fn original(sealed: &Value) -> Option<&str> {
    sealed[SEAL].as_str().or(sealed["_meta"][SEAL].as_str())
}

pub(super) fn unseal(sealed: &Value) -> Result<Value, Unreadable> {
    let text = original(sealed).ok_or(Unreadable::Empty)?;
    let has_more_room = || {
        if bulk::exceeds(text, MOST_IN_QUESTION) && !text.contains("structuredContent") {
            // It is refused either way, and this only picks the limit to name.
            return QUESTIONS_AND_LISTS.iter().any(|key| text.contains(&format!("\"{key}\"")));
        }
        let body = bulk::member(text, &["params", "result"]).unwrap_or_default();
        bulk::member(body, &QUESTIONS_AND_LISTS).is_some() && bulk::member(body, &["content"]).is_none()
    };
    match bulk::read(text, &PASSED_ON, MOST_IN_MESSAGE) {
        Err(Unreadable::TooMany(_)) if has_more_room() => bulk::read(text, &PASSED_ON, MOST_IN_QUESTION),
        read => read,
    }
}

pub(crate) fn unreadable_reply(cause: &Unreadable) -> String {
    format!("The server's reply cannot be read: {cause}.")
}

/// A result as the server wrote it. In a list of tools, one that cannot be used gives way to a note of why.
pub(crate) fn unseal_result(result: ServerResult) -> Result<Value, Unreadable> {
    let sealed = match result {
        ServerResult::CustomResult(result) => result.0,
        ServerResult::ListToolsResult(list) => {
            let text = list.meta.as_ref().and_then(|meta| meta.get(SEAL)?.as_str()).ok_or(Unreadable::Empty)?;
            return tool_list::read(text, &list.tools).map_err(|error| Unreadable::Json(error.to_string()));
        }
        other => json!(other),
    };
    if original(&sealed).is_none() {
        return Ok(sealed);
    }
    Ok(unseal(&sealed)?.get_mut("result").map(Value::take).unwrap_or_default())
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. They become `null`, as in JavaScript.
fn without_non_finite_numbers(text: &str) -> String {
    let mut repaired = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let (bare, from_quote) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let (string, after) = from_quote.split_at(midcall_files::json::string_length(from_quote));
        repaired += &bare.replace("-Infinity", "null").replace("Infinity", "null").replace("NaN", "null");
        repaired += string;
        rest = after;
    }
    repaired
}

#[cfg(test)]
mod tests {
    use rmcp::model::ServerRequest;

    use super::*;

    fn received(members: &str) -> ServerJsonRpcMessage {
        typed(seal(&format!(r#"{{"jsonrpc":"2.0","id":1,{members}}}"#)).unwrap()).unwrap()
    }

    fn too_deep() -> String {
        "[".repeat(200) + &"]".repeat(200)
    }

    #[test]
    fn a_request_reaches_rmcp_whatever_its_params() {
        for meta in [too_deep(), "1e999".to_owned(), "\"\"".to_owned()] {
            let message = received(&format!(r#""method":"ping","params":{{"_meta":{meta}}}"#));
            assert!(matches!(message.into_request(), Some((ServerRequest::PingRequest(_), _))), "{meta}");
        }
    }

    #[test]
    fn a_server_cannot_seal_a_request_itself() {
        let message = received(&format!(r#""method":"{SEAL}","params":{{"{SEAL}":"{{}}"}}"#));
        let Some((ServerRequest::CustomRequest(request), _)) = message.into_request() else { panic!("no request") };
        assert_eq!(request.params, None);
    }

    #[test]
    fn an_error_keeps_its_code_and_message_when_its_data_cannot_be_read() {
        let message = received(&format!(r#""error":{{"code":7,"message":"No \ud83d","data":{}}}"#, too_deep()));
        let ServerJsonRpcMessage::Error(failure) = message else { panic!("no error") };
        assert_eq!((failure.error.code.0, &*failure.error.message), (7, "No \u{fffd}"));
    }

    #[test]
    fn an_errors_data_keeps_every_digit() {
        let data = "[18446744073709551617,-9223372036854775809,0.1234567890123456789012345,1e+999]";
        let message = received(&format!(r#""error":{{"code":7,"message":"No","data":{data}}}"#));
        let ServerJsonRpcMessage::Error(mut failure) = message else { panic!("no error") };
        unseal_error(&mut failure.error);
        assert_eq!(failure.error.data.unwrap().to_string(), data);
    }
}
