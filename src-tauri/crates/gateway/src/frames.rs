//! JSON-RPC, one frame a line.

use std::io;

use midcall_host::bulk::{self, MOST_FROM_APP, TooMany};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

use crate::outline::Outline;

const FRAME_LIMIT: usize = 16 * 1024 * 1024;
/// What the relay tells the app about its flags.
pub(crate) const OPTIONS: &str = "notifications/midcall/options";
/// The relay's own request, which is answered once the client's servers have had their time to start.
pub(crate) const STARTED: &str = "midcall/started";

pub(crate) const PARSE_ERROR: i32 = -32700;
pub(crate) const INVALID_REQUEST: i32 = -32600;
pub(crate) const METHOD_NOT_FOUND: i32 = -32601;
pub(crate) const INVALID_PARAMS: i32 = -32602;
pub(crate) const INTERNAL_ERROR: i32 = -32603;

/// A result, or a JSON-RPC error object.
pub(crate) type Reply = Result<Value, Value>;

pub(crate) fn error(code: i32, message: impl Into<String>) -> Value {
    json!({ "code": code, "message": message.into() })
}

pub(crate) fn response(id: &Value, reply: Reply) -> Value {
    // `json!` would copy a result.
    let outcome = reply.map_or_else(|error| ("error", error), |result| ("result", result));
    Value::from_iter([("jsonrpc", json!("2.0")), ("id", id.clone()), outcome])
}

pub(crate) fn notification(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "method": method, "params": params })
}

pub(crate) fn too_large() -> Value {
    error(INVALID_REQUEST, "The message is over Midcall's limit of 16 MiB.")
}

/// The reply to a client's frame that would take too much memory to parse.
pub(crate) fn refusal_of_bulk(line: &[u8]) -> Option<(Value, Value)> {
    if !bulk::exceeds(&String::from_utf8_lossy(line), MOST_FROM_APP) {
        return None;
    }
    let mut outline = Outline::default();
    outline.feed(line);
    let message = format!("The message cannot be read: {}.", TooMany(MOST_FROM_APP));
    Some((id_of(&outline.text), error(INVALID_REQUEST, message)))
}

#[derive(Deserialize)]
pub(crate) struct Envelope {
    pub(crate) id: Option<Value>,
    pub(crate) method: Option<String>,
}

impl Envelope {
    pub(crate) fn of(line: &[u8]) -> Option<Self> {
        if line.trim_ascii_start().starts_with(b"{") { serde_json::from_slice(line).ok() } else { None }
    }
}

/// The id to refuse a frame under: null when it has none that can be read.
pub(crate) fn id_of(line: &[u8]) -> Value {
    Envelope::of(line).and_then(|envelope| envelope.id).unwrap_or_default()
}

pub(crate) enum Line {
    Whole(Vec<u8>),
    /// It was skipped.
    TooLarge {
        id: Value,
    },
}

pub(crate) struct Lines<R> {
    reader: BufReader<R>,
    limit: usize,
    line: Vec<u8>,
    skipped: Option<Outline>,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub(crate) fn from_client(reader: R) -> Self {
        Self { limit: FRAME_LIMIT, ..Self::from_app(reader) }
    }

    /// A list of many servers' items can be larger than any one of them may send.
    pub(crate) fn from_app(reader: R) -> Self {
        Self {
            reader: BufReader::with_capacity(64 * 1024, reader),
            limit: usize::MAX - 2,
            line: Vec::new(),
            skipped: None,
        }
    }

    /// Skips blank lines. Safe to cancel.
    pub(crate) async fn next(&mut self) -> Option<Line> {
        loop {
            let room = (self.limit + 2 - self.line.len()) as u64;
            (&mut self.reader).take(room).read_until(b'\n', &mut self.line).await.ok()?;
            let line = std::mem::take(&mut self.line);
            if !line.ends_with(b"\n") && line.len() > self.limit {
                self.skipped.get_or_insert_default().feed(&line);
            } else if line.is_empty() {
                return None;
            } else if let Some(mut outline) = self.skipped.take() {
                outline.feed(&line);
                return Some(Line::TooLarge { id: id_of(&outline.text) });
            } else if line.trim_ascii_end().len() > self.limit {
                return Some(Line::TooLarge { id: id_of(&line) });
            } else if !line.trim_ascii().is_empty() {
                return Some(Line::Whole(line));
            }
        }
    }
}

pub(crate) async fn write_line(writer: &mut (impl AsyncWrite + Unpin), mut line: Vec<u8>) -> io::Result<()> {
    if !line.ends_with(b"\n") {
        line.push(b'\n');
    }
    writer.write_all(&line).await?;
    writer.flush().await
}

pub(crate) async fn write(writer: &mut (impl AsyncWrite + Unpin), frame: &Value) -> io::Result<()> {
    write_line(writer, bulk::to_text(frame).into_bytes()).await
}
