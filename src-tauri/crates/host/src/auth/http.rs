//! Requests to an authorization server. They carry none of the entry's headers, and follow no redirect.

use std::time::Duration;

use oauth2::{HttpRequest, HttpResponse};
use reqwest::redirect::Policy;
use rmcp::transport::{OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRequest};

use crate::net::{Fault, body_up_to, client_for};

const DEADLINE: Duration = Duration::from_secs(30);
const LARGEST_REPLY: usize = 1024 * 1024;

pub(super) async fn send(request: HttpRequest) -> Result<HttpResponse, Fault> {
    let request = reqwest::Request::try_from(request)?;
    let origin = request.url().origin().ascii_serialization();
    let explain = |error: reqwest::Error| match Fault::from(error) {
        Fault::ReplyLost => Fault::Other(format!("{origin} did not answer.")),
        fault => fault,
    };
    let client = client_for(request.url()).redirect(Policy::none()).timeout(DEADLINE).build()?;
    let response = client.execute(request).await.map_err(explain)?;
    let mut reply = HttpResponse::default();
    (*reply.status_mut(), *reply.headers_mut()) = (response.status(), response.headers().clone());
    let body = body_up_to(LARGEST_REPLY, response).await.map_err(explain)?;
    *reply.body_mut() = body.ok_or_else(|| Fault::Other(format!("{origin} sent a reply over the limit of 1 MiB.")))?;
    Ok(reply)
}

/// For a server on this computer. rmcp's own client would send loopback requests to the system's proxy.
pub(super) struct Direct;

impl OAuthHttpClient for Direct {
    fn execute(&self, request: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async { Ok(send(request.request).await?) })
    }
}
