//! The page's two commands: `rpc` asks the host, and `subscribe` watches it.

use std::time::Duration;

use midcall_host::api::Event;
use midcall_host::{Dispatcher, Host};
use parking_lot::Mutex;
use tauri::async_runtime::{self, JoinHandle};
use tauri::ipc::{Channel, Invoke, InvokeBody};
use tauri::{Manager, State, Wry};
use tokio::time::{Instant, timeout_at};

use crate::pace::Pace;

/// The most events that go to the page in one message.
const BATCH: usize = 256;
/// How long news of outside clients' calls is gathered, so that redrawing the page does not slow those calls.
const LINGER: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Subscription(Mutex<Option<JoinHandle<()>>>);

pub(crate) fn handle(invoke: Invoke) -> bool {
    if invoke.message.command() == "rpc" {
        rpc(invoke);
        return true;
    }
    let generated: fn(Invoke<Wry>) -> bool = tauri::generate_handler![subscribe];
    generated(invoke)
}

/// Not an async `#[tauri::command]`: each of those is a task of its own, so a keystroke could overtake the one before.
fn rpc(Invoke { message, resolver, .. }: Invoke) {
    let InvokeBody::Json(arguments) = message.payload() else { return resolver.reject("The request is not JSON.") };
    let dispatcher = message.webview_ref().state::<Dispatcher>();
    dispatcher.send(&arguments["request"], |outcome| resolver.respond(outcome.map_err(Into::into)));
}

#[tauri::command]
fn subscribe(host: State<'_, Host>, subscription: State<'_, Subscription>, channel: Channel<Vec<Event>>) {
    let mut events = host.subscribe();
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
            if channel.send(std::mem::take(&mut batch)).is_err() {
                break;
            }
        }
    });
    // A channel does not notice that its page was reloaded.
    if let Some(previous) = subscription.0.lock().replace(forwarding) {
        previous.abort();
    }
}

fn can_wait(batch: &[Event]) -> bool {
    let is_a_clients = |event: &Event| matches!(event, Event::Call { call } if call.client.is_some());
    batch.len() < BATCH
        && batch.iter().any(is_a_clients)
        && batch.iter().all(|event| is_a_clients(event) || matches!(event, Event::CallRemoved { .. } | Event::Activity))
}
