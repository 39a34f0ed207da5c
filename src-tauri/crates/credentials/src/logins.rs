//! The password in an address. People leave `@`, `/`, `#` and spaces in one unescaped, and many drivers take that.

use std::ops::Range;

use crate::shapes::{SHORTEST_TOKEN, is_prefixed, looks_random};

/// `text` starts with a word of this `length`, which may be a scheme.
pub(crate) fn in_url(text: &str, length: usize) -> Option<Range<usize>> {
    let (scheme, rest) = (text.get(..length)?, text.get(length..)?.strip_prefix("://")?);
    let authority = rest.split(['/', '?']).next().unwrap_or_default();
    let (user, after_colon) = authority.split_once(':').filter(|(user, _)| !user.starts_with('['))?;
    let port = after_colon.split([' ', ';', ',']).next().unwrap_or_default();
    let has_port = port.starts_with(['$', '{']) || port.chars().all(|c| c.is_ascii_digit());
    if has_port && (!after_colon.contains('@') || after_colon[port.len()..].starts_with(';')) {
        return None;
    }
    // On the web, an `@` in the path is common, and a `/` in the password does not work.
    let is_web = ["http", "https", "ws", "wss", "ssh"].contains(&scheme);
    let query =
        rest.match_indices('?').map(|(at, _)| at).find(|at| rest[..*at].contains('@') && rest[*at..].contains('='));
    let end =
        if is_web && authority.contains('@') { authority } else { &rest[..query.unwrap_or(rest.len())] }.rfind('@')?;
    if end <= user.len() {
        return None;
    }
    // Some services take their key as the user's name.
    let is_key = looks_random(user) || user.len() >= SHORTEST_TOKEN && is_prefixed(user);
    let start = length + "://".len();
    Some(start + if is_key { 0 } else { user.len() + 1 }..start + end)
}

/// As in `user:password@tcp(host)/db` or `user/password@host:1521`. `text` starts with a word of this `length`.
pub(crate) fn without_scheme(text: &str, length: usize) -> Option<Range<usize>> {
    let (password, host) = text.get(length + 1..)?.rsplit_once('@')?;
    let (name, port) = host.trim_start_matches('/').split_once(':').unwrap_or_default();
    let has_port = name != "sha256" && port.starts_with(|c: char| c.is_ascii_digit());
    let is_driver = host.starts_with("tcp(") || host.starts_with("unix(");
    // Without a port, only the password sets it apart from `owner/repository@branch`.
    let has = |kind: fn(char) -> bool| password.contains(kind);
    let is_no_name = has(|c| "!#$%^*".contains(c)) || has(char::is_uppercase) && has(char::is_numeric);
    let is_login = is_driver || !password.contains([':', '/']) && (has_port || is_no_name);
    is_login.then(|| length + 1..length + 1 + password.len())
}
