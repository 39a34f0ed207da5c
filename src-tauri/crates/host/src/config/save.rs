//! Saves drafts. An entry in the file counts as approved, so a command gets there only past the user's approval.

use futures::future::join_all;
use midcall_credentials::is_secret_name;
use midcall_form::visible;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use super::stash::{Stash, Stashed, is_marked};
use super::variables::{expand_home, has_variables};
use super::{Address, Command, ConfigFile, Entries, draft, entry_mut, guess, merge};
use crate::api::{Approval, ServerDraft};
use crate::text::digest;
use crate::{Host, HostError, Result};

const LONGEST_NAME: usize = 100;

impl Host {
    /// Saves all or nothing, and returns the commands that still need approval.
    pub(crate) async fn save_servers(
        &self,
        drafts: Vec<ServerDraft>,
        replaces: Option<String>,
        approved: Vec<String>,
    ) -> Result<Vec<Approval>> {
        self.servers.await_file().await;
        let saving = Saving { drafts, replaces, approved, seed: Uuid::new_v4().to_string() };
        let Plan { approvals, secrets, entries } = saving.plan(&self.servers.file.read()?)?;
        if !approvals.is_empty() {
            return Ok(self.name_missing_programs(approvals, &entries).await);
        }
        // The secrets go first, as a server starts the moment that the file names it.
        let outcome = match self.store_secrets(&secrets).await {
            Ok(()) => self.change_config(move |file| saving.write(file)).await,
            Err(error) => Err(error),
        };
        if !outcome.as_ref().is_ok_and(Vec::is_empty) {
            secrets.iter().for_each(|secret| self.secrets.discard(&secret.key));
        }
        outcome
    }

    /// The commands that adding `drafts` needs approved. Nothing is saved, even if there is none.
    pub(crate) async fn preview_servers(&self, drafts: Vec<ServerDraft>) -> Result<Vec<Approval>> {
        let Plan { approvals, entries, .. } = Saving::adding(drafts).plan(&self.servers.file.read()?)?;
        Ok(self.name_missing_programs(approvals, &entries).await)
    }

    async fn name_missing_programs(&self, mut approvals: Vec<Approval>, entries: &Entries) -> Vec<Approval> {
        for approval in &mut approvals {
            let address = entries.get(&approval.server).and_then(Value::as_object).map(Address::parse);
            if let Some(Ok(Address::Command(mut command))) = address
                && !has_variables(&command.program)
            {
                command.program = expand_home(&command.program);
                command.cwd = command.cwd.as_deref().map(expand_home);
                let missing = self.servers.connector.search.find(&command).await.err();
                approval.missing = missing.map(|cause| visible(&cause).into_owned());
            }
        }
        approvals
    }

    /// Without a keyring a new value is held in memory, and watchers are told. One that is safe in the file stays there.
    async fn store_secrets(&self, secrets: &[Stashed]) -> Result<()> {
        let outcomes = join_all(secrets.iter().map(|secret| self.secrets.set(&secret.key, secret.value.clone()))).await;
        for (secret, outcome) in secrets.iter().zip(outcomes) {
            if let (Some((field, row)), Err(error)) = (&secret.taken_from, outcome) {
                let advice = format!("{error} Or switch Secret off to leave \"{row}\" in mcp.json.");
                return Err(HostError::in_field(field, advice));
            }
        }
        Ok(())
    }
}

/// Refuses a draft that could not be saved even in an empty file.
pub(crate) fn check(draft: ServerDraft) -> Result<()> {
    Saving::adding(vec![draft]).plan(&Entries::new()).map(drop)
}

struct Saving {
    drafts: Vec<ServerDraft>,
    replaces: Option<String>,
    approved: Vec<String>,
    seed: String,
}

struct Plan {
    entries: Entries,
    /// Empty when every command is approved.
    approvals: Vec<Approval>,
    secrets: Vec<Stashed>,
}

impl Saving {
    fn adding(drafts: Vec<ServerDraft>) -> Self {
        Self { drafts, replaces: None, approved: Vec::new(), seed: String::new() }
    }

    fn plan(&self, entries: &Entries) -> Result<Plan> {
        let mut entries = entries.clone();
        let mut stash = Stash { seed: &self.seed, values: Vec::new() };
        let mut approvals = Vec::new();
        for (index, draft) in self.drafts.iter().enumerate() {
            let replaces = self.replaces.as_deref().filter(|_| index == 0);
            let needed = put(&mut entries, draft, replaces, &mut stash).map_err(|mut error| {
                if self.drafts.len() > 1 {
                    error.message = format!("{}: {}", draft.name, error.message);
                }
                error
            })?;
            approvals.extend(needed);
        }
        if approvals.iter().all(|approval| self.approved.contains(&approval.token)) {
            approvals.clear();
        }
        Ok(Plan { entries, approvals, secrets: stash.values })
    }

    /// Plans again, since the file may have changed while the keyring was busy.
    fn write(&self, file: &ConfigFile) -> Result<Vec<Approval>> {
        let rename = self.replaces.as_deref().zip(self.drafts.first().map(|draft| draft.name.trim()));
        file.edit_renaming(rename, |entries| {
            let plan = self.plan(entries)?;
            if plan.approvals.is_empty() {
                *entries = plan.entries;
            }
            Ok(plan.approvals)
        })
    }
}

fn put(
    entries: &mut Entries,
    draft: &ServerDraft,
    replaces: Option<&str>,
    stash: &mut Stash,
) -> Result<Option<Approval>> {
    let name = draft.name.trim();
    if replaces != Some(name) {
        check_new_name(entries, name)?;
    }
    let draft = &match replaces.and_then(|old_name| entries.get(old_name)) {
        Some(entry) => merge::onto(draft, entry, None)?,
        None => draft.clone(),
    };
    let mut entry: Map<String, Value> = match replaces {
        Some(old_name) => entry_mut(entries, old_name)?.clone(),
        None => draft.other_keys.as_deref().and_then(|keys| serde_json::from_str(keys).ok()).unwrap_or_default(),
    };
    let before = replaces.and_then(|_| Address::parse(&entry).ok());
    let address = draft::apply(draft, &mut entry)?;
    stash.take_rows(name, &draft.address, before.as_ref(), &mut entry)?;
    if replaces.is_none() {
        stash.take_client_secret(name, &mut entry)?;
    }
    if let Some(old_name) = replaces.filter(|old_name| *old_name != name) {
        entries.shift_remove(old_name);
    }
    entries.insert(name.to_owned(), Value::Object(entry));
    Ok(match &address {
        Address::Command(command) if before.as_ref() != Some(&address) => Some(approval(draft, command)),
        _ => None,
    })
}

fn check_new_name(entries: &Entries, name: &str) -> Result<()> {
    let problem = if name.is_empty() {
        "Give the server a name.".to_owned()
    } else if name.chars().count() > LONGEST_NAME {
        format!("Use at most {LONGEST_NAME} characters.")
    } else if visible(name) != name {
        "The name has an invisible character. Type it again.".to_owned()
    } else if entries.contains_key(name) {
        format!("There is already a server named \"{name}\".")
    } else {
        return Ok(());
    };
    Err(HostError::in_field("name", problem))
}

fn approval(draft: &ServerDraft, command: &Command) -> Approval {
    let shown = |text: &str| visible(text).into_owned();
    let env = command.env.iter().map(|(name, value)| {
        let is_secret = is_secret_name(name) || is_marked(&draft.address, name, value);
        let is_masked = is_secret && !value.is_empty() && !(value.starts_with("${") && has_variables(value));
        shown(&format!("{name}={}", if is_masked { guess::masked(value) } else { value.clone() }))
    });
    Approval {
        server: draft.name.trim().to_owned(),
        command: shown(&command.line()),
        cwd: command.cwd.as_deref().map(shown),
        env: env.collect(),
        missing: None,
        token: digest(json!([command.program, command.args, command.env, command.cwd]).to_string()),
    }
}
