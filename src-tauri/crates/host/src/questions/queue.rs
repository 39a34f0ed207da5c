//! What waits, what ended, and the drafts that outlive their question.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::RangeBounds;
use std::sync::Arc;

use midcall_form::Draft;
use serde_json::{Map, Value};
use tokio::sync::mpsc::UnboundedSender;

use super::panel::Aside;
use super::{Asker, Kind, Question, Response};
use crate::api::{AnsweredBy, EndedQuestion, Event, Outcome, QuestionBody, QuestionId, QuestionView, Recall};
use crate::calls::Asking;
use crate::events::{Events, now};
use crate::panels::Library;
use crate::text::shorten;

const HISTORY: usize = 200;
const KEPT_DRAFTS: usize = 50;
const SUMMARY_LENGTH: usize = 200;

pub(super) struct Waiting {
    pub(super) view: QuestionView,
    pub(super) question: Arc<Question>,
    pub(super) asker: Asker,
    pub(super) responses: UnboundedSender<Response>,
    pub(super) aside: Option<Aside>,
    /// An answer that did not reach the server.
    pub(super) unsent: Option<Map<String, Value>>,
    _stopped_clocks: Vec<Asking>,
}

impl Waiting {
    pub(super) fn is_opened(&self) -> bool {
        matches!(self.view.body, QuestionBody::Link { opened: true, .. })
    }
}

/// How a question starts out.
#[derive(Default)]
pub(super) struct Start {
    pub(super) draft: Option<Draft>,
    pub(super) opened: bool,
    pub(super) undelivered: Option<String>,
    pub(super) unsent: Option<Map<String, Value>>,
    pub(super) memory: Option<Arc<Recall>>,
}

struct KeptDraft {
    server: String,
    question: Arc<Question>,
    draft: Draft,
}

pub(super) struct Queue {
    events: Events,
    library: Arc<Library>,
    /// Who gives the answers that come through the API.
    pub(super) answerer: AnsweredBy,
    last_id: QuestionId,
    waiting: BTreeMap<QuestionId, Waiting>,
    counts: HashMap<String, usize>,
    ended: VecDeque<EndedQuestion>,
    kept: VecDeque<KeptDraft>,
}

impl Queue {
    pub(super) fn new(events: Events, library: Arc<Library>) -> Self {
        let (waiting, counts, ended, kept) = Default::default();
        Self { events, library, answerer: AnsweredBy::Person, last_id: 0, waiting, counts, ended, kept }
    }

    pub(super) fn waiting_from(&self, server: &str) -> usize {
        self.counts.get(server).copied().unwrap_or_default()
    }

    pub(super) fn get_mut(&mut self, id: QuestionId) -> Option<&mut Waiting> {
        self.waiting.get_mut(&id)
    }

    pub(super) fn snapshot(&self) -> (Vec<QuestionView>, Vec<EndedQuestion>) {
        (self.waiting.values().map(|waiting| waiting.view.clone()).collect(), self.ended.iter().cloned().collect())
    }

    pub(super) fn add(
        &mut self,
        asker: &Asker,
        question: &Arc<Question>,
        start: Start,
        responses: UnboundedSender<Response>,
    ) -> QuestionId {
        let body = match &question.kind {
            Kind::Form(form) => {
                let draft = start.draft.or_else(|| self.take_kept_draft(&asker.server, question)).unwrap_or_default();
                QuestionBody::Form { form: form.model().clone(), draft }
            }
            Kind::Link(link) => QuestionBody::Link { link: link.model.clone(), opened: start.opened },
            Kind::Review(review) => {
                let draft = self.take_kept_draft(&asker.server, question).unwrap_or_default();
                QuestionBody::Review { form: review.form().model().clone(), draft, leading: review.leading() }
            }
            Kind::Own(body) => body.clone(),
            Kind::Panel => QuestionBody::MissingPanel {
                handler_type: question.panel.as_ref().map(|panel| panel.handler_type.clone()).unwrap_or_default(),
                unsent: start.unsent.is_some(),
            },
        };
        // A panel would start afresh, while the form shows the answer that is to be sent again.
        let aside = (start.unsent.is_some() && matches!(question.kind, Kind::Form(_))).then_some(Aside::Chosen);
        self.last_id += 1;
        let view = QuestionView {
            id: self.last_id,
            server: asker.server.clone(),
            call: asker.call().map(|call| call.id),
            tool: asker.tool(),
            client: asker.client(),
            message: question.message.as_str().into(),
            asked_at: now(),
            undelivered: start.undelivered,
            body,
            panel: question.panel.as_ref().map(|panel| panel.state(&self.library, &asker.server, aside.as_ref())),
            memory: start.memory,
        };
        self.events.emit(Event::Question { question: view.clone() });
        asker.record_question(view.id, question);
        *self.counts.entry(asker.server.clone()).or_default() += 1;
        let _stopped_clocks = asker.calls.iter().map(|call| call.asking()).collect();
        let (question, asker) = (question.clone(), asker.clone());
        let waiting = Waiting { view, question, asker, responses, aside, unsent: start.unsent, _stopped_clocks };
        self.waiting.insert(self.last_id, waiting);
        self.last_id
    }

    /// A question with a standing answer never waits, so no dialog opens for it.
    pub(super) fn answer_unseen(&mut self, asker: &Asker, question: &Question, response: &Response) -> QuestionId {
        self.last_id += 1;
        asker.record_question(self.last_id, question);
        if let Response::Accept { content, .. } = response {
            asker.record_answer(self.last_id, question, content);
        }
        self.record_by(self.last_id, asker, &question.message, response.outcome(), Some(AnsweredBy::Standing));
        self.last_id
    }

    pub(super) fn set_memory(&mut self, id: QuestionId, memory: Option<Arc<Recall>>) {
        // A form that holds an undelivered answer is to be sent again as it is.
        let view = self.waiting.get_mut(&id).map(|waiting| &mut waiting.view);
        if let Some(view) = view.filter(|view| view.undelivered.is_none() && view.memory != memory) {
            view.memory.clone_from(&memory);
            self.events.emit(Event::Recall { id, memory });
        }
    }

    pub(super) fn untouched_forms(&self, server: &str) -> Vec<QuestionId> {
        let is_untouched = |view: &&QuestionView| {
            view.server == server
                && view.undelivered.is_none()
                && matches!(&view.body, QuestionBody::Form { draft, .. } if draft.0.is_empty())
        };
        self.waiting.values().map(|waiting| &waiting.view).filter(is_untouched).map(|view| view.id).collect()
    }

    /// The server's oldest question, and its first after `id`.
    pub(super) fn next_in_line(&self, server: &str, id: QuestionId) -> Vec<QuestionId> {
        let first_from = |from| self.waiting.range(from..).find(|(_, it)| it.view.server == server).map(|(id, _)| *id);
        let mut next: Vec<_> = [0, id].into_iter().filter_map(first_from).collect();
        next.dedup();
        next
    }

    pub(super) fn show(&mut self, id: QuestionId, body: QuestionBody) {
        if let Some(waiting) = self.waiting.get_mut(&id) {
            waiting.view.body = body;
            self.events.emit(Event::Question { question: waiting.view.clone() });
        }
    }

    pub(super) fn update_panels(&mut self, ids: impl RangeBounds<QuestionId>) {
        for (_, Waiting { view, question, aside, .. }) in self.waiting.range_mut(ids) {
            let state = question.panel.as_ref().map(|panel| panel.state(&self.library, &view.server, aside.as_ref()));
            if view.panel != state {
                view.panel = state;
                self.events.emit(Event::Question { question: view.clone() });
            }
        }
    }

    pub(super) fn refresh_clients(&mut self) {
        for waiting in self.waiting.values_mut() {
            let client = waiting.asker.client();
            if waiting.view.client != client {
                waiting.view.client = client;
                self.events.emit(Event::Question { question: waiting.view.clone() });
            }
        }
    }

    pub(super) fn mark_opened(&mut self, id: QuestionId) {
        let Some(waiting) = self.waiting.get_mut(&id) else { return };
        if let QuestionBody::Link { opened: opened @ false, .. } = &mut waiting.view.body {
            *opened = true;
            self.events.emit(Event::Question { question: waiting.view.clone() });
            let _ = waiting.responses.send(Response::Opened);
        }
    }

    /// `None` when the question has already ended, so that each ends once.
    pub(super) fn end(&mut self, id: QuestionId, outcome: Outcome) -> Option<Waiting> {
        self.end_by(id, outcome, None)
    }

    pub(super) fn end_by(&mut self, id: QuestionId, outcome: Outcome, by: Option<AnsweredBy>) -> Option<Waiting> {
        let waiting = self.waiting.remove(&id)?;
        if let Some(count) = self.counts.get_mut(&waiting.view.server) {
            *count -= 1;
        }
        self.record_by(id, &waiting.asker, &waiting.view.message, outcome, by);
        waiting.asker.record_late_findings(id, &waiting.question);
        Some(waiting)
    }

    pub(super) fn record_refusal(&mut self, asker: &Asker, message: &str, reason: String) {
        self.last_id += 1;
        asker.record_refusal(self.last_id, message, &reason);
        self.record(self.last_id, asker, message, Outcome::Refused { reason });
    }

    /// Replaces any earlier record of `id`.
    pub(super) fn record(&mut self, id: QuestionId, asker: &Asker, message: &str, outcome: Outcome) {
        self.record_by(id, asker, message, outcome, None);
    }

    fn record_by(&mut self, id: QuestionId, asker: &Asker, message: &str, outcome: Outcome, by: Option<AnsweredBy>) {
        let is_unanswered = matches!(outcome, Outcome::Withdrawn { .. } | Outcome::Refused { .. });
        let answered_by = by.unwrap_or(if is_unanswered { AnsweredBy::Nobody } else { self.answerer });
        asker.log().into_iter().for_each(|log| log.question_ended(id, &outcome, answered_by));
        let summary = shorten(message.trim(), SUMMARY_LENGTH);
        let ended = EndedQuestion {
            id,
            server: asker.server.clone(),
            tool: asker.tool(),
            summary,
            ended_at: now(),
            outcome,
            answered_by,
        };
        self.events.emit(Event::QuestionEnded { ended: ended.clone() });
        self.ended.retain(|earlier| earlier.id != id);
        push_capped(&mut self.ended, ended, HISTORY);
    }

    /// Keeps a draft, less its secrets, for when the server asks the same again.
    pub(super) fn keep_draft(&mut self, server: &str, question: &Arc<Question>, draft: &Draft) {
        let Some(form) = question.form() else { return };
        let draft = form.without_secrets(draft);
        if !draft.0.is_empty() {
            let kept = KeptDraft { server: server.to_owned(), question: question.clone(), draft };
            push_capped(&mut self.kept, kept, KEPT_DRAFTS);
        }
    }

    fn take_kept_draft(&mut self, server: &str, question: &Question) -> Option<Draft> {
        let same = |kept: &KeptDraft| match (kept.question.form(), question.form()) {
            (Some(earlier), Some(form)) => {
                kept.server == server && kept.question.message == question.message && earlier.model() == form.model()
            }
            _ => false,
        };
        Some(self.kept.remove(self.kept.iter().rposition(same)?)?.draft)
    }
}

fn push_capped<T>(items: &mut VecDeque<T>, item: T, cap: usize) {
    if items.len() == cap {
        items.pop_front();
    }
    items.push_back(item);
}
