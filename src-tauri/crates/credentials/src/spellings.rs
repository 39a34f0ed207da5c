//! The ways in which a server may write a secret that it was given.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::in_value;
use crate::shapes::{is_like_a_password, is_plain_word};

/// The token of `Bearer TOKEN` is hidden alone too, but not the second word of a short phrase.
const SHORTEST_CREDENTIAL: usize = 8;
/// Shorter base64 would be found in other base64 by chance.
const SHORTEST_ENCODED: usize = 6;
/// Enough for any private key. Each line costs a pass over every text.
const MOST_LINES: usize = 200;
/// A value is put into a URL with these escapes, so a mask has to know them.
pub const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Everyone tries these first, so hiding them protects nothing, and they are words that messages need.
#[rustfmt::skip]
const DEFAULT_PASSWORDS: &[&str] = &[
    "admin", "changeme", "default", "example", "guest", "mysql", "neo4j", "password", "postgres", "redis", "root",
    "secret", "test", "user",
];

pub(crate) fn spellings(value: &str) -> Vec<String> {
    let value = value.trim();
    let mut secrets = [vec![value.to_owned()], secrets_within(value)].concat();
    secrets.retain(|secret| !DEFAULT_PASSWORDS.contains(&secret.as_str()));
    let mut spellings = Vec::new();
    for secret in secrets.iter().map(String::as_str) {
        spellings.extend(secret.lines().take(MOST_LINES).map(|line| line.trim().to_owned()));
        let in_json = serde_json::Value::from(secret).to_string();
        let in_json = &in_json[1..in_json.len() - 1];
        let in_url = utf8_percent_encode(secret, ESCAPED_IN_URL).to_string();
        spellings.extend([
            secret.to_owned(),
            in_json.to_owned(),
            in_ascii(in_json),
            secret.replace('\\', "\\\\").replace('\'', "\\'"),
            url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
            ["!", "'", "(", ")", "*"].iter().fold(in_url.clone(), as_javascript_leaves_it),
            in_url,
            percent_decode_str(secret).decode_utf8_lossy().into_owned(),
        ]);
        if secret.len() >= SHORTEST_ENCODED {
            spellings.extend(in_base64(secret));
        }
    }
    spellings.sort();
    spellings.dedup();
    spellings
}

/// A connection string, a login or a list of cookies is kept whole, and a server may print a part of it alone.
fn secrets_within(value: &str) -> Vec<String> {
    let mut within: Vec<String> = Vec::new();
    for secret in in_value("", value).into_iter().take(MOST_LINES).map(|secret| &value[secret]) {
        within.extend(serde_json::from_str(&format!("\"{secret}\"")).into_iter().chain([secret.to_owned()]));
    }
    let may_be_cookies = !value.to_lowercase().contains("password=") && !value.contains("://");
    let credential = value.split_once(' ').map(|(_, rest)| rest).filter(|rest| rest.len() >= SHORTEST_CREDENTIAL);
    within.extend(credential.map(str::to_owned));
    let decoded = STANDARD.decode(credential.unwrap_or(value)).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    for login in decoded.as_deref().into_iter().chain([value]).filter(|login| !login.contains("://")) {
        let password = login.split_once([':', '/']).filter(|(user, _)| !user.contains(['{', ' ', '='])).map(|it| it.1);
        within.extend(password.filter(|it| it.len() >= SHORTEST_ENCODED).map(str::to_owned));
    }
    // In a connection string, the other values are hosts and names.
    if may_be_cookies {
        let cookies = value.split(';').take(MOST_LINES).filter_map(|cookie| Some(cookie.split_once('=')?.1.trim()));
        within.extend(cookies.filter(|cookie| is_like_a_password(cookie)).map(str::to_owned));
    }
    within
}

/// Such a secret is hidden only where it stands alone, since it is part of ordinary words too.
pub(crate) fn is_like_a_word(spelling: &str) -> bool {
    spelling.len() < SHORTEST_CREDENTIAL && (is_plain_word(spelling) || spelling.chars().all(|c| c.is_ascii_digit()))
}

fn as_javascript_leaves_it(in_url: String, mark: &&str) -> String {
    in_url.replace(&utf8_percent_encode(mark, ESCAPED_IN_URL).to_string(), mark)
}

/// Python's `json.dumps` escapes all but ASCII.
fn in_ascii(in_json: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(ascii @ ..0x7f) => char::from(ascii).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    in_json.encode_utf16().map(escape).collect()
}

/// Base64 takes three bytes at a time, so what it makes of a secret depends on how much stands before it.
fn in_base64(secret: &str) -> impl Iterator<Item = String> {
    (0..3).flat_map(move |before| {
        let bytes = [&[0; 2][..before], secret.as_bytes()].concat();
        let own_letters = (before * 8).div_ceil(6)..bytes.len() * 8 / 6;
        [STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|alphabet| alphabet.encode(&bytes)[own_letters.clone()].to_owned())
    })
}
