//! The HTTP+SSE transport of 2024-11-05: one GET stream brings all that the server says, and its first event names
//! the URL that takes the client's POSTs.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use http::header::ACCEPT;
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use url::Url;

use super::Listener;
use super::arrivals::Arrivals;
use super::http::{EVENT_STREAM, HttpClient, is_event_stream, status_error};
use super::sse::{ENDPOINT_EVENT, Events};
use crate::auth::Account;
use crate::config::Remote;
use crate::config::draft::parse_url;
use crate::net::Fault;

const ENDPOINT_DEADLINE: Duration = Duration::from_secs(20);
const NOT_OLD: &str = "The URL does not open an HTTP+SSE stream. If it is the server's newer address, remove \
                       \"type\": \"sse\" from its entry.";

pub(crate) enum OpenError {
    /// The entry or the server has to be changed.
    Unfit(String),
    Fault(Fault),
}

pub(crate) struct OldSseTransport {
    client: HttpClient,
    endpoint: Url,
    events: Events,
    arrivals: Arrivals,
}

impl OldSseTransport {
    pub(crate) async fn open(
        remote: &Remote,
        account: Option<Arc<Account>>,
        listener: Arc<dyn Listener>,
    ) -> Result<Self, OpenError> {
        let url = parse_url(&remote.url).map_err(|cause| OpenError::Unfit(cause.into()))?;
        let client = HttpClient::new(&url, &remote.headers, account, listener.clone())
            .map_err(|error| OpenError::Unfit(error.message))?;
        let silent = |_| Err(Fault::Other(format!("The server named no endpoint within {ENDPOINT_DEADLINE:?}.")));
        let opened = tokio::time::timeout(ENDPOINT_DEADLINE, listen(&client, &url)).await.unwrap_or_else(silent);
        let (named, events) = opened.map_err(OpenError::Fault)?;
        // The entry's headers and the sign-in go with every POST.
        let Some(endpoint) = url.join(named.trim()).ok().filter(|endpoint| endpoint.origin() == url.origin()) else {
            let origin = url.origin().ascii_serialization();
            return Err(OpenError::Unfit(format!(
                "The server wants its messages sent outside {origin}, so none were."
            )));
        };
        Ok(Self { client, endpoint, events, arrivals: Arrivals::new(listener) })
    }
}

async fn listen(client: &HttpClient, url: &Url) -> Result<(String, Events), Fault> {
    let request = client.client.get(url.clone()).header(ACCEPT, EVENT_STREAM);
    let response = client.send(request, None).await.map_err(|error| Fault::of_transport(&error))?;
    if !response.status().is_success() && !matches!(response.status().as_u16(), 400 | 405) {
        return Err(Fault::of_transport(&status_error(response).await));
    }
    if is_event_stream(&response) {
        let mut events = client.common_events(response);
        while let Some(Ok(event)) = events.next().await {
            if let (Some(ENDPOINT_EVENT), Some(endpoint)) = (event.event.as_deref(), event.data) {
                return Ok((endpoint, events));
            }
        }
    }
    Err(Fault::Other(NOT_OLD.into()))
}

impl Transport<RoleClient> for OldSseTransport {
    type Error = StreamableHttpError<Fault>;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        self.arrivals.sending(&message);
        let client = self.client.clone();
        let request = client.client.post(self.endpoint.clone()).json(&message);
        async move {
            let response = client.send(request, None).await?;
            if response.status().is_success() { Ok(()) } else { Err(status_error(response).await) }
        }
    }

    /// The session ends with its stream, which cannot be resumed.
    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            if let Some(message) = self.arrivals.pop() {
                return Some(message);
            }
            let event = self.events.next().await?.ok()?;
            let (None | Some("" | "message"), Some(data)) = (event.event.as_deref(), event.data) else { continue };
            match serde_json::from_str(&data) {
                Ok(message) => self.arrivals.push(message),
                Err(_) => self.client.listener.dropped(super::UNREADABLE_FRAME),
            }
        }
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.events = futures::stream::empty().boxed();
        Ok(())
    }
}
