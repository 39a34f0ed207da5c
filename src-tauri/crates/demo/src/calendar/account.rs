//! The pretend calendar's page for connecting an account. It ends in a code, which the person carries to the panel.

use std::hash::BuildHasher;
use std::io;

use axum::extract::{Form, Query, State};
use axum::http::StatusCode;
use axum::response::Response;

use super::{Calendar, Consent, Decision, Link, page};

/// Id, title and description. The first is always granted.
pub(crate) const PERMISSIONS: [(&str, &str, &str); 3] = [
    ("read", "See your events", "Titles, times and guests"),
    ("write", "Add and change events", "Only in your own calendars"),
    ("invite", "Send invitations", "To the guests of events that it adds"),
];

/// The ids and titles that asking for `ids` grants.
pub(crate) fn granted(ids: &[&str]) -> (Vec<&'static str>, Vec<&'static str>) {
    let chosen = PERMISSIONS.iter().filter(|(id, ..)| *id == PERMISSIONS[0].0 || ids.contains(id));
    chosen.map(|(id, title, _)| (*id, *title)).unzip()
}

impl Calendar {
    pub(crate) fn account_url(&self, flow: &str) -> io::Result<String> {
        Ok(format!("http://{}/account?flow={flow}", self.listen()?))
    }

    /// Fits one flow and one set of permissions, so an answer cannot claim more than the page showed.
    pub(crate) fn code(&self, flow: &str, permissions: &[&str]) -> String {
        format!("{:06}", self.code_key.hash_one((flow, permissions)) % 1_000_000)
    }
}

impl Link {
    fn granted(&self) -> (Vec<&'static str>, Vec<&'static str>) {
        granted(&self.scope.split(' ').collect::<Vec<_>>())
    }
}

pub(super) async fn show(Query(link): Query<Link>) -> Response {
    let body = format!(
        r#"<p>The Midcall demo would like to:</p><p class="event">{}</p>{}"#,
        link.granted().1.join("<br>"),
        super::BUTTONS
    );
    page(StatusCode::OK, "Connect your account?", &body)
}

pub(super) async fn decide(
    calendar: State<Calendar>,
    Query(link): Query<Link>,
    Form(form): Form<Decision>,
) -> Response {
    if form.decision != Consent::Allow {
        return page(StatusCode::OK, "Access denied", "<p>You can close this tab, and decline in Midcall.</p>");
    }
    let code = calendar.code(&link.flow, &link.granted().0);
    page(StatusCode::OK, "Your code", &format!(r#"<p class="event code">{code}</p><p>Enter it in Midcall.</p>"#))
}
