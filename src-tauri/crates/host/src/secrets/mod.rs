//! Secrets, kept in the operating system's keyring and nowhere else. While it is away they are held in memory.
//!
//! Nothing here touches the keyring before the first secret is needed.

mod error;
mod format;
mod os;
mod state;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use midcall_credentials::{HIDDEN, Mask, without_keys, without_tokens};
use parking_lot::Mutex;
use secrecy::SecretString;
use tokio::sync::{Notify, oneshot};
use tokio::time::timeout;

pub(crate) use self::error::KeyringError;
use self::state::State;
use self::worker::{Handle, Job, Outcome, Task};
use crate::Profile;
use crate::api::{Event, KeyringTrouble};
use crate::events::Events;

/// A keyring that takes this long is probably showing a prompt, and watchers are told.
const SLOW: Duration = Duration::from_secs(3);
/// Time to type a password. The job outlives this, so a later unlock still counts.
const PATIENCE: Duration = Duration::from_secs(45);
const LAST_WRITES: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Secrets(Arc<Shared>);

struct Shared {
    /// The name that this profile's entries are filed under.
    service: String,
    lock: PathBuf,
    events: Events,
    state: Mutex<State>,
    recovered: Notify,
    mask: Mask,
}

impl Secrets {
    pub(crate) fn new(profile: &Profile, events: Events) -> Self {
        let service = profile.id().map_or_else(|| "midcall".to_owned(), |id| format!("midcall-{id}"));
        Self(Arc::new(Shared {
            service,
            lock: profile.data_dir().join("locks").join("keyring"),
            events,
            state: Mutex::default(),
            recovered: Notify::new(),
            mask: Mask::default(),
        }))
    }

    /// Is never cached, so it sees what another process wrote. Keys that start with `secret/` or `part/` are taken.
    pub(crate) async fn get(&self, key: &str) -> Result<Option<SecretString>, KeyringError> {
        let unsaved = self.0.state.lock().unsaved.get(key).cloned();
        match unsaved {
            Some(value) => Ok((*value).clone()),
            None => self.perform(Task::Read(key.to_owned())).await,
        }
    }

    /// After an error the value is still served from memory, and is written when the keyring is back. Dropping the
    /// future does not stop the write.
    pub(crate) async fn set(&self, key: &str, value: SecretString) -> Result<(), KeyringError> {
        self.change(key, Some(value)).await
    }

    /// After an error the value counts as gone until quit, and is deleted when the keyring is back.
    pub(crate) async fn delete(&self, key: &str) -> Result<(), KeyringError> {
        self.change(key, None).await
    }

    /// Deletes without waiting for the keyring.
    pub(crate) fn discard(&self, key: &str) {
        self.0.state.lock().unsaved.insert(key.to_owned(), Arc::new(None));
        drop(self.enqueue(Task::Write(key.to_owned())));
    }

    /// Repeats the reads and writes that failed.
    pub(crate) async fn retry(&self) -> Result<(), KeyringError> {
        {
            let mut state = self.0.state.lock();
            // A prompt whose daemon died never returns.
            if state.trouble == Some(KeyringError::Silent) {
                state.worker = None;
            }
        }
        self.perform(Task::CatchUp).await.map(drop)
    }

    /// Returns when a keyring that had failed someone works again.
    pub(crate) async fn recovered(&self) {
        self.0.recovered.notified().await;
    }

    /// Gives writes that are under way a moment to land before quitting.
    pub(crate) async fn settle(&self) {
        let is_writing = {
            let state = self.0.state.lock();
            state.trouble.is_none() && !state.unsaved.is_empty()
        };
        if is_writing {
            let _ = timeout(LAST_WRITES, self.perform(Task::CatchUp)).await;
        }
    }

    pub(crate) fn snapshot(&self) -> Option<KeyringTrouble> {
        self.0.state.lock().view()
    }

    /// Knows the values that were handed to servers.
    pub(crate) fn mask(&self) -> &Mask {
        &self.0.mask
    }

    async fn change(&self, key: &str, value: Option<SecretString>) -> Result<(), KeyringError> {
        self.0.state.lock().unsaved.insert(key.to_owned(), Arc::new(value));
        self.perform(Task::Write(key.to_owned())).await.map(drop)
    }

    async fn perform(&self, task: Task) -> Outcome {
        let mut outcome = self.enqueue(task);
        let outcome = match timeout(SLOW, &mut outcome).await {
            Ok(outcome) => outcome.ok(),
            Err(_) => {
                self.report_silence(&mut self.0.state.lock());
                timeout(PATIENCE, outcome).await.ok().and_then(Result::ok)
            }
        };
        outcome.unwrap_or_else(|| {
            let mut state = self.0.state.lock();
            state.has_refused |= !state.jobs.is_empty();
            self.report_silence(&mut state);
            Err(KeyringError::Silent)
        })
    }

    fn enqueue(&self, task: Task) -> oneshot::Receiver<Outcome> {
        let (reply, outcome) = oneshot::channel();
        let mut state = self.0.state.lock();
        state.jobs.push_back(Job { task, reply });
        match state.worker.take().map_or_else(|| Handle::spawn(&self.0), Ok) {
            Ok(worker) => state.worker.insert(worker).wake(),
            Err(error) => state.refuse_all(&error),
        }
        self.0.publish(&mut state);
        outcome
    }

    fn report_silence(&self, state: &mut State) {
        if !state.jobs.is_empty() {
            state.trouble = Some(KeyringError::Silent);
            self.0.publish(state);
        }
    }
}

impl Shared {
    fn publish(&self, state: &mut State) {
        let keyring = state.view();
        if keyring.is_none() && std::mem::take(&mut state.has_refused) {
            self.recovered.notify_one();
        }
        if state.published != keyring {
            if let Some(trouble) = &keyring {
                log::warn!("{}", trouble.message);
            }
            state.published.clone_from(&keyring);
            self.events.emit(Event::Keyring { keyring });
        }
    }
}
