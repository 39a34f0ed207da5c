//! Turns the domains that a page declares into its content security policy.

use std::collections::BTreeSet;

use midcall_form::{is_loopback, visible};
use serde_json::Value;
use url::{Host, Url};

use crate::api::AppDomain;
use crate::text::shorten;
use crate::{ErrorCode, HostError, Result};

const MOST_DOMAINS: usize = 50;
const LONGEST_DOMAIN: usize = 300;
const LONGEST_QUOTE: usize = 80;

/// A page's `_meta.ui.csp`. Each source in it was written by [`source`], so it is one word of a policy.
#[derive(Clone, Default)]
pub(super) struct Domains {
    connect: BTreeSet<String>,
    resource: BTreeSet<String>,
    base_uri: BTreeSet<String>,
    pub(super) left_out: Vec<String>,
}

impl Domains {
    pub(super) fn read(csp: &Value) -> Result<Self> {
        let declared = |key: &str| csp[key].as_array().map_or(&[][..], Vec::as_slice);
        let lists = ["connectDomains", "resourceDomains", "baseUriDomains", "frameDomains"].map(declared);
        if lists.iter().any(|list| list.len() > MOST_DOMAINS) {
            let refusal = format!("Its page has a list of more than {MOST_DOMAINS} domains.");
            return Err(HostError::new(ErrorCode::Invalid, refusal));
        }
        let quoted = |entry: &Value| {
            let text = entry.as_str().map_or_else(|| entry.to_string(), str::to_owned);
            visible(&shorten(&text, LONGEST_QUOTE)).into_owned()
        };
        let [connect, resource, base_uri, frames] = lists;
        let mut left_out = BTreeSet::from_iter(frames.iter().map(|entry| format!("a frame of {}", quoted(entry))));
        let [connect, resource, base_uri] = [connect, resource, base_uri].map(|list| {
            let mut sources = BTreeSet::new();
            // Every page may use these, which reach nothing.
            for entry in list.iter().filter(|entry| *entry != "data:" && *entry != "blob:") {
                match entry.as_str().and_then(source) {
                    Some(source) => sources.insert(source),
                    None => left_out.insert(quoted(entry)),
                };
            }
            sources
        });
        Ok(Self { connect, resource, base_uri, left_out: left_out.into_iter().collect() })
    }

    /// Those that `allowed` lacks.
    pub(super) fn beyond(&self, allowed: &BTreeSet<String>) -> Vec<AppDomain> {
        let all: BTreeSet<_> = self.connect.iter().chain(&self.resource).chain(&self.base_uri).collect();
        let describe = |source: &String| AppDomain {
            source: source.clone(),
            is_this_computer: Url::parse(source).is_ok_and(|url| is_loopback(&url)),
        };
        all.into_iter().filter(|source| !allowed.contains(*source)).map(describe).collect()
    }

    pub(super) fn policy(&self, dynamic_code: bool) -> String {
        let words = |sources: &BTreeSet<String>| sources.iter().map(String::as_str).collect::<Vec<_>>().join(" ");
        let (connect, resource) = (words(&self.connect), words(&self.resource));
        let base_uri = if self.base_uri.is_empty() { "'none'".to_owned() } else { words(&self.base_uri) };
        // A worker from a site would have that site's policy, so only one that inherits this policy may run.
        let (scripts, workers) =
            if dynamic_code { ("'unsafe-eval' blob: data:", "blob: data:") } else { ("", "'none'") };
        format!(
            "sandbox allow-scripts allow-forms; default-src 'none'; script-src 'unsafe-inline' {scripts} {resource}; \
             worker-src {workers}; style-src 'unsafe-inline' {resource}; img-src data: blob: {resource}; \
             media-src data: blob: {resource}; font-src data: blob: {resource}; connect-src data: blob: {connect}; \
             base-uri {base_uri}; form-action 'none'"
        )
    }
}

/// One site, or the subdomains of one, in the only spelling that is stored and put in a policy.
pub(super) fn source(declared: &str) -> Option<String> {
    // In a policy, `https:` means every site.
    if declared.len() > LONGEST_DOMAIN || declared.ends_with(':') {
        return None;
    }
    let (scheme, rest) = declared.split_once("://").unwrap_or(("https", declared));
    let (wildcard, rest) = rest.strip_prefix("*.").map_or(("", rest), |rest| ("*.", rest));
    let url = Url::parse(&format!("{scheme}://{rest}")).ok()?;
    let is_made_of = |text: &str, marks: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
    let is_one_site = match url.host()? {
        // On Windows, Midcall's own pages and commands are under `localhost`.
        Host::Domain(name) if is_loopback(&url) => name == "localhost" && wildcard.is_empty(),
        Host::Domain(name) => {
            is_made_of(name, ".-") && !name.split('.').any(str::is_empty) && (wildcard.is_empty() || name.contains('.'))
        }
        Host::Ipv4(_) => wildcard.is_empty(),
        // A policy has no way to write one.
        Host::Ipv6(_) => false,
    };
    let is_plain = url.username().is_empty() && url.password().is_none() && is_made_of(url.path(), "/._~@%-");
    if !matches!(url.scheme(), "https" | "http" | "wss" | "ws") || !is_one_site || !is_plain {
        return None;
    }
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let path = if url.path() == "/" { "" } else { url.path() };
    Some(format!("{}://{wildcard}{}{port}{path}", url.scheme(), url.host_str()?))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_source_has_one_spelling() {
        for (declared, expected) in [
            ("https://API.example.com:443/", "https://api.example.com"),
            ("example.com", "https://example.com"),
            ("wss://*.example.com:8443", "wss://*.example.com:8443"),
            ("https://cdn.example/npm/lib@1.2/", "https://cdn.example/npm/lib@1.2/"),
            ("https://аpple.example", "https://xn--pple-43d.example"),
            ("http://localhost:3000", "http://localhost:3000"),
        ] {
            assert_eq!(source(declared).as_deref(), Some(expected));
            assert_eq!(source(expected).as_deref(), Some(expected));
        }
    }

    #[test]
    fn what_is_not_one_site_never_reaches_the_policy() {
        let unfit = json!([
            "*",
            "https:",
            "https://*",
            "https://*.com",
            "https://*.com.",
            "'unsafe-eval'",
            "",
            7,
            "https://a.example; script-src *",
            "https://a.example *",
            "https://a.example/;script-src",
            "https://a.example,b",
            "https://good.example@bad.example",
            "file:///etc",
            "ipc://localhost",
            "http://ipc.localhost",
            "http://*.localhost",
            "midcall-pack://localhost",
            "http://*.127.0.0.1"
        ]);
        let domains = Domains::read(&json!({ "connectDomains": unfit, "resourceDomains": unfit })).unwrap();
        assert_eq!(domains.policy(false), Domains::default().policy(false));
        assert_eq!(domains.left_out.len(), unfit.as_array().unwrap().len());
    }

    #[test]
    fn too_many_domains_are_refused() {
        let csp = json!({ "connectDomains": vec!["https://a.example"; MOST_DOMAINS + 1] });
        assert!(Domains::read(&csp).is_err_and(|error| error.message.contains("more than 50")));
    }
}
