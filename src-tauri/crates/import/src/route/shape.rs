//! Where each app's entry keeps its command and its variables.

use std::path::Path;

use serde_json::{Value, json};

use crate::command_line::is_whole_line;
use crate::entry::{scalar, scalars, transport, transport_mut};
use crate::{App, Entry, Result, split_command};

/// What goes with a URL. Codex refuses its whole file when a command has one of them.
#[rustfmt::skip]
pub(super) const REMOTE_KEYS: [&str; 18] = [
    "auth", "bearer_token", "bearer_token_env_var", "client_id", "client_secret_key", "env_http_headers", "headers",
    "http_headers", "oauth", "oauth_resource", "oauthClient", "oauthClientId", "oauthGrantType", "oauthPublicClient",
    "oauthScopes", "scopes", "transport", "transportType",
];
/// Ways to sign in that only their own app has.
const FOREIGN_SIGN_INS: [&str; 6] =
    ["http_headers_helper", "authProviderType", "targetAudience", "auth", "oauthGrantType", "oidc"];

/// The key that asks for a way to sign in that Midcall lacks.
pub(crate) fn foreign_sign_in(entry: &Value) -> Option<&'static str> {
    let is_foreign = |way: &Value| match way {
        Value::String(way) => !["oauth", "dynamic_discovery", "authorization_code"].contains(&way.as_str()),
        _ => way == true,
    };
    FOREIGN_SIGN_INS.into_iter().find(|key| is_foreign(&entry[key]))
}

pub(crate) fn runs_elsewhere(entry: &Value) -> bool {
    ["environment_id", "experimental_environment"].iter().any(|key| entry[key].as_str().is_some_and(|it| it != "local"))
}

/// Zed once kept the arguments and variables inside the command.
fn holder(entry: &Value) -> &Value {
    if entry["command"].is_object() { &entry["command"] } else { transport(entry) }
}

fn holder_mut(entry: &mut Value) -> Option<&mut Entry> {
    if entry["command"].is_object() { entry["command"].as_object_mut() } else { transport_mut(entry).as_object_mut() }
}

/// `None` also for a command that is a list.
pub(super) fn program(entry: &Value) -> Option<&str> {
    let program = [&entry["command"]["path"], &transport(entry)["command"], &entry["cmd"]];
    let program = program.into_iter().find_map(Value::as_str);
    program.map(str::trim).filter(|program| !program.is_empty())
}

/// The program and its arguments, with the app's variables still in them.
pub fn command_words(entry: &Value) -> Result<Vec<String>> {
    if entry["command"].as_array().is_some_and(|words| !words.is_empty()) {
        return Ok(scalars(&entry["command"]).ok_or("\"command\" must be a list of strings.")?);
    }
    let program = program(entry).ok_or("The entry needs a \"command\" or a \"url\".")?;
    let args = scalars(&holder(entry)["args"]).ok_or("\"args\" must be a list of strings.")?;
    if !holds_arguments(program) {
        return Ok([vec![program.to_owned()], args].concat());
    }
    let line = split_command(program, None)?;
    match line.env.first() {
        Some((name, _)) => Err(format!("Its command starts by setting {name}. Move that to \"env\".").into()),
        None => Ok([vec![line.program], line.args, args].concat()),
    }
}

/// Whether `command` is a whole line, and not a path with a space in it.
pub(super) fn holds_arguments(command: &str) -> bool {
    let starts_with_program = || command.split(' ').next().is_some_and(is_file) || command.starts_with(['"', '\'']);
    command.contains(' ') && !is_file(command) && (is_whole_line(command) || starts_with_program())
}

pub(super) fn is_file(path: &str) -> bool {
    Path::new(path).is_absolute() && Path::new(path).is_file()
}

/// Arguments that stay are left as they are written, so that a number remains one.
pub(super) fn set_command(app: App, entry: &mut Value, words: &[String]) {
    if let (App::Opencode, Some(entry)) = (app, entry.as_object_mut()) {
        entry.insert("command".to_owned(), json!(words));
        return;
    }
    let key = match app {
        _ if entry["command"].is_object() => "path",
        App::Goose => "cmd",
        _ => "command",
    };
    let (Some(holder), Some((program, words))) = (holder_mut(entry), words.split_first()) else { return };
    let mut args: Vec<Value> = words.iter().map(|word| json!(word)).collect();
    let written = holder.get("args").and_then(Value::as_array).into_iter().flatten();
    for (new, old) in args.iter_mut().rev().zip(written.rev()) {
        if scalar(old).as_deref() == new.as_str() {
            *new = old.clone();
        }
    }
    holder.insert(key.to_owned(), json!(program));
    // Those refuse an entry without the key.
    if args.is_empty() && !matches!(app, App::Goose | App::Zed | App::Copilot | App::Kiro) {
        holder.shift_remove("args");
    } else {
        holder.insert("args".to_owned(), args.into());
    }
}

fn variables_key(app: App) -> &'static str {
    match app {
        App::Goose => "envs",
        App::Opencode => "environment",
        _ => "env",
    }
}

pub(super) fn variables(app: App, entry: &Value) -> Entry {
    holder(entry)[variables_key(app)].as_object().cloned().unwrap_or_default()
}

pub(super) fn edit_variables(app: App, entry: &mut Value, edit: impl FnOnce(&mut Entry)) {
    let before = variables(app, entry);
    let mut after = before.clone();
    edit(&mut after);
    match holder_mut(entry) {
        Some(_) if after == before => {}
        Some(holder) if after.is_empty() => drop(holder.shift_remove(variables_key(app))),
        Some(holder) => drop(holder.insert(variables_key(app).to_owned(), Value::Object(after))),
        None => {}
    }
}
