//! What Settings shows about the gateway.

use std::sync::Arc;

use super::Clients;
use crate::api::{FolderServer, GatewayEntry, GatewaySettings, ItemKind, OfferedServer};
use crate::review::Reviews;
use crate::servers::Server;

impl Clients {
    pub(crate) fn settings(&self, entry: GatewayEntry) -> GatewaySettings {
        let describe = |own: &Arc<Server>| describe(own, &self.servers.in_folders(own.name()));
        let servers = self.servers.all().iter().map(describe).collect();
        GatewaySettings { entry, problem: self.state.lock().problem.clone(), servers }
    }
}

fn describe(own: &Arc<Server>, in_folders: &[Arc<Server>]) -> OfferedServer {
    let reviews = Reviews::of(&own.raw_entry());
    // A server that needs a project may not start in Midcall's own folder.
    let listed = [own].into_iter().chain(in_folders).find_map(|server| server.listed(ItemKind::Tool));
    let listed = listed.unwrap_or_default();
    let tools = listed.iter().filter_map(|tool| Some(tool.review(reviews.as_ref().ok()?)));
    let folders = in_folders.iter().filter_map(|server| {
        Some(FolderServer { folder: server.folder()?.display().to_string(), state: server.view().state })
    });
    OfferedServer {
        name: own.name().to_owned(),
        offered: own.is_offered(),
        folders: folders.collect(),
        tools: tools.collect(),
        problem: reviews.err().map(|error| error.to_string()),
    }
}
