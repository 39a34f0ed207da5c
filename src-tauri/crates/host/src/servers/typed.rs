//! A server that has no entry, because its command was typed on the command line.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::{Server, Servers, supervisor};
use crate::api::Protocol;
use crate::config::{Address, Entry, Starter};

pub struct TypedCommand {
    /// The program and its arguments.
    pub words: Vec<String>,
    /// These two are as in an entry.
    pub protocol: Option<Protocol>,
    pub timeout: Option<Duration>,
}

impl Servers {
    /// It gets the name that Settings would give it.
    pub(crate) fn start_typed(self: &Arc<Self>, command: &TypedCommand) -> Arc<Server> {
        let (words, timeout) = (&command.words, command.timeout.map(|timeout| timeout.as_secs_f64()));
        let raw = json!({ "command": words.first(), "args": words.get(1..), "protocol": command.protocol, "timeout": timeout });
        let name = raw.as_object().map(midcall_import::suggest_name).unwrap_or_default();
        let mut server = Server::new(&name, raw, None, None);
        if let Ok(Entry { address: Address::Command(command), .. }) = &mut server.entry {
            command.is_typed = true;
        }
        let server = Arc::new(server);
        let mut state = self.state.lock();
        self.supervisors.spawn(supervisor::run(self.clone(), server.clone(), None, Starter::CommandLine));
        state.servers.push(server.clone());
        self.publish_all(&state);
        server
    }
}
