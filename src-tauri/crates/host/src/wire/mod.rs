//! The layer below rmcp, which sees every frame as text.
//!
//! rmcp's typed model rejects or silently changes many real requests, so [`frame`] seals the original text inside a
//! message that rmcp passes through unread, and [`Tap`] and [`unseal_result`] open it again. rmcp keeps the handshake,
//! request ids, and HTTP sessions and headers.

mod arrivals;
mod batch;
mod common_stream;
mod errors;
mod frame;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzz_streams;
mod handshake;
mod http;
mod lines;
mod listening;
mod old_sse;
mod reply;
mod sending;
mod session;
mod shape;
mod sse;
mod sse_decoder;
mod stdio;
mod tap;
mod tool_list;
mod unread;

#[cfg(test)]
pub(crate) use self::frame::{SESSION, seal};
pub(crate) use self::frame::{unreadable_reply, unseal_result};
pub(crate) use self::http::http_transport;
pub(crate) use self::old_sse::{OldSseTransport, OpenError};
pub(crate) use self::sending::LONGEST_WAIT;
pub(crate) use self::session::probe_after;
pub use self::sse_decoder::{Decoder as SseDecoder, TooLarge};
pub(crate) use self::stdio::StdioTransport;
pub(crate) use self::tap::{Listener, PushedQuestion, Responder, Tap};
pub(crate) use self::tool_list::unfit_reason;

const FRAME_LIMIT: usize = 16 * 1024 * 1024;
const UNREADABLE_FRAME: &str = "a message that cannot be read";
const FRAME_TOO_LARGE: &str = "The server sent a message over the limit of 16 MiB.";
