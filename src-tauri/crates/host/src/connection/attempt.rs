//! One try at connecting, on a fresh transport, and the session that it leaves.

use std::sync::Arc;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, RunningService, serve_client_with_lifecycle};
use rmcp::transport::Transport;
use serde_json::json;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{Connection, Connector, Inbox};
use crate::activity::Recorder;
use crate::auth::Account;
use crate::config::Address;
use crate::ending::Ending;
use crate::net::Fault;
use crate::process::{OutputTail, Process};
use crate::wire::{OldSseTransport, OpenError, StdioTransport, Tap, http_transport};

/// How long an exit may trail the closing of the pipes, or the last frames trail an exit.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub(super) type Service = RunningService<RoleClient, ClientConfig>;

#[derive(Debug, Clone)]
pub(crate) struct ConnectError {
    pub(crate) cause: String,
    pub(crate) stderr: Vec<String>,
    pub(crate) kind: Trouble,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trouble {
    /// The entry is wrong.
    Config,
    /// Something else that only the user can mend, such as a missing program.
    Setup,
    /// Its command holds a relative path, and nobody has said which folder that is in.
    NoFolder,
    SignIn,
    /// The saved sign-in cannot be read, or the server wants credentials of another kind.
    Credentials,
    /// Nothing listens, so the era is not the cause.
    Unreachable,
    /// The server turned the handshake down.
    Rejected,
    /// The URL takes no POST, as with the old HTTP+SSE transport.
    PostRefused,
    Silent,
    Broken,
}

impl ConnectError {
    pub(crate) fn needs_the_user(&self) -> bool {
        matches!(self.kind, Trouble::Config | Trouble::Setup | Trouble::NoFolder) || self.ends_with_sign_in()
    }

    pub(crate) fn ends_with_sign_in(&self) -> bool {
        matches!(self.kind, Trouble::SignIn | Trouble::Credentials)
    }

    pub(crate) fn new(kind: Trouble, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), stderr: Vec::new(), kind }
    }
}

impl From<Fault> for ConnectError {
    fn from(fault: Fault) -> Self {
        let kind = match fault {
            Fault::Unreachable(_) | Fault::Refresh(_) => Trouble::Unreachable,
            Fault::ReplyLost => return Self::new(Trouble::Broken, CLOSED_EARLY),
            Fault::SignIn(_) => Trouble::SignIn,
            Fault::Credentials(_) => Trouble::Credentials,
            Fault::Status { status: 401, .. } => {
                return Self::new(Trouble::Setup, format!("{fault} It needs credentials: check the entry's headers."));
            }
            Fault::Status { status: 400 | 404 | 405, .. } => Trouble::PostRefused,
            _ => Trouble::Broken,
        };
        Self::new(kind, fault.to_string())
    }
}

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

impl Connector {
    pub(super) async fn attempt(
        &self,
        server: &str,
        address: &Address,
        account: Option<&Arc<Account>>,
        lifecycle: ClientLifecycleMode,
        deadline: Duration,
        stop: &Ending<String>,
    ) -> Result<Session, ConnectError> {
        let recorder = Recorder::new(self.activity.clone());
        let inbox = Inbox::new(server, self.questions.clone(), account.cloned(), recorder.clone());
        let (tail, transport_ended) = (OutputTail::new(recorder), CancellationToken::new());
        let setup = |cause: String| ConnectError::new(Trouble::Setup, cause);
        let opening = Opening { inbox: &inbox, ended: &transport_ended, lifecycle, deadline, stop };
        let (opened, mut process) = match address {
            Address::Remote(remote) if remote.is_old_sse => {
                let transport = tokio::select! {
                    reason = stop.wait() => Err(OpenError::Unfit(reason)),
                    opened = OldSseTransport::open(remote, account.cloned(), inbox.clone()) => opened,
                };
                let transport = transport.map_err(|error| match error {
                    OpenError::Unfit(cause) => setup(cause),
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
                let (mut process, stdin, stdout) = Process::spawn(command, &self.search, &self.inheritance, &tail)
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
            Err(error) => error,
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

const CLOSED_EARLY: &str = "The server closed the connection before it was ready.";

pub(super) struct Opening<'a> {
    pub(super) inbox: &'a Arc<Inbox>,
    pub(super) ended: &'a CancellationToken,
    pub(super) lifecycle: ClientLifecycleMode,
    pub(super) deadline: Duration,
    pub(super) stop: &'a Ending<String>,
}

impl Opening<'_> {
    pub(super) async fn over(self, transport: impl Transport<RoleClient> + 'static) -> Result<Service, ConnectError> {
        let config = client_config(matches!(self.lifecycle, ClientLifecycleMode::Initialize));
        let tap = Tap::new(transport, self.inbox.clone(), self.ended.clone());
        tokio::select! {
            reason = self.stop.wait() => Err(ConnectError::new(Trouble::Setup, reason)),
            opened = timeout(self.deadline, serve_client_with_lifecycle(config, tap, self.lifecycle)) => match opened {
                Ok(opened) => opened.map_err(explain),
                Err(_) => {
                    let cause = format!("The server did not answer within {} s of starting.", self.deadline.as_secs());
                    Err(ConnectError::new(Trouble::Silent, cause))
                }
            },
        }
    }
}

fn client_config(legacy_only: bool) -> ClientConfig {
    let mut capabilities = json!({ "elicitation": { "form": {}, "url": {} } });
    if !legacy_only {
        capabilities["extensions"] = json!({ "io.modelcontextprotocol/tasks": {} });
    }
    let identity = Implementation::new("Midcall", env!("CARGO_PKG_VERSION"));
    let mut config = ClientConfig::new(serde_json::from_value(capabilities).unwrap_or_default(), identity);
    config.protocol_version = ProtocolVersion::V_2025_11_25;
    config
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

fn explain(error: ClientInitializeError) -> ConnectError {
    let (kind, cause) = match error {
        ClientInitializeError::JsonRpcError(error) => {
            (Trouble::Rejected, format!("The server refused to connect: {}.", Fault::from(error)))
        }
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (Trouble::Broken, explain(*fallback).cause),
        ClientInitializeError::TransportError { error, .. } => return Fault::from(error).into(),
        ClientInitializeError::ConnectionClosed(_) => (Trouble::Broken, CLOSED_EARLY.to_owned()),
        ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
            let versions: Vec<&str> = server_supported.iter().map(ProtocolVersion::as_str).collect();
            (Trouble::Broken, format!("The server speaks another protocol version ({}).", versions.join(", ")))
        }
        ClientInitializeError::ResponseDecode { .. } => (Trouble::Broken, format!("The server sent an {error}.")),
        _ => (Trouble::Broken, "The server's first reply is not an MCP handshake.".to_owned()),
    };
    ConnectError::new(kind, cause)
}
