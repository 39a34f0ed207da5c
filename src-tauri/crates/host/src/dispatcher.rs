//! How a window's requests reach the host. The app and the test bridge share it.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::api::{Reply, Request};
use crate::{ErrorCode, Host, HostError, Result};

type Respond = Box<dyn FnOnce(Result<Reply>) + Send>;

/// Starts requests in the order they came, so that no keystroke overtakes the one before. One that has to wait goes on
/// by itself, and holds up no other.
pub struct Dispatcher(UnboundedSender<(Request, Respond)>);

impl Dispatcher {
    pub fn new(host: Host) -> Self {
        let (requests, mut queue) = unbounded_channel();
        tokio::spawn(async move {
            while let Some((request, respond)) = queue.recv().await {
                let mut work = Box::pin(carry_out(host.clone(), request, respond));
                if work.as_mut().now_or_never().is_none() {
                    tokio::spawn(work);
                }
            }
        });
        Self(requests)
    }

    /// Needs no runtime, and does not wait.
    pub fn send(&self, request: &Value, respond: impl FnOnce(Result<Reply>) + Send + 'static) {
        match Request::deserialize(request) {
            // The queue lasts as long as the runtime does.
            Ok(request) => drop(self.0.send((request, Box::new(respond)))),
            Err(cause) => {
                respond(Err(HostError::new(ErrorCode::Invalid, format!("The request cannot be read: {cause}."))))
            }
        }
    }
}

async fn carry_out(host: Host, request: Request, respond: Respond) {
    let broken = |_| Err(HostError::new(ErrorCode::System, "Midcall met an internal error. Try again, or restart it."));
    respond(AssertUnwindSafe(host.dispatch(request)).catch_unwind().await.unwrap_or_else(broken));
}
