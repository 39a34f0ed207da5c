//! Tells Activity about each question.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Asker, Kind, Question};
use crate::activity::{Asked, CallLog};
use crate::api::{AskedKind, QuestionBody, QuestionId};

impl Asker {
    /// The timeline of the call that is likeliest to be asking.
    pub(crate) fn log(&self) -> Option<&Arc<CallLog>> {
        self.calls.first().map(|call| &call.log)
    }

    pub(super) fn record_question(&self, id: QuestionId, question: &Question) {
        let Some(log) = self.log() else { return };
        let kind = match &question.kind {
            Kind::Form(_) => AskedKind::Form,
            Kind::Link(_) => AskedKind::Link,
            Kind::Panel => AskedKind::Panel,
            Kind::Review(_) => AskedKind::Review,
            Kind::Own(QuestionBody::SignIn { .. }) => AskedKind::SignIn,
            Kind::Own(_) => AskedKind::SwitchProtocol,
        };
        let fields =
            question.form().into_iter().flat_map(|form| &form.model().fields).map(|field| &*field.name).collect();
        let (message, findings) = (&question.message, &question.findings);
        log.asked(id, Asked { kind, message, fields, findings, uncertain: self.calls.len() > 1 });
        self.record_secrets(question, &Map::new());
    }

    pub(super) fn record_refusal(&self, id: QuestionId, message: &str, reason: &str) {
        let findings = &[midcall_form::FieldMessage { field: String::new(), message: reason.to_owned() }];
        let asked =
            Asked { kind: AskedKind::Unusable, message, fields: Vec::new(), findings, uncertain: self.calls.len() > 1 };
        if let Some(log) = self.log() {
            log.asked(id, asked);
        }
    }

    pub(super) fn record_answer(&self, id: QuestionId, question: &Question, content: &Map<String, Value>) {
        self.record_secrets(question, content);
        self.log().into_iter().for_each(|log| log.answered(id, content));
    }

    /// Compiling every pattern would hold up the dialog, so it waits until the question has ended.
    pub(super) fn record_late_findings(&self, id: QuestionId, question: &Question) {
        if let (Some(log), Kind::Form(form), Ok(runtime)) =
            (self.log(), &question.kind, tokio::runtime::Handle::try_current())
            && question.schema.contains("\"pattern")
        {
            let (log, form) = (log.clone(), form.clone());
            runtime.spawn_blocking(move || log.found(id, &form.late_findings()));
        }
    }

    /// Any of the calls may be the one whose result repeats the secret.
    fn record_secrets(&self, question: &Question, content: &Map<String, Value>) {
        let names = question.secret_fields();
        if !names.is_empty() {
            self.calls.iter().for_each(|call| call.log.secrets(names.clone(), content));
        }
    }
}
