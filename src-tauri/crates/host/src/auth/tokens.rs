//! Getting, refreshing and revoking tokens.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderValue, StatusCode};
use oauth2::basic::{BasicClient, BasicErrorResponse, BasicErrorResponseType, BasicTokenResponse};
use oauth2::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse,
    PkceCodeVerifier, RefreshToken, RequestTokenError, Scope, TokenResponse, TokenUrl,
};
use serde_json::{Value, json};
use url::form_urlencoded;

use super::error::blames_resource;
use super::http::send;
use super::store::{Record, Tokens};
use crate::events::now;
use crate::net::Fault;
use crate::text::shorten;

const RENEW_AHEAD: Duration = Duration::from_secs(30);
const REVOCATION_DEADLINE: Duration = Duration::from_secs(10);

type Endpoint = BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;
type Reply = Result<BasicTokenResponse, RequestTokenError<Fault, BasicErrorResponse>>;

#[derive(Debug)]
pub(crate) struct Refusal {
    pub(super) kind: Refused,
    pub(super) cause: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Refused {
    /// The code or the refresh token is no good.
    Grant,
    /// The authorization server does not know the client, or no longer.
    Client,
    Otherwise,
    /// An outage, which says nothing about the sign-in.
    ForNow,
}

/// A service can hold a client to one way of sending its secret, and its metadata does not say which. So the other
/// ways are tried too, and the record keeps the one that worked.
pub(super) async fn redeem(mut record: Record, code: &str, verifier: &str, redirect: &str) -> Result<Record, Refusal> {
    let may_be_the_way = |refusal: &Refusal| matches!(refusal.kind, Refused::Client | Refused::Otherwise);
    let first = match exchange(&record, code, verifier, redirect).await {
        Err(first) if record.client.secret.is_some() && may_be_the_way(&first) => first,
        outcome => return Ok(Record { tokens: Some(outcome?), ..record }),
    };
    for way in [(!record.client.secret_in_body, false), (false, true)] {
        (record.client.secret_in_body, record.client.repeats_id) = way;
        match exchange(&record, code, verifier, redirect).await {
            Ok(tokens) => return Ok(Record { tokens: Some(tokens), ..record }),
            Err(refusal) if may_be_the_way(&refusal) => {}
            Err(_) => break,
        }
    }
    Err(first)
}

fn extra_params<'a>(record: &'a Record, resource: &'a str) -> impl Iterator<Item = (&'static str, &'a str)> {
    let id = if record.client.repeats_id { record.client.id.as_str() } else { "" };
    [("resource", resource), ("client_id", id)].into_iter().filter(|(_, value)| !value.is_empty())
}

async fn exchange(record: &Record, code: &str, verifier: &str, redirect: &str) -> Result<Tokens, Refusal> {
    let endpoint = endpoint(record)?;
    let (code, verifier) = (AuthorizationCode::new(code.to_owned()), PkceCodeVerifier::new(verifier.to_owned()));
    let mut request =
        endpoint.exchange_code(code).set_pkce_verifier(verifier).add_extra_param("redirect_uri", redirect);
    for (name, value) in extra_params(record, &record.resource) {
        request = request.add_extra_param(name, value);
    }
    read(request.request_async(&send_leniently).await, &record.site, &record.requested_scopes)
}

/// Entra may want the scopes again, and may refuse the resource that it took at the sign-in. Neither can widen the
/// grant, so both are tried.
pub(super) async fn refresh(record: &Record, token: &str, scopes: &[String]) -> Result<Tokens, Refusal> {
    let (endpoint, token) = (endpoint(record)?, RefreshToken::new(token.to_owned()));
    let (mut resource, mut named): (&str, &[String]) = (&record.resource, &[]);
    loop {
        let mut request = endpoint.exchange_refresh_token(&token).add_scopes(named.iter().cloned().map(Scope::new));
        for (name, value) in extra_params(record, resource) {
            request = request.add_extra_param(name, value);
        }
        match read(request.request_async(&send_leniently).await, &record.site, scopes) {
            Ok(tokens) => return Ok(Tokens { refresh: tokens.refresh.or(Some(token.into_secret())), ..tokens }),
            Err(refusal) if refusal.kind != Refused::Otherwise => return Err(refusal),
            Err(refusal) if !resource.is_empty() && blames_resource(&refusal.cause) => resource = "",
            Err(_) if named.is_empty() && !record.requested_scopes.is_empty() => named = &record.requested_scopes,
            Err(refusal) => return Err(refusal),
        }
    }
}

fn endpoint(record: &Record) -> Result<Endpoint, Refusal> {
    let url = TokenUrl::new(record.token_endpoint.clone()).map_err(|error| Refusal {
        kind: Refused::Otherwise,
        cause: format!("The token endpoint is no URL: {error}."),
    })?;
    let client = &record.client;
    let style = if client.secret_in_body { AuthType::RequestBody } else { AuthType::BasicAuth };
    let endpoint = BasicClient::new(ClientId::new(client.id.clone())).set_token_uri(url).set_auth_type(style);
    Ok(match &client.secret {
        Some(secret) => endpoint.set_client_secret(ClientSecret::new(secret.clone())),
        None => endpoint,
    })
}

/// Mends the slips that real token endpoints make, all of which oauth2 would reject.
async fn send_leniently(request: HttpRequest) -> Result<HttpResponse, Fault> {
    let mut reply = send(request).await?;
    let status = reply.status();
    if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
        return Err(Fault::Other(format!("The sign-in service answered HTTP {status}.")));
    }
    let Ok(Value::Object(mut body)) = serde_json::from_slice(reply.body()) else {
        return Err(Fault::Other(format!("The sign-in service answered HTTP {status}, and not in JSON.")));
    };
    // Slack puts the token of a person one level down.
    if let (None, Some(Value::Object(own))) = (body.get("access_token"), body.get("authed_user")) {
        body = own.clone();
    }
    body.retain(|_, value| !value.is_null() && value != "");
    if body.contains_key("access_token") {
        *reply.status_mut() = StatusCode::OK;
        body.entry("token_type").or_insert(json!("Bearer"));
        if let Some(Value::Array(scopes)) = body.get("scope") {
            body["scope"] = json!(scopes.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "));
        }
        let seconds =
            body.shift_remove("expires_in").and_then(|value| value.as_f64().or_else(|| value.as_str()?.parse().ok()));
        body.extend(
            seconds.filter(|seconds| *seconds >= 1.0).map(|seconds| ("expires_in".into(), json!(seconds as u32))),
        );
    } else {
        *reply.status_mut() = StatusCode::BAD_REQUEST;
    }
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    *reply.body_mut() = Value::Object(body).to_string().into_bytes();
    Ok(reply)
}

/// A reply that names no scopes grants `expected_scopes`.
fn read(reply: Reply, site: &str, expected_scopes: &[String]) -> Result<Tokens, Refusal> {
    let reply = reply.map_err(|error| refusal(error, site))?;
    let access = reply.access_token().secret().clone();
    if HeaderValue::try_from(&access).is_err() {
        return Err(Refusal { kind: Refused::Otherwise, cause: format!("{site} gave a token that cannot be sent.") });
    }
    let usable_for = reply.expires_in().map(|lifetime| lifetime - RENEW_AHEAD.min(lifetime / 10));
    // GitHub and Slack put commas between them.
    let named =
        reply.scopes().map(|scopes| scopes.iter().flat_map(|scope| scope.split(',')).map(str::to_owned).collect());
    Ok(Tokens {
        access,
        refresh: reply.refresh_token().map(|token| token.secret().clone()),
        renew_at: usable_for.map(|time| now() + time.as_millis() as u64),
        scopes: named.unwrap_or_else(|| expected_scopes.to_vec()),
    })
}

fn refusal(error: RequestTokenError<Fault, BasicErrorResponse>, site: &str) -> Refusal {
    let (kind, cause) = match error {
        RequestTokenError::ServerResponse(said) => {
            let kind = match said.error() {
                BasicErrorResponseType::InvalidGrant => Refused::Grant,
                BasicErrorResponseType::InvalidClient | BasicErrorResponseType::UnauthorizedClient => Refused::Client,
                other if matches!(other.as_ref(), "temporarily_unavailable" | "server_error") => Refused::ForNow,
                _ => Refused::Otherwise,
            };
            (kind, format!("{site} gave no token: {}.", shorten(said.to_string().trim_end_matches('.'), 300)))
        }
        RequestTokenError::Request(fault) => (Refused::ForNow, fault.to_string()),
        // The parser's own message can quote the reply, and with it a token.
        _ => (Refused::Otherwise, format!("{site} sent a reply that holds no token.")),
    };
    Refusal { kind, cause }
}

/// RFC 7009, by hand because oauth2 refuses a loopback endpoint. A service that offers none is no failure.
pub(super) async fn revoke(record: &Record) -> Result<(), Fault> {
    let (Some(endpoint), Some(tokens)) = (&record.revocation_endpoint, &record.tokens) else { return Ok(()) };
    let post = async |token: &str, kind: &str| {
        let request = revocation(record, endpoint, token, kind).map_err(|error| Fault::Other(format!("{error}.")))?;
        let reply = tokio::time::timeout(REVOCATION_DEADLINE, send(request)).await;
        let reply = reply.map_err(|_| Fault::Other(format!("{} did not answer.", record.site)))?;
        let status = reply?.status();
        if status.is_success() { Ok(()) } else { Err(Fault::Other(format!("{} answered HTTP {status}.", record.site))) }
    };
    let Some(refresh) = &tokens.refresh else { return post(&tokens.access, "access_token").await };
    post(refresh, "refresh_token").await?;
    // Many services cannot revoke an access token, and say so with an error.
    let _ = post(&tokens.access, "access_token").await;
    Ok(())
}

fn revocation(record: &Record, endpoint: &str, token: &str, kind: &str) -> http::Result<HttpRequest> {
    let client = &record.client;
    let mut request = http::Request::post(endpoint).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
    let mut form = form_urlencoded::Serializer::new(String::new());
    form.append_pair("token", token).append_pair("token_type_hint", kind);
    match &client.secret {
        Some(secret) if !client.secret_in_body => {
            let [id, secret] =
                [&client.id, secret].map(|part| form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>());
            request =
                request.header(AUTHORIZATION, format!("Basic {}", BASE64_STANDARD.encode(format!("{id}:{secret}"))));
        }
        secret => {
            form.append_pair("client_id", &client.id)
                .extend_pairs(secret.iter().map(|secret| ("client_secret", secret)));
        }
    }
    request.body(form.finish().into_bytes())
}
