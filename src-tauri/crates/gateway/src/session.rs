//! What the gateway knows of one client, from when it has said who it is.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

use crate::Options;
use crate::directory::Directory;
use crate::offer::Offer;
use crate::outbox::Outbox;

const REMEMBERED_LINKS: usize = 1000;

pub(crate) struct Session {
    pub(crate) offer: Offer,
    pub(crate) options: Options,
    pub(crate) outbox: Outbox,
    pub(crate) links: Links,
    /// The client checks a result against the schema that it last listed.
    pub(crate) tools_told: Mutex<Arc<Directory>>,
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

    pub(crate) fn server_of(&self, uri: &str) -> Option<String> {
        self.0.lock().iter().find(|(linked, _)| linked == uri).map(|(_, server)| server.clone())
    }
}
