//! Remembered answers that follow the person to another computer, and what their other agents know.

mod link;
pub mod service;

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use midcall_host::shared_memory::{SharedMemory, SharedMemoryService};
use midcall_host::{ErrorCode, HostError, Result};

pub use crate::link::{Connected, Link};
use crate::service::{Account, Recollection};

struct Plugged {
    link: Link,
}

/// For `Host::add_shared_memory`. It does nothing until `mcp.json` has an account.
pub fn for_window(host: SharedMemory) -> Arc<dyn SharedMemoryService> {
    Arc::new(Plugged { link: Link::new(host) })
}

/// Only searches, for the chat.
pub fn for_terminal(host: SharedMemory) -> Arc<dyn SharedMemoryService> {
    Arc::new(Plugged { link: Link::new(host) })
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
        async {}.boxed()
    }
}
