//! The second demo server: a calendar behind sign-in, with an authorization server of its own on the same port.

mod authority;
mod events;
mod grants;

use std::io;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use tokio::net::TcpListener;

use self::authority::Authority;
use self::events::{ADD_EVENT, Events};
use crate::calendar::same_origin;

const READ: &str = "calendar:read";
const WRITE: &str = "calendar:write";
const LARGEST_REQUEST: usize = 1024 * 1024;

/// Carries the sign-ins from one run to the next. The text holds digests of the tokens, and never a token.
pub struct Keeper {
    /// What the last run gave to `keep`.
    pub kept: String,
    pub keep: Keep,
}

type Keep = Box<dyn Fn(&str) + Send + Sync>;

/// Serves Streamable HTTP at `/mcp` to those who have signed in. `listener` must be on a loopback address, since
/// anyone who can reach the consent page can press Allow.
pub async fn serve_with_sign_in(listener: TcpListener, keeper: Option<Keeper>) -> io::Result<()> {
    let address = listener.local_addr()?;
    let authority = Arc::new(Authority::new(format!("http://{address}"), keeper));
    let routes = crate::mcp_route(address, Events::default())?
        .route_layer(middleware::from_fn_with_state(authority.clone(), require_token))
        .merge(authority.routes())
        .layer(middleware::from_fn_with_state(address, same_origin));
    axum::serve(listener, routes).await
}

/// Reading needs one scope and adding another, so that the demo shows a step-up too.
async fn require_token(State(authority): State<Arc<Authority>>, request: Request, next: Next) -> Response {
    let challenge = |status: StatusCode, error: &str, scope: &str| {
        let metadata = format!("{}/.well-known/oauth-protected-resource/mcp", authority.issuer);
        let challenge = format!(r#"Bearer error="{error}", scope="{scope}", resource_metadata="{metadata}""#);
        (status, [(header::WWW_AUTHENTICATE, challenge)]).into_response()
    };
    let (head, body) = request.into_parts();
    let token = head.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let Some(granted) = token.and_then(|token| authority.grants.lock().scope_of(token)) else {
        return challenge(StatusCode::UNAUTHORIZED, "invalid_token", READ);
    };
    let Ok(body) = axum::body::to_bytes(body, LARGEST_REQUEST).await else {
        return StatusCode::PAYLOAD_TOO_LARGE.into_response();
    };
    let message: Value = serde_json::from_slice(&body).unwrap_or_default();
    let needed = if message["params"]["name"] == ADD_EVENT { WRITE } else { READ };
    if !granted.split(' ').any(|scope| scope == needed) {
        return challenge(StatusCode::FORBIDDEN, "insufficient_scope", needed);
    }
    next.run(Request::from_parts(head, Body::from(body))).await
}
