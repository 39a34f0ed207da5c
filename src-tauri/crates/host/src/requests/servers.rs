//! The requests of a server's row and its editor.

use secrecy::SecretString;
use serde_json::{Map, Value, json};

use crate::api::{Approval, FileChoice, ItemKind, ServerDraft, Target, Version};
use crate::config::variables::secret_key;
use crate::config::{draft, entry_mut, folder, merge};
use crate::servers::demo;
use crate::{Host, Result};

const FIRST_DEMO_TOOL: &str = "plan_trip";

impl Host {
    pub(super) fn open_server(&self, name: &str) -> Result<ServerDraft> {
        draft::from_saved(name, &self.servers.file.entry_to_edit(name)?)
    }

    pub(super) fn merge_server(&self, name: &str, draft: &ServerDraft, prefer: Version) -> Result<ServerDraft> {
        merge::onto(draft, &self.servers.file.entry_to_edit(name)?, Some(prefer))
    }

    /// A renamed server takes its sign-in and its answers along.
    pub(super) async fn save_servers(
        &self,
        drafts: Vec<ServerDraft>,
        replaces: Option<String>,
        approved: Vec<String>,
    ) -> Result<Vec<Approval>> {
        let names = replaces.clone().zip(drafts.first().map(|draft| draft.name.trim().to_owned()));
        let approvals = self.servers.save(drafts, replaces, approved).await?;
        if let Some((from, to)) = names {
            self.move_sign_in(&from, &to).await;
            // The entry is saved all the same, and a database's trouble is shown by itself.
            let _ = self.in_memory(move |memory| memory.rename(&from, &to)).await;
        }
        Ok(approvals)
    }

    pub(super) async fn add_demo(&self) -> Result<Target> {
        let server = self.servers.change_config(demo::add).await?;
        self.servers.get(&server)?.connection().await?;
        Ok(Target { server, kind: ItemKind::Tool, name: FIRST_DEMO_TOOL.to_owned() })
    }

    /// Stores the value of `${secret:NAME}`. Succeeds only once it is in the keyring.
    pub async fn set_secret(&self, name: &str, value: SecretString) -> Result<()> {
        self.servers.set_secret(name, value).await
    }

    pub(super) async fn has_secret(&self, name: &str) -> Result<bool> {
        Ok(self.secrets.get(&secret_key(name)?).await?.is_some())
    }

    /// Refuses a name that `${secret:NAME}` cannot hold.
    pub fn check_secret_name(name: &str) -> Result<()> {
        secret_key(name).map(drop)
    }

    pub(super) async fn enable_server(&self, name: String, enabled: bool) -> Result<()> {
        let change = move |entry: &mut Map<String, Value>| {
            entry.shift_remove("disabled");
            entry.insert("enabled".to_owned(), json!(enabled));
        };
        self.servers.change_entry(name, change).await
    }

    /// Cancelling the dialog changes nothing.
    pub(super) async fn choose_server_folder(&self, name: String) -> Result<()> {
        let title = format!("Choose the working folder of {}", midcall_form::visible(&name));
        let choice = FileChoice { title, directory: true, ..FileChoice::default() };
        let Some(chosen) = self.panels.choose(choice).await?.pop() else { return Ok(()) };
        self.servers
            .change_config(move |file| file.edit(|entries| folder::choose(entry_mut(entries, &name)?, &chosen)))
            .await
    }
}
