//! Finds the era that a server speaks.
//!
//! Asking with `server/discover` can make an older server exit, hang or fail, and some servers accept `initialize` only
//! in a fresh process. So each further try starts a new transport.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::attempt::Dial;
use super::greeting::{Approach, Greeting};
use super::{ConnectError, Eras, Session, Trouble};
use crate::ErrorCode;
use crate::api::{ConnectionStep, Protocol};
use crate::auth::{Account, SignIns};
use crate::config::draft::parse_url;
use crate::config::folder::{self, FolderError};
use crate::config::{Address, Entry, Remote, Starter, variables};
use crate::ending::Ending;
use crate::process::{Inheritance, SearchPath};
use crate::questions::Questions;
use crate::secrets::Secrets;
use crate::wire::LONGEST_WAIT;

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
        let dial = Dial { server, address: &address, account: account.as_ref(), deadline, stop, connector: self };
        match entry.protocol {
            Protocol::V2026 => dial.discover().await.map_err(pinned),
            Protocol::Auto => self.find_era(dial, &entry.address).await,
            version => dial.initialize(version).await.map_err(pinned),
        }
    }

    /// `written` is the address as the entry has it.
    async fn find_era(&self, dial: Dial<'_>, written: &Address) -> Result<Session, ConnectError> {
        let initialize = || dial.initialize(Protocol::Auto);
        if matches!(dial.address, Address::Remote(Remote { is_old_sse: true, .. })) {
            return initialize().await;
        }
        if self.eras.dislikes_probe(written) {
            match initialize().await {
                Err(error) if !error.is_final() => self.eras.forget(written),
                outcome => return outcome,
            }
        }

        let is_process = matches!(dial.address, Address::Command(_));
        let started = Instant::now();
        let probe = if is_process {
            dial.attempt(Approach::Either).await
        } else {
            Dial { deadline: PROBE_DEADLINE, ..dial }.discover().await
        };
        let was_silent = probe.as_ref().is_err_and(|error| error.kind == Trouble::Silent);
        let probe_was_costly =
            if is_process { probe.is_err() || started.elapsed() >= PROBE_DEADLINE } else { was_silent };
        let session = match probe {
            Ok(session) => session,
            // A front door may deny what it does not know, whatever the credentials.
            Err(error) if error.is_final() && !error.is_denial() => return Err(error),
            // It started too slowly for the probe, then turned down the `initialize` that followed.
            Err(error) if is_process && error.kind == Trouble::Rejected => match dial.discover().await {
                Err(error) if !error.is_final() => initialize().await?,
                outcome => outcome?,
            },
            Err(refusal) => dial.initialize_after(refusal).await?,
        };
        if probe_was_costly && !session.connection.modern {
            self.eras.note_dislike(written);
        }
        Ok(session)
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

impl Dial<'_> {
    /// Asks once more if the server names a time for that.
    async fn discover(self) -> Result<Session, ConnectError> {
        match self.attempt(Approach::Discover).await {
            Err(error) if error.retry_after.is_some() => {
                self.sit_out(&error).await?;
                self.attempt(Approach::Discover).await
            }
            outcome => outcome,
        }
    }

    async fn sit_out(self, error: &ConnectError) -> Result<(), ConnectError> {
        let wait = error.retry_after.unwrap_or_default();
        if wait > LONGEST_WAIT {
            return Err(error.clone());
        }
        let stopped = tokio::time::timeout(wait, self.stop.wait()).await;
        stopped.map_or(Ok(()), |reason| Err(ConnectError::new(Trouble::Setup, reason)))
    }

    /// If the server speaks only 2026 after all, what it said to the probe is the real cause.
    async fn initialize_after(self, probe: ConnectError) -> Result<Session, ConnectError> {
        self.sit_out(&probe).await?;
        let error = match self.initialize(Protocol::Auto).await {
            Ok(session) => {
                self.account.into_iter().filter(|_| probe.is_denial()).for_each(|account| account.was_admitted());
                return Ok(session);
            }
            Err(error) => error,
        };
        match (probe.kind, error.kind) {
            (Trouble::Silent | Trouble::Status(429 | 500..), Trouble::Rejected) => {
                self.discover().await.map_err(|again| if again.is_final() { again } else { error })
            }
            (_, Trouble::Rejected | Trouble::Status(400)) if probe.is_denial() => Err(probe),
            _ => Err(error),
        }
    }

    /// A URL that refuses one HTTP transport may be of the other. If it is not, the refusal stands.
    async fn initialize(self, protocol: Protocol) -> Result<Session, ConnectError> {
        match (self.greet(protocol).await, self.address) {
            (Err(refusal), Address::Remote(remote)) if refusal.doubts_transport() => {
                let other = Address::Remote(Remote { is_old_sse: !remote.is_old_sse, ..remote.clone() });
                let is_telling = |error: &ConnectError| {
                    error.needs_the_user() || matches!(error.kind, Trouble::Rejected | Trouble::Mismatch)
                };
                let second = Dial { address: &other, ..self }.greet(protocol).await;
                second.map_err(|error| if is_telling(&error) { error } else { refusal })
            }
            (outcome, _) => outcome,
        }
    }

    /// Goes on to plainer greetings for as long as one could help. If none does, the first refusal stands.
    async fn greet(self, protocol: Protocol) -> Result<Session, ConnectError> {
        let (mut greeting, mut first) = (Greeting::first(protocol), None);
        loop {
            let error = match self.attempt(Approach::Initialize(greeting)).await {
                Err(error) if !error.is_final() => error,
                outcome => return outcome,
            };
            match greeting.after(&error, self.address) {
                Some(plainer) => greeting = plainer,
                None => return Err(first.unwrap_or(error)),
            }
            first.get_or_insert(error);
        }
    }
}

fn pinned(mut error: ConnectError) -> ConnectError {
    if error.step() == ConnectionStep::Protocol && error.kind != Trouble::Silent {
        error.cause += " Its \"protocol\" is fixed; try \"auto\".";
    }
    error
}
