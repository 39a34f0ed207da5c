//! Hides secret values in text that a server wrote, since servers print their settings when they fail.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::spellings::{is_like_a_word, spellings};
use crate::{HIDDEN, in_text, in_url};

/// Anything shorter would be found all over ordinary text.
const SHORTEST: usize = 4;

#[derive(Clone, Default)]
pub struct Mask(Arc<Mutex<Known>>);

#[derive(Default)]
struct Known {
    values: usize,
    /// Longest first, so that a value is hidden whole before its pieces.
    spellings: Vec<SecretString>,
}

impl Mask {
    pub fn add(&self, value: &str) {
        let mut new = spellings(value);
        let mut known = self.0.lock();
        new.retain(|new| new.len() >= SHORTEST && !known.spellings.iter().any(|it| it.expose_secret() == new));
        known.values += usize::from(!new.is_empty());
        known.spellings.extend(new.into_iter().map(SecretString::from));
        known.spellings.sort_by_key(|spelling| Reverse(spelling.expose_secret().len()));
    }

    /// For a value that has turned out to be no secret.
    pub fn remove(&self, value: &str) {
        let mut known = self.0.lock();
        if known.spellings.iter().any(|it| it.expose_secret() == value) {
            let spellings = spellings(value);
            known.spellings.retain(|it| !spellings.iter().any(|spelling| spelling == it.expose_secret()));
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// How many values were added.
    pub fn len(&self) -> usize {
        self.0.lock().values
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn finds(&self, text: &str) -> bool {
        self.0.lock().spellings.iter().any(|spelling| places(text, spelling.expose_secret()).next().is_some())
    }

    pub(crate) fn each_spelling(&self, visit: impl FnMut(&str)) {
        self.0.lock().spellings.iter().map(ExposeSecret::expose_secret).for_each(visit);
    }

    pub fn apply(&self, text: &str) -> String {
        let hide =
            |text: String, form: &str| if text.contains(form) { hidden(&text, places(&text, form)) } else { text };
        self.0.lock().spellings.iter().map(ExposeSecret::expose_secret).fold(text.to_owned(), hide)
    }
}

fn places<'a>(text: &'a str, spelling: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_numeric = spelling.starts_with(|c: char| c.is_ascii_digit());
    let goes_on = move |c: char| if is_numeric { c.is_ascii_digit() } else { c.is_ascii_alphabetic() };
    let stands_alone = move |place: &Range<usize>| {
        let before = &text[..place.start];
        // The letter of an escape such as `\n` is no part of a word.
        let follows_escape = before.strip_suffix(['n', 'r', 't']).is_some_and(|it| it.ends_with('\\'));
        (follows_escape || !before.ends_with(goes_on)) && !text[place.end..].starts_with(goes_on)
    };
    let places = text.match_indices(spelling).map(|(at, found)| at..at + found.len());
    places.filter(move |place| !is_like_a_word(spelling) || stands_alone(place))
}

/// Changes the values one by one, so that the whole stays JSON. True if anything was hidden.
pub fn hide_inside(mask: &Mask, value: &mut Value) -> bool {
    let text = match value {
        _ if mask.is_empty() => return false,
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(items) => return items.iter_mut().fold(false, |any, item| hide_inside(mask, item) | any),
        Value::Object(members) => {
            let mut any = false;
            for (key, mut member) in std::mem::take(members) {
                let hidden_key = mask.apply(&key);
                any |= hide_inside(mask, &mut member) | (hidden_key != key);
                members.insert(hidden_key, member);
            }
            return any;
        }
        _ => return false,
    };
    let is_found = mask.finds(&text);
    if is_found {
        *value = mask.apply(&text).into();
    }
    is_found
}

/// Hides tokens, private keys, the secret parts of URLs, and what is assigned to a secret's name.
pub fn without_tokens(text: &str) -> String {
    hidden(text, in_text(text))
}

/// For a server that goes by its URL. Any long, random part of that may be its key.
pub fn without_keys(url: &str) -> String {
    hidden(url, in_url(url))
}

pub fn hidden(text: &str, secrets: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut hidden, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        hidden.extend([&text[done..secret.start], HIDDEN]);
        done = secret.end;
    }
    hidden + &text[done..]
}
