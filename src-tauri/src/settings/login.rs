//! Start at login. The system's own list is the only record, so a change that is made there shows here too.

use midcall_host::Profile;
use tauri::{AppHandle, Manager, State};
use tauri_plugin_autostart::{AutoLaunchManager, Builder};

use super::SettingsError;

/// A login item cannot carry `MIDCALL_HOME`, so that of a separate profile would start the usual one.
pub(crate) fn start(app: &AppHandle, profile: &Profile, argument: &str) -> tauri::Result<()> {
    if profile.id().is_some() {
        return Ok(());
    }
    app.plugin(Builder::new().arg(argument).build())
}

fn items(app: &AppHandle) -> Result<State<'_, AutoLaunchManager>, SettingsError> {
    app.try_state().ok_or(SettingsError::SeparateProfile)
}

pub(super) fn is_on(app: &AppHandle) -> Result<bool, SettingsError> {
    Ok(items(app)?.is_enabled()?)
}

pub(crate) fn change(app: &AppHandle, on: bool) -> Result<(), SettingsError> {
    let items = items(app)?;
    Ok(if on { items.enable() } else { items.disable() }?)
}
