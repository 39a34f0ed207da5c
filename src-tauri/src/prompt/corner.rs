//! Keeps the prompt in the top right corner, from where it can grow without its header moving.

use serde::Deserialize;
use tauri::{LogicalPosition, LogicalSize, Monitor, WebviewWindow};

const MARGIN: f64 = 16.0;
/// Room for a title bar, whose height is unknown until the window is shown.
const TITLE_BAR: f64 = 48.0;
/// Beyond this the dialog scrolls, so that a long form does not cover a tall screen.
const TALLEST: f64 = 760.0;

/// In logical pixels.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(crate) struct Size {
    width: f64,
    height: f64,
}

/// `shown_as` is the size of a prompt that is on screen. That stays where it is, unless its width changes.
pub(super) fn fit(window: &WebviewWindow, wanted: Size, shown_as: Option<Size>) -> tauri::Result<()> {
    let screen = if shown_as.is_some() { window.current_monitor()? } else { screen_with_pointer(window)? };
    let Some(screen) = screen else { return window.set_size(LogicalSize::new(wanted.width, wanted.height)) };
    let (area, scale) = (screen.work_area(), screen.scale_factor());
    let (origin, room) = (area.position.to_logical::<f64>(scale), area.size.to_logical::<f64>(scale));
    let width = wanted.width.min(room.width - 2.0 * MARGIN);
    let size = LogicalSize::new(width, wanted.height.min(TALLEST).min(room.height - 2.0 * MARGIN - TITLE_BAR));
    if shown_as.is_some_and(|before| before.width == wanted.width) {
        return window.set_size(size);
    }
    super::focus::place(window, LogicalPosition::new(origin.x + room.width - MARGIN - width, origin.y + MARGIN), size)
}

fn screen_with_pointer(window: &WebviewWindow) -> tauri::Result<Option<Monitor>> {
    let pointer = window.cursor_position()?;
    let mut screens = window.available_monitors()?;
    let holds_pointer = |screen: &Monitor| {
        let (corner, size) = (screen.position(), screen.size());
        let (x, y) = (pointer.x - f64::from(corner.x), pointer.y - f64::from(corner.y));
        (0.0..f64::from(size.width)).contains(&x) && (0.0..f64::from(size.height)).contains(&y)
    };
    // Wayland does not say where the pointer is.
    let index = screens.iter().position(holds_pointer).unwrap_or(0);
    Ok(screens.drain(..).nth(index))
}
