//! The global shortcut that gives the prompt the keyboard.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use midcall_host::{OrLog, Profile};
use parking_lot::Mutex;
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_global_shortcut::{Builder, GlobalShortcut, Modifiers, Shortcut, ShortcutState};

use super::SettingsError;

/// Windows reads AltGr as Ctrl+Alt, and AltGr+M types µ on many keyboards.
pub(super) const USUAL: &str = if cfg!(windows) { "Ctrl+Alt+Shift+M" } else { "Ctrl+Alt+M" };

#[derive(Clone, Default)]
pub(super) struct Chosen {
    /// As the person wrote it. Empty means none.
    pub(super) text: String,
    /// Why it does not work.
    pub(super) problem: Option<String>,
}

struct Setting {
    file: PathBuf,
    chosen: Mutex<Chosen>,
}

/// Midcall works without the shortcut, so a failure is only kept for Settings to show.
pub(crate) fn start(app: &AppHandle, profile: &Profile, on_press: fn(&AppHandle)) {
    if !is_wayland() {
        let plugin = Builder::new().with_handler(move |app, _, event| {
            if event.state == ShortcutState::Pressed {
                on_press(app);
            }
        });
        app.plugin(plugin.build()).or_log("Global shortcuts are not available");
    }
    let file = profile.data_dir().join("window").join("shortcut");
    let chosen = match load(&file) {
        Ok(text) => Chosen { problem: register(app, &text).err().map(|error| error.to_string()), text },
        Err(error) => Chosen { text: String::new(), problem: Some(error.to_string()) },
    };
    app.manage(Setting { file, chosen: Mutex::new(chosen) });
}

pub(super) fn chosen(app: &AppHandle) -> Chosen {
    app.try_state::<Setting>().map(|setting| setting.chosen.lock().clone()).unwrap_or_default()
}

/// The shortcut, if pressing it does anything.
pub(crate) fn working(app: &AppHandle) -> Option<String> {
    let Chosen { text, problem } = chosen(app);
    if text.is_empty() || problem.is_some() { None } else { Some(text) }
}

/// The old shortcut stays unless the new one is both registered and saved.
pub(crate) fn change(app: &AppHandle, text: &str) -> Result<(), SettingsError> {
    let (setting, old) = (app.state::<Setting>(), working(app).unwrap_or_default());
    let is_same = parse(text)? == parse(&old)?;
    if !is_same {
        register(app, text)?;
    }
    let saved = midcall_files::replace(&setting.file, text.as_bytes());
    if !is_same {
        unregister(app, if saved.is_ok() { &old } else { text });
    }
    saved.map_err(|cause| SettingsError::File { path: setting.file.clone(), cause })?;
    *setting.chosen.lock() = Chosen { text: text.to_owned(), problem: None };
    Ok(())
}

/// XWayland would take the shortcut, and then report it only while one of its own windows has the focus.
fn is_wayland() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
}

fn load(file: &Path) -> Result<String, SettingsError> {
    match std::fs::read_to_string(file) {
        Ok(text) => Ok(text.trim().to_owned()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(USUAL.to_owned()),
        Err(cause) => Err(SettingsError::File { path: file.to_owned(), cause }),
    }
}

fn parse(text: &str) -> Result<Option<Shortcut>, SettingsError> {
    if text.is_empty() {
        return Ok(None);
    }
    let shortcut: Shortcut = text.parse().map_err(|_| SettingsError::NotAShortcut(text.to_owned()))?;
    if shortcut.mods.difference(Modifiers::SHIFT).is_empty() {
        return Err(SettingsError::NoModifier);
    }
    Ok(Some(shortcut))
}

fn register(app: &AppHandle, text: &str) -> Result<(), SettingsError> {
    let Some(shortcut) = parse(text)? else { return Ok(()) };
    let shortcuts = app.try_state::<GlobalShortcut<Wry>>().ok_or(SettingsError::NoShortcuts)?;
    shortcuts.register(shortcut).map_err(|cause| {
        log::warn!("The shortcut {text} was not registered: {cause}");
        SettingsError::Taken(text.to_owned())
    })
}

fn unregister(app: &AppHandle, text: &str) {
    if let (Ok(Some(shortcut)), Some(shortcuts)) = (parse(text), app.try_state::<GlobalShortcut<Wry>>()) {
        shortcuts.unregister(shortcut).or_log("A shortcut was not released");
    }
}
