//! One trip through the browser: the page to open, and the reply that comes back.

use std::collections::HashMap;

use midcall_form::Link;
use oauth2::basic::BasicClient;
use oauth2::{AuthUrl, ClientId, CsrfToken, PkceCodeChallenge, Scope};
use url::Url;

use super::callback::Callback;
use super::client::Chosen;
use super::error::{Result, SignInError};
use super::provider::Provider;
use super::store::Record;
use super::tokens;
use super::wish::Wish;
use crate::config::OAuth;
use crate::text::shorten;

/// Entra's metadata for all tenants has this in place of the one that the person turns out to belong to.
const ANY_TENANT: &str = "{tenantid}";

pub(super) struct Attempt {
    pub(super) page: Url,
    pub(super) callback: Callback,
    /// The client was registered in an earlier sign-in, and the authorization server may have forgotten it since.
    pub(super) reuses_client: bool,
    verifier: String,
    /// Still without tokens.
    record: Record,
}

impl Attempt {
    pub(super) fn begin(provider: &Provider, chosen: Chosen, wish: &Wish) -> Self {
        let Chosen { client, callback, is_reused } = chosen;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let endpoint = AuthUrl::from_url(provider.page.clone());
        let oauth = BasicClient::new(ClientId::new(client.id.clone())).set_auth_uri(endpoint);
        let resource = Some(("resource", &*provider.resource)).filter(|(_, resource)| !resource.is_empty());
        let params = wish.params.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let request = oauth.authorize_url(CsrfToken::new_random).set_pkce_challenge(challenge);
        let (page, state) = [("redirect_uri", &*callback.uri)]
            .into_iter()
            .chain(resource)
            .chain(params)
            .fold(request, |request, (name, value)| request.add_extra_param(name, value))
            .add_scopes(wish.scopes.iter().cloned().map(Scope::new))
            .url();
        let record = Record {
            url: provider.reach.server.to_string(),
            issuer: provider.issuer.clone(),
            site: provider.site.clone(),
            resource: provider.resource.clone(),
            token_endpoint: provider.token_endpoint.to_string(),
            revocation_endpoint: provider.revocation_endpoint.as_ref().map(Url::to_string),
            client,
            grant: state.into_secret(),
            requested_scopes: wish.scopes.clone(),
            consent_was_in_vain: false,
            tokens: None,
        };
        Self { page, callback, reuses_client: is_reused, verifier: verifier.into_secret(), record }
    }

    /// A new trip as the same client, which asks for something else.
    pub(super) fn again(self, provider: &Provider, wish: &Wish) -> Self {
        let chosen = Chosen { client: self.record.client, callback: self.callback, is_reused: false };
        Self::begin(provider, chosen, wish)
    }

    /// A service that has forgotten a client shows an error page and never redirects, so Midcall has to look first.
    /// That also tells when the client was registered for fewer scopes than a step-up needs.
    pub(super) async fn is_turned_away(&self) -> bool {
        let Ok(request) = http::Request::get(self.page.as_str()).body(Vec::new()) else { return true };
        let Ok(reply) = super::http::send(request).await else { return true };
        let next = reply.headers().get(http::header::LOCATION).and_then(|next| next.to_str().ok());
        reply.status().as_u16() >= 400 || next.is_some_and(|next| next.contains("error"))
    }

    pub(super) fn expects(&self, query: &HashMap<String, String>) -> bool {
        query.get("state") == Some(&self.record.grant)
    }

    /// Turns a reply that it `expects` into tokens.
    pub(super) async fn finish(
        &self,
        query: &HashMap<String, String>,
        provider: &Provider,
        settings: &OAuth,
    ) -> Result<Record> {
        let site = provider.site.clone();
        // Comes first, since even the error of another issuer must not be shown.
        check_issuer(query.get("iss").filter(|named| !named.is_empty()), provider, settings)?;
        let refusal = if let Some(error) = query.get("error").filter(|error| !error.is_empty()) {
            let detail =
                query.get("error_description").map(|text| format!(" ({})", shorten(text, 300))).unwrap_or_default();
            match error.as_str() {
                "access_denied" => SignInError::Denied { site, detail },
                _ => SignInError::Refused { site, error: shorten(error, 100), detail },
            }
        } else {
            let code = query.get("code").ok_or(SignInError::NoCode { site })?;
            match tokens::redeem(self.record.clone(), code, &self.verifier, &self.callback.uri).await {
                Ok(record) => return Ok(record),
                Err(refusal) => SignInError::NoToken(refusal),
            }
        };
        Err(refusal.with_advice(&self.record, &self.callback.uri))
    }
}

fn check_issuer(named: Option<&String>, provider: &Provider, settings: &OAuth) -> Result<()> {
    let issuer = provider.issuer.clone();
    let Some(named) = named else {
        let is_promised = provider.says("authorization_response_iss_parameter_supported");
        return if is_promised { Err(SignInError::WrongIssuer { issuer, sibling: None }) } else { Ok(()) };
    };
    if is_issuer(named, &issuer) || settings.issuer.as_ref() == Some(named) {
        return Ok(());
    }
    // Where the code would go to another site than the one that gave it, this is the attack that `iss` is for.
    let domain = |url: &str| Link::parse(url).ok().map(|link| link.model.domain);
    let sibling = Some(named.clone()).filter(|named| domain(named) == domain(provider.token_endpoint.as_str()));
    Err(SignInError::WrongIssuer { issuer, sibling })
}

fn is_issuer(named: &str, issuer: &str) -> bool {
    let Some((before, after)) = issuer.split_once(ANY_TENANT) else { return named == issuer };
    let tenant = named.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
    named == issuer || tenant.is_some_and(|tenant| tenant.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
}
