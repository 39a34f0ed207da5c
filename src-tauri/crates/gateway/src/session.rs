//! One client's connection: its requests in, each served in a task of its own, and their replies out.

use std::collections::HashMap;
use std::sync::Arc;

use midcall_host::Host;
use midcall_host::api::ItemKind;
use midcall_host::clients::Client;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::directory::Directories;
use crate::frames::{self, INVALID_REQUEST, Line, Lines, METHOD_NOT_FOUND, PARSE_ERROR, Reply, error};
use crate::parked::Parked;
use crate::{Options, lists, resources, shape, tasks, tools};

const MODERN: &str = "2026-07-28";
const LEGACY: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const UNSUPPORTED_VERSION: i32 = -32022;
const TASKS_EXTENSION: &str = "io.modelcontextprotocol/tasks";
const INSTRUCTIONS: &str = "These tools run through Midcall, which asks the user in its own window when a tool needs \
                            input or a review. If a result says that it is still waiting, call midcall__wait with its handle.";

pub(crate) struct Session {
    pub(crate) directories: Directories,
    pub(crate) parked: Parked,
    pub(crate) links: resources::Links,
    frames: UnboundedSender<Value>,
    open_requests: Mutex<HashMap<String, CancellationToken>>,
}

impl Session {
    pub(crate) fn notify(&self, method: &str, params: Value) {
        let _ = self.frames.send(frames::notification(method, params));
    }

    fn reply(&self, id: &Value, reply: Reply) {
        let _ = self.frames.send(frames::response(id, reply));
    }
}

pub(crate) struct Request {
    pub(crate) session: Arc<Session>,
    pub(crate) client: Arc<Client>,
    pub(crate) id: Value,
    pub(crate) params: Value,
    pub(crate) modern: bool,
    pub(crate) declares_tasks: bool,
    pub(crate) options: Options,
    pub(crate) cancelled: CancellationToken,
}

/// What only the reading loop knows.
struct Reader {
    host: Host,
    session: Arc<Session>,
    client: Option<Arc<Client>>,
    /// A 2025 client declares its capabilities once.
    initialized_with: Option<Value>,
    options: Options,
    tasks: JoinSet<()>,
}

/// Returning drops the client's calls, which withdraws their questions.
pub(crate) async fn run(host: Host, directories: Directories, stream: impl AsyncRead + AsyncWrite) {
    let (input, mut output) = tokio::io::split(stream);
    let (frames, mut outgoing) = unbounded_channel();
    let (parked, links, open_requests) = Default::default();
    let session = Arc::new(Session { directories, parked, links, frames, open_requests });
    let mut reader = Reader {
        host,
        session,
        client: None,
        initialized_with: None,
        options: Options::default(),
        tasks: JoinSet::new(),
    };
    let mut lines = Lines::from_client(input);
    let read = async {
        while let Some(line) = lines.next().await {
            reader.take(line);
            while reader.tasks.try_join_next().is_some() {}
        }
    };
    let write = async {
        while let Some(frame) = outgoing.recv().await
            && frames::write(&mut output, &frame).await.is_ok()
        {}
    };
    tokio::select! {
        () = read => {}
        () = write => {}
    }
}

impl Reader {
    fn take(&mut self, line: Line) {
        let line = match line {
            Line::Whole(line) => line,
            Line::TooLarge { id } => return self.session.reply(&id, Err(frames::too_large())),
        };
        let mut frame: Value = match serde_json::from_slice(&line) {
            Ok(frame @ Value::Object(_)) => frame,
            Ok(_) => {
                return self.session.reply(&Value::Null, Err(error(INVALID_REQUEST, "A message must be an object.")));
            }
            Err(cause) => {
                let id = frames::id_of(&line);
                return self
                    .session
                    .reply(&id, Err(error(PARSE_ERROR, format!("The message cannot be read: {cause}."))));
            }
        };
        let (id, params) = (frame["id"].take(), frame["params"].take());
        // Midcall asks a client nothing, so a frame without a method answers nothing.
        let Some(method) = frame["method"].as_str() else { return };
        if id.is_null() {
            return self.notified(method, &params);
        }
        match method {
            "ping" => self.session.reply(&id, Ok(json!({}))),
            "initialize" => {
                let result = self.initialize(&params);
                self.session.reply(&id, Ok(result));
            }
            _ => {
                if let Err(refusal) = self.start(method.to_owned(), id.clone(), params) {
                    self.session.reply(&id, Err(refusal));
                }
            }
        }
    }

    fn notified(&mut self, method: &str, params: &Value) {
        match method {
            "notifications/cancelled" => {
                if let Some(request) = self.session.open_requests.lock().get(&params["requestId"].to_string()) {
                    request.cancel();
                }
            }
            frames::OPTIONS => self.options = serde_json::from_value(params.clone()).unwrap_or_default(),
            _ => {}
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let version = LEGACY.into_iter().find(|version| params["protocolVersion"] == *version).unwrap_or(LEGACY[0]);
        self.admit(&params["clientInfo"], version);
        if self.initialized_with.replace(params["capabilities"].clone()).is_none() {
            self.tasks.spawn(lists::announce_to_2025(self.session.clone()));
        }
        let mut capabilities = capabilities();
        capabilities["tasks"] = json!({ "cancel": {}, "requests": { "tools": { "call": {} } } });
        json!({ "protocolVersion": version, "capabilities": capabilities, "serverInfo": identity(), "instructions": INSTRUCTIONS })
    }

    fn admit(&mut self, info: &Value, protocol: &str) -> Arc<Client> {
        self.client.insert(Arc::new(self.host.admit(info, protocol))).clone()
    }

    fn start(&mut self, method: String, id: Value, params: Value) -> Result<(), Value> {
        let meta = |key: &str| &params["_meta"][format!("io.modelcontextprotocol/{key}")];
        let (modern, declares_tasks) = match (meta("protocolVersion"), &self.initialized_with) {
            (version, _) if version == MODERN => {
                (true, meta("clientCapabilities")["extensions"][TASKS_EXTENSION].is_object())
            }
            (_, Some(capabilities)) => (false, capabilities["tasks"].is_object()),
            (Value::Null, None) => {
                return Err(error(INVALID_REQUEST, "Send initialize first, or name the protocol version in _meta."));
            }
            (requested, None) => {
                let mut refusal = error(UNSUPPORTED_VERSION, "Unsupported protocol version");
                refusal["data"] = json!({ "supported": [MODERN, LEGACY[0]], "requested": requested });
                return Err(refusal);
            }
        };
        let client = self.client.clone().unwrap_or_else(|| self.admit(meta("clientInfo"), MODERN));
        let cancelled = CancellationToken::new();
        self.session.open_requests.lock().insert(id.to_string(), cancelled.clone());
        let request = Request {
            session: self.session.clone(),
            client,
            id,
            params,
            modern,
            declares_tasks,
            options: self.options,
            cancelled,
        };
        self.tasks.spawn(async move {
            // The work goes first, so that it can see the cancellation and act on it.
            let reply = tokio::select! {
                biased;
                reply = serve(&method, &request) => Some(reply),
                () = request.cancelled.cancelled() => None,
            };
            request.session.open_requests.lock().remove(&request.id.to_string());
            if let Some(reply) = reply.filter(|_| !request.cancelled.is_cancelled()) {
                request.session.reply(&request.id, reply.map(|result| shape::result(&method, result, request.modern)));
            }
        });
        Ok(())
    }
}

async fn serve(method: &str, request: &Request) -> Reply {
    match (method, request.modern) {
        ("server/discover", true) => {
            let mut capabilities = capabilities();
            capabilities["extensions"] = json!({ TASKS_EXTENSION: {} });
            let meta = json!({ shape::SERVER_INFO: identity() });
            Ok(
                json!({ "supportedVersions": [MODERN], "capabilities": capabilities, "instructions": INSTRUCTIONS, "_meta": meta }),
            )
        }
        ("subscriptions/listen", true) => lists::listen(request).await,
        ("tools/list", _) => lists::list(request, ItemKind::Tool).await,
        ("prompts/list", _) => lists::list(request, ItemKind::Prompt).await,
        ("resources/list", _) => lists::list(request, ItemKind::Resource).await,
        ("resources/templates/list", _) => lists::list(request, ItemKind::Template).await,
        ("tools/call", _) => tools::call(request).await,
        ("prompts/get", _) => tools::get_prompt(request).await,
        ("resources/read", _) => resources::read(request).await,
        ("tasks/get", _) => tasks::get(request),
        ("tasks/cancel", _) => tasks::cancel(request),
        ("tasks/result", false) => tasks::result(request).await,
        // A task here never asks its client anything, so there is no answer to take.
        ("tasks/update", true) => tasks::get(request).map(|_| json!({})),
        _ => Err(error(METHOD_NOT_FOUND, format!("Midcall does not offer {method}."))),
    }
}

fn capabilities() -> Value {
    let changing = json!({ "listChanged": true });
    json!({ "tools": changing, "prompts": changing, "resources": changing })
}

fn identity() -> Value {
    json!({ "name": "midcall", "title": "Midcall", "version": env!("CARGO_PKG_VERSION") })
}
