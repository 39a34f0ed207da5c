//! Shows the main window through GTK, since Tauri cannot say whether it may take the focus.

use gtk::prelude::{GtkWindowExt, WidgetExt};
use tauri::WebviewWindow;

pub(super) fn in_front(window: &WebviewWindow) -> tauri::Result<()> {
    with_gtk(window, |window| {
        window.set_focus_on_map(true);
        window.deiconify();
        window.show_all();
        window.present();
    })
}

pub(super) fn without_focus(window: &WebviewWindow) -> tauri::Result<()> {
    with_gtk(window, |window| {
        // Restoring a minimised window would focus it, and mapping it anew does not.
        if window.is_visible() {
            let (x, y) = window.position();
            window.hide();
            window.move_(x, y);
        }
        window.deiconify();
        window.set_focus_on_map(false);
        window.show_all();
    })
}

fn with_gtk(window: &WebviewWindow, work: fn(&gtk::ApplicationWindow)) -> tauri::Result<()> {
    let moved = window.clone();
    window.run_on_main_thread(move || {
        if let Ok(window) = moved.gtk_window() {
            work(&window);
        }
    })
}
