//! A server's way of saying that a request needs a sign-in, or a wider one.

use http::StatusCode;
use http::header::WWW_AUTHENTICATE;
use reqwest::Response;
use rmcp::transport::WWWAuthenticateParams;

#[derive(Debug, Clone, Default)]
pub(crate) struct Challenge {
    /// `WWW-Authenticate`. Some servers send none.
    pub(crate) header: Option<String>,
    pub(crate) scopes: Vec<String>,
    /// The token is good, but lacks a scope.
    pub(crate) wants_more: bool,
    /// The store's stamp when the request went out.
    pub(crate) sent_with: Option<String>,
}

impl Challenge {
    pub(crate) fn of(response: &Response, sent_with: Option<String>) -> Option<Self> {
        let status = response.status();
        if !matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            return None;
        }
        let offered = response.headers().get_all(WWW_AUTHENTICATE).iter().filter_map(|header| header.to_str().ok());
        let header = offered.map(str::to_owned).find(|header| header.to_ascii_lowercase().contains("bearer"));
        let params = WWWAuthenticateParams::parse(header.as_deref().unwrap_or_default(), response.url());
        let wants_more = params.is_insufficient_scope();
        let scopes = params.scope.unwrap_or_default().split_whitespace().map(str::to_owned).collect();
        (wants_more || status == StatusCode::UNAUTHORIZED).then_some(Self { header, scopes, wants_more, sent_with })
    }
}

impl std::fmt::Display for Challenge {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.wants_more, self.scopes.join(", ")) {
            (false, _) => write!(out, "The server needs you to sign in (HTTP 401)."),
            (true, scopes) if scopes.is_empty() => write!(out, "The server needs more access (HTTP 403)."),
            (true, scopes) => write!(out, "The server needs more access (HTTP 403): {scopes}."),
        }
    }
}
