//! All that the code which syncs holds of memory. It sees records, and no other answer.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use futures::FutureExt;
use tokio::sync::watch;

use super::AccountId;
use super::intake::Sweep;
use super::{Exchange, Intake, Outgoing, Plan};
use crate::Result;
use crate::api::Event;
use crate::files::off_thread;
use crate::memory::Memory;
use crate::memory::store::Selection;

#[derive(Clone)]
pub struct SharedAnswers {
    memory: Arc<Memory>,
    plan: watch::Receiver<Arc<Plan>>,
}

/// How the last attempt went.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Progress {
    pub synced_at: Option<u64>,
    pub trouble: Option<String>,
    /// Why single records have not arrived, by id.
    pub refusals: HashMap<String, String>,
    pub ignored: usize,
}

/// One attempt.
#[derive(Debug, Clone, Copy)]
pub struct Turn {
    asked: u64,
    /// The person pressed "Sync now".
    pub is_asked_for: bool,
}

/// Made just before the service is asked for its records.
pub struct Listing(Vec<Sweep>);

impl SharedAnswers {
    pub(crate) fn of(memory: &Arc<Memory>) -> Self {
        Self { memory: memory.clone(), plan: memory.sharing.plan.subscribe() }
    }

    /// Whether there is any reason to connect.
    pub async fn has_work(&self) -> Result<bool> {
        let plan = self.sharing().plan();
        let Some(account) = plan.account.clone() else { return Ok(plan.is_account_unknown) };
        // The switches count even while the service is out of reach.
        let has_last_words = self.blocking(move |it| it.follow_switches().and_then(|()| it.has_last_words(&account)));
        Ok(has_last_words.await? || self.shares_any_server())
    }

    pub fn shares_any_server(&self) -> bool {
        self.sharing().plan().routes().next().is_some()
    }

    /// Says whose account the variables of `mcp.json` have turned out to name.
    pub fn connected_to(&self, account: &AccountId) {
        self.sharing().change_plan(|plan| {
            if plan.is_account_unknown {
                plan.account = Some(account.clone());
            }
        });
    }

    /// Returns when the account or a server's switch has changed since it last returned.
    pub async fn settings_changed(&mut self) {
        // This handle keeps the sender alive.
        let _ = self.plan.changed().await;
    }

    /// Returns when there is something new to send, or the person asks for an attempt.
    pub async fn woken(&self) {
        self.sharing().wake.notified().await;
    }

    /// The attempt covers whatever has woken it so far.
    pub fn begin(&self) -> Turn {
        self.woken().now_or_never();
        let asked = self.sharing().asked.load(SeqCst);
        Turn { asked, is_asked_for: asked > *self.sharing().answered.borrow() }
    }

    pub fn finish(&self, turn: Turn, progress: &Progress) {
        self.sharing().progress.lock().clone_from(progress);
        self.sharing().answered.send_replace(turn.asked);
        self.memory.events.emit(Event::Memory);
    }

    pub fn begin_listing(&self) -> Listing {
        Listing(self.sharing().take_sweeps())
    }

    /// `records` are the id and text of all of Midcall's records in the account.
    pub async fn take_in(
        &self,
        account: &AccountId,
        listing: Listing,
        records: Vec<(String, String)>,
    ) -> Result<Intake> {
        let (account, memory) = (account.clone(), self.memory.clone());
        self.blocking(move |sharing| {
            let (intake, forgotten) = sharing.take_in(&account, &records, &listing.0)?;
            forgotten.iter().try_for_each(|entry| memory.until_quit.forget(Selection::UnlistedCopies(entry)))?;
            memory.events.emit(Event::Memory);
            Ok(intake)
        })
        .await
    }

    /// The ids of the records that have not arrived, the oldest first.
    pub async fn waiting(&self, account: &AccountId) -> Result<Vec<String>> {
        let account = account.clone();
        self.blocking(move |sharing| sharing.waiting(&account)).await
    }

    /// `None` once it may no longer be sent, as when it was forgotten.
    pub async fn outgoing(&self, account: &AccountId, id: &str) -> Result<Option<Outgoing>> {
        let (account, id) = (account.clone(), id.to_owned());
        self.blocking(move |sharing| sharing.outgoing(&account, &id)).await
    }

    pub async fn arrived(&self, account: &AccountId, id: &str) -> Result<()> {
        let (account, id) = (account.clone(), id.to_owned());
        self.blocking(move |sharing| sharing.arrived(&account, &id)).await
    }

    fn sharing(&self) -> &Exchange {
        &self.memory.sharing
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Exchange) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let sharing = self.memory.sharing.clone();
        off_thread(move || work(&sharing)).await
    }
}
