//! The HTTP+SSE transport of 2024-11-05: one GET stream brings all that the server says, and its first event names
//! the URL that takes the client's POSTs.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use http::Method;
use http::header::ACCEPT;
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use url::Url;

use super::Listener;
use super::arrivals::Arrivals;
use super::http::{client_error, repeat_of};
use super::reply::{EVENT_STREAM, is_event_stream};
use super::sending::{Repeat, Sender};
use super::sse::{ENDPOINT_EVENT, Events, common_events};
use crate::auth::Account;
use crate::config::Remote;
use crate::config::draft::parse_url;
use crate::net::Fault;

const ENDPOINT_DEADLINE: Duration = Duration::from_secs(20);
const NOT_OLD: &str = "The URL does not open an HTTP+SSE stream.";

pub(crate) enum OpenError {
    /// The entry or the server has to be changed.
    Unfit(String),
    /// The URL may be of the newer transport.
    NoStream(String),
    Fault(Fault),
}

pub(crate) struct OldSseTransport {
    sender: Sender,
    listener: Arc<dyn Listener>,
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
        let sender = Sender::new(&url, &remote.headers, account).map_err(|error| OpenError::Unfit(error.message))?;
        let opened = tokio::time::timeout(ENDPOINT_DEADLINE, listen(&sender, &url, listener.clone())).await;
        let silent = |_| OpenError::NoStream(format!("The server named no endpoint within {ENDPOINT_DEADLINE:?}."));
        let opened = opened.map_err(silent)?.map_err(OpenError::Fault)?;
        let (named, events) = opened.ok_or_else(|| OpenError::NoStream(NOT_OLD.into()))?;
        // The entry's headers and the sign-in go with every POST.
        let Some(endpoint) = url.join(named.trim()).ok().filter(|endpoint| endpoint.origin() == url.origin()) else {
            let origin = url.origin().ascii_serialization();
            return Err(OpenError::Unfit(format!(
                "The server wants its messages sent outside {origin}, so none were."
            )));
        };
        Ok(Self { sender, endpoint, events, arrivals: Arrivals::new(listener.clone()), listener })
    }
}

/// Gives the endpoint that the stream names, and the rest of the stream.
async fn listen(sender: &Sender, url: &Url, listener: Arc<dyn Listener>) -> Result<Option<(String, Events)>, Fault> {
    let request = sender.request(Method::GET, url.as_str()).header(ACCEPT, EVENT_STREAM).build()?;
    let response = match sender.send(&request, Repeat::IfTold).await? {
        Ok(response) => response,
        Err(refusal) if matches!(refusal.status.as_u16(), 400 | 405 | 406) => return Ok(None),
        Err(refusal) => return Err(sender.pass_on(refusal)?.fault()),
    };
    if is_event_stream(&response) {
        let mut events = common_events(response, listener);
        while let Some(Ok(event)) = events.next().await {
            if let (Some(ENDPOINT_EVENT), Some(endpoint)) = (event.event.as_deref(), event.data) {
                return Ok(Some((endpoint, events)));
            }
        }
    }
    Ok(None)
}

impl Transport<RoleClient> for OldSseTransport {
    type Error = StreamableHttpError<Fault>;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        self.arrivals.sending(&message);
        let (sender, repeat) = (self.sender.clone(), repeat_of(&message));
        let request = sender.request(Method::POST, self.endpoint.as_str()).json(&message).build();
        let post = async move {
            match sender.send(&request?, repeat).await? {
                Ok(_) => Ok(()),
                Err(refusal) => Err(sender.pass_on(refusal)?.fault()),
            }
        };
        async { post.await.map_err(client_error) }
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
                Err(_) => self.listener.dropped(super::UNREADABLE_FRAME),
            }
        }
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.events = futures::stream::empty().boxed();
        Ok(())
    }
}
