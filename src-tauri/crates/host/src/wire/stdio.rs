//! One frame a line on a child's pipes. Other lines are kept with its stderr, and never answered.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::arrivals::Arrivals;
use super::lines::Lines;
use super::unread::{STOPPED_READING, Share, Unread};
use super::{FRAME_LIMIT, FRAME_TOO_LARGE, Listener, UNREADABLE_FRAME};
use crate::process::OutputTail;

/// Longer than a server gets to end.
const LAST_WORDS: Duration = Duration::from_secs(4);

type Write = (Vec<u8>, Share, oneshot::Sender<io::Result<()>>);

pub(crate) struct StdioTransport {
    writes: Option<mpsc::UnboundedSender<Write>>,
    unread: Unread,
    /// Taken only when this is dropped.
    stdout: Option<BufReader<ChildStdout>>,
    /// Lives here because `receive` is cancelled in mid-line whenever rmcp has something else to do.
    line: Vec<u8>,
    lines: Lines,
    arrivals: Arrivals,
    listener: Arc<dyn Listener>,
    /// Cancelled when the server stops reading.
    ended: CancellationToken,
}

impl StdioTransport {
    pub(crate) fn new(
        stdin: ChildStdin,
        stdout: ChildStdout,
        noise: OutputTail,
        listener: Arc<dyn Listener>,
        ended: CancellationToken,
    ) -> Self {
        let (writes, queue) = mpsc::unbounded_channel();
        tokio::spawn(write_in_order(stdin, queue));
        let told = listener.clone();
        Self {
            writes: Some(writes),
            unread: Unread::default(),
            stdout: Some(BufReader::with_capacity(64 * 1024, stdout)),
            line: Vec::new(),
            lines: Lines::new(move |line| {
                if line.contains("\"jsonrpc\"") {
                    told.dropped(UNREADABLE_FRAME);
                }
                noise.push_stdout(line);
            }),
            arrivals: Arrivals::new(listener.clone()),
            listener,
            ended,
        }
    }
}

/// A server that is told to end may still reply. A closed pipe would crash it before it has cleaned up.
impl Drop for StdioTransport {
    fn drop(&mut self) {
        if let (Some(stdout), Ok(runtime)) = (self.stdout.take(), tokio::runtime::Handle::try_current()) {
            let (mut rest, mut nowhere) = (stdout.take(FRAME_LIMIT as u64), tokio::io::sink());
            runtime
                .spawn(async move { tokio::time::timeout(LAST_WORDS, tokio::io::copy(&mut rest, &mut nowhere)).await });
        }
    }
}

async fn write_in_order(mut stdin: ChildStdin, mut queue: mpsc::UnboundedReceiver<Write>) {
    while let Some((bytes, _share, written)) = queue.recv().await {
        let _ = written.send(async { stdin.write_all(&bytes).await.and(stdin.flush().await) }.await);
    }
}

impl Transport<RoleClient> for StdioTransport {
    type Error = io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.arrivals.sending(&message);
        let (written, outcome) = oneshot::channel();
        if let (Some(writes), Ok(mut bytes)) = (&self.writes, serde_json::to_vec(&message)) {
            if matches!(message, ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_)) {
                self.lines.replying(&bytes);
            }
            bytes.push(b'\n');
            bytes.shrink_to_fit();
            match self.unread.add(bytes.len()) {
                Some(share) => drop(writes.send((bytes, share, written))),
                None => self.listener.broke(STOPPED_READING),
            }
        }
        let ended = self.ended.clone();
        async move { outcome.await.unwrap_or(Err(io::ErrorKind::BrokenPipe.into())).inspect_err(|_| ended.cancel()) }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            if let Some(message) = self.arrivals.pop() {
                return Some(message);
            }
            let room = (FRAME_LIMIT + 2).saturating_sub(self.line.len()) as u64;
            self.stdout.as_mut()?.take(room).read_until(b'\n', &mut self.line).await.ok()?;
            let line = std::mem::take(&mut self.line);
            if line.is_empty() {
                self.lines.give_up();
                return None;
            }
            let fits = line.strip_suffix(b"\n").map_or(&line[..], <[u8]>::trim_ascii_end).len() <= FRAME_LIMIT;
            let frames = if fits { self.lines.take(&String::from_utf8_lossy(&line)) } else { Vec::new() };
            if !fits || self.lines.is_over_limit() {
                self.listener.broke(FRAME_TOO_LARGE);
                return None;
            }
            for sealed in frames {
                match super::frame::typed(sealed) {
                    Some(message) => self.arrivals.push(message),
                    None => self.listener.dropped(UNREADABLE_FRAME),
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.writes = None;
        Ok(())
    }
}
