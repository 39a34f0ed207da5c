//! The one way in which a server gets into `mcp.json`: past its approval, and with its secrets moved to the keyring.

use std::sync::Arc;

use futures::future::join_all;
use midcall_form::visible;
use secrecy::SecretString;
use uuid::Uuid;

use super::Servers;
use crate::api::{Approval, NamedSecret, SavePreview, ServerDraft};
use crate::config::save::{Plan, Saving, uses};
use crate::config::stash::Stashed;
use crate::config::variables::{expand_home, has_variables, secret_key};
use crate::config::{Address, Entries};
use crate::{HostError, Result};

impl Servers {
    /// Saves all or nothing, and returns the commands that still need approval.
    pub(crate) async fn save(
        self: &Arc<Self>,
        drafts: Vec<ServerDraft>,
        replaces: Option<String>,
        approved: Vec<String>,
    ) -> Result<Vec<Approval>> {
        self.await_file().await;
        let saving = Saving { drafts, replaces, approved, seed: Uuid::new_v4().to_string() };
        let before = self.file.read()?;
        let Plan { preview, secrets, entries } = saving.plan(&before)?;
        if !preview.approvals.is_empty() {
            return Ok(self.name_missing_programs(preview.approvals, &entries).await);
        }
        // The secrets go first, as a server starts the moment that the file names it.
        let outcome = async {
            self.store_secrets(&secrets).await?;
            let replaced = self.set_named_secrets(&saving.drafts, &preview.named_secrets).await?;
            let unapproved = self.change_config(move |file| saving.write(file)).await;
            self.restart_users(&replaced, &before, &entries);
            unapproved
        };
        let outcome = outcome.await;
        if !outcome.as_ref().is_ok_and(Vec::is_empty) {
            secrets.iter().filter_map(|it| secret_key(&it.name).ok()).for_each(|key| self.secrets().discard(&key));
        }
        outcome
    }

    /// For drafts that name `secrets`, which are new. Those go again unless the drafts are saved.
    pub(crate) async fn save_with_secrets(
        self: &Arc<Self>,
        drafts: Vec<ServerDraft>,
        replaces: Option<String>,
        approved: Vec<String>,
        secrets: Vec<(String, String)>,
    ) -> Result<Vec<Approval>> {
        let keys = secrets.iter().map(|(name, _)| secret_key(name)).collect::<Result<Vec<_>>>()?;
        for (key, (_, value)) in keys.iter().zip(secrets) {
            // Without a keyring it is held in memory, and watchers are told.
            let _ = self.secrets().set(key, value.into()).await;
        }
        let outcome = self.save(drafts, replaces, approved).await;
        if !outcome.as_ref().is_ok_and(Vec::is_empty) {
            keys.iter().for_each(|key| self.secrets().discard(key));
        }
        outcome
    }

    /// Stores the value of `${secret:NAME}`. Succeeds only once it is in the keyring.
    pub(crate) async fn set_secret(&self, name: &str, value: SecretString) -> Result<()> {
        Ok(self.secrets().set(&secret_key(name)?, value).await?)
    }

    /// Nothing is saved, even if there is no command to approve.
    pub(crate) async fn preview(&self, drafts: Vec<ServerDraft>, replaces: Option<String>) -> Result<SavePreview> {
        let Plan { preview, entries, .. } = Saving { replaces, ..Saving::adding(drafts) }.plan(&self.file.read()?)?;
        Ok(SavePreview { approvals: self.name_missing_programs(preview.approvals, &entries).await, ..preview })
    }

    async fn name_missing_programs(&self, mut approvals: Vec<Approval>, entries: &Entries) -> Vec<Approval> {
        for approval in &mut approvals {
            if let Some(Address::Command(mut command)) = entries.get(&approval.server).and_then(Address::of)
                && !has_variables(&command.program)
            {
                command.program = expand_home(&command.program);
                command.cwd = command.cwd.as_deref().map(expand_home);
                let missing = self.connector.search.find(&command).await.err();
                approval.missing = missing.map(|cause| visible(&cause.to_string()).into_owned());
            }
        }
        approvals
    }

    /// Without a keyring a new value is held in memory, and watchers are told. One that is safe in the file stays there.
    async fn store_secrets(&self, secrets: &[Stashed]) -> Result<()> {
        let outcomes = join_all(secrets.iter().map(|secret| self.set_secret(&secret.name, secret.value.clone()))).await;
        for (secret, outcome) in secrets.iter().zip(outcomes) {
            if let (Some((field, row)), Err(error)) = (&secret.taken_from, outcome) {
                let advice = format!("{error} Or switch Secret off to leave \"{row}\" in mcp.json.");
                return Err(HostError::in_field(field, advice));
            }
        }
        Ok(())
    }

    /// Gives the names that got a new value.
    async fn set_named_secrets(&self, drafts: &[ServerDraft], named: &[NamedSecret]) -> Result<Vec<String>> {
        let mut replaced = Vec::new();
        for (name, value) in drafts.iter().flat_map(|draft| &draft.secret_values) {
            if !value.is_empty() && named.iter().any(|named| named.name == *name) {
                // Without a keyring it is held in memory, and watchers are told.
                let _ = self.secrets().set(&secret_key(name)?, value.as_str().into()).await;
                replaced.push(name.clone());
            }
        }
        Ok(replaced)
    }

    /// A server whose address has changed has restarted already.
    fn restart_users(self: &Arc<Self>, secrets: &[String], before: &Entries, after: &Entries) {
        for (server, entry) in after {
            if secrets.iter().any(|name| uses(entry, name))
                && before.get(server).and_then(Address::of) == Address::of(entry)
            {
                // It may have been removed since.
                let _ = self.restart(server);
            }
        }
    }
}
