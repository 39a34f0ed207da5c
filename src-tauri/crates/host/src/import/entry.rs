//! A found server's entry: with its answers filled in, or shown without its secrets.

use midcall_form::visible;
use midcall_import::{ImportError, Input, Server, each_text};
use serde_json::{Map, Value};
use uuid::Uuid;

use crate::api::{FoundServer, ServerDraft};
use crate::config::{Address, Entry, draft, parts, save, stash};
use crate::secrets::HIDDEN;

pub(super) struct Found {
    pub(super) server: Server,
    /// Keeps the names of its secrets, and so its approval, the same from preview to saving.
    seed: String,
}

/// A name and its value.
pub(super) type Secret = (String, String);

impl Found {
    /// The error is why Midcall could not save it.
    pub(super) fn new(server: Server) -> Result<Self, ImportError> {
        let found = Self { server, seed: Uuid::new_v4().to_string() };
        let shown = found.shown();
        let draft = draft::from_entry(&found.server.name, &shown)?;
        save::check(draft).map_err(|error| error.message)?;
        Entry::parse(&shown)?;
        Ok(found)
    }

    pub(super) fn view(&self, key: usize) -> FoundServer {
        let entry = self.without_secrets(&Map::new(), |_| HIDDEN.to_owned());
        let address = Address::of(&entry);
        let mut notes = self.server.notes.clone();
        notes.extend(self.server.project.iter().map(|project| format!("From the project {project}.")));
        if entry["enabled"] == false {
            notes.push("It is switched off, and stays so.".to_owned());
        }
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
        self.without_secrets(&Map::new(), stand_in)
    }

    /// Whether saving it puts something in the keyring.
    pub(super) fn has_secrets(&self, answers: &Map<String, Value>) -> bool {
        let mut found = false;
        self.without_secrets(answers, |_| {
            found = true;
            "${secret:any}".to_owned()
        });
        found
    }

    /// `stand_in` gets each secret's label.
    fn without_secrets(&self, answers: &Map<String, Value>, mut stand_in: impl FnMut(&str) -> String) -> Value {
        let mut entry = self.filled(answers, &mut |what, _| stand_in(what));
        if let Some(entry) = entry.as_object_mut() {
            parts::replace_secrets(entry, |part| stand_in(part.label.trim_start_matches('-')));
            stash::client_secret(entry).into_iter().for_each(|secret| *secret = stand_in("clientSecret"));
        }
        entry
    }

    /// `answers` go by input id.
    pub(super) fn prepare(&self, answers: &Map<String, Value>) -> Result<(ServerDraft, Vec<Secret>), ImportError> {
        let name = &self.server.name;
        let is_open = |input: &&Input| answer(input, answers).is_none() && input.fallback.is_none();
        if let Some(input) = self.server.inputs.iter().find(is_open) {
            let advice = "Import it in the app, or at a terminal without --yes.";
            return Err(format!("It needs a value for \"{}\". {advice}", input.title).into());
        }
        let mut secrets = Vec::new();
        let entry = self.filled(answers, &mut |what, value| {
            let secret = stash::own_name(&self.seed, secrets.len(), name, what);
            secrets.push((secret.clone(), value.to_owned()));
            format!("${{secret:{secret}}}")
        });
        Ok((draft::from_entry(name, &entry)?, secrets))
    }

    /// `hide` gets a label and a secret, and gives what stands in its place.
    fn filled(&self, answers: &Map<String, Value>, hide: &mut impl FnMut(&str, &str) -> String) -> Value {
        let mut entry = Value::Object(self.server.entry.clone());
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
