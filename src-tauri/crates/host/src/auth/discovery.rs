//! Finds the two documents of a sign-in: the server's own metadata, and that of its authorization server.

use std::time::Duration;

use serde_json::Value;
use url::{Position, Url};

use super::SignInError;
use super::error::Result;
use super::http::{Reach, read};
use crate::config::{OAuth, Resource};
use crate::net::Challenge;

const OF_RESOURCE: &str = "/.well-known/oauth-protected-resource";
const OF_OAUTH: &str = "/.well-known/oauth-authorization-server";
const OF_OPENID: &str = "/.well-known/openid-configuration";
/// A server may hold its answer to a GET back until it has an event to send.
const KNOCK_DEADLINE: Duration = Duration::from_secs(3);
/// Of the addresses that a server names for one thing.
const MOST_NAMED: usize = 5;

pub(super) struct Documents {
    /// Null for a server that has none, as those of 2025-03-26.
    pub(super) resource: Value,
    pub(super) authority: Value,
    /// Only the entry's `issuer` let the authority's metadata pass.
    pub(super) is_vouched_for: bool,
}

pub(super) struct Search<'a> {
    reach: &'a Reach,
    settings: &'a OAuth,
    /// The first reason for passing a document over. It is told if nothing else is found.
    doubt: Option<SignInError>,
    outage: Option<SignInError>,
}

pub(super) fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Metadata has the same address with or without the slash, so it is the same issuer.
fn is_same_issuer(one: &str, other: &str) -> bool {
    one.trim_end_matches('/') == other.trim_end_matches('/')
}

/// Whether a token for `resource` is one for `server`, or for something that the server is a part of.
fn covers(resource: &str, server: &Url) -> bool {
    let folder = |url: &Url| format!("{}/", url.path().trim_end_matches('/'));
    Url::parse(resource).is_ok_and(|resource| {
        resource.origin() == server.origin()
            && resource.fragment().is_none()
            && folder(server).starts_with(&folder(&resource))
    })
}

/// On the origin of `base`, with `{}` for its path. The same address comes only once.
fn well_known(base: &Url, patterns: &[String]) -> Vec<Url> {
    let mut urls = Vec::new();
    for pattern in patterns {
        let path = pattern.replace("{}", base.path().trim_end_matches('/'));
        urls.extend(
            Url::parse(&format!("{}{path}", &base[..Position::BeforePath])).ok().filter(|url| !urls.contains(url)),
        );
    }
    urls
}

/// In the specification's order, and then where else real providers have it.
fn authority_addresses(issuer: &Url) -> Vec<Url> {
    let specified = [format!("{OF_OAUTH}{{}}"), format!("{OF_OPENID}{{}}"), format!("{{}}{OF_OPENID}")];
    let others = [format!("{{}}{OF_OAUTH}"), OF_OAUTH.to_owned(), OF_OPENID.to_owned()];
    well_known(issuer, &[specified, others].concat())
}

impl<'a> Search<'a> {
    pub(super) fn new(reach: &'a Reach, settings: &'a OAuth) -> Self {
        Self { reach, settings, doubt: None, outage: None }
    }

    /// `None` when the server publishes nothing about signing in.
    pub(super) async fn run(mut self, challenge: &Challenge) -> Result<Option<Documents>> {
        let resource = self.resource(challenge).await?;
        let named = texts(&resource["authorization_servers"]).chain(resource["authorization_server"].as_str());
        let named: Vec<String> = named.map(|issuer| issuer.trim().to_owned()).take(MOST_NAMED).collect();
        let mut found = if named.is_empty() { self.own_authority().await } else { None };
        for issuer in &named {
            if found.is_none() {
                found = self.named_authority(issuer).await;
            }
        }
        match (found, self.doubt.or(self.outage), named.into_iter().next()) {
            (Some((authority, is_vouched_for)), ..) => Ok(Some(Documents { resource, authority, is_vouched_for })),
            (None, Some(error), _) => Err(error),
            (None, None, Some(issuer)) => Err(SignInError::NoMetadata(issuer)),
            (None, None, None) => Ok(None),
        }
    }

    async fn fetch(&mut self, url: &Url) -> Option<Value> {
        let fetched = async { Ok(read(self.reach.get(url).await?).await?) }.await;
        let outage = match fetched {
            Ok(reply) if reply.status().is_success() => return serde_json::from_slice(reply.body()).ok(),
            Ok(reply) if !matches!(reply.status().as_u16(), 408 | 429 | 500..) => return None,
            Ok(reply) => SignInError::Outage { origin: url.origin().ascii_serialization(), status: reply.status() },
            Err(error) => error,
        };
        self.outage.get_or_insert(outage);
        None
    }

    async fn resource(&mut self, challenge: &Challenge) -> Result<Value> {
        if let Some(document) = self.pointed_at(challenge).await? {
            return Ok(document);
        }
        let server = &self.reach.server;
        let patterns = [format!("{OF_RESOURCE}{{}}"), format!("{{}}{OF_RESOURCE}"), OF_RESOURCE.to_owned()];
        for (place, url) in well_known(server, &patterns).iter().enumerate() {
            match self.read_resource(url).await {
                Ok(Some(document)) => return Ok(document),
                Ok(None) => {}
                Err(mismatch) if place == 0 => return Err(mismatch),
                // Only the first address is this server's alone. Here the document may be a neighbour's.
                Err(mismatch) => self.doubt = Some(mismatch),
            }
        }
        if challenge.pointers.is_empty()
            && let Ok(Ok(response)) = tokio::time::timeout(KNOCK_DEADLINE, self.reach.get(server)).await
            && let Some(challenge) = Challenge::of(&response, None)
        {
            return Ok(self.pointed_at(&challenge).await?.unwrap_or_default());
        }
        Ok(Value::Null)
    }

    async fn pointed_at(&mut self, challenge: &Challenge) -> Result<Option<Value>> {
        let reach = self.reach;
        for url in challenge.pointers.iter().take(MOST_NAMED).filter_map(|pointer| reach.server.join(pointer).ok()) {
            if let Some(document) = self.read_resource(&url).await? {
                return Ok(Some(document));
            }
        }
        Ok(None)
    }

    async fn read_resource(&mut self, url: &Url) -> Result<Option<Value>> {
        let is_metadata = |document: &Value| {
            ["resource", "authorization_servers", "authorization_server"].iter().any(|key| !document[key].is_null())
        };
        let Some(document) = self.fetch(url).await.filter(is_metadata) else { return Ok(None) };
        match (document["resource"].as_str().filter(|stated| !stated.is_empty()), &self.settings.resource) {
            (Some(stated), Resource::Checked) if !covers(stated, &self.reach.server) => {
                Err(SignInError::OtherResource(stated.to_owned()))
            }
            _ => Ok(Some(document)),
        }
    }

    async fn own_authority(&mut self) -> Option<(Value, bool)> {
        let server = &self.reach.server;
        let issuers = [&server[..Position::BeforePath], &server[..Position::AfterPath]];
        self.authority(authority_addresses(server), &issuers).await
    }

    async fn named_authority(&mut self, issuer: &str) -> Option<(Value, bool)> {
        let url = self.reach.server.join(issuer).ok()?;
        // Some name the metadata's own address in place of the issuer.
        let bare = issuer.replace(OF_OAUTH, "").replace(OF_OPENID, "");
        let addresses = if bare == issuer { authority_addresses(&url) } else { vec![url.clone()] };
        self.authority(addresses, &[&bare, url.as_str()]).await
    }

    /// The first document that names one of these issuers, or else the one in the entry.
    async fn authority(&mut self, addresses: Vec<Url>, issuers: &[&str]) -> Option<(Value, bool)> {
        for url in addresses {
            let is_metadata = |it: &Value| it["authorization_endpoint"].is_string() && it["token_endpoint"].is_string();
            let Some(document) = self.fetch(&url).await.filter(is_metadata) else { continue };
            let stated = document["issuer"].as_str().unwrap_or_default();
            let is_stated = |issuer: &str| is_same_issuer(issuer, stated);
            let is_expected = issuers.iter().copied().any(is_stated);
            if is_expected || self.settings.issuer.as_deref().is_some_and(is_stated) {
                return Some((document, !is_expected));
            }
            let (expected, stated) = (issuers[0].to_owned(), stated.to_owned());
            self.doubt.get_or_insert(match stated.as_str() {
                "" => SignInError::NoIssuer(expected),
                _ => SignInError::OtherIssuer { expected, stated },
            });
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_covers_its_own_path_and_those_below() {
        let server = Url::parse("https://s.example/team/mcp?key=1").unwrap();
        for resource in ["https://s.example", "https://s.example/team", "https://s.example/team/mcp/"] {
            assert!(covers(resource, &server), "{resource}");
        }
        for resource in
            ["https://s.example/te", "http://s.example", "https://s.example:8", "https://t.example", "api://s"]
        {
            assert!(!covers(resource, &server), "{resource}");
        }
    }
}
