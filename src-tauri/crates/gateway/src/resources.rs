//! Finds the server behind a URI. Unlike a tool's name, a URI does not say.

use std::collections::VecDeque;

use midcall_host::api::{ItemKind, Target};
use parking_lot::Mutex;
use serde_json::{Map, Value};

use crate::directory::Directory;
use crate::frames::{INVALID_PARAMS, Reply, error};
use crate::job::Job;
use crate::names::{Naming, in_uri};
use crate::session::Request;

const REMEMBERED_LINKS: usize = 1000;

/// Put before a URI that an earlier server also lists.
pub(crate) fn prefix(server: &str) -> String {
    format!("midcall:///{}/", in_uri(server))
}

/// The resources that this client's results have linked to, each with its server.
#[derive(Default)]
pub(crate) struct Links(Mutex<VecDeque<(String, String)>>);

impl Links {
    pub(crate) fn note(&self, server: &str, result: &Value) {
        let blocks = result["content"].as_array().into_iter().flatten();
        let uris = blocks.filter_map(|block| block["uri"].as_str().or(block["resource"]["uri"].as_str()));
        let mut links = self.0.lock();
        uris.for_each(|uri| links.push_front((uri.to_owned(), server.to_owned())));
        links.truncate(REMEMBERED_LINKS);
    }

    fn server_of(&self, uri: &str) -> Option<String> {
        self.0.lock().iter().find(|(linked, _)| linked == uri).map(|(_, server)| server.clone())
    }
}

pub(crate) async fn read(request: &Request) -> Reply {
    let uri = request.params["uri"].as_str().unwrap_or_default();
    let (offer, links) = (&request.session.offer, &request.session.links);
    let mut target = route(&offer.current(), links, uri);
    if target.is_none() {
        offer.clear_doubts(ItemKind::Resource).await;
        target = route(&*offer.settled(|awaited| awaited.kind == ItemKind::Template).await, links, uri);
    }
    let target =
        target.ok_or_else(|| error(INVALID_PARAMS, format!("No server that Midcall offers has \"{uri}\".")))?;
    Job::start(request, target, Map::new()).reply(request).await
}

fn route(directory: &Directory, links: &Links, uri: &str) -> Option<Target> {
    let at =
        |server: &str, uri: &str| Target { server: server.to_owned(), kind: ItemKind::Resource, name: uri.to_owned() };
    if directory.naming == Naming::Own {
        return Some(at(directory.servers.first()?, uri));
    }
    let prefixed = directory.servers.iter().find_map(|server| Some(at(server, uri.strip_prefix(&prefix(server))?)));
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
