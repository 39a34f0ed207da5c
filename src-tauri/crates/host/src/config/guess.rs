//! Guesses whether the value of a variable or header belongs in the keyring.

use midcall_credentials::{in_value, is_secret_name};

use super::variables::has_variables;

/// An empty value counts by its name, so that it is masked from the first letter that is typed.
pub(crate) fn is_secret(name: &str, value: &str) -> bool {
    if value.is_empty() { is_secret_name(name) } else { !has_variables(value) && !in_value(name, value).is_empty() }
}
