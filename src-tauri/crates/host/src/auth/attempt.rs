//! One trip through the browser: a client to go as, the page to open, and the reply that comes back.

use std::collections::HashMap;

use oauth2::RedirectUrl;
use rmcp::transport::auth::OAuthClientConfig;
use rmcp::transport::{AuthError, StateStore};
use url::Url;

use super::Account;
use super::callback::Callback;
use super::error::{Result, SignInError};
use super::provider::Provider;
use super::store::{Client, Record};
use super::tokens;
use crate::text::shorten;

pub(super) struct Attempt {
    pub(super) page: Url,
    pub(super) callback: Callback,
    /// The client was registered in an earlier sign-in, and the authorization server may have forgotten it since.
    pub(super) reuses_client: bool,
    state: String,
    verifier: String,
    must_name_issuer: bool,
    /// Still without tokens.
    record: Record,
}

impl Attempt {
    /// `saved` is a client that Midcall registered with this very provider.
    pub(super) async fn begin(
        account: &Account,
        provider: &mut Provider,
        scopes: &[String],
        saved: Option<Client>,
    ) -> Result<Self> {
        let scope_names: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let (client, callback, reuses_client) = choose_client(account, provider, &scope_names, saved).await?;
        provider.manager.configure_client(OAuthClientConfig::new(&client.id, callback.url()))?;
        let page = provider.manager.get_authorization_url(&scope_names).await?;
        let mut page = Url::parse(&page).map_err(AuthError::from)?;
        if scope_names.contains(&"offline_access") {
            // OpenID Connect gives no refresh token without it.
            page.query_pairs_mut().append_pair("prompt", "consent");
        }
        let mut sent: HashMap<String, String> = page.query_pairs().into_owned().collect();
        let state = sent.remove("state").unwrap_or_default();
        let verifier = provider.states.load(&state).await?.ok_or(SignInError::VerifierLost)?;
        let record = Record {
            url: account.url.to_string(),
            issuer: provider.issuer.clone(),
            site: provider.site.clone(),
            resource: sent.remove("resource").unwrap_or_default(),
            token_endpoint: provider.metadata.token_endpoint.clone(),
            revocation_endpoint: provider.revocation_endpoint().map(str::to_owned),
            client,
            grant: state.clone(),
            requested_scopes: scopes.to_vec(),
            tokens: None,
        };
        let must_name_issuer = provider.says("authorization_response_iss_parameter_supported");
        let verifier = verifier.into_pkce_verifier().into_secret();
        Ok(Self { page, callback, reuses_client, state, verifier, must_name_issuer, record })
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
        query.get("state") == Some(&self.state)
    }

    /// Turns a reply that it `expects` into tokens.
    pub(super) async fn finish(&self, query: &HashMap<String, String>) -> Result<Record> {
        let Record { issuer, site, .. } = &self.record;
        // Comes first, since even the error of another issuer must not be shown.
        if query.get("iss").map_or(self.must_name_issuer, |named| named != issuer) {
            return Err(SignInError::WrongIssuer(issuer.clone()));
        }
        if let Some(error) = query.get("error") {
            let detail =
                query.get("error_description").map(|text| format!(" ({})", shorten(text, 300))).unwrap_or_default();
            return Err(match error.as_str() {
                "access_denied" => SignInError::Denied { site: site.clone(), detail },
                _ => SignInError::Refused { site: site.clone(), error: shorten(error, 100), detail },
            });
        }
        let code = query.get("code").ok_or_else(|| SignInError::NoCode { site: site.clone() })?;
        let redirect = RedirectUrl::new(self.callback.url()).map_err(AuthError::from)?;
        tokens::redeem(self.record.clone(), code, &self.verifier, &redirect).await.map_err(SignInError::NoToken)
    }
}

/// In the specification's order: the entry's own client, its metadata URL, then a registration.
async fn choose_client(
    account: &Account,
    provider: &mut Provider,
    scopes: &[&str],
    saved: Option<Client>,
) -> Result<(Client, Callback, bool)> {
    let settings = account.settings().await?;
    let secret_in_body = provider.wants_secret_in_body();
    let port = settings.callback_port;
    let by_url =
        if provider.says("client_id_metadata_document_supported") { settings.client_metadata_url } else { None };
    if let Some(id) = settings.client_id.or(by_url) {
        let client = Client { id, secret: settings.client_secret, secret_in_body, registered_port: None };
        return Ok((client, Callback::listen(port.unwrap_or(0)).await?, false));
    }
    if let Some(client) = saved
        && let Some(saved_port) = client.registered_port.filter(|saved| port.is_none_or(|port| port == *saved))
        && let Ok(callback) = Callback::listen(saved_port).await
    {
        return Ok((client, callback, true));
    }
    if provider.metadata.registration_endpoint.is_none() {
        return Err(SignInError::NoRegistration { site: provider.site.clone() });
    }
    let callback = Callback::listen(port.unwrap_or(0)).await?;
    let registered = provider.manager.register_client("Midcall", &callback.url(), scopes).await?;
    let (id, secret) = (registered.client_id, registered.client_secret);
    Ok((Client { id, secret, secret_in_body, registered_port: Some(callback.port) }, callback, false))
}
