//! A page's three commands: `rpc` asks the host, `subscribe` watches it, and `desktop` asks the shell.

use midcall_host::{Dispatcher, Host};
use serde_json::Value;
use tauri::ipc::{Channel, Invoke, InvokeBody};
use tauri::{Manager, State, Webview, Wry, async_runtime};

use crate::desktop_request::{self, DesktopRequest};
use crate::pages::{Message, News, Pages};
use crate::settings::{Settings, SettingsError};
use crate::window::Which;
use crate::{forwarding, prompt};

pub(crate) fn handle(invoke: Invoke) -> bool {
    if invoke.message.command() == "rpc" {
        rpc(invoke);
        return true;
    }
    let generated: fn(Invoke<Wry>) -> bool = tauri::generate_handler![subscribe, desktop];
    generated(invoke)
}

/// Not an async `#[tauri::command]`: each of those is a task of its own, so a keystroke could overtake the one before.
fn rpc(Invoke { message, resolver, .. }: Invoke) {
    let InvokeBody::Json(arguments) = message.payload() else { return resolver.reject("The request is not JSON.") };
    let (app, request) = (message.webview_ref().app_handle(), &arguments["request"]);
    let other = Which::of(message.webview_ref().label()).other();
    let is_shared = is_unechoed(request) && app.state::<Pages>().has(other);
    let shared = is_shared.then(|| (app.clone(), request.clone()));
    app.state::<Dispatcher>().send(request, move |outcome| {
        if let (Some((app, request)), Ok(reply)) = (shared, &outcome) {
            app.state::<Pages>().tell(other, News::Elsewhere { request, reply: Box::new(reply.clone()) });
        }
        resolver.respond(outcome.map_err(Into::into));
    });
}

/// Whether the request changes a question with no event from the host, so that the other window would not know.
fn is_unechoed(request: &Value) -> bool {
    match request["type"].as_str() {
        Some("edit") => request["form"]["type"] == "question",
        Some("setKeep" | "setDeclineNote" | "putOff" | "keepPanelState") => true,
        _ => false,
    }
}

/// Not async either, so it runs on the main thread, and in order.
#[tauri::command]
fn desktop(webview: Webview, request: DesktopRequest) -> Result<Option<Settings>, SettingsError> {
    desktop_request::carry_out(&webview, request)
}

#[tauri::command]
fn subscribe(host: State<'_, Host>, webview: Webview, channel: Channel<Message>) {
    let which = Which::of(webview.label());
    let forward = || async_runtime::spawn(forwarding::forward(host.subscribe(), webview.clone(), channel.clone()));
    webview.state::<Pages>().seat(which, channel.clone(), forward);
    if which == Which::Prompt {
        prompt::tell_page(webview.app_handle());
    }
}
