//! What Midcall says of itself as it connects, and what it says next to a server that refuses that.

use rmcp::model::{ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::ClientLifecycleMode;
use serde_json::json;

use super::{ConnectError, Trouble};
use crate::api::Protocol;
use crate::config::Address;
use crate::mcp_apps;
use crate::questions::apps_capability;

/// The versions that begin with `initialize`, the newest first.
const VERSIONS: [(Protocol, ProtocolVersion); 4] = [
    (Protocol::V2025, ProtocolVersion::V_2025_11_25),
    (Protocol::June2025, ProtocolVersion::V_2025_06_18),
    (Protocol::March2025, ProtocolVersion::V_2025_03_26),
    (Protocol::November2024, ProtocolVersion::V_2024_11_05),
];

#[derive(Clone, Copy)]
pub(super) enum Approach {
    Discover,
    /// `server/discover`, and then `initialize` to the same process.
    Either,
    Initialize(Greeting),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Elicitation {
    Modes,
    /// It means forms. Before 2025-11-25 there was nothing else.
    Bare,
    Absent,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Greeting {
    /// A place in [`VERSIONS`].
    version: usize,
    is_pinned: bool,
    elicitation: Elicitation,
    /// Only the first greeting does, since an older server may refuse any `extensions`.
    declares_apps: bool,
}

impl Approach {
    pub(super) fn lifecycle(self) -> ClientLifecycleMode {
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        match self {
            Self::Discover => ClientLifecycleMode::Discover { preferred_versions },
            Self::Either => ClientLifecycleMode::Auto { preferred_versions, legacy_version: None },
            Self::Initialize(_) => ClientLifecycleMode::Initialize,
        }
    }

    pub(super) fn config(self) -> ClientConfig {
        let greeting = if let Self::Initialize(greeting) = self { greeting } else { Greeting::first(Protocol::Auto) };
        let mut capabilities = match greeting.elicitation {
            Elicitation::Modes => json!({ "elicitation": { "form": {}, "url": {} } }),
            Elicitation::Bare => json!({ "elicitation": {} }),
            Elicitation::Absent => json!({}),
        };
        if !matches!(self, Self::Initialize(_)) {
            capabilities["extensions"] = json!({ "io.modelcontextprotocol/tasks": {} });
        }
        if greeting.declares_apps {
            capabilities["extensions"][mcp_apps::EXTENSION] = apps_capability();
        }
        let identity = Implementation::new("Midcall", env!("CARGO_PKG_VERSION"));
        let mut config = ClientConfig::new(serde_json::from_value(capabilities).unwrap_or_default(), identity);
        config.protocol_version = VERSIONS[greeting.version].1.clone();
        config
    }
}

impl Greeting {
    pub(super) fn first(protocol: Protocol) -> Self {
        let pinned = VERSIONS.iter().position(|(known, _)| *known == protocol);
        let version = pinned.unwrap_or(0);
        let elicitation = if version == 0 { Elicitation::Modes } else { Elicitation::Bare };
        Self { version, is_pinned: pinned.is_some(), elicitation, declares_apps: version == 0 }
    }

    /// A plainer greeting, if one could help. The refusal's words only choose which to try first, except that
    /// elicitation is never given up unless it is named.
    pub(super) fn after(self, refusal: &ConnectError, address: &Address) -> Option<Self> {
        let said = refusal.cause.to_lowercase();
        let (names_elicitation, names_version) = (said.contains("elicitation"), said.contains("version"));
        // In any language: invalid parameters, or the version that was asked for.
        let may_be_version = said.contains("(error -32602)") || said.contains(VERSIONS[self.version].1.as_str());
        let is_refusal = match refusal.kind {
            Trouble::Rejected | Trouble::Status(400 | 422) => true,
            Trouble::Status(406 | 412 | 426 | 500 | 501) => names_elicitation || names_version,
            _ => false,
        };
        let mut older = self.version + 1..if self.is_pinned { 0 } else { VERSIONS.len() };
        let named = older.clone().find(|version| said.contains(VERSIONS[*version].1.as_str()));
        let with = |version, elicitation| Self { version, elicitation, declares_apps: false, ..self };
        match self.elicitation {
            _ if !is_refusal => None,
            modes if self.declares_apps && said.contains("extension") => Some(with(self.version, modes)),
            Elicitation::Modes if names_elicitation || !names_version && named.is_none() => {
                Some(with(self.version, Elicitation::Bare))
            }
            Elicitation::Bare if names_elicitation => Some(with(self.version, Elicitation::Absent)),
            _ if named.is_none() && said.contains(ProtocolVersion::V_2026_07_28.as_str()) => None,
            // Each try starts the program again, and it may be refusing for quite another reason.
            _ if !names_version
                && !may_be_version
                && named.is_none()
                && self.version > 0
                && matches!(address, Address::Command(_)) =>
            {
                None
            }
            Elicitation::Absent => Some(with(named.or(older.next())?, Elicitation::Absent)),
            _ => Some(with(named.or(older.next())?, Elicitation::Bare)),
        }
    }
}
