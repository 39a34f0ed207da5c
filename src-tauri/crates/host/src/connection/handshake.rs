//! Finds the era that a server speaks.
//!
//! Asking with `server/discover` can make an older server exit, hang or fail, and some servers accept `initialize` only
//! in a fresh process. So each further try starts a new transport.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rmcp::model::ProtocolVersion;
use rmcp::service::ClientLifecycleMode;

use super::{ConnectError, Eras, Session, Trouble};
use crate::ErrorCode;
use crate::api::Protocol;
use crate::auth::{Account, SignIns};
use crate::config::draft::parse_url;
use crate::config::folder::{self, FolderError};
use crate::config::{Address, Entry, Remote, Starter, variables};
use crate::ending::Ending;
use crate::process::{Inheritance, SearchPath};
use crate::questions::Questions;
use crate::secrets::Secrets;

/// Enough for `npx` to fetch a package.
const START_DEADLINE: Duration = Duration::from_secs(60);
const SHORTEST_START_DEADLINE: Duration = Duration::from_secs(20);
/// How long an unanswered `server/discover` is given. On stdio rmcp waits as long.
const PROBE_DEADLINE: Duration = Duration::from_secs(10);

pub(crate) struct Connector {
    pub(crate) questions: Questions,
    pub(crate) activity: Arc<crate::activity::Activity>,
    pub(crate) search: SearchPath,
    pub(crate) inheritance: Inheritance,
    pub(crate) secrets: Secrets,
    pub(crate) sign_ins: SignIns,
    pub(crate) eras: Eras,
}

impl Connector {
    /// `kept_account` outlives the connection, since a sign-in takes place between two of them.
    pub(crate) async fn connect(
        &self,
        server: &str,
        entry: &Entry,
        starter: Starter,
        kept_account: &Mutex<Option<Arc<Account>>>,
        stop: &Ending<String>,
    ) -> Result<Session, ConnectError> {
        let mut address = tokio::select! {
            reason = stop.wait() => return Err(ConnectError::new(Trouble::Setup, reason)),
            expanded = variables::expand(&entry.address, &self.secrets, starter) => expanded.map_err(|error| {
                let kind = if error.code == ErrorCode::Config { Trouble::Config } else { Trouble::Setup };
                ConnectError::new(kind, error.message)
            })?,
        };
        if let Address::Command(command) = &mut address {
            folder::settle(command, starter).map_err(|error| {
                let kind = if matches!(error, FolderError::NoHome) { Trouble::Setup } else { Trouble::NoFolder };
                ConnectError::new(kind, error.to_string())
            })?;
        }
        let account = self.account(server, entry, &address, kept_account.lock().clone());
        kept_account.lock().clone_from(&account);
        if let Some(account) = &account {
            tokio::select! {
                reason = stop.wait() => return Err(ConnectError::new(Trouble::Setup, reason)),
                prepared = account.prepare() => prepared?,
            }
        }
        let deadline = entry.timeout.map_or(START_DEADLINE, |timeout| timeout.max(SHORTEST_START_DEADLINE));
        let attempt = |lifecycle: ClientLifecycleMode, deadline: Duration| {
            self.attempt(server, &address, account.as_ref(), lifecycle, deadline, stop)
        };
        let modern = || vec![ProtocolVersion::V_2026_07_28];
        let discover = || attempt(ClientLifecycleMode::Discover { preferred_versions: modern() }, deadline);
        let initialize = || self.initialize(server, &address, account.as_ref(), deadline, stop);
        let is_final = |error: &ConnectError| error.needs_the_user() || error.kind == Trouble::Unreachable;

        match entry.protocol {
            Protocol::V2025 => return initialize().await.map_err(pinned),
            Protocol::V2026 => return discover().await.map_err(pinned),
            Protocol::Auto if matches!(address, Address::Remote(Remote { is_old_sse: true, .. })) => {
                return initialize().await;
            }
            Protocol::Auto => {}
        }
        if self.eras.dislikes_probe(&entry.address) {
            match initialize().await {
                Err(error) if !is_final(&error) => self.eras.forget(&entry.address),
                outcome => return outcome,
            }
        }

        let started = Instant::now();
        let is_process = matches!(address, Address::Command(_));
        let probe = if is_process {
            attempt(ClientLifecycleMode::Auto { preferred_versions: modern(), legacy_version: None }, deadline).await
        } else {
            attempt(ClientLifecycleMode::Discover { preferred_versions: modern() }, PROBE_DEADLINE).await
        };
        let probe_was_costly = started.elapsed() >= PROBE_DEADLINE || is_process && probe.is_err();
        let session = match probe {
            Ok(session) => session,
            Err(error) if is_final(&error) => return Err(error),
            // It started too slowly for the probe, then turned down the `initialize` that followed.
            Err(error) if is_process && error.kind == Trouble::Rejected => match discover().await {
                Err(error) if !is_final(&error) => initialize().await?,
                outcome => outcome?,
            },
            Err(first) => match initialize().await {
                Err(error) if error.kind == Trouble::Rejected && first.kind == Trouble::Silent => discover().await?,
                outcome => outcome?,
            },
        };
        if probe_was_costly && !session.connection.modern {
            self.eras.note_dislike(&entry.address);
        }
        Ok(session)
    }

    /// A URL that refuses the POST may be the stream of an old HTTP+SSE server. If it is not, the refusal stands.
    async fn initialize(
        &self,
        server: &str,
        address: &Address,
        account: Option<&Arc<Account>>,
        deadline: Duration,
        stop: &Ending<String>,
    ) -> Result<Session, ConnectError> {
        let first = Box::pin(self.attempt(server, address, account, ClientLifecycleMode::Initialize, deadline, stop));
        match (first.await, address) {
            (Err(refusal), Address::Remote(remote)) if refusal.kind == Trouble::PostRefused && !remote.is_old_sse => {
                let old = Address::Remote(Remote { is_old_sse: true, ..remote.clone() });
                let second = self.attempt(server, &old, account, ClientLifecycleMode::Initialize, deadline, stop);
                let is_telling = |error: &ConnectError| error.needs_the_user() || error.kind == Trouble::Rejected;
                Box::pin(second).await.map_err(|error| if is_telling(&error) { error } else { refusal })
            }
            (outcome, _) => outcome,
        }
    }

    /// A variable can give the same entry another URL, and so another account.
    fn account(
        &self,
        server: &str,
        entry: &Entry,
        address: &Address,
        kept: Option<Arc<Account>>,
    ) -> Option<Arc<Account>> {
        let Address::Remote(remote) = address else { return None };
        if entry.oauth.is_off || remote.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization")) {
            return None;
        }
        // A user name in the URL is sent as an Authorization header too.
        let mut url = parse_url(&remote.url).ok().filter(|url| url.username().is_empty())?;
        url.set_fragment(None);
        kept.filter(|kept| kept.url == url).or_else(|| Some(self.sign_ins.account(server, url, entry.oauth.clone())))
    }
}

fn pinned(mut error: ConnectError) -> ConnectError {
    if error.kind == Trouble::Rejected {
        error.cause += " Its \"protocol\" is fixed; try \"auto\".";
    }
    error
}
