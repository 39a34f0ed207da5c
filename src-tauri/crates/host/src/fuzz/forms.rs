//! An input is JSON: a request's `params`, finished `answers` to it, and a `draft`.

use jsonschema::error::ValidationErrorKind::OneOfMultipleValid;
use midcall_form::{Draft, Form, Link, RequestKind, Review, read};
use serde_json::{Map, Value, json};

use crate::import::fuzz::assert_sentence;

/// Midcall reads these more kindly than JSON Schema 2020-12 does, on purpose. See docs/reference/forms.md.
const READ_KINDLY: [&str; 3] = ["nullable", "$id", "unevaluatedProperties"];

pub(super) fn seed(case: &str) -> String {
    let case: Value = case.parse().expect("a case is JSON");
    let draft = match (read(&case["params"]).request.map(|request| request.kind), case["valid"][0].as_object()) {
        (Ok(RequestKind::Form(form)), Some(valid)) => form.draft_from(valid),
        _ => Draft::default(),
    };
    let list = |key: &str| case[key].as_array().into_iter().flatten();
    let answers: Vec<&Value> = list("valid").chain(list("invalid").map(|invalid| &invalid["content"])).collect();
    json!({ "params": case["params"], "answers": answers, "draft": draft }).to_string()
}

pub(super) fn check(input: &[u8]) -> bool {
    let Ok(input) = serde_json::from_slice::<Value>(input) else { return false };
    let schema = &input["params"]["requestedSchema"];
    let draft: Draft = serde_json::from_value(input["draft"].clone()).unwrap_or_default();
    let answers: Vec<_> = input["answers"].as_array().into_iter().flatten().filter_map(Value::as_object).collect();

    accepted(&Form::for_arguments(schema), &draft, &answers);
    if let Some(proposed) = answers.last() {
        let review = Review::new(schema, proposed, &[]);
        assert_eq!(
            review.arguments(&Draft::default()).as_ref(),
            Ok(*proposed),
            "an untouched review is not as proposed"
        );
    }
    let reading = read(&input["params"]);
    match reading.request.map(|request| request.kind) {
        Ok(RequestKind::Form(form)) => {
            let ignores_a_part = reading.findings.iter().any(|finding| {
                ["ignored", "any JSON", "not checked", "must be a list"]
                    .iter()
                    .any(|sign| finding.message.contains(sign))
            });
            let accepted = accepted(&form, &draft, &answers);
            if !ignores_a_part && !accepted.is_empty() {
                judge_by_the_servers_schema(schema, &accepted);
            }
        }
        Ok(RequestKind::Link(Link { url, model, .. })) => {
            assert!(matches!(url.scheme(), "http" | "https"), "{url} would open");
            assert_eq!([model.before, model.domain, model.after].concat(), url.as_str());
        }
        Ok(RequestKind::Panel) => {}
        Err(refusal) => {
            assert_sentence(&refusal.reason);
            return false;
        }
    }
    true
}

/// What the form would send, from the answers as they are and through its controls.
fn accepted(form: &Form, draft: &Draft, answers: &[&Map<String, Value>]) -> Vec<Value> {
    let mut accepted: Vec<Value> = answers.iter().map(|answer| json!(answer)).collect();
    accepted.retain(|answer| form.validate(answer).is_empty());
    let shown = answers.iter().map(|answer| form.draft_from(answer));
    for draft in shown.chain([Draft::default(), draft.clone()]) {
        let Ok(answer) = form.answer(&draft).map(Value::Object) else { continue };
        assert_eq!(form.validate(&answer), [], "the form rejects its own answer {answer}");
        for (index, input) in draft.0.range(..form.model().fields.len()) {
            assert_eq!(form.check_input(*index, input).error, None, "{input:?} is sent despite its error");
        }
        form.without_secrets(&draft);
        accepted.push(answer);
    }
    accepted
}

/// The validator gets the schema as the server wrote it, without Midcall's cleaning and splitting into fields.
fn judge_by_the_servers_schema(schema: &Value, answers: &[Value]) {
    let text = schema.to_string();
    if READ_KINDLY.iter().any(|keyword| text.contains(&format!("\"{keyword}\":"))) {
        return;
    }
    let Ok(validator) = jsonschema::draft202012::new(schema) else { return };
    for answer in answers {
        // An option that is listed twice can still be picked.
        let mut errors = validator.iter_errors(answer);
        if let Some(error) = errors.find(|error| !matches!(error.kind(), OneOfMultipleValid { .. })) {
            panic!("{answer} is accepted, but {error} at {}", error.schema_path());
        }
    }
}
