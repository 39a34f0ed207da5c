//! Stops servers for as long as their files are being replaced.

use std::sync::Arc;

use super::{Server, Servers};

pub(crate) struct Paused(Vec<Arc<Server>>);

impl Servers {
    /// Returns when their processes are gone.
    pub(crate) async fn pause(&self, names: &[String]) -> Paused {
        let servers: Vec<Arc<Server>> = names.iter().filter_map(|name| self.get(name).ok()).collect();
        let in_folders: Vec<Arc<Server>> = names.iter().flat_map(|name| self.in_folders(name)).collect();
        for server in servers.iter().chain(&in_folders) {
            server.end("The server's bundle is being updated.").await;
        }
        Paused(servers)
    }

    /// Starts those that a change of their entry has not started already.
    pub(crate) fn resume(self: &Arc<Self>, paused: Paused) {
        for server in paused.0 {
            if self.get(&server.name).is_ok_and(|current| Arc::ptr_eq(&current, &server)) {
                // It fails only if the server has just been removed.
                let _ = self.restart(&server.name);
            }
        }
    }
}

impl Server {
    /// Stops it, and returns when its process is gone.
    pub(crate) async fn end(&self, reason: &str) {
        self.stop.end(reason.to_owned());
        self.stopped.cancelled().await;
    }
}
