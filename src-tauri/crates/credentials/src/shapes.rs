//! What a key looks like whatever it is called, and what is none even under a secret's name.

use crate::is_secret_name;

/// Stands where a secret was, and is none itself.
pub const HIDDEN: &str = "••••••••";
/// A shorter word with a token's prefix is more likely a name.
pub(crate) const SHORTEST_TOKEN: usize = 16;
#[rustfmt::skip]
const TOKEN_PREFIXES: &[&str] = &[
    "AIza", "AKIA", "ASIA", "ATATT", "GOCSPX-", "SG.", "dop_v1_", "eyJ", "figd_", "gho_", "ghp_", "ghr_", "ghs_", "ghu_",
    "github_pat_", "glpat-", "glsa_", "gsk_", "hf_", "lin_api_", "npm_", "ntn_", "pplx-", "pypi-", "rk_live_", "sbp_",
    "secret_", "shpat_", "sk-", "sk_", "sntrys_", "sntryu_", "tvly-", "whsec_", "xai-", "xapp-", "xoxb-", "xoxc-",
    "xoxd-", "xoxp-", "ya29.",
];
/// Sets `sk-SK`, a locale, apart from a key.
const SHORTEST_AFTER_PREFIX: usize = 6;
const SCHEMES: [&str; 2] = ["bearer", "basic"];
/// They say whether or how a secret is used.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "0", "1", "api-key", "api_key", "apikey", "auto", "azcli", "basic", "bearer", "disabled", "enabled", "env", "false",
    "header", "interactive", "jwt", "no", "none", "null", "oauth", "oauth2", "off", "on", "optional", "pat", "required",
    "token", "true", "undefined", "yes",
];
const PATH_STARTS: [&str; 5] = ["~/", "./", "../", ".\\", "/Users/"];
const KEY_FILE_ENDINGS: [&str; 3] = [".json", ".p12", ".pem"];
const SHORTEST_RANDOM: usize = 14;
/// Names such as `gpt-4o-mini-2024-07-18` change kind as often as keys do, but in shorter pieces.
const SHORTEST_RANDOM_PIECE: usize = 10;
const SHORTEST_UNLIKE_A_WORD: usize = 6;

/// Whether the whole value has the shape of a well-known kind of token.
pub fn is_token(value: &str) -> bool {
    let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~+/=".contains(c));
    let is_credential = |(scheme, rest): (&str, &str)| is_scheme(scheme) && !rest.contains(' ');
    is_word(value) && is_prefixed(value)
        || value.split_once(char::is_whitespace).is_some_and(is_credential)
        || value.starts_with("-----BEGIN") && value.contains("PRIVATE KEY")
}

pub(crate) fn is_scheme(word: &str) -> bool {
    SCHEMES.iter().any(|scheme| word.eq_ignore_ascii_case(scheme))
}

pub(crate) fn is_prefixed(word: &str) -> bool {
    TOKEN_PREFIXES
        .iter()
        .any(|prefix| word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= SHORTEST_AFTER_PREFIX))
}

/// Sets a value apart from the next word of a sentence, as in "invalid token: expected".
pub(crate) fn is_unlike_a_word(value: &str) -> bool {
    let is_odd = |c: char| c.is_ascii_digit() || c.is_ascii_uppercase() || "!@#$%^*+=".contains(c);
    value.len() >= SHORTEST_UNLIKE_A_WORD && value.chars().skip(1).any(is_odd)
}

/// Whether a machine drew it by lot, as with hex, base64 or a UUID.
pub(crate) fn looks_random(word: &str) -> bool {
    let body = word.trim_end_matches('=');
    let is_base64 = body.len() < word.len() || body.contains('+');
    let is_fit = |c: char| c.is_ascii_alphanumeric() || "-_+".contains(c) || c == '/' && is_base64;
    if body.len() < SHORTEST_RANDOM || !body.chars().all(is_fit) {
        return false;
    }
    let pieces = || body.split(|c: char| !c.is_ascii_alphanumeric());
    if pieces().map(str::len).eq([8, 4, 4, 4, 12]) {
        return body.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    }
    pieces().any(|piece| piece.len() >= SHORTEST_RANDOM_PIECE && is_jumbled(piece.as_bytes()))
}

fn is_jumbled(piece: &[u8]) -> bool {
    let is_change = |pair: &&[u8]| {
        pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    };
    let changes = piece.windows(2).filter(is_change).count();
    let vowels = piece.iter().filter(|letter| b"aeiouy".contains(&letter.to_ascii_lowercase())).count();
    let digits = piece.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_long_mix = piece.len() >= 16 && digits.min(piece.len() - digits) >= 4;
    // Words in camel case have many changes too, but no digits and more vowels.
    is_long_mix || changes >= 3.max(piece.len() / 6) && (digits > 0 || vowels * 4 < piece.len())
}

/// Sets a password apart from the name or code of an error.
pub(crate) fn is_like_a_password(value: &str) -> bool {
    let is_odd = |c: char| c.is_ascii_digit() || "!@#$%^*+=".contains(c);
    is_unlike_a_word(value) && value.contains(is_odd) && value.contains(char::is_lowercase) || looks_random(value)
}

pub(crate) fn is_plain_word(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_lowercase() || c == '_')
}

/// A switch, a mode, a header's name, a note on what to fill in, or the path of a file that holds the secret.
pub(crate) fn is_setting(value: &str) -> bool {
    let is_header = value == "Authorization" || value.starts_with("X-") && !value.contains(char::is_numeric);
    let is_note =
        ["your_", "your-"].iter().any(|start| value.get(..5).is_some_and(|it| it.eq_ignore_ascii_case(start)))
            || value.starts_with('<') && value.ends_with('>');
    value.is_empty()
        || SETTINGS.iter().any(|it| value.eq_ignore_ascii_case(it))
        || is_header
        || is_note
        || is_path(value)
}

fn is_path(value: &str) -> bool {
    // A key in base64 may start with a slash too.
    let top_folder = value.strip_prefix('/').and_then(|rest| rest.split_once('/')).map(|(folder, _)| folder);
    let has_drive = value.starts_with(char::is_uppercase) && matches!(value.get(1..3), Some(":\\" | ":/"));
    top_folder.is_some_and(|folder| folder.len() >= 3 && is_plain_word(folder))
        || has_drive
        || PATH_STARTS.iter().any(|start| value.starts_with(start))
        || KEY_FILE_ENDINGS.iter().any(|ending| value.ends_with(ending))
}

/// It stands for a value that a shell or another program fills in.
pub(crate) fn is_reference(value: &str) -> bool {
    let is_variable = |name: &str| {
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_word && (is_secret_name(name) || name.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
    };
    ["${", "$(", "`"].iter().any(|start| value.starts_with(start))
        || value.strip_prefix('$').is_some_and(is_variable)
        || value.strip_prefix('%').and_then(|rest| rest.strip_suffix('%')).is_some_and(is_variable)
}
