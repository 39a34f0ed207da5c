//! Changes to `mcp.json`. The running servers have followed each by the time that it returns.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::Servers;
use crate::Result;
use crate::config::{ConfigFile, entry_mut};
use crate::files::off_thread;

impl Servers {
    /// Off the runtime's threads, since another process may hold the file's lock.
    pub(crate) async fn change_config<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&ConfigFile) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.await_file().await;
        let file = self.file.clone();
        let outcome = off_thread(move || change(&file)).await;
        self.reload();
        outcome
    }

    pub(crate) async fn change_entry(
        self: &Arc<Self>,
        name: String,
        change: impl FnOnce(&mut Map<String, Value>) + Send + 'static,
    ) -> Result<()> {
        self.change_config(move |file| file.edit(|entries| entry_mut(entries, &name).map(change))).await
    }

    pub(crate) async fn set_key(self: &Arc<Self>, name: String, key: &str, value: impl serde::Serialize) -> Result<()> {
        let (key, value) = (key.to_owned(), json!(value));
        self.change_entry(name, move |entry| drop(entry.insert(key, value))).await
    }
}
