//! Gives up a window that has been out of sight for a while, since its webview holds most of Midcall's memory.
//!
//! The shell asks the page first. The page replies with what the next page must know, or not at all if it holds
//! something that it cannot hand over.

#[cfg(target_os = "linux")]
mod linux;

use std::time::Duration;

use tauri::{AppHandle, Manager, async_runtime};

use crate::idle_clock::{self, IdleClock};
use crate::pages::{News, Pages};
use crate::window::{self, Which};
use crate::{main_window, prompt};

/// A webview's process takes a moment to end.
const SETTLE: Duration = Duration::from_secs(1);

pub(crate) fn start(app: &AppHandle) {
    idle_clock::restart(app);
    let app = app.clone();
    async_runtime::spawn(async move {
        loop {
            app.state::<IdleClock>().run_out().await;
            window::on_main_thread(&app, ask_pages);
        }
    });
}

fn ask_pages(app: &AppHandle) {
    for which in Which::BOTH.into_iter().filter(|which| is_unused(app, *which)) {
        app.state::<Pages>().tell(which, News::HandOver);
        // What holds a page, such as an install, can end by itself.
        idle_clock::restart(app);
    }
    // An app that started in the background has no window to give up.
    shrink_if_windowless(app);
}

fn is_unused(app: &AppHandle, which: Which) -> bool {
    let is_wanted = prompt::has_questions(app) || which == Which::Main && main_window::is_owed(app);
    !is_wanted && window::get(app, which).is_some_and(|window| !window.is_visible().unwrap_or(true))
}

/// A page's reply. Call on the main thread, so that the window cannot appear between the look and its end.
pub(crate) fn take_handover(app: &AppHandle, which: Which, state: String) {
    if is_unused(app, which) {
        app.state::<Pages>().retire(which, state);
        match which {
            Which::Main => main_window::forget_page(app),
            Which::Prompt => prompt::forget_window(app),
        }
        window::destroy(app, which);
    }
}

pub(crate) fn on_destroyed(app: &AppHandle) {
    let app = app.clone();
    async_runtime::spawn(async move {
        tokio::time::sleep(SETTLE).await;
        window::on_main_thread(&app, shrink_if_windowless);
    });
}

/// The other systems end a webview's helpers, and trim an idle program, by themselves.
fn shrink_if_windowless(app: &AppHandle) {
    if window::are_all_gone(app) {
        #[cfg(target_os = "linux")]
        linux::shrink();
    }
}
