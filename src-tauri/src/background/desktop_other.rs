//! Windows and macOS always have a tray, but do not say whether a notification was shown.

use tauri::AppHandle;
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
