//! MCP Apps behind prefixed names. A page knows only its own server's names and addresses, and a client does not say
//! which page a request comes from.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use midcall_host::api::{ItemKind, Target};
use midcall_host::mcp_apps::{
    EXTENSION, PAGE_KEYS, SCHEME, is_called, is_visible_to_apps, is_visible_to_models, page_of,
};
use serde_json::{Map, Value, json};

use crate::directory::{Directory, Listed};
use crate::frames::{INTERNAL_ERROR, INVALID_PARAMS, Reply, error};
use crate::lists;
use crate::names::{Naming, WAIT_TOOL, page_prefix};
use crate::request::Request;
use crate::session::Links;

pub(crate) enum Called {
    /// No model is offered the name that was used.
    ByPage(Target),
    ByAnyone(Listed),
}

pub(crate) fn is_declared(capabilities: &Value) -> bool {
    capabilities["extensions"][EXTENSION].is_object()
}

/// A client without apps would give every tool to its model.
pub(crate) fn is_offered(request: &Request, listed: &Listed) -> bool {
    listed.target.kind != ItemKind::Tool || request.shows_apps || is_visible_to_models(&listed.item)
}

pub(crate) fn with_outside_page(mut item: Arc<Value>, naming: Naming, server: &str) -> Arc<Value> {
    if page_of(&item).is_none() {
        return item;
    }
    for key in PAGE_KEYS {
        if let Some(Value::String(uri)) = Arc::make_mut(&mut item).pointer_mut(key) {
            *uri = naming.page_address(server, uri);
        }
    }
    item
}

/// The tools that a page may call: those of the servers that have a page.
fn for_pages(directory: &Directory) -> impl Iterator<Item = &Listed> {
    let tools = directory.list(ItemKind::Tool);
    let with_page = tools.iter().filter(|tool| page_of(&tool.item).is_some());
    let servers: BTreeSet<_> = with_page.map(|tool| &tool.target.server).collect();
    tools.iter().filter(move |tool| servers.contains(&tool.target.server) && is_visible_to_apps(&tool.item))
}

/// Those tools once more, under their own names and hidden from models. Some clients forward only a listed name.
pub(crate) fn bare_tools(directory: &Directory) -> Vec<Listed> {
    let mut counts = HashMap::from([(WAIT_TOOL, 1)]);
    for tool in for_pages(directory) {
        *counts.entry(&tool.target.name).or_default() += 1;
    }
    let is_free = |name: &str| counts[name] == 1 && directory.find(ItemKind::Tool, name).is_none();
    let bare = |tool: &Listed| {
        let mut item = Value::clone(&tool.item);
        item["_meta"] = json!({ "ui": { "visibility": ["app"] } });
        Listed { outside: tool.target.name.clone(), item: Arc::new(item), ..tool.clone() }
    };
    for_pages(directory).filter(|tool| is_free(&tool.target.name)).map(bare).collect()
}

/// The tool that a `tools/call` names.
pub(crate) async fn called(request: &Request) -> Result<Called, Value> {
    let (offer, name) = (&request.session.offer, request.params["name"].as_str().unwrap_or_default());
    let may_be_bare = |directory: &Directory| {
        directory.find(ItemKind::Tool, name).is_none() && for_pages(directory).any(|tool| is_called(&tool.item, name))
    };
    if request.shows_apps && may_be_bare(&offer.current()) {
        // A server that is still starting may have the name too.
        let directory = offer.settled(|awaited| awaited.kind == ItemKind::Tool && !awaited.is_remembered).await;
        let owners = for_pages(&directory).filter(|tool| is_called(&tool.item, name));
        if let Some(target) = only_one(name, owners.map(|tool| tool.target.clone()).collect())? {
            return Ok(Called::ByPage(target));
        }
    }
    match lists::named(request, ItemKind::Tool).await? {
        tool if is_visible_to_models(&tool.item) => Ok(Called::ByAnyone(tool)),
        tool if request.shows_apps && is_visible_to_apps(&tool.item) => Ok(Called::ByPage(tool.target)),
        _ => {
            Err(error(INVALID_PARAMS, format!("\"{name}\" is not for models. Only its server's own app may call it.")))
        }
    }
}

/// Waits however long the person takes, because a page could not come back with a handle.
pub(crate) async fn call_for_page(request: &Request, target: Target, arguments: Map<String, Value>) -> Reply {
    let job = request.start(target, arguments);
    let _attached = request.attach(&job);
    job.wait_until(|state| state.ended.is_some()).await;
    job.outcome().unwrap_or_else(|| Err(error(INTERNAL_ERROR, "The call ended without a result.")))
}

/// The server behind a `ui://` address, which need not be listed. A page may use its server's own address.
pub(crate) fn route_page(directory: &Directory, links: &Links, uri: &str) -> Result<Option<Target>, Value> {
    if directory.naming == Naming::Own || !uri.starts_with(SCHEME) {
        return Ok(None);
    }
    let at = |server: &String, name: String| Target { server: server.clone(), kind: ItemKind::Resource, name };
    for server in &directory.servers {
        if let Some(rest) = uri.strip_prefix(&page_prefix(server)) {
            return Ok(Some(at(server, format!("{SCHEME}{rest}"))));
        }
    }
    if links.server_of(uri).is_some() {
        return Ok(None);
    }
    let has_it = |server: &&String| {
        let outside = directory.naming.page_address(server, uri);
        directory.find(ItemKind::Resource, &outside).is_some()
            || directory.list(ItemKind::Tool).iter().any(|tool| page_of(&tool.item) == Some(&outside))
    };
    only_one(uri, directory.servers.iter().filter(has_it).map(|server| at(server, uri.to_owned())).collect())
}

/// A client looks in `contents` for the address that it asked for.
pub(crate) fn address_as_asked(result: &mut Value, target: &Target, asked: &str) {
    let all = result.get_mut("contents").and_then(Value::as_array_mut).into_iter().flatten();
    for uri in all.filter_map(|contents| contents.get_mut("uri")) {
        if asked.starts_with(SCHEME) && *uri == target.name {
            *uri = json!(asked);
        }
    }
}

/// Midcall does not guess which of several servers is meant.
fn only_one(name: &str, mut owners: Vec<Target>) -> Result<Option<Target>, Value> {
    if owners.len() <= 1 {
        return Ok(owners.pop());
    }
    let servers = owners.iter().map(|owner| owner.server.as_str()).collect::<Vec<_>>().join(", ");
    let advice = "Connect each of them by itself, with `midcall gateway --server NAME`.";
    Err(error(INVALID_PARAMS, format!("Several servers have \"{name}\": {servers}. {advice}")))
}
