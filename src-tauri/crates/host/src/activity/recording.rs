//! A call as a test is written from it. Unlike a timeline that is shown, it may still have its secrets.

use std::sync::Arc;

use super::{Activity, CallLog, Redactor};
use crate::Result;
use crate::api::{QuestionId, Starter, Timeline};

/// How an AI app started a server. It is held in memory only.
#[derive(Clone)]
pub(crate) struct WrappedCommand {
    /// With its secrets masked.
    pub(crate) line: String,
    pub(crate) folder: String,
}

pub(crate) enum RanOn {
    /// The entry or the URL that the call's target names.
    Named,
    Wrapped(WrappedCommand),
    /// An agent ran it by itself.
    Agent,
    /// It may have been a wrapped server, and an entry of the same name is another server.
    Unknown,
}

pub(crate) struct Recording {
    pub(crate) timeline: Timeline,
    /// Finds the secrets that are still in `timeline`.
    pub(crate) redactor: Redactor,
    pub(crate) ran_on: RanOn,
    /// The steps that a script does not answer, because their page is already open.
    pub(crate) repeated_links: Vec<usize>,
}

impl CallLog {
    pub(crate) fn is_wrapped(self: &Arc<Self>, command: WrappedCommand) {
        self.cannot_run_again();
        self.change(|draft, _| draft.wrapped = Some(command));
    }

    pub(crate) fn repeats_link(self: &Arc<Self>, id: QuestionId) {
        self.change(|draft, _| draft.repeated_links.extend(draft.step_of_question.get(&id)));
    }
}

impl Activity {
    /// Blocks.
    pub(crate) fn recording(&self, id: &str) -> Result<Recording> {
        let Some(log) = self.buffered(id) else {
            let timeline = self.open(id)?;
            let is_sure = timeline.command.is_some() || !matches!(timeline.call.started_by, Starter::Client { .. });
            let ran_on = if is_sure { RanOn::Named } else { RanOn::Unknown };
            return Ok(Recording { timeline, redactor: self.redactor(), ran_on, repeated_links: Vec::new() });
        };
        let outline = self.outline(&log).timeline;
        let draft = log.draft.lock();
        let ran_on = match &draft.wrapped {
            Some(command) => RanOn::Wrapped(command.clone()),
            None if draft.is_foreign => RanOn::Agent,
            None => RanOn::Named,
        };
        let timeline = if draft.is_forgotten { outline } else { draft.timeline.clone() };
        Ok(Recording {
            timeline,
            redactor: draft.secrets.redactor(self.redactor()),
            ran_on,
            repeated_links: draft.repeated_links.clone(),
        })
    }
}
