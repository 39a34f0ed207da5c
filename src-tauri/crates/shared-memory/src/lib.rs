//! Remembered answers that follow the person to another computer, and what their other agents know.

mod link;
pub mod service;
pub mod sync;

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use midcall_host::shared_memory::{SharedMemory, SharedMemoryService};
use midcall_host::{ErrorCode, HostError, Result};
use tokio::task::AbortHandle;

pub use crate::link::{Connected, Link};
use crate::service::{Account, Recollection};
use crate::sync::Following;

struct Plugged {
    link: Link,
    syncing: Option<AbortHandle>,
}

/// For `Host::add_shared_memory`. It does nothing until `mcp.json` has an account.
pub fn for_window(host: SharedMemory) -> Arc<dyn SharedMemoryService> {
    let (answers, link) = (host.answers(), Link::new(host));
    let syncing = tokio::spawn(sync::run(answers, Following::of(&link))).abort_handle();
    Arc::new(Plugged { link, syncing: Some(syncing) })
}

/// Only searches, for the chat.
pub fn for_terminal(host: SharedMemory) -> Arc<dyn SharedMemoryService> {
    Arc::new(Plugged { link: Link::new(host), syncing: None })
}

impl SharedMemoryService for Plugged {
    /// A search needs the key, the store and the embedding model, as a write does.
    fn test(&self, account: Account) -> BoxFuture<'_, Result<()>> {
        async move { Ok(service::connect(account)?.search("A test of the connection", 1).await.map(drop)?) }.boxed()
    }

    fn search<'a>(&'a self, text: &'a str, limit: usize) -> BoxFuture<'a, Result<Vec<Recollection>>> {
        async move {
            let off = || HostError::new(ErrorCode::Gone, "Shared memory is not connected.");
            let connected = self.link.current().await?.ok_or_else(off)?;
            Ok(connected.service.search(text, limit).await?)
        }
        .boxed()
    }

    fn shutdown(&self) -> BoxFuture<'_, ()> {
        // What has not arrived is in the outbox, so quitting waits for nothing.
        self.syncing.iter().for_each(AbortHandle::abort);
        async {}.boxed()
    }
}
