//! Short schemas that would overflow the stack, or never finish being checked.

use midcall_form::{Form, read};
use serde_json::{Value, json};

use crate::support::*;

fn has_finding(field: &Value, part: &str) -> bool {
    read(&params(root(field.clone(), false))).findings.iter().any(|finding| finding.message.contains(part))
}

#[test]
fn a_pattern_with_thousands_of_alternatives_is_left_unchecked() {
    let field = |count: usize| json!({ "type": "string", "pattern": format!("^({})$", vec!["a"; count].join("|")) });
    assert!(error(&optional(field(1_000)), json!("b")).is_some());
    assert!(error(&optional(field(4_900)), json!("b")).is_none());
    assert!(has_finding(&field(4_900), "more than 1000 alternatives"));
}

#[test]
fn of_nested_unevaluated_keywords_only_the_innermost_is_checked() {
    let wraps: [fn(Value) -> Value; 4] = [
        |inner| json!({ "allOf": [inner], "unevaluatedProperties": false }),
        |inner| json!({ "anyOf": [inner], "unevaluatedProperties": false, "unevaluatedItems": false }),
        |inner| json!({ "if": true, "then": inner, "unevaluatedProperties": false }),
        |inner| json!({ "dependentSchemas": { "a": inner }, "unevaluatedProperties": false }),
    ];
    for wrap in wraps {
        let field = (0..28).fold(json!({ "properties": { "a": true } }), |inner, _| wrap(inner));
        assert!(has_finding(&field, "too slow to check") && !has_finding(&wrap(json!({})), "too slow"));
        for form in [optional(field.clone()), Form::for_arguments(&root(field, false))] {
            assert!(error(&form, json!({ "a": 1 })).is_none() && error(&form, json!({ "a": 1, "b": 2 })).is_some());
        }
    }
    let field = (0..50).fold(json!(true), |inner, _| json!({ "contains": inner, "unevaluatedItems": false }));
    assert_eq!(error(&optional(field), (0..50).fold(json!(1), |inner, _| json!([inner]))), None);
}
