//! The requests of Streamable HTTP. rmcp's own client parses JSON bodies before they could be sealed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use reqwest::redirect::Policy;
use reqwest::{RequestBuilder, Response};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError, StreamableHttpPostResponse,
};
use serde_json::{Value, json};
use url::Url;

use super::listening::Listening;
use super::outage::Outage;
use super::sse::{Events, sealed_events};
use super::{FRAME_LIMIT, FRAME_TOO_LARGE, Listener, batch, frame};
use crate::auth::Account;
use crate::config::Remote;
use crate::config::draft::parse_url;
use crate::net::{Fault, body_up_to, client_for};
use crate::text::shorten;
use crate::{ErrorCode, HostError};

const SESSION_ID: &str = "mcp-session-id";
pub(super) const EVENT_STREAM: &str = "text/event-stream";
const MOST_REDIRECTS: usize = 5;
/// Each call and each answer of a burst opens a connection, and all would keep their sockets and buffers for 90 s.
const MOST_IDLE_CONNECTIONS: usize = 4;

type Headers = HashMap<HeaderName, HeaderValue>;
type HttpResult<T> = Result<T, StreamableHttpError<Fault>>;

#[derive(Clone)]
pub(crate) struct HttpClient {
    pub(super) client: reqwest::Client,
    account: Option<Arc<Account>>,
    listening: Listening,
    outage: Outage,
    pub(super) listener: Arc<dyn Listener>,
}

pub(crate) fn http_transport(
    remote: &Remote,
    account: Option<Arc<Account>>,
    listener: Arc<dyn Listener>,
) -> crate::Result<StreamableHttpClientTransport<HttpClient>> {
    let url = parse_url(&remote.url).map_err(unfit)?;
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
    config.retry_config = Arc::new(Outage::retries());
    // A server that replies in plain JSON holds a POST open for each running call.
    config.max_concurrent_requests = 1024;
    config.control_request_timeout = Duration::from_secs(30);
    config.session_recovery_timeout = Duration::from_secs(15);
    Ok(StreamableHttpClientTransport::with_client(HttpClient::new(&url, &remote.headers, account, listener)?, config))
}

fn client(url: &Url, headers: &[(String, String)]) -> crate::Result<reqwest::Client> {
    let mut header_map = HeaderMap::new();
    for (name, value) in headers {
        let (Ok(header), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
            return Err(unfit(format!("The header \"{name}\" or its value has a character that is not allowed.")));
        };
        value.set_sensitive(true);
        header_map.insert(header, value);
    }
    let origin = url.origin();
    // Other origins must not see the headers, and other statuses would turn the POST into a GET.
    let redirects = Policy::custom(move |attempt| {
        let follow = attempt.url().origin() == origin && matches!(attempt.status().as_u16(), 307 | 308);
        if follow && attempt.previous().len() <= MOST_REDIRECTS { attempt.follow() } else { attempt.stop() }
    });
    let builder =
        client_for(url).default_headers(header_map).redirect(redirects).pool_max_idle_per_host(MOST_IDLE_CONNECTIONS);
    builder.build().map_err(|error| unfit(format!("HTTP could not be set up: {error}.")))
}

fn unfit(cause: impl Into<String>) -> HostError {
    HostError::new(ErrorCode::Config, cause)
}

impl HttpClient {
    pub(super) fn new(
        url: &Url,
        headers: &[(String, String)],
        account: Option<Arc<Account>>,
        listener: Arc<dyn Listener>,
    ) -> crate::Result<Self> {
        Ok(Self {
            client: client(url, headers)?,
            account,
            listening: Listening::default(),
            outage: Outage::default(),
            listener,
        })
    }

    /// The events of a GET stream, which belongs to no one request.
    pub(super) fn common_events(&self, response: Response) -> Events {
        sealed_events(response, self.listener.clone(), None)
    }

    fn request(&self, method: Method, uri: &str, headers: Headers) -> RequestBuilder {
        let request = self.client.request(method, uri).header(ACCEPT, "application/json, text/event-stream");
        request.headers(headers.into_iter().collect())
    }

    async fn open_stream(&self, request: RequestBuilder, session: Option<&str>) -> HttpResult<Events> {
        let response = self.send(request, session).await.map_err(|error| match error {
            StreamableHttpError::Client(Fault::SignIn(_)) => StreamableHttpError::ServerDoesNotSupportSse,
            error => error,
        })?;
        if response.status().is_success() && is_event_stream(&response) {
            Ok(self.common_events(response))
        } else if matches!(response.status().as_u16(), 409 | 429 | 500..) {
            // 409: the server has yet to notice that the last stream broke.
            Err(status_error(response).await)
        } else {
            Err(StreamableHttpError::ServerDoesNotSupportSse)
        }
    }

    pub(super) async fn send(&self, request: RequestBuilder, session: Option<&str>) -> HttpResult<Response> {
        let request = match session {
            Some(session) => request.header(SESSION_ID, session),
            None => request,
        };
        let response = match &self.account {
            Some(account) => account.send(request).await.map_err(client_error)?,
            None => request.send().await.map_err(client_error)?,
        };
        if response.status() == StatusCode::NOT_FOUND && session.is_some() {
            return Err(StreamableHttpError::SessionExpired);
        }
        Ok(response)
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
            self.outage.end();
            self.listener.session_begins();
        }
        self.listening.before_sending(&message).await;
        let sent = self.send(self.request(Method::POST, &uri, headers).json(&message), session.as_deref()).await;
        let is_reply = matches!(message, ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_));
        let response = sent.map_err(|error| match error {
            // rmcp would send it again in a new session, where its id means another question or none.
            StreamableHttpError::SessionExpired if is_reply => client_error(Fault::of_transport(&error)),
            error => error,
        })?;
        if session.is_some() {
            self.listening.sent_in_session(&message);
        }
        let status = response.status();
        let request_id = match &message {
            ClientJsonRpcMessage::Request(request) => json!(request.id),
            _ if status.is_success() => return Ok(StreamableHttpPostResponse::Accepted),
            _ => return Err(status_error(response).await),
        };
        if matches!(status, StatusCode::ACCEPTED | StatusCode::NO_CONTENT) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        let session = header(&response, SESSION_ID).map(str::to_owned);
        if status.is_success() && is_event_stream(&response) {
            return Ok(StreamableHttpPostResponse::Sse(
                sealed_events(response, self.listener.clone(), Some(request_id)),
                session,
            ));
        }
        if status.is_redirection() || status.is_server_error() && must_survive_outage(&message) {
            return Err(status_error(response).await);
        }
        let body = read_body(response).await?;
        let reply = reply_in(&body, status, request_id).and_then(frame::typed);
        match reply {
            Some(reply) => Ok(StreamableHttpPostResponse::Json(reply, session)),
            None if status.is_success() => Err(client_error(Fault::Other(
                "The reply is not MCP. Check that the URL is the server's MCP address, which often ends in /mcp."
                    .into(),
            ))),
            None => Err(client_error(status_fault(status, &body))),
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
        let open = || {
            let request = self.request(Method::GET, &uri, headers.clone());
            let request = last_event_id.iter().fold(request, |request, id| request.header("last-event-id", id));
            self.open_stream(request, session.as_deref())
        };
        let mut opened = open().await;
        // With an id it resumes a stream, perhaps one call's own, and the server repeats what was missed.
        let may_lose_questions = session.is_some() && last_event_id.is_none();
        if may_lose_questions && self.listening.awaits_first() {
            // rmcp tries a session's first stream only once. A server that never grants one still works without it.
            for pause in Outage::pauses() {
                let Err(StreamableHttpError::Client(_)) = opened else { break };
                tokio::time::sleep(pause).await;
                opened = open().await;
            }
        } else if let Err(StreamableHttpError::Client(fault)) = &opened {
            if self.outage.lasts_too_long() {
                self.listener.broke(&fault.to_string());
            }
            self.listening.delayed();
            return opened;
        }
        self.outage.end();
        if !may_lose_questions {
            return opened;
        }
        self.listening.settled();
        opened.map(|events| self.listening.follow(events))
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        _auth_header: Option<String>,
        headers: Headers,
    ) -> HttpResult<()> {
        self.send(self.request(Method::DELETE, &uri, headers), Some(&session)).await.map(drop)
    }
}

/// Frameworks put an error in the body of any 5xx. Taken for the server's reply, it would cost an answer or a task.
fn must_survive_outage(message: &ClientJsonRpcMessage) -> bool {
    let ClientJsonRpcMessage::Request(sent) = message else { return false };
    let ClientRequest::CustomRequest(request) = &sent.request else { return false };
    request.method.starts_with("tasks/") || request.params.as_ref().is_some_and(|it| it.get("inputResponses").is_some())
}

/// An error in the body answers this POST whatever id it has. Statuses about access, load or an outage stay statuses.
fn reply_in(body: &str, status: StatusCode, request_id: Value) -> Option<Value> {
    let mut reply = batch::seal_all(body).into_iter().find(|sealed| sealed.get("method").is_none())?;
    if reply.get("error").is_none() {
        return status.is_success().then_some(reply);
    }
    reply["id"] = request_id;
    (!matches!(status.as_u16(), 401 | 403 | 429 | 502..=504)).then_some(reply)
}

fn header(response: &Response, name: impl http::header::AsHeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

pub(super) fn is_event_stream(response: &Response) -> bool {
    header(response, CONTENT_TYPE).is_some_and(|kind| kind.to_ascii_lowercase().starts_with(EVENT_STREAM))
}

async fn read_body(response: Response) -> HttpResult<String> {
    let body = body_up_to(FRAME_LIMIT, response).await.map_err(client_error)?;
    let body = body.ok_or_else(|| client_error(Fault::Other(FRAME_TOO_LARGE.into())))?;
    Ok(String::from_utf8_lossy(&body).into_owned())
}

pub(super) async fn status_error(response: Response) -> StreamableHttpError<Fault> {
    let status = response.status();
    let body = match header(&response, LOCATION) {
        Some(location) if status.is_redirection() => format!("it moved to {location}"),
        _ => read_body(response).await.unwrap_or_default(),
    };
    client_error(status_fault(status, &body))
}

fn status_fault(status: StatusCode, body: &str) -> Fault {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let said = [&json["error"]["message"], &json["error_description"], &json["message"], &json["error"]];
    let said = said.into_iter().find_map(Value::as_str).unwrap_or(body).trim().trim_end_matches('.');
    let reason = status.canonical_reason().unwrap_or_default();
    let detail = if said.is_empty() || said.starts_with('<') || said.eq_ignore_ascii_case(reason) {
        format!(" {reason}")
    } else {
        format!(" {reason}: {}", shorten(said, 300))
    };
    Fault::Status { status: status.as_u16(), detail }
}

fn client_error(fault: impl Into<Fault>) -> StreamableHttpError<Fault> {
    StreamableHttpError::Client(fault.into())
}
