//! One client's connection: its requests in, each served in a task of its own, and their replies out.

use std::collections::HashMap;
use std::sync::Arc;

use midcall_host::api::ItemKind;
use midcall_host::clients::{Arrival, Clients};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::cache::Cache;
use crate::frames::{self, INVALID_PARAMS, INVALID_REQUEST, Line, Lines, METHOD_NOT_FOUND, PARSE_ERROR, Reply, error};
use crate::greeting::{TASKS_EXTENSION, greet};
use crate::names::Naming;
use crate::offer::{LISTS, Listener, Offer};
use crate::outbox::Outbox;
use crate::parked::Parked;
use crate::request::Request;
use crate::session::Session;
use crate::version::Version;
use crate::{Options, apps, lists, resources, shape, tasks, tools};

const UNSUPPORTED_VERSION: i32 = -32022;
/// Of one client. It is twice the largest batch.
const MOST_OPEN_REQUESTS: usize = 2000;

/// Before 2026, a client says these once.
struct Initialized {
    version: Version,
    declares_tasks: bool,
    shows_apps: bool,
    _listening: Arc<Listener>,
}

/// What only the reading loop knows.
struct Reader {
    clients: Clients,
    cache: Cache,
    outbox: Outbox,
    options: Options,
    session: Option<Arc<Session>>,
    initialized: Option<Initialized>,
    parked: Parked,
    open_requests: Arc<Mutex<HashMap<String, CancellationToken>>>,
    tasks: JoinSet<()>,
}

/// Returning drops the client's calls, which withdraws their questions.
pub(crate) async fn run(clients: Clients, cache: Cache, stream: impl AsyncRead + AsyncWrite) {
    let (input, output) = tokio::io::split(stream);
    let to_client = Outbox::default();
    let outbox = to_client.clone();
    let (options, session, initialized, parked, open_requests, tasks) = Default::default();
    let mut reader = Reader { clients, cache, outbox, options, session, initialized, parked, open_requests, tasks };
    let mut lines = Lines::from_client(input);
    let read = async {
        while let Some(line) = lines.next().await {
            while reader.tasks.try_join_next().is_some() {}
            reader.take(line).await;
        }
    };
    tokio::select! {
        () = read => {}
        () = to_client.deliver(output) => {}
    }
}

impl Reader {
    async fn take(&mut self, line: Line) {
        let line = match line {
            Line::Whole(line) => line,
            Line::TooLarge { id } => return self.outbox.reply(&id, Err(frames::too_large())),
        };
        if let Some((id, refusal)) = frames::refusal_of_bulk(&line) {
            return self.outbox.reply(&id, Err(refusal));
        }
        let mut frame: Value = match serde_json::from_slice(&line) {
            Ok(frame @ Value::Object(_)) => frame,
            Ok(_) => {
                return self.outbox.reply(&Value::Null, Err(error(INVALID_REQUEST, "A message must be an object.")));
            }
            Err(cause) => {
                let unreadable = error(PARSE_ERROR, format!("The message cannot be read: {cause}."));
                return self.outbox.reply(&frames::id_of(&line), Err(unreadable));
            }
        };
        let (id, params) = (frame["id"].take(), frame["params"].take());
        // Midcall asks a client nothing, so a frame without a method answers nothing.
        let Some(method) = frame["method"].as_str() else {
            return log::warn!("An AI app sent a message without a method, which was dropped.");
        };
        if id.is_null() {
            return self.notified(method, &params);
        }
        let reply = match method {
            "ping" => Ok(json!({})),
            "initialize" => self.initialize(&params).await,
            frames::STARTED => {
                if let Some(session) = &self.session {
                    session.offer.settled(|awaited| awaited.kind == ItemKind::Tool).await;
                }
                Ok(json!({}))
            }
            _ => match self.start(method.to_owned(), id.clone(), params) {
                Ok(()) => return,
                Err(refusal) => Err(refusal),
            },
        };
        self.outbox.reply(&id, reply);
    }

    fn notified(&mut self, method: &str, params: &Value) {
        match method {
            "notifications/cancelled" => {
                if let Some(request) = self.open_requests.lock().get(&params["requestId"].to_string()) {
                    request.cancel();
                }
            }
            frames::OPTIONS if self.session.is_none() => {
                self.options = serde_json::from_value(params.clone()).unwrap_or_default()
            }
            _ => {}
        }
    }

    async fn initialize(&mut self, params: &Value) -> Reply {
        let version = Version::agreed(&params["protocolVersion"]);
        let session = self.admit(&params["clientInfo"], version);
        let greeting = greet(&session.offer, version).await;
        let listener = Listener { lists: LISTS.map(|(list, _)| list).to_vec(), params: json!({}) };
        let declares_tasks = params["capabilities"]["tasks"].is_object();
        let shows_apps = apps::is_declared(&params["capabilities"]);
        self.initialized =
            Some(Initialized { version, declares_tasks, shows_apps, _listening: session.offer.listen(listener) });
        greeting
    }

    fn admit(&mut self, client_info: &Value, version: Version) -> Arc<Session> {
        if let Some(session) = &self.session {
            return session.clone();
        }
        let (options, outbox) = (self.options.clone(), self.outbox.clone());
        let (folder, server) = (options.folder.clone().map(Into::into), options.server.clone());
        let naming = if server.is_some() { Naming::Own } else { Naming::Prefixed };
        let client = self.clients.admit(Arrival { client_info, protocol: version.name(), folder, server });
        let offer = Offer::new(client, naming, self.cache.clone(), outbox.clone());
        let session =
            Arc::new(Session { offer, options, outbox, links: Default::default(), tools_told: Mutex::default() });
        let followed = session.clone();
        self.tasks.spawn(async move { followed.offer.follow().await });
        self.session.insert(session).clone()
    }

    /// The version of a request, and whether its client follows tasks.
    fn terms(&self, params: &Value) -> Result<(Version, bool), Value> {
        match (meta(params, "protocolVersion"), &self.initialized) {
            (requested, _) if requested == Version::July2026.name() => match meta(params, "clientCapabilities") {
                capabilities @ Value::Object(_) => {
                    Ok((Version::July2026, capabilities["extensions"][TASKS_EXTENSION].is_object()))
                }
                _ => {
                    Err(error(INVALID_PARAMS, "The request's _meta lacks io.modelcontextprotocol/clientCapabilities."))
                }
            },
            (_, Some(initialized)) => Ok((initialized.version, initialized.declares_tasks)),
            (Value::Null, None) => {
                Err(error(INVALID_REQUEST, "Send initialize first, or name the protocol version in _meta."))
            }
            (requested, None) => {
                let supported = [Version::July2026, Version::November2025].map(Version::name);
                let mut refusal = error(UNSUPPORTED_VERSION, "Unsupported protocol version");
                refusal["data"] = json!({ "supported": supported, "requested": requested });
                Err(refusal)
            }
        }
    }

    fn start(&mut self, method: String, id: Value, params: Value) -> Result<(), Value> {
        let (version, declares_tasks) = self.terms(&params)?;
        // One of the tasks follows the lists.
        if self.tasks.len() > MOST_OPEN_REQUESTS {
            return Err(error(INVALID_REQUEST, "This was not run, because 2,000 requests are open already."));
        }
        let session = self.admit(meta(&params, "clientInfo"), version);
        let shows_apps = match &self.initialized {
            Some(initialized) if !version.is_modern() => initialized.shows_apps,
            _ => apps::is_declared(meta(&params, "clientCapabilities")),
        };
        let cancelled = CancellationToken::new();
        let open_requests = self.open_requests.clone();
        open_requests.lock().insert(id.to_string(), cancelled.clone());
        let request = Request {
            session,
            parked: self.parked.clone(),
            id,
            params,
            version,
            declares_tasks,
            shows_apps,
            cancelled,
        };
        self.tasks.spawn(async move {
            // The work goes first, so that it can see the cancellation and act on it.
            let reply = tokio::select! {
                biased;
                reply = serve(&method, &request) => Some(reply),
                () = request.cancelled.cancelled() => None,
            };
            open_requests.lock().remove(&request.id.to_string());
            if let Some(reply) = reply
                && !request.cancelled.is_cancelled()
            {
                request.session.outbox.reply(&request.id, reply.map(|result| shape::result(&method, result, version)));
            }
        });
        Ok(())
    }
}

fn meta<'a>(params: &'a Value, key: &str) -> &'a Value {
    &params["_meta"][format!("io.modelcontextprotocol/{key}")]
}

async fn serve(method: &str, request: &Request) -> Reply {
    // The reading loop must not wait here in its place. The relay reads no reply while it is writing a request.
    request.session.outbox.room().await;
    let is_modern = request.version.is_modern();
    match method {
        "server/discover" if is_modern => greet(&request.session.offer, request.version).await,
        "subscriptions/listen" if is_modern => lists::listen(request).await,
        "tools/list" => lists::list(request, ItemKind::Tool).await,
        "prompts/list" => lists::list(request, ItemKind::Prompt).await,
        "resources/list" => lists::list(request, ItemKind::Resource).await,
        "resources/templates/list" => lists::list(request, ItemKind::Template).await,
        "tools/call" => tools::call(request).await,
        "prompts/get" => tools::get_prompt(request).await,
        "resources/read" => resources::read(request).await,
        "tasks/get" => tasks::get(request),
        "tasks/cancel" => tasks::cancel(request),
        "tasks/result" if !is_modern => tasks::result(request).await,
        // A task here never asks its client anything, so there is no answer to take.
        "tasks/update" if is_modern => tasks::get(request).map(|_| json!({})),
        _ => Err(error(METHOD_NOT_FOUND, format!("Midcall does not offer {method}."))),
    }
}
