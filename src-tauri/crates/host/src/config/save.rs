//! Saves drafts. An entry in the file counts as approved, so a command gets there only past the user's approval.

use futures::future::join_all;
use midcall_form::visible;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use super::keeping::{Keeping, secret_names};
use super::stash::{Stash, Stashed, label_of};
use super::variables::{expand_home, has_variables, secret_key};
use super::{Address, Command, ConfigFile, Entries, draft, entry_mut, merge};
use crate::api::{Approval, NamedSecret, SavePreview, ServerDraft};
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
        let before = self.servers.file.read()?;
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
            secrets.iter().filter_map(|it| secret_key(&it.name).ok()).for_each(|key| self.secrets.discard(&key));
        }
        outcome
    }

    /// Nothing is saved, even if there is no command to approve.
    pub(crate) async fn preview_servers(
        &self,
        drafts: Vec<ServerDraft>,
        replaces: Option<String>,
    ) -> Result<SavePreview> {
        let Plan { preview, entries, .. } =
            Saving { replaces, ..Saving::adding(drafts) }.plan(&self.servers.file.read()?)?;
        Ok(SavePreview { approvals: self.name_missing_programs(preview.approvals, &entries).await, ..preview })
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
                let _ = self.secrets.set(&secret_key(name)?, value.as_str().into()).await;
                replaced.push(name.clone());
            }
        }
        Ok(replaced)
    }

    /// A server whose address has changed has restarted already.
    fn restart_users(&self, secrets: &[String], before: &Entries, after: &Entries) {
        let address = |entry: Option<&Value>| Address::parse(entry?.as_object()?).ok();
        for (server, entry) in after {
            if secrets.iter().any(|name| uses(entry, name)) && address(before.get(server)) == address(Some(entry)) {
                // It may have been removed since.
                let _ = self.servers.restart(server);
            }
        }
    }
}

fn uses(entry: &Value, secret: &str) -> bool {
    match entry {
        Value::String(text) => secret_names(text).any(|name| name == secret),
        Value::Array(items) => items.iter().any(|item| uses(item, secret)),
        Value::Object(members) => members.values().any(|member| uses(member, secret)),
        _ => false,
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
    /// It has no approvals when every command is approved.
    preview: SavePreview,
    secrets: Vec<Stashed>,
}

impl Saving {
    fn adding(drafts: Vec<ServerDraft>) -> Self {
        Self { drafts, replaces: None, approved: Vec::new(), seed: String::new() }
    }

    fn plan(&self, entries: &Entries) -> Result<Plan> {
        let mut entries = entries.clone();
        let mut stash = Stash { seed: &self.seed, values: Vec::new() };
        let mut preview = SavePreview::default();
        for (index, draft) in self.drafts.iter().enumerate() {
            let replaces = self.replaces.as_deref().filter(|_| index == 0);
            put(&mut entries, draft, replaces, &mut stash, &mut preview).map_err(|mut error| {
                if self.drafts.len() > 1 {
                    error.message = format!("{}: {}", draft.name, error.message);
                }
                error
            })?;
        }
        if preview.approvals.iter().all(|approval| self.approved.contains(&approval.token)) {
            preview.approvals.clear();
        }
        Ok(Plan { entries, preview, secrets: stash.values })
    }

    /// Plans again, since the file may have changed while the keyring was busy.
    fn write(&self, file: &ConfigFile) -> Result<Vec<Approval>> {
        let rename = self.replaces.as_deref().zip(self.drafts.first().map(|draft| draft.name.trim()));
        file.edit_renaming(rename, |entries| {
            let plan = self.plan(entries)?;
            if plan.preview.approvals.is_empty() {
                *entries = plan.entries;
            }
            Ok(plan.preview.approvals)
        })
    }
}

fn put(
    entries: &mut Entries,
    draft: &ServerDraft,
    replaces: Option<&str>,
    stash: &mut Stash,
    preview: &mut SavePreview,
) -> Result<()> {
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
    let keeping = Keeping::new(draft, &address, before.as_ref())?;
    if let Some(old_name) = replaces.filter(|old_name| *old_name != name) {
        entries.shift_remove(old_name);
    }
    preview.values.extend(keeping.values());
    preview.named_secrets.extend(named_secrets(name, &keeping, &entry, entries));
    if let (Address::Command(command), Address::Command(shown)) = (&address, keeping.shown())
        && before.as_ref() != Some(&address)
    {
        preview.approvals.push(approval(name, command, &shown));
    }
    stash.take_secrets(name, &keeping, &mut entry);
    if replaces.is_none() {
        stash.take_client_secret(name, &mut entry);
    }
    entries.insert(name.to_owned(), Value::Object(entry));
    Ok(())
}

fn named_secrets(server: &str, keeping: &Keeping<'_>, entry: &Map<String, Value>, all: &Entries) -> Vec<NamedSecret> {
    let oauth = entry.get("oauth").and_then(Value::as_object).into_iter().flat_map(Map::values);
    let mut names = keeping.named_secrets();
    names.extend(oauth.filter_map(Value::as_str).flat_map(secret_names));
    names.sort_unstable();
    names.dedup();
    let describe = |name: &str| {
        let others = all.iter().filter(|(other, entry)| *other != server && uses(entry, name));
        NamedSecret {
            server: server.to_owned(),
            name: name.to_owned(),
            label: label_of(name).to_owned(),
            also_used_by: others.map(|(other, _)| other.clone()).collect(),
        }
    };
    names.into_iter().map(describe).collect()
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

/// `masked` is `command` without what goes to the keyring.
fn approval(server: &str, command: &Command, masked: &Command) -> Approval {
    let shown = |text: &str| visible(text).into_owned();
    Approval {
        server: server.to_owned(),
        command: shown(&masked.line()),
        cwd: masked.cwd.as_deref().map(shown),
        env: masked.env.iter().map(|(name, value)| shown(&format!("{name}={value}"))).collect(),
        missing: None,
        token: digest(json!([command.program, command.args, command.env, command.cwd]).to_string()),
    }
}
