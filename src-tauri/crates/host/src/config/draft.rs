//! An entry as the settings screen edits it, and back.

use std::collections::HashSet;

use http::{HeaderName, HeaderValue};
use midcall_import::CommandLine;
pub(crate) use midcall_import::parse_url;
use serde_json::{Map, Value, json};

use super::entry::parse_timeout;
use super::variables::{Piece, pieces};
use super::{Address, Command, Remote, guess};
use crate::api::{AddressDraft, Pair, Protocol, ServerDraft};
use crate::{HostError, Result};

const COMMAND_KEYS: [&str; 4] = ["command", "args", "env", "cwd"];
const REMOTE_KEYS: [&str; 2] = ["url", "headers"];

/// An entry of the file. A value that stands there in plain text stays, until the user marks it as secret.
pub(crate) fn from_saved(name: &str, entry: &Value) -> std::result::Result<ServerDraft, String> {
    let mut draft = from_entry(name, entry)?;
    let (AddressDraft::Command { env: rows, .. } | AddressDraft::Url { headers: rows, .. }) = &mut draft.address;
    for row in rows {
        row.secret = is_stored(&row.value);
    }
    Ok(draft)
}

/// An entry from elsewhere, with the values that look like secrets marked.
pub(crate) fn from_entry(name: &str, entry: &Value) -> std::result::Result<ServerDraft, String> {
    let entry = entry.as_object().ok_or("The entry must be an object.")?;
    let mut others = entry.clone();
    others.retain(|key, _| !COMMAND_KEYS.iter().chain(&REMOTE_KEYS).chain(&["protocol", "timeout"]).any(|k| k == key));
    let protocol = entry.get("protocol").and_then(|protocol| serde_json::from_value(protocol.clone()).ok());
    Ok(ServerDraft {
        protocol: protocol.unwrap_or_default(),
        timeout: entry.get("timeout").filter(|timeout| !timeout.is_null()).map(Value::to_string).unwrap_or_default(),
        other_keys: (!others.is_empty()).then(|| Value::Object(others).to_string()),
        ..from_address(name, Address::parse(entry)?)
    })
}

pub(super) fn from_address(name: &str, address: Address) -> ServerDraft {
    let pairs = |pairs: Vec<(String, String)>| pairs.into_iter().map(guessed).collect();
    let address = match address {
        Address::Command(command) => AddressDraft::Command {
            command_line: command.line(),
            cwd: command.cwd.unwrap_or_default(),
            env: pairs(command.env),
        },
        Address::Remote(remote) => AddressDraft::Url { url: remote.url, headers: pairs(remote.headers) },
    };
    ServerDraft { name: name.to_owned(), address, protocol: Protocol::Auto, timeout: String::new(), other_keys: None }
}

fn guessed((name, value): (String, String)) -> Pair {
    Pair { secret: is_stored(&value) || guess::is_secret(&name, &value), name, value }
}

fn is_stored(value: &str) -> bool {
    matches!(pieces(value)[..], [Piece::Secret(_)])
}

/// Writes `draft` over `entry`, leaving the keys that the screen does not show.
pub(super) fn apply(draft: &ServerDraft, entry: &mut Map<String, Value>) -> Result<Address> {
    let address = checked_address(&draft.address)?;
    let object = |pairs: &[(String, String)]| {
        (!pairs.is_empty()).then(|| pairs.iter().map(|(name, value)| (name.clone(), json!(value))).collect())
    };
    let (foreign_keys, is_command) = match &address {
        Address::Command(command) => {
            set(entry, "command", Some(json!(command.program)));
            set(entry, "args", (!command.args.is_empty()).then(|| json!(command.args)));
            set(entry, "env", object(&command.env));
            set(entry, "cwd", command.cwd.as_deref().map(Value::from));
            (&REMOTE_KEYS[..], true)
        }
        Address::Remote(remote) => {
            set(entry, "url", Some(json!(remote.url)));
            set(entry, "headers", object(&remote.headers));
            (&COMMAND_KEYS[..], false)
        }
    };
    entry.retain(|key, value| {
        let wrong_type = key == "type" && (value == "stdio") != is_command;
        !wrong_type && !foreign_keys.contains(&key.as_str())
    });

    let keeps_auto = entry.get("protocol").is_some_and(|protocol| protocol == "auto");
    set(entry, "protocol", (draft.protocol != Protocol::Auto || keeps_auto).then(|| json!(draft.protocol)));
    let timeout = Some(draft.timeout.trim()).filter(|text| !text.is_empty());
    let timeout = timeout.map(|text| serde_json::from_str::<Value>(text).unwrap_or_default());
    timeout.as_ref().map(parse_timeout).transpose().map_err(|cause| HostError::in_field("timeout", cause))?;
    set(entry, "timeout", timeout);
    Ok(address)
}

fn set(entry: &mut Map<String, Value>, key: &str, value: Option<Value>) {
    match value {
        Some(value) => entry.insert(key.to_owned(), value),
        None => entry.shift_remove(key),
    };
}

fn checked_address(draft: &AddressDraft) -> Result<Address> {
    match draft {
        AddressDraft::Command { command_line, cwd, env } => {
            let mut command = split_command(command_line).map_err(|cause| HostError::in_field("address", cause))?;
            let inline = command.env.drain(..).map(guessed);
            let env: Vec<Pair> = inline.chain(env.iter().cloned()).collect();
            command.env =
                checked_pairs("env", &env, |name, value| !name.contains(['=', '\0']) && !value.contains('\0'))?;
            command.cwd = Some(cwd.trim().to_owned()).filter(|cwd| !cwd.is_empty());
            Ok(Address::Command(command))
        }
        AddressDraft::Url { url, headers } => {
            let url = url.trim().to_owned();
            if !url.contains("${") {
                parse_url(&url).map_err(|cause| HostError::in_field("address", cause))?;
            }
            let valid =
                |name: &str, value: &str| HeaderName::try_from(name).is_ok() && HeaderValue::try_from(value).is_ok();
            Ok(Address::Remote(Remote { url, headers: checked_pairs("headers", headers, valid)?, is_old_sse: false }))
        }
    }
}

fn checked_pairs(field: &str, pairs: &[Pair], valid: impl Fn(&str, &str) -> bool) -> Result<Vec<(String, String)>> {
    let mut seen = HashSet::new();
    let filled = pairs.iter().filter(|pair| !pair.name.trim().is_empty() || !pair.value.is_empty());
    filled
        .map(|pair| match pair.name.trim() {
            "" => Err(HostError::in_field(field, "Give each value a name.")),
            name if !valid(name, &pair.value) => {
                Err(HostError::in_field(field, format!("\"{name}\" or its value has a character that is not allowed.")))
            }
            name if !seen.insert(name) => Err(HostError::in_field(field, format!("\"{name}\" is given twice."))),
            name => Ok((name.to_owned(), pair.value.clone())),
        })
        .collect()
}

fn split_command(line: &str) -> std::result::Result<Command, String> {
    let CommandLine { program, args, env } = midcall_import::split_command(line, std::env::home_dir().as_deref())?;
    Ok(Command { program, args, env, ..Command::default() })
}
