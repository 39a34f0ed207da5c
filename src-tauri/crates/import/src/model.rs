//! What reading gives.

use std::path::Path;

use crate::{App, Entry, Places};

/// Where a text came from, as far as that is known.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub places: &'a Places,
    /// Set when the text is known to be this app's settings. Those may hold no server.
    pub app: Option<App>,
    /// Absolute, or just a name when the folder is unknown.
    pub file: Option<&'a Path>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    pub servers: Vec<Server>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Server {
    pub name: String,
    /// In the shape of `mcp.json`, but with [`Input::placeholder`] where an answer goes.
    pub entry: Entry,
    pub inputs: Vec<Input>,
    /// What was guessed, or works differently in Midcall.
    pub notes: Vec<String>,
    /// The one project that the app uses it for.
    pub project: Option<String>,
}

/// A value that the settings refer to and do not hold.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Input {
    pub id: String,
    pub title: String,
    pub secret: bool,
    pub options: Vec<String>,
    pub default: Option<String>,
    /// A variable of `mcp.json` that can stand in when there is neither an answer nor a default.
    pub fallback: Option<String>,
    /// The answer, when a file held it.
    pub known: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

impl Input {
    pub(crate) const PROJECT_FOLDER: &str = "workspaceFolder";

    pub fn is_folder(&self) -> bool {
        self.id == Self::PROJECT_FOLDER
    }

    pub fn placeholder(&self) -> String {
        format!("${{input:{}}}", self.id)
    }
}

impl Reading {
    pub(crate) fn append(&mut self, other: Self) {
        self.servers.extend(other.servers);
        self.skipped.extend(other.skipped);
    }
}
