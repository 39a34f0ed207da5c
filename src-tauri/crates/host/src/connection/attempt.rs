//! One try at connecting, on a fresh transport, and the session that it leaves.

use std::sync::Arc;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::ClientConfig;
use rmcp::service::{RunningService, serve_client_with_lifecycle};
use rmcp::transport::Transport;
use serde_json::json;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::greeting::Approach;
use super::trouble::CLOSED_EARLY;
use super::{ConnectError, Connection, Connector, Inbox, Trouble};
use crate::activity::Recorder;
use crate::auth::Account;
use crate::config::Address;
use crate::ending::Ending;
use crate::process::{OutputTail, Process};
use crate::wire::{OldSseTransport, OpenError, StdioTransport, Tap, http_transport};

/// How long an exit may trail the closing of the pipes, or the last frames trail an exit.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub(super) type Service = RunningService<RoleClient, ClientConfig>;

/// A connection together with what has to be shut down after it.
pub(crate) struct Session {
    pub(crate) connection: Arc<Connection>,
    service: Service,
    process: Option<Process>,
    transport_ended: CancellationToken,
    tail: OutputTail,
}

impl Session {
    /// Returns when the connection has closed, with the reason.
    pub(crate) async fn lost(&mut self) -> String {
        let closed = &self.connection.inbox.closed;
        let exit = async {
            let Some(process) = &mut self.process else { return self.transport_ended.cancelled().await };
            let _ = self.transport_ended.run_until_cancelled(process.exit()).await;
            let (exit, _) = tokio::join!(
                timeout(LAST_WORDS, process.exit()),
                timeout(LAST_WORDS, self.transport_ended.cancelled())
            );
            if let Ok(exit) = exit {
                closed.end(exit);
            }
        };
        tokio::select! {
            _ = closed.wait() => {}
            () = exit => closed.end("The server closed the connection.".to_owned()),
        }
        closed.wait().await
    }

    /// Gives the server's last output.
    pub(crate) async fn close(self, reason: String) -> Vec<String> {
        self.connection.inbox.closed.end(reason);
        // Lets the cancellations of the calls that just ended go out first.
        tokio::time::sleep(Duration::from_millis(5)).await;
        let _ = timeout(LAST_WORDS * 2, self.service.cancel()).await;
        if let Some(process) = self.process {
            process.stop().await;
        }
        self.tail.lines()
    }
}

/// What all tries at one server share.
#[derive(Clone, Copy)]
pub(super) struct Dial<'a> {
    pub(super) server: &'a str,
    pub(super) address: &'a Address,
    pub(super) account: Option<&'a Arc<Account>>,
    pub(super) deadline: Duration,
    pub(super) stop: &'a Ending<String>,
    pub(super) connector: &'a Connector,
}

impl Dial<'_> {
    /// Boxed, since finding a server's era holds many of these.
    pub(super) async fn attempt(self, approach: Approach) -> Result<Session, ConnectError> {
        Box::pin(self.open(approach)).await
    }

    async fn open(self, approach: Approach) -> Result<Session, ConnectError> {
        let Self { server, address, account, deadline, stop, connector } = self;
        connector.activity.note_start(server, &beginning(address));
        let recorder = Recorder::with_log(connector.activity.clone(), server);
        let inbox = Inbox::new(server, connector.questions.clone(), account.cloned(), recorder.clone());
        let (tail, transport_ended) = (OutputTail::new(recorder), CancellationToken::new());
        let setup = |cause: String| ConnectError::new(Trouble::Setup, cause);
        let opening = Opening { inbox: &inbox, ended: &transport_ended, approach, deadline, stop };
        let (opened, mut process) = match address {
            Address::Remote(remote) if remote.is_old_sse => {
                let transport = tokio::select! {
                    reason = stop.wait() => Err(OpenError::Unfit(reason)),
                    opened = OldSseTransport::open(remote, account.cloned(), inbox.clone()) => opened,
                };
                let transport = transport.map_err(|error| match error {
                    OpenError::Unfit(cause) => setup(cause),
                    OpenError::NoStream(cause) => ConnectError::new(Trouble::NoStream, cause),
                    OpenError::Fault(fault) => fault.into(),
                })?;
                (opening.over(transport).await, None)
            }
            Address::Remote(remote) => {
                let transport = http_transport(remote, account.cloned(), inbox.clone())
                    .map_err(|error| ConnectError::new(Trouble::Config, error.message))?;
                (opening.over(transport).await, None)
            }
            Address::Command(command) => {
                let (mut process, stdin, stdout) =
                    Process::spawn(command, &connector.search, &connector.inheritance, &tail)
                        .await
                        .map_err(|error| setup(error.to_string()))?;
                let transport =
                    StdioTransport::new(stdin, stdout, tail.clone(), inbox.clone(), transport_ended.clone());
                // What the server started can hold its pipes open after it is gone.
                let opened = tokio::select! {
                    biased;
                    opened = opening.over(transport) => opened,
                    exit = process.exit() => Err(ConnectError::new(Trouble::Broken, exit)),
                };
                (opened, Some(process))
            }
        };

        let mut error = match opened.and_then(|service| Ok((describe(&service, &inbox, process.is_some())?, service))) {
            Ok((connection, service)) => return Ok(Session { connection, service, process, transport_ended, tail }),
            Err(error) => inbox.refusal.get().cloned().map_or(error, ConnectError::from),
        };
        if let Some(mut process) = process.take() {
            if error.cause == CLOSED_EARLY
                && let Ok(exit) = timeout(LAST_WORDS, process.exit()).await
            {
                error.cause = inbox.closed.reason().unwrap_or(exit);
            }
            process.stop().await;
        }
        inbox.closed.end(error.cause.clone());
        Err(ConnectError { stderr: tail.lines(), ..error })
    }
}

/// The address itself is left out, since its variables have been filled in.
fn beginning(address: &Address) -> String {
    match address {
        Address::Remote(_) => "Connecting.".to_owned(),
        Address::Command(command) => {
            command.folder().map_or("Starting.".to_owned(), |folder| format!("Starting in {}.", folder.display()))
        }
    }
}

pub(super) struct Opening<'a> {
    pub(super) inbox: &'a Arc<Inbox>,
    pub(super) ended: &'a CancellationToken,
    pub(super) approach: Approach,
    pub(super) deadline: Duration,
    pub(super) stop: &'a Ending<String>,
}

impl Opening<'_> {
    pub(super) async fn over(self, transport: impl Transport<RoleClient> + 'static) -> Result<Service, ConnectError> {
        let (config, lifecycle) = (self.approach.config(), self.approach.lifecycle());
        let tap = Tap::new(transport, self.inbox.clone(), self.ended.clone());
        tokio::select! {
            reason = self.stop.wait() => Err(ConnectError::new(Trouble::Setup, reason)),
            opened = timeout(self.deadline, serve_client_with_lifecycle(config, tap, lifecycle)) => match opened {
                Ok(opened) => opened.map_err(ConnectError::from),
                Err(_) => {
                    let cause = format!("The server did not answer within {} s of starting.", self.deadline.as_secs());
                    Err(ConnectError::new(Trouble::Silent, cause))
                }
            },
        }
    }
}

pub(super) fn describe(
    service: &Service,
    inbox: &Arc<Inbox>,
    is_process: bool,
) -> Result<Arc<Connection>, ConnectError> {
    let info = service.peer().peer_info().ok_or_else(|| ConnectError::new(Trouble::Broken, CLOSED_EARLY))?;
    if is_process {
        let _ = inbox.pipe.set(service.peer().clone());
    }
    Ok(Arc::new(Connection {
        peer: service.peer().clone(),
        inbox: inbox.clone(),
        protocol: info.protocol_version.to_string(),
        modern: !info.protocol_version.has_initialize(),
        product: info
            .server_info
            .as_ref()
            .map(|server| format!("{} {}", server.name, server.version).trim().to_owned()),
        capabilities: json!(info.capabilities),
        instructions: info.instructions.clone(),
        is_process,
    }))
}
