//! Guesses whether the value of a variable or header belongs in the keyring.

use midcall_credentials::{in_value, is_secret_name};
use url::Url;

use super::variables::has_variables;
use crate::secrets::HIDDEN;

pub(crate) fn is_secret(name: &str, value: &str) -> bool {
    !has_variables(value) && (is_secret_name(name.trim()) || !in_value(name, value).is_empty())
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
