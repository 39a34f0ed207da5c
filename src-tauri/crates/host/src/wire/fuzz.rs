//! A line from a server, on its way through sealing and rmcp's types.

use rmcp::model::{ServerJsonRpcMessage, ServerNotification, ServerRequest};
use serde_json::Value;

use super::frame::{SEAL, seal, seal_after_noise, typed, unseal, unseal_error, unseal_result};
use super::shape::depth;
use super::tool_list::DEEPEST_TOOL;

pub(crate) fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let sealed = seal(&text).or_else(|| seal_after_noise(&text, true));
    let message = sealed.and_then(typed);
    let is_frame = message.is_some();
    match (well_formed(&text), message) {
        (Some(sent), Some(message)) => compare(&sent, message),
        (Some(_), None) => panic!("a well-formed frame is taken for noise"),
        (None, Some(ServerJsonRpcMessage::Response(response))) => drop(unseal_result(response.result)),
        (None, _) => {}
    }
    is_frame
}

/// Strict JSON-RPC, written so that no key can stand twice.
fn well_formed(text: &str) -> Option<Value> {
    let frame: Value = text.parse().ok()?;
    let has_id = frame["id"].as_str().is_some_and(|id| !id.is_empty()) || frame["id"].is_i64();
    let is_whole = match ["method", "result", "error"].map(|key| frame.get(key)) {
        [Some(Value::String(method)), None, None] => {
            !method.is_empty()
                && (has_id && !method.starts_with("notifications/") || frame.get("id").is_none())
                && frame.get("params").is_none_or(Value::is_object)
        }
        [None, Some(Value::Object(_)), None] | [None, None, Some(Value::Object(_))] => has_id,
        _ => false,
    };
    (is_whole && frame["jsonrpc"] == "2.0" && frame.to_string().eq(text)).then_some(frame)
}

fn compare(sent: &Value, message: ServerJsonRpcMessage) {
    // As text, since equal values may differ in the order of their keys.
    let opened = |params: Option<Value>| unseal(&params.unwrap_or_default()).map(|frame| frame.to_string());
    match message {
        ServerJsonRpcMessage::Request(request) => {
            assert_eq!(request.id.into_json_value(), sent["id"]);
            match request.request {
                ServerRequest::CustomRequest(sealed) if sealed.method == SEAL && sealed.params.is_some() => {
                    assert_eq!(sent["method"], "elicitation/create", "another request is taken for a question");
                    assert_eq!(opened(sealed.params), Ok(sent.to_string()));
                }
                _ => assert_ne!(sent["method"], "elicitation/create", "a question is not sealed"),
            }
        }
        ServerJsonRpcMessage::Notification(notification) => {
            assert!(sent.get("id").is_none(), "a request is taken for a notification, and gets no reply");
            match notification.notification {
                ServerNotification::CustomNotification(sealed) => {
                    assert_eq!(opened(sealed.params), Ok(sent.to_string()))
                }
                other => panic!("a notification is not sealed: {other:?}"),
            }
        }
        ServerJsonRpcMessage::Response(response) => {
            assert_eq!(response.id.into_json_value(), sent["id"]);
            let (result, sent) = (unseal_result(response.result).map(|result| result.to_string()), &sent["result"]);
            let is_handshake = ["protocolVersion", "supportedVersions"].iter().any(|key| !sent[key].is_null());
            if (!is_handshake || !sent["content"].is_null()) && depth(&sent.to_string()) <= DEEPEST_TOOL {
                assert_eq!(result, Ok(sent.to_string()));
            }
        }
        ServerJsonRpcMessage::Error(mut error) => {
            assert_eq!(unseal_error(&mut error.error), Some(sent.to_string()));
            assert_eq!(error.id.map(|id| id.into_json_value()).as_ref(), Some(&sent["id"]));
            assert!(sent["error"]["message"].as_str().is_none_or(|message| message == error.error.message));
            assert_eq!(error.error.data.unwrap_or_default(), sent["error"]["data"]);
        }
    }
}
