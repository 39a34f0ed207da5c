//! Who asks, as surely as Midcall knows it.

use std::sync::Arc;

use crate::activity::CallLog;
use crate::api::{Candidate, QuestionClient, QuestionView};
use crate::runs::{Likeness, Run, RunEnd};

/// More than this are too many to list in a dialog, or to give a step in each one's timeline.
const MOST_LISTED: usize = 8;

#[derive(Clone)]
pub(crate) struct Asker {
    pub(crate) server: String,
    /// The runs that may be asking, the oldest first. A 2025 server does not always say which.
    pub(crate) runs: Vec<Arc<Run>>,
    /// Those that were ruled out only because they were already waiting for an answer.
    pub(super) ruled_out: Vec<Arc<Run>>,
    /// The timelines that show the question.
    pub(super) logs: Vec<Arc<CallLog>>,
}

impl Asker {
    pub(crate) fn of(run: &Arc<Run>) -> Self {
        Self::among(&run.server, vec![run.clone()])
    }

    pub(crate) fn among(server: &str, mut runs: Vec<Arc<Run>>) -> Self {
        runs.sort_by_key(|run| (run.questions_so_far(), run.id));
        let logged = &runs[..runs.len().min(MOST_LISTED)];
        logged.iter().for_each(|run| run.count_question());
        let logs = logged.iter().map(|run| run.log.clone()).collect();
        runs.sort_by_key(|run| run.id);
        Self { server: server.to_owned(), runs, ruled_out: Vec::new(), logs }
    }

    /// The run that asks, if that is known.
    pub(crate) fn run(&self) -> Option<&Arc<Run>> {
        if let [run] = &self.runs[..] { Some(run) } else { None }
    }

    pub(crate) fn logs(&self) -> &[Arc<CallLog>] {
        &self.logs
    }

    pub(super) fn is(&self, run: &Run) -> bool {
        self.run().is_some_and(|own| own.id == run.id)
    }

    /// Whether every other run that may be asking has had its reply.
    pub(super) fn is_last(&self, run: &Run) -> bool {
        let has_reply = |other: &Run| other.how_it_ended().is_some_and(|end| end.is_reply());
        self.may_be(run) && self.runs.iter().all(|other| other.id == run.id || has_reply(other))
    }

    pub(super) fn may_be(&self, run: &Run) -> bool {
        self.runs.iter().any(|own| own.id == run.id)
    }

    /// No run is left that could use an answer. A question that belongs to none stays until its server ends it.
    pub(super) fn is_gone(&self) -> bool {
        !self.runs.is_empty() && !self.runs.iter().any(|run| run.is_running())
    }

    pub(super) fn last_end(&self) -> Option<RunEnd> {
        self.runs.iter().rev().find_map(|run| run.how_it_ended())
    }

    /// A call that replies was not the one that waits. If it was the only candidate, the others were ruled out in error,
    /// or else it has given up on its question.
    pub(super) fn take_reply(&mut self, replied: &Run) {
        if self.runs.len() > 1 {
            self.runs.retain(|run| run.id != replied.id);
        } else {
            self.admit_ruled_out();
        }
    }

    pub(super) fn admit_ruled_out(&mut self) {
        self.runs.extend(self.ruled_out.drain(..).filter(|run| run.is_running()));
        self.runs.sort_by_key(|run| run.id);
    }

    pub(super) fn tool(&self) -> Option<String> {
        self.shared(|run| run.title()).cloned()
    }

    pub(super) fn likeness(&self) -> Option<Likeness> {
        self.shared(Run::likeness)
    }

    /// What all the runs have in common.
    pub(super) fn shared<'a, T: PartialEq>(&'a self, part: impl Fn(&'a Run) -> T) -> Option<T> {
        let (first, others) = self.runs.split_first()?;
        let first = part(first);
        others.iter().all(|run| part(run) == first).then_some(first)
    }

    /// Writes who asks into `view`, and says whether that changed it.
    pub(super) fn describe(&self, view: &mut QuestionView) -> bool {
        let listed = if (2..=MOST_LISTED).contains(&self.runs.len()) { &self.runs[..] } else { &[] };
        let now = (
            self.run().map(|run| run.id),
            self.tool(),
            self.client(),
            listed.iter().map(|run| candidate(run)).collect::<Vec<_>>(),
            self.runs.len() > 1,
            self.runs.len() > 1 && self.runs.iter().any(|run| is_stopped(run)),
        );
        let before = (view.call, &view.tool, &view.client, &view.candidates, view.is_call_unknown, view.may_be_stopped);
        let has_changed = before != (now.0, &now.1, &now.2, &now.3, now.4, now.5);
        (view.call, view.tool, view.client, view.candidates, view.is_call_unknown, view.may_be_stopped) = now;
        view.arguments = self.run().map(|run| run.shown_arguments()).unwrap_or_default();
        has_changed
    }

    /// An AI app is named only if it is behind every run.
    fn client(&self) -> Option<QuestionClient> {
        let (name, folder) = self.shared(|run| client_of(run).map(|client| (client.name, client.folder)))??;
        let chat = self.shared(|run| run.chat().map(|chat| &chat.view)).flatten().cloned();
        let moved_on = self.runs.iter().filter_map(|run| client_of(run)).all(|client| client.moved_on);
        Some(QuestionClient { name, folder, moved_on, chat })
    }
}

fn is_stopped(run: &Run) -> bool {
    run.how_it_ended().is_some_and(|end| !end.is_reply())
}

fn client_of(run: &Run) -> Option<QuestionClient> {
    run.caller.as_ref().map(|caller| caller.view())
}

fn candidate(run: &Run) -> Candidate {
    Candidate {
        call: run.id,
        title: run.title().clone(),
        arguments: run.shown_arguments(),
        client: client_of(run),
        stopped: is_stopped(run),
    }
}
