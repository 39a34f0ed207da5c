//! Shows and hides the main window. It appears only once its page has loaded, and is made when it is first needed.

#[cfg_attr(target_os = "linux", path = "show_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "show_other.rs")]
mod show;

use parking_lot::Mutex;
use tauri::webview::{PageLoadEvent, PageLoadPayload};
use tauri::{AppHandle, Manager, Webview, WebviewWindow, Window};

use crate::idle_clock;
use crate::window::{self, Which};

/// The later one outranks the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Showing {
    WithoutFocus,
    /// Takes the focus, so it is only for when the person asks. A window manager may refuse.
    InFront,
}

#[derive(Default)]
struct State {
    /// A second launch can come before the app is ready to make a window.
    has_started: bool,
    is_loaded: bool,
    /// How it appears as soon as its page has loaded.
    owed: Option<Showing>,
}

#[derive(Default)]
pub(crate) struct MainWindow(Mutex<State>);

impl MainWindow {
    pub(crate) fn new(owed: Option<Showing>) -> Self {
        Self(Mutex::new(State { owed, ..State::default() }))
    }
}

fn change<T>(app: &AppHandle, work: impl FnOnce(&mut State) -> T) -> T {
    work(&mut app.state::<MainWindow>().0.lock())
}

pub(crate) fn get(app: &AppHandle) -> Option<WebviewWindow> {
    window::get(app, Which::Main)
}

pub(crate) fn start(app: &AppHandle) -> tauri::Result<()> {
    change(app, |state| state.has_started = true);
    if is_owed(app) { window::make_now(app, Which::Main) } else { Ok(()) }
}

pub(crate) fn is_owed(app: &AppHandle) -> bool {
    change(app, |state| state.owed.is_some())
}

pub(crate) fn raise(app: &AppHandle) {
    show(app, Showing::InFront);
}

pub(crate) fn show(app: &AppHandle, showing: Showing) {
    change(app, |state| state.owed = state.owed.max(Some(showing)));
    // On one thread, so that the window is not given up between here and there.
    window::on_main_thread(app, show_if_owed);
}

/// A reload shows nothing that was hidden.
pub(crate) fn on_page_load(page: &Webview, load: &PageLoadPayload<'_>) {
    if Which::of(page.label()) == Which::Main && load.event() == PageLoadEvent::Finished {
        change(page.app_handle(), |state| state.is_loaded = true);
        show_if_owed(page.app_handle());
    }
}

pub(crate) fn forget_page(app: &AppHandle) {
    change(app, |state| state.is_loaded = false);
}

fn show_if_owed(app: &AppHandle) {
    let Some(window) = get(app).filter(|_| change(app, |state| state.is_loaded)) else {
        if change(app, |state| state.has_started && state.owed.is_some()) {
            window::make(app, Which::Main);
        }
        return;
    };
    let _ = match change(app, |state| state.owed.take()) {
        Some(Showing::InFront) => show::in_front(&window),
        Some(Showing::WithoutFocus) => show::without_focus(&window),
        None => Ok(()),
    };
}

/// GTK forgets the place of a window that is hidden, unless it is told it again.
pub(crate) fn hide(window: &Window) -> tauri::Result<()> {
    let place = if window.is_maximized().unwrap_or(true) { None } else { window.outer_position().ok() };
    window.hide()?;
    let _ = place.map(|place| window.set_position(place));
    idle_clock::restart(window.app_handle());
    Ok(())
}
