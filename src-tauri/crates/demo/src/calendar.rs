//! A pretend calendar service with a consent page on loopback, so that a link question has somewhere to go offline.

pub(crate) mod account;

use std::collections::VecDeque;
use std::hash::RandomState;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Form, Query, Request, State};
use axum::http::{HeaderName, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::watch;
use uuid::Uuid;

/// A 2026 client that walks away says nothing, so the oldest flows make room.
const MOST_FLOWS: usize = 1000;
const BUTTONS: &str = r#"<form method="post"><button name="decision" value="deny">Deny</button>
    <button name="decision" value="allow" class="primary">Allow</button></form>"#;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Consent {
    #[serde(skip)]
    Waiting,
    Allow,
    Deny,
}

/// One request for consent. Knowing `id` is what entitles a browser to answer it.
#[derive(Clone)]
pub(crate) struct Flow {
    pub(crate) id: String,
    pub(crate) url: String,
    pub(crate) event: String,
    pub(crate) consent: watch::Sender<Consent>,
}

#[derive(Clone, Default)]
pub(crate) struct Calendar {
    address: Arc<Mutex<Option<SocketAddr>>>,
    flows: Arc<Mutex<VecDeque<Flow>>>,
    code_key: RandomState,
}

impl Calendar {
    pub(crate) fn begin(&self, event: String) -> io::Result<Flow> {
        let id = Uuid::new_v4().simple().to_string();
        let url = format!("http://{}/connect?flow={id}", self.listen()?);
        let flow = Flow { id, url, event, consent: watch::Sender::new(Consent::Waiting) };
        let mut flows = self.flows.lock();
        flows.truncate(MOST_FLOWS - 1);
        flows.push_front(flow.clone());
        Ok(flow)
    }

    pub(crate) fn find(&self, id: &str) -> Option<Flow> {
        self.flows.lock().iter().find(|flow| flow.id == id).cloned()
    }

    pub(crate) fn forget(&self, id: &str) {
        self.flows.lock().retain(|flow| flow.id != id);
    }

    /// Opens the port on first use, so that a demo that is never asked for a link listens on nothing.
    fn listen(&self) -> io::Result<SocketAddr> {
        let mut known = self.address.lock();
        if let Some(address) = *known {
            return Ok(address);
        }
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let pages = axum::Router::new()
            .route("/connect", get(show).post(decide))
            .route("/account", get(account::show).post(account::decide))
            .layer(middleware::from_fn_with_state(address, same_origin))
            .with_state(self.clone());
        tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener)?, pages).into_future());
        Ok(*known.insert(address))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Link {
    flow: String,
    scope: String,
}

#[derive(Deserialize)]
struct Decision {
    decision: Consent,
}

pub(crate) async fn same_origin(State(address): State<SocketAddr>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let own_host = headers.get(header::HOST).is_some_and(|host| *host == address.to_string());
    let own_origin = headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{address}"));
    if own_host && own_origin {
        next.run(request).await
    } else {
        page(StatusCode::FORBIDDEN, "Not from here", "<p>Open the link exactly as the tool gave it.</p>")
    }
}

async fn show(State(calendar): State<Calendar>, Query(link): Query<Link>) -> Response {
    let Some(flow) = calendar.find(&link.flow) else {
        return page(StatusCode::NOT_FOUND, "This link has expired", "<p>Run the tool again to get a new one.</p>");
    };
    flow_page(&flow)
}

async fn decide(calendar: State<Calendar>, link: Query<Link>, Form(form): Form<Decision>) -> Response {
    let Some(flow) = calendar.find(&link.flow) else { return show(calendar, link).await };
    // The first decision stands.
    flow.consent.send_modify(|consent| {
        if *consent == Consent::Waiting {
            *consent = form.decision;
        }
    });
    flow_page(&flow)
}

fn flow_page(flow: &Flow) -> Response {
    let event = escape(&flow.event);
    let (heading, lead, ending) = match *flow.consent.borrow() {
        Consent::Waiting => ("Connect your calendar?", "The Midcall demo would like to add one event:", BUTTONS),
        Consent::Allow => ("Access allowed", "The demo may add this event:", "<p>You can close this tab.</p>"),
        Consent::Deny => ("Access denied", "The demo will not add this event:", "<p>You can close this tab.</p>"),
    };
    page(StatusCode::OK, heading, &format!(r#"<p>{lead}</p><p class="event" dir="auto">{event}</p>{ending}"#))
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

pub(crate) fn page(status: StatusCode, heading: &str, body: &str) -> Response {
    const HEADERS: [(HeaderName, &str); 3] = [
        (
            header::CONTENT_SECURITY_POLICY,
            // `form-action` also governs the redirect that ends a sign-in.
            "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; \
             form-action 'self' http://127.0.0.1:* http://localhost:*",
        ),
        // With `no-referrer`, browsers would post the form with `Origin: null`.
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let html = include_str!("calendar.html").replace("%HEADING%", heading).replace("%BODY%", body);
    (status, HEADERS, Html(html)).into_response()
}
