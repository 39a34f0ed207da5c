//! Why a turn ended before its reply was whole.

use std::time::Duration;

use midcall_host::HostError;
use midcall_host::chats::Fault;
use midcall_host::text::shorten;
use serde_json::Value;

/// Of a longer error page, only the status counts.
pub(crate) const LARGEST_ERROR: usize = 64 << 10;
const LONGEST_DETAIL: usize = 400;
/// How the four APIs, and llama.cpp, say that a request was too long.
const CONTEXT_WORDS: [&str; 6] = [
    "context_length",
    "context length",
    "context window",
    "context size",
    "prompt is too long",
    "maximum number of tokens",
];

pub(crate) type Outcome<T> = Result<T, Failure>;

/// Each is a sentence for the person. A `String` is what the other side said, where nothing else is noted.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Host(#[from] HostError),
    /// The whole sentence.
    #[error("{0} Check that it is running, and its address in Settings > Chat.")]
    Unreachable(String),
    /// The whole sentence too.
    #[error("{0}")]
    Broken(String),
    #[error("The key is missing or was refused (HTTP {0}). Check it in Settings > Chat.{1}")]
    WrongKey(u16, String),
    #[error("There is no such model or address (HTTP {0}). Check both in Settings > Chat.{1}")]
    NotFound(u16, String),
    #[error(
        "The conversation no longer fits in the model's context. Start a new one, shorten your last message, or give \
         the model fewer tools.{0}"
    )]
    ContextFull(String),
    #[error("The provider is busy or has limited your requests (HTTP {status}). {}{said}", advice(*wait))]
    Busy { status: u16, wait: Option<Duration>, said: String },
    #[error("The request was answered with HTTP {0}.{1}")]
    Status(u16, String),
    #[error("The reply ended in an error.{0}")]
    InReply(String),
    #[error("The reply was cut off. No tool was run for it.")]
    Cut,
    #[error("The reply reached the model's length limit. No tool was run for it.")]
    TooLongForModel,
    #[error("The reply was stopped at {0} MB, which is Midcall's limit.")]
    TooLarge(usize),
    #[error("The provider stopped the reply, and gave \"{0}\" as the reason.")]
    Stopped(String),
    #[error(
        "No reply came before the connection closed. If this goes on, check the address and the API in Settings > Chat."
    )]
    Nothing,
    #[error("The agent sent more than {0} messages or questions at once, which is Midcall's limit.")]
    TooManyEntries(usize),
    #[error("The reply was empty.")]
    Empty,
    /// The sentence goes on with what was expected.
    #[error("The address does not answer as {0}. Check it in Settings > Chat.")]
    OtherApi(&'static str),
    #[error("It was stopped after {0} rounds with no final reply, since it may be in a loop. Retry lets it go on.")]
    Runaway(usize),
    #[error("The reply asked for more than {0} calls at once, so none was run.")]
    TooManyCalls(usize),
    #[error("{fate} {failure}")]
    WithAnswer { failure: Box<Failure>, fate: &'static str },
}

fn advice(wait: Option<Duration>) -> String {
    wait.map_or_else(
        || "Try again later.".to_owned(),
        |wait| format!("It asks to wait {} s.", wait.as_secs_f64().ceil()),
    )
}

impl Failure {
    pub(crate) fn of_status(status: u16, wait: Option<Duration>, body: &str) -> Self {
        let (said, lower) = (said(body), body.to_lowercase());
        let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        match status {
            401 | 403 => Self::WrongKey(status, said),
            // Gemini's.
            400 if says(&["api_key_invalid", "api key not valid"]) => Self::WrongKey(status, said),
            // OpenAI's word for an account without credit, which no wait would help.
            429 if says(&["insufficient_quota"]) => Self::Status(status, said),
            429 | 503 | 529 => Self::Busy { status, wait: wait.or_else(|| wait_in_body(body)), said },
            413 => Self::ContextFull(said),
            _ if says(&CONTEXT_WORDS) => Self::ContextFull(said),
            404 | 405 => Self::NotFound(status, said),
            _ => Self::Status(status, said),
        }
    }

    pub(crate) fn in_reply(body: &str) -> Self {
        match Self::of_status(200, None, body) {
            Self::Status(_, said) => Self::InReply(said),
            known => known,
        }
    }

    pub(crate) fn of_fault(fault: Fault) -> Self {
        match fault {
            Fault::Unreachable(sentence) => Self::Unreachable(sentence),
            Fault::ReplyLost => Self::Cut,
            other => Self::Broken(other.to_string()),
        }
    }

    /// Whether the other side surely did nothing with the request.
    pub(crate) fn is_refusal(&self) -> bool {
        match self {
            Self::Unreachable(_) | Self::WrongKey(..) | Self::NotFound(..) => true,
            Self::Status(status, _) | Self::Busy { status, .. } => *status < 500,
            _ => false,
        }
    }
}

/// The message in an error's body, on a line of its own.
fn said(body: &str) -> String {
    let parsed: Value = serde_json::from_str(body).unwrap_or_default();
    let mut places = ["/error/message", "/0/error/message", "/error", "/message", "/detail"].into_iter();
    let message = places.find_map(|place| parsed.pointer(place)?.as_str()).unwrap_or(body).trim();
    // A proxy's page says nothing that the status does not.
    if message.is_empty() || message.starts_with('<') {
        return String::new();
    }
    format!("\nIt said: {}", shorten(&midcall_credentials::without_tokens(message), LONGEST_DETAIL))
}

/// Gemini says it there, as in `"retryDelay": "12s"`.
fn wait_in_body(body: &str) -> Option<Duration> {
    let parsed: Value = serde_json::from_str(body).ok()?;
    let delay = parsed["error"]["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_api_s_refusal_is_named() {
        for (status, body, start) in [
            (400, r#"{"error":{"message":"API key not valid.","status":"INVALID_ARGUMENT"}}"#, "The key is"),
            (400, r#"{"error":{"code":"context_length_exceeded","message":"Too much"}}"#, "The conversation no"),
            (400, r#"{"error":{"message":"prompt is too long: 210000 tokens"}}"#, "The conversation no"),
            (400, r#"{"error":{"message":"request exceeds the available context size"}}"#, "The conversation no"),
            (400, r#"{"error":{"message":"It exceeds the maximum number of tokens allowed"}}"#, "The conversation no"),
            (404, r#"{"error":"model 'x' not found"}"#, "There is no such model"),
            (429, r#"{"error":{"code":"insufficient_quota"}}"#, "The request was answered with HTTP 429"),
            (529, "", "The provider is busy"),
        ] {
            let sentence = Failure::of_status(status, None, body).to_string();
            assert!(sentence.starts_with(start), "{sentence}");
        }
        assert_eq!(Failure::of_status(502, None, "<html>").to_string(), "The request was answered with HTTP 502.");
    }

    #[test]
    fn gemini_s_wait_is_read_from_the_body() {
        let failure = Failure::of_status(429, None, r#"{"error":{"details":[{},{"retryDelay":"12.5s"}]}}"#);
        assert!(matches!(failure, Failure::Busy { wait: Some(wait), .. } if wait.as_millis() == 12_500));
    }
}
