//! Requests to an authorization server. They carry none of the entry's headers.

use std::net::SocketAddr;
use std::time::Duration;

use http::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use oauth2::{HttpRequest, HttpResponse};
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, RequestBuilder, Response};
use rmcp::transport::OAuthAddressPolicy;
use serde_json::Value;
use url::Url;

use super::SignInError;
use super::error::Result;
use crate::net::{Fault, body_up_to, client_for, header, is_loopback, retry_after};
use crate::text::shorten;

const DEADLINE: Duration = Duration::from_secs(30);
/// Every call to the server waits for a refresh.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const LARGEST_REPLY: usize = 1024 * 1024;
const MOST_REDIRECTS: usize = 5;

fn client(url: &Url) -> ClientBuilder {
    client_for(url).redirect(Policy::none()).timeout(DEADLINE)
}

fn explain(url: &Url, error: reqwest::Error) -> Fault {
    match Fault::from(error) {
        Fault::ReplyLost => Fault::Other(format!("{} did not answer.", url.origin().ascii_serialization())),
        fault => fault,
    }
}

pub(super) async fn read(response: Response) -> std::result::Result<HttpResponse, Fault> {
    let (url, mut reply) = (response.url().clone(), HttpResponse::default());
    (*reply.status_mut(), *reply.headers_mut()) = (response.status(), response.headers().clone());
    let body = body_up_to(LARGEST_REPLY, response).await.map_err(|error| explain(&url, error))?;
    let origin = url.origin().ascii_serialization();
    *reply.body_mut() = body.ok_or_else(|| Fault::Other(format!("{origin} sent a reply over the limit of 1 MiB.")))?;
    Ok(reply)
}

/// To an endpoint that [`Reach`] has let pass. It follows no redirect.
pub(super) async fn send(request: HttpRequest) -> std::result::Result<HttpResponse, Fault> {
    let mut response = send_once(request.clone()).await?;
    if let Some(wait) = retry_after(&response).filter(|wait| *wait <= LONGEST_WAIT) {
        tokio::time::sleep(wait).await;
        response = send_once(request).await?;
    }
    read(response).await
}

async fn send_once(request: HttpRequest) -> std::result::Result<Response, Fault> {
    let request = reqwest::Request::try_from(request)?;
    let url = request.url().clone();
    client(&url).build()?.execute(request).await.map_err(|error| explain(&url, error))
}

/// Where one server may send Midcall. A server on the internet may not point at the local network. One that is on
/// that network may.
pub(super) struct Reach {
    pub(super) server: Url,
    policy: OAuthAddressPolicy,
}

async fn resolve(url: &Url) -> Vec<SocketAddr> {
    let url = url.clone();
    let addresses = tokio::task::spawn_blocking(move || url.socket_addrs(|| None)).await;
    addresses.ok().and_then(std::io::Result::ok).unwrap_or_default()
}

impl Reach {
    pub(super) async fn of(server: &Url) -> Self {
        let (policy, addresses) = (OAuthAddressPolicy::new(server), resolve(server).await);
        let is_private = |address: &SocketAddr| !policy.allows_resolved_ip(address.ip());
        let is_local = is_loopback(server) || !addresses.is_empty() && addresses.iter().all(is_private);
        Self { server: server.clone(), policy: if is_local { policy.allowing_private_addresses() } else { policy } }
    }

    pub(super) fn endpoint(&self, endpoint: &str) -> Result<Url> {
        let is_here = |url: &Url| is_loopback(url) && is_loopback(&self.server);
        let is_safe = |url: &Url| url.scheme() == "https" || url.scheme() == "http" && is_here(url);
        let url =
            Url::parse(endpoint).ok().filter(is_safe).ok_or_else(|| SignInError::NotHttps(shorten(endpoint, 200)))?;
        let is_allowed = self.policy.allows_url(&url) && !is_loopback(&url);
        if is_allowed || is_here(&url) { Ok(url) } else { Err(private(&url)) }
    }

    /// It connects only to the addresses that were checked, so a name that changes its address gains nothing.
    async fn client(&self, url: &Url) -> Result<Client> {
        let mut builder = client(url);
        if url.origin() != self.server.origin() {
            self.endpoint(url.as_str())?;
            if let Some(name) = url.domain().filter(|_| !is_loopback(url)) {
                let mut addresses = resolve(url).await;
                let resolved = addresses.len();
                addresses.retain(|address| self.policy.allows_resolved_ip(address.ip()));
                if addresses.is_empty() && resolved > 0 {
                    return Err(private(url));
                }
                // With none at all, only a proxy can get there.
                builder = builder.resolve_to_addrs(name, &addresses);
            }
        }
        Ok(builder.build().map_err(Fault::from)?)
    }

    async fn send(&self, url: &Url, request: impl FnOnce(&Client) -> RequestBuilder) -> Result<Response> {
        let request = request(&self.client(url).await?).header(ACCEPT, "application/json");
        Ok(request.send().await.map_err(|error| explain(url, error))?)
    }

    /// The body is left unread, since a server's own URL may answer with a stream that never ends.
    pub(super) async fn get(&self, url: &Url) -> Result<Response> {
        let mut url = url.clone();
        let mut response = self.send(&url, |client| client.get(url.clone())).await?;
        for _ in 0..MOST_REDIRECTS {
            let next = header(&response, LOCATION).filter(|_| response.status().is_redirection());
            let Some(next) = next.and_then(|next| url.join(next).ok()) else { break };
            url = next;
            response = self.send(&url, |client| client.get(url.clone())).await?;
        }
        Ok(response)
    }

    pub(super) async fn post(&self, url: &Url, body: &Value) -> Result<HttpResponse> {
        let post = |client: &Client, url: &Url| {
            client.post(url.clone()).header(CONTENT_TYPE, "application/json").body(body.to_string())
        };
        let mut response = self.send(url, |client| post(client, url)).await?;
        let next = header(&response, LOCATION).filter(|_| matches!(response.status().as_u16(), 307 | 308));
        if let Some(next) = next.and_then(|next| url.join(next).ok()) {
            response = self.send(&next, |client| post(client, &next)).await?;
        }
        Ok(read(response).await?)
    }
}

fn private(url: &Url) -> SignInError {
    SignInError::PrivateAddress(url.origin().ascii_serialization())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_server_on_this_computer_may_sign_in_over_plain_http_or_on_this_computer() {
        let allows = |endpoint: &str, server: &str| {
            let server = Url::parse(server).unwrap();
            Reach { policy: OAuthAddressPolicy::new(&server), server }.endpoint(endpoint).is_ok()
        };
        assert!(allows("https://id.example/authorize", "https://mcp.example"));
        assert!(allows("http://localhost:9/authorize", "http://127.0.0.1:8"));
        assert!(allows("https://10.0.0.9/authorize", "https://10.0.0.4"));
        assert!(!allows("http://localhost:9/authorize", "https://mcp.example"));
        assert!(!allows("https://localhost:9/authorize", "https://mcp.example"));
        assert!(!allows("https://10.0.0.9/authorize", "https://mcp.example"));
        assert!(!allows("http://id.example/authorize", "http://127.0.0.1:8"));
        assert!(!allows("file:///authorize", "http://127.0.0.1:8"));
    }
}
