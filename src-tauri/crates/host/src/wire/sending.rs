//! One HTTP request to a server: with its headers, cookies and token, and sent again where the server says how.

use std::sync::Arc;
use std::time::Duration;

use http::header::{ACCEPT_ENCODING, COOKIE, LOCATION};
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use reqwest::redirect::Policy;
use reqwest::{Client, Request, RequestBuilder, Response};
use tokio::time::sleep;
use url::Url;

use super::reply::Refusal;
use crate::auth::Account;
use crate::net::{Challenge, Cookies, Fault, client_for, header, retry_after};
use crate::{ErrorCode, HostError};

pub(super) const SESSION_ID: &str = "mcp-session-id";
pub(super) const LAST_EVENT_ID: &str = "last-event-id";
/// What one message waits for a busy server, in all. A handshake, a list and an answer have deadlines beyond it.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(20);
const MOST_REPEATS: u32 = 10;
const MOST_UNTOLD_REPEATS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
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
    cookies: Arc<Cookies>,
    pub(super) account: Option<Arc<Account>>,
}

struct Sent {
    response: Response,
    challenge: Option<Challenge>,
}

pub(super) type Outcome = Result<Response, Refusal>;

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
        let cookies = Arc::new(Cookies::beside(header_map.remove(COOKIE)));
        let builder = client_for(url)
            .cookie_provider(cookies.clone())
            .default_headers(header_map)
            .redirect(redirects)
            .pool_max_idle_per_host(MOST_IDLE_CONNECTIONS);
        let client = builder.build().map_err(|error| unfit(format!("HTTP could not be set up: {error}.")))?;
        Ok(Self { client, cookies, account })
    }

    pub(super) fn request(&self, method: Method, uri: &str) -> RequestBuilder {
        self.client.request(method, uri)
    }

    pub(super) async fn send(&self, request: &Request, repeat: Repeat) -> Result<Outcome, Fault> {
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
                (429 | 502..=504, None) if repeat == Repeat::Always && repeats < MOST_UNTOLD_REPEATS => {
                    FIRST_PAUSE * (1 << repeats)
                }
                _ => break,
            };
            waited += pause;
            if waited > LONGEST_WAIT {
                break;
            }
            sleep(pause).await;
            sent = self.send_once(&request).await?;
        }
        let Sent { response, challenge } = sent;
        if response.status().is_success() {
            return Ok(Ok(response));
        }
        let refusal = Refusal::read(response, challenge).await;
        // An error page may quote the request.
        Ok(Err(Refusal { body: self.cookies.hide(request.url(), &refusal.body), ..refusal }))
    }

    /// Fails with the sign-in that the refusal asks for, which Settings then shows.
    pub(super) fn pass_on(&self, refusal: Refusal) -> Result<Refusal, Fault> {
        match (&refusal.challenge, &self.account) {
            (Some(challenge), Some(account)) => Err(account.challenged(challenge.clone())),
            _ => Ok(refusal),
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
}

pub(super) fn copy(request: &Request) -> Request {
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
