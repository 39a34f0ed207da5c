//! A page's three commands: `rpc` asks the host, `subscribe` watches it, and `desktop` asks the shell.

use std::time::Duration;

use midcall_host::api::Event;
use midcall_host::{Dispatcher, Host};
use serde_json::Value;
use tauri::ipc::{Channel, Invoke, InvokeBody};
use tauri::{AppHandle, Manager, State, Webview, Wry, async_runtime};
use tokio::time::{Instant, timeout_at};

use crate::desktop_request::{self, DesktopRequest};
use crate::pace::Pace;
use crate::pages::{Message, News, Pages};
use crate::settings::{Settings, SettingsError};
use crate::{prompt, window};

/// The most events that go to the page in one message.
const BATCH: usize = 256;
/// How long news of outside clients' calls is gathered, so that redrawing the page does not slow those calls.
const LINGER: Duration = Duration::from_millis(250);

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
    let other = if message.webview_ref().label() == prompt::LABEL { window::LABEL } else { prompt::LABEL };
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
fn desktop(app: AppHandle, request: DesktopRequest) -> Result<Option<Settings>, SettingsError> {
    desktop_request::carry_out(&app, request)
}

#[tauri::command]
fn subscribe(host: State<'_, Host>, webview: Webview, channel: Channel<Message>) {
    let (mut events, for_news) = (host.subscribe(), channel.clone());
    let forwarding = async_runtime::spawn(async move {
        let (mut batch, mut pace) = (Vec::new(), Pace::new(Instant::now()));
        while events.recv_many(&mut batch, BATCH).await > 0 {
            let (due, until) = (pace.next(Instant::now()), Instant::now() + LINGER);
            while batch.len() < BATCH
                && Instant::now() < due
                && timeout_at(due, events.recv_many(&mut batch, BATCH)).await.is_ok_and(|n| n > 0)
            {}
            while can_wait(&batch) && timeout_at(until, events.recv_many(&mut batch, BATCH)).await.is_ok_and(|n| n > 0)
            {
            }
            if channel.send(Message::Events(std::mem::take(&mut batch))).is_err() {
                break;
            }
        }
    });
    webview.state::<Pages>().replace(webview.label(), for_news, forwarding);
    if webview.label() == prompt::LABEL {
        prompt::tell_page(webview.app_handle());
    }
}

fn can_wait(batch: &[Event]) -> bool {
    let is_a_clients = |event: &Event| matches!(event, Event::Call { call } if call.client.is_some());
    batch.len() < BATCH
        && batch.iter().any(is_a_clients)
        && batch.iter().all(|event| is_a_clients(event) || matches!(event, Event::CallRemoved { .. } | Event::Activity))
}
