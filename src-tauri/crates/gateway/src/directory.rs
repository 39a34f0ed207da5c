//! Everything on offer under its outside name, kept current for all clients at once.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use midcall_host::api::{Event, ItemKind, Target};
use midcall_host::clients::{Offered, sign_in_tool};
use midcall_host::{Host, Profile};
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::names::outside_name;

pub(crate) const KINDS: [ItemKind; 4] = [ItemKind::Tool, ItemKind::Prompt, ItemKind::Resource, ItemKind::Template];
/// How long after it was first offered a server that is still starting may hold up a list.
const STARTING_GRACE: Duration = Duration::from_secs(6);

pub(crate) type Directories = watch::Receiver<Arc<Directory>>;

#[derive(Clone, PartialEq)]
pub(crate) struct Listed {
    pub(crate) target: Target,
    /// As its server listed it, but for the name.
    pub(crate) item: Value,
}

/// A list that a running server has yet to give.
pub(crate) struct Awaited {
    pub(crate) server: String,
    pub(crate) kind: ItemKind,
    pub(crate) until: Instant,
}

#[derive(Default)]
pub(crate) struct Directory {
    pub(crate) servers: Vec<String>,
    /// Servers whose tools are unknown until the person signs in.
    pub(crate) signed_out: Vec<String>,
    pub(crate) awaited: Vec<Awaited>,
    lists: [Vec<Listed>; 4],
    positions: HashMap<(ItemKind, String), usize>,
}

impl Directory {
    pub(crate) fn list(&self, kind: ItemKind) -> &[Listed] {
        &self.lists[kind as usize]
    }

    pub(crate) fn find(&self, kind: ItemKind, outside: &str) -> Option<&Listed> {
        self.list(kind).get(*self.positions.get(&(kind, outside.to_owned()))?)
    }

    /// A client may know a name that its server will list only after the sign-in that the call asks for.
    pub(crate) fn behind_sign_in(&self, kind: ItemKind, outside: &str) -> Option<Listed> {
        self.signed_out.iter().filter(|_| kind == ItemKind::Tool).find_map(|server| {
            let name = outside.strip_prefix(server)?.strip_prefix("__")?;
            Some(Listed { target: Target { server: server.clone(), kind, name: name.into() }, item: Value::Null })
        })
    }

    fn add(&mut self, server: &str, kind: ItemKind, item: &Value) {
        let key = kind.name_key();
        let Some(name) = item[key].as_str() else { return };
        let outside = match kind {
            ItemKind::Tool | ItemKind::Prompt => outside_name(server, name),
            // A URI stays as it is where it can, since results link to it.
            _ if self.find(kind, name).is_none() => name.to_owned(),
            _ => format!("{}{name}", crate::resources::prefix(server)),
        };
        if self.find(kind, &outside).is_none() {
            let mut item = item.clone();
            item[key] = outside.clone().into();
            self.positions.insert((kind, outside), self.list(kind).len());
            self.lists[kind as usize]
                .push(Listed { target: Target { server: server.into(), kind, name: name.into() }, item });
        }
    }
}

/// Tool lists by server identity. Many clients list once, as they start, which is also when Midcall's servers do.
type KnownTools = BTreeMap<String, Vec<Value>>;

struct Builder {
    cache_file: PathBuf,
    known: KnownTools,
    first_offered: HashMap<String, Instant>,
}

pub(crate) fn follow(host: &Host, profile: &Profile) -> Directories {
    let cache_file = profile.data_dir().join("cache").join("gateway-tools.json");
    let known =
        std::fs::read(&cache_file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
    let mut builder = Builder { cache_file, known, first_offered: HashMap::new() };
    let mut events = host.subscribe();
    let (host, mut offered) = (host.clone(), host.offered());
    let (current, directories) = watch::channel(builder.build(&offered));
    tokio::spawn(async move {
        let mut batch = Vec::new();
        while events.recv_many(&mut batch, 1024).await > 0 {
            let may_differ =
                batch.drain(..).any(|event| matches!(event, Event::Servers { .. } | Event::Catalog { .. }));
            if let Some(changed) = may_differ.then(|| host.offered()).filter(|now| *now != offered) {
                offered = changed;
                current.send_replace(builder.build(&offered));
            }
        }
    });
    directories
}

impl Builder {
    fn build(&mut self, servers: &[Offered]) -> Arc<Directory> {
        let mut directory = Directory::default();
        let mut known = KnownTools::new();
        for offered in servers {
            let until =
                *self.first_offered.entry(offered.identity.clone()).or_insert_with(Instant::now) + STARTING_GRACE;
            for kind in KINDS {
                let remembered = self.known.get(&offered.identity).filter(|_| kind == ItemKind::Tool);
                let Some(items) = offered.list(kind).or_else(|| remembered.cloned()) else {
                    directory.awaited.extend(offered.is_alive.then(|| Awaited {
                        server: offered.server.clone(),
                        kind,
                        until,
                    }));
                    continue;
                };
                items.iter().for_each(|item| directory.add(&offered.server, kind, item));
                if kind == ItemKind::Tool {
                    known.insert(offered.identity.clone(), items);
                }
            }
            if offered.needs_sign_in && known.get(&offered.identity).is_none_or(Vec::is_empty) {
                directory.add(&offered.server, ItemKind::Tool, &sign_in_tool(&offered.server));
                directory.signed_out.push(offered.server.clone());
            }
            directory.servers.push(offered.server.clone());
        }
        if known != self.known {
            self.known = known;
            // It is only a cache.
            let _ = save(&self.cache_file, &self.known);
        }
        Arc::new(directory)
    }
}

fn save(path: &Path, known: &KnownTools) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(known)?)?;
    file.persist(path)?;
    Ok(())
}
