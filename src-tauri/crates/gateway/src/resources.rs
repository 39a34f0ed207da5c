//! Finds the server behind a URI. Unlike a tool's name, a URI does not say.

use midcall_host::api::{ItemKind, Target};
use serde_json::{Map, Value};

use crate::apps;
use crate::directory::Directory;
use crate::frames::{INVALID_PARAMS, Reply, error};
use crate::names::{Naming, uri_prefix};
use crate::request::Request;
use crate::session::Links;

pub(crate) async fn read(request: &Request) -> Reply {
    let uri = request.params["uri"].as_str().unwrap_or_default();
    let (offer, links) = (&request.session.offer, &request.session.links);
    let find = |directory: &Directory| {
        let page = apps::route_page(directory, links, uri)?;
        Ok::<_, Value>(page.or_else(|| route(directory, links, uri)))
    };
    let mut target = find(&offer.current())?;
    if target.is_none() {
        offer.clear_doubts(ItemKind::Resource, |_| true).await;
        target = find(&*offer.settled(|awaited| awaited.kind == ItemKind::Template).await)?;
    }
    let target =
        target.ok_or_else(|| error(INVALID_PARAMS, format!("No server that Midcall offers has \"{uri}\".")))?;
    let mut result = request.see_through(target.clone(), Map::new()).await?;
    apps::address_as_asked(&mut result, &target, uri);
    Ok(result)
}

fn route(directory: &Directory, links: &Links, uri: &str) -> Option<Target> {
    let at =
        |server: &str, uri: &str| Target { server: server.to_owned(), kind: ItemKind::Resource, name: uri.to_owned() };
    if directory.naming == Naming::Own {
        return Some(at(directory.servers.first()?, uri));
    }
    let prefixed = directory.servers.iter().find_map(|server| Some(at(server, uri.strip_prefix(&uri_prefix(server))?)));
    let linked = || links.server_of(uri).map(|server| at(&server, uri));
    let listed = || directory.find(ItemKind::Resource, uri).map(|listed| listed.target.clone());
    let by_template = || {
        let templates = directory.list(ItemKind::Template).iter().rev().map(|listed| &listed.target);
        let starts = templates.filter_map(|template| Some((template, template.name.split('{').next()?)));
        let best = starts.filter(|(_, start)| uri.starts_with(start)).max_by_key(|(_, start)| start.len());
        best.map(|(template, _)| at(&template.server, uri))
    };
    prefixed.or_else(linked).or_else(listed).or_else(by_template)
}
