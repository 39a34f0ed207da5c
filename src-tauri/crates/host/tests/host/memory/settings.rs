//! Settings > Memory, and what becomes of memory when an entry changes.

use super::*;

async fn edit(app: &App, query: &str, draft: Draft) -> Result<Reply, HostError> {
    let id = app.search_memory(query).await.entries[0].id;
    app.host.dispatch(Request::SaveRemembered { id, draft }).await
}

#[tokio::test]
async fn each_answer_is_listed_once_and_can_be_found_and_exported() {
    let mut app = app();
    app.tell(&texts(&["city"]), json!({ "city": "Zürich" }), REMEMBER).await;
    app.tell(&name_question("Who?"), json!({ "name": "Ada" }), FOR_GOOD).await;
    let page = app.search_memory("").await;
    let listed: Vec<_> = page.entries.iter().map(|entry| (entry.text.as_str(), entry.id.lasting)).collect();
    assert_eq!(listed, [("name: Ada", Lasting::ForGood), ("Ada", Lasting::UntilQuit), ("Zürich", Lasting::ForGood)]);
    assert_eq!(page.servers, [MemoryServer { name: "s".into(), enabled: Some(true), entries: 3 }]);
    assert_eq!((app.search_memory("ZÜR").await.total, app.search_memory("%").await.total), (1, 0));

    let export = app.exported(Request::ExportMemory { filter: MemoryFilter::default() }).await;
    let answers = serde_json::from_str::<Value>(&export).unwrap()["answers"].take();
    assert_eq!((&answers[0]["value"], &answers[0]["message"]), (&accepted("Ada"), &json!("Who?")));
    assert_eq!((&answers[2]["field"], &answers[2]["value"]), (&json!("city"), &json!("Zürich")));
}

#[tokio::test]
async fn an_edit_is_checked_and_takes_effect_at_once() {
    let mut app = app();
    let seats = json!([{ "const": "w", "title": "Window" }, { "const": "a", "title": "Aisle" }]);
    let params = form(
        "Book",
        json!({ "city": { "type": "string" }, "seat": { "oneOf": seats }, "size": { "type": "integer" } }),
    );
    app.tell(&params, json!({ "city": "Kyotto", "seat": "w", "size": 2 }), REMEMBER).await;
    app.tell(&name_question("Who?"), json!({ "name": "Ada" }), FOR_GOOD).await;

    assert!(edit(&app, "size", typed("two")).await.is_err() && edit(&app, "kyotto", typed(TOKEN)).await.is_err());
    edit(&app, "kyotto", typed("Kyoto")).await.unwrap();
    edit(&app, "window", Draft::from(vec![(0, midcall_form::Input::Choice { picked: vec![1] })])).await.unwrap();
    edit(&app, "who?", typed("Bo")).await.unwrap();
    assert!(!app.files_hold("kyotto"));
    assert_eq!(known(&app.glimpse(&params).await), json!({ "city": "Kyoto", "seat": "Aisle", "size": "2" }));
    let mut app = app.relaunch().await;
    assert_eq!(app.echoed(app.call("ask", arguments(&name_question("Who?"), json!({})))).await, accepted("Bo"));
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

    for what in [Forget::Server { name: "s".into() }, Forget::Everything] {
        app.tell(&texts(&["city"]), json!({ "city": "place-too" }), Keep { remember: true, ..FOR_GOOD }).await;
        app.send(Request::Forget { what }).await;
        assert!(!app.files_hold("place-") && app.remembered().await.is_empty());
    }
}

#[tokio::test]
async fn turned_off_it_fills_learns_and_answers_nothing() {
    let (mut app, params) = (app(), texts(&["city"]));
    app.tell(&params, json!({ "city": "Kyoto" }), Keep { remember: true, ..FOR_GOOD }).await;
    app.send(Request::EnableMemory { server: "s".into(), enabled: false }).await;
    assert!(app.config().contains(r#""memory": false"#));
    assert!(app.tell(&params, json!({ "city": "Osaka" }), REMEMBER).await.memory.is_none());
    app.send(Request::EnableMemory { server: "s".into(), enabled: true }).await;
    assert_eq!(app.remembered().await, ["city: Kyoto", "Kyoto"]);
}

#[tokio::test]
async fn it_is_dropped_when_the_entry_is_pointed_elsewhere_and_not_for_a_new_variable() {
    let (mut app, params) = (app(), texts(&["city", "seat"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    let restart_with = async |app: App, entry: Value| {
        app.write_config(&json!({ "mcpServers": { "s": entry } }).to_string());
        app.relaunch().await
    };
    let mut entry = scripted(ERAS[1], &[]);
    entry["env"] = json!({ "LEVEL": "2" });
    let mut app = restart_with(app, entry).await;
    assert_eq!(known(&app.glimpse(&params).await), json!({ "city": "Kyoto" }));

    let (remote, _server) = scripted_http(ERAS[0], &[]).await;
    let mut app = restart_with(app, remote).await;
    assert_eq!(known(&app.tell(&params, json!({ "seat": "Aisle" }), REMEMBER).await), json!({}));
    eventually("the old answer left the files", || !app.files_hold("kyoto")).await;

    app.forget_events();
    app.write_config(&json!({ "mcpServers": { "s": scripted(ERAS[0], &[]) } }).to_string());
    app.state("s", |state| *state == ServerState::Connecting).await;
    assert_eq!(known(&app.glimpse(&params).await), json!({}));
    eventually("the old answer left the files", || !app.files_hold("aisle")).await;
}

#[tokio::test]
async fn it_follows_a_rename_and_goes_with_a_removal() {
    let (mut app, params) = (app(), texts(&["city"]));
    app.tell(&params, json!({ "city": "Kyoto" }), REMEMBER).await;
    let Reply::OpenServer(opened) = app.send(Request::OpenServer { name: "s".into() }).await else { unreachable!() };
    let servers = vec![ServerDraft { name: "t".into(), ..*opened }];
    let saved = app.send(Request::SaveServers { servers, replaces: Some("s".into()), approved: Vec::new() }).await;
    assert!(matches!(saved, Reply::SaveServers(approvals) if approvals.is_empty()));
    assert_eq!(known(&app.glimpse_with("t", "ask", arguments(&params, json!({}))).await), json!({ "city": "Kyoto" }));
    app.send(Request::RemoveServer { name: "t".into() }).await;
    assert!(app.remembered().await.is_empty() && !app.files_hold("kyoto"));
}
