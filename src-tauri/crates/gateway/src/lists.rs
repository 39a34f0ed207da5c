//! Lists, and telling a client when they change.

use std::sync::Arc;

use midcall_host::api::ItemKind;
use serde_json::{Map, Value, json};

use crate::directory::{Directory, Listed};
use crate::frames::{INVALID_PARAMS, Reply, error};
use crate::names::server_part;
use crate::session::{Request, Session};
use crate::{shape, tools};

const LISTS: [(&str, &[ItemKind]); 3] = [
    ("tools", &[ItemKind::Tool]),
    ("prompts", &[ItemKind::Prompt]),
    ("resources", &[ItemKind::Resource, ItemKind::Template]),
];

/// One page, because some clients read only the first.
pub(crate) async fn list(request: &Request, kind: ItemKind) -> Reply {
    let directory = settled(&request.session, kind).await;
    let items = directory.list(kind).iter().map(|listed| shape::item(listed.item.clone()));
    Ok(match kind {
        ItemKind::Tool => {
            let tools = items.map(|tool| shape::tool(tool, request.modern, request.declares_tasks));
            json!({ "tools": tools.chain([tools::wait_tool()]).collect::<Value>() })
        }
        ItemKind::Prompt => json!({ "prompts": items.collect::<Value>() }),
        ItemKind::Resource => json!({ "resources": items.collect::<Value>() }),
        ItemKind::Template => json!({ "resourceTemplates": items.collect::<Value>() }),
    })
}

/// Gives the servers that are just starting a moment to list their items.
pub(crate) async fn settled(session: &Session, kind: ItemKind) -> Arc<Directory> {
    let mut directories = session.directories.clone();
    loop {
        let directory = directories.borrow_and_update().clone();
        let until = directory.awaited.iter().filter(|awaited| awaited.kind == kind).map(|awaited| awaited.until).max();
        let Some(until) = until else { return directory };
        if !matches!(tokio::time::timeout_at(until, directories.changed()).await, Ok(Ok(()))) {
            return directory;
        }
    }
}

/// The tool or prompt that a request names. It waits for a starting server only if the name may be that server's.
pub(crate) async fn named(request: &Request, kind: ItemKind) -> Result<Listed, Value> {
    let name = request.params["name"].as_str().unwrap_or_default();
    let may_come = |directory: &Directory| {
        directory.awaited.iter().any(|awaited| awaited.kind == kind && name.starts_with(&server_part(&awaited.server)))
    };
    let mut directories = request.session.directories.clone();
    let directory =
        directories.wait_for(|directory| directory.find(kind, name).is_some() || !may_come(directory)).await;
    let found =
        |directory: &Directory| directory.find(kind, name).cloned().or_else(|| directory.behind_sign_in(kind, name));
    directory.ok().and_then(|directory| found(&directory)).ok_or_else(|| {
        let advice = "Its server may be stopped, or not offered in Midcall's Settings > Agents.";
        error(INVALID_PARAMS, format!("Midcall offers nothing named \"{name}\". {advice}"))
    })
}

pub(crate) async fn announce_to_2025(session: Arc<Session>) {
    announce(&session, |_| true, json!({})).await;
}

pub(crate) async fn listen(request: &Request) -> Reply {
    let flag = |list: &str| format!("{list}ListChanged");
    let is_wanted = |list: &str| request.params["notifications"][flag(list)] == true;
    let granted: Map<String, Value> =
        LISTS.iter().filter(|(list, _)| is_wanted(list)).map(|(list, _)| (flag(list), json!(true))).collect();
    let meta = json!({ "io.modelcontextprotocol/subscriptionId": request.id });
    request
        .session
        .notify("notifications/subscriptions/acknowledged", json!({ "notifications": granted, "_meta": meta }));
    announce(&request.session, is_wanted, json!({ "_meta": meta })).await;
    Ok(json!({ "_meta": meta }))
}

async fn announce(session: &Session, is_wanted: impl Fn(&str) -> bool, params: Value) {
    let mut directories = session.directories.clone();
    let mut before = directories.borrow_and_update().clone();
    while directories.changed().await.is_ok() {
        let now = directories.borrow_and_update().clone();
        for (list, kinds) in LISTS {
            if is_wanted(list) && kinds.iter().any(|kind| before.list(*kind) != now.list(*kind)) {
                session.notify(&format!("notifications/{list}/list_changed"), params.clone());
            }
        }
        before = now;
    }
}
