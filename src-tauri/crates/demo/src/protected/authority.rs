//! A small OAuth 2.1 authorization server: metadata, registration, a consent page, tokens and revocation.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Form, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::grants::{Client, Grants, Wish};
use super::{Keeper, READ, WRITE};
use crate::calendar::{escape, page};

const SCOPES: [(&str, &str); 2] = [(READ, "See your events"), (WRITE, "Add events")];

type Shared = State<Arc<Authority>>;

#[derive(Deserialize)]
#[serde(transparent)]
struct Params(HashMap<String, String>);

impl Params {
    fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }
}

pub(super) struct Authority {
    pub(super) issuer: String,
    pub(super) grants: Mutex<Grants>,
    keeper: Option<Keeper>,
}

impl Authority {
    pub(super) fn new(issuer: String, keeper: Option<Keeper>) -> Self {
        let kept = keeper.as_ref().and_then(|keeper| serde_json::from_str(&keeper.kept).ok());
        Self { issuer, grants: Mutex::new(kept.unwrap_or_default()), keeper }
    }

    fn keep(&self, grants: &Grants) {
        if let Some(keeper) = &self.keeper {
            (keeper.keep)(&json!(grants).to_string());
        }
    }

    pub(super) fn routes(self: Arc<Self>) -> Router {
        let issuer = &self.issuer;
        let resource =
            json!({ "resource": self.resource(), "authorization_servers": [issuer], "scopes_supported": [READ] });
        let metadata = json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"),
            "registration_endpoint": format!("{issuer}/register"),
            "revocation_endpoint": format!("{issuer}/revoke"),
            "scopes_supported": [READ, WRITE],
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none"],
            "authorization_response_iss_parameter_supported": true,
        });
        Router::new()
            .route("/.well-known/oauth-protected-resource/mcp", get(Json(resource)))
            .route("/.well-known/oauth-authorization-server", get(Json(metadata)))
            .route("/register", post(register))
            .route("/authorize", get(ask).post(decide))
            .route("/token", post(token))
            .route("/revoke", post(revoke))
            .with_state(self)
    }

    fn resource(&self) -> String {
        format!("{}/mcp", self.issuer)
    }

    fn send_back(&self, wish: &Wish, name: &str, value: &str) -> Response {
        let state = wish.state.as_deref().map(|state| ("state", state));
        match Url::parse_with_params(&wish.redirect, [(name, value), ("iss", &self.issuer)].into_iter().chain(state)) {
            Ok(url) => Redirect::to(url.as_str()).into_response(),
            Err(_) => unknown_request(),
        }
    }
}

async fn register(State(authority): Shared, Json(asked): Json<Value>) -> Response {
    let redirects: Vec<String> = serde_json::from_value(asked["redirect_uris"].clone()).unwrap_or_default();
    let is_loopback = |url: Url| url.scheme() == "http" && matches!(url.host_str(), Some("127.0.0.1" | "localhost"));
    if redirects.is_empty() || !redirects.iter().all(|redirect| Url::parse(redirect).is_ok_and(is_loopback)) {
        return refuse("invalid_redirect_uri");
    }
    let name = asked["client_name"].as_str().unwrap_or("An app").to_owned();
    let mut reply = json!({ "client_name": name, "redirect_uris": redirects, "token_endpoint_auth_method": "none" });
    reply["client_id"] = authority.grants.lock().clients.add(Client { name, redirects }).into();
    (StatusCode::CREATED, Json(reply)).into_response()
}

async fn ask(State(authority): Shared, Query(query): Query<Params>) -> Response {
    let [client_id, redirect, challenge, scope] =
        ["client_id", "redirect_uri", "code_challenge", "scope"].map(|name| query.get(name).to_owned());
    let mut grants = authority.grants.lock();
    let Some(client) = grants.clients.get(&client_id).filter(|client| client.redirects.contains(&redirect)).cloned()
    else {
        return unknown_request();
    };
    let scope = if scope.is_empty() { READ.to_owned() } else { scope };
    let wish = Wish { client_id, redirect, state: query.0.get("state").cloned(), challenge, scope };
    let meaning = |scope: &str| SCOPES.iter().find(|(name, _)| *name == scope).map(|(_, meaning)| *meaning);
    let Some(meanings) = wish.scope.split(' ').map(meaning).collect::<Option<Vec<_>>>() else {
        return authority.send_back(&wish, "error", "invalid_scope");
    };
    if query.get("response_type") != "code" || query.get("code_challenge_method") != "S256" || wish.challenge.is_empty()
    {
        return authority.send_back(&wish, "error", "invalid_request");
    }
    if query.get("resource") != authority.resource() {
        return authority.send_back(&wish, "error", "invalid_target");
    }
    let body = format!(
        r#"<p><bdi>{}</bdi>, on this computer, would like to:</p><p class="event">{}</p>
           <form method="post"><input type="hidden" name="request" value="{}">
           <button name="decision" value="deny">Deny</button>
           <button name="decision" value="allow" class="primary">Allow</button></form>"#,
        escape(&client.name),
        meanings.join("<br>"),
        grants.awaiting_consent.add(wish),
    );
    page(StatusCode::OK, "Sign in to Demo Calendar", &body)
}

async fn decide(State(authority): Shared, Form(form): Form<Params>) -> Response {
    let mut grants = authority.grants.lock();
    match grants.awaiting_consent.take(form.get("request")) {
        Some(wish) if form.get("decision") == "allow" => {
            authority.send_back(&wish, "code", &grants.codes.add(wish.clone()))
        }
        Some(wish) => authority.send_back(&wish, "error", "access_denied"),
        None => unknown_request(),
    }
}

async fn token(State(authority): Shared, Form(form): Form<Params>) -> Response {
    let (mut grants, client) = (authority.grants.lock(), form.get("client_id"));
    let issued = match form.get("grant_type") {
        _ if grants.clients.get(client).is_none() => return refuse("invalid_client"),
        _ if form.get("resource") != authority.resource() => return refuse("invalid_target"),
        "authorization_code" => {
            grants.redeem(client, form.get("code"), form.get("code_verifier"), form.get("redirect_uri"))
        }
        "refresh_token" => grants.refresh(client, form.get("refresh_token")),
        _ => return refuse("unsupported_grant_type"),
    };
    authority.keep(&grants);
    issued.map_or_else(
        || refuse("invalid_grant"),
        |reply| ([(header::CACHE_CONTROL, "no-store")], Json(reply)).into_response(),
    )
}

async fn revoke(State(authority): Shared, Form(form): Form<Params>) {
    let mut grants = authority.grants.lock();
    grants.revoke(form.get("token"));
    authority.keep(&grants);
}

fn refuse(error: &str) -> Response {
    (StatusCode::BAD_REQUEST, Json(json!({ "error": error }))).into_response()
}

fn unknown_request() -> Response {
    page(StatusCode::BAD_REQUEST, "This sign-in has expired", "<p>Go back to the app and sign in again.</p>")
}
