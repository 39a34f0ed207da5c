//! A question from when it is asked until its end is known.

use std::sync::Arc;

use midcall_form::Draft;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::DropGuard;

use super::history::unanswered;
use super::life::Life;
use super::panel::{Aside, PanelMemo};
use super::quoting::Found;
use super::reviewing::LONGEST_NOTE;
use super::{Asker, Kind, Question, Response};
use crate::api::{
    AnsweredBy, Attempt, EndedQuestion, Keep, OfferedValue, Outcome, QuestionBody, QuestionId, QuestionView,
    ReviewSetting,
};
use crate::events::now;
use crate::runs::Asking;

pub(super) struct Open {
    pub(super) view: QuestionView,
    pub(super) question: Arc<Question>,
    pub(super) asker: Asker,
    pub(super) life: Life,
    pub(super) aside: Option<Aside>,
    pub(super) panel_memo: Option<PanelMemo>,
    /// Memory has had its answer.
    pub(super) is_learnt: bool,
    /// The tool's own setting before "Stop reviewing this tool" was pressed in this review.
    pub(super) replaced_review: Option<ReviewSetting>,
    pub(super) proposals: Vec<OfferedValue>,
    pub(super) quotes: Found,
    pub(super) responses: UnboundedSender<Response>,
    /// There while the person has it before them. An opened link stays so after its answer has gone.
    stopped_clocks: Option<Vec<Asking>>,
    _closes: DropGuard,
}

impl Open {
    pub(super) fn new(
        id: QuestionId,
        asker: Asker,
        question: Arc<Question>,
        responses: UnboundedSender<Response>,
        closes: DropGuard,
    ) -> Self {
        let mut view = QuestionView {
            id,
            attempt: Attempt::default(),
            server: asker.server.clone(),
            call: None,
            tool: None,
            client: None,
            arguments: Default::default(),
            is_call_unknown: false,
            candidates: Vec::new(),
            may_be_stopped: false,
            message: question.message.as_str().into(),
            asked_at: now(),
            returned: None,
            restorable: None,
            is_page_unfinished: question.is_opened,
            put_off: false,
            keep: Keep::default(),
            body: body(&question),
            panel: None,
            memory: None,
            quoted: Vec::new(),
        };
        asker.describe(&mut view);
        let life = Life::new();
        Self {
            view,
            question,
            asker,
            life,
            aside: None,
            panel_memo: None,
            is_learnt: false,
            replaced_review: None,
            proposals: Vec::new(),
            quotes: Found::default(),
            responses,
            stopped_clocks: None,
            _closes: closes,
        }
    }

    pub(super) fn is_shown(&self) -> bool {
        self.stopped_clocks.is_some()
    }

    pub(super) fn show(&mut self) {
        self.stopped_clocks = Some(self.asker.runs.iter().map(|run| run.asking()).collect());
        self.view.attempt = self.life.attempt();
    }

    pub(super) fn hide(&mut self) {
        self.stopped_clocks = None;
    }

    pub(super) fn is_opened(&self) -> bool {
        matches!(self.view.body, QuestionBody::Link { opened: true, .. })
    }

    pub(super) fn set_opened(&mut self) {
        if let QuestionBody::Link { opened, .. } = &mut self.view.body {
            *opened = true;
        }
    }

    pub(super) fn draft(&mut self) -> Option<&mut Draft> {
        match &mut self.view.body {
            QuestionBody::Form { draft, .. } | QuestionBody::Review { draft, .. } => Some(draft),
            _ => None,
        }
    }

    /// A panel would start afresh, while the form shows what the question holds.
    pub(super) fn show_form_for_panel(&mut self) {
        if matches!(self.question.kind, Kind::Form(_)) {
            self.aside = Some(Aside::Chosen);
        }
    }

    pub(super) fn ended(&self, outcome: Outcome) -> EndedQuestion {
        let answered_by = match (&outcome, self.life.given()) {
            (Outcome::Withdrawn { .. }, _) | (_, None) => AnsweredBy::Nobody,
            (_, Some(given)) => given.by,
        };
        let ended = unanswered(self.view.id, &self.asker, &self.question.message, outcome);
        EndedQuestion { attempt: self.life.attempt(), answered_by, ..ended }
    }
}

fn body(question: &Question) -> QuestionBody {
    let draft = Draft::default();
    match &question.kind {
        Kind::Form(form) => QuestionBody::Form { form: form.model().clone(), draft },
        Kind::Link(link) => QuestionBody::Link { link: link.model.clone(), opened: false },
        Kind::Review(review) => QuestionBody::Review {
            form: review.form().model().clone(),
            draft,
            leading: review.leading(),
            note: String::new(),
            longest_note: LONGEST_NOTE,
            has_stopped_reviews: false,
            terms: question.terms,
            remark: question.remark.clone(),
        },
        Kind::Own(body) => body.clone(),
        Kind::Panel => QuestionBody::MissingPanel {
            handler_type: question.panel.as_ref().map(|panel| panel.handler_type.clone()).unwrap_or_default(),
        },
    }
}
