//! Midcall with its window out of sight: the tray, what closing and quitting do, and getting a question noticed.

mod attention;
mod badge;
mod quit;
mod tray;

#[cfg_attr(target_os = "linux", path = "desktop_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "desktop_other.rs")]
mod desktop;

use std::sync::atomic::{AtomicBool, AtomicUsize};

use midcall_host::Host;
use tauri::{AppHandle, Manager, Window, WindowEvent, async_runtime};

use crate::main_window::{self, raise};
use crate::prompt;
use crate::window::Which;

pub(crate) const FLAG: &str = "--background";

#[derive(Default)]
pub(crate) struct Background {
    waiting: AtomicUsize,
    /// The keyring has not taken some secret yet.
    holds_secrets: AtomicBool,
    confirming_quit: AtomicBool,
}

/// Call before a server can ask.
pub(crate) fn start(app: &AppHandle, host: &Host) -> crate::Result {
    app.on_menu_event(|app, event| match event.id().as_ref() {
        tray::OPEN => raise(app),
        quit::MENU_ID => quit::request(app),
        _ => {}
    });
    if cfg!(target_os = "macos") {
        quit::take_over_app_menu(app)?;
    }
    // Without a tray Midcall still works, through its window.
    if let Err(error) = tray::add(app) {
        eprintln!("warning: Midcall has no tray icon: {error}");
    }
    let (app, events) = (app.clone(), host.subscribe());
    // Asking about the window blocks until the main thread answers, which no thread of the host's may wait for.
    std::thread::Builder::new()
        .name("attention".into())
        .spawn(move || async_runtime::block_on(attention::follow(app, events)))?;
    Ok(())
}

/// What the global shortcut does. With nothing waiting, the person gets the main window.
pub(crate) fn raise_question(app: &AppHandle) {
    if prompt::has_questions(app) { prompt::summon(app) } else { raise(app) }
}

pub(crate) fn is_asked_for(arguments: &[String]) -> bool {
    arguments.iter().any(|argument| argument == FLAG)
}

pub(crate) fn on_second_launch(app: &AppHandle, arguments: &[String]) {
    if arguments.iter().any(|argument| argument == prompt::FLAG) {
        raise_question(app);
    } else if !is_asked_for(arguments) {
        raise(app);
    }
}

/// Closing hides the main window only where a tray can bring it back, or while an AI app depends on Midcall.
pub(crate) fn on_window_event(window: &Window, event: &WindowEvent) {
    let is_prompt = Which::of(window.label()) == Which::Prompt;
    match event {
        WindowEvent::CloseRequested { api, .. } if is_prompt => {
            api.prevent_close();
            prompt::dismiss(window.app_handle());
        }
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            let window = window.clone();
            async_runtime::spawn(async move {
                let hidden = may_stay_hidden(window.app_handle()).await && main_window::hide(&window).is_ok();
                if !hidden {
                    quit::request(window.app_handle());
                }
            });
        }
        WindowEvent::Focused(true) if !is_prompt => {
            // Not every window manager clears it.
            let _ = window.request_user_attention(None);
            // The main window shows the same questions, and the prompt would cover it.
            prompt::dismiss(window.app_handle());
        }
        _ => {}
    }
}

async fn may_stay_hidden(app: &AppHandle) -> bool {
    app.state::<Host>().has_ai_apps() || tray::is_shown(app).await
}

/// "1 question is waiting", "2 questions are waiting".
fn waiting_phrase(count: usize) -> String {
    match count {
        0 => "Nothing is waiting".to_owned(),
        1 => "1 question is waiting".to_owned(),
        _ => format!("{count} questions are waiting"),
    }
}
