//! One entry's server. Changing how it connects, or restarting it, makes a new one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use super::catalog::{Item, Items, Listing};
use super::watching::Watched;
use crate::api::{Catalog, Demo, ItemKind, ServerState, ServerView};
use crate::auth::Account;
use crate::config::{Address, Command, Entry, EntryError, ToolFilter};
use crate::connection::{ConnectError, Connection, Trouble};
use crate::ending::Ending;
use crate::runs::Run;
use crate::{ErrorCode, HostError, Result};

#[derive(Clone)]
pub(super) enum Status {
    Disabled,
    Connecting,
    Ready(Arc<Connection>),
    Failed { error: ConnectError, retry_at: Option<u64> },
}

pub(crate) struct Server {
    pub(super) name: String,
    /// Shared with the same entry's servers in other folders.
    raw: Arc<Mutex<Value>>,
    pub(super) entry: std::result::Result<Entry, EntryError>,
    /// What is wrong with the entry's text, which `raw` does not show.
    pub(super) repeat: Option<EntryError>,
    address: String,
    demo: Option<Demo>,
    pub(crate) created: Instant,
    pub(super) status: watch::Sender<Status>,
    pub(super) listing: Mutex<Listing>,
    pub(super) account: Mutex<Option<Arc<Account>>>,
    pub(super) stop: Ending<String>,
    /// Its process is gone.
    pub(super) stopped: CancellationToken,
    /// Cuts a back-off short.
    pub(super) wanted: Notify,
    pub(super) watched: Mutex<Watched>,
}

impl Server {
    pub(super) fn new(name: &str, raw: Value, repeat: Option<EntryError>, previous: Option<&Self>) -> Self {
        let entry = repeat.clone().map_or_else(|| Entry::parse(&raw), Err);
        let enabled = repeat.is_some() || raw.as_object().is_none_or(Entry::is_enabled);
        let status = match &entry {
            _ if !enabled => Status::Disabled,
            Ok(_) => Status::Connecting,
            Err(cause) => {
                Status::Failed { error: ConnectError::new(Trouble::Config, cause.to_string()), retry_at: None }
            }
        };
        let address = Address::of(&raw).map(|address| address.masked()).unwrap_or_default();
        // The lists stay on screen through a restart.
        let tools = entry.as_ref().ok().map(|entry| &entry.tools);
        let listing = previous
            .filter(|previous| enabled && previous.address == address && previous.tool_filter() == tools)
            .map(|previous| previous.listing.lock().clone());
        let watched = previous.filter(|_| matches!(status, Status::Connecting)).map(|it| it.watched.lock().clone());
        Self {
            name: name.to_owned(),
            demo: super::demo::which(&raw),
            raw: Arc::new(Mutex::new(raw)),
            entry,
            repeat,
            address,
            created: Instant::now(),
            status: watch::Sender::new(status),
            listing: Mutex::new(listing.unwrap_or_default()),
            account: Mutex::default(),
            stop: Ending::default(),
            stopped: CancellationToken::new(),
            wanted: Notify::new(),
            watched: Mutex::new(watched.unwrap_or_default()),
        }
    }

    /// The same entry, to run in an AI app's folder.
    pub(super) fn in_folder(&self, folder: &Path) -> Self {
        let mut server = Self::new(&self.name, self.raw_entry(), self.repeat.clone(), None);
        server.raw = self.raw.clone();
        if let Ok(Entry { address: Address::Command(command), .. }) = &mut server.entry {
            command.callers_folder = Some(folder.to_owned());
        }
        server
    }

    /// Whether it runs in the folder of the AI app that calls it.
    pub(crate) fn follows_folder(&self) -> bool {
        self.is_enabled() && self.command().is_some_and(Command::follows_caller)
    }

    /// The AI app's folder that it was started for.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.command()?.callers_folder.as_deref()
    }

    /// Where an AI app's call runs, if that depends on the app. An app in the window's folder shares its process.
    pub(crate) fn callers_folder(&self) -> Option<PathBuf> {
        match self.folder() {
            None if self.follows_folder() => self.command()?.own_folder().map(PathBuf::from),
            started_for => started_for.map(Path::to_owned),
        }
    }

    fn command(&self) -> Option<&Command> {
        match &self.entry.as_ref().ok()?.address {
            Address::Command(command) => Some(command),
            Address::Remote(_) => None,
        }
    }

    fn tool_filter(&self) -> Option<&ToolFilter> {
        Some(&self.entry.as_ref().ok()?.tools)
    }

    /// An entry that cannot be read does not connect, and says why itself.
    pub(crate) fn allows_tool(&self, tool: &str) -> bool {
        self.tool_filter().is_none_or(|filter| filter.allows(tool))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_enabled(&self) -> bool {
        !matches!(*self.status.borrow(), Status::Disabled)
    }

    /// Whether every client of the gateway gets it.
    pub(crate) fn is_offered(&self) -> bool {
        Entry::is_offered(&self.raw.lock())
    }

    pub(crate) fn is_starting(&self) -> bool {
        matches!(*self.status.borrow(), Status::Connecting)
    }

    pub(crate) fn current_connection(&self) -> Option<Arc<Connection>> {
        match &*self.status.borrow() {
            Status::Ready(connection) => Some(connection.clone()),
            _ => None,
        }
    }

    pub(crate) fn instructions(&self) -> Option<String> {
        self.listing.lock().instructions.clone()
    }

    /// Takes an edited entry if the connection can stay as it is.
    pub(super) fn adopt(&self, raw: &Value) -> bool {
        let fits = match (&self.entry, Entry::parse(raw)) {
            (Ok(entry), Ok(edited)) => *entry == Entry { timeout: entry.timeout, ..edited },
            _ => *self.raw.lock() == *raw,
        };
        if fits {
            *self.raw.lock() = raw.clone();
        }
        fits
    }

    pub(crate) fn raw_entry(&self) -> Value {
        self.raw.lock().clone()
    }

    pub(crate) fn address(&self) -> Option<Address> {
        Some(self.entry.as_ref().ok()?.address.clone())
    }

    /// How long a request may go without progress.
    pub(crate) fn patience(&self) -> Duration {
        Entry::patience(&self.raw.lock())
    }

    /// Waits for a connection that is on its way.
    pub(crate) async fn connection(&self) -> Result<Arc<Connection>> {
        let mut status = self.status.subscribe();
        let mut has_retried = false;
        loop {
            let current = status.borrow_and_update().clone();
            match current {
                Status::Ready(connection) if connection.inbox.closed.reason().is_none() => return Ok(connection),
                Status::Ready(_) => {}
                Status::Connecting => has_retried = true,
                Status::Failed { error, retry_at }
                    if !has_retried
                        && (retry_at.is_some() && error.retry_after.is_none() || error.ends_with_sign_in()) =>
                {
                    has_retried = true;
                    self.wanted.notify_one();
                }
                Status::Failed { error, .. } => return Err(self.failure(&error)),
                Status::Disabled => {
                    let advice = format!("\"{}\" is disabled. Enable it in Settings or in mcp.json.", self.name);
                    return Err(HostError::new(ErrorCode::Config, advice));
                }
            }
            tokio::select! {
                reason = self.stop.wait() => return Err(HostError::new(ErrorCode::Connection, reason)),
                _ = status.changed() => {}
            }
        }
    }

    /// Asks for a sign-in on the way, if the server needs one.
    pub(crate) async fn connection_for(&self, call: &Arc<Run>) -> Result<Arc<Connection>> {
        match (self.connection().await, self.account()) {
            (Err(error), Some(account)) if error.code == ErrorCode::SignIn => self.sign_in(&account, Some(call)).await,
            (outcome, _) => outcome,
        }
    }

    /// Returns once the server is connected with the new tokens.
    pub(crate) async fn sign_in(&self, account: &Arc<Account>, call: Option<&Arc<Run>>) -> Result<Arc<Connection>> {
        let mut sign_ins = 0;
        loop {
            sign_ins += 1;
            tokio::select! {
                reason = self.stop.wait() => return Err(HostError::new(ErrorCode::Gone, reason)),
                signed_in = account.sign_in(call, None) => signed_in?,
            }
            let refusal = match self.connection().await {
                Err(error) if error.code == ErrorCode::SignIn => error.message,
                outcome => return outcome,
            };
            if sign_ins == Account::MOST_SIGN_INS || !account.asks_for_more().await {
                return Err(HostError::new(
                    ErrorCode::Connection,
                    format!("The new sign-in was not accepted. {refusal}"),
                ));
            }
        }
    }

    pub(crate) fn account(&self) -> Option<Arc<Account>> {
        self.account.lock().clone()
    }

    fn failure(&self, error: &ConnectError) -> HostError {
        let code = match error.kind {
            Trouble::Config | Trouble::NoFolder => ErrorCode::Config,
            Trouble::SignIn => ErrorCode::SignIn,
            _ => ErrorCode::Connection,
        };
        let output: String = error.stderr.iter().map(|line| format!("\n  {line}")).collect();
        HostError::new(code, format!("Cannot connect to {}. {}{output}", self.name, error.cause))
    }

    pub(crate) fn item(&self, kind: ItemKind, name: &str) -> Option<Arc<Item>> {
        self.listing.lock().find(kind, name)
    }

    /// Why an item that the server lists cannot be used.
    pub(crate) fn left_out(&self, kind: ItemKind, name: &str) -> Option<String> {
        self.listing.lock().left_out(kind, name)
    }

    /// `None` until that list has been read.
    pub(crate) fn listed(&self, kind: ItemKind) -> Option<Items> {
        self.listing.lock().listed(kind)
    }

    /// Returns when the server is removed, disabled or replaced, with the reason.
    pub(crate) async fn stopping(&self) -> String {
        self.stop.wait().await
    }

    /// The tools as the server listed them.
    pub(crate) fn tools(&self) -> Result<Vec<Value>> {
        self.listing.lock().raw(ItemKind::Tool)
    }

    pub(crate) fn catalog(&self) -> Arc<Catalog> {
        Arc::new(self.listing.lock().catalog(&self.name))
    }

    pub(crate) fn view(&self) -> ServerView {
        let state = match self.status.borrow().clone() {
            Status::Disabled => ServerState::Disabled,
            Status::Connecting => ServerState::Connecting,
            Status::Ready(connection) => {
                ServerState::Connected { protocol: connection.protocol.clone(), product: connection.product.clone() }
            }
            Status::Failed { error, .. } if error.kind == Trouble::SignIn => ServerState::NeedsSignIn,
            Status::Failed { error, .. } if error.kind == Trouble::NoFolder => {
                ServerState::NeedsFolder { cause: error.cause }
            }
            Status::Failed { error, retry_at } => {
                let (step, advice) = (error.step(), error.advice(self.entry.as_ref().ok()).to_owned());
                ServerState::Failed { cause: error.cause, step, advice, stderr: error.stderr, retry_at }
            }
        };
        let sign_in = self.account().and_then(|account| account.state());
        let is_remote = !self.raw.lock()["url"].is_null();
        ServerView {
            name: self.name.clone(),
            address: self.address.clone(),
            is_remote,
            state,
            sign_in,
            demo: self.demo,
            watch: self.watched.lock().view.clone(),
        }
    }
}
