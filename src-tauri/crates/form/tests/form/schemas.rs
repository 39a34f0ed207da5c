//! The shapes that generators and hand-written servers emit, and the verdicts on their answers.

use midcall_form::{Draft, check, read};
use serde_json::{Value, json};

use crate::support::{
    control, error, fields_at_fault, form, names, optional, params, root, text, untouched, with_fields,
};

#[test]
fn keywords_are_enforced_in_plain_words() {
    let table = [
        (json!({ "format": "email" }), json!("a@b.example"), json!("a@"), "Enter an address like name@example.com"),
        (
            json!({ "format": "uri" }),
            json!("mailto:a@b"),
            json!("a b"),
            "Enter a full address like https://example.com",
        ),
        (json!({ "type": "integer" }), json!(1.0), json!("1"), "Enter a whole number"),
        (json!({ "enum": [1, [2]] }), json!([2.0]), json!(true), "Pick one of the options"),
        (json!({ "oneOf": [{ "const": "a" }, { "const": "a" }] }), json!("a"), json!("b"), "Pick one of the options"),
        (json!({ "minimum": 0, "exclusiveMinimum": true }), json!(0.1), json!(0), "Enter more than 0"),
        (json!({ "exclusiveMinimum": false, "minimum": 0 }), json!(0), json!(-1), "Enter 0 or more"),
        (json!({ "multipleOf": 0.1 }), json!(0.3), json!(0.35), "Enter a multiple of 0.1"),
        (json!({ "multipleOf": 0.01 }), json!(1234567.89), json!(1.001), "Enter a multiple of 0.01"),
        (json!({ "multipleOf": 2 }), json!(u64::MAX - 1), json!(u64::MAX), "Enter a multiple of 2"),
        (
            json!({ "enum": [9007199254740993_u64] }),
            json!(9007199254740993_u64),
            json!(9007199254740992_u64),
            "Pick one of the options",
        ),
        (json!({ "maxLength": 1.0 }), json!("🐟"), json!("ab"), "Enter at most 1 character"),
        (json!({ "type": "integer", "maximum": 4, "nullable": true }), json!(null), json!(5), "Enter 4 or less"),
        (json!({ "type": ["integer", "string", "null"] }), json!(null), json!(true), "Enter a whole number or text"),
        (json!({ "not": { "const": "root" } }), json!("me"), json!("root"), "This value is not allowed"),
        (json!({ "const": true }), json!(true), json!(false), "Answer yes to continue"),
        (
            json!({ "items": [{ "type": "string" }], "additionalItems": false }),
            json!(["a"]),
            json!(["a", 1]),
            "Item 2: Leave this out",
        ),
        (json!({ "pattern": "^a\\-b$" }), json!("a-b"), json!("ab"), "Match the pattern ^a\\-b$"),
    ];
    for (schema, good, bad, message) in table {
        let form = optional(schema.clone());
        assert_eq!(error(&form, good), None, "{schema}");
        assert_eq!(error(&form, bad).as_deref(), Some(message), "{schema}");
    }
}

#[test]
fn patterns_mean_what_they_mean_in_javascript() {
    let table = [
        ("b", "abc", "ac"),
        (r"^(?=.*\d)(?!.*x).{3,}$", "ab1", "ax1"),
        (r"(?<=a+)b", "aab", "cb"),
        (r"^(?<q>['x]).*\k<q>$", "'a'", "'ax"),
        (r"^(a)?\1b$", "b", "ab"),
        (r"^\p{L}+$", "Skári", "R2"),
        (r"^\p{Script=Greek}$", "λ", "l"),
        (r"^\w\d$", "a1", "é1"),
        (r"^a$", "a", "a\n"),
        (r"^.$", "🐟", "\r"),
        (r"^\s$", "\u{feff}", "\u{85}"),
        (r"\bcat\b", "écaté", "cats"),
        (r"^[^]$", "\n", ""),
        (r"^a[]?$", "a", "a]"),
        (r"^[\w-.]+$", "a-b.c", "a,b"),
        (r"^[+-/]$", ",", "a"),
        (r"^[a&&[]+$", "a&[", "b"),
        (r"^\<\_\@\/>$", "<_@/>", "_@/>"),
        (r"^{\[x]}$", "{[x]}", "x"),
        (r"^\uD83D\uDC1F\u{41}\u0042\cJ$", "🐟AB\n", "AB"),
        (r"^[\p{L} ]{1,255}$", "Skári Ó", "R2"),
        (r"^[\u0000-\uFFFF]$", "a", "ab"),
        (r"^[\s\S]{0,5000}x$", "ax", "a"),
    ];
    for (pattern, good, bad) in table {
        let form = optional(json!({ "type": "string", "pattern": pattern }));
        assert_eq!(error(&form, json!(good)), None, "{pattern}");
        assert!(error(&form, json!(bad)).is_some(), "{pattern}");
    }
}

#[test]
fn a_pattern_that_does_not_compile_is_a_finding_and_blocks_nothing() {
    let deep = "(".repeat(2000) + &")".repeat(2000);
    for pattern in [
        "(",
        r"^\d+\Z",
        "(?i)abc",
        "^[[:alpha:]]+$",
        "a++",
        r"^[\uD800-\uDFFF]$",
        "^a{,3}$",
        "^((a{999}){999}){999}b+$",
        &deep,
    ] {
        let field = json!({ "type": "string", "pattern": pattern, "maxLength": 3 });
        let findings = read(&params(root(field.clone(), true))).findings;
        assert!(findings.iter().any(|finding| finding.message.contains("is not checked")), "{pattern}");
        assert_eq!(error(&optional(field.clone()), json!("!")), None, "{pattern}");
        assert!(error(&optional(field), json!("long")).is_some(), "{pattern}");
    }
    for schema in [json!({ "not": { "pattern": "(" } }), json!({ "oneOf": [{ "pattern": "(" }, { "maxLength": 3 }] })] {
        assert_eq!(error(&optional(schema.clone()), json!("a")), None, "{schema}");
    }
}

#[test]
fn a_catastrophic_pattern_ends() {
    for pattern in ["^(a+)+$", r"^(a|aa)+\1$", "^(?:(?=a)a*)*$"] {
        let form = optional(json!({ "type": "string", "pattern": pattern }));
        assert!(error(&form, json!("a".repeat(200) + "!")).is_some(), "{pattern}");
        assert_eq!(error(&form, json!("aaaa")), None, "{pattern}");
    }
}

#[test]
fn a_lookahead_is_skipped_on_text_that_would_take_it_for_ever() {
    let long = "a".repeat(1_000_000);
    let form = optional(json!({ "type": "string", "pattern": r"(?=.*\d)x", "maxLength": 1_000_000, "default": long }));
    assert!(error(&form, json!("aaa")).is_some());
    assert_eq!(error(&form, json!(long)), None);
    assert!(error(&form, json!(long + "a")).is_some());
    assert!(error(&optional(json!({ "type": "string", "pattern": r"^\bx" })), json!("a".repeat(10_000))).is_some());
}

#[test]
fn a_pattern_that_only_the_engine_turns_down_is_a_finding_too() {
    for pattern in ["^(?:)*a$", r"^\p{Changes_When_NFKC_Casefolded}$"] {
        let report =
            check(&params(root(json!({ "type": "string", "pattern": pattern }), true)), Some(&json!({ "x": "b" })));
        assert!(matches!(&report.findings[..], [only] if only.field == "x"), "{pattern}");
        assert!(report.findings[0].message.contains("is not checked"), "{pattern}");
        assert_eq!(report.errors, [], "{pattern}");
    }
}

#[test]
fn the_defaults_of_a_form_share_one_budget_for_backtracking() {
    // The first branch takes thousands of steps to fail.
    let slow = "a".repeat(18) + "!";
    let field = json!({ "type": "string", "pattern": r"^(?:(a|aa)+\1|a*!)$", "default": slow });
    assert_eq!(untouched(&form(with_fields(1, &field))), Some(json!({ "f0": slow })));
    let many = form(with_fields(2_000, &field));
    assert_eq!(untouched(&many), Some(json!({})));
    assert_eq!(many.validate(&json!({ "f0": slow })), []);

    let quick =
        json!({ "type": "string", "pattern": r"^(?!\.)(?!.*\.\.)[\w.]+@\w+$", "default": "first.last@example" });
    assert_eq!(untouched(&form(with_fields(5_000, &quick))).unwrap().as_object().unwrap().len(), 5_000);
}

#[test]
fn an_email_is_an_address_and_nothing_else() {
    let form = optional(json!({ "type": "string", "format": "email" }));
    for bad in ["Ada <ada@b.example>", "<ada@b.example>", "ada@b.example ", "a@b.example,c@d.example"] {
        assert!(error(&form, json!(bad)).is_some(), "{bad}");
    }
    for good in ["o'b+tag@b.example", "\"a b\"@b.example", "a@[127.0.0.1]"] {
        assert_eq!(error(&form, json!(good)), None, "{good}");
    }
}

#[test]
fn local_references_resolve() {
    let target = json!({ "enum": ["a"] });
    let table = [
        ("#/definitions/T", json!({ "definitions": { "T": target } })),
        ("#/$defs/A", json!({ "$defs": { "A": { "$ref": "#/$defs/B" }, "B": { "allOf": [target] } } })),
        ("#/$defs/a~1b~0c%25%20d", json!({ "$defs": { "a/b~c% d": target } })),
        ("#/$defs/List[Größe]", json!({ "$defs": { "List[Größe]": target } })),
        ("#/$defs/U/anyOf/0", json!({ "$defs": { "U": { "anyOf": [target] } } })),
        ("#tag", json!({ "$defs": { "T": { "$anchor": "tag", "enum": ["a"] } } })),
        ("urn:form#/$defs/T", json!({ "$id": "urn:form", "$defs": { "T": target } })),
        (
            "#/$defs/T",
            json!({ "$defs": { "T": target, "Loop": { "$ref": "#/$defs/Loop" }, "Far": { "$ref": "far.json" } } }),
        ),
    ];
    for (reference, mut schema) in table {
        schema["properties"] = json!({ "x": { "$ref": reference, "default": "a" } });
        let form = form(schema);
        assert_eq!(control(&form), "one of a", "{reference}");
        assert_eq!(untouched(&form), Some(json!({ "x": "a" })), "{reference}");
    }
}

#[test]
fn a_root_may_be_a_reference_or_a_combination() {
    let form = form(json!({
        "$ref": "#/$defs/Base",
        "allOf": [{ "properties": { "b": { "type": "string" }, "a": { "maximum": 3 } }, "required": ["b"] }],
        "$defs": { "Base": { "type": "object", "properties": { "a": { "type": "integer" } } } },
    }));
    assert_eq!(names(&form), ["a", "b"]);
    assert_eq!(fields_at_fault(&form.validate(&json!({ "a": 4 }))), ["a", "b"]);
}

#[test]
fn names_and_data_are_not_keywords() {
    let data = json!({ "$ref": "far.json" });
    let form = form(json!({ "properties": {
        "$ref": { "type": "string" },
        "properties": { "type": "object", "default": data, "examples": [data], "properties": { "$ref": { "type": "string" } } },
        "": { "const": data },
    } }));
    assert_eq!(names(&form), ["$ref", "properties", ""]);
    assert_eq!(untouched(&form), Some(json!({ "properties": data })));
    assert_eq!(fields_at_fault(&form.validate(&json!({ "$ref": 1, "": data }))), ["$ref"]);
}

#[test]
fn rules_across_fields_name_the_field() {
    let table = [
        (json!({ "dependentRequired": { "a": ["b", "ghost"] } }), "b", "This is required"),
        (json!({ "dependencies": { "a": ["b"] } }), "b", "This is required"),
        (
            json!({ "if": { "properties": { "a": { "const": "1" } } }, "then": { "required": ["b"] } }),
            "b",
            "This is required",
        ),
        (json!({ "minProperties": 2 }), "", "Fill in at least 2 fields"),
        (json!({ "anyOf": [{ "required": ["b"] }, { "required": ["c"] }] }), "", "Fill in \"b\" or \"c\""),
    ];
    for (mut schema, field, message) in table {
        schema["properties"] =
            json!({ "a": { "type": "string" }, "b": { "type": "string" }, "c": { "type": "string" } });
        let form = form(schema.clone());
        let errors = form.answer(&Draft::from(vec![(0, text("1"))])).unwrap_err();
        assert_eq!(json!(errors), json!([{ "field": field, "message": message }]), "{schema}");
        assert_eq!(form.validate(&json!({ "a": "1" })), errors, "{schema}");
        assert_eq!(form.validate(&json!({ "a": "1", "b": "2" })), [], "{schema}");
    }
}

#[test]
fn a_property_of_a_branch_is_an_optional_field() {
    let form = form(json!({
        "properties": { "ship": { "type": "boolean" } },
        "if": { "required": ["ship"] },
        "then": { "properties": { "to": { "type": "string", "default": "home" } }, "required": ["to"] },
    }));
    assert_eq!(names(&form), ["ship", "to"]);
    assert_eq!(untouched(&form), Some(json!({})));
    assert_eq!(fields_at_fault(&form.validate(&json!({ "ship": true }))), ["to"]);
}

#[test]
fn a_malformed_keyword_is_a_finding_and_the_rest_still_holds() {
    let malformed = json!({
        "minLength": "3", "maximum": "9", "multipleOf": 0, "enum": "a", "pattern": 1, "title": 5, "required": true,
        "items": 1, "oneOf": {}, "format": [], "$ref": 1, "maxItems": -1, "properties": [],
    });
    for (keyword, value) in malformed.as_object().unwrap() {
        let request = params(root(json!({ "type": "string", keyword: value }), true));
        let report = check(&request, Some(&json!({ "x": "a" })));
        assert!(report.findings.iter().any(|finding| finding.message.starts_with(&format!("\"{keyword}\" must be"))));
        assert_eq!(report.errors, [], "{keyword}");
        assert_eq!(check(&request, Some(&json!({ "x": 1 }))).errors.len(), 1, "{keyword}");
    }
}

#[test]
fn findings_name_the_field_and_the_cause() {
    let table = [
        (root(json!({ "type": "string", "format": "password" }), true), "x", "secret"),
        (root(json!({ "type": "integer", "default": "3" }), true), "x", "default is not valid"),
        (root(json!({ "type": "string", "enum": ["a", "a"] }), true), "x", "more than once"),
        (root(json!({ "type": "string", "enum": ["a"], "enumNames": [] }), true), "x", "differ in length"),
        (root(json!({ "type": "number", "multipleOf": 2 }), true), "x", "\"multipleOf\""),
        (root(json!({ "$ref": "#/nowhere" }), true), "x", "points at nothing"),
        (json!({ "type": "object", "properties": {}, "required": ["ghost"] }), "ghost", "is no property"),
        (json!({ "type": "object", "properties": [] }), "", "must be an object"),
    ];
    for (schema, field, words) in table {
        let findings = read(&params(schema)).findings;
        assert!(
            findings.iter().any(|finding| finding.field == field && finding.message.contains(words)),
            "{findings:?}"
        );
    }
}

#[test]
fn a_missing_or_odd_message_is_a_finding() {
    for (message, shown) in [(Value::Null, ""), (json!({ "text": "Hi" }), r#"{"text":"Hi"}"#)] {
        let reading = read(&json!({ "message": message, "requestedSchema": { "type": "object", "properties": {} } }));
        assert_eq!(reading.request.unwrap().message, shown);
        assert_eq!(reading.findings.len(), 1);
    }
}

#[test]
fn patterns_cannot_multiply_the_work() {
    let costly =
        |index: usize| (format!("f{index}"), json!({ "type": "string", "pattern": format!("^\\p{{L}}{{9}}{index}$") }));
    let findings =
        read(&params(json!({ "type": "object", "properties": (0..1_000).map(costly).collect::<Value>() }))).findings;
    assert!(findings.iter().all(|finding| finding.field != "f0" && finding.message.contains("together are too large")));
    assert_eq!(findings.last().unwrap().field, "f999");
}
