//! An entry as the settings screen edits it, and back.

use std::collections::HashSet;

use http::{HeaderName, HeaderValue};
use midcall_import::CommandLine;
pub(crate) use midcall_import::parse_url;
use serde_json::{Map, Value, json};

use super::entry::{FOLLOW_CALLER, as_written, parse_protocol, parse_timeout, present};
use super::stash::stored_name;
use super::{Address, Command, EntryError, Remote, guess, oauth_draft};
use crate::api::{AddressDraft, Pair, Protocol, ServerDraft};
use crate::{ErrorCode, HostError, Result};

const COMMAND_KEYS: [&str; 5] = ["command", "args", "env", "cwd", FOLLOW_CALLER];
const REMOTE_KEYS: [&str; 2] = ["url", "headers"];

/// An entry of the file. A value that stands there in plain text stays, until the user marks it as secret.
pub(crate) fn from_saved(name: &str, entry: &Value) -> Result<ServerDraft> {
    let mut draft = from_entry(name, entry).map_err(unfit)?;
    draft.opened = Some(entry.to_string());
    let (AddressDraft::Command { env: rows, .. } | AddressDraft::Url { headers: rows, .. }) = &mut draft.address;
    for row in rows {
        row.secret = row.stored.is_some();
    }
    Ok(draft)
}

/// For an entry that the editor cannot show.
pub(super) fn unfit(cause: EntryError) -> HostError {
    HostError::new(ErrorCode::Config, format!("{cause} Correct it in mcp.json."))
}

/// An entry from elsewhere, with the values that look like secrets marked.
pub(crate) fn from_entry(name: &str, entry: &Value) -> std::result::Result<ServerDraft, EntryError> {
    let entry = entry.as_object().ok_or(EntryError::NotAnObject)?;
    let mut others = entry.clone();
    others.retain(|key, _| !COMMAND_KEYS.iter().chain(&REMOTE_KEYS).chain(&["protocol", "timeout"]).any(|k| k == key));
    if let Some(url) = entry.get("url").and_then(Value::as_str)
        && entry.get("type").is_some_and(|kind| kind == "sse")
    {
        // Saving has to know which endpoint the type was for.
        others.insert("url".to_owned(), json!(endpoint(url)));
    }
    let protocol = parse_protocol(present(entry, "protocol"))?;
    let sign_in = Some(oauth_draft::from_entry(entry)).filter(|_| entry.contains_key("url"));
    let pairs = |pairs: Vec<(String, String)>| pairs.into_iter().map(guessed).collect();
    let address = match Address::parse(entry)? {
        Address::Command(command) => AddressDraft::Command {
            command_line: command.line(),
            cwd: command.cwd.unwrap_or_default(),
            env: pairs(command.env),
        },
        Address::Remote(remote) => AddressDraft::Url { url: remote.url, headers: pairs(remote.headers) },
    };
    let timeout = present(entry, "timeout").map(Value::to_string).unwrap_or_default();
    let other_keys = if others.is_empty() { None } else { Some(Value::Object(others).to_string()) };
    Ok(ServerDraft { protocol, timeout, sign_in, other_keys, ..ServerDraft::new(name, address) })
}

fn guessed((name, value): (String, String)) -> Pair {
    let stored = stored_name(&value).map(str::to_owned);
    Pair { secret: stored.is_some() || guess::is_secret(&name, &value), name, value, stored }
}

/// Writes `draft` over `entry`, leaving the keys that the screen does not show.
pub(super) fn apply(draft: &ServerDraft, entry: &mut Map<String, Value>) -> Result<Address> {
    let before = Address::parse(entry).ok();
    let mut address = checked_address(&draft.address, before.as_ref())?;
    match &mut address {
        Address::Command(command) => {
            if entry.contains_key("url") {
                entry.retain(|key, _| key != "type" && !REMOTE_KEYS.contains(&key.as_str()));
            }
            set(entry, "command", Some(json!(command.program)));
            let args = arguments(&command.args, entry.get("args"));
            set(entry, "args", args);
            let env = object(&command.env, entry.get("env"));
            set(entry, "env", env);
            set(entry, "cwd", command.cwd.as_deref().map(Value::from));
            if command.cwd.is_none() {
                command.chosen_over = None;
                entry.shift_remove(FOLLOW_CALLER);
            }
        }
        Address::Remote(remote) => {
            if entry.contains_key("command") {
                entry.retain(|key, _| key != "type" && !COMMAND_KEYS.contains(&key.as_str()));
            }
            // The editor does not show the type. Without it, connecting finds out which transport the new URL has.
            let has_moved =
                entry.get("url").and_then(Value::as_str).is_some_and(|old| endpoint(old) != endpoint(&remote.url));
            if entry.get("type").is_some_and(|kind| kind == "sse") && (has_moved || draft.protocol == Protocol::V2026) {
                entry.shift_remove("type");
            }
            set(entry, "url", Some(json!(remote.url)));
            let headers = object(&remote.headers, entry.get("headers"));
            set(entry, "headers", headers);
            draft.sign_in.as_ref().map_or(Ok(()), |sign_in| oauth_draft::apply(sign_in, entry))?;
        }
    }

    let keeps_auto = entry.get("protocol").is_some_and(|protocol| protocol == "auto");
    set(
        entry,
        "protocol",
        if draft.protocol != Protocol::Auto || keeps_auto { Some(json!(draft.protocol)) } else { None },
    );
    let timeout = Some(draft.timeout.trim()).filter(|text| !text.is_empty());
    let timeout = timeout.map(|text| serde_json::from_str::<Value>(text).unwrap_or_default());
    if let Some(Err(cause)) = timeout.as_ref().map(parse_timeout) {
        return Err(HostError::in_field("timeout", cause.to_string()));
    }
    set(entry, "timeout", timeout);
    Ok(address)
}

/// The last part of a URL's path, such as `sse` or `mcp`.
fn endpoint(url: &str) -> &str {
    let path = url.split(['?', '#']).next().unwrap_or_default();
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// An empty list or object that is there stays, since it may hold comments.
fn set(entry: &mut Map<String, Value>, key: &str, value: Option<Value>) {
    match value {
        Some(value) => drop(entry.insert(key.to_owned(), value)),
        None if entry.get(key).is_some_and(|held| *held == json!([]) || *held == json!({})) => {}
        None => drop(entry.shift_remove(key)),
    }
}

/// A value that stands in the file without quotes stays so.
fn respelt<'a>(text: &str, held: impl IntoIterator<Item = &'a Value>) -> Value {
    let same = held.into_iter().find(|held| as_written(held).as_deref() == Some(text));
    same.cloned().unwrap_or_else(|| json!(text))
}

fn arguments(args: &[String], held: Option<&Value>) -> Option<Value> {
    let held = || held.and_then(Value::as_array).into_iter().flatten();
    if args.is_empty() { None } else { Some(args.iter().map(|arg| respelt(arg, held())).collect()) }
}

fn object(pairs: &[(String, String)], held: Option<&Value>) -> Option<Value> {
    let member = |(name, value): &(String, String)| (name.clone(), respelt(value, held.and_then(|it| it.get(name))));
    if pairs.is_empty() { None } else { Some(pairs.iter().map(member).collect()) }
}

fn checked_address(draft: &AddressDraft, before: Option<&Address>) -> Result<Address> {
    match draft {
        AddressDraft::Command { command_line, cwd, env } => {
            let mut command = match before {
                Some(Address::Command(before)) if before.line() == *command_line => {
                    Command { env: Vec::new(), ..before.clone() }
                }
                _ => split_command(command_line).map_err(|cause| HostError::in_field("address", cause))?,
            };
            if let Some(Address::Command(before)) = before {
                command.chosen_over.clone_from(&before.chosen_over);
            }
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
            name if !seen.insert(if field == "headers" { name.to_lowercase() } else { name.to_owned() }) => {
                Err(HostError::in_field(field, format!("\"{name}\" is given twice.")))
            }
            name => Ok((name.to_owned(), pair.value.clone())),
        })
        .collect()
}

fn split_command(line: &str) -> midcall_import::Result<Command> {
    let CommandLine { program, args, env } = midcall_import::split_command(line, std::env::home_dir().as_deref())?;
    Ok(Command { program, args, env, ..Command::default() })
}
