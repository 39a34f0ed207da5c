//! Reads a pasted request and works out the answer to it, with no server and no memory involved.

use std::collections::HashMap;

use midcall_form::{Document, Draft, Form, KeyedReport, Report};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::activity::Redactor;
use crate::api::{PlaygroundAnswer, PlaygroundBody, PlaygroundId, PlaygroundQuestion, PlaygroundRound, PlaygroundView};
use crate::questions::{Kind, Question};
use crate::text::without_lone_surrogates;
use crate::{ErrorCode, HostError, Result};

#[derive(Default)]
pub(crate) struct Playground(Mutex<State>);

#[derive(Default)]
struct State {
    last_id: PlaygroundId,
    questions: HashMap<PlaygroundId, Question>,
}

impl Playground {
    pub(crate) fn open(&self, text: &str) -> Result<PlaygroundView> {
        let invalid = |message: String| HostError::new(ErrorCode::Invalid, message);
        let text = without_lone_surrogates(text.trim_start_matches('\u{feff}'));
        let document: Value =
            serde_json::from_str(&text).map_err(|error| invalid(format!("This is not valid JSON: {error}.")))?;
        let mut tried = Vec::new();
        let round = match Document::of(&document).map_err(|cause| invalid(cause.to_string()))? {
            Document::Question(params) => {
                tried.push(try_out(None, &params, midcall_form::check(&params, None)));
                None
            }
            Document::Round(result) => {
                let round = midcall_form::check_round(result, None);
                let is_refused = round.is_faulty();
                for KeyedReport { key, report } in round.questions {
                    let params = &result["inputRequests"][&key]["params"];
                    tried.push(try_out(Some(key), params, report));
                }
                Some(PlaygroundRound { is_refused, findings: round.findings, elsewhere: round.elsewhere })
            }
        };

        let mut state = self.0.lock();
        state.questions.clear();
        let mut questions = Vec::new();
        for (shown, question) in tried {
            state.last_id += 1;
            let id = state.last_id;
            state.questions.extend(question.map(|question| (id, question)));
            questions.push(PlaygroundQuestion { id, ..shown });
        }
        Ok(PlaygroundView { round, questions, checked_hosts: midcall_form::checked_hosts().to_vec() })
    }

    pub(crate) fn form(&self, id: PlaygroundId) -> Result<Form> {
        self.with(id, |question| question.form().cloned())
    }

    pub(crate) fn answer(&self, id: PlaygroundId, draft: &Draft) -> Result<PlaygroundAnswer> {
        self.with(id, |question| {
            Some(match question.form()?.answer(draft) {
                Ok(content) => {
                    let result = format!("{:#}", json!({ "action": "accept", "content": content }));
                    let mut redactor = Redactor::default();
                    redactor.learn(question.secret_fields());
                    PlaygroundAnswer { result: Some(redactor.hide(&result)), errors: Vec::new() }
                }
                Err(errors) => PlaygroundAnswer { result: None, errors },
            })
        })
    }

    fn with<T>(&self, id: PlaygroundId, work: impl FnOnce(&Question) -> Option<T>) -> Result<T> {
        let outcome = self.0.lock().questions.get(&id).and_then(work);
        outcome.ok_or_else(|| HostError::new(ErrorCode::Gone, "The playground no longer shows this form."))
    }
}

/// What to show, still without its id, and the question unless it is refused.
fn try_out(key: Option<String>, params: &Value, report: Report) -> (PlaygroundQuestion, Option<Question>) {
    let request = if report.is_faulty() { None } else { midcall_form::read(params).request.ok() };
    let question = request.map(|request| Question::asked(request, params, || None));
    let body = match question.as_ref().map(|question| &question.kind) {
        Some(Kind::Form(form)) => PlaygroundBody::Form { form: (**form.model()).clone() },
        Some(Kind::Link(link)) => PlaygroundBody::Link { link: link.model.clone() },
        Some(_) => PlaygroundBody::Panel,
        None => PlaygroundBody::Refused,
    };
    let message = question.as_ref().map(|question| question.message.clone()).unwrap_or_default();
    let handler_type = question.as_ref().and_then(|question| Some(question.panel.as_ref()?.handler_type.clone()));
    let Report { findings, elsewhere, .. } = report;
    (PlaygroundQuestion { id: 0, key, message, handler_type, body, findings, elsewhere }, question)
}
