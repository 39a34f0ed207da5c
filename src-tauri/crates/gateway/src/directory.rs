//! Everything on offer to one client at one moment, under its outside name.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use midcall_host::api::{ItemKind, Target};
use midcall_host::clients::{Offered, sign_in_tool};
use midcall_host::mcp_apps;
use serde_json::Value;
use tokio::time::Instant;

use crate::cache::Cache;
use crate::names::{Naming, uri_prefix};

const KINDS: [ItemKind; 4] = [ItemKind::Tool, ItemKind::Prompt, ItemKind::Resource, ItemKind::Template];
/// How long a server that is still starting may hold up the others.
const STARTING_GRACE: Duration = Duration::from_secs(6);
/// A client's only server holds up nothing else, and `npx` may have a package to fetch.
const STARTING_GRACE_ALONE: Duration = Duration::from_secs(60);

#[derive(Clone, PartialEq)]
pub(crate) struct Listed {
    pub(crate) target: Target,
    pub(crate) outside: String,
    /// As its server listed it, but for the address of a tool's page.
    pub(crate) item: Arc<Value>,
    /// It is a tool whose structured result may have to carry a review's note.
    pub(crate) needs_room_for_note: bool,
}

/// A list that a running server has yet to give.
pub(crate) struct Awaited {
    pub(crate) server: String,
    pub(crate) kind: ItemKind,
    pub(crate) until: Instant,
    /// The list of its last run stands in.
    pub(crate) is_remembered: bool,
}

#[derive(Default)]
pub(crate) struct Directory {
    pub(crate) naming: Naming,
    pub(crate) servers: Vec<String>,
    pub(crate) awaited: Vec<Awaited>,
    /// Each with its server's name, as are the failures.
    pub(crate) instructions: Vec<(String, String)>,
    pub(crate) failures: Vec<(String, String)>,
    /// Servers whose tools are unknown until the person signs in.
    signed_out: Vec<String>,
    lists: [Vec<Listed>; 4],
    positions: HashMap<(ItemKind, String), usize>,
}

impl Directory {
    pub(crate) fn of(servers: &[Offered], naming: Naming, cache: &mut Cache) -> Self {
        let mut directory = Self { naming, ..Self::default() };
        for offered in servers {
            directory.add_server(offered, cache);
        }
        directory
    }

    pub(crate) fn list(&self, kind: ItemKind) -> &[Listed] {
        &self.lists[kind as usize]
    }

    pub(crate) fn find(&self, kind: ItemKind, outside: &str) -> Option<&Listed> {
        self.list(kind).get(*self.positions.get(&(kind, outside.to_owned()))?)
    }

    /// A client may know a name that its server will list only after the sign-in that the call asks for.
    pub(crate) fn behind_sign_in(&self, kind: ItemKind, outside: &str) -> Option<Listed> {
        if kind != ItemKind::Tool {
            return None;
        }
        self.signed_out.iter().find_map(|server| {
            let name = self.naming.own_name(server, outside)?.to_owned();
            let target = Target { server: server.clone(), kind, name };
            Some(Listed { target, outside: outside.to_owned(), item: Arc::default(), needs_room_for_note: false })
        })
    }

    fn add_server(&mut self, offered: &Offered, cache: &mut Cache) {
        let server = &offered.server;
        let known = cache.latest(offered);
        let grace = if self.naming == Naming::Own { STARTING_GRACE_ALONE } else { STARTING_GRACE };
        for kind in KINDS {
            let mut items = offered.list(kind);
            if let (None, Some(since)) = (&items, offered.alive_since) {
                let is_remembered = kind == ItemKind::Tool && known.is_some();
                self.awaited.push(Awaited {
                    server: server.clone(),
                    kind,
                    until: (since + grace).into(),
                    is_remembered,
                });
            }
            if kind == ItemKind::Tool {
                items = known.as_ref().map(|known| known.tools.clone()).or_else(|| offered.tools_elsewhere());
                if offered.needs_sign_in && items.as_ref().is_none_or(Vec::is_empty) {
                    items = Some(vec![Arc::new(sign_in_tool(server))]);
                    self.signed_out.push(server.clone());
                }
            }
            for item in items.into_iter().flatten() {
                self.add(offered, kind, item);
            }
        }
        let instructions = known.and_then(|known| known.instructions).filter(|text| !text.trim().is_empty());
        self.instructions.extend(instructions.map(|text| (server.clone(), text)));
        self.failures.extend(offered.failure.clone().map(|cause| (server.clone(), cause)));
        self.servers.push(server.clone());
    }

    fn add(&mut self, offered: &Offered, kind: ItemKind, item: Arc<Value>) {
        let (server, Some(name)) = (&offered.server, item[kind.name_key()].as_str()) else { return };
        let outside = match kind {
            ItemKind::Tool | ItemKind::Prompt => self.naming.outside_name(server, name),
            _ if name.starts_with(mcp_apps::SCHEME) => self.naming.page_address(server, name),
            // A URI stays as it is where it can, since results link to it.
            _ if self.find(kind, name).is_none() => name.to_owned(),
            _ => format!("{}{name}", uri_prefix(server)),
        };
        if self.find(kind, &outside).is_none() {
            let target = Target { server: server.clone(), kind, name: name.to_owned() };
            let needs_room_for_note = item["outputSchema"].is_object() && offered.is_reviewed(&item);
            let item = with_outside_page(item, self.naming, server);
            self.positions.insert((kind, outside.clone()), self.list(kind).len());
            self.lists[kind as usize].push(Listed { target, outside, item, needs_room_for_note });
        }
    }
}

fn with_outside_page(mut item: Arc<Value>, naming: Naming, server: &str) -> Arc<Value> {
    if mcp_apps::page_of(&item).is_none() {
        return item;
    }
    for key in mcp_apps::PAGE_KEYS {
        if let Some(Value::String(uri)) = Arc::make_mut(&mut item).pointer_mut(key) {
            *uri = naming.page_address(server, uri);
        }
    }
    item
}
