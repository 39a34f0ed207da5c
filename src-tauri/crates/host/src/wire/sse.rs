//! An event stream with its frames sealed and its events capped in size.

use std::sync::Arc;

use bytes::Bytes;
use futures::StreamExt;
use futures::stream::{self, BoxStream};
use reqwest::Response;
use serde_json::{Value, json};
use sse_stream::{Error, Sse};

use super::reply::{frames_in, read_body};
use super::sse_decoder::Decoder;
use super::{FRAME_TOO_LARGE, Listener, UNREADABLE_FRAME, frame};
use crate::net::Fault;

/// In the old HTTP+SSE transport it holds a URL, and no frame.
pub(super) const ENDPOINT_EVENT: &str = "endpoint";

pub(super) type Events = BoxStream<'static, Result<Sse, Error>>;

struct Owner {
    listener: Arc<dyn Listener>,
    /// The id of the request whose reply this stream carries, if any.
    request: Option<Value>,
    session: u64,
}

/// Servers label events as JSON, and JSON as events.
pub(super) fn looks_like_events(start: &[u8]) -> bool {
    ["data:", "event:", "id:", "retry:", ":"].iter().any(|field| start.trim_ascii_start().starts_with(field.as_bytes()))
}

/// The events of a GET stream, which belongs to no one request.
pub(super) fn common_events(response: Response, listener: Arc<dyn Listener>) -> Events {
    sealed_events(response, None, Owner { session: listener.session(), listener, request: None })
}

/// The events in reply to the request with this id. `start` is what has been read of them already.
pub(super) fn reply_events(
    mut response: Response,
    start: Option<Bytes>,
    listener: Arc<dyn Listener>,
    request: Value,
) -> Events {
    let owner = Owner { session: listener.session(), listener, request: Some(request) };
    let events = async move {
        let start = if start.is_some() { Ok(start) } else { response.chunk().await };
        let events: Vec<_> = match start {
            Ok(Some(start)) if matches!(start.trim_ascii_start().first(), Some(b'{' | b'[')) => {
                match read_body(response, &start).await {
                    Ok(body) => seal(Sse::default().data(body), &owner).into_iter().map(Ok).collect(),
                    Err(Fault::Other(_)) => owner.refuse().into_iter().map(Ok).collect(),
                    Err(fault) => vec![Err(Error::Body(fault.into()))],
                }
            }
            Ok(start) => return sealed_events(response, start, owner),
            Err(error) => vec![Err(Error::Body(error.into()))],
        };
        stream::iter(events).boxed()
    };
    stream::once(events).flatten().boxed()
}

fn sealed_events(response: Response, start: Option<Bytes>, owner: Owner) -> Events {
    let chunks = stream::unfold(Some((response, start, Decoder::default(), owner)), move |reading| async move {
        let (mut response, start, mut decoder, owner) = reading?;
        let chunk = match if start.is_some() { Ok(start) } else { response.chunk().await } {
            Ok(chunk) => chunk?,
            Err(error) => return Some((vec![Err(Error::Body(error.into()))], None)),
        };
        let mut decoded = Vec::new();
        let fits = decoder.feed(&chunk, &mut decoded).is_ok();
        let mut events: Vec<_> = decoded.into_iter().flat_map(|event| seal(event, &owner)).map(Ok).collect();
        if !fits {
            events.extend(owner.refuse().map(Ok));
        }
        Some((events, fits.then_some((response, None, decoder, owner))))
    });
    chunks.flat_map(stream::iter).boxed()
}

impl Owner {
    /// For an event that is too large. Without a request, nothing tells which call it was for.
    fn refuse(&self) -> Option<Sse> {
        if self.request.is_none() {
            self.listener.broke(FRAME_TOO_LARGE);
            return None;
        }
        Some(Sse::default().data(frame::error_frame(self.request.clone(), &json!(FRAME_TOO_LARGE)).to_string()))
    }
}

/// An event for each frame. One without a frame stays, since its id and its retry time still count.
fn seal(mut event: Sse, owner: &Owner) -> Vec<Sse> {
    let frames = event.data.as_deref().map(frames_in).unwrap_or_default();
    if !frames.is_empty() || event.event.as_deref() != Some(ENDPOINT_EVENT) {
        let data = event.data.take().unwrap_or_default();
        if frames.is_empty() && !data.trim().is_empty() {
            owner.listener.dropped(UNREADABLE_FRAME);
        }
    }
    if frames.is_empty() {
        return vec![event];
    }
    let with_frame = |mut sealed: Value| {
        // An error with no id can only be about the request that this stream answers.
        if let Some(id) = &owner.request
            && sealed.get("error").is_some()
            && sealed["id"].is_null()
        {
            sealed["id"] = id.clone();
        }
        if let Some(params) = sealed.get_mut("params") {
            params[frame::SESSION] = json!(owner.session);
        }
        event.clone().data(sealed.to_string())
    };
    frames.into_iter().map(with_frame).collect()
}
