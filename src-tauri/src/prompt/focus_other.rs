//! Shows and hides the prompt on Windows and macOS.

use tauri::{LogicalPosition, LogicalSize, WebviewWindow};

pub(super) fn place(window: &WebviewWindow, at: LogicalPosition<f64>, size: LogicalSize<f64>) -> tauri::Result<()> {
    window.set_position(at)?;
    window.set_size(size)
}

pub(super) fn show_and_leave(window: &WebviewWindow) -> tauri::Result<()> {
    window.set_focusable(false)?;
    let shown = window.show();
    window.set_focusable(true).and(shown)
}

pub(super) fn show_and_take(window: &WebviewWindow) -> tauri::Result<()> {
    window.show()?;
    window.set_focus()
}

/// Windows activates the next window by itself. macOS keeps an app active until the whole of it is hidden.
pub(super) fn hide_and_return(window: &WebviewWindow) -> tauri::Result<()> {
    #[cfg(target_os = "macos")]
    if window.is_focused()? {
        window.hide()?;
        return tauri::Manager::app_handle(window).hide();
    }
    window.hide()
}
