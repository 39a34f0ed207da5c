//! Fixes, what other hosts would do, and the documents that an author can bring.

use std::borrow::Cow;
use std::collections::HashSet;

use midcall_form::{Document, HostFact, Kind, NoQuestion, Report, RoundKind, check, check_round, checked_hosts};
use serde_json::{Value, json};

fn data() -> Value {
    include_str!("../../src/advice/hosts.json").parse().unwrap()
}

fn asking(properties: Value) -> Value {
    json!({ "message": "Tell me", "requestedSchema": { "type": "object", "properties": properties } })
}

fn request(params: Value) -> Value {
    json!({ "method": "elicitation/create", "params": params })
}

fn facts(report: &Report) -> Vec<Vec<HostFact>> {
    let of_findings = report.findings.iter().map(|finding| finding.hosts.clone());
    of_findings.chain(report.elsewhere.iter().map(|pitfall| pitfall.hosts.clone())).collect()
}

#[test]
fn every_fact_has_a_source_and_a_sample_that_brings_it_out() {
    let data = data();
    let hosts = data["hosts"].as_array().unwrap();
    assert_eq!(hosts.len(), checked_hosts().len());
    for host in checked_hosts() {
        assert!(host.repository.starts_with("https://") && !host.source.is_empty(), "{host:?}");
        assert_eq!(host.version.split('.').filter(|part| part.parse::<u32>().is_ok()).count(), 3, "{host:?}");
    }
    let name = |id: &Value| hosts.iter().find(|host| host["id"] == *id).unwrap()["name"].clone();
    let mut ids = HashSet::new();
    for feature in data["features"].as_array().unwrap() {
        let id = feature["id"].as_str().unwrap();
        assert!(ids.insert(id), "{id} is listed twice");
        let mut expected = feature["facts"].clone();
        let mut named = HashSet::new();
        for host in expected.as_array_mut().unwrap().iter_mut().flat_map(|fact| fact["hosts"].as_array_mut().unwrap()) {
            *host = name(host);
            assert!(named.insert(host.to_string()), "{id} has two facts about {host}");
        }
        assert!(!named.is_empty(), "{id}");
        let found = match Document::of(&feature["sample"]).unwrap() {
            Document::Question(params) => facts(&check(&params, None)),
            Document::Round(result) => check_round(result, None).elsewhere.into_iter().map(|it| it.hosts).collect(),
        };
        assert!(found.iter().any(|facts| json!(facts) == expected), "{id}: {found:?}");
    }
}

#[test]
fn every_feature_that_the_code_detects_has_facts() {
    let source = include_str!("../../src/advice/features.rs");
    let variants = source.split_once("enum Feature {").unwrap().1.split_once('}').unwrap().0;
    let detected: HashSet<_> = variants.split_whitespace().map(|name| name.replace(',', "").to_lowercase()).collect();
    let ids =
        data()["features"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().replace('-', "")).collect();
    assert_eq!(detected, ids);
}

#[test]
fn a_fix_is_in_the_terms_of_its_field() {
    let text = json!({ "type": "string" });
    for (field, fix) in [
        (json!({ "type": "object", "properties": { "city": text, "zip": text } }), r#""a_city" and "a_zip""#),
        (json!({ "anyOf": [{ "type": "integer" }, { "type": "null" }] }), r#"{"type":"integer"}, and leave "a" out"#),
        (json!({ "anyOf": [{ "type": "array", "items": text }, { "type": "null" }] }), "split it in your tool"),
        (json!({ "type": ["boolean", "null"] }), r#"Use "type": "boolean", and leave "a" out"#),
        (json!({ "type": "integer", "enum": [1, 2] }), r#""enum": ["1", "2"]"#),
        (json!({ "enum": [1, 2, 3, 4, 5] }), r#"["1", "2", "3", "4", …]"#),
        (json!({ "type": "array", "items": { "enum": ["x"] } }), r#"{"type": "string", "enum": ["x"]}"#),
        (json!({ "type": "integer", "exclusiveMinimum": 0 }), r#""minimum": 1."#),
        (json!({ "type": "integer", "exclusiveMaximum": 10 }), r#""maximum": 9."#),
        (json!({ "type": "number", "exclusiveMinimum": 0 }), r#"Remove "exclusiveMinimum"."#),
        (json!({ "type": "string", "enum": ["Hall"], "default": "Bar" }), r#"such as "Hall""#),
        (json!({ "$ref": "#/$defs/Size" }), r##"the schema at "#/$defs/Size""##),
        (json!({ "type": "string", "minLength": "3" }), "with no quotes"),
    ] {
        let findings = check(&asking(json!({ "a": field })), None).findings;
        assert!(findings[0].field == "a" && findings[0].fix.contains(fix), "{findings:?}");
    }
}

#[test]
fn a_valid_field_that_a_host_gets_wrong_is_no_finding() {
    let tags = json!({ "type": "array", "items": { "type": "string", "enum": ["x"] } });
    let report = check(&asking(json!({ "a": { "type": "string", "default": "x" }, "b": tags, "c": tags })), None);
    assert_eq!(report.findings, []);
    let listed: Vec<_> = report.elsewhere.iter().map(|it| json!([it.fields, it.hosts[0].effect])).collect();
    assert_eq!(listed, [json!([["b", "c"], "refuses"]), json!([["a"], "drops"])]);
}

#[test]
fn no_host_is_blamed_where_its_fact_was_not_shown_to_hold() {
    for field in [
        json!({ "type": "string", "title": "Name", "minLength": 1, "default": "" }),
        json!({ "type": "string", "enum": ["x"], "default": "x" }),
        json!({ "type": "string", "enum": ["x"], "format": "uuid" }),
        json!({ "type": "integer", "format": "int32", "default": 1.5 }),
        json!({ "type": "boolean", "default": false }),
    ] {
        let report = check(&asking(json!({ "a": field })), None);
        assert!(facts(&report).iter().all(Vec::is_empty), "{report:?}");
    }
    let in_order = check(&asking(json!({ "1": { "type": "number" }, "a": { "type": "number" } })), None);
    assert_eq!(in_order.elsewhere, []);
}

#[test]
fn a_document_is_a_question_a_schema_or_a_round() {
    let params = asking(json!({ "message": { "type": "string" } }));
    for document in [params.clone(), request(params.clone())] {
        assert_eq!(Document::of(&document), Ok(Document::Question(Cow::Borrowed(&params))));
    }
    let Ok(Document::Question(wrapped)) = Document::of(&params["requestedSchema"]) else { panic!("no question") };
    assert_eq!(check(&wrapped, None), check(&params, None));

    let requests = json!({ "a": request(params.clone()) });
    for result in [
        json!({ "resultType": "input_required", "inputRequests": requests }),
        json!({ "inputRequests": requests }),
        json!({ "resultType": "complete", "status": "input_required", "inputRequests": requests }),
    ] {
        assert_eq!(Document::of(&result), Ok(Document::Round(&result)));
        assert_eq!(Document::of(&json!({ "jsonrpc": "2.0", "id": 1, "result": result })), Ok(Document::Round(&result)));
    }
}

#[test]
fn what_is_ambiguous_or_asks_nothing_says_why() {
    let quoted = |key: &str| format!("\"{key}\"");
    for (document, expected) in [
        (json!({ "message": "Hi", "properties": {} }), NoQuestion::QuestionOrSchema(quoted("properties"))),
        (
            json!({ "requestedSchema": {}, "inputRequests": {} }),
            NoQuestion::QuestionOrRound(quoted("requestedSchema"), quoted("inputRequests")),
        ),
        (json!({ "id": 1, "result": { "resultType": "complete", "inputRequests": {} } }), NoQuestion::Finished),
        (json!({ "content": [] }), NoQuestion::Finished),
        (json!({ "id": 1, "error": { "code": -32042 } }), NoQuestion::ErrorResponse),
        (json!({ "name": "order", "inputSchema": {} }), NoQuestion::Tool),
        (json!({ "method": "tools/call" }), NoQuestion::OtherRequest("tools/call".into())),
    ] {
        assert_eq!(Document::of(&document), Err(expected));
    }
}

#[test]
fn a_round_judges_each_request_and_its_answer() {
    let link = json!({ "mode": "url", "message": "Go", "url": "https://a.example/" });
    let form = request(asking(json!({ "n": { "type": "integer" } })));
    let mut result = json!({ "resultType": "input_required", "inputRequests": { "10": form, "2": request(link) } });
    let round = check_round(&result, Some(&json!({ "10": { "n": 1 } })));
    assert!(!round.is_faulty() && round.findings.is_empty());
    assert_eq!(round.questions.iter().map(|it| it.key.as_str()).collect::<Vec<_>>(), ["10", "2"]);
    assert!(round.questions[1].report.elsewhere.iter().all(|it| !it.message.contains("elicitationId")));

    let wrong = check_round(&result, Some(&json!({ "10": { "n": "one" } })));
    assert!(wrong.is_faulty() && wrong.questions[0].report.errors[0].field == "n");
    let unkeyed = check_round(&result, Some(&json!({ "n": 1 })));
    assert_eq!(unkeyed.errors.iter().map(|error| error.field.as_str()).collect::<Vec<_>>(), ["10", "n"]);
    assert!(unkeyed.is_faulty() && check_round(&result, Some(&json!([]))).is_faulty());

    result["inputRequests"]["model"] = json!({ "method": "sampling/createMessage", "params": {} });
    let round = check_round(&result, None);
    let sampling = &round.questions[2].report;
    assert!(round.is_faulty() && sampling.kind == Kind::Refuse && sampling.findings[0].message.contains("sampling"));
}

#[test]
fn a_round_is_refused_as_a_call_would_refuse_it() {
    let many = |count: usize| (0..count).map(|key| (key.to_string(), request(asking(json!({}))))).collect::<Value>();
    let kind = |requests: Value, state: Value| {
        check_round(&json!({ "resultType": "input_required", "inputRequests": requests, "requestState": state }), None)
            .kind
    };
    assert_eq!(kind(many(1000), Value::Null), RoundKind::Round);
    assert_eq!(kind(many(1001), Value::Null), RoundKind::Refuse);
    assert_eq!(kind(json!({}), Value::Null), RoundKind::Refuse);
    assert_eq!(kind(json!({}), "again".into()), RoundKind::Round);
    assert_eq!(check_round(&json!({ "inputRequests": [], "requestState": 1 }), None).findings.len(), 3);
}
