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
pub(crate) const SCHEMES: [&str; 2] = ["bearer", "basic"];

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

pub(crate) fn is_prefixed(word: &str) -> bool {
    TOKEN_PREFIXES
        .iter()
        .any(|prefix| word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= SHORTEST_AFTER_PREFIX))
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
