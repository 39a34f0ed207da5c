//! What is known of the keyring, and what is still owed to it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use secrecy::SecretString;
use tokio::sync::oneshot;

use super::KeyringError;
use super::worker::{Handle, Job, Outcome, Task};
use crate::api::KeyringTrouble;

#[derive(Default)]
pub(super) struct State {
    /// Changes that have not reached the keyring. `None` is a deletion.
    pub(super) unsaved: BTreeMap<String, Arc<Option<SecretString>>>,
    /// Keys whose reading failed. The trouble is over only when they can be read.
    pub(super) unread: BTreeSet<String>,
    pub(super) trouble: Option<KeyringError>,
    /// Someone was given an error, and may want to try again once the trouble is over.
    pub(super) has_refused: bool,
    pub(super) jobs: VecDeque<Job>,
    pub(super) worker: Option<Handle>,
    pub(super) published: Option<KeyringTrouble>,
}

impl State {
    /// Ends the first job.
    pub(super) fn finish(&mut self, task: &Task, outcome: Outcome) {
        match &outcome {
            Err(KeyringError::Unreadable { .. }) if matches!(task, Task::Read(_)) => {}
            Err(error) => return self.refuse_all(error),
            _ if matches!(task, Task::CatchUp) => {
                self.unread.clear();
                self.trouble = None;
            }
            // A locked keyring still tells what it does not hold.
            Ok(None) if matches!(task, Task::Read(_)) && self.trouble == Some(KeyringError::Locked) => {}
            _ if self.trouble.is_some() => {
                self.jobs.push_back(Job { task: Task::CatchUp, reply: oneshot::channel().0 });
            }
            _ => {}
        }
        if let Some(job) = self.jobs.pop_front() {
            let _ = job.reply.send(outcome);
        }
    }

    /// The waiting jobs share the failure, so that one dismissed prompt is not followed by one for each server.
    pub(super) fn refuse_all(&mut self, error: &KeyringError) {
        self.trouble = Some(error.clone());
        self.has_refused = true;
        for job in self.jobs.drain(..) {
            if let Task::Read(key) = job.task {
                self.unread.insert(key);
            }
            let _ = job.reply.send(Err(error.clone()));
        }
    }

    pub(super) fn view(&self) -> Option<KeyringTrouble> {
        let in_memory = self.unsaved.iter().filter(|(_, value)| value.is_some()).map(|(key, _)| key.clone());
        Some(KeyringTrouble { message: self.trouble.as_ref()?.to_string(), in_memory: in_memory.collect() })
    }
}
