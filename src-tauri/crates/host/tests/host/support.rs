use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use midcall_form::{Draft, Input};
use midcall_host::api::*;
use midcall_host::clients;
use midcall_host::{Host, HostError, Options, Profile, Subscription};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

pub(crate) const ERAS: [&str; 2] = ["2025-11-25", "2026-07-28"];
const PATIENCE: Duration = Duration::from_secs(90);

// The host runs in this process, so this is what keeps it from the user's files, login shell, keyring and browser.
ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn leave_the_users_home() {
        let home = std::env::temp_dir().join(format!("midcall-tests-{:.12}", midcall_files::digest(env!("CARGO_MANIFEST_DIR"))));
        std::fs::create_dir_all(&home).unwrap();
        let needed = ["PATH", "PATHEXT", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR"];
        let stays = |name: &str| needed.contains(&&*name.to_uppercase()) || name.starts_with("RUST") || name.starts_with("CARGO");
        #[expect(unsafe_code, reason = "the host reads all of these from the environment")]
        // SAFETY: `main` has yet to run, so there is no other thread.
        unsafe {
            std::env::vars_os().map(|(name, _)| name).filter(|name| !name.to_str().is_some_and(stays)).for_each(|name| std::env::remove_var(name));
            std::env::set_var("HOME", home.canonicalize().unwrap());
            std::env::set_var("USERPROFILE", &home);
            std::env::set_var("SHELL", "/bin/sh");
            std::env::set_var("DBUS_SESSION_BUS_ADDRESS", "unix:path=/no/session/bus");
        }
    }
}

/// On macOS and Windows the keyring needs no bus. Its store is installed once, so this takes it away for good.
pub(crate) fn host_without_keyring(options: Options) -> Host {
    if cfg!(any(windows, target_os = "macos")) {
        let _ = keyring::Entry::store_status();
        keyring_core::unset_default_store();
    }
    Host::new(options)
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").canonicalize().unwrap()
}

fn script() -> String {
    repository().join("tests/servers/scripted.mjs").display().to_string()
}

/// The entry of a scripted stdio server.
pub(crate) fn scripted(protocol: &str, flags: &[&str]) -> Value {
    let args: Vec<String> = [script()].into_iter().chain(flags.iter().map(|flag| flag.to_string())).collect();
    json!({ "command": "node", "args": args, "protocol": protocol })
}

/// The window runs it in the folder of the tests' AI apps, so they all share one process.
pub(crate) fn shared(mut entry: Value) -> Value {
    (entry["cwd"], entry["followCaller"]) = (json!(std::env::current_dir().unwrap()), json!(true));
    entry
}

/// The entry of a scripted HTTP server, which lives as long as the child.
pub(crate) async fn scripted_http(protocol: &str, flags: &[&str]) -> (Value, Child) {
    let mut command = Command::new("node");
    command.arg(script()).arg("--http").args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().unwrap();
    let url = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    (json!({ "url": url, "protocol": protocol }), child)
}

/// An app for each era on each transport, whose one server is named `s`.
pub(crate) async fn every_way(extra: Value) -> Vec<App> {
    let mut apps = Vec::new();
    for (era, over_http) in ERAS.into_iter().flat_map(|era| [(era, false), (era, true)]) {
        let mut app = App::stopped();
        let log = app.path("frames").display().to_string();
        let mut entry = scripted(era, &["--log", &log]);
        if over_http {
            let (remote, child) = scripted_http(era, &["--log", &log]).await;
            (entry, app.http_server) = (remote, Some(child));
        }
        entry.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap_or_default());
        app.start(json!({ "s": entry }));
        apps.push(app);
    }
    apps
}

pub(crate) fn name_question(message: &str) -> Value {
    let schema = json!({ "type": "object", "properties": { "name": { "type": "string" } }, "required": ["name"] });
    json!({ "message": message, "requestedSchema": schema })
}

pub(crate) fn typed(text: &str) -> Draft {
    Draft::from(vec![(0, Input::Text { text: text.into() })])
}

pub(crate) fn accepted(name: &str) -> Value {
    json!({ "action": "accept", "content": { "name": name } })
}

pub(crate) fn draft_of(question: &QuestionView) -> &Draft {
    let QuestionBody::Form { draft, .. } = &question.body else { panic!("not a form: {question:?}") };
    draft
}

pub(crate) fn servers_in(event: &Event) -> &[ServerView] {
    match event {
        Event::Servers { servers } => servers,
        Event::Server { server } => std::slice::from_ref(server),
        _ => &[],
    }
}

pub(crate) fn text_of(call: &CallView) -> &str {
    let CallState::Done { result } = &call.state else { panic!("no result: {call:?}") };
    match &result.blocks[0] {
        Block::Text { text } | Block::Json { text } | Block::Markdown { text } => text,
        other => panic!("no text: {other:?}"),
    }
}

pub(crate) fn failure_of(call: &CallView) -> &str {
    let CallState::Failed { message } = &call.state else { panic!("did not fail: {call:?}") };
    message
}

pub(crate) async fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let wait = async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(PATIENCE, wait).await.unwrap_or_else(|_| panic!("never happened: {what}"));
}

pub(crate) struct App {
    pub(crate) host: Host,
    pub(crate) opened: Arc<Mutex<Vec<String>>>,
    pub(crate) http_server: Option<Child>,
    home: Arc<TempDir>,
    events: Subscription,
    unclaimed: VecDeque<Event>,
}

impl App {
    pub(crate) fn stopped() -> Self {
        Self::in_home(Arc::new(TempDir::new().unwrap()))
    }

    fn in_home(home: Arc<TempDir>) -> Self {
        let opened = Arc::new(Mutex::new(Vec::new()));
        let record = opened.clone();
        let host = host_without_keyring(Options {
            profile: Profile::at(home.path()),
            own_program: "no-demo-here".into(),
            system_browser: Some(Arc::new(move |url| {
                record.lock().unwrap().push(url.to_owned());
                Ok(())
            })),
        });
        Self { events: host.subscribe(), host, opened, http_server: None, home, unclaimed: VecDeque::new() }
    }

    pub(crate) fn with(servers: Value) -> Self {
        let app = Self::stopped();
        app.start(servers);
        app
    }

    pub(crate) fn start(&self, servers: Value) {
        self.write_config(&format!("{:#}", json!({ "mcpServers": servers })));
        self.host.start_all();
    }

    /// Quits, and starts again on the same profile.
    pub(crate) async fn relaunch(self) -> Self {
        self.host.shutdown().await;
        let app = Self::in_home(self.home);
        app.host.start_all();
        app
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub(crate) fn write_config(&self, text: &str) {
        std::fs::write(self.path("mcp.json"), text).unwrap();
    }

    pub(crate) fn config(&self) -> String {
        std::fs::read_to_string(self.path("mcp.json")).unwrap()
    }

    /// What a server started with `--log frames` has received.
    pub(crate) fn frames(&self) -> Vec<String> {
        std::fs::read_to_string(self.path("frames")).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    pub(crate) fn frames_with(&self, text: &str) -> usize {
        self.frames().iter().filter(|frame| frame.contains(text)).count()
    }

    /// The first event, not yet claimed, that `pick` takes.
    pub(crate) async fn next<T>(&mut self, what: &str, pick: impl Fn(&Event) -> Option<T>) -> T {
        let mut checked = 0;
        loop {
            if let Some((index, picked)) =
                (checked..self.unclaimed.len()).find_map(|i| Some((i, pick(&self.unclaimed[i])?)))
            {
                self.unclaimed.remove(index);
                return picked;
            }
            checked = self.unclaimed.len();
            let Ok(event) = tokio::time::timeout(PATIENCE, self.events.recv()).await else {
                let last: Vec<_> =
                    self.unclaimed.iter().rev().take(4).map(|event| format!("{:.600}", format!("{event:?}"))).collect();
                panic!("never saw {what}; the latest events were {last:#?}");
            };
            self.unclaimed.push_back(event.unwrap());
        }
    }

    pub(crate) fn forget_events(&mut self) {
        while self.events.try_recv().is_ok() {}
        self.unclaimed.clear();
    }

    pub(crate) async fn question(&mut self) -> QuestionView {
        self.next("a question", |event| match event {
            Event::Question { question } => Some(question.clone()),
            _ => None,
        })
        .await
    }

    pub(crate) async fn outcome(&mut self, id: QuestionId) -> Outcome {
        self.next("the question's end", |event| match event {
            Event::QuestionEnded { ended } if ended.id == id && ended.outcome.is_final() => Some(ended.outcome.clone()),
            _ => None,
        })
        .await
    }

    /// Returns once some call has reported progress.
    pub(crate) async fn progress(&mut self) {
        self.next("progress", |event| match event {
            Event::Call { call: CallView { state: CallState::Running { progress: Some(_), .. }, .. } } => Some(()),
            _ => None,
        })
        .await
    }

    pub(crate) async fn withdrawal(&mut self, id: QuestionId) -> String {
        match self.outcome(id).await {
            Outcome::Withdrawn { reason } => reason,
            other => panic!("not withdrawn: {other:?}"),
        }
    }

    pub(crate) async fn ended(&mut self, id: CallId) -> CallView {
        let mut call = self
            .next("the call's end", |event| match event {
                Event::Call { call } if call.id == id && call.ended_at.is_some() => Some(call.clone()),
                _ => None,
            })
            .await;
        if let CallState::Done { result } = &mut call.state {
            *result = midcall_host::whole_result(result);
        }
        call
    }

    /// The JSON that a call returned as its text.
    pub(crate) async fn echoed(&mut self, id: CallId) -> Value {
        serde_json::from_str(text_of(&self.ended(id).await)).unwrap()
    }

    pub(crate) async fn state(&mut self, name: &str, wanted: impl Fn(&ServerState) -> bool) -> ServerState {
        self.next("the server's state", |event| {
            servers_in(event).iter().find(|s| s.name == name && wanted(&s.state)).map(|s| s.state.clone())
        })
        .await
    }

    /// The protocol that the server connected with.
    pub(crate) async fn connected(&mut self, name: &str) -> String {
        match self.state(name, |state| matches!(state, ServerState::Connected { .. })).await {
            ServerState::Connected { protocol, .. } => protocol,
            _ => unreachable!(),
        }
    }

    pub(crate) async fn failed(&mut self, name: &str) -> (String, Vec<String>, Option<u64>) {
        match self.state(name, |state| matches!(state, ServerState::Failed { .. })).await {
            ServerState::Failed { cause, stderr, retry_at, .. } => (cause, stderr, retry_at),
            _ => unreachable!(),
        }
    }

    pub(crate) fn waiting(&self) -> Vec<QuestionView> {
        let Ok(Event::Snapshot { questions, .. }) = self.host.subscribe().try_recv() else { panic!("no snapshot") };
        questions
    }

    /// An AI app of that name.
    pub(crate) fn admit(&self, name: &str) -> clients::Client {
        let (client_info, folder) = (&json!({ "name": name }), std::env::current_dir().ok());
        self.host.clients().admit(clients::Arrival { client_info, protocol: ERAS[0], folder, server: None })
    }

    pub(crate) fn call_on(&self, server: &str, tool: &str, arguments: Value) -> CallId {
        let target = Target { server: server.into(), kind: ItemKind::Tool, name: tool.into() };
        self.host.start_call(target, arguments.as_object().cloned().unwrap_or_default()).unwrap()
    }

    pub(crate) fn call(&self, tool: &str, arguments: Value) -> CallId {
        self.call_on("s", tool, arguments)
    }

    pub(crate) async fn run(&mut self, tool: &str, arguments: Value) -> CallView {
        self.ended(self.call(tool, arguments)).await
    }

    pub(crate) async fn ask(&mut self, params: &Value) -> (CallId, QuestionView) {
        (self.call("ask", json!({ "request": params.to_string() })), self.question().await)
    }

    pub(crate) async fn send(&self, request: Request) -> Reply {
        self.host.dispatch(request).await.unwrap()
    }

    pub(crate) async fn answer(&self, id: QuestionId, answer: Answer) -> Result<(), HostError> {
        self.host.dispatch(Request::Answer { id, attempt: self.attempt(id), answer }).await.map(drop)
    }

    pub(crate) fn attempt(&self, id: QuestionId) -> Attempt {
        self.waiting().iter().find(|question| question.id == id).map(|question| question.attempt).unwrap_or_default()
    }

    pub(crate) async fn submit(&self, id: QuestionId, text: &str) -> Result<(), HostError> {
        self.answer(id, Answer::Submit { draft: typed(text) }).await
    }

    pub(crate) async fn type_into(&self, id: QuestionId, field: usize, text: &str) {
        self.send(Request::Edit { form: FormRef::Question { id }, field, input: Input::Text { text: text.into() } })
            .await;
    }
}
