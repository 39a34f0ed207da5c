//! No JSON and no draft makes a public function panic or hang, and the verdicts agree with one another.

use midcall_credentials::is_secret_name;
use midcall_form::{Draft, Form, Input, Link, Member, RequestKind, Review, check, read, visible};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::{day, error, moment, optional, params, parsed, root, sent};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "", "a", "b", "x", "0", "1", "12", "31", "2031", "-1.5", "1e9", "1,000", "٣", "null", "[1]", "{\"a\":1}", "a\r\nb",
    "string", "number", "integer", "boolean", "array", "object", "date", "date-time", "email", "password", "url",
    "2031-02-28", "#", "#/$defs/a", "#/$defs/b", "#/properties/a", "#a", "far.json", "^(a+)+$", "(", "\\b",
];
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "type", "enum", "enumNames", "const", "default", "title", "format", "pattern", "minimum", "maximum",
    "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems",
    "uniqueItems", "required", "nullable", "examples", "minProperties", "minContains", "$ref", "$id", "$anchor",
    "$schema", "items", "additionalItems", "contains", "not", "if", "then", "else", "additionalProperties",
    "unevaluatedProperties", "unevaluatedItems", "propertyNames", "allOf", "anyOf", "oneOf", "prefixItems",
    "properties", "patternProperties", "dependencies", "dependentRequired", "dependentSchemas", "$defs",
];
const NAMES: &[&str] = &["a", "b", "x"];
const TYPES: &[&str] = &["string", "number", "integer", "boolean", "array", "object", "null"];

fn word() -> impl Strategy<Value = String> {
    prop_oneof![6 => select(WORDS).prop_map(str::to_owned), 1 => any::<String>()]
}

fn any_json() -> BoxedStrategy<Value> {
    let leaf = prop_oneof![
        1 => Just(Value::Null),
        1 => any::<bool>().prop_map(Value::from),
        2 => (-2..5).prop_map(Value::from),
        1 => prop_oneof![any::<u64>().prop_map(Value::from), any::<i64>().prop_map(Value::from), any::<f64>().prop_map(Value::from)],
        4 => word().prop_map(Value::from),
    ];
    let tree = leaf.clone().prop_recursive(3, 16, 3, |inner| {
        let key = prop_oneof![select(NAMES), select(KEYWORDS)];
        prop_oneof![vec(inner.clone(), 0..4).prop_map(Value::from), vec((key, inner), 0..4).prop_map(Value::from_iter)]
    });
    prop_oneof![leaf, tree].boxed()
}

fn by_name(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    vec((select(NAMES), value), 0..4).prop_map(Value::from_iter)
}

fn schema() -> BoxedStrategy<Value> {
    let plain = prop_oneof![
        3 => (select(KEYWORDS), any_json()),
        3 => (Just("type"), select(TYPES).prop_map(Value::from)),
        1 => (Just("$ref"), select(&["#", "#/$defs/a", "#/$defs/b"][..]).prop_map(Value::from)),
        1 => (Just("enum"), vec(any_json(), 0..4).prop_map(Value::from)),
        1 => (Just("format"), select(&["date", "date-time"][..]).prop_map(Value::from)),
        1 => (Just("default"), any_json()),
    ]
    .boxed();
    let leaf = vec(plain.clone(), 0..4).prop_map(Value::from_iter);
    let tree = leaf.clone().prop_recursive(3, 16, 3, move |inner| {
        let keyword = prop_oneof![
            3 => plain.clone(),
            1 => (select(&["items", "not", "if", "then", "additionalProperties"][..]), inner.clone()),
            1 => (select(&["allOf", "anyOf", "oneOf"][..]), vec(inner.clone(), 0..3).prop_map(Value::from)),
            1 => (Just("properties"), by_name(inner)),
        ];
        vec(keyword, 0..4).prop_map(Value::from_iter)
    });
    prop_oneof![leaf, tree].boxed()
}

fn root_schema() -> impl Strategy<Value = Value> {
    let base = prop_oneof![3 => Just(json!({})), 1 => schema()];
    (base, by_name(schema()), by_name(schema()), vec(select(NAMES), 0..2)).prop_map(
        |(mut root, properties, defs, required)| {
            root["properties"] = properties;
            root["$defs"] = defs;
            root["required"] = json!(required);
            root
        },
    )
}

fn draft() -> impl Strategy<Value = Draft> {
    let three = || [word(), word(), word()];
    let single = prop_oneof![
        3 => word().prop_map(|text| Input::Text { text }),
        1 => (word(), any::<char>()).prop_map(|(text, decimal)| Input::Number { text, decimal }),
        1 => word().prop_map(|text| Input::Json { text }),
        1 => select(vec![Input::Null, Input::Unset]),
        1 => any::<Option<bool>>().prop_map(|value| Input::Boolean { value }),
        1 => vec(0..4_usize, 0..3).prop_map(|picked| Input::Choice { picked }),
        1 => three().prop_map(|[year, month, date]| Input::Date { date: day([&year, &month, &date]) }),
        1 => (three(), any::<i32>()).prop_map(|([year, hour, rest], offset)| moment([&year, "1", "1"], [&hour, &rest, &rest], offset)),
    ];
    let input = single.prop_recursive(3, 8, 3, |inner| {
        let member = (select(NAMES), any::<bool>(), inner.clone())
            .prop_map(|(key, listed, input)| Member { listed, ..Member::other(key, input) });
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(|rows| Input::List { rows }),
            vec(member, 0..3).prop_map(|members| Input::Object { members }),
            (0..3_usize, inner).prop_map(|(shape, input)| Input::Shape { shape, input: Box::new(input) }),
        ]
    });
    btree_map(0..4_usize, input, 0..3).prop_map(Draft)
}

fn exercise(form: &Form, draft: &Draft, content: &Value) {
    let fields = form.model().fields.len();
    let rejects_a_field =
        draft.0.iter().any(|(index, input)| form.check_input(*index, input).error.is_some() && *index < fields);
    for draft in [
        &Draft::default(),
        draft,
        &form.without_secrets(draft),
        &form.draft_from(&content.as_object().cloned().unwrap_or_default()),
    ] {
        match form.answer(draft) {
            Ok(answer) => assert_eq!(form.validate(&Value::Object(answer)), []),
            Err(errors) => assert!(!errors.is_empty() && errors.iter().all(|error| !error.message.is_empty())),
        }
    }
    assert!(!rejects_a_field || form.answer(draft).is_err());
    form.validate(content);
}

fn exercise_schema(schema: &Value, draft: &Draft, content: &Value) {
    exercise(&Form::for_arguments(schema), draft, content);
    if let Ok(RequestKind::Form(form)) = read(&params(schema.clone())).request.map(|request| request.kind) {
        exercise(&form, draft, content);
    }
}

/// A schema that gets nested controls, with a value that mostly fits it and sometimes does not.
fn nested_case() -> impl Strategy<Value = (Value, Value)> {
    let of_type = |name: &str| json!({ "type": name });
    let leaf = prop_oneof![
        word().prop_map(move |text| (of_type("string"), json!(text))),
        select(&["0", "-0", "2.0", "1.50", "1e3", "123456789012345678901234567890"][..])
            .prop_map(move |digits| (of_type("number"), parsed(digits))),
        any::<bool>().prop_map(move |flag| (of_type("boolean"), json!(flag))),
        word().prop_map(|text| (json!({ "type": "string", "format": "date" }), json!(text))),
        word().prop_map(|text| (json!({ "type": ["string", "integer", "null"] }), json!(text))),
        (vec(any_json(), 1..3), any_json()).prop_map(|(options, value)| (json!({ "enum": options }), value)),
        (schema(), any_json()),
    ];
    let object = |members: Vec<(&str, (Value, Value), bool, bool)>| {
        let listed = members.iter().filter(|(.., is_listed, _)| *is_listed);
        let properties: Value = listed.map(|(key, (schema, _), ..)| (*key, schema.clone())).collect();
        let given = members.iter().rev().filter(|(.., is_given)| *is_given);
        (
            json!({ "type": "object", "properties": properties }),
            given.map(|(key, (_, value), ..)| (*key, value.clone())).collect(),
        )
    };
    let members = |inner| vec((select(NAMES), inner, prop::bool::weighted(0.8), prop::bool::weighted(0.8)), 0..4);
    let tree = leaf.prop_recursive(3, 16, 3, move |inner| {
        prop_oneof![
            members(inner.clone()).prop_map(object),
            (inner.clone(), 0..3_usize)
                .prop_map(|((item, value), count)| (json!({ "items": item }), json!(vec![value; count]))),
            (inner.clone(), word())
                .prop_map(|((rule, value), key)| (json!({ "additionalProperties": rule }), json!({ key: value }))),
            (inner.clone(), inner).prop_map(|((one, _), (other, value))| (json!({ "anyOf": [one, other] }), value)),
        ]
    });
    members(tree.boxed()).prop_map(object)
}

#[rustfmt::skip]
const PATTERN_PIECES: &[&str] = &[
    "a", "b", "é", ".", "^", "$", "*", "+", "?", "{2}", "|", "(a|b)", "(?:a*)", "(?=a)", "(?!b)", "(?<=a)", "(?<!b)",
    "\\1", "\\d", "\\w", "\\W", "\\s", "\\b", "\\B", "\\p{Lu}", "[a-c]", "[^a]", "[^]", "[\\d\\-]", "[^\\W]", "\\.",
];

proptest! {
    #![proptest_config(Config { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_json_is_read(value in any_json(), mode in any_json(), draft in draft(), content in any_json()) {
        let request = json!({ "mode": mode, "message": value, "url": value, "_meta": value, "requestedSchema": content });
        for params in [&value, &request] {
            let report = check(params, Some(&content));
            prop_assert_eq!(read(params).request.is_err(), json!(report.kind) == "refuse");
        }
        exercise_schema(&value, &draft, &content);
    }

    #[test]
    fn any_schema_gives_only_valid_answers(schema in root_schema(), draft in draft(), content in by_name(any_json())) {
        exercise_schema(&schema, &draft, &content);
    }

    /// As text, so that the order of keys and the spelling of numbers count.
    #[test]
    fn nested_controls_send_exactly_what_they_were_shown((schema, value) in nested_case()) {
        let schema = root(schema, false);
        let review = Review::new(&schema, json!({ "x": value }).as_object().unwrap(), &[]);
        let field = &review.form().model().fields[0];
        prop_assume!(field.control.is_nested());
        let (form, shown) = (Form::for_arguments(&schema), field.initial.clone().unwrap());
        let as_json = Input::Json { text: format!("{value:#}") };
        prop_assert_eq!(form.switch_view(0, &shown), Ok(as_json.clone()));
        prop_assert_eq!(form.switch_view(0, &as_json), Ok(shown.clone()));
        match sent(&form, shown.clone()) {
            Ok(sent) => prop_assert_eq!(sent.map(|sent| sent.to_string()), Some(value.to_string())),
            Err(_) => prop_assert!(error(&form, value).is_some() && !form.check_input(0, &shown).parts.is_empty()),
        }
    }

    /// A clean schema that failed to compile would let everything through.
    #[test]
    fn no_odd_keyword_switches_checking_off(odd in schema()) {
        let field = json!({ "allOf": [{ "type": "string" }, odd] });
        if let Ok(RequestKind::Form(form)) = read(&params(json!({ "properties": { "x": field } }))).request.map(|request| request.kind) {
            prop_assert!(error(&form, json!(1)).is_some());
        }
    }

    #[test]
    fn any_text_is_shown_safely(text in prop_oneof![any::<String>(), vec(any::<char>(), 0..20).prop_map(String::from_iter)]) {
        is_secret_name(&text);
        prop_assert!(!visible(&text).contains(char::is_control));
        for url in [format!("https://{text}"), format!("http://a.{text}.example/{text}")] {
            if let Ok(Link { url, model, .. }) = Link::parse(&url) {
                prop_assert_eq!([model.before, model.domain, model.after].concat(), url.as_str());
            }
        }
        error(&optional(json!({ "pattern": text })), json!(text));
    }

    #[test]
    fn every_number_comes_back_from_its_text(float in any::<f64>(), whole in any::<i64>()) {
        let form = optional(json!({ "type": "number" }));
        for number in [json!(float), json!(whole)] {
            let back = sent(&form, crate::support::number(&number.to_string())).unwrap().unwrap();
            prop_assert!(midcall_form::same_value(&back, &number), "{number} became {back}");
        }
    }

    #[test]
    fn patterns_agree_with_an_ecma_engine(pieces in vec(select(PATTERN_PIECES), 1..6), texts in vec("[abéA1 .\n-]{0,4}", 8)) {
        let pattern = pieces.concat();
        if let Ok(reference) = regress::Regex::with_flags(&pattern, "u") {
            let form = optional(json!({ "type": "string", "pattern": pattern }));
            for text in texts {
                prop_assert_eq!(error(&form, json!(text)).is_none(), reference.find(&text).is_some(), "{} on {:?}", pattern, text);
            }
        }
    }
}
