//! The wrapped servers that have connected since launch, and their settings as the window shows and changes them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use super::{Introduction, Wrappers};
use crate::Result;
use crate::api::{Event, Protocol, ToolReview, WrappedChange, WrappedServer, WrappedUse};
use crate::config::wrapped::{protocol_in, reviews_in};
use crate::events::Events;
use crate::files::off_thread;
use crate::memory::{is_switched_on, set_switch};
use crate::review;
use crate::servers::Item;

#[derive(Default)]
pub(crate) struct Seen {
    by_name: Mutex<BTreeMap<String, Server>>,
    last_id: AtomicU64,
}

#[derive(Default, Clone)]
struct Server {
    address: Option<String>,
    tools: BTreeMap<String, Arc<Item>>,
    uses: BTreeMap<u64, WrappedUse>,
}

/// One wrapper's part in the list. Its server stays listed after it has gone.
pub(super) struct Presence {
    seen: Arc<Seen>,
    events: Events,
    name: String,
    id: u64,
}

impl Presence {
    pub(super) fn new(wrappers: &Wrappers, server: &Introduction) -> Self {
        let (seen, events) = (wrappers.seen.clone(), wrappers.events.clone());
        let presence = Self { id: seen.last_id.fetch_add(1, Relaxed), seen, events, name: server.name.clone() };
        presence.change(|listed| listed.address = Some(server.address.clone()));
        presence
    }

    pub(super) fn is_used_by(&self, app: &str, folder: Option<&Path>) {
        let used = WrappedUse { app: app.to_owned(), folder: folder.map(|folder| folder.display().to_string()) };
        self.change(|listed| drop(listed.uses.insert(self.id, used)));
    }

    pub(super) fn lists(&self, tools: &[Arc<Item>]) {
        self.change(|listed| listed.tools.extend(tools.iter().map(|tool| (tool.view.name.clone(), tool.clone()))));
    }

    fn change(&self, change: impl FnOnce(&mut Server)) {
        change(self.seen.by_name.lock().entry(self.name.clone()).or_default());
        self.events.emit(Event::Wrapped);
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.change(|listed| drop(listed.uses.remove(&self.id)));
    }
}

impl Wrappers {
    pub(crate) fn is_any_in_use(&self) -> bool {
        self.seen.by_name.lock().values().any(|server| !server.uses.is_empty())
    }

    /// Also those that `mcp.json` has settings for.
    pub(crate) async fn list(&self) -> Result<Vec<WrappedServer>> {
        let config = self.config.clone();
        let settings = off_thread(move || config.read_wrapped()).await?;
        let mut servers = self.seen.by_name.lock().clone();
        for name in settings.keys() {
            servers.entry(name.clone()).or_default();
        }
        let describe = |(name, server): (String, Server)| {
            let settings = settings.get(&name).unwrap_or(&Value::Null);
            describe(name, server, settings)
        };
        Ok(servers.into_iter().map(describe).collect())
    }

    pub(crate) async fn change(&self, name: String, change: WrappedChange) -> Result<()> {
        self.change_settings(name, |settings| match change {
            WrappedChange::Review { tool, setting } => review::set(settings, &tool, &setting),
            WrappedChange::Memory { on } => set_switch(settings, on),
            WrappedChange::Protocol { protocol: Protocol::Auto } => drop(settings.shift_remove("protocol")),
            WrappedChange::Protocol { protocol } => drop(settings.insert("protocol".to_owned(), json!(protocol))),
        })
        .await
    }

    pub(crate) async fn change_settings<T: Send + 'static>(
        &self,
        name: String,
        change: impl FnOnce(&mut Map<String, Value>) -> T + Send + 'static,
    ) -> Result<T> {
        let config = self.config.clone();
        let outcome = off_thread(move || config.edit_wrapped(&name, change)).await?;
        self.follow_memory_switches().await;
        self.events.emit(Event::Wrapped);
        Ok(outcome)
    }
}

fn describe(name: String, server: Server, settings: &Value) -> WrappedServer {
    let (reviews, protocol) = (reviews_in(settings), protocol_in(settings));
    let tools = server.tools.values().filter_map(|tool| {
        let reviews = reviews.as_ref().ok()?;
        Some(ToolReview { reviewed_by_default: reviews.default_marks(&tool.raw).is_some(), ..tool.review(reviews) })
    });
    WrappedServer {
        name,
        address: server.address,
        uses: server.uses.into_values().collect(),
        memory: is_switched_on(settings),
        protocol: protocol.clone().unwrap_or_default(),
        tools: tools.collect(),
        problem: reviews.err().or(protocol.err()).map(|error| error.to_string()),
    }
}
