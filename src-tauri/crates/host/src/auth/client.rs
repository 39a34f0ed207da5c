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
        let client = Client { id: id.clone(), secret, secret_in_body, ..Client::default() };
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
        repeats_id: false,
    };
    Ok(Chosen { client, callback, is_reused: false })
}

/// A client with no secret comes first, also where the metadata does not list that: the Python SDK's does not. Some
/// providers need the scopes here, and others refuse them: all, or only the one that Midcall added.
async fn register(provider: &Provider, endpoint: &Url, redirect_uri: &str, wish: &mut Wish) -> Result<Value> {
    let with_secret = ["client_secret_post", "client_secret_basic"].into_iter().find(|method| provider.takes(method));
    let methods = ["none"].into_iter().chain(with_secret.filter(|_| !provider.takes("none")));
    let mut narrowed = wish.clone();
    let mut wishes = vec![Some(wish.clone()).filter(|wish| !wish.scopes.is_empty())];
    if narrowed.drop_offline_scope() {
        wishes.push(Some(narrowed));
    }
    if !wish.scopes.is_empty() {
        wishes.push(None);
    }
    let tries: Vec<_> = methods.flat_map(|method| wishes.iter().map(move |named| (method, named.clone()))).collect();
    let mut first = None;
    for (method, named) in tries {
        let mut request = json!({
            "client_name": "Midcall",
            "application_type": "native",
            "redirect_uris": [redirect_uri],
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": method,
        });
        if let Some(named) = &named {
            request["scope"] = json!(named.scopes.join(" "));
        }
        let reply = provider.reach.post(endpoint, &request).await?;
        let (status, body) = (reply.status(), serde_json::from_slice::<Value>(reply.body()).unwrap_or_default());
        if status.is_success() && body["client_id"].is_string() {
            if let Some(named) = named {
                *wish = named;
            }
            return Ok(body);
        }
        if status.is_server_error() || status.as_u16() == 429 {
            return Err(SignInError::Outage { origin: endpoint.origin().ascii_serialization(), status });
        }
        let said = body["error_description"].as_str().or(body["error"].as_str());
        first.get_or_insert(said.map_or_else(|| format!("HTTP {status}"), |it| shorten(it.trim_end_matches('.'), 300)));
    }
    Err(SignInError::RegistrationRefused { site: provider.site.clone(), detail: first.unwrap_or_default() })
}
