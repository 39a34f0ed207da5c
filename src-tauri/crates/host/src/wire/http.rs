//! The requests of Streamable HTTP. rmcp's own client parses JSON bodies before they could be sealed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::header::ACCEPT;
use http::{HeaderName, HeaderValue, Method, StatusCode};
use reqwest::{Request, RequestBuilder};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError, StreamableHttpPostResponse,
};
use serde_json::{Value, json};

use super::common_stream::{CommonStream, retries};
use super::listening::{Listening, is_initialized};
use super::reply::{Refusal, is_event_stream, read_body, reply_in, unknown_compression};
use super::sending::{LAST_EVENT_ID, Outcome, Repeat, SESSION_ID, Sender, unfit};
use super::session::{forgotten, probe_after};
use super::sse::{Events, looks_like_events, reply_events};
use super::{Listener, frame};
use crate::auth::Account;
use crate::config::Remote;
use crate::config::draft::parse_url;
use crate::net::{Fault, header};

const NOT_MCP: &str = "The reply is not MCP. Check that the URL is the server's MCP address, which often ends in /mcp.";
const GZIP_START: char = '\u{1f}';
const UNMARKED_GZIP: &str = "The reply is compressed, but its headers do not say so.";

type Headers = HashMap<HeaderName, HeaderValue>;
type HttpResult<T> = Result<T, StreamableHttpError<Fault>>;

#[derive(Clone)]
pub(crate) struct HttpClient {
    sender: Sender,
    listening: Listening,
    listener: Arc<dyn Listener>,
}

pub(crate) fn http_transport(
    remote: &Remote,
    account: Option<Arc<Account>>,
    listener: Arc<dyn Listener>,
) -> crate::Result<StreamableHttpClientTransport<HttpClient>> {
    let url = parse_url(&remote.url).map_err(unfit)?;
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
    config.retry_config = Arc::new(retries());
    // A server that replies in plain JSON holds a POST open for each running call.
    config.max_concurrent_requests = 1024;
    config.control_request_timeout = Duration::from_secs(30);
    config.session_recovery_timeout = Duration::from_secs(15);
    let sender = Sender::new(&url, &remote.headers, account)?;
    let client = HttpClient { sender, listening: Listening::default(), listener };
    Ok(StreamableHttpClientTransport::with_client(client, config))
}

impl HttpClient {
    fn request(&self, method: Method, uri: &str, session: Option<&str>, headers: Headers) -> RequestBuilder {
        let request = self.sender.request(method, uri).header(ACCEPT, "application/json, text/event-stream");
        let request = request.headers(headers.into_iter().collect());
        session.iter().fold(request, |request, session| request.header(SESSION_ID, *session))
    }

    async fn post(&self, request: &Request, message: &ClientJsonRpcMessage) -> HttpResult<Outcome> {
        if self.listening.is_abandoned() {
            return Err(StreamableHttpError::SessionExpired);
        }
        let refusal = match self.sender.send(request, repeat_of(message)).await.map_err(client_error)? {
            Ok(response) => return Ok(Ok(response)),
            Err(refusal) => refusal,
        };
        // A session that has only just begun is not forgotten.
        if !is_initialized(message) && self.goes_to_new_session(request, message, &refusal).await {
            return Err(StreamableHttpError::SessionExpired);
        }
        Ok(Err(self.sender.pass_on(refusal).map_err(client_error)?))
    }

    /// A tool is called again only if it was turned away at the door, as any other request is.
    async fn goes_to_new_session(&self, request: &Request, message: &ClientJsonRpcMessage, refusal: &Refusal) -> bool {
        let sent = if let ClientJsonRpcMessage::Request(sent) = message { Some(sent) } else { None };
        let is_own_reply = sent.is_some_and(|sent| refusal.json()["id"] == json!(sent.id));
        if refusal.status == StatusCode::NOT_FOUND && !is_own_reply {
            return request.headers().contains_key(SESSION_ID);
        }
        let method = sent.map_or("", |sent| sent.request.method());
        let Some(again) = forgotten(&self.sender, request, refusal, probe_after(method)).await else { return false };
        let is_alike = again.fault().to_string() == refusal.fault().to_string();
        if method == "tools/call" && !is_alike {
            self.listening.abandon();
            return false;
        }
        true
    }

    /// Many servers that work well answer `notifications/initialized` with an error. Any real trouble shows again.
    fn confirm_session(&self, posted: HttpResult<Outcome>) -> HttpResult<StreamableHttpPostResponse> {
        let fault = match posted {
            Ok(Ok(_)) => return Ok(StreamableHttpPostResponse::Accepted),
            Ok(Err(refusal)) => refusal.fault(),
            Err(error) => Fault::of_transport(&error),
        };
        let is_slip = match &fault {
            Fault::Status { status: 429 | 502..=504, .. } => false,
            Fault::Status { detail, .. } => !detail.to_lowercase().contains("version"),
            fault => !fault.may_pass(),
        };
        if is_slip {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        // rmcp would lose the cause.
        self.listener.refused_session(&fault);
        Err(client_error(fault))
    }

    async fn read_reply(
        &self,
        outcome: Outcome,
        message: &ClientJsonRpcMessage,
        request_id: Value,
    ) -> Result<StreamableHttpPostResponse, Fault> {
        let mut response = match outcome {
            Ok(response) => response,
            Err(refusal) => {
                let stays_status = refusal.status.is_server_error() && must_survive_outage(message);
                let reply = if stays_status { None } else { reply_in(&refusal.body, refusal.status, request_id) };
                let reply = reply.and_then(frame::typed).ok_or_else(|| refusal.fault())?;
                return Ok(StreamableHttpPostResponse::Json(reply, None));
            }
        };
        let (status, compression) = (response.status(), unknown_compression(&response));
        if matches!(status, StatusCode::ACCEPTED | StatusCode::NO_CONTENT) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        let session = header(&response, SESSION_ID).filter(|session| !session.is_empty()).map(str::to_owned);
        let is_labelled_stream = is_event_stream(&response);
        let start = if is_labelled_stream { None } else { response.chunk().await? };
        if is_labelled_stream || start.as_deref().is_some_and(looks_like_events) {
            let events = reply_events(response, start, self.listener.clone(), request_id);
            return Ok(StreamableHttpPostResponse::Sse(events, session));
        }
        let body = read_body(response, &start.unwrap_or_default()).await?;
        let reply = reply_in(&body, status, request_id).and_then(frame::typed);
        let cause = if body.starts_with(GZIP_START) { UNMARKED_GZIP } else { NOT_MCP };
        let reply = reply.ok_or_else(|| compression.unwrap_or_else(|| Fault::Other(cause.into())))?;
        Ok(StreamableHttpPostResponse::Json(reply, session))
    }
}

impl StreamableHttpClient for HttpClient {
    type Error = Fault;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _auth_header: Option<String>,
        headers: Headers,
    ) -> HttpResult<StreamableHttpPostResponse> {
        if let ClientJsonRpcMessage::Request(sent) = &message
            && matches!(sent.request, ClientRequest::InitializeRequest(_))
        {
            self.listening.session_begins();
            self.listener.session_begins();
        }
        self.listening.before_sending(&message).await;
        let request = self.request(Method::POST, &uri, session.as_deref(), headers).json(&message);
        let posted = self.post(&request.build().map_err(client_error)?, &message).await;
        if is_initialized(&message) {
            if session.is_some() {
                self.listening.await_first();
            }
            return self.confirm_session(posted);
        }
        match (&message, posted) {
            (ClientJsonRpcMessage::Request(sent), posted) => {
                self.read_reply(posted?, &message, json!(sent.id)).await.map_err(client_error)
            }
            (_, Ok(Ok(_))) => Ok(StreamableHttpPostResponse::Accepted),
            (_, Ok(Err(refusal))) => Err(client_error(refusal.fault())),
            // rmcp would send a reply again in a new session, where its id means another question or none.
            (_, Err(error)) => Err(client_error(Fault::of_transport(&error))),
        }
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event_id: Option<String>,
        _auth_header: Option<String>,
        headers: Headers,
    ) -> HttpResult<Events> {
        let request = self.request(Method::GET, &uri, session.as_deref(), headers);
        let request = last_event_id.iter().fold(request, |request, id| request.header(LAST_EVENT_ID, id));
        let request = request.build().map_err(client_error)?;
        let stream = CommonStream { sender: &self.sender, listening: &self.listening, listener: &self.listener };
        if session.is_some() && self.listening.is_common(last_event_id.as_deref()) {
            return stream.open(request).await;
        }
        // It resumes one call's own stream. rmcp tries that a few times, and then fails the call.
        stream.try_once(&request, Repeat::IfTold).await.map_err(|error| match error {
            StreamableHttpError::Client(fault) if !CommonStream::may_come(&fault) => {
                StreamableHttpError::ServerDoesNotSupportSse
            }
            error => error,
        })
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        _auth_header: Option<String>,
        headers: Headers,
    ) -> HttpResult<()> {
        let request = self.request(Method::DELETE, &uri, Some(&session), headers).build().map_err(client_error)?;
        self.sender.send(&request, Repeat::Never).await.map(drop).map_err(client_error)
    }
}

pub(super) fn repeat_of(message: &ClientJsonRpcMessage) -> Repeat {
    match message {
        ClientJsonRpcMessage::Request(sent) => match sent.request.method() {
            // A call stops its clock for the wait, and the probe has a deadline of its own.
            "tools/call" | "prompts/get" | "resources/read" | "tasks/get" | "tasks/result" | "server/discover" => {
                Repeat::Never
            }
            "tasks/update" => Repeat::IfRefused,
            method if method == "initialize" || method.ends_with("/list") => Repeat::Always,
            _ => Repeat::IfTold,
        },
        _ if is_initialized(message) => Repeat::Always,
        ClientJsonRpcMessage::Notification(_) => Repeat::IfTold,
        ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_) => Repeat::IfRefused,
    }
}

/// Frameworks put an error in the body of any 5xx. Taken for the server's reply, it would cost an answer or a task.
fn must_survive_outage(message: &ClientJsonRpcMessage) -> bool {
    let ClientJsonRpcMessage::Request(sent) = message else { return false };
    let ClientRequest::CustomRequest(request) = &sent.request else { return false };
    request.method.starts_with("tasks/") || request.params.as_ref().is_some_and(|it| it.get("inputResponses").is_some())
}

pub(super) fn client_error(fault: impl Into<Fault>) -> StreamableHttpError<Fault> {
    StreamableHttpError::Client(fault.into())
}
