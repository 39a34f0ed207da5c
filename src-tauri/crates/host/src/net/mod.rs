//! HTTP as every part of Midcall speaks it. Nothing here knows MCP's messages, or which server is meant.

mod challenge;
mod cookies;
mod fault;

use std::time::Duration;

use chrono::{DateTime, Utc};
use http::header::{AsHeaderName, HeaderMap, RETRY_AFTER};
pub(crate) use midcall_form::is_loopback;
use reqwest::{ClientBuilder, Response};
use url::Url;

pub(crate) use self::challenge::Challenge;
pub(crate) use self::cookies::Cookies;
pub use self::fault::Fault;

const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

pub fn client_for(url: &Url) -> ClientBuilder {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but needs no C toolchain beyond cc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("Midcall/", env!("CARGO_PKG_VERSION")))
        // The chat's library turns HTTP/2 on for all. What a broken connection proves is worked out for HTTP/1.
        .http1_only()
        // Servers drop idle connections after as little as 5 s, and a POST that meets the drop cannot be repeated.
        .pool_idle_timeout(Duration::from_secs(4))
        .connect_timeout(Duration::from_secs(15));
    if is_loopback(url) {
        builder = builder.no_proxy();
        if url.scheme() == "http" {
            builder = builder.tls_certs_only([]);
        }
    }
    builder
}

pub(crate) fn header(response: &Response, name: impl AsHeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// The `Retry-After` of a reply that says that the server is too busy, or down for a while.
pub(crate) fn retry_after(response: &Response) -> Option<Duration> {
    if matches!(response.status().as_u16(), 429 | 503) { wait_in(response.headers()) } else { None }
}

/// How long `Retry-After` asks to wait.
pub fn wait_in(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let seconds = match DateTime::parse_from_rfc2822(text) {
        Ok(moment) => (moment.to_utc() - Utc::now()).as_seconds_f64().max(0.0),
        Err(_) => text.parse().ok()?,
    };
    Some(Duration::try_from_secs_f64(seconds.ceil()).ok()?.min(LONGEST_RETRY_AFTER))
}

/// `None` as soon as the body, once decompressed, is over `limit` bytes.
pub async fn body_up_to(limit: usize, mut response: Response) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}
