//! Removing a server, with all that Midcall keeps for it.

use crate::api::BundleData;
use crate::config::{ConfigFile, unknown_server};
use crate::files::off_thread;
use crate::install::OwnFolder;
use crate::{Host, Result};

/// What becomes of the data in a bundle's folder.
pub(super) enum Data {
    Keep,
    Delete,
}

impl Host {
    pub(super) async fn open_removal(&self, name: &str) -> Result<Option<BundleData>> {
        let folder = OwnFolder::of(&self.profile, &self.servers.file.read()?, name);
        off_thread(move || Ok(folder.and_then(|folder| folder.data()))).await
    }

    pub(super) async fn remove_server(&self, name: String, data: Data) -> Result<()> {
        let running = self.servers.get(&name).ok();
        let (profile, removed) = (self.profile.clone(), name.clone());
        let remove = move |file: &ConfigFile| {
            file.edit(|entries| {
                let folder = OwnFolder::of(&profile, entries, &removed);
                entries.shift_remove(&removed).ok_or_else(|| unknown_server(&removed))?;
                Ok(folder)
            })
        };
        let folder = self.servers.change_config(remove).await?;
        self.sign_ins.forget(&name).await;
        let (memory, removed) = (self.memory.clone(), name.clone());
        // The server is removed all the same, and a database's trouble is shown by itself.
        let _ = off_thread(move || memory.forget_removed(&removed)).await;

        let Some(folder) = folder else { return Ok(()) };
        // A server may write its data only as it stops.
        if let Some(running) = running {
            running.end("The server was removed.").await;
        }
        off_thread(move || match data {
            Data::Keep => folder.keep_data(&name),
            Data::Delete => folder.delete(),
        })
        .await
    }
}
