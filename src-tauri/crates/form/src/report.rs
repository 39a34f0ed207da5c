//! The verdict on one request and one answer, as `midcall check` prints it.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::wording::NOT_AN_OBJECT;
use crate::{Draft, FieldMessage, Reading, Refusal, RequestKind, read};

/// A connection stops a larger request before it gets to [`read`].
const MAX_FRAME_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Form,
    Url,
    Panel,
    Refuse,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub kind: Kind,
    pub fields: Vec<String>,
    /// What the untouched form sends, if that is a valid answer.
    pub defaults: Option<Map<String, Value>>,
    /// About the request. A refusal's reason comes first.
    pub findings: Vec<FieldMessage>,
    /// About the answer.
    pub errors: Vec<FieldMessage>,
}

/// Reads a request's params and, if given, checks an answer's `content` against them.
pub fn check(params: &Value, answer: Option<&Value>) -> Report {
    let reading = if params.to_string().len() > MAX_FRAME_BYTES {
        Reading { request: Err(Refusal::new("", "The request is over the limit of 16 MiB.")), findings: Vec::new() }
    } else {
        read(params)
    };
    let mut report = Report {
        kind: Kind::Refuse,
        fields: Vec::new(),
        defaults: None,
        findings: reading.findings,
        errors: Vec::new(),
    };
    match reading.request.map(|request| request.kind) {
        Err(refusal) => report.findings.insert(0, FieldMessage { field: refusal.field, message: refusal.reason }),
        Ok(RequestKind::Form(form)) => {
            report.kind = Kind::Form;
            report.findings.extend(form.late_findings());
            report.fields = form.model().fields.iter().map(|field| field.name.clone()).collect();
            report.defaults = form.answer(&Draft::default()).ok();
            report.errors = answer.map(|content| form.validate(content)).unwrap_or_default();
        }
        Ok(RequestKind::Link(_)) => {
            report.kind = Kind::Url;
            if answer
                .is_some_and(|content| !content.is_null() && content.as_object().is_none_or(|keys| !keys.is_empty()))
            {
                report.errors.push(FieldMessage::new("", "The answer to a link has no content."));
            }
        }
        Ok(RequestKind::Panel) => {
            report.kind = Kind::Panel;
            if answer.is_some_and(|content| !content.is_object()) {
                report.errors.push(FieldMessage::new("", NOT_AN_OBJECT));
            }
        }
    }
    report
}
