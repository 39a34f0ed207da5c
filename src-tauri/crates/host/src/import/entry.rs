//! A found server's entry: its answers filled in, and the secrets that have no row of their own taken out.

use midcall_form::visible;
use midcall_import::{Input, Server, each_text};
use serde_json::{Map, Value};
use uuid::Uuid;

use crate::api::{FoundServer, ServerDraft};
use crate::config::{Address, Entry, draft, guess, save, stash};

/// Shorter words after a flag such as `--auth` are more likely a mode than a key.
const SHORTEST_KEY: usize = 12;

pub(super) struct Found {
    pub(super) server: Server,
    /// Keeps the names of its secrets, and so its approval, the same from preview to saving.
    seed: String,
}

/// A name and its value.
pub(super) type Secret = (String, String);

pub(super) struct Prepared {
    pub(super) draft: ServerDraft,
    pub(super) secrets: Vec<Secret>,
}

impl Found {
    /// The error is why Midcall could not save it.
    pub(super) fn new(server: Server) -> Result<Self, String> {
        let found = Self { server, seed: Uuid::new_v4().to_string() };
        let shown = found.shown();
        let draft = draft::from_entry(&found.server.name, &shown)?;
        save::check(draft).map_err(|error| error.message)?;
        Entry::parse(&shown)?;
        Ok(found)
    }

    pub(super) fn view(&self, key: usize) -> FoundServer {
        let entry = self.shown();
        let address = entry.as_object().and_then(|entry| Address::parse(entry).ok());
        let mut notes = self.server.notes.clone();
        notes.extend(self.server.project.iter().map(|project| format!("From the project {project}.")));
        notes.extend((entry["enabled"] == false).then(|| "It is switched off, and stays so.".to_owned()));
        if matches!(address, Some(Address::Remote(_))) {
            // A remote server has no command to approve, but what it is sent deserves a look.
            let text = Value::Object(self.server.entry.clone()).to_string();
            let sent = ["${env:", "${secret:"].iter().flat_map(|start| text.match_indices(start));
            let sent = sent.filter_map(|(start, _)| text[start..].split_inclusive('}').next());
            notes.extend(sent.map(|variable| format!("It uses the value of {variable}.")));
        }
        notes.extend(self.unset_variable());
        FoundServer {
            key,
            name: self.server.name.clone(),
            address: visible(&address.map(|address| address.display()).unwrap_or_default()).into_owned(),
            notes: notes.iter().map(|note| visible(note).into_owned()).collect(),
        }
    }

    /// Says why it would not start. Its app may run in a terminal, with variables that Midcall does not have.
    pub(super) fn unset_variable(&self) -> Option<String> {
        let text = Value::Object(self.server.entry.clone()).to_string();
        let name = crate::config::variables::first_unset(&text)?;
        Some(format!("It needs the variable {name}, which is not set in Midcall's environment."))
    }

    /// The entry as it would be saved with no answers, and with a stand-in for each secret's name.
    pub(super) fn shown(&self) -> Value {
        let stand_in = |what: &str| format!("${{secret:{}.{what}}}", self.server.name.replace('}', "-"));
        let mut entry = self.filled(&Map::new(), &mut |what, _| stand_in(what));
        for key in ["env", "headers", "oauth"] {
            let Some(rows) = entry.get_mut(key) else { continue };
            each_text(key, rows, &mut |name, value| {
                if !value.is_empty() && guess::is_secret(name, value) {
                    *value = stand_in(name);
                }
            });
        }
        entry
    }

    /// Whether saving it puts something in the keyring.
    pub(super) fn has_secrets(&self, answers: &Map<String, Value>) -> bool {
        let mut found = false;
        let mut entry = self.filled(answers, &mut |_, _| {
            found = true;
            String::new()
        });
        for key in ["env", "headers", "oauth"] {
            each_text(key, &mut entry[key], &mut |name, value| {
                found |= !value.is_empty() && guess::is_secret(name, value)
            });
        }
        found
    }

    /// `answers` go by input id.
    pub(super) fn prepare(&self, answers: &Map<String, Value>) -> Result<Prepared, String> {
        let name = &self.server.name;
        let is_open = |input: &&Input| answer(input, answers).is_none() && input.fallback.is_none();
        if let Some(input) = self.server.inputs.iter().find(is_open) {
            return Err(format!(
                "It needs a value for \"{}\". Import it in the app, or at a terminal without --yes.",
                input.title
            ));
        }
        let mut secrets = Vec::new();
        let entry = self.filled(answers, &mut |what, value| {
            let secret = stash::own_name(&self.seed, secrets.len(), name, what);
            secrets.push((secret.clone(), value.to_owned()));
            format!("${{secret:{secret}}}")
        });
        Ok(Prepared { draft: draft::from_entry(name, &entry)?, secrets })
    }

    /// `hide` gets a label and a secret, and gives what stands in its place.
    fn filled(&self, answers: &Map<String, Value>, hide: &mut impl FnMut(&str, &str) -> String) -> Value {
        let mut entry = Value::Object(self.server.entry.clone());
        hide_in_words(&mut entry, hide);
        for input in &self.server.inputs {
            let value = match answer(input, answers) {
                Some(value) if input.secret => hide(&input.id, value),
                Some(value) if input.is_folder() => crate::config::variables::expand_home(value),
                Some(value) => value.to_owned(),
                None => input.fallback.clone().unwrap_or_else(|| input.placeholder()),
            };
            each_text("", &mut entry, &mut |_, text| *text = text.replace(&input.placeholder(), &value));
        }
        entry
    }
}

fn answer<'a>(input: &'a Input, answers: &'a Map<String, Value>) -> Option<&'a str> {
    input.known.as_deref().or_else(|| answers.get(&input.id)?.as_str()).or(input.default.as_deref())
}

/// Replaces the secrets in an entry's `args` and `url`.
pub(super) fn hide_in_words(entry: &mut Value, hide: &mut impl FnMut(&str, &str) -> String) {
    for key in ["args", "url"] {
        let Some(words) = entry.get_mut(key) else { continue };
        let mut before = String::new();
        each_text(key, words, &mut |_, word| {
            let flag = std::mem::replace(&mut before, word.clone());
            for (what, secret) in secrets_in(&flag, &before) {
                *word = replace_last(word, secret, &hide(what, secret));
            }
        });
    }
}

/// A password can equal the user's name, which stands before it.
fn replace_last(word: &str, secret: &str, stand_in: &str) -> String {
    let in_url = format!(":{secret}@");
    if word.contains(&in_url) {
        return word.replacen(&in_url, &format!(":{stand_in}@"), 1);
    }
    word.rsplit_once(secret).map_or_else(|| word.to_owned(), |(before, after)| format!("{before}{stand_in}{after}"))
}

/// Only bare keys and passwords count, so that an approval never hides where a command leads or what it runs.
fn secrets_in<'a>(flag: &'a str, word: &'a str) -> Vec<(&'a str, &'a str)> {
    let is_bare = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~+/=%!*".contains(c));
    let is_key = |(name, value): &(&str, &str)| {
        let is_long = value.len() >= SHORTEST_KEY && value.starts_with(|c: char| c.is_ascii_alphanumeric());
        is_long && is_bare(value) && (guess::is_secret(name, value) || *name == "key")
    };
    if let Some((_, rest)) = word.split_once("://") {
        let user = rest.split(['/', '?']).next().and_then(|authority| authority.rsplit_once('@'));
        let password = user.and_then(|(user, _)| user.split_once(':')).map(|(_, password)| ("password", password));
        let query = rest.split_once('?').map_or("", |(_, query)| query);
        let keys = query.split('&').filter_map(|pair| pair.split_once('=')).filter(is_key);
        return password
            .filter(|(_, password)| !password.is_empty() && is_bare(password))
            .into_iter()
            .chain(keys)
            .collect();
    }
    let header = word.split_once(':').and_then(|(name, value)| Some((name, value.split_whitespace().last()?)));
    let flag = if flag.starts_with('-') && !flag.contains('=') { flag } else { "argument" };
    let pairs = word.split_once('=').into_iter().chain(header).chain([(flag, word)]);
    pairs.map(|(name, value)| (name.trim_start_matches('-'), value)).find(is_key).into_iter().collect()
}
