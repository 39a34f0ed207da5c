//! One HTTP request to a server: with its headers, cookies and token, and sent again where the server says how.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use http::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_TYPE, COOKIE, LOCATION};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use reqwest::redirect::Policy;
use reqwest::{Client, Request, RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use url::Url;

use super::reply::read_body;
use crate::auth::Account;
use crate::net::{Challenge, Cookies, Fault, client_for, header, retry_after};
use crate::{ErrorCode, HostError};

pub(super) const SESSION_ID: &str = "mcp-session-id";
pub(super) const LAST_EVENT_ID: &str = "last-event-id";
/// What one message waits for a busy server, in all. A handshake, a list and an answer have deadlines beyond it.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(20);
const MOST_REPEATS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const PROBE_DEADLINE: Duration = Duration::from_secs(5);
const METHOD_NOT_FOUND: i32 = -32601;
const MOST_REDIRECTS: usize = 5;
/// Each call and each answer of a burst opens a connection, and all would keep their sockets and buffers for 90 s.
const MOST_IDLE_CONNECTIONS: usize = 4;

/// When a request is sent again to a server that is busy or down.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Repeat {
    /// Whoever sent it does the waiting.
    Never,
    /// After a 429 with `Retry-After`, which shows that the server did nothing.
    IfRefused,
    /// Also after a 503 with `Retry-After`, since twice does no harm.
    IfTold,
    /// Also where the server names no time, since a connection depends on it.
    Always,
}

#[derive(Clone)]
pub(super) struct Sender {
    client: Client,
    pub(super) account: Option<Arc<Account>>,
}

pub(super) struct Sent {
    pub(super) response: Response,
    /// Only where Midcall could sign in.
    pub(super) challenge: Option<Challenge>,
}

pub(super) fn unfit(cause: impl Into<String>) -> HostError {
    HostError::new(ErrorCode::Config, cause)
}

impl Sender {
    pub(super) fn new(url: &Url, headers: &[(String, String)], account: Option<Arc<Account>>) -> crate::Result<Self> {
        // A proxy that compresses a stream may hold its questions back. What comes compressed anyway is decoded.
        let mut header_map = HeaderMap::from_iter([(ACCEPT_ENCODING, HeaderValue::from_static("identity"))]);
        for (name, value) in headers {
            let (Ok(header), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
                return Err(unfit(format!("The header \"{name}\" or its value has a character that is not allowed.")));
            };
            value.set_sensitive(true);
            header_map.insert(header, value);
        }
        let origin = url.origin();
        // Other origins must not see the headers, and other statuses would turn the POST into a GET.
        let redirects = Policy::custom(move |attempt| {
            let follow = attempt.url().origin() == origin && matches!(attempt.status().as_u16(), 307 | 308);
            if follow && attempt.previous().len() <= MOST_REDIRECTS { attempt.follow() } else { attempt.stop() }
        });
        let builder = client_for(url)
            .cookie_provider(Arc::new(Cookies::beside(header_map.remove(COOKIE))))
            .default_headers(header_map)
            .redirect(redirects)
            .pool_max_idle_per_host(MOST_IDLE_CONNECTIONS);
        let client = builder.build().map_err(|error| unfit(format!("HTTP could not be set up: {error}.")))?;
        Ok(Self { client, account })
    }

    pub(super) fn request(&self, method: Method, uri: &str) -> RequestBuilder {
        self.client.request(method, uri)
    }

    pub(super) async fn send(&self, request: &Request, repeat: Repeat) -> Result<Sent, Fault> {
        let (mut request, mut waited) = (copy(request), Duration::ZERO);
        let mut sent = self.send_once(&request).await?;
        if let Some(url) = with_other_slash(&sent.response) {
            *request.url_mut() = url;
            sent = self.send_once(&request).await?;
        }
        for repeats in 0..MOST_REPEATS {
            let pause = match (sent.response.status().as_u16(), retry_after(&sent.response)) {
                (429, Some(asked)) if repeat >= Repeat::IfRefused => asked,
                (503, Some(asked)) if repeat >= Repeat::IfTold => asked,
                (429 | 502..=504, None) if repeat == Repeat::Always => FIRST_PAUSE * (1 << repeats),
                _ => break,
            };
            waited += pause;
            if waited > LONGEST_WAIT {
                break;
            }
            sleep(pause).await;
            sent = self.send_once(&request).await?;
        }
        Ok(sent)
    }

    /// The response, unless it asks for a sign-in.
    pub(super) fn admitted(&self, sent: Sent) -> Result<Response, Fault> {
        match (sent.challenge, &self.account) {
            (Some(challenge), Some(account)) => Err(account.challenged(challenge)),
            _ => Ok(sent.response),
        }
    }

    async fn send_once(&self, request: &Request) -> Result<Sent, Fault> {
        let request = RequestBuilder::from_parts(self.client.clone(), copy(request));
        let (response, challenge) = match &self.account {
            Some(account) => account.send(request).await?,
            None => (request.send().await?, None),
        };
        Ok(Sent { response, challenge })
    }

    /// Whether `request` was refused because the server has forgotten its session. The protocol says 404 for that, but
    /// servers use any status, so a `probe` tells it apart from a refusal of this one request.
    pub(super) async fn is_forgotten(&self, request: &Request, status: StatusCode, probe: &str) -> bool {
        let is_refusal = |status: StatusCode| status.is_client_error() && !matches!(status.as_u16(), 408 | 429);
        let is_denial = |status: StatusCode| matches!(status.as_u16(), 401 | 403);
        if !is_refusal(status) || !request.headers().contains_key(SESSION_ID) {
            return false;
        }
        if status == StatusCode::NOT_FOUND && request.method() == Method::POST {
            return true;
        }
        let Some(refusal) = self.ask(probe, request).await.filter(|reply| is_refusal(reply.status())) else {
            return false;
        };
        if is_denial(refusal.status()) {
            // If it is about the token, then it makes no difference to leave the session out.
            let mut outside = copy(request);
            outside.headers_mut().remove(SESSION_ID);
            return self.ask(probe, &outside).await.is_some_and(|reply| !is_denial(reply.status()));
        }
        let said: Value = serde_json::from_str(&read_body(refusal, &[]).await.unwrap_or_default()).unwrap_or_default();
        said["error"]["code"] != METHOD_NOT_FOUND
    }

    /// A harmless request in the session of `like`. `None` if nothing came back.
    pub(super) async fn ask(&self, method: &str, like: &Request) -> Option<Response> {
        // Far above the ids that rmcp gives.
        static IDS: AtomicU32 = AtomicU32::new(1_000_000_000);
        let mut headers = like.headers().clone();
        headers.remove(LAST_EVENT_ID);
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        let frame = json!({ "jsonrpc": "2.0", "id": IDS.fetch_add(1, Relaxed), "method": method });
        let probe = self.client.post(like.url().clone()).headers(headers).json(&frame).build().ok()?;
        Some(timeout(PROBE_DEADLINE, self.send(&probe, Repeat::Never)).await.ok()?.ok()?.response)
    }
}

/// What to ask after `method` was refused, to see whether the session is the cause. Some servers answer a ping from
/// anyone, but a list that fails says nothing about the session.
pub(crate) fn probe_after(method: &str) -> &'static str {
    if method.ends_with("/list") { "ping" } else { "tools/list" }
}

fn copy(request: &Request) -> Request {
    request.try_clone().expect("no request has a stream for its body")
}

/// Behind a proxy, a server that only wants a slash added or taken off often names a wrong scheme, host or port.
fn with_other_slash(response: &Response) -> Option<Url> {
    let location = header(response, LOCATION).filter(|_| response.status().is_redirection())?;
    let (mut url, named) = (response.url().clone(), response.url().join(location).ok()?);
    if named.path() == url.path() || named.path().trim_end_matches('/') != url.path().trim_end_matches('/') {
        return None;
    }
    url.set_path(named.path());
    Some(url)
}
