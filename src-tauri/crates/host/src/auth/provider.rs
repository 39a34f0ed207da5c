//! The authorization server of one MCP server: found through rmcp, then checked for what rmcp lets pass.

use std::sync::Arc;

use rmcp::transport::auth::AuthorizationMetadata;
use rmcp::transport::{AuthError, AuthorizationManager, InMemoryStateStore, OAuthAddressPolicy};
use url::Url;

use super::SignInError;
use super::http::Direct;
use crate::net::is_loopback;
use crate::text::shorten;

pub(super) struct Provider {
    pub(super) manager: AuthorizationManager,
    /// Where the manager leaves each PKCE verifier.
    pub(super) states: InMemoryStateStore,
    pub(super) metadata: AuthorizationMetadata,
    pub(super) issuer: String,
    pub(super) site: String,
}

impl Provider {
    /// `None` when the server publishes nothing about signing in.
    pub(super) async fn find(server: &Url, challenge: Option<&str>) -> Result<Option<Self>, SignInError> {
        let mut manager = manager(server).await?;
        let found = manager.resolve_metadata_from_challenge(challenge).await?;
        if !found.source.is_discovered() {
            return Ok(None);
        }
        let (metadata, states) = (found.metadata, InMemoryStateStore::new());
        manager.set_metadata(metadata.clone());
        manager.set_state_store(states.clone());
        let page = safe(&metadata.authorization_endpoint, server)?;
        let site = page.host_str().unwrap_or_default().to_owned();
        let provider = Self { manager, states, issuer: metadata.issuer.clone().unwrap_or_default(), metadata, site };

        let Self { metadata, site, .. } = &provider;
        let others = [Some(&*metadata.token_endpoint), metadata.registration_endpoint.as_deref()];
        for endpoint in others.into_iter().chain([provider.revocation_endpoint()]).flatten() {
            safe(endpoint, server)?;
        }
        if !metadata.code_challenge_methods_supported.iter().flatten().any(|method| method == "S256") {
            return Err(SignInError::NoPkce { site: site.clone() });
        }
        Ok(Some(provider))
    }

    pub(super) fn revocation_endpoint(&self) -> Option<&str> {
        self.metadata.additional_fields.get("revocation_endpoint")?.as_str()
    }

    pub(super) fn says(&self, flag: &str) -> bool {
        self.metadata.additional_fields.get(flag).is_some_and(|value| value == true)
    }

    /// HTTP Basic is OAuth's default for a client's secret.
    pub(super) fn wants_secret_in_body(&self) -> bool {
        let methods = self.metadata.additional_fields.get("token_endpoint_auth_methods_supported");
        let takes =
            |method: &str| methods.and_then(|all| all.as_array()).is_some_and(|all| all.contains(&method.into()));
        takes("client_secret_post") && !takes("client_secret_basic")
    }
}

/// A server on the internet may not point Midcall at the local network. One that is on that network may.
async fn manager(server: &Url) -> Result<AuthorizationManager, AuthError> {
    if is_loopback(server) {
        return AuthorizationManager::new_with_oauth_http_client(server.clone(), Arc::new(Direct)).await;
    }
    let url = server.clone();
    let addresses = tokio::task::spawn_blocking(move || url.socket_addrs(|| None)).await;
    let public = OAuthAddressPolicy::new(&Url::parse("https://example.com")?);
    let addresses = addresses.ok().and_then(Result::ok).unwrap_or_default();
    if !addresses.is_empty() && addresses.iter().all(|address| !public.allows_resolved_ip(address.ip())) {
        AuthorizationManager::new_allowing_private_addresses(server.clone()).await
    } else {
        AuthorizationManager::new(server.clone()).await
    }
}

fn safe(endpoint: &str, server: &Url) -> Result<Url, SignInError> {
    let is_safe =
        |url: &Url| url.scheme() == "https" || url.scheme() == "http" && is_loopback(url) && is_loopback(server);
    Url::parse(endpoint).ok().filter(is_safe).ok_or_else(|| SignInError::NotHttps(shorten(endpoint, 200)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_server_on_this_computer_may_sign_in_over_plain_http() {
        let allows = |endpoint: &str, server: &str| safe(endpoint, &Url::parse(server).unwrap()).is_ok();
        assert!(allows("https://id.example/authorize", "https://mcp.example"));
        assert!(allows("http://localhost:9/authorize", "http://127.0.0.1:8"));
        assert!(!allows("http://localhost:9/authorize", "https://mcp.example"));
        assert!(!allows("http://id.example/authorize", "http://127.0.0.1:8"));
        assert!(!allows("file:///authorize", "http://127.0.0.1:8"));
    }
}
