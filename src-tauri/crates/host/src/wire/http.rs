//! The requests of Streamable HTTP. rmcp's own client parses JSON bodies before they could be sealed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::header::ACCEPT;
use http::{HeaderName, HeaderValue, Method, StatusCode};
use reqwest::{Request, RequestBuilder, Response};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError, StreamableHttpPostResponse,
};
use serde_json::{Value, json};

use super::common_stream::{CommonStream, retries};
use super::listening::{Listening, is_initialized};
use super::reply::{Refusal, is_event_stream, read_body, reply_in};
use super::sending::{LAST_EVENT_ID, Repeat, SESSION_ID, Sender, probe_after, unfit};
use super::sse::{Events, looks_like_events, reply_events};
use super::{Listener, frame};
use crate::auth::Account;
use crate::config::Remote;
use crate::config::draft::parse_url;
use crate::net::{Fault, header};

const NOT_MCP: &str = "The reply is not MCP. Check that the URL is the server's MCP address, which often ends in /mcp.";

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

    async fn post(&self, request: &Request, message: &ClientJsonRpcMessage) -> HttpResult<Response> {
        if self.listening.is_abandoned() {
            return Err(StreamableHttpError::SessionExpired);
        }
        let sent = self.sender.send(request, repeat_of(message)).await.map_err(client_error)?;
        let wants_more = sent.challenge.as_ref().is_some_and(|challenge| challenge.wants_more);
        let method = if let ClientJsonRpcMessage::Request(sent) = message { sent.request.method() } else { "" };
        // A session that has only just begun is not forgotten.
        if !wants_more
            && !is_initialized(message)
            && self.sender.is_forgotten(request, sent.response.status(), probe_after(method)).await
        {
            return Err(StreamableHttpError::SessionExpired);
        }
        self.sender.admitted(sent).map_err(client_error)
    }

    /// Many servers that work well answer `notifications/initialized` with an error. Any real trouble shows again.
    async fn confirm_session(&self, posted: HttpResult<Response>) -> HttpResult<StreamableHttpPostResponse> {
        let fault = match posted {
            Ok(response) if response.status().is_success() => return Ok(StreamableHttpPostResponse::Accepted),
            Ok(response) => Refusal::read(response).await.fault(),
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
        mut response: Response,
        message: &ClientJsonRpcMessage,
        request_id: Value,
    ) -> Result<StreamableHttpPostResponse, Fault> {
        let status = response.status();
        if matches!(status, StatusCode::ACCEPTED | StatusCode::NO_CONTENT) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        let session = header(&response, SESSION_ID).filter(|session| !session.is_empty()).map(str::to_owned);
        let as_json = |reply| StreamableHttpPostResponse::Json(reply, session.clone());
        if !status.is_success() {
            let refusal = Refusal::read(response).await;
            let stays_status = status.is_server_error() && must_survive_outage(message);
            let reply = if stays_status { None } else { reply_in(&refusal.body, status, request_id) };
            return reply.and_then(frame::typed).map(as_json).ok_or_else(|| refusal.fault());
        }
        let is_labelled_stream = is_event_stream(&response);
        let start = if is_labelled_stream { None } else { response.chunk().await? };
        if is_labelled_stream || start.as_deref().is_some_and(looks_like_events) {
            let events = reply_events(response, start, self.listener.clone(), request_id);
            return Ok(StreamableHttpPostResponse::Sse(events, session));
        }
        let body = read_body(response, &start.unwrap_or_default()).await?;
        let reply = reply_in(&body, status, request_id).and_then(frame::typed);
        reply.map(as_json).ok_or_else(|| Fault::Other(NOT_MCP.into()))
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
            return self.confirm_session(posted).await;
        }
        match (&message, posted) {
            (ClientJsonRpcMessage::Request(sent), posted) => {
                self.read_reply(posted?, &message, json!(sent.id)).await.map_err(client_error)
            }
            (_, Ok(response)) if response.status().is_success() => Ok(StreamableHttpPostResponse::Accepted),
            (_, Ok(response)) => Err(client_error(Refusal::read(response).await.fault())),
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
            // A call shows its wait, and the probe has a deadline of its own.
            "tools/call" | "prompts/get" | "resources/read" | "server/discover" => Repeat::Never,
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
