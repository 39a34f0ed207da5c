//! What shared memory may do: know its account, and hear when that changes. Nothing here speaks to a service.

mod account;
mod quotes;
mod settings;

use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;

pub use self::account::{Account, AccountChanges, Api};
use crate::activity::Activity;
use crate::api::Recollection;
pub use crate::events::now;
use crate::memory::Memory;
pub use crate::memory::{AccountId, Intake, Listing, Outgoing, Progress, SharedAnswers, Turn};
pub use crate::net::{body_up_to, client_for, wait_in};
use crate::questions::Questions;
use crate::servers::Servers;
use crate::{ErrorCode, HostError, Result};

/// Shared memory, as the host knows it. It is a crate above the host, which the program around both plugs in.
pub trait SharedMemoryService: Send + Sync {
    /// Tries an account that may not be saved yet. It stores nothing.
    fn test(&self, account: Account) -> BoxFuture<'_, Result<()>>;

    /// What other agents know, the closest first.
    fn search<'a>(&'a self, text: &'a str, limit: usize) -> BoxFuture<'a, Result<Vec<Recollection>>>;

    /// Ends the work in the background.
    fn shutdown(&self) -> BoxFuture<'_, ()>;
}

/// All that shared memory holds of the host.
#[derive(Clone)]
pub struct SharedMemory {
    pub(crate) servers: Arc<Servers>,
    pub(crate) memory: Arc<Memory>,
    pub(crate) questions: Questions,
    pub(crate) activity: Arc<Activity>,
    pub(crate) service: Arc<OnceLock<Arc<dyn SharedMemoryService>>>,
}

impl SharedMemory {
    pub fn answers(&self) -> SharedAnswers {
        SharedAnswers::of(&self.memory)
    }

    fn service(&self) -> Result<&dyn SharedMemoryService> {
        let missing = || HostError::new(ErrorCode::System, "This program has no shared memory.");
        Ok(&**self.service.get().ok_or_else(missing)?)
    }
}
