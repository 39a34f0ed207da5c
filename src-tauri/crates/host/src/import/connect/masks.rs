//! Shows parts of another app's settings without the secrets in them.

use std::cmp::Reverse;

use midcall_form::visible;
use midcall_import::{AppFile, Sign, URL_KEYS, command_words, each_text};
use serde_json::{Value, json};

use crate::api::{DiffLine, DiffSign};
use crate::config::{Command, guess};
use crate::import::entry::hide_in_words;
use crate::secrets::HIDDEN;
use crate::text::shorten;

const LONGEST_LINE: usize = 4000;
/// A shorter value, such as "1", would blank out parts of every line.
const SHORTEST_HIDDEN_ANYWHERE: usize = 6;

/// Each spelling of each secret, the longest first.
pub(super) struct Masks(Vec<String>);

impl Masks {
    pub(super) fn of(files: &[&AppFile]) -> Self {
        let mut secrets = Vec::new();
        for file in files {
            each_text("", &mut file.value().clone(), &mut |name, value| {
                if !value.is_empty() && !value.contains("${") && guess::is_secret(name, value) {
                    secrets.push(value.clone());
                }
            });
            for (_, entry) in file.entries() {
                let written = [&entry["command"], &entry["cmd"]].into_iter().filter_map(Value::as_str);
                let split: Vec<&str> = written.flat_map(str::split_whitespace).collect();
                let args = json!([command_words(entry).unwrap_or_default(), split, entry["args"]]);
                hide_in_words(
                    &mut json!({ "args": args, "url": URL_KEYS.map(|key| &entry[key]) }),
                    &mut |_, secret| {
                        secrets.push(secret.to_owned());
                        String::new()
                    },
                );
            }
        }
        // In the file, a secret may be escaped or stand on several lines.
        let spellings = |secret: &String| {
            let quoted = json!(secret).to_string();
            secret.lines().map(str::to_owned).chain([quoted[1..quoted.len() - 1].to_owned()]).collect::<Vec<_>>()
        };
        let mut secrets: Vec<String> = secrets.iter().flat_map(spellings).filter(|it| !it.trim().is_empty()).collect();
        secrets.sort_by(|one, other| (Reverse(one.len()), one).cmp(&(Reverse(other.len()), other)));
        secrets.dedup();
        Self(secrets)
    }

    /// The entry's command line or URL.
    pub(super) fn address(&self, entry: &Value) -> String {
        match command_words(entry).unwrap_or_default().split_first() {
            Some((program, args)) => {
                let (program, args) = (program.clone(), args.to_vec());
                self.show(Command { program, args, env: Vec::new(), cwd: None, callers_folder: None }.line())
            }
            None => self.show(URL_KEYS.iter().filter_map(|key| entry[key].as_str()).take(1).collect()),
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

    pub(super) fn show(&self, mut text: String) -> String {
        for secret in &self.0 {
            if !text.contains(secret) {
                continue;
            }
            text = if secret.len() < SHORTEST_HIDDEN_ANYWHERE {
                let quoted = text.replace(&format!("\"{secret}\""), HIDDEN).replace(&format!("'{secret}'"), HIDDEN);
                quoted.replace(&format!(":{secret}@"), &format!(":{HIDDEN}@"))
            } else {
                text.replace(secret, HIDDEN)
            };
        }
        visible(&shorten(&text.replace('\t', "    "), LONGEST_LINE)).into_owned()
    }
}
