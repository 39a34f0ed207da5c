//! What fills a form, and what never does.

use super::*;
use KnownSource::*;

#[tokio::test]
async fn an_answer_fills_the_next_question_and_only_a_kept_one_survives_a_restart() {
    for era in ERAS {
        let mut app = App::with(json!({ "s": scripted(era, &[]) }));
        let both = texts(&["city", "seat"]);
        assert_eq!(known(&app.tell(&both, json!({ "city": "Kyoto" }), REMEMBER).await), json!({}));
        app.tell(&texts(&["seat"]), json!({ "seat": "4C" }), ONCE).await;

        let question = app.glimpse(&both).await;
        assert_eq!(known(&question), json!({ "city": "Kyoto", "seat": "4C" }));
        assert_eq!(sources(&question), [(Kept, true), (Earlier, true)]);
        assert_eq!(known(&app.relaunch().await.glimpse(&both).await), json!({ "city": "Kyoto" }));
    }
}

#[tokio::test]
async fn arguments_win_over_earlier_answers_and_those_over_kept_ones() {
    let (mut app, params) = (app(), texts(&["city", "seat"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    app.tell(&params, json!({ "city": "Osaka" }), ONCE).await;
    assert_eq!(known(&app.glimpse(&params).await), json!({ "city": "Osaka" }));
    let question = app.glimpse_with("s", "ask", arguments(&params, json!({ "city": "Nara", "seat": 4 }))).await;
    assert_eq!((known(&question), sources(&question)), (json!({ "city": "Nara" }), vec![(Arguments, true)]));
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
async fn a_one_field_form_and_a_clients_arguments_never_fold() {
    let mut entry = scripted(ERAS[1], &[]);
    entry["gateway"] = json!(true);
    let mut app = App::with(json!({ "s": entry }));
    app.tell(&texts(&["seat"]), json!({ "seat": "4C" }), ONCE).await;
    assert_eq!(sources(&app.glimpse(&texts(&["seat"])).await), [(Earlier, false)]);

    let given = arguments(&texts(&["city", "seat"]), json!({ "city": "Nara" }));
    let _call = app.admit("Agent").call(target("s", "ask"), given.as_object().unwrap().clone());
    assert_eq!(sources(&app.question().await), [(ClientArguments, false), (Earlier, true)]);
}

#[tokio::test]
async fn a_value_fills_only_a_field_of_its_kind_where_it_is_valid() {
    let mut app = app();
    let city = |options: Value| form("Where?", json!({ "city": { "oneOf": options }, "size": { "type": "integer" } }));
    let (kyoto, nara) = (json!({ "const": "kyo", "title": "Kyoto" }), json!({ "const": "nar", "title": "Nara" }));
    app.tell(&city(json!([kyoto, nara])), json!({ "city": "nar", "size": 7 }), ONCE).await;
    app.tell(&city(json!([kyoto, nara])), json!({ "city": "kyo", "size": 7 }), ONCE).await;

    let reordered = app.glimpse(&city(json!([nara, kyoto]))).await;
    assert_eq!(reordered.memory.unwrap().known[0].input, midcall_form::Input::Choice { picked: vec![1] });
    assert_eq!(known(&app.glimpse(&city(json!([nara]))).await), json!({ "city": "Nara", "size": "7" }));
    let other = form("Where?", json!({ "city": { "type": "string" }, "size": { "type": "number", "maximum": 5 } }));
    let question = app.glimpse(&other).await;
    assert_eq!((known(&question), suggested(&question)), (json!({}), vec![]));
}

#[tokio::test]
async fn a_generic_name_matches_only_the_same_tool_and_message() {
    let mut app = app();
    let value = |message| form(message, json!({ "value": { "type": "string" } }));
    app.tell(&value("Your city?"), json!({ "value": "Kyoto" }), ONCE).await;
    assert_eq!(known(&app.glimpse(&value("Your city?")).await), json!({ "value": "Kyoto" }));
    let other_message = app.glimpse_with("s", "ask", arguments(&value("Your name?"), json!({ "value": "x" }))).await;
    let other_tool = app.glimpse_with("s", "ask.with/schema", arguments(&value("Your city?"), json!({}))).await;
    for question in [other_message, other_tool] {
        assert_eq!((known(&question), suggested(&question)), (json!({}), vec![]));
    }
}

#[tokio::test]
async fn other_values_are_suggested_by_use_also_across_restarts() {
    let (mut app, params) = (app(), texts(&["city"]));
    for (city, keep) in [("Osaka", REMEMBER), ("Osaka", ONCE), ("Osaka", ONCE), ("Nara", REMEMBER), ("Kyoto", REMEMBER)]
    {
        app.tell(&params, json!({ "city": city }), keep).await;
    }
    assert_eq!(suggested(&app.glimpse(&params).await), ["Osaka", "Nara"]);
    let question = app.relaunch().await.glimpse(&params).await;
    assert_eq!((known(&question), suggested(&question)), (json!({ "city": "Kyoto" }), vec!["Osaka", "Nara"]));
}

#[tokio::test]
async fn a_field_that_was_emptied_stays_empty_unless_it_is_required() {
    let mut app = app();
    app.tell(&texts(&["name"]), json!({ "name": "Ada" }), REMEMBER).await;
    app.tell(&texts(&["name"]), json!({}), ONCE).await;
    let question = app.glimpse(&texts(&["name"])).await;
    assert_eq!((known(&question), suggested(&question)), (json!({}), vec!["Ada"]));
    assert_eq!(known(&app.glimpse(&name_question("Who?")).await), json!({ "name": "Ada" }));
}

#[tokio::test]
async fn a_question_that_already_waits_gets_the_answer_before_it() {
    let mut app = app();
    app.call("ask_many", arguments(&name_question("Who is {n}?"), json!({ "count": 3 })));
    let [first, _, third] = [app.question().await, app.question().await, app.question().await];
    app.submit(first.id, "Ada").await.unwrap();
    app.outcome(first.id).await;
    assert_eq!(known(&app.waiting()[0]), json!({ "name": "Ada" }));
    app.send(Request::Recall { id: third.id }).await;
    assert_eq!(known(&app.waiting()[1]), json!({ "name": "Ada" }));
}

#[tokio::test]
async fn an_argument_that_the_person_corrected_does_not_come_back_in_that_call() {
    let mut app = app();
    app.call("ask_many", arguments(&name_question("Who is {n}?"), json!({ "count": 2, "name": "Adda" })));
    let [first, second] = [app.question().await, app.question().await];
    assert_eq!(known(&second), json!({ "name": "Adda" }));
    app.submit(first.id, "Ada").await.unwrap();
    app.outcome(first.id).await;
    assert_eq!(known(&app.waiting()[0]), json!({ "name": "Ada" }));
}

#[tokio::test]
async fn memory_never_crosses_servers() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]), "twin": scripted(ERAS[0], &[]) }));
    let params = texts(&["city"]);
    app.tell(&params, json!({ "city": "Kyoto" }), Keep { remember: true, ..FOR_GOOD }).await;
    let question = app.glimpse_with("twin", "ask", arguments(&params, json!({}))).await;
    assert_eq!((known(&question), suggested(&question)), (json!({}), vec![]));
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
    assert_eq!(known(&app.glimpse_with("s", "ask", arguments(&params, content)).await), json!({ "region": "eu" }));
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
        app.tell(&params, content.clone(), REMEMBER).await;
        for given in [json!({}), content] {
            let question = app.glimpse_with("s", "ask", arguments(&params, given)).await;
            assert_eq!((known(&question), suggested(&question)), (expected.clone(), vec![]));
        }
    }
}

#[tokio::test]
async fn memory_never_replaces_the_servers_text_or_date() {
    let mut app = app();
    let fields = |body: Value, day: Value, count: Value| {
        let day = json!({ "type": "string", "format": "date", "default": day });
        form(
            "Edit",
            json!({ "body": { "type": "string", "default": body }, "day": day, "count": { "type": "integer", "default": count } }),
        )
    };
    let content = json!({ "body": "Mine", "day": "2027-04-02", "count": 2 });
    app.tell(&fields(json!(""), Value::Null, Value::Null), content.clone(), REMEMBER).await;

    let proposing = fields(json!("Theirs"), json!("2027-05-01"), json!(1));
    let question = app.glimpse_with("s", "ask", arguments(&proposing, content)).await;
    assert_eq!((known(&question), suggested(&question)), (json!({ "count": "2" }), vec!["Mine", "2027-04-02"]));
    let blank = app.glimpse(&fields(json!(""), Value::Null, Value::Null)).await;
    assert_eq!(known(&blank), json!({ "body": "Mine", "day": "2027-04-02", "count": "2" }));
}
