//! Shows parts of another app's settings without the secrets in them.

use midcall_credentials::{in_args, in_value};
use midcall_form::visible;
use midcall_import::{AppFile, Sign, URL_KEYS, command_words, each_text, transport};
use serde_json::Value;

use crate::api::{DiffLine, DiffSign};
use crate::secrets::{HIDDEN, Mask, without_tokens};
use crate::shell;
use crate::text::shorten;

const LONGEST_LINE: usize = 4000;
/// A shorter value, such as "app", would blank out parts of every line.
const SHORTEST_HIDDEN_ANYWHERE: usize = 6;

#[derive(Default)]
pub(super) struct Masks {
    long: Mask,
    /// Hidden only where they stand alone in quotes.
    short: Vec<String>,
}

impl Masks {
    pub(super) fn of(files: &[&AppFile]) -> Self {
        let mut masks = Self::default();
        for (_, entry) in files.iter().flat_map(|file| file.entries()) {
            let args =
                transport(entry)["args"].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned);
            for words in [command_words(entry).unwrap_or_default(), args.collect()] {
                in_args(&words).into_iter().for_each(|(index, secret)| masks.add(&words[index][secret]));
            }
        }
        // A diff's context can show any key of the file.
        for file in files {
            each_text("", &mut file.value().clone(), &mut |name, value| {
                let secrets = in_value(name, value).into_iter().map(|secret| &value[secret]);
                secrets.filter(|secret| !secret.contains("${")).for_each(|secret| masks.add(secret));
            });
        }
        masks
    }

    fn add(&mut self, secret: &str) {
        if secret.len() >= SHORTEST_HIDDEN_ANYWHERE {
            self.long.add(secret)
        } else {
            self.short.push(secret.to_owned())
        }
    }

    /// The entry's command line or URL.
    pub(super) fn address(&self, entry: &Value) -> String {
        match command_words(entry).unwrap_or_default().as_slice() {
            [] => self.show(URL_KEYS.iter().filter_map(|key| transport(entry)[key].as_str()).take(1).collect()),
            words => {
                // Quoting would change a secret's spelling.
                let hide =
                    |word: &String| if self.short.contains(word) { HIDDEN.into() } else { self.long.apply(word) };
                self.show(shell::line(words.iter().map(hide).collect::<Vec<_>>().iter().map(String::as_str)))
            }
        }
    }

    pub(super) fn diff(&self, before: &AppFile, after: &AppFile) -> Vec<DiffLine> {
        let show = |line: midcall_import::DiffLine| {
            let sign = match line.sign {
                Sign::Same => DiffSign::Same,
                Sign::Added => DiffSign::Added,
                Sign::Removed => DiffSign::Removed,
                Sign::Gap => DiffSign::Gap,
            };
            DiffLine { sign, text: self.show(line.text) }
        };
        before.diff(after).into_iter().map(show).collect()
    }

    pub(super) fn show(&self, text: String) -> String {
        let mut text = self.long.apply(&text);
        for secret in &self.short {
            for quote in ['"', '\''] {
                text = text.replace(&format!("{quote}{secret}{quote}"), &format!("{quote}{HIDDEN}{quote}"));
            }
        }
        visible(&shorten(&without_tokens(&text).replace('\t', "    "), LONGEST_LINE)).into_owned()
    }
}
