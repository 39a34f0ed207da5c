//! The main window and the prompt, which only ever show the embedded UI.

use midcall_host::Profile;
use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder, Wry};

use crate::panels;

pub(crate) const LABEL: &str = "main";
pub(crate) const PROMPT_LABEL: &str = "prompt";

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

pub(crate) fn open(app: &AppHandle, on_loaded: fn(&AppHandle)) -> tauri::Result<()> {
    let window = confined(app, LABEL, WebviewUrl::default())
        .title("Midcall")
        .inner_size(1100.0, 740.0)
        .min_inner_size(720.0, 520.0)
        .center()
        .prevent_overflow()
        .on_page_load(move |window, page| {
            if page.event() == PageLoadEvent::Finished {
                on_loaded(window.app_handle());
            }
        });
    panels::confine(&window.build()?)
}

pub(crate) fn open_prompt(app: &AppHandle) -> tauri::Result<()> {
    let window = confined(app, PROMPT_LABEL, WebviewUrl::App("index.html?prompt".into()))
        .title("Midcall prompt")
        .inner_size(560.0, 420.0)
        .min_inner_size(360.0, 160.0)
        .focused(false)
        .always_on_top(true)
        .visible_on_all_workspaces(true)
        .minimizable(false)
        .maximizable(false);
    panels::confine(&window.build()?)
}

/// What both windows may and may not do.
fn confined<'a>(app: &'a AppHandle, label: &str, page: WebviewUrl) -> WebviewWindowBuilder<'a, Wry, AppHandle> {
    let handle = app.clone();
    WebviewWindowBuilder::new(app, label, page)
        // On Windows and macOS an empty webview is white, in dark mode too.
        .visible(false)
        .on_navigation(move |url| is_the_app(url) || panels::is_expected(&handle, url))
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .zoom_hotkeys_enabled(label == LABEL)
        .initialization_script(RELOAD_KEY)
        // Tauri's handler would swallow text that is dragged into a field.
        .disable_drag_drop_handler()
        // macOS has no way to move a webview's folder into the profile.
        .incognito(cfg!(target_os = "macos") && app.state::<Profile>().id().is_some())
}

fn is_the_app(url: &Url) -> bool {
    let (scheme, host) = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    url.scheme() == scheme && url.host_str() == Some(host) && url.port().is_none()
}
