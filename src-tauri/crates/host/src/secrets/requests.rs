//! What the window and the command line do with the keyring.

use std::sync::Arc;

use secrecy::SecretString;

use crate::api::ServerState;
use crate::config::variables::secret_key;
use crate::servers::Servers;
use crate::{Host, Result};

impl Host {
    /// Stores the value of `${secret:NAME}`. Succeeds only once it is in the keyring.
    pub async fn set_secret(&self, name: &str, value: SecretString) -> Result<()> {
        Ok(self.secrets.set(&secret_key(name)?, value).await?)
    }

    pub(crate) async fn has_secret(&self, name: &str) -> Result<bool> {
        Ok(self.secrets.get(&secret_key(name)?).await?.is_some())
    }

    /// Refuses a name that `${secret:NAME}` cannot hold.
    pub fn check_secret_name(name: &str) -> Result<()> {
        secret_key(name).map(drop)
    }

    pub(crate) async fn retry_keyring(&self) -> Result<()> {
        Ok(self.secrets.retry().await?)
    }

    pub(crate) fn restart_servers_when_keyring_recovers(&self) {
        let (secrets, servers) = (self.secrets.clone(), Arc::downgrade(&self.servers));
        tokio::spawn(async move {
            loop {
                secrets.recovered().await;
                let Some(servers) = servers.upgrade() else { break };
                restart_failed(&servers);
            }
        });
    }
}

fn restart_failed(servers: &Arc<Servers>) {
    let (_, views, _) = servers.snapshot();
    for server in views.iter().filter(|server| matches!(server.state, ServerState::Failed { .. })) {
        // It may have been removed since.
        let _ = servers.restart(&server.name);
    }
}
