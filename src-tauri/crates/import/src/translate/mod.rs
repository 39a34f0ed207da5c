//! Gives one entry of any app Midcall's shape, or says why it cannot have it.

mod address;
mod elsewhere;
mod env_file;
mod folder;
mod options;
mod sign_in;
mod tools;
mod variables;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::PathBuf;

use serde_json::{Value, json};

use self::elsewhere::Elsewhere;
use crate::names::suggest_name;
use crate::{App, Entry, ImportError, Origin, Reading, Result, Server, Skipped, check_size};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Import,
    /// The entry comes from a command line, whose variables are translated already.
    CommandLine,
    /// The app goes on using the server through Midcall, and so goes on hiding the tools that it hides.
    Connect,
}

/// What the entries of one map share.
pub(crate) struct Context<'a> {
    pub(crate) origin: Origin<'a>,
    /// `None` for the shape that several apps share.
    pub(crate) app: Option<App>,
    /// The object that holds the map, for its `inputs` and switches.
    pub(crate) settings: &'a Value,
    pub(crate) project: Option<PathBuf>,
    pub(crate) purpose: Purpose,
    elsewhere: OnceCell<Elsewhere>,
}

/// One entry on its way.
struct Translation<'a> {
    context: &'a Context<'a>,
    source: &'a Value,
    line: Option<usize>,
    server: Server,
}

impl<'a> Context<'a> {
    pub(crate) fn new(origin: Origin<'a>, app: Option<App>, settings: &'a Value) -> Self {
        let project = origin.file.and_then(|file| App::project_of(file, origin.places));
        Self { origin, app, settings, project, purpose: Purpose::Import, elsewhere: OnceCell::new() }
    }

    pub(crate) fn translate(&self, name: Option<&str>, source: &Value, line: Option<usize>) -> Reading {
        // Cherry Studio keeps a server under an id.
        let name = if is_from_cherry_studio(source) { source["name"].as_str().or(name) } else { name };
        let server = Server { name: name.unwrap_or_default().trim().to_owned(), ..Server::default() };
        let source = flattened(source);
        let mut translation = Translation { context: self, source: &source, line, server };
        let outcome = translation.run();
        let mut server = translation.server;
        if server.name.is_empty() {
            server.name = suggest_name(&server.entry);
        }
        match outcome {
            Ok(()) => Reading { servers: vec![server], skipped: Vec::new() },
            Err(reason) => {
                Reading { servers: Vec::new(), skipped: vec![Skipped { name: server.name, reason: reason.into() }] }
            }
        }
    }

    /// The keys beside the address, as far as they can be read.
    pub(crate) fn options(&self, name: &str, source: &Value) -> Entry {
        let server = Server { name: name.to_owned(), ..Server::default() };
        let mut translation = Translation { context: self, source, line: None, server };
        // The app is the judge of its own entry, which stays where it is.
        let _ = translation.options();
        translation.server.entry
    }
}

impl<'a> Translation<'a> {
    fn run(&mut self) -> Result<()> {
        if !self.source.is_object() {
            return Err(self.fault("The entry must be an object with a \"command\" or a \"url\""));
        }
        self.check_size([self.source])?;
        self.address()?;
        self.options()?;
        self.variables()?;
        if self.context.purpose != Purpose::Connect {
            self.tools()?;
        }
        let inputs = self.server.inputs.iter().map(|input| json!([input.title, input.options, input.default]));
        self.check_size(self.server.entry.values().chain(&inputs.collect::<Vec<_>>()))?;
        self.keep_unknown_keys();
        self.check_address()
    }

    fn check_size<'v>(&self, parts: impl IntoIterator<Item = &'v Value>) -> Result<()> {
        check_size(parts).map_err(|excess| self.fault(&format!("The entry has {excess}")))
    }

    /// The first of `keys` that has a value.
    fn get(&self, keys: &[&'static str]) -> Option<(&'static str, &'a Value)> {
        let source = self.source;
        keys.iter().map(|key| (*key, &source[key])).find(|(_, value)| !value.is_null() && *value != "")
    }

    fn text(&self, keys: &[&'static str]) -> Result<Option<&'a str>> {
        let as_text = |(key, value): (&str, &'a Value)| {
            value.as_str().ok_or_else(|| self.fault(&format!("\"{key}\" must be a string")))
        };
        self.get(keys).map(as_text).transpose()
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.server.entry.insert(key.to_owned(), value.into());
    }

    fn note(&mut self, note: String) {
        if !self.server.notes.contains(&note) {
            self.server.notes.push(note);
        }
    }

    /// A sentence about this entry, with its line.
    fn fault(&self, what: &str) -> ImportError {
        match self.line {
            Some(line) => format!("{what} (line {line}).").into(),
            None => format!("{what}.").into(),
        }
    }
}

fn is_from_cherry_studio(entry: &Value) -> bool {
    ["isActive", "baseUrl", "longRunning"].iter().any(|key| entry.get(key).is_some())
}

/// With the keys that Cline keeps under `transport` beside the others.
fn flattened(entry: &Value) -> Cow<'_, Value> {
    match (entry, &entry["transport"]) {
        (Value::Object(outer), Value::Object(inner)) => {
            let members = outer.iter().filter(|(key, _)| *key != "transport").chain(inner);
            Cow::Owned(members.map(|(key, value)| (key.clone(), value.clone())).collect())
        }
        _ => Cow::Borrowed(entry),
    }
}

/// The names in a list. One that is an object gives its `name`.
fn names(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(|item| item.as_str().or(item["name"].as_str()))
}
