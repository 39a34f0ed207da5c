//! The last step: shows what would be saved, and once that is approved unpacks and saves it.

use std::path::PathBuf;
use std::sync::Arc;

use midcall_credentials::{HIDDEN, hidden, in_value};
use midcall_form::{Draft, FieldMessage, visible};
use serde_json::{Map, Value};

use super::archive::Bundle;
use super::launch::{Embedded, Launch};
use super::swap::Swap;
use super::{Installs, Plan, Recipe};
use crate::api::{Approval, InstallId, InstallStep, SavePreview, ServerDraft, SetAsideChoice, SetAsideId, Switches};
use crate::config::{Address, draft};
use crate::files::off_thread;
use crate::{ErrorCode, HostError, Result};

/// What was approved.
struct Saving {
    server: ServerDraft,
    /// The entry that it updates.
    old_entry: Option<Value>,
    /// Names and values.
    secrets: Vec<(String, String)>,
    approved: Vec<String>,
}

impl Installs {
    /// Without `approved` it changes nothing.
    pub(crate) async fn install(
        &self,
        id: InstallId,
        name: &str,
        answers: &Draft,
        switches: Switches,
        approved: Option<Vec<String>>,
    ) -> Result<InstallStep> {
        let (chosen, name) = (self.chosen(id)?, name.trim());
        let installed = chosen.recipe.installed(&self.profile, &self.servers.file.read()?);
        let installed = installed.into_iter().find(|installed| installed.server == name);
        let plan = Plan::new(&chosen.recipe, installed.as_ref())?;
        let answers = plan.form()?.answer(answers).map_err(HostError::in_fields)?;
        let launch = answered(&plan, &answers)?;
        let mut embedded = Embedded { seed: &chosen.seed, server: name, secrets: Vec::new() };
        let added = ServerDraft { switches, ..launch.draft(&mut embedded)? };
        let old_entry = installed.as_ref().and_then(|installed| installed.entry.clone());

        // An update may leave the command as it is, and is approved all the same, as if it were another server.
        let previewed = if old_entry.is_some() { chosen.seed.clone() } else { name.to_owned() };
        let SavePreview { mut approvals, values, .. } =
            self.servers.preview(vec![ServerDraft { name: previewed, ..added.clone() }], None).await?;
        let is_approved = |approval: &Approval| approved.iter().flatten().any(|token| *token == approval.token);
        match &launch {
            Launch::Remote { url, headers, .. } if approved.is_none() => {
                let show = |name: &str, value: &str| {
                    let undeclared = in_value(name, value).into_iter().filter(|it| !value[it.clone()].contains(HIDDEN));
                    visible(&hidden(value, undeclared)).into_owned()
                };
                let headers = headers.iter().map(|(name, value)| format!("{name}: {}", show(name, &value.masked())));
                return Ok(InstallStep::Confirm { url: show("", &url.masked()), headers: headers.collect(), values });
            }
            Launch::Command(command) if !approvals.iter().all(is_approved) => {
                for approval in &mut approvals {
                    name.clone_into(&mut approval.server);
                    // A bundle's own program is not there yet.
                    if !command.cwd.is_empty() && command.program.masked().starts_with(&command.cwd) {
                        approval.missing = None;
                    }
                }
                return Ok(InstallStep::Approve { approvals, values });
            }
            _ => {}
        }

        let server = match &old_entry {
            Some(entry) => {
                let old = draft::from_saved(name, entry)?;
                // Each value goes where the approval said, also one that stands in the file now.
                let switches = values.into_iter().map(|value| (value.key, value.secret)).collect();
                ServerDraft { address: added.address, switches, ..old }
            }
            None => added,
        };
        let saving = Saving { server, old_entry, secrets: embedded.secrets, approved: approved.unwrap_or_default() };
        match &chosen.recipe {
            Recipe::Bundle { bundle, .. } => self.save_bundle(bundle.clone(), plan.folder.clone(), saving).await?,
            Recipe::Listed(_) => self.save_entry(saving).await?,
        }
        self.close(id);
        Ok(InstallStep::Saved)
    }

    async fn save_bundle(&self, bundle: Arc<Bundle>, folder: PathBuf, saving: Saving) -> Result<()> {
        let (name, old_entry) = (saving.server.name.clone(), saving.old_entry.clone());
        let users = self.servers.file.read()?;
        let users = users.iter().filter(|(_, entry)| super::folders::is_named_in(&folder, entry));
        let users: Vec<String> = users.map(|(name, _)| name.clone()).collect();

        let (profile, file, unpacked) = (self.profile.clone(), self.servers.file.clone(), bundle.clone());
        let swap = off_thread(move || Swap::prepare(&profile, &file, &folder, &unpacked)).await?;
        // A server that still ran could write to the old folder after its data was taken.
        let paused = self.servers.pause(&users).await;
        let (file, server, expected) = (self.servers.file.clone(), name.clone(), old_entry.clone());
        let swapping = off_thread(move || {
            let entries = file.read()?;
            if entries.get(&server) != expected.as_ref() {
                return Err(changed_meanwhile());
            }
            swap.put_in_place(&bundle, &server, &entries).map(|()| swap)
        });
        let outcome = match swapping.await {
            Ok(swap) => {
                let saved = self.save_entry(saving).await;
                off_thread(move || saved.map(|()| swap.finish())).await
            }
            Err(error) => Err(error),
        };
        if let (Ok(()), Some(old_entry)) = (&outcome, old_entry) {
            self.carry_memory_over(name, &old_entry).await;
        }
        self.servers.resume(paused);
        outcome
    }

    async fn save_entry(&self, saving: Saving) -> Result<()> {
        let Saving { server, old_entry, secrets, approved } = saving;
        let replaces = old_entry.map(|_| server.name.clone());
        let unapproved = self.servers.save_with_secrets(vec![server], replaces, approved, secrets).await?;
        if unapproved.is_empty() { Ok(()) } else { Err(changed_meanwhile()) }
    }

    /// A changed command sets its answers aside, but this one is known to be the same server.
    async fn carry_memory_over(&self, server: String, old_entry: &Value) {
        let Some(address) = Address::of(old_entry) else { return };
        let id = SetAsideId { server, wrapped: false, folder: None, identity: address.digest() };
        let memory = self.memory.clone();
        // It fails when nothing was set aside. A database's trouble is shown by itself.
        let _ = off_thread(move || memory.decide_on_set_aside(&id, SetAsideChoice::CarryOver)).await;
    }
}

fn answered(plan: &Plan, answers: &Map<String, Value>) -> Result<Launch> {
    let (launch, inputs) = plan.launch(answers)?;
    let empty = |field: &String| FieldMessage { field: field.clone(), message: "Enter a value.".into() };
    let empty: Vec<FieldMessage> = inputs.left_empty().map(empty).collect();
    if empty.is_empty() { Ok(launch) } else { Err(HostError::in_fields(empty)) }
}

fn changed_meanwhile() -> HostError {
    HostError::new(ErrorCode::Gone, "The server's entry has just changed, so nothing was installed. Try again.")
}
