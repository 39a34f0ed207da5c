//! Saves drafts. An entry in the file counts as approved, so a command gets there only past the user's approval.

use midcall_form::{looks_secret, visible};
use serde_json::{Map, Value, json};

use super::{Address, Command, ConfigFile, Entries, draft, entry_mut};
use crate::api::{Approval, ServerDraft};
use crate::text::digest;
use crate::{HostError, Result};

const LONGEST_NAME: usize = 100;

/// Saves all or nothing, and returns the commands that still need approval.
pub(crate) fn save(
    file: &ConfigFile,
    drafts: &[ServerDraft],
    replaces: Option<&str>,
    approved: &[String],
) -> Result<Vec<Approval>> {
    let rename = replaces.zip(drafts.first().map(|draft| draft.name.trim()));
    file.edit_renaming(rename, |entries| {
        let mut changed = entries.clone();
        let mut approvals = Vec::new();
        for (index, draft) in drafts.iter().enumerate() {
            let needed = put(&mut changed, draft, replaces.filter(|_| index == 0)).map_err(|mut error| {
                if drafts.len() > 1 {
                    error.message = format!("{}: {}", draft.name, error.message);
                }
                error
            })?;
            approvals.extend(needed);
        }
        if approvals.iter().any(|approval| !approved.contains(&approval.token)) {
            return Ok(approvals);
        }
        *entries = changed;
        Ok(Vec::new())
    })
}

fn put(entries: &mut Entries, draft: &ServerDraft, replaces: Option<&str>) -> Result<Option<Approval>> {
    let name = draft.name.trim();
    if replaces != Some(name) {
        check_new_name(entries, name)?;
    }
    let mut entry: Map<String, Value> = match replaces {
        Some(old_name) => entry_mut(entries, old_name)?.clone(),
        None => draft.other_keys.as_deref().and_then(|keys| serde_json::from_str(keys).ok()).unwrap_or_default(),
    };
    let before = replaces.and_then(|_| Address::parse(&entry).ok());
    let address = draft::apply(draft, &mut entry)?;
    if let Some(old_name) = replaces.filter(|old_name| *old_name != name) {
        entries.shift_remove(old_name);
    }
    entries.insert(name.to_owned(), Value::Object(entry));
    Ok(match &address {
        Address::Command(command) if before.as_ref() != Some(&address) => Some(approval(name, command)),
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

fn approval(server: &str, command: &Command) -> Approval {
    let shown = |text: &str| visible(text).into_owned();
    let env = command.env.iter().map(|(name, value)| {
        let masked = looks_secret(name) && !value.is_empty() && !value.starts_with("${");
        shown(&format!("{name}={}", if masked { "••••••••" } else { value }))
    });
    Approval {
        server: server.to_owned(),
        command: shown(&command.line()),
        cwd: command.cwd.as_deref().map(shown),
        env: env.collect(),
        token: digest(json!([command.program, command.args, command.env, command.cwd]).to_string()),
    }
}
