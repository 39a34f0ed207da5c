//! Signs Midcall in to a server with OAuth, and keeps its tokens fresh.
//!
//! Midcall finds the authorization server and registers with it itself, because rmcp's discovery turns down many real
//! providers and has no setting for them. oauth2 builds the authorization URL, and talks to the token endpoint.

mod account;
mod attempt;
mod callback;
mod client;
mod current;
mod discovery;
mod error;
mod flow;
mod http;
mod provider;
mod question;
mod retry;
mod store;
mod tokens;
mod wish;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio_util::task::TaskTracker;
use url::Url;

pub(crate) use self::account::Account;
pub(crate) use self::error::SignInError;
pub(crate) use self::retry::signed_in;
use self::store::Store;
use crate::api::SignedOut;
use crate::browser::Browser;
use crate::config::OAuth;
use crate::log_file::OrLog;
use crate::questions::Questions;
use crate::secrets::Secrets;
use crate::{ErrorCode, HostError, Profile, Result};

const LAST_REFRESHES: Duration = Duration::from_secs(20);

/// What all accounts share.
#[derive(Clone)]
pub(crate) struct SignIns {
    folder: PathBuf,
    secrets: Secrets,
    questions: Questions,
    browser: Browser,
    /// Work that would lose a token if it were dropped halfway.
    writes: TaskTracker,
}

impl SignIns {
    pub(crate) fn new(profile: &Profile, secrets: Secrets, questions: Questions, browser: Browser) -> Self {
        Self { folder: profile.data_dir().join("sign-ins"), secrets, questions, browser, writes: TaskTracker::new() }
    }

    pub(crate) fn account(&self, server: &str, url: Url, settings: OAuth) -> Arc<Account> {
        Account::new(self.clone(), server, url, settings)
    }

    /// Revokes the tokens where that is offered, and forgets them either way.
    pub(crate) async fn sign_out(&self, server: &str) -> Result<SignedOut> {
        let store = self.store(server);
        store.want_scopes(&[]);
        if !store.is_used() {
            return Ok(SignedOut::WasNotSignedIn);
        }
        let unchanged = |cause: SignInError| HostError::new(ErrorCode::System, format!("Not signed out. {cause}"));
        let lock = store.lock().await.map_err(unchanged)?;
        let record = store.read().await.map_err(unchanged)?.filter(|record| record.tokens.is_some());
        let undeleted = store.erase(&lock).await.err().map(|error| error.to_string());
        let Some(record) = record else { return Ok(SignedOut::WasNotSignedIn) };
        let unrevoked = tokens::revoke(&record).await.err();
        let unrevoked =
            unrevoked.map(|cause| format!("The tokens were not revoked, so they last until they expire. {cause}"));
        Ok(SignedOut::Forgotten { warning: unrevoked.or(undeleted) })
    }

    /// For a removed entry. A later one of that name starts signed out, even if the keyring is away now.
    pub(crate) async fn forget(&self, server: &str) {
        let store = self.store(server);
        store.forget_challenge();
        if self.sign_out(server).await.is_err()
            && let Ok(lock) = store.lock().await
        {
            store.erase(&lock).await.or_log(format!("The sign-in of the removed server {server} was not deleted"));
        }
    }

    /// Lets a sign-in follow its entry. False if it had none.
    pub(crate) async fn rename(&self, from: &str, to: &str) -> error::Result<bool> {
        let (from, to) = (self.store(from), self.store(to));
        if !from.is_used() {
            return Ok(false);
        }
        let old_lock = from.lock().await?;
        let Some(record) = from.read().await? else { return Ok(false) };
        from.erase(&old_lock).await?;
        drop(old_lock);
        to.write(&record, &to.lock().await?).await.map(|()| true)
    }

    /// A refresh token is often good for one use, so its successor has to reach the keyring before the process ends.
    pub(crate) async fn finish_writes(&self) {
        self.writes.close();
        let _ = tokio::time::timeout(LAST_REFRESHES, self.writes.wait()).await;
    }

    fn store(&self, server: &str) -> Store {
        Store::new(&self.folder, server, self.secrets.clone())
    }
}
