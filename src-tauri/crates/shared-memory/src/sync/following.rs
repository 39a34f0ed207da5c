//! Syncs with the account that `mcp.json` names.

use futures::FutureExt;
use futures::future::BoxFuture;
use midcall_host::Result;
use midcall_host::shared_memory::{AccountChanges, AccountId, Api};

use super::{Connection, Connector};
use crate::link::{Connected, Link};

pub(crate) struct Following {
    link: Link,
    changes: AccountChanges,
}

impl Following {
    pub(crate) fn of(link: &Link) -> Self {
        Self { link: link.clone(), changes: link.changes() }
    }
}

impl Connector for Following {
    fn connect(&self) -> BoxFuture<'_, Result<Option<Connection>>> {
        let connection = |Connected { account, service }| {
            let store = match &account.api {
                Api::Open => "",
                Api::Redis { store } => store,
            };
            (AccountId::new(&account.url, store, &account.user), service)
        };
        async move { Ok(self.link.current().await?.map(connection)) }.boxed()
    }

    fn changed(&mut self) -> BoxFuture<'_, ()> {
        self.changes.changed().boxed()
    }
}
