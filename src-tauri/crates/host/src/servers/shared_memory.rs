//! Follows the `sharedMemory` key, each time that `mcp.json` is read.

use super::Servers;
use crate::Result;
use crate::config::Entries;
use crate::config::shared_memory::Setting;

impl Servers {
    /// A mistake turns sharing off. The last good account does not go on, since the edit may have been meant to end it.
    pub(super) fn follow_shared_memory(&self, keys: Result<Entries>) {
        let setting = keys.and_then(|keys| Setting::of(&keys));
        self.connector.questions.set_quoting(matches!(setting, Ok(Some(Setting { quotes: true, .. }))));
        let account = setting.map(|setting| setting.map(|setting| setting.account));
        if *self.shared_memory.borrow() != account {
            match &account {
                Ok(entry) => self.memory.follow_account(entry.as_ref()),
                // Nothing is sent, but what is kept or forgotten meanwhile waits for the account that it had.
                Err(mistake) => log::warn!("{mistake}"),
            }
            drop(self.shared_memory.send_replace(account));
        }
    }
}
