//! Shows and hides the prompt through GTK, at once. Tauri would queue these steps. Call them on the main thread.

use gdkx11::{X11Window, x11_get_server_time};
use gtk::prelude::{Cast, GtkWindowExt, WidgetExt};
use tauri::{LogicalPosition, LogicalSize, WebviewWindow};

/// There is none on Wayland, where the compositor decides about the focus.
fn on_x11(window: &gtk::ApplicationWindow) -> Option<X11Window> {
    window.realize();
    window.window()?.downcast().ok()
}

pub(super) fn place(window: &WebviewWindow, at: LogicalPosition<f64>, size: LogicalSize<f64>) -> tauri::Result<()> {
    let window = window.gtk_window()?;
    window.resize(size.width as i32, size.height as i32);
    window.move_(at.x as i32, at.y as i32);
    // GTK resizes later, and the window manager would first push a window that is still too wide back on screen.
    if let Some(native) = on_x11(&window) {
        native.upcast::<gtk::gdk::Window>().move_resize(
            at.x as i32,
            at.y as i32,
            size.width as i32,
            size.height as i32,
        );
    }
    Ok(())
}

pub(super) fn show_and_leave(window: &WebviewWindow) -> tauri::Result<()> {
    let window = window.gtk_window()?;
    // GDK tells the window manager only when this changes, and any key in the window has undone that since.
    window.set_focus_on_map(true);
    window.set_focus_on_map(false);
    show(&window);
    Ok(())
}

pub(super) fn show_and_take(window: &WebviewWindow) -> tauri::Result<()> {
    let window = window.gtk_window()?;
    window.set_focus_on_map(true);
    // GTK never saw the shortcut, and a window manager refuses a request that is older than the last key.
    let now = on_x11(&window).map(|native| {
        let now = x11_get_server_time(&native);
        native.set_user_time(now);
        now
    });
    show(&window);
    window.present_with_time(now.unwrap_or(0));
    Ok(())
}

/// A window manager forgets a hidden window's states.
fn show(window: &gtk::ApplicationWindow) {
    window.set_accept_focus(true);
    window.set_keep_above(true);
    window.stick();
    window.deiconify();
    window.show_all();
}

/// The window manager gives the focus to the window that had it before.
pub(super) fn hide_and_return(window: &WebviewWindow) -> tauri::Result<()> {
    window.gtk_window()?.hide();
    Ok(())
}
