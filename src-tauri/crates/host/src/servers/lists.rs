//! Reads a server's lists, every page, and reads them again when they change.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use serde_json::{Map, Value, json};

use super::catalog::Pages;
use super::{Server, Servers};
use crate::api::{ItemKind, SignInState};
use crate::auth::Account;
use crate::bulk;
use crate::config::Starter;
use crate::connection::{Connection, ListChange};
use crate::net::Fault;
use crate::text::json_length;
use crate::{ErrorCode, HostError};

const METHOD_NOT_FOUND: i32 = -32601;
const MOST_PAGES: usize = 10_000;
const MOST_ITEMS: usize = 100_000;
const MOST_BYTES: usize = 32 << 20;
/// A short `timeout` is meant for calls, and should not fail the list of a server that is still warming up.
const SHORTEST_DEADLINE: Duration = Duration::from_secs(20);
const BETWEEN_RELOADS: Duration = Duration::from_millis(100);
/// How long a result or a list is held back for a server that is slow to list.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(3);
/// Most servers give their lists no time at all. Reading one before every call would double the cost of a burst.
const BETWEEN_CALLS: Duration = Duration::from_secs(5);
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

/// Loads the other lists, then keeps all of them current. A command needs only the tools.
pub(super) async fn follow(servers: &Servers, server: &Server, connection: &Connection, starter: Starter) {
    let changed = &connection.inbox.changed;
    let reload = async |changed: &ListChange, kinds: &[ItemKind]| loop {
        let read = async {
            for kind in kinds {
                let _ = load(servers, server, connection, *kind).await;
            }
        };
        changed.read_when_wanted(read).await;
        tokio::time::sleep(BETWEEN_RELOADS).await;
    };
    if starter == Starter::CommandLine {
        return reload(&changed.tools, &[ItemKind::Tool]).await;
    }
    changed.prompts.want();
    changed.resources.want();
    tokio::join!(
        reload(&changed.tools, &[ItemKind::Tool]),
        reload(&changed.prompts, &[ItemKind::Prompt]),
        reload(&changed.resources, &[ItemKind::Resource, ItemKind::Template]),
        listen(connection),
        follow_sign_in(servers, server, connection),
    );
}

/// With other scopes, a server may list other things.
async fn follow_sign_in(servers: &Servers, server: &Server, connection: &Connection) {
    if let Some(account) = server.account() {
        show_sign_in(servers, server, &account, || reload_all(connection)).await;
    }
}

/// Shows each change of the sign-in, and never returns.
pub(super) async fn show_sign_in(servers: &Servers, server: &Server, account: &Account, signed_in: impl Fn()) {
    let mut shown = account.state();
    loop {
        account.state_changed(&shown).await;
        shown = account.state();
        servers.publish(server);
        if matches!(shown, Some(SignInState::SignedIn { .. })) {
            signed_in();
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
        let _ = tokio::time::timeout(LONGEST_CATCH_UP, connection.inbox.changed.of(kind).read_again()).await;
    }

    /// Reads a list again if it is older than the server allows, and waits a moment for that.
    pub(crate) async fn freshen(&self, kind: ItemKind) {
        self.freshen_after(kind, Duration::ZERO).await;
    }

    pub(crate) async fn freshen_for_call(&self, kind: ItemKind) {
        self.freshen_after(kind, BETWEEN_CALLS).await;
    }

    /// Does not wait.
    pub(crate) fn refresh_lists(&self) {
        for kind in [ItemKind::Tool, ItemKind::Prompt, ItemKind::Resource, ItemKind::Template] {
            self.want_if_stale(kind, BETWEEN_CALLS);
        }
    }

    async fn freshen_after(&self, kind: ItemKind, grace: Duration) {
        if let Some(connection) = self.want_if_stale(kind, grace) {
            let _ = tokio::time::timeout(LONGEST_CATCH_UP, connection.inbox.changed.of(kind).caught_up()).await;
        }
    }

    fn want_if_stale(&self, kind: ItemKind, grace: Duration) -> Option<Arc<Connection>> {
        let connection = self.current_connection().filter(|_| self.listing.lock().is_stale(kind, grace))?;
        connection.inbox.changed.of(kind).want_unless_wanted();
        Some(connection)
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
            Err(Fault::Rpc { code, .. }) if code == METHOD_NOT_FOUND || !declared => Ok(Pages::default()),
            loaded => loaded,
        }
    } else {
        Ok(Pages::default())
    };
    if let Ok(Pages { items, lifetime }) = &mut loaded {
        items
            .retain(|item| kind != ItemKind::Tool || item["name"].as_str().is_none_or(|name| server.allows_tool(name)));
        // Such a server gives no time because it tells of each change.
        lifetime.take_if(|time| time.is_zero() && connection.capabilities[capability]["listChanged"] == true);
    }
    let outcome = loaded.as_ref().map(drop).map_err(Fault::clone);
    let problem = |fault: Fault| {
        let problem = format!("The list of {capability} cannot be read. {fault}");
        log::warn!("The list of {capability} of {} cannot be read.", server.name);
        HostError::new(ErrorCode::Connection, servers.connector.activity.for_failures().hide(&problem))
    };
    let loaded = loaded.map_err(problem);
    let has_changed = server.listing.lock().set(&server.name, kind, loaded);
    // The first reading on a connection may bring other instructions.
    if has_changed || server.is_starting() {
        servers.publish_catalog(server);
    }
    outcome
}

async fn read_pages(connection: &Connection, method: &str, key: &str) -> Result<Pages, Fault> {
    let mut pages = Pages::default();
    let mut cursors = HashSet::new();
    let (mut params, mut values, mut bytes) = (json!({}), 0, 0);
    while cursors.len() < MOST_PAGES {
        let mut page = match connection.request(method, params.clone(), None).await {
            Err(Fault::ReplyLost) => connection.request(method, params, None).await?,
            // An empty cursor is a cursor like any other, but some servers mean by it that there is no more.
            Err(Fault::Rpc { .. } | Fault::Status { status: 400 | 422 | 500, .. }) if params["cursor"] == "" => {
                return Ok(pages);
            }
            page => page?,
        };
        bytes += json_length(&page, MOST_BYTES);
        if let Some(Value::Array(more)) = page.get_mut(key) {
            values += more.iter().map(bulk::count_in).sum::<usize>();
            if values > bulk::MOST_IN_QUESTION {
                return Err(Fault::Other(format!("It cannot be read: {}.", bulk::TooMany(bulk::MOST_IN_QUESTION))));
            }
            pages.items.append(more);
        }
        if pages.items.len() > MOST_ITEMS || bytes > MOST_BYTES {
            break;
        }
        if connection.modern || page["ttlMs"].is_number() {
            let lifetime = Duration::from_millis(page["ttlMs"].as_f64().unwrap_or(0.0) as u64);
            pages.lifetime = Some(pages.lifetime.map_or(lifetime, |so_far| so_far.min(lifetime)));
        }
        // A cursor that comes back would never end the list.
        match page["nextCursor"].as_str().filter(|cursor| cursors.insert((*cursor).to_owned())) {
            Some(cursor) => params = json!({ "cursor": cursor }),
            None => return Ok(pages),
        }
    }
    Err(Fault::Other("It is over the limit of 100,000 items, 10,000 pages or 32 MiB.".into()))
}
