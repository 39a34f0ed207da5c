//! What Midcall asks of the desktop: a global shortcut, and being started at login.

pub(crate) mod login;
pub(crate) mod shortcut;

use std::path::PathBuf;

use serde::{Serialize, Serializer};
use tauri::AppHandle;

/// Each is a sentence for the person.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SettingsError {
    #[error("“{0}” is not a shortcut. An example of one is {usual}.", usual = shortcut::USUAL)]
    NotAShortcut(String),
    #[error("Add Ctrl, Alt or Super. Without one of them, you could no longer type that key in other apps.")]
    NoModifier,
    #[error("{0} could not be registered. Another app may be using it, so choose a different one.")]
    Taken(String),
    #[error("This desktop does not let Midcall register a global shortcut.")]
    NoShortcuts,
    #[error("Cannot use {path}: {cause}.")]
    File { path: PathBuf, cause: std::io::Error },
    #[error("This is a separate profile, set by MIDCALL_HOME. Only the usual profile can start at login.")]
    SeparateProfile,
    #[error("The login items are not available: {0}.")]
    Login(#[from] tauri_plugin_autostart::Error),
}

impl Serialize for SettingsError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    shortcut: String,
    shortcut_problem: Option<String>,
    starts_at_login: bool,
    login_problem: Option<SettingsError>,
}

pub(crate) fn read(app: &AppHandle) -> Settings {
    let (shortcut::Chosen { text, problem }, login) = (shortcut::chosen(app), login::is_on(app));
    Settings {
        shortcut: text,
        shortcut_problem: problem,
        starts_at_login: matches!(login, Ok(true)),
        login_problem: login.err(),
    }
}
