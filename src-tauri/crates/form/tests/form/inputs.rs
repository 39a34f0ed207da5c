//! What each control's input sends.

use midcall_form::Input;
use serde_json::{Value, json};

use crate::support::{day, moment, number, optional, parsed, picked, required, rows, sent, text, untouched};

fn assert_outcome(got: Result<Option<Value>, String>, expected: Result<Value, &str>, context: &str) {
    assert_eq!(got, expected.map(Some).map_err(str::to_owned), "{context}");
}

#[test]
fn an_emptied_field_is_left_out_or_sends_a_blank_or_its_default() {
    let strings = json!({ "type": "string" });
    // The schema, the emptied input, and what an optional and a required field send. `Err` is an error.
    let table = [
        (strings.clone(), text(""), None, Ok(json!(""))),
        (json!({ "type": "string", "minLength": 1 }), text(""), None, Err(())),
        (json!({ "type": "string", "default": "a" }), text(""), Some(json!("")), Ok(json!(""))),
        (json!({ "type": "string", "default": "a", "minLength": 1 }), text(""), Some(json!("a")), Ok(json!("a"))),
        (json!({ "type": "number" }), number(" "), None, Err(())),
        (json!({ "type": "number", "default": 3 }), number(""), Some(json!(3)), Ok(json!(3))),
        (json!({ "type": "number", "default": "3" }), number(""), None, Err(())),
        (json!({ "type": ["number", "null"], "default": null }), number(""), None, Ok(json!(null))),
        (json!({ "type": ["number", "null"], "default": 3 }), number(""), Some(json!(3)), Ok(json!(null))),
        (json!({ "type": "boolean" }), Input::Boolean { value: None }, None, Ok(json!(false))),
        (json!({ "enum": ["a"] }), picked(&[]), None, Err(())),
        (json!({ "items": { "enum": ["a"] } }), picked(&[]), None, Ok(json!([]))),
        (json!({ "items": { "enum": ["a"] }, "default": ["a"] }), picked(&[]), Some(json!([])), Ok(json!([]))),
        (json!({ "items": strings }), rows(&[text("")]), None, Ok(json!([]))),
        (json!({ "type": "string", "format": "date" }), Input::Date { date: day(["", "", ""]) }, None, Err(())),
        (json!({ "type": "object" }), text(" \n"), None, Err(())),
    ];
    for (schema, input, if_optional, if_required) in table {
        assert_eq!(sent(&optional(schema.clone()), input.clone()), Ok(if_optional), "{schema}");
        assert_eq!(sent(&required(schema.clone()), input).map_err(drop), if_required.map(Some), "{schema}");
    }
}

#[test]
fn an_untouched_required_field_is_never_invented() {
    for schema in [json!({ "type": "string" }), json!({ "type": ["string", "null"] }), json!({ "const": true })] {
        assert_eq!(untouched(&required(schema.clone())), None, "{schema}");
    }
}

#[test]
fn zero_false_and_spaces_arrive() {
    assert_eq!(sent(&optional(json!({ "type": "number" })), number("0")), Ok(Some(json!(0))));
    assert_eq!(
        sent(&optional(json!({ "type": "boolean" })), Input::Boolean { value: Some(false) }),
        Ok(Some(json!(false)))
    );
    assert_eq!(sent(&optional(json!({ "type": "string" })), text(" ")), Ok(Some(json!(" "))));
}

#[test]
fn numbers_follow_the_locale_and_stay_exact() {
    let (english, german) = (Err("Enter a number like 1234.5"), Err("Enter a number like 1234,5"));
    let table = [
        ("1.5", '.', Ok(json!(1.5))),
        ("1,5", ',', Ok(json!(1.5))),
        ("1,5", '.', english.clone()),
        ("1.5", ',', german),
        ("0,500", '.', english.clone()),
        ("1,2345", '.', english.clone()),
        ("1,234,567.5", '.', Ok(json!(1234567.5))),
        ("12,34,567", '.', Ok(json!(1234567))),
        ("1.234,5", ',', Ok(json!(1234.5))),
        ("1\u{202f}234,5", ',', Ok(json!(1234.5))),
        ("1’234.5", '.', Ok(json!(1234.5))),
        ("\u{200e}\u{2212}٤٢٫٥", '٫', Ok(json!(-42.5))),
        ("१२", '.', Ok(json!(12))),
        ("１２．５", '.', Ok(json!(12.5))),
        (" +007 ", '.', Ok(json!(7))),
        (".5", '.', Ok(json!(0.5))),
        ("-0", '.', Ok(json!(0))),
        ("2.0", '.', Ok(json!(2.0))),
        ("1e3", '.', Ok(json!(1000))),
        ("1e300", '.', Ok(json!(1e300))),
        ("9007199254740993", '.', Ok(json!(9007199254740993_u64))),
        ("18446744073709551615", '.', Ok(json!(u64::MAX))),
        ("-9223372036854775808", '.', Ok(json!(i64::MIN))),
        ("18,446,744,073,709,551,617", '.', Ok(parsed("18446744073709551617"))),
        ("0,1234567890123456789", ',', Ok(parsed("0.1234567890123456789"))),
        ("1e999999999", '.', Ok(parsed("1e999999999"))),
        ("1E-999", '.', Ok(parsed("1e-999"))),
        ("1e99999999999999999999", '.', Err("Enter a smaller exponent")),
        ("+-5", '.', english.clone()),
        ("1e", '.', english.clone()),
        ("NaN", '.', english.clone()),
        ("0x10", '.', english.clone()),
        ("1.2.3", '.', english.clone()),
        ("-", '.', english),
    ];
    let form = optional(json!({ "type": "number" }));
    for (typed, decimal, expected) in table {
        assert_outcome(sent(&form, Input::Number { text: typed.into(), decimal }), expected, typed);
    }
    let form = optional(json!({ "type": "integer", "maximum": 9007199254740992_u64 }));
    assert_outcome(sent(&form, number("1.0")), Ok(json!(1)), "whole");
    assert_outcome(sent(&form, number("1.5")), Err("Enter a whole number"), "fraction");
    assert_outcome(sent(&form, number("9007199254740993")), Err("Enter 9007199254740992 or less"), "bound");
}

#[test]
fn dates_are_real_and_whole() {
    let table = [
        (["2032", "2", "29"], Ok(json!("2032-02-29"))),
        (["٢٠٣١", "٠٤", "٠٢"], Ok(json!("2031-04-02"))),
        (["2031", "2", "31"], Err("February 2031 has only 28 days")),
        (["2031", "13", "1"], Err("Enter a month from 1 to 12")),
        (["2031", "1", "0"], Err("Enter a day from 1 to 31")),
        (["31", "1", "1"], Err("Enter the year with four digits")),
        (["", "1", ""], Err("Fill in the day and year")),
    ];
    let form = optional(json!({ "type": "string", "format": "date" }));
    for (parts, expected) in table {
        assert_outcome(sent(&form, Input::Date { date: day(parts) }), expected, &parts.join("-"));
    }
    assert_outcome(sent(&form, text("2031-02-31")), Err("February 2031 has only 28 days"), "text");
    assert_outcome(sent(&form, text("soon")), Err("Enter a real date like 2031-04-28"), "words");
}

#[test]
fn a_picked_time_goes_out_in_utc_and_an_untouched_one_as_it_came() {
    let default = "2031-05-01T09:30:00.250+02:00";
    let form = optional(json!({ "type": "string", "format": "date-time", "default": default }));
    let table = [
        (moment(["2031", "12", "31"], ["18", "5", ""], -480), Ok(json!("2032-01-01T02:05:00Z"))),
        (moment(["2032", "3", "1"], ["0", "0", "9"], 345), Ok(json!("2032-02-29T18:15:09Z"))),
        (moment(["2031", "1", "1"], ["", "", ""], 0), Err("Fill in the hour and minute")),
        (moment(["2031", "1", "1"], ["24", "0", ""], 0), Err("Enter an hour from 0 to 23")),
        (
            moment(["9999", "12", "31"], ["23", "0", ""], -120),
            Err("In UTC this time is outside the years 0000 to 9999"),
        ),
        (form.model().fields[0].initial.clone().unwrap(), Ok(json!(default))),
    ];
    for (input, expected) in table {
        assert_outcome(sent(&form, input.clone()), expected, &format!("{input:?}"));
    }
}

#[test]
fn line_breaks_survive_an_edit() {
    let table = [
        ("a\n\nb\n", "a\n\nc\n", "a\n\nc\n"),
        ("a\r\nb\r\n", "a\nc\nd", "a\r\nc\r\nd"),
        ("a\r\nb\nc", "a\nb\nc", "a\r\nb\nc"),
        ("a\r\nb\nc", "a\nb\nd", "a\nb\nd"),
    ];
    for (default, typed, expected) in table {
        let form = optional(json!({ "type": "string", "default": default }));
        assert_eq!(sent(&form, text(typed)), Ok(Some(json!(expected))), "{default:?}");
    }
}

#[test]
fn a_union_sends_a_number_only_when_nothing_is_lost() {
    let form = optional(json!({ "anyOf": [{ "type": "number", "maximum": 100 }, { "type": "string" }] }));
    assert_eq!(sent(&form, text("14")), Ok(Some(json!(14))));
    assert_eq!(sent(&form, text("-4.5")), Ok(Some(json!(-4.5))));
    for stays in ["007", "4.50", "1e1", " 1", "+1", "-0", "101", "true"] {
        assert_eq!(sent(&form, text(stays)), Ok(Some(json!(stays))));
    }
    let form = optional(json!({ "type": ["string", "number"], "default": "14" }));
    assert_eq!(sent(&form, text("14")), Ok(Some(json!("14"))));
    assert_eq!(sent(&optional(json!({})), text("14")), Ok(Some(json!("14"))));
}

#[test]
fn lists_and_choices_keep_their_order_and_name_the_item_at_fault() {
    let choices = optional(json!({ "items": { "enum": ["a", "b", "c"] }, "maxItems": 2 }));
    let numbers = optional(json!({ "items": { "type": "integer", "minimum": 1 }, "uniqueItems": true }));
    let mixed = optional(json!({ "items": { "type": ["integer", "string"] }, "minItems": 2 }));
    let table = [
        (&choices, picked(&[2, 0]), Ok(json!(["c", "a"]))),
        (&choices, picked(&[0, 1, 2]), Err("Pick at most 2")),
        (&choices, picked(&[3]), Err("Pick one of the options")),
        (&choices, text("a"), Err("Pick from the options")),
        (&numbers, rows(&[number("2"), number("1"), number("")]), Ok(json!([2, 1]))),
        (&numbers, rows(&[number("2"), number("0")]), Err("Item 2: Enter 1 or more")),
        (&numbers, rows(&[number(""), number("2")]), Err("Item 1: Enter a whole number")),
        (&numbers, rows(&[number("x")]), Err("Item 1: Enter a whole number like 1234")),
        (&numbers, rows(&[number("2"), number("2.0")]), Err("Give each item only once")),
        (&mixed, rows(&[text("1"), text(""), text("1.5")]), Ok(json!([1, "", "1.5"]))),
    ];
    for (form, input, expected) in table {
        assert_outcome(sent(form, input.clone()), expected, &format!("{input:?}"));
    }
    assert!(choices.check_input(9, &text("")).error.is_some());
}

#[test]
fn json_is_parsed_exactly_and_checked() {
    let form = optional(json!({ "properties": { "at": { "items": { "type": "integer" } } }, "required": ["at"] }));
    let table = [
        (r#"{"at": [1], "id": "\" 18446744073709551617"}"#, Ok(json!({ "at": [1], "id": "\" 18446744073709551617" }))),
        (r#"{"at": [18446744073709551617]}"#, Ok(parsed(r#"{"at": [18446744073709551617]}"#))),
        (r#"{"at": [], "in": [{"a": 1.5, "\u0061": 2}]}"#, Err("Give the key \"a\" only once")),
        (r#"{"at": [1, "2"]}"#, Err("\"at\" › Item 2: Enter a whole number")),
        ("{}", Err("\"at\": This is required")),
        (r#"{"at": [1"#, Err("This JSON is not finished: close each quote and bracket")),
    ];
    for (typed, expected) in table {
        assert_outcome(sent(&form, text(typed)), expected, typed);
    }
}
