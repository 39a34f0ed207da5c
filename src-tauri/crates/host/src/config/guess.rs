//! Guesses whether the value of a variable or header belongs in the keyring.

use midcall_form::looks_secret;
use url::Url;

use super::variables::has_variables;
use crate::secrets::HIDDEN;

#[rustfmt::skip]
const TOKEN_PREFIXES: &[&str] = &[
    "AIza", "AKIA", "ASIA", "ATATT", "SG.", "dop_v1_", "eyJ", "figd_", "gho_", "ghp_", "ghr_", "ghs_", "ghu_",
    "github_pat_", "glpat-", "gsk_", "hf_", "lin_api_", "npm_", "ntn_", "pplx-", "pypi-", "rk_live_", "sbp_", "secret_",
    "shpat_", "sk-", "sk_", "sntrys_", "tvly-", "whsec_", "xai-", "xapp-", "xoxb-", "xoxp-", "ya29.",
];
/// Sets `sk-SK`, a locale, apart from a key.
const SHORTEST_AFTER_PREFIX: usize = 6;
/// In running text, a shorter word with a token's prefix is more likely a name.
const SHORTEST_IN_TEXT: usize = 16;
const SHORTEST_CREDENTIAL: usize = 8;
const SCHEMES: [&str; 2] = ["bearer", "basic"];

pub(crate) fn is_secret(name: &str, value: &str) -> bool {
    !has_variables(value) && (looks_secret(name.trim()) || is_token(value.trim()) || with_password(value).is_some())
}

fn is_token(value: &str) -> bool {
    let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~+/=".contains(c));
    let is_credential =
        |(scheme, rest): (&str, &str)| SCHEMES.contains(&scheme.to_lowercase().as_str()) && !rest.contains(' ');
    is_word(value) && is_prefixed(value)
        || value.split_once(char::is_whitespace).is_some_and(is_credential)
        || value.starts_with("-----BEGIN") && value.contains("PRIVATE KEY")
        // Some servers take their headers as JSON in one variable.
        || value.starts_with('{') && value.contains("\"Bearer ")
}

fn is_prefixed(word: &str) -> bool {
    TOKEN_PREFIXES
        .iter()
        .any(|prefix| word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= SHORTEST_AFTER_PREFIX))
}

/// Hides what is a secret by its shape, anywhere in a text: tokens, private keys, and the secret parts of URLs.
pub(crate) fn without_tokens(text: &str) -> String {
    let mut hidden = String::with_capacity(text.len());
    let (mut rest, mut previous) = (text, "");
    while let Some(start) = rest.find(is_in_word) {
        let (gap, from) = rest.split_at(start);
        // The letter of an escape such as `\n` is no part of the word after it.
        let length = if gap.ends_with('\\') { 1 } else { from.find(|c| !is_in_word(c)).unwrap_or(from.len()) };
        let word = &from[..length];
        let secret = secret_length(previous, gap, word, from);
        hidden.extend([gap, if secret.is_some() { HIDDEN } else { word }]);
        (rest, previous) = (&from[secret.unwrap_or(length)..], word);
    }
    hidden + rest
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_.".contains(character)
}

/// The length of the secret at the start of `from`, whose first word is `word`.
fn secret_length(previous: &str, gap: &str, word: &str, from: &str) -> Option<usize> {
    let until = |ends: &str| from.find(|c: char| c.is_whitespace() || ends.contains(c)).unwrap_or(from.len());
    let is_random = || word.contains(|c: char| c.is_ascii_digit()) || word.chars().skip(1).any(char::is_uppercase);
    if word == "-----BEGIN" && from[..from.floor_char_boundary(50)].contains("PRIVATE KEY") {
        let end = from.find("-----END").and_then(|end| Some(end + from[end..].find("KEY-----")? + "KEY-----".len()));
        Some(end.unwrap_or_else(|| from.find('"').unwrap_or(from.len())))
    } else if gap == "://" {
        let authority = &from[..until("/?#\"\\")];
        authority.rfind('@').filter(|at| authority[..*at].contains(':'))
    } else if gap == "=" && looks_secret(previous) {
        Some(until("&;,)\"'\\"))
    } else if gap == " " && SCHEMES.iter().any(|scheme| previous.eq_ignore_ascii_case(scheme)) {
        (word.len() >= SHORTEST_CREDENTIAL && is_random()).then(|| until(",)\"'\\"))
    } else {
        (word.len() >= SHORTEST_IN_TEXT && is_prefixed(word) && is_random()).then_some(word.len())
    }
}

fn with_password(value: &str) -> Option<Url> {
    Url::parse(value).ok().filter(|url| url.password().is_some())
}

/// A secret value as an approval shows it. Where a URL leads matters to the person who approves it.
pub(super) fn masked(value: &str) -> String {
    match with_password(value) {
        Some(url) => {
            format!("{}://{HIDDEN}@{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPort])
        }
        None => HIDDEN.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_secret_by_its_name_or_its_shape() {
        let secret = [
            "Bearer abc",
            "basic dXNlcjpwdw==",
            "sk-proj-a1b2c3",
            " ghp_a1b2c3d4\n",
            "eyJhbGciOi.eyJzdWIi.c2ln",
            "postgres://app:hunter2@db/main",
            "-----BEGIN EC PRIVATE KEY-----\nAAAA",
            r#"{"Authorization": "Bearer abc"}"#,
        ];
        let plain =
            ["", "sk-SK", "Basic plan for teams", "ssh://git@host/repo", "sk-a1b2c3d4 --require x", "Bearer ${env:T}"];
        for (values, expected) in [(&secret[..], true), (&plain[..], false)] {
            values.iter().for_each(|value| assert_eq!(is_secret("VALUE", value), expected, "{value}"));
        }
        assert!(is_secret("API_KEY", "${kept}") && !is_secret("API_KEY", "${secret:key}"));
    }

    #[test]
    fn a_masked_url_still_shows_where_it_leads() {
        assert_eq!(masked("postgres://app:hunter2@db:5432/main?key=k"), "postgres://••••••••@db:5432");
    }
}
