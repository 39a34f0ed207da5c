//! A server's way of saying that a request needs a sign-in, or a wider one.

use http::StatusCode;
use reqwest::Response;

/// Amazon's API Gateway renames the header on its way out.
const HEADERS: [&str; 2] = ["www-authenticate", "x-amzn-remapped-www-authenticate"];

/// Some servers send no `WWW-Authenticate`, and their challenge is empty.
#[derive(Debug, Clone, Default)]
pub struct Challenge {
    /// Where the server says that its metadata is. These may be relative.
    pub(crate) pointers: Vec<String>,
    pub(crate) scopes: Vec<String>,
    /// The token is good, but lacks a scope.
    pub(crate) wants_more: bool,
    /// The store's stamp when the request went out.
    pub(crate) sent_with: Option<String>,
}

impl Challenge {
    pub(crate) fn of(response: &Response, sent_with: Option<String>) -> Option<Self> {
        let status = response.status();
        if !matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            return None;
        }
        let offered = HEADERS.iter().flat_map(|name| response.headers().get_all(*name));
        let mut challenge = Self::read(offered.map(|header| String::from_utf8_lossy(header.as_bytes())), sent_with);
        if status == StatusCode::UNAUTHORIZED {
            return Some(challenge);
        }
        // A 403 can be about anything, so it counts only if it says what to sign in for.
        challenge.wants_more |= challenge.sent_with.is_some() && !challenge.scopes.is_empty();
        let names_a_way = !challenge.pointers.is_empty() || !challenge.scopes.is_empty();
        (challenge.wants_more || challenge.sent_with.is_none() && names_a_way).then_some(challenge)
    }

    pub(crate) fn read(headers: impl Iterator<Item = impl AsRef<str>>, sent_with: Option<String>) -> Self {
        let mut challenge = Self { sent_with, ..Self::default() };
        for (name, value) in headers.flat_map(|header| parameters(header.as_ref())) {
            match name.as_str() {
                "resource_metadata" if !value.is_empty() => challenge.pointers.push(value),
                "scope" => challenge.scopes.extend(value.split_whitespace().map(str::to_owned)),
                "error" => challenge.wants_more |= value == "insufficient_scope",
                _ => {}
            }
        }
        challenge
    }
}

/// Each `name=value`, also with spaces around the sign, or with single quotes.
fn parameters(header: &str) -> Vec<(String, String)> {
    let (mut found, mut rest) = (Vec::new(), header);
    while let Some((before, after)) = rest.split_once('=') {
        let name = before.trim_end().rsplit([' ', ',', ';']).next().unwrap_or_default().to_ascii_lowercase();
        let (mut value, mut letters) = (String::new(), after.trim_start().chars());
        let quote = letters.clone().next().filter(|first| matches!(first, '"' | '\''));
        if quote.is_some() {
            letters.next();
        }
        while let Some(letter) = letters.next() {
            match (letter, quote) {
                ('\\', Some(_)) => value.extend(letters.next()),
                (' ' | ',' | ';', None) => break,
                _ if Some(letter) == quote => break,
                _ => value.push(letter),
            }
        }
        found.push((name, value));
        rest = letters.as_str();
    }
    found
}

impl std::fmt::Display for Challenge {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.wants_more, self.scopes.join(", ")) {
            (false, _) => write!(out, "The server needs you to sign in."),
            (true, scopes) if scopes.is_empty() => write!(out, "The server needs more access."),
            (true, scopes) => write!(out, "The server needs more access: {scopes}."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_challenge_is_read_however_it_is_quoted() {
        for header in [
            r#"Bearer resource_metadata="https://s.example/m?a=b", scope="read write""#,
            r#"bearer Resource_Metadata = 'https://s.example/m?a=b' scope = 'read write'"#,
            r#"Basic realm="x", Bearer scope="read write",resource_metadata=https://s.example/m?a=b"#,
            r#"Bearer error_description="no \"scope=admin\"", scope="read write", resource_metadata="https://s.example/m?a=b""#,
        ] {
            let challenge = Challenge::read([header].iter(), None);
            assert_eq!(challenge.pointers, ["https://s.example/m?a=b"], "{header}");
            assert_eq!(challenge.scopes, ["read", "write"], "{header}");
        }
    }
}
