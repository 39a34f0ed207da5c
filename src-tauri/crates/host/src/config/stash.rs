//! Takes secret values out of an entry that is being saved, and tells which of them the file no longer needs.

use secrecy::SecretString;
use serde_json::{Map, Value};

use super::variables::{Piece, has_variables, pieces, secret_key};
use super::{Address, Entries, guess};
use crate::api::AddressDraft;
use crate::text::digest;
use crate::{HostError, Result};

const OWN_PREFIX: &str = "midcall.";
const ID_LENGTH: usize = 12;
const LONGEST_LABEL: usize = 40;

/// A value on its way to the keyring.
pub(super) struct Stashed {
    pub(super) key: String,
    pub(super) value: SecretString,
    /// The field and the row, if the file holds this value now and would lose it.
    pub(super) taken_from: Option<(&'static str, String)>,
}

/// Every value gets a new name. So no other entry's secret is overwritten, and a changed secret changes its entry,
/// which restarts the server.
pub(super) struct Stash<'a> {
    /// Random, and the same for each pass of one save.
    pub(super) seed: &'a str,
    pub(super) values: Vec<Stashed>,
}

impl Stash<'_> {
    /// `before` is the address that the file holds now.
    pub(super) fn take_rows(
        &mut self,
        server: &str,
        draft: &AddressDraft,
        before: Option<&Address>,
        entry: &mut Map<String, Value>,
    ) -> Result<()> {
        let field = if matches!(draft, AddressDraft::Command { .. }) { "env" } else { "headers" };
        let in_file = match before {
            Some(Address::Command(command)) => &command.env[..],
            Some(Address::Remote(remote)) => &remote.headers,
            None => &[],
        };
        for (name, slot) in entry.get_mut(field).and_then(Value::as_object_mut).into_iter().flatten() {
            let Some(value) = slot.as_str().filter(|value| is_marked(draft, name, value)) else { continue };
            match pieces(value)[..] {
                [] | [Piece::Env(_) | Piece::Secret(_)] => {}
                [Piece::Text(_)] => {
                    let is_in_file = in_file.iter().any(|(_, old)| old == value);
                    *slot = self.take(server, name, value, is_in_file.then(|| (field, name.clone())))?;
                }
                _ => {
                    let advice =
                        format!("\"{name}\" uses ${{…}}, which is not filled in inside a secret. Switch Secret off.");
                    return Err(HostError::in_field(field, advice));
                }
            }
        }
        Ok(())
    }

    pub(super) fn take_client_secret(&mut self, server: &str, entry: &mut Map<String, Value>) -> Result<()> {
        if let Some(slot) = entry.get_mut("oauth").and_then(|oauth| oauth.get_mut("clientSecret"))
            && let Some(value) = slot.as_str().filter(|value| !value.is_empty() && !has_variables(value))
        {
            *slot = self.take(server, "clientSecret", value, None)?;
        }
        Ok(())
    }

    /// Gives what stands in the file in the value's place.
    fn take(
        &mut self,
        server: &str,
        row: &str,
        value: &str,
        taken_from: Option<(&'static str, String)>,
    ) -> Result<Value> {
        let name = own_name(self.seed, self.values.len(), server, row);
        self.values.push(Stashed { key: secret_key(&name)?, value: value.into(), taken_from });
        Ok(format!("${{secret:{name}}}").into())
    }
}

/// The name of a secret that is deleted with the last entry that uses it.
pub(crate) fn own_name(seed: &str, number: usize, server: &str, row: &str) -> String {
    let id = &digest(format!("{seed} {number}"))[..ID_LENGTH];
    format!("{OWN_PREFIX}{}.{}.{id}", label(server), label(row))
}

/// A `NAME=value` at the start of a command line has no row with a switch, so it is guessed.
pub(super) fn is_marked(draft: &AddressDraft, name: &str, value: &str) -> bool {
    let (AddressDraft::Command { env: rows, .. } | AddressDraft::Url { headers: rows, .. }) = draft;
    rows.iter().find(|row| row.name.trim() == name).map_or_else(|| guess::is_secret(name, value), |row| row.secret)
}

fn label(text: &str) -> String {
    text.chars().take(LONGEST_LABEL).map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' }).collect()
}

/// The keys of the secrets that Midcall made for `before` and that `text` no longer names, even in a comment.
pub(super) fn abandoned(before: &Entries, text: &str) -> Vec<String> {
    let before = Value::Object(before.clone()).to_string();
    let names = pieces(&before).into_iter().filter_map(|piece| match piece {
        Piece::Secret(name) if is_own(name) && !text.contains(name) => Some(name),
        _ => None,
    });
    names.filter_map(|name| secret_key(name).ok()).collect()
}

fn is_own(name: &str) -> bool {
    let id = name.strip_prefix(OWN_PREFIX).and_then(|rest| rest.rsplit_once('.'));
    id.is_some_and(|(_, id)| id.len() == ID_LENGTH && id.chars().all(|c| c.is_ascii_hexdigit()))
}
