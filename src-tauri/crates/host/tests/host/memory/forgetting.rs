//! What is forgotten leaves memory, the forms that wait, and Activity.

use super::*;

fn server(name: &str) -> Forget {
    Forget::Server { name: name.into(), wrapped: false }
}

#[tokio::test]
async fn forgetting_removes_the_data_from_the_files() {
    let mut app = app();
    // Enough to split pages, which leaves copies behind.
    let names: Vec<_> = (0..300).map(|n| format!("stop{n}")).collect();
    let params = texts(&names.iter().map(String::as_str).collect::<Vec<_>>());
    app.tell(&params, names.iter().map(|name| (name.clone(), json!(format!("place-{name}-end")))).collect(), REMEMBER)
        .await;
    assert!(app.files_hold("place-stop7-end"));

    let id = app.search_memory("place-stop7-end").await.entries[0].id;
    app.send(Request::Forget { what: Forget::One { id } }).await;
    assert!(!app.files_hold("place-stop7-end") && app.files_hold("place-stop8-end"));
    assert!(known(&app.glimpse(&params).await)["stop7"].is_null());

    for what in [server("s"), Forget::Everything] {
        app.tell(&texts(&["city"]), json!({ "city": "place-too" }), Keep { remember: true, ..FOR_GOOD }).await;
        app.send(Request::Forget { what }).await;
        assert!(!app.files_hold("place-") && app.remembered().await.is_empty());
    }
}

#[tokio::test]
async fn forgetting_removes_the_values_that_activity_kept_of_the_calls_concerned() {
    for is_restarted in [false, true] {
        let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]), "t": scripted(ERAS[0], &[]) }));
        app.send(Request::KeepActivityValues { enabled: true }).await;
        app.tell(&texts(&["city"]), json!({ "city": "Kyoto" }), REMEMBER).await;
        app.tell(&texts(&["seat"]), json!({ "seat": "Aisle" }), ONCE).await;
        app.ended(app.call_on("t", "file_issue", json!({ "title": "Lovelace" }))).await;
        // Saves what has gathered.
        app.send(Request::KeepActivityValues { enabled: true }).await;
        if is_restarted {
            app = app.relaunch().await;
        }

        let one = Forget::One { id: app.search_memory("Kyoto").await.entries[0].id };
        let values = ["Kyoto", "Aisle", "Lovelace"];
        for (step, what) in [one, server("s"), Forget::Everything].into_iter().enumerate() {
            app.send(Request::Forget { what }).await;
            let export = app.exported_activity().await;
            assert_eq!(export.lines().count(), 3);
            for (at, value) in values.into_iter().enumerate() {
                assert_eq!((app.files_hold(value), export.contains(value)), (at > step, at > step), "{value}, {step}");
            }
        }
    }
}

#[tokio::test]
async fn a_call_that_is_still_running_does_not_bring_a_forgotten_value_back() {
    let mut app = repeats::app(ERAS[0]);
    app.send(Request::KeepActivityValues { enabled: true }).await;
    let requests = json!([texts(&["city"]), texts(&["seat"])]).to_string();
    let (call, first) = (app.call("ask_in_turn", json!({ "requests": requests })), app.question().await);
    app.keep(first.id, Answer::Submit { draft: typed("Kyoto") }, REMEMBER).await.unwrap();
    let second = app.question().await;
    app.send(Request::Forget { what: Forget::Everything }).await;
    app.answer(second.id, Answer::Cancel).await.unwrap();
    app.ended(call).await;
    app.host.shutdown().await;
    assert!(app.files_hold("ask_in_turn") && !app.files_hold("Kyoto"));
}

#[tokio::test]
async fn a_waiting_form_loses_what_is_forgotten_and_keeps_what_was_typed() {
    let (mut app, params) = (app(), texts(&["note", "city", "seat"]));
    app.tell(&params, json!({ "city": "Kyoto", "seat": "4C" }), REMEMBER).await;
    app.tell(&params, json!({ "city": "Kyoto", "seat": "1A" }), ONCE).await;
    let (_, question) = app.ask(&params).await;
    app.type_into(question.id, 0, "Mine").await;
    app.show(question.id).await;

    app.send(Request::Forget { what: Forget::One { id: app.search_memory("Kyoto").await.entries[0].id } }).await;
    let now = app.show(question.id).await;
    assert_eq!((known(&now), offered(&now)), (json!({ "seat": "4C" }), vec!["1A"]));
    app.send(Request::Forget { what: Forget::Everything }).await;
    let now = app.show(question.id).await;
    assert_eq!((known(&now), offered(&now), draft_of(&now)), (json!({}), vec![], &typed("Mine")));
}
