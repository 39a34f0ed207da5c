//! What a model's and an agent's turn both work with.

use std::sync::Arc;
use std::time::Duration;

use midcall_host::api::TurnState;
use midcall_host::chats::{Chats, Provider, Reviewing};

use crate::conversation::Conversation;
use crate::failure::{Failure, Outcome};

const MOST_RETRIES: u32 = 4;
/// A provider that asks for longer is not waited for. The person is told how long it asked for.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const FIRST_UNTOLD_WAIT: Duration = Duration::from_secs(1);
/// A model on a small computer can think for minutes before its first word.
pub(crate) const LONGEST_SILENCE: Duration = Duration::from_secs(600);

pub(crate) struct Turn {
    pub(crate) chats: Chats,
    pub(crate) conversation: Arc<Conversation>,
    pub(crate) provider: Provider,
    pub(crate) reviewing: Reviewing,
}

impl Turn {
    pub(crate) fn set_status(&self, status: Option<String>) {
        self.conversation.set_turn(TurnState::Running { status });
    }

    /// Sits out a rate limit, after `retries` earlier ones. Any other failure is given back.
    pub(crate) async fn sit_out(&self, failure: Failure, retries: u32) -> Outcome<()> {
        let Failure::Busy { wait, .. } = &failure else { return Err(failure) };
        let wait = wait.unwrap_or(FIRST_UNTOLD_WAIT * 2u32.pow(retries));
        if retries == MOST_RETRIES || wait > LONGEST_WAIT {
            return Err(failure);
        }
        self.set_status(Some(format!(
            "{} is busy. Trying again in {} s.",
            self.provider.name,
            wait.as_secs_f64().ceil()
        )));
        tokio::time::sleep(wait).await;
        self.set_status(None);
        Ok(())
    }
}
