//! Settings > Memory.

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
    assert_eq!(listed, [("name: Ada", Lasting::ForGood), ("Zürich", Lasting::ForGood)]);
    let server = MemoryServer { name: "s".into(), wrapped: false, enabled: Some(true), entries: 2, unlisted: 1 };
    assert_eq!(page.servers, [server]);
    assert_eq!((app.search_memory("ZÜR").await.total, app.search_memory("%").await.total), (1, 0));

    let export = app.exported(Request::ExportMemory { filter: MemoryFilter::default() }).await;
    let answers = serde_json::from_str::<Value>(&export).unwrap()["answers"].take();
    assert_eq!((&answers[0]["value"], &answers[0]["message"]), (&accepted("Ada"), &json!("Who?")));
    assert_eq!((&answers[1]["field"], &answers[1]["value"]), (&json!("city"), &json!("Zürich")));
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
async fn an_edit_is_checked_against_the_field_as_the_server_defined_it() {
    let mut app = app();
    let fields = json!({ "bags": { "$ref": "#/$defs/count" }, "ref": { "type": "string", "pattern": "^[A-Z]+$" } });
    let mut params = form("Book", fields);
    params["requestedSchema"]["$defs"] = json!({ "count": { "type": "integer", "minimum": 0, "maximum": 20 } });
    app.tell(&params, json!({ "bags": 2, "ref": "XYZ" }), REMEMBER).await;

    let number = |value: u32| draft(&form("", json!({ "n": { "type": "integer" } })), &json!({ "n": value }));
    let refusal = edit(&app, "bags", number(99)).await.unwrap_err();
    assert!(refusal.fields[0].message.contains("20"), "{refusal:?}");
    assert!(edit(&app, "xyz", typed("abc")).await.is_err());
    edit(&app, "bags", number(20)).await.unwrap();
    assert_eq!(known(&app.glimpse(&params).await), json!({ "bags": "20", "ref": "XYZ" }));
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
