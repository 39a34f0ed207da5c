//! What panels need from the shell: a scheme to load from, and the system's file dialog.

#[cfg(target_os = "linux")]
mod webkit;

use std::path::PathBuf;
use std::sync::Arc;

use midcall_host::api::FileChoice;
use midcall_host::{Host, PanelPage, PanelShell};
use tauri::http::{Request, Response, StatusCode};
use tauri::{AppHandle, Manager, UriSchemeContext, UriSchemeResponder, Url, WebviewWindow, Wry, async_runtime};
use tauri_plugin_dialog::DialogExt;

pub(crate) const SCHEME: &str = "midcall-pack";
/// `frame-src` in `tauri.conf.json` allows these and nothing else.
const BASE_URL: &str = if cfg!(windows) { "http://midcall-pack.localhost/" } else { "midcall-pack://localhost/" };

pub(crate) fn shell(app: &AppHandle) -> PanelShell {
    let app = app.clone();
    PanelShell { base_url: BASE_URL.to_owned(), file_dialog: Arc::new(move |choice| choose_files(&app, choice)) }
}

/// WebKit asks about a frame's navigations too, and does not say that they are a frame's.
pub(crate) fn is_expected(app: &AppHandle, url: &Url) -> bool {
    let host = app.state::<Host>();
    host.panels().expects(url.as_str()) || host.apps().expects(url.as_str())
}

pub(crate) fn serve(context: UriSchemeContext<'_, Wry>, request: Request<Vec<u8>>, responder: UriSchemeResponder) {
    let host = context.app_handle().state::<Host>().inner().clone();
    // On Windows the request comes with another scheme than the one that the page used.
    let url = format!("{BASE_URL}{}", request.uri().path().trim_start_matches('/'));
    async_runtime::spawn_blocking(move || {
        let page = host.panels().page(&url).or_else(|| host.apps().page(&url));
        let status = if page.is_some() { StatusCode::OK } else { StatusCode::NOT_FOUND };
        let response = page
            .iter()
            .flat_map(PanelPage::headers)
            .fold(Response::builder().status(status), |response, (name, value)| response.header(name, value));
        responder
            .respond(response.body(page.map(|page| page.body.into_bytes()).unwrap_or_default()).unwrap_or_default());
    });
}

/// Closes what this system's webview leaves open to a frame.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn confine(window: &WebviewWindow) -> tauri::Result<()> {
    #[cfg(target_os = "linux")]
    webkit::confine(window)?;
    Ok(())
}

fn choose_files(app: &AppHandle, choice: FileChoice) -> Vec<PathBuf> {
    let FileChoice { title, multiple, directory, filters, save_as } = choice;
    let mut dialog = app.dialog().file().set_title(title);
    let rank = |window: &WebviewWindow| (window.is_focused().unwrap_or(false), window.is_visible().unwrap_or(false));
    if let Some(window) = app.webview_windows().into_values().max_by_key(rank) {
        dialog = dialog.set_parent(&window);
    }
    for filter in filters {
        dialog = dialog.add_filter(filter.name, &filter.extensions.iter().map(String::as_str).collect::<Vec<_>>());
    }
    let chosen = match (save_as, directory, multiple) {
        (Some(name), ..) => dialog.set_file_name(name).blocking_save_file().map(|path| vec![path]),
        (None, false, false) => dialog.blocking_pick_file().map(|path| vec![path]),
        (None, false, true) => dialog.blocking_pick_files(),
        (None, true, false) => dialog.blocking_pick_folder().map(|path| vec![path]),
        (None, true, true) => dialog.blocking_pick_folders(),
    };
    chosen.into_iter().flatten().filter_map(|path| path.into_path().ok()).collect()
}
