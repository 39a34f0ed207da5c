//! What the gateway may do for an outside client: see the offered servers and call them.
//!
//! Nothing here reads or answers a question.

mod call;
mod entry;
mod reach;
mod settings;
mod sign_in;

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

pub use self::call::ClientCall;
pub(crate) use self::entry::gateway_entry;
pub use self::reach::{Changes, Offered, Reach};
pub(crate) use self::sign_in::is_sign_in_name;
pub use self::sign_in::sign_in_tool;
use crate::Profile;
use crate::ai_app::{everyday_name, is_project, label};
use crate::api::{ClientView, Event};
use crate::calls::Calls;
use crate::events::{Events, now};
use crate::questions::Questions;
pub use crate::runs::{CallError, Update};
use crate::servers::Servers;

/// In the profile. Servers run here for a client that has no project, so that none is handed the home folder.
const NO_PROJECT: &str = "no-project";

#[derive(Default)]
struct State {
    last_id: u64,
    connected: Vec<ClientView>,
    problem: Option<String>,
}

/// All that the gateway holds of the host. It hears no event.
#[derive(Clone)]
pub struct Clients {
    servers: Arc<Servers>,
    calls: Calls,
    questions: Questions,
    no_project: PathBuf,
    events: Events,
    state: Arc<Mutex<State>>,
}

impl Clients {
    pub(crate) fn new(
        profile: &Profile,
        servers: Arc<Servers>,
        calls: Calls,
        questions: Questions,
        events: Events,
    ) -> Self {
        Self {
            servers,
            calls,
            questions,
            no_project: profile.data_dir().join(NO_PROJECT),
            events,
            state: Arc::default(),
        }
    }

    pub(crate) fn snapshot(&self) -> Vec<ClientView> {
        self.state.lock().connected.clone()
    }
}

/// Is listed as connected until it is dropped.
pub struct Client {
    clients: Clients,
    id: u64,
    name: String,
    project: Option<PathBuf>,
    reach: Arc<Reach>,
}

impl Drop for Client {
    fn drop(&mut self) {
        let mut state = self.clients.state.lock();
        state.connected.retain(|client| client.id != self.id);
        self.clients.events.emit(Event::ClientLeft { id: self.id });
    }
}

impl Client {
    pub fn reach(&self) -> &Reach {
        &self.reach
    }
}

/// What a client says of itself as it connects.
pub struct Arrival<'a> {
    pub client_info: &'a Value,
    pub protocol: &'a str,
    pub folder: Option<PathBuf>,
    /// The one entry that it wants, in place of all that are offered.
    pub server: Option<String>,
}

impl Clients {
    pub fn admit(&self, arrival: Arrival) -> Client {
        let name = everyday_name(arrival.client_info);
        let project = arrival.folder.filter(|folder| is_project(folder));
        let id = {
            let mut state = self.state.lock();
            state.last_id += 1;
            let client = ClientView {
                id: state.last_id,
                name: name.clone(),
                version: arrival.client_info["version"].as_str().map(label),
                protocol: label(arrival.protocol),
                folder: project.as_ref().map(|folder| folder.display().to_string()),
                server: arrival.server.clone(),
                connected_at: now(),
            };
            state.connected.push(client.clone());
            self.events.emit(Event::ClientCame { client });
            state.last_id
        };
        let folder = project.clone().unwrap_or_else(|| {
            // If this fails, each server that needs the folder says that it is missing.
            let _ = std::fs::create_dir_all(&self.no_project);
            self.no_project.clone()
        });
        let reach = Arc::new(Reach::new(self.servers.clone(), arrival.server, folder));
        Client { clients: self.clone(), id, name, project, reach }
    }

    /// Shown in Settings, where the user would wonder why no client connects.
    pub fn report_problem(&self, problem: String) {
        log::warn!("{problem}");
        self.state.lock().problem = Some(problem);
    }
}
