//! Reads a server's lists, every page, and reads them again when they change.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use futures::future::join_all;
use serde_json::{Map, Value, json};

use super::{Server, Servers};
use crate::api::{ItemKind, SignInState};
use crate::connection::{Connection, ListChange};
use crate::net::Fault;
use crate::{ErrorCode, HostError};

const METHOD_NOT_FOUND: i32 = -32601;
const MOST_PAGES: usize = 10_000;
const MOST_ITEMS: usize = 100_000;
/// A short `timeout` is meant for calls, and should not fail the list of a server that is still warming up.
const SHORTEST_DEADLINE: Duration = Duration::from_secs(20);
const BETWEEN_RELOADS: Duration = Duration::from_millis(100);
/// How long a result or a list is held back for a server that is slow to list.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(3);
const FIRST_LISTEN_RETRY: Duration = Duration::from_secs(1);
const LONGEST_LISTEN_RETRY: Duration = Duration::from_secs(60);

/// Fails only for want of a sign-in. Some servers let anyone through the handshake, and no further.
pub(super) async fn load_tools(servers: &Servers, server: &Server, connection: &Connection) -> Result<(), Fault> {
    server.listing.lock().instructions.clone_from(&connection.instructions);
    match load(servers, server, connection, ItemKind::Tool).await {
        Err(fault @ (Fault::SignIn(_) | Fault::Credentials(_) | Fault::Refresh(_))) => Err(fault),
        _ => Ok(()),
    }
}

/// Loads the other lists, then keeps all of them current.
pub(super) async fn follow(servers: &Servers, server: &Server, connection: &Connection) {
    let changed = &connection.inbox.changed;
    changed.prompts.want();
    changed.resources.want();
    let reload = async |changed: &ListChange, kinds: &[ItemKind]| loop {
        let read = async {
            for kind in kinds {
                let _ = load(servers, server, connection, *kind).await;
            }
        };
        changed.read_when_wanted(read).await;
        tokio::time::sleep(BETWEEN_RELOADS).await;
    };
    tokio::join!(
        reload(&changed.tools, &[ItemKind::Tool]),
        reload(&changed.prompts, &[ItemKind::Prompt]),
        reload(&changed.resources, &[ItemKind::Resource, ItemKind::Template]),
        listen(connection),
        follow_sign_in(servers, server, connection),
    );
}

/// Shows each change of the sign-in. With other scopes, a server may list other things.
async fn follow_sign_in(servers: &Servers, server: &Server, connection: &Connection) {
    let Some(account) = server.account() else { return };
    let mut shown = account.state();
    loop {
        account.state_changed(&shown).await;
        shown = account.state();
        servers.publish();
        if matches!(shown, Some(SignInState::SignedIn { .. })) {
            reload_all(connection);
        }
    }
}

fn reload_all(connection: &Connection) {
    connection.inbox.changed.all().into_iter().for_each(ListChange::want);
}

impl Server {
    /// Waits for the lists that it has announced as changed since `moment`. False if there are none.
    pub(crate) async fn catch_up(&self, moment: Instant) -> bool {
        let Some(connection) = self.current_connection() else { return false };
        let mut changed = connection.inbox.changed.all().to_vec();
        changed.retain(|list| list.was_announced_since(moment));
        if changed.is_empty() {
            return false;
        }
        let _ = tokio::time::timeout(LONGEST_CATCH_UP, join_all(changed.into_iter().map(ListChange::caught_up))).await;
        true
    }

    pub(crate) async fn read_again(&self, kind: ItemKind) {
        let Some(connection) = self.current_connection() else { return };
        let changed = &connection.inbox.changed;
        let list = match kind {
            ItemKind::Tool => &changed.tools,
            ItemKind::Prompt => &changed.prompts,
            ItemKind::Resource | ItemKind::Template => &changed.resources,
        };
        list.want();
        let _ = tokio::time::timeout(LONGEST_CATCH_UP, list.caught_up()).await;
    }
}

/// In the 2026 era, changes are told only to a client that asks for them.
async fn listen(connection: &Connection) {
    let lists = ["tools", "prompts", "resources"]
        .into_iter()
        .filter(|list| connection.capabilities[list]["listChanged"] == true);
    let wanted: Map<String, Value> = lists.map(|list| (format!("{list}ListChanged"), json!(true))).collect();
    let mut delay = FIRST_LISTEN_RETRY;
    while connection.modern && !wanted.is_empty() {
        let started = Instant::now();
        match connection.request("subscriptions/listen", json!({ "notifications": wanted }), None).await {
            Err(Fault::Rpc { .. }) => return,
            Err(Fault::Unreachable(cause)) if connection.inbox.running_calls() == 0 => {
                return connection.inbox.closed.end(cause);
            }
            _ => {}
        }
        delay = if started.elapsed() > LONGEST_LISTEN_RETRY { FIRST_LISTEN_RETRY } else { delay };
        tokio::time::sleep(delay).await;
        delay = (delay * 2).min(LONGEST_LISTEN_RETRY);
        // What changed in the gap was not told.
        reload_all(connection);
    }
}

/// A fault is also shown in the catalog.
async fn load(servers: &Servers, server: &Server, connection: &Connection, kind: ItemKind) -> Result<(), Fault> {
    let (capability, method, key) = match kind {
        ItemKind::Tool => ("tools", "tools/list", "tools"),
        ItemKind::Prompt => ("prompts", "prompts/list", "prompts"),
        ItemKind::Resource => ("resources", "resources/list", "resources"),
        ItemKind::Template => ("resources", "resources/templates/list", "resourceTemplates"),
    };
    let declared = connection.capabilities[capability].is_object();
    // Some servers have tools without saying so.
    let mut loaded = if declared || kind == ItemKind::Tool {
        let deadline = server.patience().max(SHORTEST_DEADLINE);
        let pages = tokio::time::timeout(deadline, read_pages(connection, method, key)).await;
        match pages.unwrap_or_else(|_| Err(Fault::Other(format!("It took over {} s.", deadline.as_secs())))) {
            Err(Fault::Rpc { code, .. }) if code == METHOD_NOT_FOUND || !declared => Ok(Vec::new()),
            loaded => loaded,
        }
    } else {
        Ok(Vec::new())
    };
    if let (ItemKind::Tool, Ok(tools)) = (kind, &mut loaded) {
        tools.retain(|tool| tool["name"].as_str().is_none_or(|name| server.allows_tool(name)));
    }
    let outcome = loaded.as_ref().map(drop).map_err(Fault::clone);
    let problem = |fault: Fault| {
        let problem = format!("The list of {capability} cannot be read. {fault}");
        log::warn!("The list of {capability} of {} cannot be read.", server.name);
        HostError::new(ErrorCode::Connection, servers.connector.activity.for_failures().hide(&problem))
    };
    let loaded = loaded.map_err(problem);
    server.listing.lock().set(&server.name, kind, loaded);
    servers.publish_catalog(server);
    outcome
}

async fn read_pages(connection: &Connection, method: &str, key: &str) -> Result<Vec<Value>, Fault> {
    let mut items = Vec::new();
    let mut cursors = HashSet::new();
    let mut params = json!({});
    while cursors.len() < MOST_PAGES && items.len() <= MOST_ITEMS {
        let mut page = match connection.request(method, params.clone(), None).await {
            Err(Fault::ReplyLost) => connection.request(method, params, None).await?,
            page => page?,
        };
        if let Some(Value::Array(more)) = page.get_mut(key) {
            items.append(more);
        }
        // A cursor that comes back would never end the list.
        match page["nextCursor"].as_str().filter(|cursor| cursors.insert((*cursor).to_owned())) {
            Some(cursor) => params = json!({ "cursor": cursor }),
            None => return Ok(items),
        }
    }
    Err(Fault::Other("It is over the limit of 100,000 items or 10,000 pages.".into()))
}
