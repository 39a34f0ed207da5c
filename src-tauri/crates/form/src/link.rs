//! A URL that a server asks the person to open, split so that its real destination stands out.

use url::{Host, Position, Url};

use crate::flaw::Flaw;
use crate::text::{is_bidi_control, quoted, visible};
use crate::{LinkModel, Refusal};

pub(crate) const FULL_URL: &str = "Set \"url\" to a full address that starts with https://.";

#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub url: Url,
    pub model: LinkModel,
    pub elicitation_id: Option<String>,
}

impl Link {
    /// Accepts http and https only. The model shows the parsed URL, which is all printable ASCII.
    pub fn parse(text: &str) -> Result<Link, Refusal> {
        let url = Url::parse(text)
            .map_err(|cause| Refusal::new("url", format!("The URL is malformed: {cause}."), FULL_URL))?;
        if !matches!(url.scheme(), "http" | "https") {
            let reason = format!("The URL's scheme is {}, and only http and https links open.", quoted(url.scheme()));
            return Err(Refusal::new("url", reason, FULL_URL));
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
            warnings: flaws_of_link(text, &url).into_iter().map(|flaw| flaw.message).collect(),
        };
        Ok(Link { url, model, elicitation_id: None })
    }
}

/// The warnings that the person sees beside the link.
pub(crate) fn flaws_of_link(text: &str, url: &Url) -> Vec<Flaw> {
    let host = &url[Position::BeforeHost..Position::AfterHost];
    let mut flaws = Vec::new();
    let mut warn = |warning: &str, fix: &'static str| flaws.push(Flaw::with_fix("url", warning, fix));
    if host.split('.').any(|label| label.starts_with("xn--")) {
        let (unicode, _) = idna::domain_to_unicode(host);
        let name = visible(&unicode);
        warn(
            &format!("This address is in Punycode and reads as \"{name}\". Its letters may imitate another site's."),
            "Use a host name in plain ASCII, if the site has one.",
        );
    }
    if !url.username().is_empty() || url.password().is_some() {
        warn(
            &format!("The part before the @ is a user name, not the site. This link goes to {host}."),
            "Remove the user name, the password and the @ from the URL.",
        );
    }
    if url.scheme() == "http" && !is_loopback(url) {
        warn("This link uses plain http, so others on the network can read what you enter.", "Use https.");
    }
    if text.trim().contains(|character: char| character.is_control() || is_bidi_control(character)) {
        warn(
            "This link came with invisible characters. The address shown is the one that opens.",
            "Remove those characters from the URL, or percent-encode them.",
        );
    }
    flaws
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
