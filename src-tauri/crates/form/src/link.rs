//! A URL that a server asks the person to open, split so that its real destination stands out.

use url::{Host, Position, Url};

use crate::text::{is_bidi_control, quoted, visible};
use crate::{LinkModel, Refusal};

#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub url: Url,
    pub model: LinkModel,
    pub elicitation_id: Option<String>,
}

impl Link {
    /// Accepts http and https only. The model shows the parsed URL, which is all printable ASCII.
    pub fn parse(text: &str) -> Result<Link, Refusal> {
        let url = Url::parse(text).map_err(|cause| Refusal::new("url", format!("The URL is malformed: {cause}.")))?;
        if !matches!(url.scheme(), "http" | "https") {
            let reason = format!("The URL's scheme is {}, and only http and https links open.", quoted(url.scheme()));
            return Err(Refusal::new("url", reason));
        }
        let host = &url[Position::BeforeHost..Position::AfterHost];
        let name = url.domain().map(|name| name.trim_end_matches('.'));
        let subdomains = name.and_then(|name| name.strip_suffix(psl::domain_str(name)?)).unwrap_or_default();
        let domain = &host[subdomains.len()..];
        let through_host = &url[..Position::AfterHost];
        let model = LinkModel {
            before: through_host[..through_host.len() - domain.len()].to_owned(),
            domain: domain.to_owned(),
            after: url[Position::AfterHost..].to_owned(),
            warnings: warnings(text, &url, host),
        };
        Ok(Link { url, model, elicitation_id: None })
    }
}

fn warnings(text: &str, url: &Url, host: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    if host.split('.').any(|label| label.starts_with("xn--")) {
        let (unicode, _) = idna::domain_to_unicode(host);
        warnings.push(format!(
            "This address is in Punycode and reads as \"{}\". Its letters may imitate another site's.",
            visible(&unicode)
        ));
    }
    if !url.username().is_empty() || url.password().is_some() {
        warnings.push(format!("The part before the @ is a user name, not the site. This link goes to {host}."));
    }
    if url.scheme() == "http" && !is_loopback(url) {
        warnings.push("This link uses plain http, so others on the network can read what you enter.".to_owned());
    }
    if text.trim().contains(|character: char| character.is_control() || is_bidi_control(character)) {
        warnings.push("This link came with invisible characters. The address shown is the one that opens.".to_owned());
    }
    warnings
}

/// Whether the address stays on this computer.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}
