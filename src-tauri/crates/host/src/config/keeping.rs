//! Where each value of an entry that is being saved will be kept, and how that is shown beforehand.

use midcall_credentials::{HIDDEN, hidden, in_value};
use midcall_form::visible;
use serde_json::json;

use super::parts::{Part, Place, parts, replaced, texts};
use super::variables::{pieces, secret_names};
use super::{Address, Command};
use crate::api::{AddressDraft, EntryValue, ServerDraft};
use crate::text::digest;
use crate::{HostError, Result};

const KEY_LENGTH: usize = 16;
/// What follows one of these is a script.
const SCRIPT_FLAGS: [&str; 8] = ["-c", "-lc", "-ic", "-ec", "/c", "-command", "-e", "--eval"];

pub(super) struct Keeping<'a> {
    server: &'a str,
    address: &'a Address,
    /// The texts that the file holds now.
    in_file: Vec<&'a str>,
    /// With whether it goes to the keyring.
    parts: Vec<(Part<'a>, bool)>,
}

impl<'a> Keeping<'a> {
    /// What stands in the file already stays there, until the person switches it.
    pub(super) fn new(draft: &'a ServerDraft, address: &'a Address, before: Option<&'a Address>) -> Result<Self> {
        let (AddressDraft::Command { env: rows, .. } | AddressDraft::Url { headers: rows, .. }) = &draft.address;
        let is_mixed = |value: &str| pieces(value).len() > 1;
        if let Some(row) = rows.iter().find(|row| row.secret && is_mixed(&row.value)) {
            let name = row.name.trim();
            let advice = format!("\"{name}\" uses ${{…}}, which is not filled in inside a secret. Switch Secret off.");
            let field = if matches!(address, Address::Command(_)) { "env" } else { "headers" };
            return Err(HostError::in_field(field, advice));
        }
        let in_file: Vec<&str> = before.into_iter().flat_map(texts).map(|(_, text)| text).collect();
        let mut decided: Vec<(Part<'_>, bool)> = Vec::new();
        for part in parts(address) {
            let row = part.row().and_then(|name| rows.iter().find(|row| row.name.trim() == name));
            let by_default = row.map_or_else(|| part.looks_secret && !in_file.contains(&part.text), |row| row.secret);
            let is_secret = draft.switches.get(&key(&part)).copied().unwrap_or(by_default);
            while is_secret && decided.last().is_some_and(|(inner, _)| part.contains(inner)) {
                decided.pop();
            }
            decided.push((part, is_secret));
        }
        Ok(Self { server: draft.name.trim(), address, in_file, parts: decided })
    }

    pub(super) fn secrets(&self) -> Vec<&Part<'a>> {
        self.parts.iter().filter(|(_, is_secret)| *is_secret).map(|(part, _)| part).collect()
    }

    pub(super) fn is_in_file(&self, part: &Part<'_>) -> bool {
        self.in_file.iter().any(|text| text.contains(part.value()))
    }

    pub(super) fn values(&self) -> Vec<EntryValue> {
        let secrets = self.secrets();
        let value = |(part, is_secret): &(Part<'_>, bool)| {
            let inner = secrets.iter().filter(|inner| part.contains(inner));
            let inner = inner.map(|inner| inner.range.start - part.range.start..inner.range.end - part.range.start);
            let shown = if *is_secret { self.mask(part) } else { hidden(part.value(), inner) };
            EntryValue {
                server: self.server.to_owned(),
                key: key(part),
                label: visible(part.label).into_owned(),
                shown: visible(&shown).into_owned(),
                secret: *is_secret,
                row: part.row().map(str::to_owned),
            }
        };
        self.parts.iter().map(value).collect()
    }

    /// The address with a mask for what goes to the keyring.
    pub(super) fn shown(&self) -> Address {
        replaced(self.address, &self.secrets(), |part| self.mask(part))
    }

    /// An approval never hides where a command leads, or what it runs.
    fn mask(&self, part: &Part<'_>) -> String {
        let value = part.value();
        match (part.place, self.address) {
            (Place::Argument(index), Address::Command(command)) if part.looks_secret && is_script(command, index) => {
                let is_bare = value.chars().all(|c| c.is_alphanumeric() || "-_.~+/=%!*@:".contains(c));
                if is_bare { HIDDEN } else { value }.to_owned()
            }
            _ if part.looks_secret && part.row().is_some() => hidden(value, in_value(part.label, value)),
            _ => HIDDEN.to_owned(),
        }
    }

    /// The names of the `${secret:…}` that it uses, but for those that a row holds alone and can replace itself.
    pub(super) fn named_secrets(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        if let Address::Command(command) = self.address {
            names.extend([&command.program].into_iter().chain(&command.cwd).flat_map(|text| secret_names(text)));
        }
        for (place, text) in texts(self.address) {
            if matches!(place, Place::Argument(_) | Place::Url) || super::stash::stored_name(text).is_none() {
                names.extend(secret_names(text));
            }
        }
        names
    }
}

/// It follows the value and not its place, so that a switch never passes to another value when the entry is edited.
pub(super) fn key(part: &Part<'_>) -> String {
    digest(json!([part.label, part.value()]).to_string())[..KEY_LENGTH].to_owned()
}

fn is_script(command: &Command, index: usize) -> bool {
    let flag = index.checked_sub(1).map(|before| command.args[before].to_lowercase()).unwrap_or_default();
    let sets_variable = flag == "-e" && ["docker", "podman"].iter().any(|name| command.program.contains(name));
    SCRIPT_FLAGS.contains(&flag.as_str()) && !sets_variable
}
