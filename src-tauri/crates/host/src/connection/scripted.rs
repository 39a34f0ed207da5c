//! A connection whose other end is the test itself, so that the clock can be paused.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::attempt::{Opening, Service, describe};
use super::greeting::{Approach, Greeting};
use super::{Connection, Inbox};
use crate::activity::Recorder;
use crate::api::Protocol;
use crate::ending::Ending;
use crate::net::Fault;
use crate::questions::tests::Desk;
use crate::wire::{SESSION, Tap, seal};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Stdio2025,
    Http2025,
    Http2026,
}

/// A frame that Midcall sends. Dropping it says that it went through.
pub(crate) struct Outgoing {
    pub(crate) frame: Value,
    outcome: oneshot::Sender<Fault>,
}

impl Outgoing {
    pub(crate) fn fail(self, fault: Fault) {
        self.outcome.send(fault).unwrap();
    }
}

struct Line {
    outgoing: UnboundedSender<Outgoing>,
    incoming: UnboundedReceiver<ServerJsonRpcMessage>,
}

impl Transport<RoleClient> for Line {
    type Error = StreamableHttpError<Fault>;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        let (outcome, fault) = oneshot::channel();
        let _ = self.outgoing.send(Outgoing { frame: json!(message), outcome });
        async { fault.await.map_or(Ok(()), |fault| Err(StreamableHttpError::Client(fault))) }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

pub(crate) struct FarEnd {
    outgoing: UnboundedReceiver<Outgoing>,
    incoming: UnboundedSender<ServerJsonRpcMessage>,
    _service: Option<Service>,
}

impl FarEnd {
    pub(crate) async fn connect(desk: &Desk, way: Way) -> (Self, Arc<Connection>) {
        let ((outgoing, sent), (says, incoming)) = (unbounded_channel(), unbounded_channel());
        let mut far_end = Self { outgoing: sent, incoming: says, _service: None };
        let inbox = Inbox::new("s", desk.questions.clone(), None, Recorder::new(desk.activity.clone()));
        let (approach, result) = match way {
            Way::Http2026 => (Approach::Discover, json!({ "supportedVersions": ["2026-07-28"] })),
            _ => (Approach::Initialize(Greeting::first(Protocol::Auto)), json!({ "protocolVersion": "2025-11-25" })),
        };
        let (ended, stop) = (&CancellationToken::new(), &Ending::default());
        let opening = Opening { inbox: &inbox, ended, approach, deadline: Duration::from_secs(1), stop };
        let handshake = async {
            let request = far_end.next().await.frame;
            far_end.reply(&request, result);
            if way != Way::Http2026 {
                far_end.next().await;
            }
        };
        let (service, ()) = tokio::join!(opening.over(Line { outgoing, incoming }), handshake);
        let service = far_end._service.insert(service.unwrap());
        let connection = describe(service, &inbox, way == Way::Stdio2025).unwrap();
        (far_end, connection)
    }

    pub(crate) async fn next(&mut self) -> Outgoing {
        tokio::time::timeout(Duration::from_secs(3600), self.outgoing.recv()).await.expect("nothing was sent").unwrap()
    }

    /// What has been sent and not yet read.
    pub(crate) fn rest(&mut self) -> Vec<Value> {
        std::iter::from_fn(|| self.outgoing.try_recv().ok()).map(|sent| sent.frame).collect()
    }

    pub(crate) fn say(&self, frame: Value) {
        self.say_in(None, frame);
    }

    pub(crate) fn say_in(&self, session: Option<u64>, mut frame: Value) {
        frame["jsonrpc"] = json!("2.0");
        let mut sealed = seal(&frame.to_string()).unwrap();
        if let Some(session) = session {
            sealed["params"][SESSION] = json!(session);
        }
        self.incoming.send(serde_json::from_str(&sealed.to_string()).unwrap()).unwrap();
    }

    pub(crate) fn reply(&self, request: &Value, result: Value) {
        self.say(json!({ "id": request["id"], "result": result }));
    }
}

#[tokio::test]
async fn a_server_is_given_up_only_when_the_replies_that_it_has_not_taken_are_too_many() {
    let desk = Desk::new();
    let inbox = Inbox::new("s", desk.questions.clone(), None, Recorder::new(desk.activity.clone()));
    let line = Line { outgoing: unbounded_channel().0, incoming: unbounded_channel().1 };
    let mut tap = Tap::new(line, inbox.clone(), CancellationToken::new());
    let pong: ClientJsonRpcMessage = serde_json::from_str(r#"{"jsonrpc":"2.0","id":1,"result":{}}"#).unwrap();
    for _ in 0..1000 {
        tap.send(pong.clone()).await.unwrap();
    }
    let mut waiting: Vec<_> = (0..16_000).map(|_| tap.send(pong.clone()).boxed()).collect();
    assert_eq!(inbox.closed.reason(), None);
    waiting.extend((0..1000).map(|_| tap.send(pong.clone()).boxed()));
    assert!(inbox.closed.reason().unwrap().contains("has stopped reading"));
}
