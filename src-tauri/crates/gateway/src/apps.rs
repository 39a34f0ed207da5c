//! MCP Apps behind prefixed names. A page knows only its own server's names and addresses, and a client does not say
//! which page a request comes from.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use midcall_host::api::{ItemKind, Target};
use midcall_host::mcp_apps::{EXTENSION, SCHEME, is_visible_to_apps, is_visible_to_models, page_of};
use serde_json::{Value, json};

use crate::directory::{Directory, Listed};
use crate::frames::{INVALID_PARAMS, error};
use crate::names::{Naming, WAIT_TOOL, page_prefix};
use crate::request::Request;
use crate::session::Links;

pub(crate) fn is_declared(capabilities: &Value) -> bool {
    capabilities["extensions"][EXTENSION].is_object()
}

/// A client without apps would give every tool to its model.
pub(crate) fn is_offered(request: &Request, listed: &Listed) -> bool {
    listed.target.kind != ItemKind::Tool || request.shows_apps || is_visible_to_models(&listed.item)
}

/// The tools that a page may call: those of the servers that have a page.
pub(crate) fn for_pages(directory: &Directory) -> impl Iterator<Item = &Listed> {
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
pub(crate) fn only_one(name: &str, mut owners: Vec<Target>) -> Result<Option<Target>, Value> {
    if owners.len() <= 1 {
        return Ok(owners.pop());
    }
    let servers = owners.iter().map(|owner| owner.server.as_str()).collect::<Vec<_>>().join(", ");
    let advice = "Connect each of them by itself, with `midcall gateway --server NAME`.";
    Err(error(INVALID_PARAMS, format!("Several servers have \"{name}\": {servers}. {advice}")))
}
