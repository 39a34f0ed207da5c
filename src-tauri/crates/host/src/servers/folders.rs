//! A stdio entry that names no folder runs once more in each folder that an AI app uses it from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use super::{Server, Servers, supervisor};

/// The server for one entry and folder. A process that was started for that folder stops with its last lease.
pub(crate) struct Lease {
    pub(crate) server: Arc<Server>,
    /// The one that Midcall keeps running for the person.
    own: Arc<Server>,
}

impl Lease {
    pub(crate) fn of_own(own: &Arc<Server>) -> Arc<Self> {
        Arc::new(Self { server: own.clone(), own: own.clone() })
    }

    /// False once the entry has been restarted or changed.
    pub(crate) fn is_for(&self, own: &Arc<Server>) -> bool {
        Arc::ptr_eq(&self.own, own)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.server.folder().is_some() {
            self.server.stop.end("No AI app uses the server in this folder any more.".to_owned());
        }
    }
}

/// By entry and folder. A server stays here until its process is gone, so that its successor can wait for that.
pub(super) type InFolders = HashMap<(String, PathBuf), (Arc<Server>, Weak<Lease>)>;

impl Servers {
    pub(crate) fn lease(self: &Arc<Self>, own: &Arc<Server>, folder: &Path) -> Arc<Lease> {
        if !own.follows_folder() || own.callers_folder().is_some_and(|shared| shared == folder) {
            return Lease::of_own(own);
        }
        let mut state = self.state.lock();
        state.in_folders.retain(|_, (server, lease)| lease.strong_count() > 0 || !server.stopped.is_cancelled());
        let key = (own.name.clone(), folder.to_owned());
        let previous = state.in_folders.get(&key);
        if let Some(lease) = previous.and_then(|(_, lease)| lease.upgrade()).filter(|lease| lease.is_for(own)) {
            return lease;
        }
        if own.stop.reason().is_some() {
            // It was replaced a moment ago, and must not push aside what its successor has started.
            return Lease::of_own(own);
        }
        let previous = previous.map(|(server, _)| server.clone());
        let server = Arc::new(own.in_folder(folder));
        let lease = Arc::new(Lease { server: server.clone(), own: own.clone() });
        state.in_folders.insert(key, (server.clone(), Arc::downgrade(&lease)));
        self.supervisors.spawn(stop_with(own.clone(), server.clone()));
        self.supervisors.spawn(supervisor::run(self.clone(), server, previous, state.starter()));
        lease
    }

    /// The entry's servers in AI apps' folders, by folder.
    pub(crate) fn in_folders(&self, name: &str) -> Vec<Arc<Server>> {
        let state = self.state.lock();
        let servers = state.in_folders.values().map(|(server, _)| server);
        let mut running: Vec<_> =
            servers.filter(|server| server.name == name && server.stop.reason().is_none()).cloned().collect();
        running.sort_by(|a, b| a.folder().cmp(&b.folder()));
        running
    }
}

async fn stop_with(own: Arc<Server>, in_folder: Arc<Server>) {
    tokio::select! {
        reason = own.stop.wait() => in_folder.stop.end(reason),
        _ = in_folder.stop.wait() => {}
    }
}
