//! The loopback address that the browser comes back to, and the page that it shows there.

use std::collections::HashMap;
use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use axum::extract::{Query, State};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use http::{StatusCode, header};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::SignInError;

/// How long the last page gets to reach the browser.
const LAST_PAGE: Duration = Duration::from_millis(500);

pub(super) enum Page {
    SignedIn(String),
    NotSignedIn(String),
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
    visits: mpsc::Receiver<Visit>,
    closing: CancellationToken,
    server: AbortOnDropHandle<io::Result<()>>,
}

impl Callback {
    /// Port 0 picks a free one.
    pub(super) async fn listen(port: u16) -> Result<Self, SignInError> {
        let refused = |error: io::Error| SignInError::Port(port, error);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(refused)?;
        let port = listener.local_addr().map_err(refused)?.port();
        let ((sender, visits), closing) = (mpsc::channel(8), CancellationToken::new());
        let pages = axum::Router::new().route("/callback", get(page)).with_state(sender);
        let serving = axum::serve(listener, pages).with_graceful_shutdown(closing.clone().cancelled_owned());
        Ok(Self { port, visits, closing, server: AbortOnDropHandle::new(tokio::spawn(serving.into_future())) })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/callback", self.port)
    }

    /// Safe to cancel.
    pub(super) async fn visit(&mut self) -> Visit {
        match self.visits.recv().await {
            Some(visit) => visit,
            None => std::future::pending().await,
        }
    }

    pub(super) async fn close(self) {
        let Self { visits, closing, server, .. } = self;
        drop(visits);
        closing.cancel();
        let _ = tokio::time::timeout(LAST_PAGE, server).await;
    }
}

async fn page(State(visits): State<mpsc::Sender<Visit>>, Query(query): Query<HashMap<String, String>>) -> Response {
    let (sender, outcome) = oneshot::channel();
    let _ = visits.send(Visit { query, outcome: sender }).await;
    let (status, heading, text) =
        match outcome.await.unwrap_or_else(|_| Page::NotSignedIn("This sign-in has ended.".into())) {
            Page::SignedIn(text) => (StatusCode::OK, "You are signed in", text),
            Page::NotSignedIn(text) => (StatusCode::BAD_REQUEST, "You are not signed in", text),
        };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONNECTION, "close"),
    ];
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    let html = include_str!("finished.html").replace("%HEADING%", heading).replace("%TEXT%", &text);
    (status, headers, Html(html)).into_response()
}
