//! The page's two commands: `rpc` asks the host, and `subscribe` watches it.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use midcall_host::api::{Event, Request};
use midcall_host::{ErrorCode, Host, HostError};
use parking_lot::Mutex;
use serde::Deserialize;
use tauri::async_runtime::{self, JoinHandle};
use tauri::ipc::{Channel, Invoke, InvokeBody, InvokeResolver};
use tauri::{Manager, State, Wry};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::{Instant, timeout_at};

use crate::pace::Pace;

/// The most events that go to the page in one message.
const BATCH: usize = 256;
/// How long news of outside clients' calls is gathered, so that redrawing the page does not slow those calls.
const LINGER: Duration = Duration::from_millis(250);

pub(crate) struct Bridge {
    requests: UnboundedSender<(Request, InvokeResolver)>,
    subscription: Mutex<Option<JoinHandle<()>>>,
}

impl Bridge {
    pub(crate) fn new(host: &Host) -> Self {
        let (requests, queue) = mpsc::unbounded_channel();
        async_runtime::spawn(dispatch_in_order(host.clone(), queue));
        Self { requests, subscription: Mutex::default() }
    }
}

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
    let request = match message.payload() {
        InvokeBody::Json(arguments) => Request::deserialize(&arguments["request"]).map_err(|error| error.to_string()),
        InvokeBody::Raw(_) => Err("it is not JSON".to_owned()),
    };
    match request {
        Ok(request) => {
            // The queue lives as long as the app does.
            let _ = message.webview_ref().state::<Bridge>().requests.send((request, resolver));
        }
        Err(cause) => {
            resolver.reject(HostError::new(ErrorCode::Invalid, format!("The request cannot be read: {cause}.")));
        }
    }
}

/// Starts requests in the order they came. One that has to wait goes on by itself, and holds up no other.
async fn dispatch_in_order(host: Host, mut queue: UnboundedReceiver<(Request, InvokeResolver)>) {
    while let Some((request, resolver)) = queue.recv().await {
        let host = host.clone();
        let mut work = Box::pin(async move {
            let outcome = AssertUnwindSafe(host.dispatch(request)).catch_unwind().await.unwrap_or_else(|_| {
                Err(HostError::new(ErrorCode::System, "Midcall met an internal error. Try again, or restart it."))
            });
            resolver.respond(outcome.map_err(Into::into));
        });
        if work.as_mut().now_or_never().is_none() {
            async_runtime::spawn(work);
        }
    }
}

#[tauri::command]
fn subscribe(host: State<'_, Host>, bridge: State<'_, Bridge>, channel: Channel<Vec<Event>>) {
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
    if let Some(previous) = bridge.subscription.lock().replace(forwarding) {
        previous.abort();
    }
}

fn can_wait(batch: &[Event]) -> bool {
    let is_a_clients = |event: &Event| matches!(event, Event::Call { call } if call.client.is_some());
    batch.len() < BATCH
        && batch.iter().any(is_a_clients)
        && batch.iter().all(|event| is_a_clients(event) || matches!(event, Event::CallRemoved { .. } | Event::Activity))
}
