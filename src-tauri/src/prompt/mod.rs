//! The prompt: a small window with the dialog alone, for a person who is working in another app.
//!
//! The shell decides which questions call for it. Its page says when it has something to show, and how large that is.

mod corner;

#[cfg_attr(target_os = "linux", path = "focus_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "focus_other.rs")]
mod focus;

use std::collections::BTreeSet;

use midcall_host::OrLog;
use midcall_host::api::QuestionId;
use parking_lot::Mutex;
use tauri::{AppHandle, Manager, WebviewWindow};

pub(crate) use self::corner::Size;
use crate::idle_clock;
use crate::pages::{Invitation, News, Pages};
use crate::settings::shortcut;
use crate::window::{self, Which, on_main_thread};

pub(crate) const FLAG: &str = "--prompt";

#[derive(Default)]
struct State {
    waiting: BTreeSet<QuestionId>,
    invited: BTreeSet<QuestionId>,
    summons: u32,
    /// The person asked for it before its page had anything to show.
    owes_focus: bool,
    size: Option<Size>,
}

#[derive(Default)]
pub(crate) struct Prompt(Mutex<State>);

fn change<T>(app: &AppHandle, work: impl FnOnce(&mut State) -> T) -> T {
    work(&mut app.state::<Prompt>().0.lock())
}

fn own_window(app: &AppHandle) -> Option<WebviewWindow> {
    window::get(app, Which::Prompt)
}

pub(crate) fn has_focus(app: &AppHandle) -> bool {
    own_window(app).is_some_and(|window| window.is_focused().unwrap_or(false))
}

pub(crate) fn has_questions(app: &AppHandle) -> bool {
    change(app, |state| !state.waiting.is_empty())
}

/// The next window has to say how large it is before it can be shown.
pub(crate) fn forget_window(app: &AppHandle) {
    change(app, |state| (state.size, state.summons) = (None, 0));
}

pub(crate) fn follow_queue(app: &AppHandle, waiting: BTreeSet<QuestionId>) {
    change(app, |state| {
        state.invited.retain(|id| waiting.contains(id));
        state.owes_focus &= !state.invited.is_empty();
        state.waiting = waiting;
    });
}

/// Brings the prompt up for these questions, and leaves the keyboard where it is.
pub(crate) fn invite(app: &AppHandle, questions: Vec<QuestionId>) {
    change(app, |state| state.invited.extend(questions));
    // That is where an idle window is given up, which must not happen just after it was found to exist.
    on_main_thread(app, |app| window::make(app, Which::Prompt));
    tell_page(app);
}

/// Gives the prompt the keyboard, so it is only for when the person asks.
pub(crate) fn summon(app: &AppHandle) {
    on_main_thread(app, |app| {
        let size = change(app, |state| {
            state.invited.clone_from(&state.waiting);
            state.summons += 1;
            state.owes_focus = !state.invited.is_empty();
            state.size.filter(|_| state.owes_focus)
        });
        window::make(app, Which::Prompt);
        tell_page(app);
        // Without waiting for the page, or the next keys would still go to the other app.
        if let Some(size) = size {
            show(app, size);
        }
    });
}

/// The questions stay in the queue, and no longer call for the prompt.
pub(crate) fn dismiss(app: &AppHandle) {
    change(app, |state| (state.invited, state.owes_focus) = Default::default());
    tell_page(app);
    hide(app);
}

pub(crate) fn tell_page(app: &AppHandle) {
    // On one thread, so that an older state cannot overtake a newer one.
    on_main_thread(app, |app| {
        let (questions, summons) = change(app, |state| (state.invited.clone(), state.summons));
        let invitation = Invitation { questions, summons, shortcut: shortcut::working(app) };
        app.state::<Pages>().tell(Which::Prompt, News::Invitation(invitation));
    });
}

/// Call on the main thread.
pub(crate) fn show(app: &AppHandle, size: Size) {
    let Some(window) = own_window(app) else { return };
    let (before, owes_focus) = change(app, |state| (state.size.replace(size), std::mem::take(&mut state.owes_focus)));
    let is_shown = window.is_visible().unwrap_or(false);
    if !is_shown || before != Some(size) {
        corner::fit(&window, size, before.filter(|_| is_shown)).or_log("The prompt was not put in its corner");
    }
    if owes_focus {
        focus::show_and_take(&window).or_log("The prompt did not get the keyboard");
    } else if !is_shown {
        focus::show_and_leave(&window).or_log("The prompt was not shown");
    }
}

pub(crate) fn hide(app: &AppHandle) {
    if let Some(window) = own_window(app) {
        focus::hide_and_return(&window).or_log("The prompt was not hidden");
        idle_clock::restart(app);
    }
}
