//! One run on the wire: a POST, answered by a stream of JSON events.

use std::collections::VecDeque;
use std::time::Duration;

use midcall_host::chats::{Provider, SseDecoder, body_up_to, wait_in};
use midcall_host::text::without_lone_surrogates;
use reqwest::Response;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::failure::{Failure, LARGEST_ERROR, Outcome};
use crate::turn::LONGEST_SILENCE;

const EVENT_STREAM: &str = "text/event-stream";
/// LangGraph repeats the whole state in many of its events.
const LARGEST_RUN_MB: usize = 256;
const LARGEST_EVENT_MB: usize = 16;
const TEST_DEADLINE: Duration = Duration::from_secs(20);

pub(super) struct Events {
    response: Response,
    decoder: SseDecoder,
    ready: VecDeque<String>,
    bytes: usize,
    has_ended: bool,
}

/// A real run could make the agent act, so this sends one that it has to refuse.
pub(crate) async fn test(provider: &Provider) -> Outcome<()> {
    let silent = |_| Failure::Unreachable(format!("{} did not answer.", provider.url.origin().ascii_serialization()));
    match timeout(TEST_DEADLINE, Events::open(provider, &json!([]))).await.map_err(silent)? {
        Ok(_) | Err(Failure::Status(400 | 422, _)) => Ok(()),
        Err(failure) => Err(failure),
    }
}

impl Events {
    pub(super) async fn open(provider: &Provider, input: &Value) -> Outcome<Self> {
        let request = provider.http.post(provider.url.clone()).header(ACCEPT, EVENT_STREAM).json(input);
        let response = within_silence(request.send()).await?;
        let status = response.status();
        if !status.is_success() {
            let wait = wait_in(response.headers());
            let body = within_silence(body_up_to(LARGEST_ERROR, response)).await.ok().flatten().unwrap_or_default();
            return Err(Failure::of_status(status.as_u16(), wait, &String::from_utf8_lossy(&body)));
        }
        let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        if kind.is_some_and(|kind| kind.contains("html") || kind.contains("json")) {
            return Err(Failure::OtherApi("an AG-UI agent"));
        }
        Ok(Self::of(response))
    }

    pub(super) fn of(response: Response) -> Self {
        Self { response, decoder: SseDecoder::default(), ready: VecDeque::new(), bytes: 0, has_ended: false }
    }

    /// A run says itself when it has finished, so the end of the stream is a failure.
    pub(super) async fn next(&mut self) -> Outcome<Value> {
        loop {
            while let Some(data) = self.ready.pop_front() {
                match serde_json::from_str(&without_lone_surrogates(&data)) {
                    Ok(event) => return Ok(event),
                    Err(_) => log::warn!("An agent's event was ignored, because it is not JSON."),
                }
            }
            if self.has_ended {
                return Err(Failure::Cut);
            }
            let chunk = within_silence(self.response.chunk()).await?;
            self.has_ended = chunk.is_none();
            // Some agents leave out the empty line after their last event.
            let bytes = chunk.as_deref().unwrap_or(b"\n\n");
            self.bytes += bytes.len();
            if self.bytes > LARGEST_RUN_MB * 1_000_000 {
                return Err(Failure::TooLarge(LARGEST_RUN_MB));
            }
            let mut events = Vec::new();
            self.decoder.feed(bytes, &mut events).map_err(|_| Failure::TooLarge(LARGEST_EVENT_MB))?;
            self.ready.extend(events.into_iter().filter_map(|event| event.data).filter(|data| !data.is_empty()));
        }
    }
}

async fn within_silence<T>(work: impl Future<Output = reqwest::Result<T>>) -> Outcome<T> {
    timeout(LONGEST_SILENCE, work).await.map_err(|_| Failure::Cut)?.map_err(|error| Failure::of_fault(error.into()))
}
