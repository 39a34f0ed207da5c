//! Windows and macOS always have a tray, but do not say whether a notification was shown.

use tauri::{AppHandle, WebviewWindow};
use tauri_plugin_notification::NotificationExt;

pub(super) async fn has_tray() -> bool {
    true
}

pub(super) struct Notifier(Option<AppHandle>);

impl Notifier {
    pub(super) fn new(app: &AppHandle) -> Self {
        Self(app.plugin(tauri_plugin_notification::init()).ok().map(|()| app.clone()))
    }

    /// Whether the person will see it. That is never known here, so the window appears as well.
    pub(super) async fn show(&self, title: &str, body: &str) -> bool {
        if let Some(app) = &self.0 {
            let _ = app.notification().builder().title(title).body(body).show();
        }
        false
    }

    /// The plugin cannot take a notification back on a desktop.
    pub(super) async fn withdraw(&self) {}
}

pub(crate) fn show_in_front(window: &WebviewWindow) -> tauri::Result<()> {
    window.show()?;
    window.unminimize()?;
    window.set_focus()
}

/// A minimised window stays so, since restoring it would focus it. Its button asks for attention instead.
pub(crate) fn show_without_focus(window: &WebviewWindow) -> tauri::Result<()> {
    if window.is_minimized()? {
        return Ok(());
    }
    window.set_focusable(false)?;
    let shown = window.show();
    window.set_focusable(true).and(shown)
}
