//! Shows the main window on Windows and macOS.

use tauri::WebviewWindow;

pub(super) fn in_front(window: &WebviewWindow) -> tauri::Result<()> {
    window.show()?;
    window.unminimize()?;
    window.set_focus()
}

/// A minimised window stays so, since restoring it would focus it. Its button asks for attention instead.
pub(super) fn without_focus(window: &WebviewWindow) -> tauri::Result<()> {
    if window.is_minimized()? {
        return Ok(());
    }
    window.set_focusable(false)?;
    let shown = window.show();
    window.set_focusable(true).and(shown)
}
