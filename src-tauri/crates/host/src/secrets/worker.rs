//! The one thread that talks to the keyring, where any call may block for as long as an unlock prompt is open.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::MutexGuard;
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::oneshot;

use super::format::{self, Store};
use super::os::OsStore;
use super::{KeyringError, Shared, State};
use crate::log_file::OrLog;

/// How often a missing keyring is looked for while changes wait for it. A locked one is not, as that would prompt.
const LOOK_AGAIN: Duration = Duration::from_secs(3);
/// A writer that holds the lock for longer is stuck at a prompt.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

pub(super) type Outcome = Result<Option<SecretString>, KeyringError>;

#[derive(Clone)]
pub(super) enum Task {
    Read(String),
    /// Writes what is unsaved under this key.
    Write(String),
    /// Repeats all that failed.
    CatchUp,
}

pub(super) struct Job {
    pub(super) task: Task,
    pub(super) reply: oneshot::Sender<Outcome>,
}

/// Dropping it retires the thread, which then changes nothing more.
pub(super) struct Handle {
    wake: Sender<()>,
    _employed: Arc<()>,
}

impl Handle {
    /// The thread is never joined, so it cannot hold up quitting.
    pub(super) fn spawn(shared: &Arc<Shared>) -> Result<Self, KeyringError> {
        let (wake, woken) = channel();
        let employed = Arc::new(());
        let worker = Worker { store: OsStore::new(shared.service.clone()), employed: Arc::downgrade(&employed) };
        let shared = Arc::downgrade(shared);
        let thread = std::thread::Builder::new().name("keyring".to_owned());
        thread.spawn(move || worker.run(&shared, &woken)).map_err(|error| KeyringError::Failed(error.to_string()))?;
        Ok(Self { wake, _employed: employed })
    }

    pub(super) fn wake(&self) {
        let _ = self.wake.send(());
    }
}

struct Worker {
    store: OsStore,
    employed: Weak<()>,
}

impl Worker {
    fn run(mut self, shared: &Weak<Shared>, woken: &Receiver<()>) {
        while woken.recv_timeout(LOOK_AGAIN) != Err(RecvTimeoutError::Disconnected)
            && let Some(shared) = shared.upgrade()
        {
            let _ = self.work(&shared);
        }
    }

    fn work(&mut self, shared: &Shared) -> Result<(), KeyringError> {
        let mut state = self.state(shared)?;
        if state.jobs.is_empty() && state.trouble == Some(KeyringError::Missing) && !state.unsaved.is_empty() {
            state.jobs.push_back(Job { task: Task::CatchUp, reply: oneshot::channel().0 });
        }
        // A job leaves the queue only when it is done, so that a new thread can take over from a stuck one.
        while let Some(task) = state.jobs.front().map(|job| job.task.clone()) {
            drop(state);
            let outcome = match &task {
                Task::Read(key) => self.read(shared, key),
                Task::Write(key) => self.write(shared, key).map(|()| None),
                Task::CatchUp => self.catch_up(shared).map(|()| None),
            };
            state = self.state(shared)?;
            state.finish(&task, outcome);
            shared.publish(&mut state);
        }
        Ok(())
    }

    fn read(&mut self, shared: &Shared, key: &str) -> Outcome {
        let value = format::read(self, key)?;
        let state = self.state(shared)?;
        Ok(state.unsaved.get(key).map_or(value, |newer| (**newer).clone()))
    }

    fn write(&mut self, shared: &Shared, key: &str) -> Result<(), KeyringError> {
        let Some(value) = self.state(shared)?.unsaved.get(key).cloned() else { return Ok(()) };
        // Meets an unlock prompt here, where no other process has to wait for it.
        self.get(key)?;
        let _lock = lock_writes(&shared.lock).or_log("The keyring was written without its lock");
        format::write(self, key, (*value).as_ref().map(ExposeSecret::expose_secret))?;
        let mut state = self.state(shared)?;
        state.unsaved.retain(|_, unsaved| !Arc::ptr_eq(unsaved, &value));
        Ok(())
    }

    fn catch_up(&mut self, shared: &Shared) -> Result<(), KeyringError> {
        let (unsaved, unread) = {
            let state = self.state(shared)?;
            (state.unsaved.keys().cloned().collect::<Vec<_>>(), state.unread.clone())
        };
        unsaved.iter().try_for_each(|key| self.write(shared, key))?;
        unread.iter().try_for_each(|key| match self.read(shared, key) {
            Ok(_) | Err(KeyringError::Unreadable { .. }) => Ok(()),
            Err(error) => Err(error),
        })
    }

    fn state<'a>(&self, shared: &'a Shared) -> Result<MutexGuard<'a, State>, KeyringError> {
        let state = shared.state.lock();
        self.check_employed().map(|()| state)
    }

    fn check_employed(&self) -> Result<(), KeyringError> {
        if self.employed.strong_count() > 0 { Ok(()) } else { Err(KeyringError::Silent) }
    }
}

impl Store for Worker {
    fn get(&mut self, name: &str) -> Result<Option<Vec<u8>>, KeyringError> {
        self.check_employed().and_then(|()| self.store.get(name))
    }

    fn set(&mut self, name: &str, value: &[u8]) -> Result<(), KeyringError> {
        self.check_employed().and_then(|()| self.store.set(name, value))
    }

    fn delete(&mut self, name: &str) -> Result<(), KeyringError> {
        self.check_employed().and_then(|()| self.store.delete(name))
    }
}

/// Keeps two processes from mixing their parts. A write goes on without it sooner than lose the secret.
fn lock_writes(path: &Path) -> std::io::Result<File> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    let started = Instant::now();
    while matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) && started.elapsed() < LOCK_PATIENCE {
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(file)
}
