//! What a page may ask of the shell itself. `ui/src/api/desktop.ts` has the same types.

use serde::Deserialize;
use serde_json::Value;
use tauri::{AppHandle, Manager};

use crate::pages::{News, Pages};
use crate::prompt::{self, Size};
use crate::settings::{self, Settings, SettingsError, login, shortcut};
use crate::{background, window};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum DesktopRequest {
    ShowPrompt {
        size: Size,
        zoom: f64,
    },
    HidePrompt,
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
pub(crate) fn carry_out(app: &AppHandle, request: DesktopRequest) -> Result<Option<Settings>, SettingsError> {
    match request {
        DesktopRequest::ShowPrompt { size, zoom } => {
            prompt::set_zoom(app, zoom);
            prompt::show(app, size);
        }
        DesktopRequest::HidePrompt => prompt::hide(app),
        DesktopRequest::Visit { place } => {
            app.state::<Pages>().tell(window::LABEL, News::Visit { place });
            background::raise(app);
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
