//! Asks for the inputs of the picked servers, and saves them.

use std::sync::Arc;

use midcall_form::{Draft, Form, FormModel};
use serde_json::{Map, Value, json};

use super::entry::{Found, Secret};
use super::{Batch, Imports, out_of_date};
use crate::api::{Approval, ImportId, SavePreview, ServerDraft, Switches};
use crate::config::Entries;
use crate::config::variables::secret_key;
use crate::secrets::Secrets;
use crate::{ErrorCode, HostError, Result};

/// The servers to import from one reading.
pub struct Choice {
    pub id: ImportId,
    pub picked: Vec<usize>,
    /// The form of their inputs, filled in. Without it, defaults and variables stand in.
    pub draft: Option<Draft>,
    pub switches: Switches,
}

impl Choice {
    pub fn new(id: ImportId, picked: Vec<usize>) -> Self {
        Self { id, picked, draft: None, switches: Switches::new() }
    }
}

impl Batch {
    fn pick(&self, picked: &[usize]) -> Result<Vec<&Found>> {
        picked.iter().map(|key| self.found.get(*key).ok_or_else(out_of_date)).collect()
    }
}

/// Servers of one file share an input by its id. Two files that use one id for two things are asked apart.
fn field_name(input: &midcall_import::Input) -> String {
    format!("{}: {}", input.id, input.title)
}

fn form_of(found: &[&Found]) -> Form {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for input in found.iter().flat_map(|found| &found.server.inputs).filter(|input| input.known.is_none()) {
        let name = field_name(input);
        let users = found.iter().filter(|found| found.server.inputs.iter().any(|other| field_name(other) == name));
        let mut description =
            format!("For {}.", users.map(|found| found.server.name.as_str()).collect::<Vec<_>>().join(", "));
        let mut schema = json!({ "type": "string", "title": input.title });
        if input.fallback.as_ref().is_some_and(|fallback| fallback.starts_with("${env:")) {
            description += &format!(" Left empty, it comes from the environment variable {}.", input.id);
        } else if !properties.contains_key(&name) {
            required.push(name.clone());
        }
        schema["description"] = json!(description);
        if input.secret {
            schema["format"] = json!("password");
        } else if !input.options.is_empty() {
            schema["enum"] = json!(input.options);
        }
        if let Some(default) = &input.default {
            schema["default"] = json!(default);
        }
        properties.insert(name, schema);
    }
    Form::for_arguments(
        &json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false }),
    )
}

fn answers_for(found: &Found, content: &Map<String, Value>) -> Map<String, Value> {
    let inputs = found.server.inputs.iter();
    inputs.filter_map(|input| Some((input.id.clone(), content.get(&field_name(input))?.clone()))).collect()
}

fn content_of(found: &[&Found], draft: Option<&Draft>) -> Result<Map<String, Value>> {
    draft.map_or_else(|| Ok(Map::new()), |draft| form_of(found).answer(draft).map_err(HostError::in_fields))
}

fn prepare(found: &[&Found], choice: &Choice) -> Result<(Vec<ServerDraft>, Vec<Secret>)> {
    let content = &content_of(found, choice.draft.as_ref())?;
    let (mut drafts, mut all_secrets) = (Vec::new(), Vec::new());
    for found in found {
        let prepared = found.prepare(&answers_for(found, content));
        let (draft, secrets) = prepared.map_err(|cause| HostError::new(ErrorCode::Invalid, cause))?;
        drafts.push(ServerDraft { switches: choice.switches.clone(), ..draft });
        all_secrets.extend(secrets);
    }
    Ok((drafts, all_secrets))
}

impl Imports {
    /// It has no fields when there is nothing to ask.
    pub fn form(&self, id: ImportId, picked: &[usize]) -> Result<Arc<FormModel>> {
        let batch = self.batch(id)?;
        let form = form_of(&batch.pick(picked)?);
        let model = form.model().clone();
        *batch.form.lock() = Some(form);
        Ok(model)
    }

    pub(crate) fn shown_form(&self, id: ImportId) -> Result<Form> {
        self.batch(id)?.form.lock().clone().ok_or_else(out_of_date)
    }

    pub async fn preview(&self, choice: &Choice) -> Result<SavePreview> {
        let batch = self.batch(choice.id)?;
        let found = batch.pick(&choice.picked)?;
        self.servers.preview(prepare(&found, choice)?.0, None).await
    }

    /// Saves all or nothing, and returns the commands that still need approval.
    pub(crate) async fn save(&self, choice: &Choice, approved: Vec<String>) -> Result<Vec<Approval>> {
        let batch = self.batch(choice.id)?;
        let found = batch.pick(&choice.picked)?;
        let (drafts, secrets) = prepare(&found, choice)?;
        let approvals = self.servers.preview(drafts.clone(), None).await?.approvals;
        if !approvals.iter().all(|approval| approved.contains(&approval.token)) {
            return Ok(approvals);
        }
        self.servers.save_with_secrets(drafts, None, approved, secrets).await
    }

    /// Saves, but never with a secret that is only held in memory. Gives the entries as `mcp.json` now has them.
    pub async fn save_for_good(&self, choice: &Choice, approved: Vec<String>) -> Result<Map<String, Value>> {
        let batch = self.batch(choice.id)?;
        let found = batch.pick(&choice.picked)?;
        let content = content_of(&found, choice.draft.as_ref())?;
        let has_secrets = found.iter().any(|found| found.has_secrets(&answers_for(found, &content)));
        if has_secrets {
            check_keyring(self.servers.secrets()).await?;
        }
        if !self.save(choice, approved).await?.is_empty() {
            return Err(HostError::new(ErrorCode::Invalid, "A command is not approved, so nothing was changed."));
        }
        let names: Vec<String> = found.iter().map(|found| found.server.name.clone()).collect();
        if has_secrets
            && let Some(trouble) = self.servers.secrets().snapshot()
            && !trouble.in_memory.is_empty()
        {
            let remove = move |entries: &mut Entries| {
                entries.retain(|name, _| !names.contains(name));
                Ok(())
            };
            self.servers.change_config(move |file| file.edit(remove)).await?;
            return Err(no_keyring(&trouble.message));
        }
        Ok(self.servers.file.read()?.into_iter().filter(|(name, _)| names.contains(name)).collect())
    }
}

pub(super) async fn check_keyring(secrets: &Secrets) -> Result<()> {
    let probe = secrets.get(&secret_key("midcall.probe")?).await;
    probe.map(drop).map_err(|error| no_keyring(&error.to_string()))
}

fn no_keyring(cause: &str) -> HostError {
    HostError::new(ErrorCode::System, format!("It has a secret, which needs the keyring. {cause}"))
}
