//! Shows parts of another app's settings without the secrets in them.

use std::collections::BTreeSet;
use std::ops::Range;

use midcall_credentials::{hidden, in_args, in_text, in_value};
use midcall_form::visible;
use midcall_import::{AppFile, DiffLine, URL_KEYS, command_words, each_text, transport};
use serde_json::Value;

use crate::secrets::{HIDDEN, Mask, without_tokens};
use crate::shell;
use crate::text::shorten;

const LONGEST_LINE: usize = 4000;

#[derive(Default)]
pub(super) struct Masks {
    known: Mask,
    /// What a mask passes over, such as "app" or "postgres". These are hidden only where they are a whole value.
    common: BTreeSet<String>,
}

impl Masks {
    pub(super) fn of(files: &[&AppFile]) -> Self {
        let mut masks = Self::default();
        for (_, entry) in files.iter().flat_map(|file| file.entries()) {
            let args =
                transport(entry)["args"].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned);
            for words in [command_words(entry).unwrap_or_default(), args.collect()] {
                in_args(&words).into_iter().for_each(|(index, secret)| masks.add(&words[index], secret));
            }
        }
        // A diff's context can show any key of the file.
        for file in files {
            each_text("", &mut file.value().clone(), &mut |name, value| {
                let secrets = in_value(name, value).into_iter().filter(|secret| !value[secret.clone()].contains("${"));
                secrets.for_each(|secret| masks.add(value, secret));
            });
        }
        masks
    }

    fn add(&mut self, text: &str, place: Range<usize>) {
        let secret = &text[place.clone()];
        self.known.add(secret);
        // In a URL or an assignment it is found by its place.
        if self.known.apply(secret) != HIDDEN && !in_text(text).contains(&place) {
            self.common.insert(secret.to_owned());
        }
    }

    /// The entry's command line or URL.
    pub(super) fn address(&self, entry: &Value) -> String {
        match command_words(entry).unwrap_or_default().as_slice() {
            [] => self.show(URL_KEYS.iter().filter_map(|key| transport(entry)[key].as_str()).take(1).collect()),
            words => {
                // Quoting would change a secret's spelling.
                let words: Vec<String> = words.iter().map(|word| self.hide(word)).collect();
                self.show(shell::line(words.iter().map(String::as_str)))
            }
        }
    }

    pub(super) fn diff(&self, before: &AppFile, after: &AppFile) -> Vec<DiffLine> {
        before.diff(after).into_iter().map(|line| DiffLine { text: self.show(line.text), ..line }).collect()
    }

    pub(super) fn show(&self, text: String) -> String {
        visible(&shorten(&without_tokens(&self.hide(&text)).replace('\t', "    "), LONGEST_LINE)).into_owned()
    }

    fn hide(&self, text: &str) -> String {
        self.common.iter().fold(self.known.apply(text), |text, secret| {
            let places = text.match_indices(secret.as_str()).map(|(at, _)| at..at + secret.len());
            hidden(&text, places.filter(|place| is_whole_value(&text[..place.start], &text[place.end..])))
        })
    }
}

/// Whether what stands between the two is neither a key nor a part of a longer word.
fn is_whole_value(before: &str, after: &str) -> bool {
    let is_edge = |next: Option<char>| next.is_none_or(|c| c.is_whitespace() || "\"'\\[]{},=".contains(c));
    let is_key = after.trim_start_matches(['"', '\'', ' ']).starts_with([':', '=']);
    is_edge(before.chars().next_back()) && is_edge(after.chars().next()) && !is_key
}
