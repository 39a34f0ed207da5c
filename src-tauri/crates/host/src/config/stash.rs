//! Takes secret values out of an entry that is being saved, and tells which of them the file no longer needs.

use std::fmt::Display;

use secrecy::SecretString;
use serde_json::{Map, Value};

use super::Entries;
use super::keeping::{Keeping, key};
use super::parts::{Place, replace_in_entry};
use super::variables::{Piece, has_variables, pieces, secret_key, secret_names};
use crate::secrets::HIDDEN;
use crate::text::digest;

const OWN_PREFIX: &str = "midcall.";
const ID_LENGTH: usize = 12;
const LONGEST_LABEL: usize = 40;

/// A value on its way to the keyring.
pub(crate) struct Stashed {
    pub(crate) name: String,
    pub(crate) value: SecretString,
    /// The field and the label, if the file holds this value now and would lose it.
    pub(crate) taken_from: Option<(&'static str, String)>,
}

/// Every value gets a new name. So no other entry's secret is overwritten, and a changed secret changes its entry,
/// which restarts the server.
pub(super) struct Stash<'a> {
    /// Random, and the same for each pass of one save.
    pub(super) seed: &'a str,
    pub(super) values: Vec<Stashed>,
}

impl Stash<'_> {
    pub(super) fn take_secrets(&mut self, server: &str, keeping: &Keeping<'_>, entry: &mut Map<String, Value>) {
        replace_in_entry(entry, &keeping.secrets(), |part| {
            let field = match part.place {
                Place::Argument(_) | Place::Url => "address",
                Place::Variable(_) => "env",
                Place::Header(_) => "headers",
            };
            let taken_from = if keeping.is_in_file(part) { Some((field, part.label.to_owned())) } else { None };
            let name = own_name(self.seed, format!("{server} {}", key(part)), server, part.label);
            self.take(name, part.value(), taken_from)
        });
    }

    pub(super) fn take_client_secret(&mut self, server: &str, entry: &mut Map<String, Value>) {
        if let Some(slot) = client_secret(entry) {
            let name = own_name(self.seed, server, server, "clientSecret");
            *slot = self.take(name, slot, None);
        }
    }

    /// Gives what stands in the file in the value's place.
    fn take(&mut self, name: String, value: &str, taken_from: Option<(&'static str, String)>) -> String {
        let reference = format!("${{secret:{name}}}");
        self.values.push(Stashed { name, value: value.into(), taken_from });
        reference
    }
}

/// An entry's `oauth.clientSecret`, if that is plain text.
pub(crate) fn client_secret(entry: &mut Map<String, Value>) -> Option<&mut String> {
    match entry.get_mut("oauth")?.get_mut("clientSecret")? {
        Value::String(value) if !value.is_empty() && !has_variables(value) => Some(value),
        _ => None,
    }
}

/// The name of a secret that is deleted with the last entry that uses it. `which` sets it apart within one save.
pub(crate) fn own_name(seed: &str, which: impl Display, server: &str, row: &str) -> String {
    let id = &digest(format!("{seed} {which}"))[..ID_LENGTH];
    format!("{OWN_PREFIX}{}.{}.{id}", label(server), label(row.trim_start_matches('-')))
}

/// What a person would call a secret.
pub(super) fn label_of(name: &str) -> &str {
    if is_own(name) { name.split('.').nth(2).unwrap_or(name) } else { name }
}

/// The name of the secret that Midcall made, if the whole text is one.
pub(super) fn stored_name(text: &str) -> Option<&str> {
    match pieces(text)[..] {
        [Piece::Secret(name)] if is_own(name) => Some(name),
        _ => None,
    }
}

/// Those names are long, and say nothing to a person.
pub(super) fn without_own_names(text: &str) -> String {
    let show = |piece: &Piece<'_>| match piece {
        Piece::Text(text) => (*text).to_owned(),
        Piece::Env(name) => format!("${{env:{name}}}"),
        Piece::Secret(name) if is_own(name) => HIDDEN.to_owned(),
        Piece::Secret(name) => format!("${{secret:{name}}}"),
    };
    pieces(text).iter().map(show).collect()
}

fn label(text: &str) -> String {
    text.chars().take(LONGEST_LABEL).map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' }).collect()
}

/// The keys of the secrets that Midcall made for `before` and that `text` no longer names, even in a comment.
pub(super) fn abandoned(before: &Entries, text: &str) -> Vec<String> {
    let before = Value::Object(before.clone()).to_string();
    let names = secret_names(&before).filter(|name| is_own(name) && !text.contains(name));
    names.filter_map(|name| secret_key(name).ok()).collect()
}

fn is_own(name: &str) -> bool {
    let id = name.strip_prefix(OWN_PREFIX).and_then(|rest| rest.rsplit_once('.'));
    id.is_some_and(|(_, id)| id.len() == ID_LENGTH && id.chars().all(|c| c.is_ascii_hexdigit()))
}
