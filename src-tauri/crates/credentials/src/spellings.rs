//! The ways in which a server may write a secret that it was given.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::in_value;

/// The token of `Bearer TOKEN` is hidden alone too, but not the second word of a short phrase.
const SHORTEST_CREDENTIAL: usize = 8;
/// Shorter base64 would be found in other base64 by chance.
const SHORTEST_ENCODED: usize = 6;
/// Enough for any private key. Each line costs a pass over every text.
const MOST_LINES: usize = 200;
const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(crate) fn spellings(value: &str) -> Vec<String> {
    let value = value.trim();
    let credential = value.split_once(' ').map(|(_, rest)| rest).filter(|rest| rest.len() >= SHORTEST_CREDENTIAL);
    // A connection string is kept whole, and a server may print its password alone.
    let inner = in_value("", value).into_iter().take(MOST_LINES).map(|secret| &value[secret]);
    let mut spellings: Vec<String> = value.lines().take(MOST_LINES).map(|line| line.trim().to_owned()).collect();
    for secret in [value].into_iter().chain(credential).chain(inner) {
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
