//! A model's way to what other agents know. The person opens it for each model.

use super::{Chats, Provider};
use crate::api::Recollection;
use crate::config::chat::SEARCH_MEMORY;
use crate::{ErrorCode, HostError, Result};

impl Chats {
    /// Reads the file again, since the person may have turned it off during this turn.
    pub async fn may_search_memory(&self, provider: &Provider) -> Result<bool> {
        if !provider.searches_memory || !self.shared_memory.can_search() {
            return Ok(false);
        }
        Ok(self.providers_beside(provider).await?.get(&provider.name).is_some_and(|it| it[SEARCH_MEMORY] == true))
    }

    pub async fn search_memory(&self, provider: &Provider, text: &str, limit: usize) -> Result<Vec<Recollection>> {
        if !self.may_search_memory(provider).await? {
            return Err(HostError::new(ErrorCode::Gone, "This model may no longer search shared memory."));
        }
        self.shared_memory.search(text, limit).await
    }
}
