//! Why a server is not connected, at which step, and what to try next.

use std::time::Duration;

use rmcp::model::ProtocolVersion;
use rmcp::service::ClientInitializeError;
use serde_json::Value;

use crate::api::ConnectionStep;
use crate::config::{Address, Entry};
use crate::net::Fault;
use crate::text::shorten;

pub(super) const CLOSED_EARLY: &str = "The server closed the connection before it was ready.";

#[derive(Debug, Clone)]
pub(crate) struct ConnectError {
    pub(crate) cause: String,
    pub(crate) stderr: Vec<String>,
    pub(crate) kind: Trouble,
    pub(crate) retry_after: Option<Duration>,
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
    /// The entry's own credentials were refused.
    Denied,
    /// The token is spent, and its issuer is out of reach.
    Renewal,
    /// Nothing listens, so the era is not the cause.
    Unreachable,
    /// The server turned the handshake down.
    Rejected,
    /// It replied in a version or a shape that Midcall does not know.
    Mismatch,
    Status(u16),
    /// The URL opens no stream of the old HTTP+SSE transport.
    NoStream,
    Silent,
    Broken,
    /// The connection worked, and then ended.
    Lost,
    /// It ended while the tools were being listed.
    LostWhileListing,
}

impl ConnectError {
    pub(crate) fn new(kind: Trouble, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), stderr: Vec::new(), kind, retry_after: None }
    }

    pub(crate) fn needs_the_user(&self) -> bool {
        matches!(self.kind, Trouble::Config | Trouble::Setup | Trouble::NoFolder | Trouble::Denied)
            || self.ends_with_sign_in()
    }

    pub(crate) fn ends_with_sign_in(&self) -> bool {
        matches!(self.kind, Trouble::SignIn | Trouble::Credentials)
    }

    /// Another version or transport would fare no better.
    pub(super) fn is_final(&self) -> bool {
        self.needs_the_user() || matches!(self.kind, Trouble::Unreachable | Trouble::Renewal)
    }

    pub(super) fn is_denial(&self) -> bool {
        matches!(self.kind, Trouble::SignIn | Trouble::Denied)
    }

    /// The URL takes no such request, and may be of the other HTTP transport.
    pub(super) fn doubts_transport(&self) -> bool {
        matches!(self.kind, Trouble::Status(400 | 403..=405 | 501) | Trouble::NoStream)
    }

    pub(crate) fn step(&self) -> ConnectionStep {
        use Trouble::*;
        match self.kind {
            SignIn | Credentials | Denied | Renewal | Status(403) => ConnectionStep::SignIn,
            Rejected | Mismatch | Silent | Status(400 | 406 | 415 | 422) => ConnectionStep::Protocol,
            LostWhileListing => ConnectionStep::Lists,
            Config | Setup | NoFolder | Unreachable | Status(_) | NoStream | Broken | Lost => ConnectionStep::Address,
        }
    }

    pub(crate) fn advice(&self, entry: Option<&Entry>) -> &'static str {
        use Trouble::*;
        let is_command = entry.is_some_and(|entry| matches!(entry.address, Address::Command(_)));
        match (self.kind, is_command) {
            (Config, _) => "Edit the server, or correct its entry in mcp.json.",
            (Setup | NoFolder, _) => "Fix that or edit the server, and then restart it.",
            (SignIn | Credentials | Denied, _) => {
                "If the server takes an API key, edit it and check its headers. If your keyring is locked, unlock it."
            }
            (Renewal, _) => "Check your network. You stay signed in.",
            (Unreachable, _) if self.cause.contains("certificate") => {
                "Check the URL. If your organisation issues its own certificates, add its root to those that this computer trusts."
            }
            (Unreachable, _) => "Check the URL, that the server is running, and any VPN or proxy that it needs.",
            (Status(403), _) => {
                "Check that your account or key may use this server, and that no firewall blocks Midcall."
            }
            (Status(300..=399), _) => "If you trust the new address, edit the server and make that its URL.",
            (Status(408 | 429 | 500..), _) => "The server is busy or down. If that lasts, tell whoever runs it.",
            (Rejected | Mismatch | Status(400 | 406 | 415 | 422), _) => {
                "Edit the server, and choose the protocol version that its documentation names. If it gives another reason above, fix that."
            }
            (Silent, true) => {
                "Check that the command starts an MCP server on stdio. If it is only slow, raise its timeout."
            }
            (Silent, false) => "Check that the URL is the server's MCP address. If it is only slow, raise its timeout.",
            (Broken | Lost | LostWhileListing, true) => {
                "Look for the cause in its output, or run its command in a terminal."
            }
            (Lost | LostWhileListing, false) => "If this keeps happening, check your network and the server's own log.",
            (Status(_) | NoStream | Broken, _) => "Check the URL. A server's MCP address often ends in /mcp.",
        }
    }
}

impl From<Fault> for ConnectError {
    fn from(fault: Fault) -> Self {
        let kind = match fault {
            Fault::Unreachable(_) => Trouble::Unreachable,
            Fault::Refresh(_) => Trouble::Renewal,
            Fault::ReplyLost => return Self::new(Trouble::Broken, CLOSED_EARLY),
            Fault::SignIn(_) => Trouble::SignIn,
            Fault::Credentials(_) => Trouble::Credentials,
            Fault::Status { status: 401, .. } => {
                return Self::new(Trouble::Denied, format!("{fault} It needs credentials: check the entry's headers."));
            }
            Fault::Status { status, .. } => Trouble::Status(status),
            _ => Trouble::Broken,
        };
        Self { retry_after: fault.retry_after(), ..Self::new(kind, fault.to_string()) }
    }
}

impl From<ClientInitializeError> for ConnectError {
    fn from(error: ClientInitializeError) -> Self {
        let (kind, cause) = match error {
            ClientInitializeError::JsonRpcError(error) => {
                let supported = error.data.as_ref().map(supported_versions).unwrap_or_default();
                (Trouble::Rejected, format!("The server refused to connect: {}.{supported}", Fault::from(error)))
            }
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => {
                (Trouble::Broken, Self::from(*fallback).cause)
            }
            ClientInitializeError::TransportError { error, .. } => return Fault::from(error).into(),
            ClientInitializeError::ConnectionClosed(_) => (Trouble::Broken, CLOSED_EARLY.to_owned()),
            ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
                let versions: Vec<&str> = server_supported.iter().map(ProtocolVersion::as_str).collect();
                (Trouble::Mismatch, format!("The server speaks another protocol version ({}).", versions.join(", ")))
            }
            ClientInitializeError::ResponseDecode { .. } => (Trouble::Mismatch, format!("The server sent an {error}.")),
            _ => (Trouble::Mismatch, "The server's first reply is not an MCP handshake.".to_owned()),
        };
        Self::new(kind, cause)
    }
}

fn supported_versions(data: &Value) -> String {
    let named = [&data["supported"], &data["supportedVersions"]].into_iter().filter_map(Value::as_array).flatten();
    let named: Vec<&str> = named.filter_map(Value::as_str).collect();
    if named.is_empty() { String::new() } else { format!(" It supports version {}.", shorten(&named.join(", "), 200)) }
}
