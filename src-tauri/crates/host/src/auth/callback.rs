//! The loopback address that the browser comes back to, and the page that it shows there.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use axum::extract::{Query, State};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use futures::future::join_all;
use http::{StatusCode, Uri, header};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use url::{Host, Url};

use super::SignInError;

/// How long the last page gets to reach the browser.
const LAST_PAGE: Duration = Duration::from_millis(500);
const USUAL_URI: &str = "http://127.0.0.1/callback";

pub(super) enum Page {
    SignedIn(String),
    NotSignedIn(String),
    /// The sign-in goes on there, in the same tab.
    Next(Url),
}

/// One request from the browser, which waits to be told the outcome.
pub(super) struct Visit {
    pub(super) query: HashMap<String, String>,
    outcome: oneshot::Sender<Page>,
}

impl Visit {
    pub(super) fn show(self, outcome: Page) {
        let _ = self.outcome.send(outcome);
    }
}

/// Dropping it frees the port.
pub(super) struct Callback {
    pub(super) port: u16,
    /// The redirect URI.
    pub(super) uri: String,
    visits: mpsc::Receiver<Visit>,
    closing: CancellationToken,
    servers: Vec<AbortOnDropHandle<io::Result<()>>>,
}

impl Callback {
    /// `uri` is on loopback. If it names no port, it gets `port`, or else a free one.
    pub(super) async fn listen(uri: Option<&str>, port: Option<u16>) -> Result<Self, SignInError> {
        let (written, wanted) = (uri.unwrap_or(USUAL_URI), port.unwrap_or(0));
        let refused = |error: io::Error| SignInError::Port(wanted, error);
        let mut url = Url::parse(written).map_err(|error| refused(io::Error::other(error)))?;
        let listeners = bind(&url, wanted).await.map_err(refused)?;
        let port = listeners[0].local_addr().map_err(refused)?.port();
        let uri = if url.port() == Some(port) {
            written.to_owned()
        } else {
            let _ = url.set_port(Some(port));
            url.to_string()
        };
        let ((sender, visits), closing) = (mpsc::channel(8), CancellationToken::new());
        let pages = axum::Router::new().fallback(get(page)).with_state((url.path().to_owned(), sender));
        let serve = |listener| {
            let serving =
                axum::serve(listener, pages.clone()).with_graceful_shutdown(closing.clone().cancelled_owned());
            AbortOnDropHandle::new(tokio::spawn(serving.into_future()))
        };
        let servers = listeners.into_iter().map(serve).collect();
        Ok(Self { port, uri, visits, closing, servers })
    }

    /// Safe to cancel.
    pub(super) async fn visit(&mut self) -> Visit {
        match self.visits.recv().await {
            Some(visit) => visit,
            None => std::future::pending().await,
        }
    }

    pub(super) async fn close(self) {
        let Self { visits, closing, servers, .. } = self;
        drop(visits);
        closing.cancel();
        let _ = tokio::time::timeout(LAST_PAGE, join_all(servers)).await;
    }
}

/// A browser may take a name such as `localhost` for either address, so no other program may hold the second.
async fn bind(url: &Url, port: u16) -> io::Result<Vec<TcpListener>> {
    let address: IpAddr = match url.host() {
        Some(Host::Ipv4(address)) => address.into(),
        Some(Host::Ipv6(address)) => address.into(),
        _ => Ipv4Addr::LOCALHOST.into(),
    };
    let first = TcpListener::bind((address, port)).await?;
    if url.domain().is_none() {
        return Ok(vec![first]);
    }
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())).await {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        // This computer has no IPv6.
        Err(_) => Ok(vec![first]),
    }
}

async fn page(
    State((path, visits)): State<(String, mpsc::Sender<Visit>)>,
    uri: Uri,
    Query(query): Query<HashMap<String, String>>,
) -> Response {
    if uri.path() != path {
        return StatusCode::NOT_FOUND.into_response();
    }
    let (sender, outcome) = oneshot::channel();
    let _ = visits.send(Visit { query, outcome: sender }).await;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONNECTION, "close"),
    ];
    let (status, heading, text) =
        match outcome.await.unwrap_or_else(|_| Page::NotSignedIn("This sign-in has ended.".into())) {
            Page::SignedIn(text) => (StatusCode::OK, "You are signed in", text),
            Page::NotSignedIn(text) => (StatusCode::BAD_REQUEST, "You are not signed in", text),
            Page::Next(url) => return (headers, Redirect::to(url.as_str())).into_response(),
        };
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    let html = include_str!("finished.html").replace("%HEADING%", heading).replace("%TEXT%", &text);
    (status, headers, Html(html)).into_response()
}
