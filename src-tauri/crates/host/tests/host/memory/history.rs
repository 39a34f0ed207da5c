//! The calls on disk.

use super::*;

async fn names(app: &App, filter: ActivityFilter) -> Vec<String> {
    app.activity(filter).await.calls.into_iter().map(|call| call.target.name).collect()
}

#[tokio::test]
async fn the_outline_survives_a_restart_and_no_value_reaches_the_disk() {
    let mut app = app();
    app.tell(&name_question("Is it Kyoto?"), json!({ "name": "Lovelace" }), ONCE).await;
    app.run("reject", json!({})).await;
    let before = app.activity(ActivityFilter::default()).await.calls;
    let app = app.relaunch().await;
    assert_eq!(app.activity(ActivityFilter::default()).await.calls, before);

    let timeline = app.timeline(&before[1].id).await;
    assert!(!timeline.has_values && !timeline.can_run_again && timeline.command.is_none());
    let Happened::Question { fields, answered_by, .. } = &timeline.steps[1].what else { panic!("{timeline:?}") };
    assert_eq!((&fields[..], *answered_by), (&["name".to_owned()][..], Some(AnsweredBy::Person)));
    assert!(
        matches!(&app.latest().await.steps[1].what, Happened::Ended { cause: Some(cause), .. } if cause.contains("4711"))
    );
    for value in ["Kyoto", "Lovelace", "Not today", "jsonrpc"] {
        assert!(!app.files_hold(value), "{value}");
    }
}

#[tokio::test]
async fn filters_and_search_work_on_the_buffer_and_on_the_disk() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]), "t": scripted(ERAS[1], &[]) }));
    app.tell(&texts(&["city", "password"]), json!({}), ONCE).await;
    app.run("reject", json!({})).await;
    app.ended(app.call_on("t", "environment", json!({ "name": "NONE" }))).await;
    for _ in 0..2 {
        let only = |only| ActivityFilter { only: Some(only), ..ActivityFilter::default() };
        assert_eq!(names(&app, ActivityFilter::default()).await, ["environment", "reject", "ask"]);
        assert_eq!(names(&app, only(ActivityOnly::Failures)).await, ["reject"]);
        assert_eq!(names(&app, only(ActivityOnly::WithQuestions)).await, ["ask"]);
        assert_eq!(names(&app, only(ActivityOnly::WithFindings)).await, ["ask"]);
        assert_eq!(names(&app, only(ActivityOnly::FromClients)).await, [""; 0]);
        assert_eq!(names(&app, ActivityFilter { query: " CITY".into(), ..ActivityFilter::default() }).await, ["ask"]);
        assert_eq!(
            names(&app, ActivityFilter { server: Some("t".into()), ..ActivityFilter::default() }).await,
            ["environment"]
        );
        let page = app.send(Request::ListActivity { filter: ActivityFilter::default(), limit: 2 }).await;
        assert!(
            matches!(page, Reply::ListActivity(page) if page.more && page.calls.len() == 2 && page.servers == ["s", "t"])
        );
        app = app.relaunch().await;
    }
}

#[tokio::test]
async fn kept_values_survive_until_the_switch_or_clear_removes_them_from_the_files() {
    let mut app = app();
    app.run("file_issue", json!({ "title": "Before" })).await;
    app.send(Request::KeepActivityValues { enabled: true }).await;
    app.run("file_issue", json!({ "title": "Kyoto" })).await;
    let mut app = app.relaunch().await;
    let kept = app.latest().await;
    assert!(kept.has_values && kept.steps[0].frames[0].text.contains("Kyoto") && !app.files_hold("\"Before"));
    let Reply::RunActivityAgain(again) = app.send(Request::RunActivityAgain { id: kept.call.id.clone() }).await else {
        unreachable!()
    };
    assert_eq!(app.echoed(again).await["args"], json!({ "title": "Kyoto" }));
    let line: Value = serde_json::from_str(app.exported_activity().await.lines().nth(1).unwrap()).unwrap();
    assert_eq!((&line["id"], &line["steps"][0]["arguments"]), (&json!(kept.call.id), &json!({ "title": "Kyoto" })));

    app.send(Request::KeepActivityValues { enabled: false }).await;
    assert!(!app.timeline(&kept.call.id).await.has_values && !app.files_hold("Kyoto") && app.files_hold("file_issue"));
    app.ask(&name_question("Still running?")).await;
    app.send(Request::ClearActivity).await;
    assert!(names(&app, ActivityFilter::default()).await == ["ask"] && !app.files_hold("file_issue"));
}

#[tokio::test]
async fn the_oldest_calls_go_at_the_caps_on_age_number_and_size() {
    const DAY: i64 = 24 * 60 * 60 * 1000;
    // Each case copies the one real call: how often, how much older, and how large.
    for (copies, age, bytes, left) in
        [(3, 31 * DAY, 1, 0), (3, 29 * DAY, 1, 3), (10_050, DAY, 1, 9998), (9, DAY, 10 << 20, 4)]
    {
        let mut app = app();
        app.run("reject", json!({})).await;
        app.host.shutdown().await;
        let copy = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
            INSERT INTO calls (id, started_at, bytes, server, marks, row, words, timeline)
            SELECT 'copy' || i, started_at - ?2 - i, ?3, server, marks, row, words, timeline FROM n, calls";
        let database = || rusqlite::Connection::open(app.path("activity.db")).unwrap();
        database().execute(copy, [copies, age, bytes]).unwrap();
        let path = app.path("activity.db");

        let mut app = app.relaunch().await;
        app.run("reject", json!({})).await;
        app.host.shutdown().await;
        let count = "SELECT count(*), coalesce(max(0 + substr(id, 5)), 0) FROM calls WHERE id LIKE 'copy%'";
        let found: (i64, i64) =
            rusqlite::Connection::open(path).unwrap().query_row(count, [], |row| row.try_into()).unwrap();
        assert_eq!(found, (left, left));
    }
}

#[tokio::test]
async fn a_key_in_a_servers_url_is_masked_and_a_tools_name_is_not() {
    let (entry, _server) = scripted_http(ERAS[0], &[]).await;
    let base = entry["url"].as_str().unwrap();
    let mut app = App::stopped();
    let server = format!("{base}?key=hush&user=hush0123456789abcdef&v=2");
    app.host.connect(&server, None).await.unwrap();
    app.ended(app.call_on(&server, "hf_getModelDetails", json!({}))).await;
    app.host.shutdown().await;
    let expected = target(&format!("{base}?key=••••••••&user=••••••••&v=2"), "hf_getModelDetails");
    assert!(app.latest().await.call.target == expected && !app.files_hold("hush"));
}
