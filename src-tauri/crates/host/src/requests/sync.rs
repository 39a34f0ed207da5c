//! The requests about sharing answers with the person's other computers.

use crate::api::{SyncRequest, SyncStatus};
use crate::memory::set_sharing;
use crate::{Host, Result};

impl Host {
    pub(super) async fn handle_sync(&self, request: SyncRequest) -> Result<SyncStatus> {
        match request {
            SyncRequest::Status => {}
            SyncRequest::Switch { server, on } => {
                self.servers.change_entry(server, move |entry| set_sharing(entry, on)).await?;
            }
            SyncRequest::SendEarlier { server } => {
                self.in_memory(move |memory| memory.send_earlier(&server)).await?;
            }
            SyncRequest::SyncNow => self.memory.sharing().sync_now().await?,
        }
        self.in_memory(|memory| memory.sharing().status()).await
    }
}
