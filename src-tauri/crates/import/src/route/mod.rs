//! How an app's entry reaches its server: by itself or through Midcall.

mod launcher;
mod shape;

use std::ops::Range;

use serde_json::Value;

pub use self::launcher::Launcher;
pub use self::shape::command_words;
use self::shape::{REMOTE_KEYS, edit_variables, set_command, variables};
pub(crate) use self::shape::{foreign_sign_in, runs_elsewhere};
use crate::{App, Result, URL_KEYS, transport};

pub(crate) const PROFILE_VARIABLE: &str = "MIDCALL_HOME";

#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    /// The app starts the server itself, or the entry names no server.
    Command,
    Url,
    /// Through `midcall wrap`.
    Wrapped,
    /// Through `midcall gateway --server`, to the server that has this name in Midcall.
    OneServer(String),
    /// Plain `midcall gateway`.
    Gateway,
}

/// Midcall's part of a command line. Other words may stand before it, as in `cmd /c midcall …`.
pub(crate) struct Part {
    pub(crate) route: Route,
    /// For a wrapper, the server's own command follows these.
    pub(crate) words: Range<usize>,
    /// A wrapper's `--name`.
    pub(crate) name: Option<String>,
}

impl Route {
    pub fn of(entry: &Value) -> Self {
        match Part::find(&command_words(entry).unwrap_or_default()) {
            Some(part) => part.route,
            None if URL_KEYS.iter().any(|key| transport(entry)[key].as_str().is_some_and(|url| !url.is_empty())) => {
                Self::Url
            }
            None => Self::Command,
        }
    }

    pub fn uses_midcall(&self) -> bool {
        !matches!(self, Self::Command | Self::Url)
    }
}

impl Part {
    pub(crate) fn find(words: &[String]) -> Option<Self> {
        let start =
            words.windows(2).position(|pair| is_midcall(&pair[0]) && matches!(&*pair[1], "wrap" | "gateway"))?;
        let flags = &words[start + 2..];
        if words[start + 1] == "gateway" {
            let route = flag(flags, "--server").map_or(Route::Gateway, Route::OneServer);
            return Some(Self { route, words: start..words.len(), name: None });
        }
        let count = flags.iter().position(|word| word == "--").filter(|count| count + 1 < flags.len())?;
        Some(Self { route: Route::Wrapped, words: start..start + count + 3, name: flag(&flags[..count], "--name") })
    }
}

fn is_midcall(word: &str) -> bool {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word).to_lowercase();
    file.strip_suffix(".exe").unwrap_or(&file) == "midcall"
}

fn flag(words: &[String], name: &str) -> Option<String> {
    let apart = words.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1].as_str());
    apart.or_else(|| words.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))).map(str::to_owned)
}

/// A wrapped entry that starts its server itself again.
pub fn unwrapped(app: App, entry: &Value) -> Result<Value> {
    let mut words = command_words(entry)?;
    let mut entry = entry.clone();
    if let Some(Part { route: Route::Wrapped, words: wrapper, .. }) = Part::find(&words) {
        words.drain(wrapper);
        set_command(app, &mut entry, &words);
        edit_variables(app, &mut entry, |variables| drop(variables.shift_remove(PROFILE_VARIABLE)));
    }
    Ok(entry)
}

/// An entry of `midcall gateway --server`, with the URL and the sign-in of its earlier self. Its other keys stay.
pub fn addressed_like(app: App, entry: &Value, earlier: &Value) -> Value {
    let mut keys = entry.as_object().cloned().unwrap_or_default();
    for key in [&["command", "cmd", "args", "type"], &URL_KEYS[..], &REMOTE_KEYS].concat() {
        match earlier.get(key) {
            Some(value) => keys.insert(key.to_owned(), value.clone()),
            None => keys.shift_remove(key),
        };
    }
    let mut entry = Value::Object(keys);
    // Codex refuses a URL with variables beside it.
    edit_variables(app, &mut entry, |now| *now = variables(app, earlier));
    entry
}

/// Codex lays a project's entry over the user's entry of that name, key by key. Whether either can be changed without
/// the two mixing into a wrong command.
pub fn is_merge_safe(app: App, user: &Value, project: &Value) -> bool {
    let has = |entry: &Value, key: &str| entry.get(key).is_some();
    let is_whole = has(project, "command") && has(project, "args") && !has(user, "url");
    let sets_address = [&["command", "args"], &URL_KEYS[..], &REMOTE_KEYS].concat().iter().any(|key| has(project, key));
    app != App::Codex || is_whole || !sets_address
}
