//! Builds the main window and the prompt, which only ever show the embedded UI.

use midcall_host::Profile;
use tauri::webview::NewWindowResponse;
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder, Wry};

use super::Which;
use crate::panels;

type Builder<'a> = WebviewWindowBuilder<'a, Wry, AppHandle>;

/// Only Windows' webview has a reload key of its own.
const RELOAD_KEY: &str = r#"addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && !event.altKey && event.key === "r") {
    event.preventDefault();
    location.reload();
  }
}, { capture: true });"#;

pub(super) fn open(app: &AppHandle, which: Which) -> tauri::Result<()> {
    let window = match which {
        Which::Main => main(app),
        Which::Prompt => prompt(app),
    };
    panels::confine(&window.build()?)
}

fn main(app: &AppHandle) -> Builder<'_> {
    confined(app, Which::Main, WebviewUrl::default())
        .title("Midcall")
        .inner_size(1100.0, 740.0)
        .min_inner_size(720.0, 520.0)
        .center()
        .prevent_overflow()
}

fn prompt(app: &AppHandle) -> Builder<'_> {
    confined(app, Which::Prompt, WebviewUrl::App("index.html?prompt".into()))
        .title("Midcall prompt")
        .inner_size(560.0, 420.0)
        .min_inner_size(360.0, 160.0)
        .focused(false)
        .always_on_top(true)
        .visible_on_all_workspaces(true)
        .minimizable(false)
        .maximizable(false)
}

/// What both windows may and may not do.
fn confined(app: &AppHandle, which: Which, page: WebviewUrl) -> Builder<'_> {
    let handle = app.clone();
    WebviewWindowBuilder::new(app, which.label(), page)
        // On Windows and macOS an empty webview is white, in dark mode too.
        .visible(false)
        .on_navigation(move |url| is_the_app(url) || panels::is_expected(&handle, url))
        .on_new_window(|_, _| NewWindowResponse::Deny)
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
