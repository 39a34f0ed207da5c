//! Reads a pasted request and works out the answer to it, with no server and no memory involved.

use midcall_form::{Draft, Form};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::activity::Redactor;
use crate::api::{PlaygroundAnswer, PlaygroundBody, PlaygroundId, PlaygroundView};
use crate::questions::{Kind, Question};
use crate::text::without_lone_surrogates;
use crate::{ErrorCode, HostError, Result};

#[derive(Default)]
pub(crate) struct Playground(Mutex<(PlaygroundId, Option<Question>)>);

impl Playground {
    pub(crate) fn open(&self, text: &str) -> Result<PlaygroundView> {
        let invalid = |message: String| HostError::new(ErrorCode::Invalid, message);
        let text = without_lone_surrogates(text.trim_start_matches('\u{feff}'));
        let document: Value =
            serde_json::from_str(&text).map_err(|error| invalid(format!("This is not valid JSON: {error}.")))?;
        let params = midcall_form::params_in(&document)
            .map_err(|method| invalid(format!("This is a {method} request. Paste an elicitation/create.")))?;

        let report = midcall_form::check(params, None);
        let mut findings = report.findings;
        let request =
            if report.kind == midcall_form::Kind::Refuse { None } else { midcall_form::read(params).request.ok() };
        let question = request.map(|request| Question::asked(request, params, || None));
        let body = match question.as_ref().map(|question| &question.kind) {
            Some(Kind::Form(form)) => PlaygroundBody::Form { form: (**form.model()).clone() },
            Some(Kind::Link(link)) => PlaygroundBody::Link { link: link.model.clone() },
            Some(_) => PlaygroundBody::Panel,
            // The report puts a refusal's reason first.
            None => PlaygroundBody::Refused { reason: findings.drain(..1).map(|first| first.message).collect() },
        };
        let message = question.as_ref().map(|question| question.message.clone()).unwrap_or_default();
        let handler_type = question.as_ref().and_then(|question| Some(question.panel.as_ref()?.handler_type.clone()));
        let mut state = self.0.lock();
        *state = (state.0 + 1, question);
        Ok(PlaygroundView { id: state.0, message, handler_type, body, findings })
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
        let state = self.0.lock();
        let outcome = if state.0 == id { state.1.as_ref().and_then(work) } else { None };
        outcome.ok_or_else(|| HostError::new(ErrorCode::Gone, "The playground no longer shows this form."))
    }
}
