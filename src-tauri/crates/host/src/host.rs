//! The host as the app and the command line hold it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use crate::activity::Activity;
use crate::api::{AnsweredBy, CallId, Event, Frame, Protocol, QuestionId, ServerLogLine, StorageTrouble, Target};
use crate::apps::Apps;
use crate::auth::SignIns;
use crate::browser::{Browser, SystemBrowser};
use crate::calls::{ArgumentDrafts, Calls};
use crate::chats::{ChatService, Chats};
use crate::clients::Clients;
use crate::connection::{Connector, Eras};
use crate::events::{Events, Snapshots, Subscription};
use crate::import::Imports;
use crate::install::Installs;
use crate::library::Library;
use crate::log_file::LogFile;
use crate::memory::Memory;
use crate::panels::Panels;
use crate::playground::Playground;
use crate::process::SearchPath;
use crate::questions::Questions;
use crate::runs::Runs;
use crate::secrets::Secrets;
use crate::servers::{Servers, TypedCommand};
use crate::shared_memory::{SharedMemory, SharedMemoryService};
use crate::storage::Troubles;
use crate::wrapped::Wrappers;
use crate::{Profile, Result};

pub struct Options {
    pub profile: Profile,
    /// The program that serves the demo when it is run with the argument `demo`.
    pub own_program: PathBuf,
    /// Without one, the OS's usual opener is run. `BROWSER` comes before both.
    pub system_browser: Option<SystemBrowser>,
}

/// Cheap to clone. Its methods need a tokio runtime.
#[derive(Clone)]
pub struct Host {
    events: Events,
    snapshots: Arc<Snapshots>,
    pub(crate) browser: Browser,
    pub(crate) secrets: Secrets,
    pub(crate) sign_ins: SignIns,
    pub(crate) servers: Arc<Servers>,
    pub(crate) questions: Questions,
    pub(crate) panels: Arc<Panels>,
    pub(crate) apps: Arc<Apps>,
    pub(crate) calls: Calls,
    pub(crate) clients: Clients,
    pub(crate) wrappers: Wrappers,
    pub(crate) chat: Arc<OnceLock<Arc<dyn ChatService>>>,
    shared_memory: Arc<OnceLock<Arc<dyn SharedMemoryService>>>,
    pub(crate) memory: Arc<Memory>,
    pub(crate) activity: Arc<Activity>,
    pub(crate) troubles: Troubles,
    pub(crate) playground: Arc<Playground>,
    pub(crate) profile: Profile,
    pub(crate) own_program: PathBuf,
    pub(crate) imports: Arc<Imports>,
    pub(crate) installs: Arc<Installs>,
    pub(crate) argument_drafts: Arc<ArgumentDrafts>,
}

impl Host {
    /// Starts no server.
    pub fn new(Options { profile, own_program, system_browser }: Options) -> Self {
        let events = Events::default();
        let browser = Browser(system_browser);
        let library = Library::new(&profile);
        let secrets = Secrets::new(&profile, events.clone());
        let troubles = Troubles::new(events.clone());
        let memory = Memory::new(&profile, &troubles, secrets.mask().clone(), events.clone());
        let activity = Activity::new(&profile, &troubles, secrets.mask().clone(), events.clone());
        let questions = Questions::new(events.clone(), browser.clone(), library.clone(), memory.clone());
        let panels = Panels::new(&profile, library.clone(), questions.clone(), events.clone());
        let search = SearchPath::new(own_program.clone());
        let sign_ins = SignIns::new(&profile, secrets.clone(), questions.clone(), browser.clone());
        let connector = Connector {
            questions: questions.clone(),
            activity: activity.clone(),
            search,
            inheritance: Default::default(),
            secrets: secrets.clone(),
            sign_ins: sign_ins.clone(),
            eras: Eras::of(&profile),
        };
        let servers = Servers::new(&profile, connector, memory.clone(), library.clone(), events.clone());
        crate::install::settle_interrupted(&profile, &servers.file);
        let runs = Runs::new(activity.clone());
        let calls = Calls::new(events.clone(), questions.clone(), runs.clone());
        let wrappers = Wrappers {
            questions: questions.clone(),
            runs,
            activity: activity.clone(),
            memory: memory.clone(),
            panels: panels.clone(),
            config: servers.file.clone(),
            mask: secrets.mask().clone(),
            events: events.clone(),
            seen: Arc::default(),
        };
        let clients = Clients::new(&profile, servers.clone(), calls.clone(), questions.clone(), events.clone());
        Self {
            snapshots: snapshots(&servers, &questions, &calls, &clients, &panels, &secrets, &troubles),
            clients,
            imports: Arc::new(Imports::new(servers.clone())),
            installs: Arc::new(Installs::new(&profile, servers.clone(), memory.clone())),
            apps: Apps::new(servers.clone(), calls.clone(), questions.clone(), library, panels.clone(), events.clone()),
            sign_ins,
            wrappers,
            chat: Arc::default(),
            shared_memory: Arc::default(),
            profile,
            own_program,
            events,
            browser,
            secrets,
            servers,
            questions,
            panels,
            calls,
            memory,
            activity,
            troubles,
            playground: Arc::default(),
            argument_drafts: Arc::default(),
        }
    }

    /// Keeps every enabled server of `mcp.json` running, and follows edits to that file. Does not wait for them.
    pub fn start_all(&self) {
        self.activity.open_in_window();
        self.servers.start_all();
        self.panels.follow_packs();
        self.panels.follow_preview();
    }

    /// Has this process's log lines go to the profile's log file.
    pub fn keep_log(&self) {
        let activity = self.activity.clone();
        LogFile::of(&self.profile).keep(move |line| activity.for_failures().hide(line));
    }

    pub fn clients(&self) -> Clients {
        self.clients.clone()
    }

    pub fn chats(&self) -> Chats {
        Chats {
            profile: self.profile.clone(),
            servers: self.servers.clone(),
            clients: self.clients.clone(),
            questions: self.questions.clone(),
            runs: self.wrappers.runs.clone(),
            activity: self.activity.clone(),
            panels: self.panels.clone(),
            troubles: self.troubles.clone(),
            events: self.events.clone(),
            shared_memory: self.shared_memory(),
        }
    }

    /// Plugs in the chat, which was built on [`Self::chats`]. Only the first call counts.
    pub fn add_chat(&self, chat: Arc<dyn ChatService>) {
        let _ = self.chat.set(chat);
    }

    pub fn shared_memory(&self) -> SharedMemory {
        SharedMemory {
            memory: self.memory.clone(),
            servers: self.servers.clone(),
            questions: self.questions.clone(),
            activity: self.activity.clone(),
            service: self.shared_memory.clone(),
        }
    }

    /// Plugs in shared memory, which was built on [`Self::shared_memory`]. Only the first call counts.
    pub fn add_shared_memory(&self, shared_memory: Arc<dyn SharedMemoryService>) {
        let _ = self.shared_memory.set(shared_memory);
    }

    /// Whether an AI app is connected, through the gateway or a wrapper.
    pub fn has_ai_apps(&self) -> bool {
        !self.clients().snapshot().is_empty() || self.wrappers().is_any_in_use()
    }

    pub fn panels(&self) -> &Panels {
        &self.panels
    }

    pub fn apps(&self) -> &Apps {
        &self.apps
    }

    pub fn imports(&self) -> &Arc<Imports> {
        &self.imports
    }

    pub fn wrappers(&self) -> Wrappers {
        self.wrappers.clone()
    }

    /// Connects one server, by name or URL, which calls then use. `protocol` overrides the entry's.
    pub async fn connect(&self, server: &str, protocol: Option<Protocol>) -> Result<()> {
        self.servers.start_one(server, protocol)?.connection().await.map(drop)
    }

    /// Connects a stdio server that has no entry, in this process's folder and environment. Gives its name.
    pub async fn connect_command(&self, command: &TypedCommand) -> Result<String> {
        let server = self.servers.start_typed(command);
        server.connection().await.map(|_| server.name().to_owned())
    }

    /// A connected server's MCP tool objects, unchanged.
    pub fn tools(&self, server: &str) -> Result<Vec<Value>> {
        self.servers.get(server)?.tools()
    }

    /// A sentence for each item that a connected server lists, and Midcall cannot use.
    pub fn left_out(&self, server: &str) -> Result<Vec<String>> {
        Ok(self.servers.get(server)?.catalog().left_out.clone())
    }

    /// The arguments go to the server unchecked. The outcome arrives as an [`Event::Call`].
    pub fn start_call(&self, target: Target, arguments: Map<String, Value>) -> Result<CallId> {
        Ok(self.calls.start(self.servers.get(&target.server)?, target, arguments))
    }

    /// Says who gives the answers from now on. Unless it is the person, memory fills, learns and answers nothing.
    pub fn set_answerer(&self, answerer: AnsweredBy) {
        self.questions.set_answerer(answerer);
    }

    /// The params of a server's waiting question, as JSON. They are kept only while a script gives the answers.
    pub fn question_params(&self, id: QuestionId) -> Option<Arc<str>> {
        self.questions.params(id)
    }

    /// Gives `tracer` every frame from now on, whole and with its secrets masked. Only the first call counts.
    pub fn trace(&self, tracer: impl Fn(Frame) + Send + Sync + 'static) {
        self.activity.trace(Box::new(tracer));
    }

    /// Gives `tracer` every other line of the servers' logs from now on, masked. Only the first call counts.
    pub fn trace_lines(&self, tracer: impl Fn(ServerLogLine) + Send + Sync + 'static) {
        self.activity.trace_lines(Box::new(tracer));
    }

    /// What is kept of a server's log since it was last started, masked. After [`Self::shutdown`], no line is missing.
    pub fn server_log(&self, server: &str) -> Vec<ServerLogLine> {
        self.activity.lines_since_start(server)
    }

    pub fn storage_troubles(&self) -> Vec<StorageTrouble> {
        self.troubles.snapshot()
    }

    pub fn subscribe(&self) -> Subscription {
        self.events.watch(&self.snapshots)
    }

    /// Ends every call and connection, and returns when no child process is left.
    pub async fn shutdown(&self) {
        if let Some(chat) = self.chat.get() {
            chat.clone().shutdown().await;
        }
        self.servers.shutdown().await;
        if let Some(shared_memory) = self.shared_memory.get() {
            shared_memory.shutdown().await;
        }
        self.sign_ins.finish_writes().await;
        self.secrets.settle().await;
        self.memory.shutdown().await;
        self.activity.shutdown().await;
    }
}

fn snapshots(
    servers: &Arc<Servers>,
    questions: &Questions,
    calls: &Calls,
    clients: &Clients,
    panels: &Arc<Panels>,
    secrets: &Secrets,
    troubles: &Troubles,
) -> Arc<Snapshots> {
    let (servers, questions, calls, clients) = (servers.clone(), questions.clone(), calls.clone(), clients.clone());
    let (panels, secrets, troubles) = (panels.clone(), secrets.clone(), troubles.clone());
    Arc::new(move || {
        let (config, servers, catalogs) = servers.snapshot();
        let (questions, ended) = questions.snapshot();
        let (packs, preview) = panels.snapshot();
        Event::Snapshot {
            clients: clients.snapshot(),
            packs,
            preview,
            keyring: secrets.snapshot(),
            storage: troubles.snapshot(),
            config,
            servers,
            catalogs,
            questions,
            ended,
            calls: calls.snapshot(),
        }
    })
}
