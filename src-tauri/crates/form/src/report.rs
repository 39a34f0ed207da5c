//! The verdict on one request and one answer, as `midcall check` prints it.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::advice::{Carrier, advise};
use crate::flaw::Flaw;
use crate::request::read_with_flaws;
use crate::wording::NOT_AN_OBJECT;
use crate::{Draft, FieldMessage, Finding, Pitfall, Refusal, RequestKind};

/// A connection stops a larger request before it is read.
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
    pub findings: Vec<Finding>,
    /// What else other hosts get wrong, with what they refuse first.
    pub elsewhere: Vec<Pitfall>,
    /// About the answer.
    pub errors: Vec<FieldMessage>,
}

impl Report {
    pub fn is_faulty(&self) -> bool {
        self.kind == Kind::Refuse || !self.errors.is_empty()
    }

    pub(crate) fn refused(refusal: Refusal) -> Self {
        Self { findings: vec![Finding::of_whole(refusal.reason, refusal.fix)], ..Self::empty() }
    }

    fn empty() -> Self {
        Self {
            kind: Kind::Refuse,
            fields: Vec::new(),
            defaults: None,
            findings: Vec::new(),
            elsewhere: Vec::new(),
            errors: Vec::new(),
        }
    }
}

/// Reads a request's params and, if given, checks an answer's `content` against them.
pub fn check(params: &Value, answer: Option<&Value>) -> Report {
    match refuse_oversized(params) {
        Ok(()) => check_carried(params, answer, Carrier::Unknown),
        Err(refusal) => Report::refused(refusal),
    }
}

pub(crate) fn refuse_oversized(message: &Value) -> Result<(), Refusal> {
    if message.to_string().len() <= MAX_FRAME_BYTES {
        return Ok(());
    }
    Err(Refusal::new("", "The request is over the limit of 16 MiB.", "Send less, or link to what is large."))
}

pub(crate) fn check_carried(params: &Value, answer: Option<&Value>, carrier: Carrier) -> Report {
    let (request, mut flaws) = read_with_flaws(params);
    let mut report = Report::empty();
    match request.map(|request| request.kind) {
        Err(refusal) => flaws.insert(0, Flaw::with_fix(&refusal.field, refusal.reason, refusal.fix)),
        Ok(RequestKind::Form(form)) => {
            report.kind = Kind::Form;
            flaws.extend(form.late_flaws());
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
    (report.findings, report.elsewhere) = advise(params, flaws, carrier);
    report
}
