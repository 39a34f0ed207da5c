//! genai holds all of an event, an error page or a list before it shows any of it, and has no limit for that. So it
//! reaches a provider through this relay on loopback, which counts the bytes.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{ACCEPT, ACCEPT_ENCODING, CONNECTION, CONTENT_LENGTH, HOST, TRANSFER_ENCODING, USER_AGENT};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use futures::{StreamExt, stream};
use midcall_host::chats::{Provider, body_up_to, client_for};
use parking_lot::Mutex;
use reqwest::Url;
use reqwest::redirect::Policy;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use crate::failure::{Failure, LARGEST_ERROR, Outcome};
use crate::json::new_id;

/// Each word of a reply comes wrapped in a few hundred bytes.
const LARGEST_BODY_MB: usize = 64;

/// What genai holds at once.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    /// So many line breaks in a row end it.
    pub(super) line_breaks: usize,
    pub(super) largest_mb: usize,
}

/// It serves for as long as it is held.
pub(super) struct Meter {
    pub(super) http: reqwest::Client,
    address: Url,
    upstream: Arc<Upstream>,
    _serving: AbortOnDropHandle<std::io::Result<()>>,
}

struct Upstream {
    /// Starts each path, so that no other program on this computer can have the entry's headers sent.
    secret_prefix: String,
    url: Url,
    http: reqwest::Client,
    unit: Unit,
    failure: Mutex<Option<Failure>>,
}

impl Meter {
    pub(super) async fn start(provider: &Provider, unit: Unit) -> Outcome<Self> {
        let broken = |error: &dyn std::error::Error| Failure::Broken(format!("HTTP could not be set up: {error}."));
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(|error| broken(&error))?;
        let socket = listener.local_addr().map_err(|error| broken(&error))?;
        let address = Url::parse(&format!("http://{socket}")).map_err(|error| broken(&error))?;
        let http = client_for(&address).redirect(Policy::none()).build().map_err(|error| broken(&error))?;
        let upstream = Arc::new(Upstream {
            secret_prefix: format!("/{}", new_id()),
            url: provider.url.clone(),
            http: provider.http.clone(),
            unit,
            failure: Mutex::default(),
        });
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        let serving = axum::serve(listener, Router::new().fallback(relay).with_state(upstream.clone()));
        Ok(Self { http, address, upstream, _serving: AbortOnDropHandle::new(tokio::spawn(serving.into_future())) })
    }

    /// Stands for this path on the provider's site, with the query of its address.
    pub(super) fn url_of(&self, path: &str) -> Url {
        let mut url = self.address.clone();
        url.set_path(&format!("{}{path}", self.upstream.secret_prefix));
        url.set_query(self.upstream.url.query());
        url
    }

    /// To genai, whatever goes wrong beyond the relay looks like a reply that ends early.
    pub(super) fn cause_of(&self, seen: Failure) -> Failure {
        self.upstream.failure.lock().take().unwrap_or(seen)
    }
}

async fn relay(State(upstream): State<Arc<Upstream>>, request: Request) -> Response {
    let Some(path) = request.uri().path().strip_prefix(&upstream.secret_prefix) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let mut url = upstream.url.clone();
    url.set_path(path);
    url.set_query(request.uri().query());
    let (mut parts, body) = request.into_parts();
    let Ok(body) = to_bytes(body, usize::MAX).await else { return StatusCode::BAD_REQUEST.into_response() };
    // These are the inner client's own, and would displace the entry's.
    for name in [HOST, ACCEPT, ACCEPT_ENCODING, USER_AGENT, CONTENT_LENGTH] {
        parts.headers.remove(name);
    }
    match upstream.http.request(parts.method, url).headers(parts.headers).body(body).send().await {
        Ok(reply) => pass_on(upstream, reply).await,
        Err(error) => {
            *upstream.failure.lock() = Some(Failure::of_fault(error.into()));
            StatusCode::BAD_GATEWAY.into_response()
        }
    }
}

async fn pass_on(upstream: Arc<Upstream>, mut reply: reqwest::Response) -> Response {
    let (status, mut headers) = (reply.status(), std::mem::take(reply.headers_mut()));
    for name in [CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING] {
        headers.remove(name);
    }
    if !status.is_success() {
        let page = body_up_to(LARGEST_ERROR, reply).await.ok().flatten().unwrap_or_default();
        return (status, headers, Body::from(page)).into_response();
    }
    let count = Count { unit: upstream.unit, in_all: 0, in_unit: 0, line_breaks: 0 };
    // A failure ends the body in good order. An error would lose the text that has yet to be flushed.
    let chunks = stream::unfold((reply, count, upstream), |(mut reply, mut count, upstream)| async move {
        let chunk = reply.chunk().await.map_err(|error| Failure::of_fault(error.into())).transpose()?;
        let chunk = chunk.and_then(|chunk| count.add(chunk)).map_err(|cause| *upstream.failure.lock() = Some(cause));
        Some((chunk.ok()?, (reply, count, upstream)))
    });
    (status, headers, Body::from_stream(chunks.map(Ok::<_, Failure>))).into_response()
}

struct Count {
    unit: Unit,
    in_all: usize,
    in_unit: usize,
    line_breaks: usize,
}

impl Count {
    fn add(&mut self, chunk: Bytes) -> Outcome<Bytes> {
        self.in_all += chunk.len();
        if self.in_all > LARGEST_BODY_MB * 1_000_000 {
            return Err(Failure::TooLarge(LARGEST_BODY_MB));
        }
        for byte in &chunk {
            match byte {
                b'\n' => self.line_breaks += 1,
                b'\r' => {}
                _ => self.line_breaks = 0,
            }
            self.in_unit = if self.line_breaks >= self.unit.line_breaks { 0 } else { self.in_unit + 1 };
            if self.in_unit > self.unit.largest_mb * 1_000_000 {
                return Err(Failure::TooLarge(self.unit.largest_mb));
            }
        }
        Ok(chunk)
    }
}
