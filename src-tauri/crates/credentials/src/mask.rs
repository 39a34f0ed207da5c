//! Hides secret values in text that a server wrote, since servers print their settings when they fail.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};

use crate::{in_text, in_url};

pub const HIDDEN: &str = "••••••••";
/// Anything shorter would be found all over ordinary text.
const SHORTEST: usize = 4;
const SHORTEST_CREDENTIAL: usize = 8;
/// Enough for any private key. Each line costs a pass over every text.
const MOST_LINES: usize = 200;

/// Longest first, so that a value is hidden whole before its pieces.
#[derive(Clone, Default)]
pub struct Mask(Arc<Mutex<Vec<SecretString>>>);

impl Mask {
    pub fn add(&self, value: &str) {
        let in_json = serde_json::Value::from(value).to_string();
        let in_url: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        // The token of `Bearer TOKEN`.
        let credential = value.split_once(' ').map(|(_, rest)| rest).filter(|rest| rest.len() >= SHORTEST_CREDENTIAL);
        let forms = [&in_json[1..in_json.len() - 1], &in_url]
            .into_iter()
            .chain(value.lines().take(MOST_LINES))
            .chain(credential);

        let mut known = self.0.lock();
        for form in forms.map(str::trim).filter(|form| form.len() >= SHORTEST) {
            if !known.iter().any(|known| known.expose_secret() == form) {
                known.push(form.into());
            }
        }
        known.sort_by_key(|form| std::cmp::Reverse(form.expose_secret().len()));
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn len(&self) -> usize {
        self.0.lock().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn apply(&self, text: &str) -> String {
        let hide = |text: String, form: &str| if text.contains(form) { text.replace(form, HIDDEN) } else { text };
        self.0.lock().iter().map(ExposeSecret::expose_secret).fold(text.to_owned(), hide)
    }
}

/// Hides tokens, private keys, the secret parts of URLs, and what is assigned to a secret's name.
pub fn without_tokens(text: &str) -> String {
    without(text, in_text(text))
}

/// For a server that goes by its URL. Any long, random part of that may be its key.
pub fn without_keys(url: &str) -> String {
    without(url, in_url(url))
}

fn without(text: &str, secrets: Vec<Range<usize>>) -> String {
    let (mut hidden, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        hidden.extend([&text[done..secret.start], HIDDEN]);
        done = secret.end;
    }
    hidden + &text[done..]
}
