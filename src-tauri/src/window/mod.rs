//! Whether each of the two windows exists. One is made when it is needed, and can be given up and made again.

mod build;

use midcall_host::OrLog;
use parking_lot::Mutex;
use tauri::{AppHandle, Manager, WebviewWindow, async_runtime};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Which {
    Main,
    Prompt,
}

impl Which {
    pub(crate) const BOTH: [Self; 2] = [Self::Main, Self::Prompt];

    pub(crate) fn of(label: &str) -> Self {
        if label == Self::Prompt.label() { Self::Prompt } else { Self::Main }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Prompt => "prompt",
        }
    }

    pub(crate) fn other(self) -> Self {
        if self == Self::Main { Self::Prompt } else { Self::Main }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Gone,
    Made,
    /// Its label is still taken, so a new one has to wait.
    Going,
    GoingAndWanted,
}

#[derive(Default)]
pub(crate) struct Windows(Mutex<[Stage; 2]>);

/// Gives the stage that the window had before.
fn step(app: &AppHandle, which: Which, next: impl FnOnce(Stage) -> Stage) -> Stage {
    let windows = app.state::<Windows>();
    let stage = &mut windows.0.lock()[which as usize];
    std::mem::replace(stage, next(*stage))
}

/// Without a display, as over SSH, Tauri would panic.
pub(crate) fn check_display() -> Result<(), &'static str> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !["DISPLAY", "WAYLAND_DISPLAY", "GDK_BACKEND"].into_iter().any(is_set) {
        return Err("There is no display to open a window on. In a terminal alone, use the `midcall` command.");
    }
    Ok(())
}

/// Nothing for a window that is being given up.
pub(crate) fn get(app: &AppHandle, which: Which) -> Option<WebviewWindow> {
    let is_made = app.state::<Windows>().0.lock()[which as usize] == Stage::Made;
    app.get_webview_window(which.label()).filter(|_| is_made)
}

pub(crate) fn are_all_gone(app: &AppHandle) -> bool {
    *app.state::<Windows>().0.lock() == [Stage::Gone; 2]
}

/// Only for the app's start.
pub(crate) fn make_now(app: &AppHandle, which: Which) -> tauri::Result<()> {
    if step(app, which, |_| Stage::Made) == Stage::Gone { build::open(app, which) } else { Ok(()) }
}

/// Does nothing if the window exists or is on its way.
pub(crate) fn make(app: &AppHandle, which: Which) {
    let wanted = |stage: Stage| match stage {
        Stage::Gone | Stage::Made => Stage::Made,
        Stage::Going | Stage::GoingAndWanted => Stage::GoingAndWanted,
    };
    if step(app, which, wanted) != Stage::Gone {
        return;
    }
    let app = app.clone();
    // On Windows, making a webview inside an event handler deadlocks.
    async_runtime::spawn_blocking(move || {
        if build::open(&app, which).or_log("A window did not open").is_none() {
            step(&app, which, |_| Stage::Gone);
        }
    });
}

pub(crate) fn destroy(app: &AppHandle, which: Which) {
    if let Some(window) = get(app, which) {
        step(app, which, |_| Stage::Going);
        window.destroy().or_log("An idle window was not given up");
    }
}

pub(crate) fn on_destroyed(app: &AppHandle, which: Which) {
    if step(app, which, |_| Stage::Gone) == Stage::GoingAndWanted {
        make(app, which);
    }
}

pub(crate) fn on_main_thread(app: &AppHandle, work: fn(&AppHandle)) {
    let moved = app.clone();
    app.run_on_main_thread(move || work(&moved)).or_log("A window missed a change");
}
