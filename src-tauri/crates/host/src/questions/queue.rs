//! The open questions. Each change of state is made and announced under one lock, so watchers hear them in order.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeBounds;
use std::sync::Arc;

use super::drafts::{Drafts, Kept, Parting};
use super::history::{History, log_loss, summary, unanswered};
use super::life::{Given, Stage};
use super::open::Open;
use super::{Asker, Miss, Response};
use crate::api::{
    AnsweredBy, CallId, EndedQuestion, Event, Outcome, QuestionBody, QuestionId, QuestionView, Recall, Restorable,
};
use crate::events::Events;
use crate::library::Library;

pub(super) struct Queue {
    events: Events,
    library: Arc<Library>,
    /// Who gives the answers that come through the API.
    pub(super) answerer: AnsweredBy,
    last_id: QuestionId,
    pub(super) open: BTreeMap<QuestionId, Open>,
    counts: HashMap<String, usize>,
    pub(super) history: History,
    pub(super) drafts: Drafts,
}

impl Queue {
    pub(super) fn new(events: Events, library: Arc<Library>) -> Self {
        let ((open, counts, drafts), history) = (Default::default(), History::new(events.clone()));
        Self { events, library, answerer: AnsweredBy::Person, last_id: 0, open, counts, history, drafts }
    }

    pub(super) fn open_from(&self, server: &str) -> usize {
        self.counts.get(server).copied().unwrap_or_default()
    }

    /// A question that the person has before them.
    pub(super) fn get_mut(&mut self, id: QuestionId) -> Option<&mut Open> {
        self.open.get_mut(&id).filter(|open| open.is_shown())
    }

    fn shown(&self) -> impl Iterator<Item = &QuestionView> {
        self.open.values().filter(|open| open.is_shown()).map(|open| &open.view)
    }

    pub(super) fn snapshot(&self) -> (Vec<QuestionView>, Vec<EndedQuestion>) {
        (self.shown().cloned().collect(), self.history.snapshot())
    }

    /// The runs that are known to wait for an answer.
    pub(super) fn waiting_runs(&self) -> HashSet<CallId> {
        self.open.values().filter(|open| open.life.is_unsent()).filter_map(|open| Some(open.asker.run()?.id)).collect()
    }

    pub(super) fn next_id(&mut self) -> QuestionId {
        self.last_id += 1;
        self.last_id
    }

    /// It is not shown yet.
    pub(super) fn add(&mut self, open: Open) {
        open.asker.record_question(open.view.id, &open.question);
        *self.counts.entry(open.asker.server.clone()).or_default() += 1;
        self.open.insert(open.view.id, open);
    }

    /// Shows a new question, with what was typed when it was last asked.
    pub(super) fn present(&mut self, id: QuestionId) {
        let Some(open) = self.open.get_mut(&id) else { return };
        if let Some(kept) = self.drafts.take_same(&open.asker, &open.question) {
            restore(open, kept);
        } else if let Some(kept) = self.drafts.similar(&open.asker, &open.question) {
            open.view.restorable = Some(Restorable { from: kept.id, summary: summary(&kept.question.message) });
        }
        self.show(id);
    }

    /// Takes the offer of an earlier draft. Says whether that was still there.
    pub(super) fn restore(&mut self, id: QuestionId) -> bool {
        let Some(open) = self.open.get_mut(&id).filter(|open| open.is_shown()) else { return false };
        let kept = open.view.restorable.take().and_then(|offer| self.drafts.take(offer.from));
        let is_there = kept.is_some();
        if let Some(kept) = kept {
            restore(open, kept);
            // An answer that is on its way was given to what the form held before.
            open.life.wait_again();
        }
        self.show(id);
        is_there
    }

    pub(super) fn show(&mut self, id: QuestionId) {
        let Some(open) = self.open.get_mut(&id) else { return };
        open.show();
        let Open { view, question, aside, .. } = open;
        view.panel = question.panel_state(&self.library, &view.server, aside.as_ref());
        self.events.emit(Event::Question { question: view.clone() });
    }

    /// Hands an answer to the asker. An opened link stays before the person.
    pub(super) fn answer(&mut self, id: QuestionId, given: Given) {
        let Some(open) = self.open.get_mut(&id) else { return };
        let response = given.response.clone();
        if let Response::Accept { content, draft } = &response {
            open.asker.record_answer(id, &open.question, content);
            open.draft().into_iter().for_each(|held| held.clone_from(draft));
        }
        // Continue on a page that was opened adds nothing to the consent.
        if open.life.stage() == Stage::Waiting {
            open.view.keep = given.keep;
            open.life.answer(given);
        }
        if open.question.is_own() {
            open.life.receive();
        }
        let stays = matches!(response, Response::Opened);
        let _ = open.responses.send(response);
        if stays {
            open.set_opened();
            self.show(id);
        } else {
            open.hide();
            self.report(id);
        }
    }

    /// Says where the answer is, once the question has left the person. One that is received is over.
    pub(super) fn report(&mut self, id: QuestionId) {
        let Some(open) = self.open.get(&id).filter(|open| !open.is_shown()) else { return };
        let Some(outcome) = open.life.outcome() else { return };
        if open.life.stage() == Stage::Received {
            self.close(id, outcome, Parting::Meant);
        } else {
            self.history.record(&open.asker, open.ended(outcome));
        }
    }

    /// Brings a question back as it was answered.
    pub(super) fn bring_back(&mut self, id: QuestionId, miss: &Miss) {
        let Some(open) = self.open.get_mut(&id) else { return };
        open.life.hold(miss);
        if open.asker.is_gone() {
            let (outcome, parting) = (open.life.outcome_of(miss), Parting::of(open.asker.last_end().as_ref()));
            return self.close(id, outcome, parting);
        }
        let Some(Given { response, by, .. }) = open.life.given().cloned() else { return };
        let outcome = open.life.outcome_of(miss);
        log_loss(&open.asker, &outcome);
        open.asker.record_outcome(id, &outcome, by);
        open.asker.record_question(id, &open.question);
        if matches!(response, Response::Accept { .. }) {
            open.show_form_for_panel();
        }
        (open.view.returned, open.view.restorable, open.view.put_off) = (Some(open.life.returned(miss)), None, false);
        open.is_learnt = false;
        open.life.wait_again();
        self.history.remove(id);
        self.show(id);
    }

    pub(super) fn cut_short(&mut self, id: QuestionId, reason: String, parting: Parting) {
        if let Some(open) = self.open.get(&id) {
            self.close(id, open.life.outcome_if_cut_short(reason), parting);
        }
    }

    pub(super) fn close(&mut self, id: QuestionId, outcome: Outcome, parting: Parting) {
        let Some(mut open) = self.open.remove(&id) else { return };
        if let Some(count) = self.counts.get_mut(&open.view.server) {
            *count -= 1;
        }
        let mut ended = open.ended(outcome);
        if ended.answered_by == AnsweredBy::Nobody && matches!(ended.outcome, Outcome::Accepted | Outcome::Cancelled) {
            ended.answered_by = self.answerer;
        }
        // What was received is never a draft, and neither is what the person turned down or never saw.
        let is_wanted = open.life.stage() == Stage::Waiting
            || open.life.given().is_some_and(|given| given.response.accepts() && given.by != AnsweredBy::Standing);
        if is_wanted
            && open.life.stage() != Stage::Received
            && let Some(draft) = open.draft().map(std::mem::take)
        {
            ended.has_draft = self.drafts.keep(&open, &draft, &ended.outcome, parting);
            ended.has_text = ended.has_draft && self.drafts.text(id).is_some();
        }
        self.history.record(&open.asker, ended);
        open.asker.record_late_findings(id, &open.question);
    }

    pub(super) fn record_refusal(&mut self, asker: &Asker, message: &str, reason: String) {
        let id = self.next_id();
        asker.record_refusal(id, message, &reason);
        self.history.record(asker, unanswered(id, asker, message, Outcome::Refused { reason }));
    }

    /// Shows what has changed about who asks.
    pub(super) fn describe_asker(&mut self, id: QuestionId) {
        if let Some(open) = self.open.get_mut(&id)
            && open.asker.describe(&mut open.view)
            && open.is_shown()
        {
            self.show(id);
        }
    }

    pub(super) fn admit_ruled_out(&mut self, server: &str) {
        for id in
            self.ids(|open| open.asker.server == server && open.life.is_unsent() && !open.asker.ruled_out.is_empty())
        {
            self.open.get_mut(&id).into_iter().for_each(|open| open.asker.admit_ruled_out());
            self.describe_asker(id);
        }
    }

    pub(super) fn ids(&self, which: impl Fn(&Open) -> bool) -> Vec<QuestionId> {
        self.open.values().filter(|open| which(open)).map(|open| open.view.id).collect()
    }

    pub(super) fn update_panels(&mut self, ids: impl RangeBounds<QuestionId>) {
        for (_, open) in self.open.range_mut(ids).filter(|(_, open)| open.is_shown()) {
            let Open { view, question, aside, .. } = open;
            let state = question.panel_state(&self.library, &view.server, aside.as_ref());
            if view.panel != state {
                view.panel = state;
                self.events.emit(Event::Question { question: view.clone() });
            }
        }
    }

    pub(super) fn set_memory(&mut self, id: QuestionId, memory: Option<Arc<Recall>>) {
        let Some(open) = self.get_mut(id) else { return };
        let (memory, view) = (open.with_proposals(memory), &mut open.view);
        // A form that has come back stays as it was answered.
        if view.returned.is_none() && view.memory != memory {
            view.memory.clone_from(&memory);
            self.events.emit(Event::Recall { id, memory });
        }
    }

    pub(super) fn untouched_forms(&self, server: &str) -> Vec<QuestionId> {
        let is_untouched = |view: &&QuestionView| {
            view.server == server
                && view.returned.is_none()
                && matches!(&view.body, QuestionBody::Form { draft, .. } if draft.0.is_empty())
        };
        self.shown().filter(is_untouched).map(|view| view.id).collect()
    }
}

/// A field that the person has touched since keeps its input.
fn restore(open: &mut Open, kept: Kept) {
    open.view.returned = Some(kept.returned());
    open.show_form_for_panel();
    if let Some(draft) = open.draft() {
        for (field, input) in kept.draft.0 {
            draft.0.entry(field).or_insert(input);
        }
    }
}
