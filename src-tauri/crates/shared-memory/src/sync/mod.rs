//! Keeps the remembered answers in step with the service, in the background. What a record means is the host's matter.

mod attempt;
mod following;
mod pauses;

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use midcall_host::shared_memory::{AccountId, Progress, SharedAnswers, Turn};
use midcall_host::{HostError, Result};
use tokio::time::{Instant, sleep_until};

use self::attempt::Attempt;
pub(crate) use self::following::Following;
use self::pauses::{Outage, Retries};
use crate::service::{Service, ServiceError};

const PULL_EVERY: Duration = Duration::from_secs(120);

pub type Connection = (AccountId, Arc<dyn Service>);

/// Where the service comes from.
pub trait Connector: Send + 'static {
    /// `None` without an account.
    fn connect(&self) -> BoxFuture<'_, Result<Option<Connection>>>;

    /// Returns when the account or its key has changed.
    fn changed(&mut self) -> BoxFuture<'_, ()>;
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Service(#[from] ServiceError),
    #[error(transparent)]
    Here(#[from] HostError),
}

/// What is known of one account since launch.
#[derive(Default)]
struct State {
    account: Option<AccountId>,
    progress: Progress,
    retries: Retries,
    outage: Outage,
}

/// Never returns. Any step may be cut short and done again, so it is ended by dropping it.
pub async fn run(answers: SharedAnswers, mut connector: impl Connector) {
    let (mut settings, mut state) = (answers.clone(), State::default());
    loop {
        let turn = answers.begin();
        let connected = match answers.has_work().await {
            Ok(true) => connector.connect().await,
            other => other.map(|_| None),
        };
        let work = async {
            let next = state.take_turn(&answers, turn, connected).await;
            state.wait(&answers, next).await;
        };
        // A switch that is turned off ends even a request that is under way.
        tokio::select! {
            biased;
            () = connector.changed() => state.outage = Outage::default(),
            () = settings.settings_changed() => {}
            () = work => {}
        }
    }
}

impl State {
    /// Gives the time of the next turn, unless there is nothing to sync.
    async fn take_turn(
        &mut self,
        answers: &SharedAnswers,
        turn: Turn,
        connected: Result<Option<Connection>>,
    ) -> Option<Instant> {
        let outcome = match connected {
            Ok(Some((account, service))) => {
                if self.account.as_ref() != Some(&account) {
                    *self = Self { account: Some(account.clone()), ..Self::default() };
                }
                answers.connected_to(&account);
                if self.outage.forbids_trying() {
                    answers.finish(turn, &self.progress);
                    return self.outage.until();
                }
                let (progress, retries) = (&mut self.progress, &mut self.retries);
                Attempt { answers, account: &account, service: &*service, progress, retries, turn }.make().await
            }
            Ok(None) => {
                *self = Self::default();
                answers.finish(turn, &self.progress);
                return None;
            }
            Err(error) => Err(error.into()),
        };
        let trouble = outcome.as_ref().err().map(Failure::to_string);
        if let Some(trouble) = trouble.as_ref().filter(|_| trouble != self.progress.trouble) {
            log::warn!("Memory was not synced. {trouble}");
        }
        match &outcome {
            Ok(()) => self.outage = Outage::default(),
            Err(failure) => self.outage.goes_on(failure),
        }
        (self.progress.trouble, self.progress.refusals) = (trouble, self.retries.reasons());
        answers.finish(turn, &self.progress);
        let regular = Instant::now() + PULL_EVERY;
        Some(self.outage.until().unwrap_or_else(|| self.retries.next().map_or(regular, |next| next.min(regular))))
    }

    async fn wait(&self, answers: &SharedAnswers, next: Option<Instant>) {
        let woken = async {
            loop {
                answers.woken().await;
                // A new answer does not cut the pause of an outage short. The person can.
                if self.outage.until().is_none() || answers.begin().is_asked_for {
                    return;
                }
            }
        };
        match next {
            Some(next) => tokio::select! {
                () = sleep_until(next) => {}
                () = woken => {}
            },
            None => woken.await,
        }
    }
}
