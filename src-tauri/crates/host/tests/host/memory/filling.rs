//! What fills a form, and what never does.

use super::*;

#[tokio::test]
async fn only_what_was_remembered_fills_the_same_question_also_after_a_restart() {
    for era in ERAS {
        let mut app = App::with(json!({ "s": scripted(era, &[]) }));
        let params = texts(&["city", "seat"]);
        app.tell(&params, json!({ "city": "Osaka", "seat": "1A" }), ONCE).await;
        assert_eq!(known(&app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await), json!({}));
        app.tell(&params, json!({ "city": "Nara", "seat": "4C" }), ONCE).await;

        assert_eq!(known(&app.glimpse(&params).await), json!({ "city": "Kyoto" }));
        let question = app.relaunch().await.glimpse(&params).await;
        assert_eq!((known(&question), offered(&question)), (json!({ "city": "Kyoto" }), vec![]));
    }
}

#[tokio::test]
async fn the_rent_does_not_pay_the_water_bill() {
    let payment = |message, amount: Value| form(message, json!({ "iban": { "type": "string" }, "amount": amount }));
    let rent = payment("Pay the rent", json!({ "type": "number" }));
    let water = payment("Pay the water bill", json!({ "type": "number", "default": 15 }));
    for keep in [ONCE, REMEMBER] {
        let mut app = app();
        app.tell(&rent, json!({ "iban": "DE02 1203 0000 0000 2020 51", "amount": 900 }), keep).await;
        let (call, question) = app.ask(&water).await;
        assert_eq!(known(&question), json!({}));
        app.answer(question.id, Answer::Submit { draft: Draft::default() }).await.unwrap();
        assert_eq!(app.echoed(call).await["content"], json!({ "amount": 15 }));
    }
}

#[tokio::test]
async fn one_payees_account_is_only_offered_when_the_arguments_name_another() {
    for era in ERAS {
        let (mut app, params) = (App::with(json!({ "s": scripted(era, &[]) })), texts(&["iban", "bic", "note"]));
        for (payee, iban) in [("Anna", "DE02"), ("Björn", "SE45")] {
            let more = json!({ "to": { "name": payee, "id": 7 } });
            assert_eq!(known(&app.tell_with(&params, more, json!({ "iban": iban }), REMEMBER).await), json!({}));
        }
        let mut app = app.relaunch().await;
        for (to, filled, taken) in [
            (json!({ "id": 7, "name": "Anna" }), json!({ "iban": "DE02" }), vec![]),
            (json!({ "name": "Björn", "id": 7 }), json!({ "iban": "SE45" }), vec![]),
            (json!({ "name": "Anna", "id": 8 }), json!({}), vec!["SE45"]),
        ] {
            let question = app.glimpse_with("s", "ask", arguments(&params, json!({ "to": to }))).await;
            assert_eq!((known(&question), best(&question)), (filled, taken), "{to}");
        }
    }
}

#[tokio::test]
async fn an_answer_in_a_call_with_a_secret_argument_is_only_offered() {
    let (mut app, params, more) = (app(), texts(&["city"]), json!({ "password": "hush-1" }));
    app.tell_with(&params, more.clone(), json!({ "city": "Kyoto" }), REMEMBER).await;
    let question = app.glimpse_with("s", "ask", arguments(&params, more)).await;
    assert_eq!((known(&question), best(&question)), (json!({}), vec!["Kyoto"]));
}

#[tokio::test]
async fn another_tool_makes_another_question() {
    let (mut app, params) = (app(), texts(&["city"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    let question = app.glimpse_with("s", "ask.with/schema", arguments(&params, json!({}))).await;
    assert_eq!((known(&question), best(&question)), (json!({}), vec!["Kyoto"]));
}

#[tokio::test]
async fn another_message_or_field_definition_makes_another_question() {
    let mut app = repeats::app(ERAS[0]);
    let name = |message, field: Value| form(message, json!({ "name": field }));
    let field = json!({ "type": "string", "title": "Project", "default": "new" });
    app.converse(&[(&name("Which?", field.clone()), json!({ "name": "alpha" }), REMEMBER)]).await;

    let mut others = vec![name("Which one?", field.clone())];
    for (keyword, value) in [("title", "Project to delete"), ("default", "old"), ("description", "For good")] {
        let mut changed = field.clone();
        changed[keyword] = json!(value);
        others.push(name("Which?", changed));
    }
    for params in others {
        let shown = app.converse(&[(&params, json!({}), ONCE)]).await;
        assert_eq!((known(&shown[0]), best(&shown[0])), (json!({}), vec!["alpha"]));
    }
    let reordered = name("Which?", json!({ "default": "new", "title": "Project", "type": "string" }));
    assert_eq!(known(&app.converse(&[(&reordered, json!({}), ONCE)]).await[0]), json!({ "name": "alpha" }));
}

#[tokio::test]
async fn with_the_tool_unknown_nothing_is_filled_in_and_remember_keeps_an_offer() {
    let (mut app, params) = (App::with(json!({ "s": scripted("2025-11-25", &[]) })), texts(&["city"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    // Over stdio a 2025 server does not say which of its running calls asks.
    let other = app.call("ask", arguments(&name_question("Who?"), json!({ "hang": true })));
    let first = app.question().await;
    app.answer(first.id, Answer::Cancel).await.unwrap();
    let call = app.call("ask.with/schema", arguments(&params, json!({})));
    let question = app.question().await;
    assert_eq!((&question.tool, known(&question), best(&question)), (&None, json!({}), vec!["Kyoto"]));

    app.keep(question.id, Answer::Submit { draft: typed("Nara") }, REMEMBER).await.unwrap();
    // With the call unknown, its end is no receipt.
    assert_eq!(app.outcome(question.id).await, Outcome::Accepted);
    app.ended(call).await;
    app.send(Request::StopCall { id: other }).await;
    let question = app.relaunch().await.glimpse(&params).await;
    assert_eq!((known(&question), offered(&question)), (json!({ "city": "Kyoto" }), vec!["Nara"]));
}

#[tokio::test]
async fn what_was_typed_for_another_answer_does_not_answer_the_next_question() {
    let mut app = app();
    let asking = |message, options: [&str; 2]| {
        form(message, json!({ "question_0": { "enum": options }, "customAnswer": { "type": "string" } }))
    };
    app.tell(&asking("Which database?", ["SQLite", "Postgres"]), json!({ "customAnswer": "DuckDB" }), ONCE).await;
    let question = app.glimpse(&asking("Which licence?", ["MIT", "GPL"])).await;
    assert_eq!((known(&question), best(&question)), (json!({}), vec![]));
}

#[tokio::test]
async fn a_yes_in_any_language_comes_back_only_for_the_same_message_and_arguments() {
    let asking = |message| form(message, json!({ "fortfahren": { "type": "string", "enum": ["Ja", "Nein"] } }));
    for keep in [ONCE, REMEMBER] {
        let mut app = app();
        app.tell(&asking("Tabelle test_tmp endgültig löschen?"), json!({ "fortfahren": "Ja" }), keep).await;
        let question = app.glimpse(&asking("Tabelle customers endgültig löschen?")).await;
        assert_eq!((known(&question), offered(&question)), (json!({}), vec![]));
    }

    let mut app = app();
    let deleting = |table| arguments(&asking("Wirklich löschen?"), json!({ "table": table }));
    let (call, question) = (app.call("ask", deleting("test_tmp")), app.question().await);
    let draft = draft(&asking(""), &json!({ "fortfahren": "Ja" }));
    app.keep(question.id, Answer::Submit { draft }, REMEMBER).await.unwrap();
    app.ended(call).await;
    assert_eq!(known(&app.glimpse_with("s", "ask", deleting("customers")).await), json!({}));
    assert_eq!(known(&app.glimpse_with("s", "ask", deleting("test_tmp")).await), json!({ "fortfahren": "Ja" }));
}

#[tokio::test]
async fn memory_never_submits() {
    let (mut app, params) = (app(), name_question("Who?"));
    app.tell(&params, json!({ "name": "Ada" }), REMEMBER).await;
    let (call, question) = app.ask(&params).await;
    assert_eq!(known(&question), json!({ "name": "Ada" }));
    // Only what the draft holds is sent, so a renderer that does not show a known value cannot send it.
    assert!(app.answer(question.id, Answer::Submit { draft: Draft::default() }).await.is_err());
    app.answer(question.id, Answer::Decline).await.unwrap();
    assert_eq!(app.echoed(call).await, json!({ "action": "decline" }));
}

#[tokio::test]
async fn a_lone_field_never_folds_nor_one_that_an_argument_disputes() {
    let (mut app, lone, both) = (app(), name_question("Who?"), texts(&["city", "seat"]));
    app.tell(&lone, json!({ "name": "Ada" }), REMEMBER).await;
    let given = json!({ "city": "Nara", "seat": "4C" });
    app.tell_with(&both, given.clone(), json!({ "city": "Kyoto", "seat": "4C" }), REMEMBER).await;
    let folds = |question: QuestionView| question.memory.unwrap().known.iter().map(|it| it.folds).collect::<Vec<_>>();
    assert_eq!(folds(app.glimpse(&lone).await), [false]);
    let disputed = app.glimpse_with("s", "ask", arguments(&both, given)).await;
    assert_eq!((offered(&disputed), best(&disputed)), (vec!["Nara"], vec![]));
    assert_eq!(folds(disputed), [false, true]);
}

#[tokio::test]
async fn a_field_that_was_emptied_with_remember_comes_back_empty() {
    let mut app = app();
    let params = form("Send", json!({ "to": { "type": "string" }, "note": { "type": "string", "default": "Hello" } }));
    app.tell(&params, json!({ "to": "Ada", "note": "Hi" }), REMEMBER).await;
    app.tell(&params, json!({ "note": "" }), REMEMBER).await;
    let question = app.glimpse(&params).await;
    assert_eq!((known(&question), offered(&question)), (json!({ "note": "(left empty)" }), vec!["Ada", "Hi"]));
    assert_eq!(question.memory.unwrap().known[0].input, midcall_form::Input::Text { text: String::new() });
}

#[tokio::test]
async fn answers_to_other_questions_never_crowd_out_what_fills_this_one() {
    let mut app = app();
    app.tell(&name_question("Who first?"), json!({ "name": "Ada" }), REMEMBER).await;
    for number in 0..21 {
        app.tell(&name_question(&format!("Who is {number}?")), json!({ "name": number.to_string() }), REMEMBER).await;
    }
    assert_eq!(known(&app.glimpse(&name_question("Who first?")).await), json!({ "name": "Ada" }));
}

#[tokio::test]
async fn remember_says_what_it_would_keep() {
    let mut app = app();
    let params = texts(&["city", "losung", "apiKey", "note", "unanswered"]);
    let content = json!({ "city": "Kyoto", "losung": "Tulpe", "apiKey": "hush", "note": TOKEN });
    let (_, question) = app.ask(&params).await;
    let asking = Request::ValuesToKeep { id: question.id, draft: draft(&params, &content) };
    let Reply::ValuesToKeep(values) = app.send(asking).await else { unreachable!() };
    let told: Vec<_> = values.iter().map(|value| (value.field, value.text.as_deref(), value.fills)).collect();
    assert_eq!(told, [(0, Some("Kyoto"), true), (1, Some("Tulpe"), true), (2, None, false), (3, None, false)]);
}

#[tokio::test]
async fn memory_never_crosses_servers() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]), "twin": scripted(ERAS[0], &[]) }));
    let params = texts(&["city"]);
    app.tell(&params, json!({ "city": "Kyoto" }), Keep { remember: true, ..FOR_GOOD }).await;
    let question = app.glimpse_with("twin", "ask", arguments(&params, json!({}))).await;
    assert_eq!((known(&question), offered(&question)), (json!({}), vec![]));
}

#[tokio::test]
async fn memory_never_holds_a_secret() {
    let mut app = app();
    let text = json!({ "type": "string" });
    let params = form(
        "Set up",
        json!({
            "region": text, "apiKey": text, "word": { "type": "string", "format": "password" },
            "note": text, "database": text, "extra": { "type": "object" },
        }),
    );
    let content = json!({
        "region": "eu", "apiKey": "hush-1", "word": "hush-2", "note": format!("use {TOKEN} for now"),
        "database": "postgres://app:hush-3@db/main", "extra": { "login": { "password": "hush-4" } },
    });
    app.tell(&params, content.clone(), REMEMBER).await;
    app.tell(
        &form("Enter the password for this file", json!({ "value": text })),
        json!({ "value": "hush-5" }),
        REMEMBER,
    )
    .await;

    assert_eq!(app.remembered().await, ["eu"]);
    let question = app.glimpse_with("s", "ask", arguments(&params, content)).await;
    assert_eq!((known(&question), offered(&question)), (json!({}), vec!["eu"]));
    app.host.shutdown().await;
    assert!(app.files_hold("region") && !app.files_hold("hush") && !app.files_hold(TOKEN));
}

#[tokio::test]
async fn memory_never_ticks_a_confirmation() {
    let mut app = app();
    let (yes, text) = (json!({ "type": "boolean" }), json!({ "type": "string" }));
    let mut many = form(
        "Clean up",
        json!({
            "newsletter": yes, "confirm": yes, "overwrite": yes, "sicher": yes, "go": { "enum": ["Yes", "No"] },
            "repo": { "type": "string", "description": "Type its name to confirm" },
        }),
    );
    many["requestedSchema"]["required"] = json!(["sicher"]);
    let ticked =
        json!({ "newsletter": true, "confirm": true, "overwrite": true, "sicher": true, "go": "Yes", "repo": "a" });
    for (params, content, expected) in [
        (many, ticked, json!({ "newsletter": "Yes" })),
        (form("Send it?", json!({ "send": yes })), json!({ "send": true }), json!({})),
        (form("Type the name to confirm", json!({ "name": text })), json!({ "name": "main" }), json!({})),
    ] {
        for given in [json!({}), content.clone()] {
            app.tell_with(&params, given.clone(), content.clone(), REMEMBER).await;
            let question = app.glimpse_with("s", "ask", arguments(&params, given)).await;
            assert_eq!((known(&question), offered(&question)), (expected.clone(), vec![]));
        }
    }
}
