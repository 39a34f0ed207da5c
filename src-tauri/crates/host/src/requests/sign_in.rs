//! What the window and the command line can ask about signing in.

use crate::api::{SignInSetting, SignedOut};
use crate::auth::Account;
use crate::config::OAuth;
use crate::log_file::OrLog;
use crate::{ErrorCode, Host, HostError, Result};

impl Host {
    /// Puts up the sign-in question, and returns once the server is connected with the new tokens.
    pub(super) async fn sign_in(&self, name: &str) -> Result<()> {
        let server = self.servers.get(name)?;
        // The question stays up when the window that asked for it reloads.
        let signing_in = tokio::spawn(async move {
            let connected = server.connection().await;
            let Some(account) = server.account() else {
                return Err(connected.err().unwrap_or_else(|| HostError::new(ErrorCode::Config, Account::NOT_USED)));
            };
            server.sign_in(&account, None).await.map(drop)
        });
        signing_in
            .await
            .map_err(|error| HostError::new(ErrorCode::System, format!("Signing in broke off: {error}.")))?
    }

    pub(super) async fn set_sign_in(&self, name: String, setting: SignInSetting) -> Result<()> {
        self.servers.change_entry(name, move |entry| OAuth::set(entry, &setting)).await
    }

    /// Needs no connection. A running server is restarted, since its session was opened in the person's name.
    pub async fn sign_out(&self, name: &str) -> Result<SignedOut> {
        self.servers.entry_named(name)?;
        let outcome = self.sign_ins.sign_out(name).await?;
        let _ = self.servers.restart(name);
        Ok(outcome)
    }

    /// Lets a sign-in follow its entry through a rename.
    pub(super) async fn move_sign_in(&self, from: &str, to: &str) {
        if from != to
            && self.servers.get(from).is_err()
            && self
                .sign_ins
                .rename(from, to)
                .await
                .or_log(format!("The sign-in of {from} was not moved to its new name"))
                == Some(true)
        {
            let _ = self.servers.restart(to);
        }
    }
}
