//! The way to a client, which may stop reading. Frames leave in the order that they are given.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::Arc;

use midcall_host::bulk;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::io::AsyncWrite;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::frames::{self, Reply, notification, response};

/// Beyond this, a notification replaces the last one like it, and new requests wait.
const BEHIND: usize = 1 << 20;
/// A reply is never left out, so beyond this the connection ends.
const MOST_BYTES: usize = 64 << 20;
const OVERHEAD: usize = 128;

struct Frame {
    line: Vec<u8>,
    /// A later notification with the same one says all that this does.
    topic: Option<String>,
}

#[derive(Default)]
struct Queue {
    frames: BTreeMap<u64, Frame>,
    latest: HashMap<String, u64>,
    last_number: u64,
    bytes: usize,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    filled: Notify,
    drained: Notify,
    overrun: CancellationToken,
}

#[derive(Clone, Default)]
pub(crate) struct Outbox(Arc<Shared>);

impl Outbox {
    pub(crate) fn notify(&self, method: &str, params: Value) {
        let topic = format!("{method} {} {}", params["progressToken"], params["_meta"]);
        self.push(&notification(method, params), Some(topic));
    }

    pub(crate) fn reply(&self, id: &Value, reply: Reply) {
        self.push(&response(id, reply), None);
    }

    fn push(&self, frame: &Value, topic: Option<String>) {
        let mut line = (bulk::to_text(frame) + "\n").into_bytes();
        line.shrink_to_fit();
        let mut queue = self.0.queue.lock();
        if queue.bytes > MOST_BYTES {
            return self.0.overrun.cancel();
        }
        queue.push(Frame { line, topic });
        self.0.filled.notify_one();
    }

    /// Returns once the client has read most of what it was sent.
    pub(crate) async fn room(&self) {
        loop {
            let drained = self.0.drained.notified();
            if self.0.queue.lock().bytes <= BEHIND {
                return;
            }
            drained.await;
        }
    }

    /// Returns when the client has gone, or is too far behind.
    pub(crate) async fn deliver(&self, output: impl AsyncWrite + Unpin) {
        tokio::select! {
            biased;
            () = self.0.overrun.cancelled() => {
                log::warn!("An AI app was disconnected, because it left over {} MiB unread.", MOST_BYTES >> 20);
            }
            _ = self.write(output) => {}
        }
    }

    async fn write(&self, mut output: impl AsyncWrite + Unpin) -> io::Result<()> {
        loop {
            match self.pop() {
                Some(frame) => frames::write_line(&mut output, frame.line).await?,
                None => self.0.filled.notified().await,
            }
        }
    }

    fn pop(&self) -> Option<Frame> {
        let mut queue = self.0.queue.lock();
        let first = queue.frames.keys().next().copied();
        let frame = first.and_then(|first| queue.remove(first));
        if queue.bytes <= BEHIND {
            self.0.drained.notify_waiters();
        }
        frame
    }
}

impl Queue {
    fn push(&mut self, frame: Frame) {
        self.last_number += 1;
        if let Some(topic) = &frame.topic
            && let Some(earlier) = self.latest.insert(topic.clone(), self.last_number)
            && self.bytes > BEHIND
        {
            self.remove(earlier);
        }
        self.bytes += frame.line.len() + OVERHEAD;
        self.frames.insert(self.last_number, frame);
    }

    fn remove(&mut self, number: u64) -> Option<Frame> {
        let frame = self.frames.remove(&number)?;
        self.bytes -= frame.line.len() + OVERHEAD;
        if let Some(topic) = frame.topic.as_ref().filter(|topic| self.latest.get(*topic) == Some(&number)) {
            self.latest.remove(topic);
        }
        Some(frame)
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use serde_json::{Value, json};

    use super::{BEHIND, MOST_BYTES, Outbox};

    #[test]
    fn a_flood_of_notices_keeps_the_last_of_each_kind_in_order_with_the_replies() {
        let outbox = Outbox::default();
        for progress in 0..10_000 {
            for token in ["a", "b"] {
                outbox.notify("notifications/progress", json!({ "progressToken": token, "progress": progress }));
            }
            outbox.notify("notifications/tools/list_changed", json!({}));
        }
        outbox.reply(&json!(1), Ok(json!({})));
        assert!(outbox.0.queue.lock().bytes < BEHIND + 2000);
        assert!(outbox.room().now_or_never().is_none());

        let read = |frame: super::Frame| serde_json::from_slice::<Value>(&frame.line).unwrap();
        let frames: Vec<_> = std::iter::from_fn(|| outbox.pop()).map(read).collect();
        let [.., a, b, changed, reply] = &frames[..] else { panic!("too few frames") };
        assert_eq!(a["params"], json!({ "progressToken": "a", "progress": 9999 }));
        assert_eq!(b["params"], json!({ "progressToken": "b", "progress": 9999 }));
        assert_eq!((&changed["method"], &reply["id"]), (&json!("notifications/tools/list_changed"), &json!(1)));
        assert!(outbox.room().now_or_never().is_some() && outbox.0.queue.lock().latest.is_empty());
    }

    #[test]
    fn a_client_that_leaves_too_many_replies_unread_is_given_up() {
        let (outbox, (output, _never_read)) = (Outbox::default(), tokio::io::duplex(64));
        let mut delivering = Box::pin(outbox.deliver(output));
        outbox.reply(&json!(1), Ok(json!("x".repeat(100))));
        assert!(delivering.as_mut().now_or_never().is_none());
        outbox.0.queue.lock().push(super::Frame { line: vec![0; MOST_BYTES], topic: None });
        assert!(delivering.as_mut().now_or_never().is_none());
        outbox.reply(&json!(2), Ok(json!({})));
        assert!(delivering.now_or_never().is_some());
    }
}
