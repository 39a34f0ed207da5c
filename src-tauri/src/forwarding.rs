//! Passes the host's events on to a page, in batches, and no faster than the page takes them.

use std::time::Duration;

use midcall_host::Subscription;
use midcall_host::api::Event;
use tauri::Webview;
use tauri::ipc::{CallbackFn, Channel, InvokeResponseBody};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::pace::Pace;
use crate::pages::Message;

/// The most events that go to the page in one message.
const BATCH: usize = 256;
/// How long news of outside clients' calls is gathered, so that redrawing the page does not slow those calls.
const LINGER: Duration = Duration::from_millis(250);
/// A channel would queue messages without end for a page that hangs. After this many, the page has to catch up.
const MOST_UNTAKEN: usize = 32;
/// In bytes. The page keeps the text of recent scripts.
const LONGEST_SCRIPT: usize = 512 << 10;

pub(crate) async fn forward(mut events: Subscription, page: Webview, channel: Channel<Message>) {
    let (mut batch, mut pace) = (Vec::new(), Pace::new(Instant::now()));
    loop {
        for _ in 0..MOST_UNTAKEN {
            if events.recv_many(&mut batch, BATCH).await == 0 {
                return;
            }
            let (due, until) = (pace.next(Instant::now()), Instant::now() + LINGER);
            while batch.len() < BATCH
                && Instant::now() < due
                && timeout_at(due, events.recv_many(&mut batch, BATCH)).await.is_ok_and(|n| n > 0)
            {}
            while can_wait(&batch) && timeout_at(until, events.recv_many(&mut batch, BATCH)).await.is_ok_and(|n| n > 0)
            {
            }
            if channel.send(Message::Events(std::mem::take(&mut batch))).is_err() {
                return;
            }
        }
        caught_up(&page).await;
    }
}

/// Tauri has a page fetch a long message, which WebKitGTK passes on in small pieces. One script gets there sooner.
pub(crate) fn deliver(page: &Webview, callback: CallbackFn, index: usize, body: &InvokeResponseBody) -> bool {
    let InvokeResponseBody::Json(json) = body else { return false };
    if !cfg!(target_os = "linux") || json.len() > LONGEST_SCRIPT {
        return false;
    }
    // A JSON string is a JavaScript string too.
    serde_json::to_string(json).is_ok_and(|text| {
        let message = format!("{{ message: JSON.parse({text}), index: {index} }}");
        page.eval(format!("window.__TAURI_INTERNALS__.runCallback({}, {message})", callback.0)).is_ok()
    })
}

/// A page runs scripts in order, and a channel's messages are scripts.
async fn caught_up(page: &Webview) {
    let (tell, mut ran) = mpsc::channel(1);
    // If the script cannot run, dropping the callback ends the wait.
    let _ = page.eval_with_callback("0", move |_| _ = tell.try_send(()));
    ran.recv().await;
}

fn can_wait(batch: &[Event]) -> bool {
    let is_a_clients = |event: &Event| matches!(event, Event::Call { call } if call.client.is_some());
    batch.len() < BATCH
        && batch.iter().any(is_a_clients)
        && batch.iter().all(|event| is_a_clients(event) || matches!(event, Event::CallRemoved { .. } | Event::Activity))
}
