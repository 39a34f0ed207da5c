//! HTTP as every part of Midcall speaks it. Nothing here knows MCP's messages, or which server is meant.

mod challenge;
mod fault;

use std::time::Duration;

pub(crate) use midcall_form::is_loopback;
use reqwest::{ClientBuilder, Response};
use url::Url;

pub(crate) use self::challenge::Challenge;
pub(crate) use self::fault::Fault;

pub(crate) fn client_for(url: &Url) -> ClientBuilder {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but needs no C toolchain beyond cc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("Midcall/", env!("CARGO_PKG_VERSION")))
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

/// `None` as soon as the body is over `limit` bytes.
pub(crate) async fn body_up_to(limit: usize, mut response: Response) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}
