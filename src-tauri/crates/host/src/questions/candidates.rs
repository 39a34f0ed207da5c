//! Which call asks, when a 2025 server does not say.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

use super::{Asker, Questions};
use crate::api::RELATED_TASK;
use crate::runs::Run;

/// One for each connection.
#[derive(Default)]
pub(crate) struct Candidates {
    /// The tools that have asked a question while another of theirs was waiting.
    ask_several: Mutex<HashSet<String>>,
}

impl Candidates {
    /// `runs` are those whose request may have brought the question with these `params`, also any that were stopped.
    pub(crate) fn credit(&self, questions: &Questions, server: &str, params: &Value, runs: Vec<Arc<Run>>) -> Asker {
        if let Some(task) = params["_meta"][RELATED_TASK]["taskId"].as_str()
            && let Some(run) = runs.iter().find(|run| run.task.get().is_some_and(|own| own == task))
        {
            return Asker::of(run);
        }
        let (running, stopped): (Vec<_>, Vec<_>) =
            runs.into_iter().filter(|run| run.may_still_ask()).partition(|run| run.is_running());
        let mut ask_several = self.ask_several.lock();
        let mut queue = questions.queue.lock();
        let waiting = queue.waiting_runs();
        let (mut busy, mut free): (Vec<_>, Vec<_>) =
            running.into_iter().partition(|run| waiting.contains(&run.id) && !ask_several.contains(&run.name));

        if free.is_empty() && stopped.iter().all(|run| run.was_waiting()) {
            if stopped.is_empty() && !busy.is_empty() {
                // Every call is waiting, so waiting rules none out. It may not have for the earlier questions either.
                ask_several.extend(busy.iter().map(|run| run.name.clone()));
                queue.admit_ruled_out(server);
            }
            free = std::mem::take(&mut busy);
        }
        free.extend(stopped);
        Asker { ruled_out: busy, ..Asker::among(server, free) }
    }
}
