//! An event stream with its frames sealed and its events capped in size.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures::StreamExt;
use futures::stream::BoxStream;
use serde_json::{Value, json};
use sse_stream::{Sse, SseStream};

use super::{FRAME_LIMIT, FRAME_TOO_LARGE, frame};

/// In the old HTTP+SSE transport it holds a URL, and no frame.
pub(super) const ENDPOINT_EVENT: &str = "endpoint";

pub(super) type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;

/// `request` is the id whose reply this stream carries, if it is known.
pub(super) fn sealed_events(response: reqwest::Response, request: Option<Value>) -> Events {
    let since_event = Arc::new(AtomicUsize::new(0));
    let counted = since_event.clone();
    let bytes = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(io::Error::other)?;
        let too_large = counted.fetch_add(chunk.len(), Ordering::Relaxed) > FRAME_LIMIT;
        if too_large { Err(io::Error::other(FRAME_TOO_LARGE)) } else { Ok(chunk) }
    });
    let events = SseStream::from_bytes_stream(bytes).map(move |event| {
        let read = since_event.swap(0, Ordering::Relaxed);
        let size = event.as_ref().map_or(read, |event| event.data.as_ref().map_or(0, String::len));
        if size > FRAME_LIMIT {
            return Ok(Sse::default().data(frame::error_frame(request.clone(), &json!(FRAME_TOO_LARGE)).to_string()));
        }
        let mut event = event?;
        if event.event.as_deref() == Some(ENDPOINT_EVENT) && event.data.as_deref().and_then(frame::seal).is_none() {
            return Ok(event);
        }
        event.data = event.data.as_deref().and_then(frame::seal).map(|mut sealed| {
            // An error with no id can only be about the request that this stream answers.
            if sealed.get("error").is_some() && sealed["id"].is_null() {
                sealed["id"] = json!(request);
            }
            sealed.to_string()
        });
        Ok(event)
    });
    events.boxed()
}
