//! What the gateway may do for an outside client: see the offered servers and call them.
//!
//! Nothing here reads or answers a question.

mod call;
mod review;
mod settings;
mod sign_in;

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

pub use self::call::ClientCall;
pub(crate) use self::review::review;
pub use self::sign_in::sign_in_tool;
use crate::Host;
use crate::ai_app::{everyday_name, label};
use crate::api::{ClientView, Event, ItemKind, ServerState};
use crate::events::{Events, now};
pub use crate::runs::{CallError, Update};
use crate::servers::Items;
use crate::text::digest;

#[derive(Default)]
struct State {
    last_id: u64,
    connected: Vec<ClientView>,
    problem: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Clients {
    events: Events,
    state: Arc<Mutex<State>>,
}

impl Clients {
    pub(crate) fn new(events: Events) -> Self {
        Self { events, state: Arc::default() }
    }

    pub(crate) fn snapshot(&self) -> Vec<ClientView> {
        self.state.lock().connected.clone()
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let outcome = change(&mut state);
        self.events.emit(Event::Clients { clients: state.connected.clone() });
        outcome
    }
}

/// Is listed as connected until it is dropped.
pub struct Client {
    host: Host,
    id: u64,
    name: String,
}

impl Drop for Client {
    fn drop(&mut self) {
        self.host.clients.change(|state| state.connected.retain(|client| client.id != self.id));
    }
}

/// An enabled server whose entry has `"gateway": true`. It is cheap to make and to compare.
#[derive(PartialEq)]
pub struct Offered {
    pub server: String,
    /// Changes when the entry is pointed at another command or URL.
    pub identity: String,
    /// It has not failed, so its missing lists are on their way.
    pub is_alive: bool,
    pub needs_sign_in: bool,
    lists: [Option<Items>; 4],
}

impl Offered {
    /// The items as the server listed them, or `None` before it has.
    pub fn list(&self, kind: ItemKind) -> Option<Vec<Value>> {
        self.lists[kind as usize].as_ref().map(Items::raw)
    }
}

impl Host {
    pub fn admit(&self, client_info: &Value, protocol: &str) -> Client {
        let name = everyday_name(client_info);
        let id = self.clients.change(|state| {
            state.last_id += 1;
            let (id, version, protocol) = (state.last_id, client_info["version"].as_str().map(label), label(protocol));
            state.connected.push(ClientView { id, name: name.clone(), version, protocol, connected_at: now() });
            id
        });
        Client { host: self.clone(), id, name }
    }

    pub fn offered(&self) -> Vec<Offered> {
        let views = self.servers.snapshot().1.into_iter().filter(|view| view.state != ServerState::Disabled);
        views
            .filter_map(|view| {
                let server = self.servers.get(&view.name).ok().filter(|server| is_offered(&server.raw_entry()))?;
                Some(Offered {
                    identity: digest(format!("{}\n{}", view.name, view.address)),
                    is_alive: matches!(view.state, ServerState::Connecting | ServerState::Connected { .. }),
                    needs_sign_in: view.state == ServerState::NeedsSignIn,
                    lists: [ItemKind::Tool, ItemKind::Prompt, ItemKind::Resource, ItemKind::Template]
                        .map(|kind| server.listed(kind)),
                    server: view.name,
                })
            })
            .collect()
    }

    /// Shown in Settings, where the user would wonder why no client connects.
    pub fn report_gateway_problem(&self, problem: String) {
        self.clients.change(|state| state.problem = Some(problem));
    }
}

fn is_offered(entry: &Value) -> bool {
    entry["gateway"] == true
}
