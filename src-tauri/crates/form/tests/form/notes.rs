//! Where a control and what it sends would differ, the field says so or refuses.

use midcall_form::{Draft, Input, Review};
use serde_json::{Value, json};

use crate::support::{control, day, note, number, optional, picked, root, rows, sent, text};

fn review(field: Value, proposed: Value) -> Review {
    Review::new(&root(field, false), proposed.as_object().unwrap(), &[])
}

#[test]
fn an_emptied_field_names_the_default_that_applies() {
    let table = [
        (json!({ "type": "integer", "default": 4 }), number(""), ": 4"),
        (json!({ "type": "boolean", "default": true }), Input::Boolean { value: None }, ": Yes"),
        (json!({ "oneOf": [{ "const": "w", "title": "Window" }], "default": "w" }), picked(&[]), ": Window"),
        (json!({ "items": { "type": "integer" }, "minItems": 1, "default": [80, 443] }), rows(&[]), ": 80, 443"),
        (json!({ "type": "object", "default": { "a": 1 } }), text(""), r#": {"a":1}"#),
        (json!({ "type": "string", "writeOnly": true, "minLength": 1, "default": "hunter2" }), text(""), ""),
    ];
    for (schema, input, named) in table {
        assert_eq!(note(&optional(schema), input), Some(format!("Left empty, the default applies{named}")));
    }
}

#[test]
fn a_review_names_the_default_that_the_server_would_use() {
    let expected = "Left empty, this argument is not sent, so the server uses its default: main";
    let branch = json!({ "type": "string", "default": "main" });
    let emptied = review(branch.clone(), json!({ "x": "draft" }));
    assert_eq!(emptied.form().model().fields[0].note, None);
    assert_eq!(note(emptied.form(), text("")).as_deref(), Some(expected));
    assert_eq!(emptied.arguments(&Draft::from(vec![(0, text(""))])), Ok(Default::default()));

    let absent = review(branch, json!({}));
    let field = &absent.form().model().fields[0];
    assert_eq!((field.note.as_deref(), &field.server_default), (Some(expected), &Some(text("main"))));
    assert_eq!(note(absent.form(), text("")).as_deref(), Some(expected));

    let invalid = review(json!({ "type": "integer", "default": "all" }), json!({ "x": 5 }));
    assert!(note(invalid.form(), number("")).unwrap().ends_with("its default: all"));
}

#[test]
fn a_review_shows_as_json_what_the_control_could_not_draw() {
    let table = [
        (json!({ "type": "string", "format": "date" }), json!("tomorrow")),
        (json!({ "type": "string", "format": "date-time" }), json!("2031-04-28 09:30")),
        (json!({ "items": { "type": "string", "format": "date" } }), json!(["soon"])),
        (json!({ "items": { "enum": ["a"] } }), json!(["a", "a"])),
    ];
    for (schema, value) in table {
        assert_eq!(control(review(schema, json!({ "x": value })).form()), "json", "{value}");
    }
}

#[test]
fn a_number_whose_separator_could_mean_something_else_shows_its_reading() {
    let table = [
        ("number", "3.141", ',', Some("Read as 3141")),
        ("number", "3,141", '.', Some("Read as 3141")),
        ("integer", "1.000", '.', Some("Read as 1")),
        ("number", "3,141", ',', None),
        ("number", "3,", ',', None),
        ("number", "3 141", ',', None),
    ];
    for (kind, typed, decimal, expected) in table {
        let input = Input::Number { text: typed.into(), decimal };
        assert_eq!(note(&optional(json!({ "type": kind })), input).as_deref(), expected, "{typed}");
    }
    let masked = optional(json!({ "type": "integer", "writeOnly": true }));
    assert_eq!(note(&masked, text("3,141")).as_deref(), Some("Read without its separators"));
}

#[test]
fn what_an_edit_does_not_show_is_said() {
    let (line, union) = (json!({ "type": "string" }), json!({ "type": ["string", "number"] }));
    let numbers = json!({ "items": { "type": "number" } });
    let table = [
        (&line, text("a b "), None),
        (&line, text("a\n"), Some("This ends with a line break, which is sent too")),
        (&json!({ "type": "string", "format": "textarea" }), text("a\n"), None),
        (&json!({ "format": "password" }), text("key "), Some("This starts or ends with a space, which is sent too")),
        (&union, text("14"), Some("Sent as a number")),
        (&union, text("3.141"), Some("Sent as a number, with the point as its decimal sign")),
        (&union, text("1,5"), Some("Sent as text")),
        (&numbers, rows(&[number("1,500"), number("")]), Some("Item 1: Read as 1500. An empty item is not sent")),
        (&json!({ "items": line }), rows(&[text("")]), Some("An empty item is not sent")),
        (&json!({ "items": line }), rows(&[text("a"), text("")]), Some("An empty item is sent as empty text")),
    ];
    for (schema, input, expected) in table {
        assert_eq!(note(&optional(schema.clone()), input.clone()).as_deref(), expected, "{input:?}");
    }
}

#[test]
fn invisible_characters_are_named_wherever_they_stand() {
    let row = json!({ "properties": { "price": { "type": ["number", "string"] }, "title": { "type": "string" } } });
    let mut priced = vec![json!({ "price": 1, "title": "a" }); 4];
    priced.push(json!({ "price": 1, "title": "a\u{200b}" }));
    let (line, map) = (json!({ "type": "string" }), json!({ "additionalProperties": { "type": "string" } }));
    let table = [
        (&line, json!("fdp.\u{202e}exe"), "U+202E"),
        (&line, json!("a\r\n\tb\u{e0068}\u{e0069}"), "U+E0068, in line 2"),
        (&line, json!("wor\u{ad}ld"), "U+00AD"),
        (&line, json!("a\u{3164}"), "U+3164"),
        (&line, json!("pay\u{200d}pal"), "U+200D"),
        (&line, json!("😀\u{e0100}\u{e0101}"), "U+E0101"),
        (&json!({ "items": line }), json!(["a", "b\u{34f}"]), "U+034F, in item 2"),
        (&json!({ "items": row }), json!(priced), "U+200B, in title of item 5. "),
        (&map, json!({ "PA\u{200b}TH": "1" }), "U+200B, in the name PA\\u{200b}TH"),
        (&json!({}), json!({ "a": "\u{2060}" }), "U+2060"),
    ];
    for (schema, value, first) in table {
        let expected = format!("This holds invisible characters, which are sent too. The first is {first}");
        let name = optional(line.clone()).model().fields[0].name.clone();
        let review = review(schema.clone(), json!({ name: value }));
        let field = &review.form().model().fields[0];
        let edited = note(&optional(schema.clone()), field.initial.clone().unwrap());
        for note in [&field.note, &edited] {
            assert!(note.as_ref().is_some_and(|note| note.starts_with(&expected)), "{value}: {note:?}");
        }
    }
    for written in ["می\u{200c}خواهم", "葛\u{e0100}飾", "❤\u{fe0f}\u{200d}🔥", "1\u{fe0f}\u{20e3}", "👩\u{200d}💻"]
    {
        assert_eq!(note(&optional(line.clone()), text(written)), None, "{written}");
    }
}

#[test]
fn what_a_default_does_not_show_is_said_before_any_edit() {
    let time = |default: &str| json!({ "type": "string", "format": "date-time", "default": default });
    let table = [
        (time("2031-05-01T09:30:00.000Z"), None),
        (time("2031-05-01T09:30:00.250Z"), Some(r#"Sent as "2031-05-01T09:30:00.250Z""#)),
        (json!({ "items": { "enum": ["a"] }, "default": ["a", "a"] }), Some(r#"Sent as ["a","a"]"#)),
        (json!({ "items": { "type": ["integer", "null"] }, "default": [1, null] }), Some("Sent as [1,null]")),
        (json!({ "type": ["string", "number"], "default": "14" }), Some("Sent as text")),
        (json!({ "type": ["string", "null"], "default": null }), None),
    ];
    for (schema, expected) in table {
        assert_eq!(optional(schema.clone()).model().fields[0].note.as_deref(), expected, "{schema}");
    }
}

#[test]
fn a_half_made_choice_and_a_time_at_a_clock_change_are_refused() {
    let search = Input::Search { text: "b".into(), picked: vec![0] };
    let refusal = sent(&optional(json!({ "enum": ["a", "b"], "default": "a" })), search);
    assert_eq!(refusal, Err("Pick an option from the list, or clear the search".into()));

    let form = optional(json!({ "type": "string", "format": "date-time" }));
    let at = |offsets: &[i32]| {
        let (hour, minute, second) = ("2".into(), "30".into(), String::new());
        sent(&form, Input::DateTime { date: day(["2027", "10", "31"]), hour, minute, second, offsets: offsets.into() })
    };
    assert!(at(&[]).unwrap_err().contains("does not exist"));
    assert!(at(&[7200, 3600]).unwrap_err().contains("happens twice"));
    assert_eq!(at(&[3600]), Ok(Some(json!("2027-10-31T01:30:00Z"))));
}

#[test]
fn options_that_would_look_the_same_are_told_apart() {
    let form = optional(json!({ "enum": ["a b", "a  b", "c", "c\u{200b}", "d"] }));
    assert_eq!(control(&form), "one of a b (\"a b\")|a  b (\"a  b\")|c (\"c\")|c\u{200b} (\"c\\u{200b}\")|d");
}
