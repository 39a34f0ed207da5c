//! What an HTTP response holds: a frame, or the cause of a refusal.

use std::time::Duration;

use http::StatusCode;
use http::header::{CONTENT_ENCODING, CONTENT_TYPE, LOCATION};
use reqwest::Response;
use serde_json::Value;
use tokio::time::timeout;

use super::{FRAME_LIMIT, FRAME_TOO_LARGE, batch, frame};
use crate::bulk;
use crate::net::{Challenge, Fault, body_up_to, header, retry_after};
use crate::text::shorten;

pub(super) const EVENT_STREAM: &str = "text/event-stream";
const BODY_DEADLINE: Duration = Duration::from_secs(5);

pub(super) fn is_event_stream(response: &Response) -> bool {
    header(response, CONTENT_TYPE).is_some_and(|kind| kind.to_ascii_lowercase().starts_with(EVENT_STREAM))
}

/// The header is still there only if Midcall does not know the method.
pub(super) fn unknown_compression(response: &Response) -> Option<Fault> {
    let method = header(response, CONTENT_ENCODING)?;
    let said =
        format!("The reply is marked as compressed with \"{}\", which Midcall cannot read.", shorten(method, 40));
    Some(Fault::Other(said))
}

/// `start` is what has been read of it already.
pub(super) async fn read_body(response: Response, start: &[u8]) -> Result<String, Fault> {
    let rest = body_up_to(FRAME_LIMIT.saturating_sub(start.len()), response).await?;
    let mut body = rest.ok_or_else(|| Fault::Other(FRAME_TOO_LARGE.into()))?;
    body.splice(..0, start.iter().copied());
    Ok(String::from_utf8_lossy(&body).into_owned())
}

/// Unlike stdout, a successful response holds no log lines. So a frame counts there even without its `jsonrpc`.
pub(super) fn frames_in(text: &str) -> Vec<Value> {
    let frames = batch::seal_all(text);
    if frames.is_empty() { frame::seal_unmarked(text).into_iter().collect() } else { frames }
}

/// The reply in a body answers its POST, whatever id it has. Statuses about access, load or an outage stay statuses.
pub(super) fn reply_in(body: &str, status: StatusCode, request_id: Value) -> Option<Value> {
    let frames = if status.is_success() { frames_in(body) } else { batch::seal_all(body) };
    let mut reply = frames.into_iter().find(|sealed| sealed.get("method").is_none())?;
    reply["id"] = request_id;
    let is_refusal = reply.get("error").is_some() && !matches!(status.as_u16(), 401 | 403 | 429 | 502..=504);
    (status.is_success() || is_refusal).then_some(reply)
}

/// A response that is no success.
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    pub(super) retry_after: Option<Duration>,
    /// Only where Midcall could sign in.
    pub(super) challenge: Option<Challenge>,
    pub(super) body: String,
}

impl Refusal {
    pub(super) async fn read(response: Response, challenge: Option<Challenge>) -> Self {
        let (status, retry_after) = (response.status(), retry_after(&response));
        let body = match header(&response, LOCATION) {
            Some(location) if status.is_redirection() => Some(format!("it moved to {location}")),
            // The status says enough if the rest is slow to come.
            _ => timeout(BODY_DEADLINE, read_body(response, &[])).await.ok().and_then(Result::ok),
        };
        Self { status, retry_after, challenge, body: body.unwrap_or_default() }
    }

    pub(super) fn json(&self) -> Value {
        bulk::read(&self.body, &["/error/data"], bulk::FEW).unwrap_or_default()
    }

    pub(super) fn fault(&self) -> Fault {
        let json = self.json();
        let said = [&json["error"]["message"], &json["error_description"], &json["message"], &json["error"]];
        let said = said.into_iter().find_map(Value::as_str).unwrap_or(&self.body).trim().trim_end_matches('.');
        let reason = self.status.canonical_reason().unwrap_or_default();
        let detail = if said.is_empty() || said.starts_with('<') || said.eq_ignore_ascii_case(reason) {
            format!(" {reason}")
        } else {
            format!(" {reason}: {}", shorten(said, 300))
        };
        Fault::Status { status: self.status.as_u16(), detail, retry_after: self.retry_after }
    }
}
