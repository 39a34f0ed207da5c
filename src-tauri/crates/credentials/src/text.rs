//! Finds what is a secret by its shape alone, anywhere in a text. The work is linear in the text.

use std::ops::Range;

use crate::is_secret_name;
use crate::shapes::{SCHEMES, is_prefixed, is_random};

/// A shorter word with a token's prefix is more likely a name.
pub(crate) const SHORTEST_TOKEN: usize = 16;
const SHORTEST_CREDENTIAL: usize = 8;
/// In a URL's query, these are secrets too.
const QUERY_SECRETS: [&str; 4] = ["key", "sig", "signature", "x-amz-signature"];
/// What stands between a name and its quoted value in a shell, in Python, and in either inside JSON.
const QUOTED_AFTER: [&str; 4] = ["=\"", "='", "=\\\"", "': '"];

/// Tokens, private keys, the secret parts of URLs, and what is assigned to a secret's name.
pub fn in_text(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(is_in_word) {
        let (gap, from) = rest.split_at(start);
        // The letter of an escape such as `\n` is no part of the word after it.
        let length = if gap.ends_with('\\') { 1 } else { from.find(|c| !is_in_word(c)).unwrap_or(from.len()) };
        let secret = secret_at(gap, &from[..length], from).filter(|secret| !secret.is_empty());
        let at = text.len() - from.len();
        found.extend(secret.iter().map(|secret| at + secret.start..at + secret.end));
        rest = &from[secret.map_or(length, |secret| secret.end)..];
    }
    found
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_.".contains(character)
}

/// The secret that `word` is or introduces, as a range of `from`, which starts with it.
fn secret_at(gap: &str, word: &str, from: &str) -> Option<Range<usize>> {
    let after = &from[word.len()..];
    let until = |lead: usize, ends: &dyn Fn(char) -> bool| {
        let start = word.len() + lead;
        start..from[start..].find(ends).map_or(from.len(), |end| start + end)
    };
    let bare_until = |lead, ends: &str| until(lead, &|c| c.is_whitespace() || ends.contains(c));
    let is_named =
        || is_secret_name(word) || (gap.ends_with(['?', '&']) && QUERY_SECRETS.contains(&&*word.to_lowercase()));

    if word == "-----BEGIN" && from[..from.floor_char_boundary(50)].contains("PRIVATE KEY") {
        // A key that was cut has no end of its own.
        let mut ends =
            from.match_indices(['"', 'Y']).filter(|(at, it)| *it == "\"" || from[*at..].starts_with("Y-----"));
        let end = ends.find(|(at, it)| {
            *it == "\"" || from[from.floor_char_boundary(at.saturating_sub(40))..*at].contains("-END")
        });
        Some(0..end.map_or(from.len(), |(at, it)| if it == "\"" { at } else { at + "Y-----".len() }))
    } else if word.len() >= SHORTEST_TOKEN && is_prefixed(word) && is_random(word) {
        Some(0..word.len())
    } else if after.starts_with("://") {
        let authority = bare_until("://".len(), "/?#\"\\");
        let login = from[authority.clone()].rsplit_once('@').filter(|(login, _)| login.contains(':'))?.0;
        Some(authority.start..authority.start + login.len())
    } else if let Some(lead) = QUOTED_AFTER.iter().find(|lead| after.starts_with(**lead)) {
        // In JSON, `="` may as well be the end of a string.
        let is_value = !after[lead.len()..].starts_with([',', '}', ']', '\n']);
        (is_value && is_named()).then(|| until(lead.len(), &|c| "\"'\\\n".contains(c)))
    } else if after.starts_with('=') {
        is_named().then(|| bare_until(1, "&;,)\"'\\"))
    } else if after.starts_with(' ') && SCHEMES.iter().any(|scheme| word.eq_ignore_ascii_case(scheme)) {
        Some(bare_until(1, ",)\"'\\")).filter(|it| it.len() >= SHORTEST_CREDENTIAL && is_random(&from[it.clone()]))
    } else {
        None
    }
}
