//! The authorization server of one MCP server, once it has passed the checks.

use serde_json::Value;
use url::{Position, Url};

use super::SignInError;
use super::discovery::{Documents, Search, texts};
use super::error::Result;
use super::http::Reach;
use super::store::Record;
use crate::config::{OAuth, Resource};
use crate::net::Challenge;

pub(super) struct Provider {
    pub(super) reach: Reach,
    metadata: Value,
    pub(super) issuer: String,
    is_vouched_for: bool,
    /// The host of `page`.
    pub(super) site: String,
    pub(super) page: Url,
    pub(super) token_endpoint: Url,
    pub(super) registration_endpoint: Option<Url>,
    pub(super) revocation_endpoint: Option<Url>,
    /// Empty when it is left out.
    pub(super) resource: String,
    /// Those that the MCP server names.
    pub(super) scopes: Vec<String>,
}

impl Provider {
    /// `None` when the server publishes nothing about signing in.
    pub(super) async fn find(server: &Url, challenge: &Challenge, settings: &OAuth) -> Result<Option<Self>> {
        let reach = Reach::of(server).await;
        let Some(documents) = Search::new(&reach, settings).run(challenge).await? else { return Ok(None) };
        let Documents { resource: described, authority: metadata, is_vouched_for } = documents;
        let text = |key: &str| metadata[key].as_str().unwrap_or_default();
        let optional = |key: &str| Some(text(key)).filter(|url| !url.is_empty()).map(|url| reach.endpoint(url));
        let (page, token_endpoint) =
            (reach.endpoint(text("authorization_endpoint"))?, reach.endpoint(text("token_endpoint"))?);
        let site = page.host_str().unwrap_or_default().to_owned();

        let methods: Vec<&str> = texts(&metadata["code_challenge_methods_supported"]).collect();
        if methods.is_empty() && !settings.assumes_pkce {
            return Err(SignInError::PkceNotListed { site });
        }
        if !methods.is_empty() && !methods.contains(&"S256") {
            return Err(SignInError::NoPkce { site });
        }
        let resource = match (&settings.resource, described["resource"].as_str()) {
            (Resource::LeftOut, _) => "",
            (Resource::Named(name), _) => name,
            (Resource::Checked, Some(stated)) if !stated.is_empty() => stated,
            // The query can hold a key.
            (Resource::Checked, _) if server.path() == "/" => &server[..Position::BeforePath],
            (Resource::Checked, _) => &server[..Position::AfterPath],
        };
        let scopes = if challenge.scopes.is_empty() || challenge.wants_more {
            texts(&described["scopes_supported"]).map(str::to_owned).collect()
        } else {
            challenge.scopes.clone()
        };
        Ok(Some(Self {
            issuer: text("issuer").to_owned(),
            registration_endpoint: optional("registration_endpoint").transpose()?,
            revocation_endpoint: optional("revocation_endpoint").transpose()?,
            resource: resource.to_owned(),
            reach,
            metadata,
            is_vouched_for,
            site,
            page,
            token_endpoint,
            scopes,
        }))
    }

    /// Anyone can state an issuer that is not their address. So a client goes only where it went before.
    pub(super) fn gave(&self, record: &Record) -> bool {
        let has_moved =
            Url::parse(&record.token_endpoint).is_ok_and(|url| url.origin() != self.token_endpoint.origin());
        record.issuer == self.issuer && !(self.is_vouched_for && has_moved)
    }

    pub(super) fn says(&self, flag: &str) -> bool {
        self.metadata[flag] == true
    }

    pub(super) fn lists(&self, key: &str, value: &str) -> bool {
        texts(&self.metadata[key]).any(|listed| listed == value)
    }

    /// How a client that has a secret sends it. HTTP Basic is OAuth's default.
    pub(super) fn wants_secret_in_body(&self) -> bool {
        self.takes("client_secret_post") && !self.takes("client_secret_basic")
    }

    pub(super) fn takes(&self, method: &str) -> bool {
        self.lists("token_endpoint_auth_methods_supported", method)
    }
}
