//! The verdict on an `input_required` result, and on answers to its questions.

use serde::Serialize;
use serde_json::Value;

use crate::advice::{Carrier, round_pitfalls};
use crate::report::{check_carried, refuse_oversized};
use crate::text::{excerpt, quoted};
use crate::{FieldMessage, Finding, Kind, Pitfall, Refusal, Report};

/// How many questions of one server may wait at once.
pub const MAX_QUESTIONS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RoundKind {
    Round,
    /// The result as a whole is refused, and its questions are not read.
    Refuse,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RoundReport {
    pub kind: RoundKind,
    pub questions: Vec<KeyedReport>,
    /// About the result as a whole. A refusal's reason comes first.
    pub findings: Vec<Finding>,
    pub elsewhere: Vec<Pitfall>,
    /// About the answers as a whole. `field` is a question's key.
    pub errors: Vec<FieldMessage>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct KeyedReport {
    pub key: String,
    #[serde(flatten)]
    pub report: Report,
}

impl RoundReport {
    pub fn is_faulty(&self) -> bool {
        self.kind == RoundKind::Refuse
            || !self.errors.is_empty()
            || self.questions.iter().any(|question| question.report.is_faulty())
    }
}

/// `answers` has the `content` of each question under that question's key.
pub fn check_round(result: &Value, answers: Option<&Value>) -> RoundReport {
    let mut round = RoundReport {
        kind: RoundKind::Round,
        questions: Vec::new(),
        findings: Vec::new(),
        elsewhere: round_pitfalls(),
        errors: Vec::new(),
    };
    if let Err(refusal) = refuse_oversized(result).and_then(|()| refuse_count(result)) {
        round.kind = RoundKind::Refuse;
        round.findings.push(Finding::of_whole(refusal.reason, refusal.fix));
        return round;
    }
    round.findings = findings(result);
    for (key, request) in result["inputRequests"].as_object().into_iter().flatten() {
        let report = if request["method"] == "elicitation/create" {
            check_carried(&request["params"], answers.and_then(|answers| answers.get(key)), Carrier::InputRequired)
        } else {
            Report::refused(not_offered(request))
        };
        round.questions.push(KeyedReport { key: key.clone(), report });
    }
    round.errors = answers.map(|answers| unmatched(answers, result, &round.questions)).unwrap_or_default();
    round
}

fn refuse_count(result: &Value) -> Result<(), Refusal> {
    match result["inputRequests"].as_object().map_or(0, |requests| requests.len()) {
        0 if result["requestState"].is_null() => Err(Refusal::new(
            "",
            "The result says that it needs input, but has neither a question nor a state.",
            "Make \"inputRequests\" an object, with each request under a key of your choice.",
        )),
        count if count > MAX_QUESTIONS => Err(Refusal::new(
            "",
            format!("The result has {count} questions. The limit is 1,000."),
            "Ask them over several rounds.",
        )),
        _ => Ok(()),
    }
}

fn findings(result: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    if result["resultType"].as_str().is_none_or(str::is_empty) {
        let message = "The result has no resultType, so a host may take it for a finished one.";
        findings.push(Finding::of_whole(message, "Add \"resultType\": \"input_required\"."));
    }
    if !result["inputRequests"].is_null() && !result["inputRequests"].is_object() {
        let message = "\"inputRequests\" is not an object, so nothing is asked.";
        findings.push(Finding::of_whole(message, "Make it an object, with each request under a key of your choice."));
    }
    if !result["requestState"].is_null() && !result["requestState"].is_string() {
        let message = "The requestState is not a string, which the specification requires.";
        findings.push(Finding::of_whole(message, "Encode the state as a string."));
    }
    findings
}

fn not_offered(request: &Value) -> Refusal {
    match request["method"].as_str() {
        Some(method) => Refusal::new(
            "",
            format!("This is a {} request and not a question. Midcall does not offer it.", excerpt(method)),
            "Send it only to a client that declares the capability for it.",
        ),
        None => Refusal::new(
            "",
            "This request has no method.",
            "Write it as {\"method\": \"elicitation/create\", \"params\": {…}}.",
        ),
    }
}

fn unmatched(answers: &Value, result: &Value, questions: &[KeyedReport]) -> Vec<FieldMessage> {
    let Some(answers) = answers.as_object() else {
        return vec![FieldMessage::new("", "The answers must be a JSON object, with each content under its key.")];
    };
    let needs_content = |question: &&KeyedReport| matches!(question.report.kind, Kind::Form | Kind::Panel);
    let missing = questions.iter().filter(needs_content).filter(|question| !answers.contains_key(&question.key));
    let missing = missing.map(|KeyedReport { key, .. }| {
        FieldMessage::new(key, format!("This question has no answer. Put its content under {}.", quoted(key)))
    });
    let unknown = answers.keys().filter(|key| result["inputRequests"].get(key).is_none());
    missing.chain(unknown.map(|key| FieldMessage::new(key, "No question has this key."))).collect()
}
