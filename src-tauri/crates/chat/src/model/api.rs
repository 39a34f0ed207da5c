//! The four APIs, through genai. Everything is set here, so that it guesses nothing from a name or the environment.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{
    ChatOptions, ChatRequest, ChatStream, ChatStreamEvent, ContentPart, ReasoningEffort, StopReason, StreamEnd,
    ToolCall,
};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, Error, ModelIden, ServiceTarget, webc};
use midcall_host::api::ChatApi;
use midcall_host::chats::{Provider, wait_in};
use parking_lot::Mutex;
use reqwest::header::HeaderMap;
use secrecy::ExposeSecret;

use super::meter::{Meter, Unit};
use super::openai_calls::Frames;
use crate::failure::{Failure, Outcome};
use crate::turn::LONGEST_SILENCE;

const LARGEST_REPLY_MB: usize = 2;
const LIST: Unit = Unit { line_breaks: usize::MAX, largest_mb: 4 };
const LIST_DEADLINE: Duration = Duration::from_secs(20);
const THIS_API: &str = "the chosen API";

pub(super) enum Piece {
    Text(String),
    Reasoning(String),
    /// Only a whole reply has one, so only its calls can run.
    End(Whole),
}

#[derive(Default)]
pub(super) struct Whole {
    pub(super) calls: Vec<ToolCall>,
    /// The text and the reasoning, with their signatures.
    pub(super) parts: Vec<ContentPart>,
}

pub(super) struct Stream {
    events: ChatStream,
    meter: Meter,
    /// Only for OpenAI's API.
    frames: Option<Arc<Mutex<Frames>>>,
    has_begun: bool,
    bytes: usize,
}

pub(crate) async fn list(provider: &Provider) -> Outcome<Vec<String>> {
    let meter = Meter::start(provider, LIST).await?;
    let (client, ServiceTarget { endpoint, auth, model }) = (client(&meter)?, target(provider, &meter));
    let listing = tokio::time::timeout(LIST_DEADLINE, client.all_model_names(model.adapter_kind, (endpoint, auth)));
    let silent = |_| Failure::Unreachable(format!("{} did not answer.", provider.url.origin().ascii_serialization()));
    let mut names = listing.await.map_err(silent)?.map_err(|error| meter.cause_of(explain(error)))?;
    names.sort();
    Ok(names)
}

impl Stream {
    /// Nothing is sent before the first [`Self::next`].
    pub(super) async fn open(provider: &Provider, request: ChatRequest) -> Outcome<Self> {
        let mut options = ChatOptions::default()
            .with_capture_content(true)
            .with_capture_tool_calls(provider.api != ChatApi::Openai)
            .with_capture_reasoning_content(true)
            .with_stream_header_timeout(LONGEST_SILENCE)
            .with_stream_read_timeout(LONGEST_SILENCE);
        let mut frames = None;
        if provider.api == ChatApi::Openai {
            let shared: Arc<Mutex<Frames>> = Arc::clone(frames.insert(Arc::default()));
            options =
                options.with_raw_frame_fn(move |_, frame| frame.json().iter().for_each(|it| shared.lock().take(it)));
            // This sends nothing. Without it, the end of a name such as `qwen-max` is cut off and taken for an effort.
            options = options.with_reasoning_effort(ReasoningEffort::Budget(0));
        }
        let line_breaks = if provider.api == ChatApi::Ollama { 1 } else { 2 };
        let meter = Meter::start(provider, Unit { line_breaks, largest_mb: LARGEST_REPLY_MB }).await?;
        let reply = client(&meter)?.exec_chat_stream(target(provider, &meter), request, Some(&options)).await;
        Ok(Self { events: reply.map_err(explain)?.stream, meter, frames, has_begun: false, bytes: 0 })
    }

    pub(super) async fn next(&mut self) -> Outcome<Piece> {
        self.read().await.map_err(|failure| self.meter.cause_of(failure))
    }

    async fn read(&mut self) -> Outcome<Piece> {
        loop {
            let Some(event) = self.events.next().await else { return self.finish(None) };
            let (piece, call_bytes) = match event.map_err(explain)? {
                ChatStreamEvent::End(end) => return self.finish(Some(end)),
                ChatStreamEvent::Chunk(chunk) => (Some(Piece::Text(chunk.content)), 0),
                ChatStreamEvent::ReasoningChunk(chunk) => (Some(Piece::Reasoning(chunk.content)), 0),
                // It holds all of its call so far.
                ChatStreamEvent::ToolCallChunk(chunk) => {
                    (None, chunk.tool_call.fn_arguments.as_str().map_or(0, str::len))
                }
                _ => continue,
            };
            self.has_begun = true;
            self.bytes += if let Some(Piece::Text(text) | Piece::Reasoning(text)) = &piece { text.len() } else { 1 };
            let call_bytes = self.frames.as_ref().map_or(call_bytes, |frames| frames.lock().bytes);
            if self.bytes + call_bytes > LARGEST_REPLY_MB * 1_000_000 {
                return Err(Failure::TooLarge(LARGEST_REPLY_MB));
            }
            if let Some(piece) = piece {
                return Ok(piece);
            }
        }
    }

    /// `end` is missing if the stream broke off. For Gemini and Ollama the library makes one up then, with no reason.
    fn finish(&self, end: Option<StreamEnd>) -> Outcome<Piece> {
        let has_end = end.is_some();
        let StreamEnd { captured_stop_reason: mut reason, captured_content, captured_reasoning_content, .. } =
            end.unwrap_or_default();
        let mut whole = Whole::default();
        for part in captured_content.into_iter().flatten() {
            match part {
                ContentPart::ToolCall(call) => whole.calls.push(call),
                other => whole.parts.push(other),
            }
        }
        if !whole.parts.iter().any(|part| matches!(part, ContentPart::ReasoningContent(_))) {
            whole.parts.extend(captured_reasoning_content.map(ContentPart::ReasoningContent));
        }
        let mut is_whole = reason.is_some();
        if let Some(mut frames) = self.frames.as_ref().map(|frames| std::mem::take(&mut *frames.lock())) {
            if !frames.refusal.is_empty() {
                return Err(Failure::Stopped(frames.refusal));
            }
            reason = frames.finish_reason.take().map(StopReason::from);
            // Text needs only one of the two signs of its end, and a call needs both.
            is_whole = if frames.has_calls() { has_end && reason.is_some() } else { has_end || reason.is_some() };
            whole.calls = frames.into_calls();
        }

        let has_calls = !whole.calls.is_empty();
        let is_empty = !self.has_begun && !has_calls;
        match reason {
            _ if !is_whole => Err(if is_empty { Failure::Nothing } else { Failure::Cut }),
            Some(StopReason::MaxTokens(reason)) if reason.contains("context") => {
                Err(Failure::ContextFull(String::new()))
            }
            Some(StopReason::MaxTokens(_)) => Err(Failure::TooLongForModel),
            Some(StopReason::ContentFilter(reason)) => Err(Failure::Stopped(reason)),
            Some(StopReason::Other(reason))
                if is_empty || has_calls && !reason.eq_ignore_ascii_case("function_call") =>
            {
                Err(Failure::Stopped(reason))
            }
            _ => Ok(Piece::End(whole)),
        }
    }
}

fn client(meter: &Meter) -> Outcome<Client> {
    Client::builder().with_reqwest(meter.http.clone()).build().map_err(explain)
}

fn target(provider: &Provider, meter: &Meter) -> ServiceTarget {
    let key = provider.key.as_ref().map(|key| key.expose_secret().to_owned());
    let (kind, auth, usual_path) = match (provider.api, key) {
        (ChatApi::Anthropic, key) => (AdapterKind::Anthropic, AuthData::Key(key.unwrap_or_default()), "/v1"),
        (ChatApi::Gemini, key) => (AdapterKind::Gemini, AuthData::Key(key.unwrap_or_default()), "/v1beta"),
        (ChatApi::Ollama, _) => (AdapterKind::Ollama, AuthData::None, ""),
        (_, Some(key)) => (AdapterKind::OpenAI, AuthData::Key(key), "/v1"),
        // It is OpenAI's API, with no empty `Authorization` header.
        (_, None) => (AdapterKind::Omlx, AuthData::None, "/v1"),
    };
    // People paste the site alone, or the address of the whole request.
    let path = provider.url.path().trim_end_matches('/');
    let base = ["/chat/completions", "/messages", "/api/chat"].iter().find_map(|end| path.strip_suffix(end));
    let base = base.unwrap_or(if path.is_empty() { usual_path } else { path });
    let url = meter.url_of(&format!("{base}/"));
    ServiceTarget { endpoint: Endpoint::from_owned(url.as_str()), auth, model: ModelIden::new(kind, &provider.model) }
}

fn explain(error: Error) -> Failure {
    let of_status = |status: reqwest::StatusCode, headers: &HeaderMap, body: &str| {
        Failure::of_status(status.as_u16(), wait_asked_for(headers), body)
    };
    match error {
        Error::HttpError { status, headers, body, .. } => of_status(status, &headers, &body),
        Error::WebStream { error, .. } => match error.downcast::<Error>() {
            Ok(inner) => explain(*inner),
            Err(other) => other.downcast::<reqwest::Error>().map_or(Failure::Cut, |it| Failure::of_fault((*it).into())),
        },
        Error::WebAdapterCall { webc_error, .. } | Error::WebModelCall { webc_error, .. } => match webc_error {
            webc::Error::ResponseFailedStatus { status, headers, body } => of_status(status, &headers, &body),
            webc::Error::Reqwest(error) => Failure::of_fault(error.into()),
            _ => Failure::OtherApi(THIS_API),
        },
        Error::ChatResponse { body, .. } => Failure::in_reply(&body.to_string()),
        Error::StreamParse { serde_error, .. } if serde_error.is_eof() => Failure::Cut,
        Error::StreamParse { .. } | Error::JsonValueExt(_) | Error::SerdeJson(_) => Failure::OtherApi(THIS_API),
        other => Failure::in_reply(other.to_string().lines().next().unwrap_or_default()),
    }
}

/// OpenAI and Azure say it more exactly in a header of their own.
fn wait_asked_for(headers: &HeaderMap) -> Option<Duration> {
    let exact = headers.get("retry-after-ms").and_then(|value| value.to_str().ok()?.parse().ok());
    exact.map(Duration::from_millis).or_else(|| wait_in(headers))
}
