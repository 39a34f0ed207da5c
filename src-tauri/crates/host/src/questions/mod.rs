//! The one queue that every question goes through: ask, answer and watch.

mod panel;
mod pending;
mod question;
mod queue;
mod record;
mod remember;

use std::sync::Arc;

use midcall_form::{Draft, FieldCheck, Form, Input, Reading};
use parking_lot::Mutex;
use serde_json::Value;

pub(crate) use self::panel::PanelRequest;
pub(crate) use self::pending::{Asker, Pending, Response};
pub(crate) use self::question::{Kind, Question};
use self::queue::Queue;
use crate::api::{Answer, AnsweredBy, EndedQuestion, Keep, QuestionBody, QuestionId, QuestionView};
use crate::browser::Browser;
use crate::calls::CallEnd;
use crate::events::Events;
use crate::memory::Memory;
use crate::panels::Library;
use crate::{ErrorCode, HostError, Result};

pub(crate) const WAITING_PER_SERVER: usize = 1000;

#[derive(Clone)]
pub(crate) struct Questions {
    queue: Arc<Mutex<Queue>>,
    browser: Browser,
    library: Arc<Library>,
    memory: Arc<Memory>,
}

impl Questions {
    pub(crate) fn new(events: Events, browser: Browser, library: Arc<Library>, memory: Arc<Memory>) -> Self {
        Self { queue: Arc::new(Mutex::new(Queue::new(events, library.clone()))), browser, library, memory }
    }

    pub(crate) fn set_answerer(&self, answerer: AnsweredBy) {
        self.queue.lock().answerer = answerer;
    }

    /// Reads a request's params. An unusable one goes into the history, and the error is the reason.
    pub(crate) fn read(&self, asker: &Asker, params: &Value) -> std::result::Result<Question, String> {
        let message = params["message"].as_str().unwrap_or_default();
        let Reading { request, findings } = midcall_form::read(params);
        let request = request.map_err(|refusal| self.refuse(asker, message, refusal.to_string()))?;
        Ok(Question { findings, ..Question::asked(request, params, || self.library.identity(&asker.server)) })
    }

    pub(crate) fn refuse(&self, asker: &Asker, message: &str, reason: String) -> String {
        self.queue.lock().record_refusal(asker, message, reason.clone());
        reason
    }

    /// `opened` skips the consent of a link that the person has already opened.
    pub(crate) fn ask(&self, asker: &Asker, question: Question, opened: bool) -> std::result::Result<Pending, String> {
        if self.queue.lock().waiting_from(&asker.server) >= WAITING_PER_SERVER {
            let reason = "This server already has 1,000 questions waiting, which is the limit.".to_owned();
            return Err(self.refuse(asker, &question.message, reason));
        }
        Ok(Pending::enqueue(self.clone(), asker.clone(), question, opened))
    }

    /// A bad answer leaves the question open, and the first good one wins.
    pub(crate) fn answer(&self, id: QuestionId, answer: Answer) -> Result<()> {
        self.answer_and_keep(id, answer, Keep::default())
    }

    pub(crate) fn answer_and_keep(&self, id: QuestionId, answer: Answer, keep: Keep) -> Result<()> {
        let (question, opened) = self.question(id)?;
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
            (Answer::Continue, Kind::Panel) => {
                let unsent = self.queue.lock().get_mut(id).ok_or_else(gone)?.unsent.clone();
                Response::Accept { content: unsent.ok_or_else(wrong_kind)?, draft: Draft::default() }
            }
            (Answer::Submit { draft }, Kind::Review(review)) => {
                Response::Accept { content: review.arguments(&draft).map_err(HostError::in_fields)?, draft }
            }
            (Answer::Open, Kind::Link(link)) => {
                self.browser.open(&link.url)?;
                self.queue.lock().mark_opened(id);
                return Ok(());
            }
            (Answer::Continue, Kind::Link(_)) if opened => Response::Continue,
            (Answer::Open, Kind::Own(_)) => {
                let _ = self.queue.lock().get_mut(id).ok_or_else(gone)?.responses.send(Response::Opened);
                return Ok(());
            }
            (Answer::Continue, Kind::Own(_)) => Response::Continue,
            (Answer::Decline, _) => Response::Decline,
            (Answer::Cancel, _) => Response::Cancel,
            _ => return Err(wrong_kind()),
        };
        self.learn(id, &response, keep)?;
        let teaches = matches!(response, Response::Accept { .. }) || keep.standing.is_some();
        let server = self.settle(id, response, None)?;
        if teaches {
            self.share_with_waiting(&server, id, keep);
        }
        Ok(())
    }

    pub(crate) fn decline_all(&self, server: &str) {
        for question in self.snapshot().0.iter().filter(|question| question.server == server) {
            // One that ended meanwhile needs no answer.
            let _ = self.settle(question.id, Response::Decline, None);
        }
    }

    /// Gives the server's name. The queue stays locked until the response is on its way, so no withdrawal comes between.
    fn settle(&self, id: QuestionId, response: Response, by: Option<AnsweredBy>) -> Result<String> {
        let mut queue = self.queue.lock();
        let waiting = queue.end_by(id, response.outcome(), by).ok_or_else(gone)?;
        if let Response::Accept { content, .. } = &response {
            waiting.asker.record_answer(id, &waiting.question, content);
        }
        // The server already has its consent, so backing out of an opened link can only mean the call.
        if !response.accepts()
            && waiting.is_opened()
            && let [call] = &waiting.asker.calls[..]
        {
            call.ended.end(CallEnd::Stopped);
        }
        let _ = waiting.responses.send(response);
        Ok(waiting.view.server)
    }

    pub(crate) fn edit(&self, id: QuestionId, field: usize, input: Input) -> Result<FieldCheck> {
        let (question, _) = self.question(id)?;
        let form = question.form().ok_or_else(gone)?;
        if let Some(QuestionBody::Form { draft, .. } | QuestionBody::Review { draft, .. }) =
            self.queue.lock().get_mut(id).map(|waiting| &mut waiting.view.body)
        {
            save_input(form, draft, field, &input);
        }
        Ok(form.check_input(field, &input))
    }

    /// Shows what has changed about the clients behind the waiting questions.
    pub(crate) fn refresh_clients(&self) {
        self.queue.lock().refresh_clients();
    }

    pub(crate) fn snapshot(&self) -> (Vec<QuestionView>, Vec<EndedQuestion>) {
        self.queue.lock().snapshot()
    }

    fn question(&self, id: QuestionId) -> Result<(Arc<Question>, bool)> {
        self.queue.lock().get_mut(id).map(|waiting| (waiting.question.clone(), waiting.is_opened())).ok_or_else(gone)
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

fn gone() -> HostError {
    HostError::new(ErrorCode::Gone, "This question is no longer waiting.")
}
