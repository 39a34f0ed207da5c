//! A number keeps its value, whatever its size or spelling.

use midcall_form::{Draft, Review, first_rounded, same_value, schema_text};
use serde_json::json;

use crate::support::{control, error, number, optional, params, parsed, picked, root, sent, text, untouched};

const NUMBERS: [&str; 6] = [
    "9007199254740993",
    "-9223372036854775809",
    "1234567890123456789012",
    "115792089237316195423570985008687907853269984665640564039457584007913129639935",
    "12345678901234567.89",
    "1e-400",
];

#[test]
fn a_default_an_option_and_an_edit_keep_every_digit() {
    for digits in NUMBERS {
        let value = parsed(digits);
        let form = optional(json!({ "type": "number", "default": value }));
        assert_eq!(form.model().fields[0].initial, Some(number(digits)));
        assert_eq!(untouched(&form), Some(json!({ "x": value })));
        assert_eq!(sent(&optional(json!({ "type": "number" })), number(digits)), Ok(Some(value.clone())));
        let form = optional(json!({ "enum": [value] }));
        assert_eq!((control(&form), sent(&form, picked(&[0]))), (format!("one of {digits}"), Ok(Some(value))));
    }
}

#[test]
fn options_are_the_same_by_value_alone() {
    let form =
        optional(parsed(r#"{"enum": [18446744073709551617, 18446744073709551618, 1.50, 15e-1], "default": 1.5}"#));
    assert_eq!(control(&form), "one of 18446744073709551617|18446744073709551618|1.50");
    assert_eq!(form.model().fields[0].initial, Some(picked(&[2])));
    assert_eq!(error(&form, parsed("18446744073709551619")).as_deref(), Some("Pick one of the options"));
    assert!(same_value(&parsed("[100, -0]"), &parsed("[1.0e2, 0]")));
    assert!(!same_value(&parsed("1e400"), &parsed("1e401")));
}

#[test]
fn bounds_are_shown_and_checked_to_the_last_digit() {
    let form = optional(parsed(r#"{"type": "integer", "minimum": 1.000, "maximum": 1234567890123456789012}"#));
    assert_eq!(form.model().fields[0].limits.as_deref(), Some("1 to 1234567890123456789012"));
    assert!(sent(&form, number("1234567890123456789012")).is_ok());
    assert_eq!(sent(&form, number("1234567890123456789013")), Err("Enter 1234567890123456789012 or less".into()));
    assert_eq!(sent(&form, number("2.00000000000000000001")), Err("Enter a whole number".into()));
    assert_eq!(sent(&form, number("1e999999999")), Err("Enter 1234567890123456789012 or less".into()));

    let form = optional(json!({ "type": "number", "multipleOf": 0.01 }));
    assert!(sent(&form, number("12345678901234567.89")).is_ok());
    assert_eq!(sent(&form, number("12345678901234567.891")), Err("Enter a multiple of 0.01".into()));

    let form =
        optional(parsed(r#"{"type": "number", "maximum": -0.5, "allOf": [{"maximum": -1e400}, {"maximum": 3}]}"#));
    assert_eq!(form.model().fields[0].limits.as_deref(), Some("up to -1e+400"));
    assert_eq!(optional(json!({ "minimum": i64::MIN, "maximum": f32::MAX })).model().fields[0].limits, None);
}

#[test]
fn steps_and_repeats_are_judged_exactly_at_any_size() {
    let table = [
        ("0.1", "0.10000000000000000001", false),
        ("0.25", "-1.5", true),
        ("100", "0", true),
        ("100", "50", false),
        ("7e-9000", "1e9000", false),
        ("7e-9000", "21e9000", true),
        ("1267650600228229401496703205376", "1e99", false),
        ("1267650600228229401496703205376", "1e999999999", true),
    ];
    for (step, typed, is_multiple) in table {
        let form = optional(json!({ "type": "number", "multipleOf": parsed(step) }));
        assert_eq!(sent(&form, number(typed)).is_ok(), is_multiple, "{typed} in steps of {step}");
    }
    let form = optional(json!({ "type": "array", "uniqueItems": true }));
    assert!(sent(&form, text("[18446744073709551617, 18446744073709551618]")).is_ok());
    assert_eq!(sent(&form, text("[1e400, 10.0e399]")), Err("Give each item only once".into()));
}

#[test]
fn a_review_shows_any_spelling_as_a_number_and_passes_it_as_it_came() {
    for digits in NUMBERS.into_iter().chain(["1.50", "1e3", "-0"]) {
        let proposed = json!({ "x": parsed(digits) }).as_object().unwrap().clone();
        let review = Review::new(&root(json!({ "type": "number" }), true), &proposed, &[]);
        assert_eq!((control(review.form()), review.arguments(&Draft::default())), ("number".into(), Ok(proposed)));
    }
}

#[test]
fn text_or_a_number_of_any_size_is_that_number() {
    let form = optional(json!({ "type": ["string", "number"] }));
    assert_eq!(sent(&form, text("1234567890123456789012")), Ok(Some(parsed("1234567890123456789012"))));
}

#[test]
fn what_javascript_would_round_is_found_outside_bounds() {
    let found = |field: &str| first_rounded(&params(root(parsed(field), true))).map(ToString::to_string);
    for digits in NUMBERS {
        assert_eq!(found(&format!(r#"{{"enum": [1, {digits}]}}"#)).as_deref(), Some(digits));
        assert_eq!(found(&format!(r#"{{"maximum": {digits}}}"#)), None);
    }
    assert_eq!(found(r#"{"enum": [0, 1.50, 1e21, 9007199254740992, 0.10000000000000001]}"#), None);
    assert!(first_rounded(&parsed(r#"{"_meta": {"maximum": 9007199254740993}}"#)).is_some());
}

#[test]
fn a_schemas_text_spells_numbers_as_stored_digests_do() {
    let schema = parsed(r#"{"enum": [1e-05, 1.50, 1E3, 7, 1234567890123456789012], "maximum": 18446744073709551617}"#);
    let expected = r#"{"enum":[0.00001,1.5,1000.0,7,1234567890123456789012],"maximum":1.8446744073709552e+19}"#;
    assert_eq!(schema_text(&schema), expected);
}
