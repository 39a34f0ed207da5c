//! The four APIs, through genai. Everything is set here, so that it guesses nothing from a name or the environment.

use std::time::Duration;

use futures::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ChatRequest, ChatStream, ChatStreamEvent, ReasoningEffort, StopReason, StreamEnd};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, Error, ModelIden, ServiceTarget, webc};
use midcall_host::api::ChatApi;
use midcall_host::chats::{Provider, wait_in};
use reqwest::header::HeaderMap;
use secrecy::ExposeSecret;

use crate::failure::{Failure, Outcome};
use crate::turn::LONGEST_SILENCE;

const LARGEST_REPLY_MB: usize = 2;
const LIST_DEADLINE: Duration = Duration::from_secs(20);
const THIS_API: &str = "the chosen API";

pub(super) enum Piece {
    Text(String),
    Reasoning(String),
    /// Only a whole reply has one, so only its calls can run.
    End(Box<StreamEnd>),
}

pub(super) struct Stream {
    events: ChatStream,
    api: ChatApi,
    has_begun: bool,
    bytes: usize,
}

pub(crate) async fn list(provider: &Provider) -> Outcome<Vec<String>> {
    let (client, ServiceTarget { endpoint, auth, model }) = (client(provider)?, target(provider));
    let listing = tokio::time::timeout(LIST_DEADLINE, client.all_model_names(model.adapter_kind, (endpoint, auth)));
    let silent = |_| Failure::Unreachable(format!("{} did not answer.", provider.url.origin().ascii_serialization()));
    let mut names = listing.await.map_err(silent)?.map_err(explain)?;
    names.sort();
    Ok(names)
}

impl Stream {
    /// Nothing is sent before the first [`Self::next`].
    pub(super) async fn open(provider: &Provider, request: ChatRequest) -> Outcome<Self> {
        let mut options = ChatOptions::default()
            .with_capture_content(true)
            .with_capture_tool_calls(true)
            .with_capture_reasoning_content(true)
            .with_stream_header_timeout(LONGEST_SILENCE)
            .with_stream_read_timeout(LONGEST_SILENCE);
        if provider.api == ChatApi::Openai {
            // This sends nothing. Without it, the end of a name such as `qwen-max` is cut off and taken for an effort.
            options = options.with_reasoning_effort(ReasoningEffort::Budget(0));
        }
        let reply = client(provider)?.exec_chat_stream(target(provider), request, Some(&options)).await;
        Ok(Self { events: reply.map_err(explain)?.stream, api: provider.api, has_begun: false, bytes: 0 })
    }

    pub(super) async fn next(&mut self) -> Outcome<Piece> {
        loop {
            let Some(event) = self.events.next().await else { return Err(self.cut()) };
            let (piece, call_bytes) = match event.map_err(explain)? {
                ChatStreamEvent::End(end) => return self.finish(end),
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
            if self.bytes + call_bytes > LARGEST_REPLY_MB * 1_000_000 {
                return Err(Failure::TooLarge(LARGEST_REPLY_MB));
            }
            if let Some(piece) = piece {
                return Ok(piece);
            }
        }
    }

    fn cut(&self) -> Failure {
        if self.has_begun { Failure::Cut } else { Failure::Nothing }
    }

    fn finish(&self, end: StreamEnd) -> Outcome<Piece> {
        let has_calls = end.captured_tool_calls().is_some_and(|calls| !calls.is_empty());
        match &end.captured_stop_reason {
            // For Gemini and Ollama the library makes up an end where the stream broke off.
            None if has_calls || self.api != ChatApi::Openai => Err(self.cut()),
            Some(StopReason::MaxTokens(reason)) if reason.contains("context") => {
                Err(Failure::ContextFull(String::new()))
            }
            Some(StopReason::MaxTokens(_)) => Err(Failure::TooLongForModel),
            Some(StopReason::ContentFilter(reason)) => Err(Failure::Stopped(reason.clone())),
            Some(StopReason::Other(reason))
                if !self.has_begun || has_calls && !reason.eq_ignore_ascii_case("function_call") =>
            {
                Err(Failure::Stopped(reason.clone()))
            }
            _ => Ok(Piece::End(Box::new(end))),
        }
    }
}

fn client(provider: &Provider) -> Outcome<Client> {
    Client::builder().with_reqwest(provider.http.clone()).build().map_err(explain)
}

fn target(provider: &Provider) -> ServiceTarget {
    let key = provider.key.as_ref().map(|key| key.expose_secret().to_owned());
    let (kind, auth, usual_path) = match (provider.api, key) {
        (ChatApi::Anthropic, key) => (AdapterKind::Anthropic, AuthData::Key(key.unwrap_or_default()), "/v1"),
        (ChatApi::Gemini, key) => (AdapterKind::Gemini, AuthData::Key(key.unwrap_or_default()), "/v1beta"),
        (ChatApi::Ollama, _) => (AdapterKind::Ollama, AuthData::None, ""),
        (_, Some(key)) => (AdapterKind::OpenAI, AuthData::Key(key), "/v1"),
        // It is OpenAI's API, with no empty `Authorization` header.
        (_, None) => (AdapterKind::Omlx, AuthData::None, "/v1"),
    };
    let mut url = provider.url.clone();
    // People paste the site alone, or the address of the whole request.
    let path = url.path().trim_end_matches('/');
    let base = ["/chat/completions", "/messages", "/api/chat"].iter().find_map(|end| path.strip_suffix(end));
    let base = base.unwrap_or(if path.is_empty() { usual_path } else { path });
    url.set_path(&format!("{base}/"));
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
