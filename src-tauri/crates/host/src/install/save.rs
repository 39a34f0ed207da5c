//! The last step: shows what would be saved, and once that is approved unpacks and saves it.

use std::path::Path;
use std::sync::Arc;

use midcall_form::{Draft, FieldMessage, visible};
use tempfile::TempDir;

use super::Recipe;
use super::archive::Bundle;
use super::inputs::Inputs;
use super::launch::{Embedded, Launch};
use crate::api::{InstallId, InstallStep};
use crate::config::draft;
use crate::config::variables::secret_key;
use crate::files::off_thread;
use crate::{ErrorCode, Host, HostError, Result};

impl Host {
    /// Without `approved` it changes nothing.
    pub(crate) async fn install(
        &self,
        id: InstallId,
        name: &str,
        answers: &Draft,
        approved: Option<Vec<String>>,
    ) -> Result<InstallStep> {
        let chosen = self.installs.chosen(id)?;
        let answers = chosen.form.answer(answers).map_err(HostError::in_fields)?;
        let mut inputs = Inputs::new(&answers);
        let launch = chosen.recipe.launch(&mut inputs)?;
        let empty = |field: &String| FieldMessage { field: field.clone(), message: "Enter a value.".into() };
        let empty: Vec<FieldMessage> = inputs.left_empty().map(empty).collect();
        if !empty.is_empty() {
            return Err(HostError::in_fields(empty));
        }
        let mut embedded = Embedded { seed: &chosen.seed, server: name.trim(), secrets: Vec::new() };
        let mut server = launch.draft(&mut embedded)?;
        if let Some(old) = &chosen.replaces
            && let Some(Ok(old)) = self.servers.file.read()?.get(old).map(|entry| draft::from_saved(old, entry))
        {
            (server.protocol, server.timeout) = (old.protocol, old.timeout);
        }
        let save = |approved: Vec<String>| self.save_servers(vec![server.clone()], chosen.replaces.clone(), approved);

        let approved = match (&launch, approved) {
            (Launch::Remote { url, headers, .. }, None) => {
                self.preview_servers(vec![server.clone()]).await?;
                let headers = headers.iter().map(|(name, value)| format!("{name}: {}", visible(&value.masked())));
                return Ok(InstallStep::Confirm { url: visible(&url.masked()).into(), headers: headers.collect() });
            }
            (Launch::Remote { .. }, Some(approved)) => approved,
            (Launch::Command { words, cwd, .. }, approved) => {
                // An update has a new folder, so its command is never one that is approved already.
                let (mut approvals, approved) = (save(Vec::new()).await?, approved.unwrap_or_default());
                if !approvals.iter().all(|approval| approved.contains(&approval.token)) {
                    // A bundle's own program is not there yet.
                    if !cwd.is_empty() && words.first().is_some_and(|program| program.masked().starts_with(cwd)) {
                        approvals.iter_mut().for_each(|approval| approval.missing = None);
                    }
                    return Ok(InstallStep::Approve { approvals });
                }
                approved
            }
        };

        let unpacked = match &chosen.recipe {
            Recipe::Bundle { bundle, folder } => Some(unpack(bundle.clone(), folder).await?),
            Recipe::Listed(_) => None,
        };
        let keys = embedded.secrets.iter().map(|(name, _)| secret_key(name)).collect::<Result<Vec<_>>>()?;
        for (key, (_, value)) in keys.iter().zip(embedded.secrets) {
            // Without a keyring it is held in memory, and watchers are told.
            let _ = self.secrets.set(key, value.into()).await;
        }
        match save(approved).await {
            Ok(approvals) if approvals.is_empty() => {
                let _ = unpacked.map(TempDir::keep);
                self.installs.close(id);
                Ok(InstallStep::Saved)
            }
            unsaved => {
                keys.iter().for_each(|key| self.secrets.discard(key));
                Ok(InstallStep::Approve { approvals: unsaved? })
            }
        }
    }
}

/// The folder goes again unless it is kept.
async fn unpack(bundle: Arc<Bundle>, folder: &Path) -> Result<TempDir> {
    let (home, name) = (folder.with_file_name(""), folder.file_name().unwrap_or_default().to_owned());
    off_thread(move || {
        let made = std::fs::create_dir_all(&home)
            .and_then(|()| tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir_in(&home));
        let unwritable =
            |error| HostError::new(ErrorCode::System, format!("{} cannot be written: {error}.", home.display()));
        let folder = made.map_err(unwritable)?;
        bundle.unpack(folder.path())?;
        Ok(folder)
    })
    .await
}
