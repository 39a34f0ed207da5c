//! Turns drafts into entries. An entry in the file counts as approved, so a command gets there only past the user's approval.

use midcall_form::visible;
use serde_json::{Map, Value, json};

use super::keeping::Keeping;
use super::stash::{Stash, Stashed, client_secret, label_of};
use super::variables::secret_names;
use super::{Address, Command, ConfigFile, Entries, SERVERS_KEY, draft, entry_mut, merge};
use crate::api::{Approval, NamedSecret, SavePreview, ServerDraft};
use crate::text::digest;
use crate::{HostError, Result};

const LONGEST_NAME: usize = 100;

pub(crate) fn uses(entry: &Value, secret: &str) -> bool {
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

pub(crate) struct Saving {
    pub(crate) drafts: Vec<ServerDraft>,
    pub(crate) replaces: Option<String>,
    pub(crate) approved: Vec<String>,
    pub(crate) seed: String,
}

pub(crate) struct Plan {
    pub(crate) entries: Entries,
    /// It has no approvals when every command is approved.
    pub(crate) preview: SavePreview,
    pub(crate) secrets: Vec<Stashed>,
}

impl Saving {
    pub(crate) fn adding(drafts: Vec<ServerDraft>) -> Self {
        Self { drafts, replaces: None, approved: Vec::new(), seed: String::new() }
    }

    pub(crate) fn plan(&self, entries: &Entries) -> Result<Plan> {
        let mut entries = entries.clone();
        let mut stash = Stash { seed: &self.seed, values: Vec::new() };
        let mut preview = SavePreview::default();
        for (index, draft) in self.drafts.iter().enumerate() {
            let replaces = if index == 0 { self.replaces.as_deref() } else { None };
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
    pub(crate) fn write(&self, file: &ConfigFile) -> Result<Vec<Approval>> {
        let rename = self.replaces.as_deref().zip(self.drafts.first().map(|draft| draft.name.trim()));
        file.edit_section(SERVERS_KEY, rename, |entries| {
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
        check_new_name(entries, name, "server")?;
    }
    let draft = &match replaces.and_then(|old_name| entries.get(old_name)) {
        Some(entry) => merge::onto(draft, entry, None)?,
        None => draft.clone(),
    };
    let mut entry: Map<String, Value> = match replaces {
        Some(old_name) => entry_mut(entries, old_name)?.clone(),
        None => draft.other_keys.as_deref().and_then(|keys| serde_json::from_str(keys).ok()).unwrap_or_default(),
    };
    let before = if replaces.is_some() { Address::parse(&entry).ok() } else { None };
    let secret_in_file = client_secret(&mut entry).filter(|_| replaces.is_some()).cloned();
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
    if client_secret(&mut entry).cloned() != secret_in_file {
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

/// `thing` is what the entries are, such as "server".
pub(crate) fn check_new_name(entries: &Entries, name: &str, thing: &str) -> Result<()> {
    let problem = if name.is_empty() {
        format!("Give the {thing} a name.")
    } else if name.chars().count() > LONGEST_NAME {
        format!("Use at most {LONGEST_NAME} characters.")
    } else if visible(name) != name {
        "The name has an invisible character. Type it again.".to_owned()
    } else if entries.contains_key(name) {
        format!("There is already a {thing} named \"{name}\".")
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
