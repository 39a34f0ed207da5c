//! The one window, which only ever shows the embedded UI.

use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder};

use crate::panels;

pub(crate) const LABEL: &str = "main";

/// Only Windows' webview has a reload key of its own.
const RELOAD_KEY: &str = r#"addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && !event.altKey && event.key === "r") {
    event.preventDefault();
    location.reload();
  }
}, { capture: true });"#;

/// Without a display, as over SSH, Tauri would panic.
pub(crate) fn check_display() -> Result<(), &'static str> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !["DISPLAY", "WAYLAND_DISPLAY", "GDK_BACKEND"].into_iter().any(is_set) {
        return Err("There is no display to open a window on. In a terminal alone, use the `midcall` command.");
    }
    Ok(())
}

pub(crate) fn open(app: &AppHandle, separate_profile: bool, on_loaded: fn(&AppHandle)) -> tauri::Result<()> {
    let handle = app.clone();
    WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Midcall")
        .inner_size(1100.0, 740.0)
        .min_inner_size(720.0, 520.0)
        .center()
        .prevent_overflow()
        // On Windows and macOS an empty webview is white, in dark mode too.
        .visible(false)
        .on_page_load(move |window, page| {
            if page.event() == PageLoadEvent::Finished {
                on_loaded(window.app_handle());
            }
        })
        .on_navigation(move |url| is_the_app(url) || panels::is_expected(&handle, url))
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .zoom_hotkeys_enabled(true)
        .initialization_script(RELOAD_KEY)
        // Tauri's handler would swallow text that is dragged into a field.
        .disable_drag_drop_handler()
        // macOS has no way to move a webview's folder into the profile.
        .incognito(cfg!(target_os = "macos") && separate_profile)
        .build()
        .and_then(|window| panels::confine(&window))
}

fn is_the_app(url: &Url) -> bool {
    let (scheme, host) = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    url.scheme() == scheme && url.host_str() == Some(host) && url.port().is_none()
}
