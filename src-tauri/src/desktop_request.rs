//! What a page may ask of the shell itself. `ui/src/api/desktop.ts` has the same types.

use midcall_host::OrLog;
use serde::Deserialize;
use serde_json::Value;
use tauri::{Manager, Webview};

use crate::pages::{News, Pages};
use crate::prompt::{self, Size};
use crate::settings::{self, Settings, SettingsError, login, shortcut};
use crate::window::Which;
use crate::{idle, main_window};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum DesktopRequest {
    ShowPrompt {
        size: Size,
    },
    HidePrompt,
    Zoom {
        factor: f64,
    },
    HandOver {
        state: String,
    },
    Visit {
        place: Value,
    },
    ReadSettings,
    /// An empty one turns the shortcut off.
    SetShortcut {
        shortcut: String,
    },
    SetStartAtLogin {
        on: bool,
    },
}

/// A request about the settings gets them back as they now are.
pub(crate) fn carry_out(page: &Webview, request: DesktopRequest) -> Result<Option<Settings>, SettingsError> {
    let app = page.app_handle();
    match request {
        DesktopRequest::ShowPrompt { size } => prompt::show(app, size),
        DesktopRequest::Zoom { factor } => drop(page.set_zoom(factor).or_log("A window was not zoomed")),
        DesktopRequest::HandOver { state } => idle::take_handover(app, Which::of(page.label()), state),
        DesktopRequest::HidePrompt => prompt::hide(app),
        DesktopRequest::Visit { place } => {
            app.state::<Pages>().tell_now_or_later(Which::Main, News::Visit { place });
            main_window::raise(app);
        }
        DesktopRequest::ReadSettings => return Ok(Some(settings::read(app))),
        DesktopRequest::SetShortcut { shortcut } => {
            shortcut::change(app, shortcut.trim())?;
            prompt::tell_page(app);
            return Ok(Some(settings::read(app)));
        }
        DesktopRequest::SetStartAtLogin { on } => {
            login::change(app, on)?;
            return Ok(Some(settings::read(app)));
        }
    }
    Ok(None)
}
