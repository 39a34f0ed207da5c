//! The requests in `tests/cases`, captured from real servers or built as edge cases.

use std::fs;
use std::path::Path;

use midcall_form::{Kind, check};
use serde_json::{Value, json};

use crate::support::{fields_at_fault, form_of};

fn cases() -> Vec<(String, Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/cases");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths
        .map(|path| {
            (path.file_stem().unwrap().display().to_string(), fs::read_to_string(path).unwrap().parse().unwrap())
        })
        .collect();
    assert_eq!(cases.len(), 55);
    cases
}

fn items<'a>(case: &'a Value, key: &str) -> &'a [Value] {
    case[key].as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn every_case_gives_its_kind_fields_defaults_and_verdicts() {
    for (name, case) in cases() {
        let report = check(&case["params"], None);
        assert_eq!(json!(report.kind), case["expect"], "{name}");
        assert_eq!(report.fields, items(&case, "fields"), "{name}");
        // As text, so that the order of keys counts.
        assert_eq!(json!(report.defaults).to_string(), case["defaults"].to_string(), "{name}");
        assert!(report.kind != Kind::Refuse || report.findings[0].message.ends_with('.'), "{name}");
        assert!(report.findings.iter().all(|finding| finding.fix.ends_with('.')), "{name}");
        for content in items(&case, "valid") {
            assert_eq!(check(&case["params"], Some(content)).errors, [], "{name}: {content}");
        }
        for invalid in items(&case, "invalid") {
            let errors = check(&case["params"], Some(&invalid["content"])).errors;
            assert_eq!(json!(fields_at_fault(&errors)), json!([invalid["field"]]), "{name}: {invalid}");
        }
    }
}

#[test]
fn valid_answers_come_back_from_their_drafts() {
    for (name, case) in cases() {
        for content in items(&case, "valid") {
            let form = form_of(&case["params"]);
            let answer = form.answer(&form.draft_from(content.as_object().unwrap())).unwrap();
            for field in &form.model().fields {
                let (given, back) = (content.get(&field.name), answer.get(&field.name));
                let is_blank = given.is_some_and(|value| [json!(null), json!(""), json!([])].contains(value));
                // No control can leave out a default, or send a blank for an optional field that has none.
                let expected = match (given, &field.initial) {
                    (None, Some(_)) => case["params"]["requestedSchema"]["properties"][&field.name].get("default"),
                    (Some(_), None) if is_blank && !field.required => None,
                    _ => given,
                };
                assert_eq!(back, expected, "{name}: {content}");
            }
        }
    }
}

#[test]
fn requests_within_the_specification_have_no_findings() {
    let clean = [
        "dataclass-with-enum-and-date",
        "defaults-on-every-kind",
        "empty-properties-confirmation",
        "four-asserted-formats",
        "integer-like-keys-keep-order",
        "keys-named-like-object-builtins",
        "length-in-code-points",
        "literal-enum-and-multi-select",
        "optional-fields-flattened",
        "optional-formats-left-blank",
        "pydantic-boolean-and-enum-names",
        "review-prefilled-multiline",
        "scalar-boolean",
        "scalar-list-of-choices",
        "scalar-number-with-labels",
        "scalar-string",
        "three-enum-styles",
        "titled-multi-select",
        "titled-single-select",
        "url-from-required-error",
        "url-loopback-http",
        "url-with-elicitation-id",
        "url-without-elicitation-id",
        "zod-form-with-progress-token",
    ];
    for (name, case) in cases() {
        let findings = check(&case["params"], None).findings;
        assert_eq!(findings.is_empty(), clean.contains(&name.as_str()), "{name}: {findings:?}");
    }
}

#[test]
fn a_report_has_the_documented_shape() {
    let report =
        check(&json!({ "message": "Pick a seat.", "_meta": { "handlerType": "seats:pick" } }), Some(&json!(1)));
    let expected = json!({
        "kind": "panel",
        "fields": [],
        "defaults": null,
        "findings": [{
            "field": "",
            "message": "With no requestedSchema, only a host that has this panel can answer.",
            "fix": "Add a \"requestedSchema\" for the answer, so that other hosts can show a form.",
            "hosts": [{
                "hosts": ["Codex CLI", "MCP Inspector", "TypeScript SDK 1", "TypeScript SDK 2", "Python SDK 1", "Python SDK 2"],
                "effect": "refuses",
                "detail": "The whole question fails with an error.",
            }],
        }],
        "elsewhere": [],
        "errors": [{ "field": "", "message": "The answer must be a JSON object" }],
    });
    assert_eq!(json!(report), expected);
}
