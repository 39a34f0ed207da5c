//! What a key looks like, whatever it is called.

#[rustfmt::skip]
const TOKEN_PREFIXES: &[&str] = &[
    "AIza", "AKIA", "ASIA", "ATATT", "SG.", "dop_v1_", "eyJ", "figd_", "gho_", "ghp_", "ghr_", "ghs_", "ghu_",
    "github_pat_", "glpat-", "gsk_", "hf_", "lin_api_", "npm_", "ntn_", "pplx-", "pypi-", "rk_live_", "sbp_", "secret_",
    "shpat_", "sk-", "sk_", "sntrys_", "tvly-", "whsec_", "xai-", "xapp-", "xoxb-", "xoxp-", "ya29.",
];
/// Sets `sk-SK`, a locale, apart from a key.
const SHORTEST_AFTER_PREFIX: usize = 6;
pub(crate) const SCHEMES: [&str; 2] = ["bearer", "basic"];

pub(crate) fn is_token(value: &str) -> bool {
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

pub(crate) fn is_random(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) || word.chars().skip(1).any(char::is_uppercase)
}
