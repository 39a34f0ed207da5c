//! Quitting at the person's request. It asks first when that would lose a question or a secret.

use std::sync::atomic::Ordering;

use tauri::menu::{MenuItem, MenuItemKind};
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind, MessageDialogResult};

use super::{Background, waiting_phrase};

pub(super) const MENU_ID: &str = "quit";
const QUIT: &str = "Quit";

pub(super) fn request(app: &AppHandle) {
    let state = app.state::<Background>();
    let waiting = state.waiting.load(Ordering::SeqCst);
    let mut losses = Vec::new();
    if waiting > 0 {
        losses.push(format!("{} for your answer. Quitting stops every call that is running.", waiting_phrase(waiting)));
    }
    if state.holds_secrets.load(Ordering::SeqCst) {
        losses.push("A secret or a sign-in is not in the keyring yet. Quitting loses it.".to_owned());
    }
    if losses.is_empty() {
        return app.exit(0);
    }
    if state.confirming_quit.swap(true, Ordering::SeqCst) {
        return;
    }
    let asker = app.clone();
    app.dialog()
        .message(losses.join("\n\n"))
        .title("Quit Midcall?")
        .kind(MessageDialogKind::Warning)
        .buttons(MessageDialogButtons::OkCancelCustom(QUIT.into(), "Keep running".into()))
        .show_with_result(move |choice| {
            asker.state::<Background>().confirming_quit.store(false, Ordering::SeqCst);
            if choice == MessageDialogResult::Custom(QUIT.into()) {
                asker.exit(0);
            }
        });
}

/// macOS's own Quit, the last item of the first menu, ends the app without asking it.
pub(super) fn take_over_app_menu(app: &AppHandle) -> tauri::Result<()> {
    let menus = app.menu().map(|menu| menu.items()).transpose()?.unwrap_or_default();
    let Some(MenuItemKind::Submenu(first)) = menus.first() else { return Ok(()) };
    first.remove_at(first.items()?.len().saturating_sub(1))?;
    first.append(&MenuItem::with_id(app, MENU_ID, "Quit Midcall", true, Some("CmdOrCtrl+Q"))?)
}
