//! What the person does with a question that is before them.

use std::sync::Arc;

use midcall_form::{Draft, FieldCheck, Form, Input};

use super::drafts::Parting;
use super::life::{Given, Stage};
use super::reviewing::{decline_with, draft_of, run_with};
use super::{Asker, Kind, Question, Questions, Response, gone};
use crate::api::{Answer, AnsweredBy, Attempt, Forget, Keep, Outcome, QuestionId};
use crate::runs::RunEnd;
use crate::{ErrorCode, HostError, Result};

/// A question as it stood when an answer came.
struct Before {
    asker: Asker,
    question: Arc<Question>,
    is_opened: bool,
    last_response: Option<Response>,
}

impl Questions {
    /// A bad answer leaves the question open, and the first good one to each attempt wins.
    pub(crate) fn answer(&self, id: QuestionId, attempt: Attempt, answer: Answer, keep: Keep) -> Result<()> {
        let Before { asker, question, is_opened, last_response } = self.before(id, attempt)?;
        let response = match (answer, &question.kind) {
            (Answer::Submit { draft }, Kind::Form(form)) => {
                Response::Accept { content: form.answer(&draft).map_err(HostError::in_fields)?, draft }
            }
            (Answer::Content(content), Kind::Form(form)) => {
                let content = question.check(content)?;
                Response::Accept { draft: form.draft_from(&content), content }
            }
            (Answer::Content(content), Kind::Panel) => {
                Response::Accept { content: question.check(content)?, draft: Draft::default() }
            }
            (Answer::Continue, Kind::Panel) => last_response.filter(Response::accepts).ok_or_else(wrong_kind)?,
            (Answer::Submit { draft }, Kind::Review(review)) => run_with(review, question.terms, draft)?,
            (Answer::Content(edits), Kind::Review(review)) => {
                run_with(review, question.terms, draft_of(review, edits)?)?
            }
            (Answer::DeclineWithNote { note }, Kind::Review(_)) if question.terms.takes_note => decline_with(note)?,
            (Answer::Open, Kind::Link(link)) => {
                self.browser.open(&link.url)?;
                if is_opened {
                    return Ok(());
                }
                Response::Opened
            }
            (Answer::Continue, Kind::Link(_)) if is_opened => Response::Continue,
            (Answer::Open, Kind::Own(_)) => {
                let _ = self.queue.lock().get_mut(id).ok_or_else(gone)?.responses.send(Response::Opened);
                return Ok(());
            }
            (Answer::Continue, Kind::Own(_)) => Response::Continue,
            (Answer::Decline | Answer::Cancel, _) if is_opened => return self.leave_page(id, &asker),
            (Answer::Decline, _) => Response::Decline,
            (Answer::Cancel, _) => Response::Cancel,
            _ => return Err(wrong_kind()),
        };
        self.check_keep(&asker, &question, &response, keep)?;
        let by = self.queue.lock().answerer;
        self.settle(id, attempt, Given { response, keep, by })
    }

    pub(super) fn settle(&self, id: QuestionId, attempt: Attempt, given: Given) -> Result<()> {
        let mut queue = self.queue.lock();
        let open = queue.get_mut(id).filter(|open| open.life.attempt() == attempt).ok_or_else(gone)?;
        if matches!(given.response, Response::Opened) && open.life.stage() != Stage::Waiting {
            return Ok(());
        }
        queue.answer(id, given);
        Ok(())
    }

    /// The server already has its consent, so backing out of an opened link can only mean the call.
    fn leave_page(&self, id: QuestionId, asker: &Asker) -> Result<()> {
        let mut running = asker.runs.iter().filter(|run| run.is_running());
        let (run, is_another) = (running.next(), running.next().is_some());
        if is_another || run.is_some() && asker.runs.len() > 1 {
            let advice = "The server already has your consent, and did not say which call asked. Stop that call where \
                          it was started, or choose Continue to close this.";
            return Err(HostError::new(ErrorCode::Invalid, advice));
        }
        match run {
            Some(run) => {
                run.end(RunEnd::Stopped);
                self.queue.lock().close(id, Outcome::Cancelled, Parting::Meant);
                self.end_run(run, RunEnd::Stopped);
            }
            None => self.queue.lock().cut_short(id, "You closed it.".to_owned(), Parting::Meant),
        }
        Ok(())
    }

    /// `through` is the newest question that the person was shown. One that came later is not theirs to decline yet.
    pub(crate) fn decline_all(&self, server: &str, through: Option<QuestionId>) {
        for view in self.snapshot().0 {
            if view.server == server && through.is_none_or(|through| view.id <= through) {
                // One that ended meanwhile needs no answer.
                let _ = self.answer(view.id, view.attempt, Answer::Decline, Keep::default());
            }
        }
    }

    pub(crate) fn edit(&self, id: QuestionId, field: usize, input: Input) -> Result<FieldCheck> {
        let mut queue = self.queue.lock();
        let open = queue.get_mut(id).ok_or_else(gone)?;
        let question = open.question.clone();
        let (form, draft) = question.form().zip(open.draft()).ok_or_else(gone)?;
        save_input(form, draft, field, &input);
        drop(queue);
        Ok(form.check_input(field, &input))
    }

    pub(crate) fn form(&self, id: QuestionId) -> Result<Form> {
        self.queue.lock().get_mut(id).and_then(|open| open.question.form().cloned()).ok_or_else(gone)
    }

    /// Holds the ticks under a form, as `edit` holds its fields.
    pub(crate) fn set_keep(&self, id: QuestionId, keep: Keep) -> Result<()> {
        self.queue.lock().get_mut(id).ok_or_else(gone)?.view.keep = keep;
        Ok(())
    }

    /// These are now all the questions that do not come up by themselves.
    pub(crate) fn put_off(&self, ids: &[QuestionId]) {
        let ids: std::collections::HashSet<_> = ids.iter().collect();
        self.queue.lock().open.iter_mut().for_each(|(id, open)| open.view.put_off = ids.contains(id));
    }

    pub(crate) fn restore_draft(&self, id: QuestionId) -> Result<()> {
        if self.queue.lock().restore(id) { Ok(()) } else { Err(no_draft()) }
    }

    pub(crate) fn typed_text(&self, id: QuestionId) -> Result<String> {
        self.queue.lock().drafts.text(id).ok_or_else(no_draft)
    }

    pub(crate) fn forget_drafts(&self, what: &Forget) {
        self.queue.lock().drafts.forget(what);
    }

    pub(crate) fn set_answerer(&self, answerer: AnsweredBy) {
        self.queue.lock().answerer = answerer;
        self.keeps_params.store(answerer == AnsweredBy::Script, std::sync::atomic::Ordering::Relaxed);
    }

    fn before(&self, id: QuestionId, attempt: Attempt) -> Result<Before> {
        let mut queue = self.queue.lock();
        let open = queue.get_mut(id).filter(|open| open.life.attempt() == attempt).ok_or_else(gone)?;
        Ok(Before {
            asker: open.asker.clone(),
            question: open.question.clone(),
            is_opened: open.is_opened(),
            last_response: open.life.given().map(|given| given.response.clone()),
        })
    }
}

pub(crate) fn save_input(form: &Form, draft: &mut Draft, field: usize, input: &Input) {
    if field < form.model().fields.len() {
        draft.0.insert(field, input.clone());
    }
}

fn wrong_kind() -> HostError {
    HostError::new(ErrorCode::Invalid, "This question does not take that kind of answer.")
}

fn no_draft() -> HostError {
    HostError::new(ErrorCode::Gone, "That text is no longer kept. It went back into a form, or was forgotten.")
}
