//! The client that Midcall signs in as, and where the browser comes back to.

use serde_json::{Value, json};
use url::Url;

use super::SignInError;
use super::callback::Callback;
use super::error::Result;
use super::provider::Provider;
use super::store::Client;
use super::wish::Wish;
use crate::config::OAuth;
use crate::text::shorten;

pub(super) struct Chosen {
    pub(super) client: Client,
    pub(super) callback: Callback,
    /// It was registered in an earlier sign-in, and the authorization server may have forgotten it since.
    pub(super) is_reused: bool,
}

/// In the specification's order: the entry's own client, its metadata URL, then a registration. `saved` is a client
/// that Midcall registered with this very provider.
pub(super) async fn choose(
    provider: &Provider,
    settings: &OAuth,
    wish: &mut Wish,
    saved: Option<Client>,
) -> Result<Chosen> {
    let (uri, port) = (settings.redirect_uri.as_deref(), settings.callback_port);
    let by_url =
        settings.client_metadata_url.as_ref().filter(|_| provider.says("client_id_metadata_document_supported"));
    if let Some(id) = settings.client_id.as_ref().or(by_url) {
        let (secret, secret_in_body) = (settings.client_secret.clone(), provider.wants_secret_in_body());
        let client = Client { id: id.clone(), secret, secret_in_body, registered_port: None, registered_uri: None };
        return Ok(Chosen { client, callback: Callback::listen(uri, port).await?, is_reused: false });
    }
    if let Some(client) = saved.filter(|saved| saved.registered_uri == settings.redirect_uri)
        && let Some(saved_port) = client.registered_port.filter(|saved| port.is_none_or(|port| port == *saved))
        && let Ok(callback) = Callback::listen(uri, Some(saved_port)).await
    {
        return Ok(Chosen { client, callback, is_reused: true });
    }
    let site = provider.site.clone();
    let endpoint = provider.registration_endpoint.as_ref().ok_or(SignInError::NoRegistration { site })?;
    let callback = Callback::listen(uri, port).await?;
    let reply = register(provider, endpoint, &callback.uri, wish).await?;
    let method = reply["token_endpoint_auth_method"].as_str().unwrap_or_default();
    let client = Client {
        id: reply["client_id"].as_str().unwrap_or_default().to_owned(),
        secret: reply["client_secret"].as_str().filter(|secret| !secret.is_empty()).map(str::to_owned),
        secret_in_body: method == "client_secret_post"
            || method != "client_secret_basic" && provider.wants_secret_in_body(),
        registered_port: Some(callback.port),
        registered_uri: settings.redirect_uri.clone(),
    };
    Ok(Chosen { client, callback, is_reused: false })
}

/// Some providers need the scopes here, and others refuse them: all, or only the one that Midcall added.
async fn register(provider: &Provider, endpoint: &Url, redirect_uri: &str, wish: &mut Wish) -> Result<Value> {
    let methods = ["none", "client_secret_basic", "client_secret_post"];
    let mut request = json!({
        "client_name": "Midcall",
        "application_type": "native",
        "redirect_uris": [redirect_uri],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": methods.into_iter().find(|method| provider.takes(method)).unwrap_or("none"),
    });
    let mut narrowed = wish.clone();
    let mut names_scopes = !wish.scopes.is_empty();
    loop {
        if names_scopes {
            request["scope"] = json!(narrowed.scopes.join(" "));
        }
        let reply = provider.reach.post(endpoint, &request).await?;
        let (status, text) = (reply.status(), String::from_utf8_lossy(reply.body()));
        let body: Value = serde_json::from_str(&text).unwrap_or_default();
        if status.is_success() && body["client_id"].is_string() {
            if names_scopes {
                *wish = narrowed;
            }
            return Ok(body);
        }
        if status.is_server_error() || status.as_u16() == 429 {
            return Err(SignInError::Outage { origin: endpoint.origin().ascii_serialization(), status });
        }
        if !names_scopes || !text.to_lowercase().contains("scope") {
            let said = body["error_description"].as_str().or(body["error"].as_str());
            let detail = said.map_or_else(|| format!("HTTP {status}"), |said| shorten(said.trim_end_matches('.'), 300));
            return Err(SignInError::RegistrationRefused { site: provider.site.clone(), detail });
        }
        names_scopes = narrowed.drop_offline_scope();
        request.as_object_mut().into_iter().for_each(|request| drop(request.shift_remove("scope")));
    }
}
