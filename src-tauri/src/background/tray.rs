//! The tray icon: the waiting count, and the way back to a closed window.

use tauri::AppHandle;
use tauri::menu::{Menu, MenuBuilder, MenuItemBuilder};
use tauri::tray::{MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent};

use super::{badge, desktop, quit, raise, waiting_phrase};

const ID: &str = "midcall";
pub(super) const OPEN: &str = "open";

pub(super) fn add(app: &AppHandle) -> tauri::Result<()> {
    let mut tray = TrayIconBuilder::with_id(ID).icon(badge::icon(0)).tooltip(tooltip(0)).menu(&menu(app, 0)?);
    // macOS would write the title beside the icon.
    if cfg!(target_os = "linux") {
        tray = tray.title("Midcall");
    }
    tray.show_menu_on_left_click(cfg!(target_os = "macos"))
        .on_tray_icon_event(|tray, event| {
            if let TrayIconEvent::Click { button: MouseButton::Left, button_state: MouseButtonState::Up, .. } = event
                && !cfg!(target_os = "macos")
            {
                raise(tray.app_handle());
            }
        })
        .build(app)
        .map(drop)
}

pub(super) fn show_count(app: &AppHandle, count: usize) -> tauri::Result<()> {
    let Some(tray) = app.tray_by_id(ID) else { return Ok(()) };
    tray.set_icon(Some(badge::icon(count)))?;
    tray.set_menu(Some(menu(app, count)?))?;
    tray.set_tooltip(Some(tooltip(count)))
}

/// Asked each time, since a panel can start after Midcall, or crash.
pub(super) async fn is_shown(app: &AppHandle) -> bool {
    app.tray_by_id(ID).is_some() && desktop::has_tray().await
}

fn tooltip(count: usize) -> String {
    format!("Midcall: {}", waiting_phrase(count).to_lowercase())
}

/// Some trays show no tooltip, so the menu has the count too.
fn menu(app: &AppHandle, count: usize) -> tauri::Result<Menu<tauri::Wry>> {
    let status = MenuItemBuilder::new(waiting_phrase(count)).enabled(false).build(app)?;
    MenuBuilder::new(app).item(&status).separator().text(OPEN, "Open Midcall").text(quit::MENU_ID, "Quit").build()
}
