//! Tells Activity about each question.

use serde_json::{Map, Value};

use super::{Asker, Kind, Miss, Question};
use crate::activity::Asked;
use crate::api::{AnsweredBy, AskedKind, Outcome, QuestionBody, QuestionId};

impl Asker {
    pub(super) fn record_question(&self, id: QuestionId, question: &Question) {
        let kind = match &question.kind {
            Kind::Form(_) => AskedKind::Form,
            Kind::Link(_) => AskedKind::Link,
            Kind::Panel => AskedKind::Panel,
            Kind::Review(_) => AskedKind::Review,
            Kind::Own(QuestionBody::SignIn { .. }) => AskedKind::SignIn,
            Kind::Own(_) => AskedKind::SwitchProtocol,
        };
        let (message, findings, uncertain) = (&question.message, &question.findings, self.runs.len() > 1);
        for log in &self.logs {
            let fields = question.form().into_iter().flat_map(|form| &form.model().fields).map(|field| &*field.name);
            log.asked(id, Asked { kind, message, fields: fields.collect(), findings, uncertain });
            if question.is_opened {
                log.repeats_link(id);
            }
        }
        self.record_secrets(question, &Map::new());
    }

    pub(super) fn record_refusal(&self, id: QuestionId, message: &str, reason: &str) {
        let findings = &[midcall_form::FieldMessage { field: String::new(), message: reason.to_owned() }];
        let (kind, uncertain) = (AskedKind::Unusable, self.runs.len() > 1);
        self.logs
            .iter()
            .for_each(|log| log.asked(id, Asked { kind, message, fields: Vec::new(), findings, uncertain }));
    }

    pub(super) fn record_answer(&self, id: QuestionId, question: &Question, content: &Map<String, Value>) {
        self.record_secrets(question, content);
        self.logs.iter().for_each(|log| log.answered(id, content));
    }

    pub(super) fn record_outcome(&self, id: QuestionId, outcome: &Outcome, by: AnsweredBy) {
        self.logs.iter().for_each(|log| log.question_ended(id, outcome, by));
    }

    /// Compiling every pattern would hold up the dialog, so it waits until the question has ended.
    pub(super) fn record_late_findings(&self, id: QuestionId, question: &Question) {
        if let (Kind::Form(form), Ok(runtime)) = (&question.kind, tokio::runtime::Handle::try_current())
            && !self.logs.is_empty()
            && question.schema.contains("\"pattern")
        {
            let (logs, form) = (self.logs.clone(), form.clone());
            runtime.spawn_blocking(move || {
                let findings = form.late_findings();
                logs.iter().for_each(|log| log.found(id, &findings));
            });
        }
    }

    /// Any of the calls may be the one whose result repeats the secret.
    fn record_secrets(&self, question: &Question, content: &Map<String, Value>) {
        let fields = question.secret_fields();
        if !fields.is_empty() {
            self.runs.iter().chain(&self.ruled_out).for_each(|run| run.log.secrets(fields.clone(), content));
        }
    }

    /// A server that refuses an answer may quote it.
    pub(super) fn without_secrets(&self, miss: &Miss) -> Miss {
        let mut miss = miss.clone();
        let (Miss::NotSent(cause) | Miss::Unsure(cause)) = &mut miss;
        self.logs.iter().for_each(|log| *cause = log.for_failures().hide(cause));
        miss
    }
}
