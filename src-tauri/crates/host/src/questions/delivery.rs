//! What a server's words and a run's end mean for the questions that are open.

use super::drafts::Parting;
use super::life::Stage;
use super::open::Open;
use super::queue::Queue;
use super::{Asker, Kind, Proof, Question, Questions};
use crate::api::QuestionId;
use crate::runs::{Run, RunEnd};

impl Open {
    /// A sign-in serves every call that needs it, and a switch of protocol is asked after its call.
    pub(super) fn ends_with_its_runs(&self) -> bool {
        !matches!(self.question.kind, Kind::Own(_))
    }

    fn awaits(&self, proofs: &[Proof], run: &Run) -> bool {
        matches!(self.life.stage(), Stage::Sent(proof) if proofs.contains(&proof)) && self.asker.is_last(run)
    }

    /// The truth about its answer is moments away, whatever becomes of its runs.
    fn awaits_receipt(&self) -> bool {
        !self.is_shown() && matches!(self.life.stage(), Stage::Sent(Proof::Status | Proof::Ping))
    }
}

impl Queue {
    /// Ends a question that nobody asks any more, for the reason that its runs ended with.
    pub(super) fn withdraw_unasked(&mut self, id: QuestionId) {
        let Some(open) = self.open.get(&id) else { return };
        self.withdraw_for(id, open.asker.last_end());
    }

    fn withdraw_for(&mut self, id: QuestionId, end: Option<RunEnd>) {
        let Some(open) = self.open.get(&id) else { return };
        if open.life.is_unsent() {
            open.asker.run().into_iter().filter(|run| !run.is_running()).for_each(|run| run.note_was_waiting());
        }
        let parting = Parting::of(end.as_ref());
        let reason = end.map_or_else(|| "The server is no longer asking this.".to_owned(), RunEnd::into_sentence);
        self.cut_short(id, reason, parting);
    }
}

impl Questions {
    /// Ends a run, and with it the questions that no other run may be asking.
    pub(crate) fn end_run(&self, run: &Run, end: RunEnd) {
        run.end(end);
        let end = run.how_it_ended();
        let has_reply = end.as_ref().is_some_and(RunEnd::is_reply);
        if has_reply {
            self.replied_to(run);
        }
        let mut queue = self.queue.lock();
        for id in queue.ids(|open| open.ends_with_its_runs() && open.asker.may_be(run)) {
            let Some(open) = queue.open.get_mut(&id) else { continue };
            // If the server may have the answer, that answer may be the very reason for the reply.
            if has_reply && !open.life.may_have_arrived() {
                open.asker.take_reply(run);
            }
            if !open.asker.is_gone() || open.awaits_receipt() {
                queue.describe_asker(id);
            } else if open.asker.may_be(run) {
                queue.withdraw_for(id, end.clone());
            } else {
                queue.withdraw_unasked(id);
            }
        }
        queue.history.note_end_of(run.id);
    }

    /// The server has replied to this run's call, so it had the answers that were sent. Call it in wire order.
    pub(crate) fn replied_to(&self, run: &Run) {
        self.receive(|queue| queue.ids(|open| open.awaits(&[Proof::NextWord, Proof::Ping, Proof::Status], run)));
    }

    /// Comes before a server's next question is looked up in memory.
    pub(super) fn asks_next(&self, asker: &Asker) {
        let Some(run) = asker.run() else { return };
        self.receive(|queue| queue.ids(|open| open.awaits(&[Proof::NextWord], run)));
        // The next question often overtakes a status or a ping. Those still decide what the person is told.
        let _in_turn = self.learning.lock();
        let overtaken = self.queue.lock().ids(|open| open.awaits(&[Proof::Status, Proof::Ping], run));
        overtaken.into_iter().for_each(|id| self.learn_once(id));
    }

    /// Memory learns first, so that whoever hears of the receipt can rely on it.
    pub(super) fn receive(&self, which: impl FnOnce(&Queue) -> Vec<QuestionId>) {
        let _in_turn = self.learning.lock();
        let ids = which(&self.queue.lock());
        for id in ids {
            self.learn_once(id);
            let mut queue = self.queue.lock();
            queue.open.get_mut(&id).into_iter().for_each(|open| open.life.receive());
            queue.report(id);
        }
    }

    fn learn_once(&self, id: QuestionId) {
        let mut queue = self.queue.lock();
        let Some(open) = queue.open.get_mut(&id).filter(|open| open.life.stage() != Stage::Waiting) else { return };
        let Some(given) = open.life.given().cloned() else { return };
        if std::mem::replace(&mut open.is_learnt, true) || open.life.is_contested() {
            return;
        }
        let (asker, question) = (open.asker.clone(), open.question.clone());
        drop(queue);
        self.learn(&asker, &question, &given);
    }

    /// The server has taken the question back, or is gone.
    pub(crate) fn withdraw(&self, id: QuestionId, reason: String) {
        self.queue.lock().cut_short(id, reason, Parting::Lost);
    }

    /// The open questions of a run, or `None` if one of them may be another's.
    pub(crate) fn asked_by(&self, run: &Run) -> Option<Vec<QuestionId>> {
        let queue = self.queue.lock();
        let asked = queue.open.values().filter(|open| open.asker.may_be(run));
        asked.map(|open| open.asker.is(run).then_some(open.view.id)).collect()
    }

    /// Whether the server cannot have an answer to it yet.
    pub(crate) fn is_unsent(&self, id: QuestionId) -> bool {
        self.queue.lock().open.get(&id).is_some_and(|open| open.life.is_unsent())
    }

    /// Whether `id` is this very question, and has yet to be answered on the wire.
    pub(crate) fn still_asks(&self, id: QuestionId, question: &Question) -> bool {
        self.queue.lock().open.get(&id).is_some_and(|open| open.life.is_unsent() && open.question.is_same(question))
    }
}
