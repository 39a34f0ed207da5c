//! Tells a session that the server has forgotten from a refusal of one request. The protocol says 404 for the first,
//! but servers use any status for either.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderValue, Method};
use reqwest::Request;
use serde_json::json;

use super::reply::Refusal;
use super::sending::{LAST_EVENT_ID, Outcome, Repeat, SESSION_ID, Sender, copy};

const DEADLINE: Duration = Duration::from_secs(5);
const METHOD_NOT_FOUND: i32 = -32601;

/// What to ask after `method` was refused. Some servers answer a ping from anyone, but a list that fails says nothing
/// about the session.
pub(crate) fn probe_after(method: &str) -> &'static str {
    if method.ends_with("/list") { "ping" } else { "tools/list" }
}

/// A harmless request in the session of `like`. `None` if nothing came back.
pub(super) async fn probe(sender: &Sender, method: &str, like: &Request) -> Option<Outcome> {
    // Far above the ids that rmcp gives.
    static IDS: AtomicU32 = AtomicU32::new(1_000_000_000);
    let mut headers = like.headers().clone();
    headers.remove(LAST_EVENT_ID);
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    let frame = json!({ "jsonrpc": "2.0", "id": IDS.fetch_add(1, Relaxed), "method": method });
    let request = sender.request(Method::POST, like.url().as_str()).headers(headers).json(&frame).build().ok()?;
    tokio::time::timeout(DEADLINE, sender.send(&request, Repeat::Never)).await.ok()?.ok()
}

fn may_be_about_session(refusal: &Refusal) -> bool {
    refusal.status.is_client_error()
        && !matches!(refusal.status.as_u16(), 408 | 429)
        && refusal.challenge.as_ref().is_none_or(|challenge| !challenge.wants_more)
}

/// How a probe is refused, if the session of `request` is forgotten.
pub(super) async fn forgotten(sender: &Sender, request: &Request, refusal: &Refusal, method: &str) -> Option<Refusal> {
    let is_denial = |refusal: &Refusal| matches!(refusal.status.as_u16(), 401 | 403);
    if !may_be_about_session(refusal) || !request.headers().contains_key(SESSION_ID) {
        return None;
    }
    let again = probe(sender, method, request).await?.err().filter(may_be_about_session)?;
    if is_denial(&again) {
        // If it is about the token, then it makes no difference to leave the session out.
        let mut outside = copy(request);
        outside.headers_mut().remove(SESSION_ID);
        let is_about_token = probe(sender, method, &outside).await?.is_err_and(|refusal| is_denial(&refusal));
        return (!is_about_token).then_some(again);
    }
    (again.json()["error"]["code"] != METHOD_NOT_FOUND).then_some(again)
}
