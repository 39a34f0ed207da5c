//! The set of servers, kept in line with `mcp.json`.

mod arguments;
mod catalog;
pub(crate) mod demo;
mod editing;
mod folders;
mod lists;
mod named;
mod pause;
mod saving;
mod server;
mod shared_memory;
mod supervisor;
mod typed;
pub(crate) mod watching;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;
use tokio_util::task::TaskTracker;

pub(crate) use self::catalog::{Item, Items};
use self::folders::InFolders;
pub(crate) use self::folders::Lease;
pub(crate) use self::server::Server;
use self::server::Status;
pub use self::typed::TypedCommand;
use crate::api::{Catalog, ConfigView, Event, ServerState, ServerView};
use crate::config::shared_memory::AccountEntry;
use crate::config::{ConfigFile, Entries, EntryError, Reading, Starter, unknown_server};
use crate::connection::Connector;
use crate::events::Events;
use crate::library::Library;
use crate::memory::Memory;
use crate::secrets::Secrets;
use crate::text::own_words;
use crate::watch::Watch;
use crate::{Profile, Result, login_shell};

/// How long `mcp.json` may be missing or empty, as in an editor's save, before that means "no servers".
const LONGEST_GAP: Duration = Duration::from_secs(5);
/// Editors save in several steps, and the file may be empty or missing between them.
const SETTLE: Duration = Duration::from_millis(150);
const LOOK_AGAIN: Duration = Duration::from_millis(100);

#[derive(Default)]
struct State {
    servers: Vec<Arc<Server>>,
    in_folders: InFolders,
    config_error: Option<String>,
    /// Every enabled server runs, is restarted and has its lists followed. The command line wants just one, once.
    keeps_all_running: bool,
    /// Since when the file has been missing or empty, while its last servers go on.
    gap_since: Option<Instant>,
    shut_down: bool,
}

impl State {
    fn starter(&self) -> Starter {
        if self.keeps_all_running { Starter::App } else { Starter::CommandLine }
    }
}

pub(crate) struct Servers {
    pub(crate) file: ConfigFile,
    pub(crate) connector: Connector,
    /// The account at the memory service, as `mcp.json` last had it.
    pub(crate) shared_memory: watch::Sender<Result<Option<AccountEntry>>>,
    data_dir: PathBuf,
    memory: Arc<Memory>,
    library: Arc<Library>,
    events: Events,
    state: Mutex<State>,
    changes: watch::Sender<()>,
    /// Fires when `mcp.json` has been read again.
    edits: watch::Sender<()>,
    supervisors: TaskTracker,
}

impl Servers {
    pub(crate) fn new(
        profile: &Profile,
        connector: Connector,
        memory: Arc<Memory>,
        library: Arc<Library>,
        events: Events,
    ) -> Arc<Self> {
        let (state, changes, edits, supervisors) = Default::default();
        let (file, data_dir) = (ConfigFile::of(profile, connector.secrets.clone()), profile.data_dir().to_owned());
        let shared_memory = watch::Sender::new(Ok(None));
        Arc::new(Self {
            file,
            connector,
            shared_memory,
            data_dir,
            memory,
            library,
            events,
            state,
            changes,
            edits,
            supervisors,
        })
    }

    pub(crate) fn start_all(self: &Arc<Self>) {
        self.state.lock().keeps_all_running = true;
        self.connector.search.always_ask_login_shell();
        let (edits, servers) = (Watch::file(self.file.path()), Arc::downgrade(self));
        self.reload();
        // An import says which variables are missing, also before there is any server.
        tokio::spawn(login_shell::exports());
        self.restart_failed_when_keyring_recovers();
        tokio::spawn(async move {
            loop {
                edits.change().await;
                tokio::time::sleep(SETTLE).await;
                let Some(servers) = servers.upgrade() else { break };
                servers.reload();
                servers.await_file().await;
            }
        });
    }

    fn restart_failed_when_keyring_recovers(self: &Arc<Self>) {
        let (secrets, servers) = (self.secrets().clone(), Arc::downgrade(self));
        tokio::spawn(async move {
            loop {
                secrets.recovered().await;
                let Some(servers) = servers.upgrade() else { break };
                for failed in servers.all().iter().filter(|it| matches!(it.view().state, ServerState::Failed { .. })) {
                    // It may have been removed since.
                    let _ = servers.restart(&failed.name);
                }
            }
        });
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        &self.connector.secrets
    }

    /// Sits out an editor's save. A change to the file now would be made to no servers, and then be overwritten.
    pub(crate) async fn await_file(self: &Arc<Self>) {
        while self.is_in_gap() {
            tokio::time::sleep(LOOK_AGAIN).await;
            self.reload();
        }
    }

    fn is_in_gap(&self) -> bool {
        let state = self.state.lock();
        let has_servers = state.keeps_all_running && !state.servers.is_empty();
        has_servers && (state.gap_since.is_some() || self.file.is_blank())
    }

    /// Reads the file again. If it is broken, or gone for a moment, the last good servers go on.
    pub(crate) fn reload(self: &Arc<Self>) {
        let mut state = self.state.lock();
        if !state.keeps_all_running {
            return;
        }
        let read = self.file.reading();
        if matches!(read, Ok(None))
            && !state.servers.is_empty()
            && state.gap_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_GAP
        {
            return;
        }
        state.gap_since = None;
        let config_error = read.as_ref().err().map(|error| error.message.clone());
        if state.config_error != config_error {
            config_error.iter().for_each(|error| log::warn!("{error}"));
            state.config_error = config_error;
            self.events.emit(Event::Config { config: self.config_view(&state) });
        }
        let Reading { entries, repeats } = match read {
            Ok(reading) => reading.unwrap_or_default(),
            Err(_) if *self.shared_memory.borrow() == Ok(None) => return,
            Err(error) => return self.follow_shared_memory(Err(error)),
        };
        self.follow_other_keys(&entries);
        self.memory.follow(entries.iter().map(|(name, raw)| (name.as_str(), raw)));

        let mut before: HashMap<_, _> = state.servers.drain(..).map(|server| (server.name.clone(), server)).collect();
        let mut has_launched = false;
        for (name, raw) in entries {
            let repeat = repeats.fault(&name);
            let server = match before.remove(&name) {
                Some(server) if server.repeat == repeat && server.adopt(&raw) => server,
                previous => {
                    if !std::mem::replace(&mut has_launched, true) {
                        login_shell::expire();
                    }
                    self.launch(&state, &name, raw, repeat, previous)
                }
            };
            state.servers.push(server);
        }
        for removed in before.into_values() {
            removed.stop.end("The server was removed or renamed.".to_owned());
            self.connector.activity.drop_server_log(&removed.name);
        }
        self.edits.send_replace(());
        self.publish_all(&state);
    }

    pub(crate) fn restart(self: &Arc<Self>, name: &str) -> Result<()> {
        let server = self.get(name)?;
        login_shell::expire();
        server.watched.lock().streaks.clear();
        self.replace(&server, RESTARTED);
        Ok(())
    }

    /// Does nothing if it has been replaced or removed already.
    fn replace(self: &Arc<Self>, old: &Arc<Server>, reason: &str) {
        let mut state = self.state.lock();
        let Some(index) = state.servers.iter().position(|server| Arc::ptr_eq(server, old)) else { return };
        self.stop(old, reason);
        state.servers[index] = self.launch(&state, &old.name, old.raw_entry(), old.repeat.clone(), Some(old.clone()));
        self.publish_locked(&state, &state.servers[index]);
    }

    /// The first reason counts.
    fn stop(&self, server: &Server, reason: &str) {
        if server.stop.reason().is_none() {
            self.note(server, reason);
            server.stop.end(reason.to_owned());
        }
    }

    fn launch(
        self: &Arc<Self>,
        state: &State,
        name: &str,
        raw: Value,
        repeat: Option<EntryError>,
        previous: Option<Arc<Server>>,
    ) -> Arc<Server> {
        let server = Arc::new(Server::new(name, raw, repeat, previous.as_deref()));
        let disabled = !server.is_enabled();
        if let Err(unfit) = &server.entry
            && !disabled
        {
            log::warn!("{name} was not started. {unfit}");
        }
        if let Some(previous) = &previous {
            self.stop(previous, if disabled { "The server was disabled." } else { RESTARTED });
            self.events.emit(Event::Catalog { catalog: server.catalog() });
        }
        if state.shut_down {
            server.stop.end(QUIT.to_owned());
        }
        self.supervisors.spawn(supervisor::run(self.clone(), server.clone(), previous, state.starter()));
        server
    }

    /// A model's key, and the memory service's, are not for the servers either.
    fn follow_other_keys(&self, entries: &Entries) {
        let (providers, shared_memory) = (self.file.read_providers(), self.file.read_shared_memory());
        let account = Entries::from_iter([(String::new(), shared_memory.clone().unwrap_or_default().into())]);
        self.connector.inheritance.follow(&[entries, &providers.unwrap_or_default(), &account]);
        self.follow_shared_memory(shared_memory);
    }

    pub(crate) fn get(&self, name: &str) -> Result<Arc<Server>> {
        self.state.lock().servers.iter().find(|server| server.name == name).cloned().ok_or_else(|| unknown_server(name))
    }

    pub(crate) fn all(&self) -> Vec<Arc<Server>> {
        self.state.lock().servers.clone()
    }

    /// Fires when an entry, a server's state or a list has changed, in any folder.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// Returns when every child process is gone.
    pub(crate) async fn shutdown(&self) {
        {
            let mut state = self.state.lock();
            state.shut_down = true;
            state.servers.iter().for_each(|server| server.stop.end(QUIT.to_owned()));
        }
        self.supervisors.close();
        self.supervisors.wait().await;
    }

    pub(crate) fn snapshot(&self) -> (ConfigView, Vec<ServerView>, Vec<Arc<Catalog>>) {
        let state = self.state.lock();
        let views = state.servers.iter().map(|server| server.view()).collect();
        (self.config_view(&state), views, state.servers.iter().map(|server| server.catalog()).collect())
    }

    fn config_view(&self, state: &State) -> ConfigView {
        ConfigView { path: self.file.path().display().to_string(), error: state.config_error.clone() }
    }

    fn set_status(&self, server: &Server, mut status: Status) {
        if let Status::Failed { error, .. } = &mut status {
            error.cause = self.connector.activity.for_failures().hide(&error.cause);
            log::warn!("{} is not connected. {}", server.name, own_words(&error.cause));
            self.note(server, &error.cause);
        }
        server.watched.lock().start_ended = (!matches!(status, Status::Connecting)).then(SystemTime::now);
        let state = self.state.lock();
        server.status.send_replace(status);
        self.publish_locked(&state, server);
    }

    /// Adds a line to the server's log.
    fn note(&self, server: &Server, text: &str) {
        self.connector.activity.note(&server.name, text);
    }

    fn publish_catalog(&self, server: &Server) {
        self.publish_about(&self.state.lock(), server, || Event::Catalog { catalog: server.catalog() });
    }

    fn publish(&self, server: &Server) {
        self.publish_locked(&self.state.lock(), server);
    }

    fn publish_locked(&self, state: &State, server: &Server) {
        // A watcher knows only entries, and reads an entry's folders again when it hears of that entry.
        let entry = server.folder().and_then(|_| state.servers.iter().find(|own| own.name == server.name));
        let server = entry.map_or(server, Arc::as_ref);
        self.publish_about(state, server, || Event::Server { server: server.view() });
    }

    /// The state's lock keeps the events in order.
    fn publish_about(&self, _locked: &State, server: &Server, event: impl FnOnce() -> Event) {
        self.changes.send_replace(());
        // A stopped server may have a successor under its name.
        if server.stop.reason().is_none() && server.folder().is_none() {
            self.events.emit(event());
        }
    }

    /// For when servers have come or gone. A change to one must not cost as much as all.
    fn publish_all(&self, state: &State) {
        let identity = |server: &Arc<Server>| Some((server.name.clone(), server.address()?.identity()));
        self.library.follow(state.servers.iter().filter_map(identity).collect());
        self.changes.send_replace(());
        self.events.emit(Event::Servers { servers: state.servers.iter().map(|server| server.view()).collect() });
    }
}

const RESTARTED: &str = "The server was restarted.";
const QUIT: &str = "Midcall is closing.";
