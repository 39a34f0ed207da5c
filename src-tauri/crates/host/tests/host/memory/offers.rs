//! What is offered, under which source, and what "Use earlier answers" takes.

use super::*;

fn sources(question: &QuestionView) -> Vec<(&str, &OfferSource, bool)> {
    offers(question).iter().map(|offer| (offer.text.as_str(), &offer.source, offer.on_focus)).collect()
}

#[tokio::test]
async fn each_offer_names_its_source_and_the_best_is_the_first_that_always_shows() {
    let mut app = app();
    app.tell(&name_question("Who pays?"), json!({ "name": "Ada" }), REMEMBER).await;
    app.tell(&name_question("Who?"), json!({ "name": "Bo" }), ONCE).await;
    let (kept, earlier) = (kept_for("Who pays?"), OfferSource::Earlier { occasion: None });

    let question = app.glimpse(&name_question("Who?")).await;
    assert_eq!(
        (sources(&question), best(&question)),
        (vec![("Bo", &earlier, true), ("Ada", &kept, false)], vec!["Ada"])
    );
    let question = app.glimpse_with("s", "ask", arguments(&name_question("Who?"), json!({ "name": "Cy" }))).await;
    assert_eq!((known(&question), best(&question)), (json!({}), vec!["Cy"]));
    assert_eq!(sources(&question)[0], ("Cy", &OfferSource::Arguments, false));
}

#[tokio::test]
async fn an_ai_apps_argument_is_offered_as_its_own() {
    let mut entry = scripted(ERAS[1], &[]);
    entry["gateway"] = json!(true);
    let mut app = App::with(json!({ "s": entry }));
    let given = arguments(&texts(&["city"]), json!({ "city": "Nara" }));
    let _call = app.admit("Agent").call(target("s", "ask"), given.as_object().unwrap().clone());
    let question = app.question().await;
    assert_eq!(
        (known(&question), sources(&question)),
        (json!({}), vec![("Nara", &OfferSource::ClientArguments, false)])
    );
}

#[tokio::test]
async fn without_remember_text_and_numbers_show_only_on_focus_and_nothing_is_listed_exported_or_saved() {
    let mut app = app();
    let fields = json!({
        "losung": { "type": "string" }, "kennzahl": { "type": "integer" },
        "wörter": { "type": "array", "items": { "type": "string" } },
        "platz": { "enum": ["Fenster", "Gang"] }, "essen": { "type": "boolean" },
    });
    let content = json!({ "losung": "Tulpe", "kennzahl": 4711, "wörter": ["Tulpe"], "platz": "Gang", "essen": true });
    app.tell(&form("Buchen", fields.clone()), content, ONCE).await;

    let question = app.glimpse(&form("Buchen", fields)).await;
    let on_focus: Vec<_> = offers(&question).iter().map(|offer| offer.on_focus).collect();
    assert_eq!((known(&question), best(&question)), (json!({}), vec!["Gang", "Yes"]));
    assert_eq!(on_focus, [true, true, true, false, false]);

    let page = app.search_memory("").await;
    assert_eq!((page.total, page.servers[0].entries, page.servers[0].unlisted), (0, 0, 5));
    let export = app.exported(Request::ExportMemory { filter: MemoryFilter::default() }).await;
    assert_eq!(serde_json::from_str::<Value>(&export).unwrap(), json!({ "answers": [] }));
    let id = MemoryId { lasting: Lasting::UntilQuit, row: 1 };
    assert!(app.host.dispatch(Request::OpenRemembered { id }).await.is_err());
    app.host.shutdown().await;
    assert!(!app.files_hold("Tulpe"));
}

#[tokio::test]
async fn a_value_is_offered_only_to_a_field_of_its_kind_where_it_is_valid() {
    let mut app = app();
    let city = |options: Value| form("Where?", json!({ "city": { "oneOf": options }, "size": { "type": "integer" } }));
    let (kyoto, nara) = (json!({ "const": "kyo", "title": "Kyoto" }), json!({ "const": "nar", "title": "Nara" }));
    app.tell(&city(json!([kyoto, nara])), json!({ "city": "nar" }), REMEMBER).await;
    app.tell(&city(json!([kyoto, nara])), json!({ "city": "kyo", "size": 7 }), REMEMBER).await;

    let reordered = app.glimpse(&city(json!([nara, kyoto]))).await;
    assert_eq!(offers(&reordered)[0].input, midcall_form::Input::Choice { picked: vec![1] });
    assert_eq!(best(&app.glimpse(&city(json!([nara]))).await), ["Nara"]);
    let other = form("Where?", json!({ "city": { "type": "string" }, "size": { "type": "number", "maximum": 5 } }));
    let question = app.glimpse(&other).await;
    assert_eq!((known(&question), offered(&question)), (json!({}), vec![]));
}

#[tokio::test]
async fn a_default_that_is_the_best_offer_stays() {
    let mut app = app();
    let size = |message, field: Value| form(message, json!({ "size": field }));
    for (message, value) in [("First", 1), ("Second", 2)] {
        app.tell(&size(message, json!({ "type": "integer" })), json!({ "size": value }), REMEMBER).await;
    }
    let question = app.glimpse(&size("Third", json!({ "type": "integer", "default": 2 }))).await;
    assert_eq!((offered(&question), best(&question)), (vec!["1"], vec![]));
}

#[tokio::test]
async fn a_generic_name_is_offered_only_within_its_tool() {
    let mut app = app();
    let value = |message| form(message, json!({ "value": { "type": "string" } }));
    app.tell(&value("Your city?"), json!({ "value": "Kyoto" }), REMEMBER).await;
    assert_eq!(sources(&app.glimpse(&value("Your town?")).await), [("Kyoto", &kept_for("Your city?"), false)]);
    let question = app.glimpse_with("s", "ask.with/schema", arguments(&value("Your city?"), json!({}))).await;
    assert_eq!((known(&question), offered(&question)), (json!({}), vec![]));
}

#[tokio::test]
async fn a_form_that_was_shown_never_changes_and_one_that_waited_unseen_gains_only_offers() {
    for era in ERAS {
        let (mut app, params) = (App::with(json!({ "s": scripted(era, &[]) })), texts(&["city", "seat"]));
        let (_, put_off) = app.ask(&params).await;
        let (_, unseen) = app.ask(&params).await;
        app.type_into(put_off.id, 0, "Rome").await;
        let as_left = app.show(put_off.id).await;
        app.tell(&params, json!({ "city": "Kyoto", "seat": "4C" }), REMEMBER).await;

        let now = app.show(put_off.id).await;
        assert_eq!((&now.memory, draft_of(&now), offered(&now)), (&as_left.memory, &typed("Rome"), vec![]));
        let unseen = app.show(unseen.id).await;
        assert_eq!((known(&unseen), best(&unseen)), (json!({}), vec!["Kyoto", "4C"]));
    }
}

#[tokio::test]
async fn an_argument_that_the_person_corrected_is_not_offered_again_in_that_call() {
    let mut app = repeats::app(ERAS[0]);
    let requests = json!([name_question("Who?"), name_question("Who else?")]).to_string();
    app.call("ask_in_turn", json!({ "requests": requests, "name": "Adda" }));
    let first = app.question().await;
    assert_eq!(offered(&first), ["Adda"]);
    app.submit(first.id, "Ada").await.unwrap();
    assert_eq!(offered(&app.question().await), ["Ada"]);
}
