//! The requests of a server's row and its editor.

use serde_json::{Map, Value, json};

use crate::api::{FileChoice, ServerDraft, Version};
use crate::config::{draft, entry_mut, folder, merge};
use crate::{Host, Result};

impl Host {
    pub(crate) fn open_server(&self, name: &str) -> Result<ServerDraft> {
        draft::from_saved(name, &self.servers.file.entry_to_edit(name)?)
    }

    pub(crate) fn merge_server(&self, name: &str, draft: &ServerDraft, prefer: Version) -> Result<ServerDraft> {
        merge::onto(draft, &self.servers.file.entry_to_edit(name)?, Some(prefer))
    }

    pub(crate) async fn enable_server(&self, name: String, enabled: bool) -> Result<()> {
        let change = move |entry: &mut Map<String, Value>| {
            entry.shift_remove("disabled");
            entry.insert("enabled".to_owned(), json!(enabled));
        };
        self.change_entry(name, change).await
    }

    /// Cancelling the dialog changes nothing.
    pub(crate) async fn choose_server_folder(&self, name: String) -> Result<()> {
        let title = format!("Choose the working folder of {}", midcall_form::visible(&name));
        let choice = FileChoice { title, directory: true, ..FileChoice::default() };
        let Some(chosen) = self.panels.choose(choice).await?.pop() else { return Ok(()) };
        self.change_config(move |file| file.edit(|entries| folder::choose(entry_mut(entries, &name)?, &chosen))).await
    }
}
