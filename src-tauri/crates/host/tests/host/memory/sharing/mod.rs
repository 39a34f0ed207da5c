//! Answers that follow the person: what is sent, who takes it, and how edits and forgetting travel.

mod lab;
mod outside;
mod troubles;

use self::lab::*;
use super::*;

#[tokio::test]
async fn a_kept_answer_fills_only_its_own_question_elsewhere_unfolded_and_with_its_digits() {
    let lab = Lab::new().await;
    let (mut a, mut b) = (lab.computer(), lab.computer());
    let content: Value = serde_json::from_str(r#"{"city":"Kyoto","nights":1180591620717411303425}"#).unwrap();
    a.app.tell(&city_question("Pay Ana"), content.clone(), REMEMBER).await;
    sync_all(&[&a, &b]).await;

    let (call, question) = b.app.ask(&city_question("Pay Ana")).await;
    let filled = &question.memory.as_ref().unwrap().known;
    assert_eq!(filled.iter().map(|known| (known.shared, known.folds)).collect::<Vec<_>>(), [(true, false); 2]);
    let draft = Draft(filled.iter().map(|known| (known.field, known.input.clone())).collect());
    b.app.keep(question.id, Answer::Submit { draft }, ONCE).await.unwrap();
    b.app.ended(call).await;
    assert_eq!(known(&question), json!({ "city": "Kyoto", "nights": content["nights"].to_string() }));

    let other = b.app.glimpse(&city_question("Pay Ben")).await;
    assert_eq!(known(&other), json!({}));
    assert_eq!(offers(&other)[0].source, OfferSource::Shared { occasion: Some("Pay Ana".into()) });
    assert!(b.app.search_memory("").await.entries.iter().all(|entry| entry.shared && entry.editable));

    // Its own computer does not take it for a stranger's, and nothing goes back and forth.
    sync_all(&[&a, &b, &a]).await;
    let own = a.app.glimpse(&city_question("Pay Ana")).await;
    assert!(own.memory.unwrap().known.iter().all(|known| known.folds && !known.shared));
    assert_eq!((lab.cloud.count("create"), lab.cloud.count("delete")), (2, 0));
}

#[tokio::test]
async fn only_what_remember_kept_leaves_and_nothing_of_the_server() {
    let lab = Lab::new().await;
    let mut entry = lab.entry.clone();
    entry["headers"] = json!({ "X-Team": "private-team" });
    let mut a = lab.computer_with(json!({ "s": entry }));
    let fields = json!({
        "city": { "type": "string" }, "password": { "type": "string" }, "remark": { "type": "string" },
        "confirm_order": { "type": "string" },
    });
    let content = json!({ "city": "Kyoto", "password": "hunter2", "remark": TOKEN, "confirm_order": "certainly" });
    a.app.tell(&form("Book", fields), content, REMEMBER).await;
    a.app.tell(&texts(&["town"]), json!({ "town": "Unticked" }), ONCE).await;
    a.app.tell(&texts(&["place"]), json!({ "place": "Standing" }), FOR_GOOD).await;
    let (_, _waiting) = a.app.ask(&texts(&["village"])).await;
    a.ask_sync(SyncRequest::SendEarlier { server: "s".into() }).await;
    sync_all(&[&a]).await;

    assert_eq!((lab.cloud.count("create"), lab.cloud.holding("Kyoto").len()), (1, 1));
    for private in ["hunter2", TOKEN, "certainly", "Unticked", "Standing", "127.0.0.1", "private-team", "\"s\""] {
        assert!(!lab.cloud.was_sent(private), "{private}");
    }
}

#[tokio::test]
async fn another_server_or_user_gets_nothing() {
    let lab = Lab::new().await;
    let mut a = lab.computer();
    a.keep("Book", "Kyoto").await;
    sync_all(&[&a]).await;
    let with = |key: &str, value: Value| {
        let mut entry = lab.entry.clone();
        (entry[key], entry["enabled"]) = (value, json!(false));
        entry
    };
    let elsewhere = json!(format!("{}/other", lab.entry["url"].as_str().unwrap()));
    for (servers, expected) in [
        (json!({ "s": with("timeout", json!(5)) }), 1),
        (json!({ "s": with("url", elsewhere) }), 0),
        (json!({ "s": with("headers", json!({ "X-Site": "other" })) }), 0),
        (json!({ "t": with("timeout", json!(5)) }), 0),
        (json!({ "s": with("shareMemory", json!(false)) }), 0),
        (json!({ "s": with("memory", json!(false)) }), 0),
    ] {
        let other = lab.computer_with(servers.clone());
        sync_all(&[&other]).await;
        assert_eq!(other.kept().await.len(), expected, "{servers}");
    }

    // The service hands Ben all of Ana's records.
    let ben = lab.computer_with(json!({})).restart_as("ben", &lab.cloud).await;
    let config =
        ben.app.config().replace("\"mcpServers\":{}", &format!("\"mcpServers\":{}", json!({ "s": lab.entry })));
    ben.app.write_config(&config);
    let ben = ben.restart().await;
    assert_eq!((ben.sync().await.ignored, ben.kept().await.len()), (1, 0));
}

#[tokio::test]
async fn edits_and_forgetting_reach_a_computer_that_was_away() {
    let lab = Lab::new().await;
    let (mut a, mut b) = (lab.computer(), lab.computer());
    for (message, city) in [("One", "Kyoto"), ("Two", "Nara"), ("Three", "Osaka")] {
        a.keep(message, city).await;
    }
    sync_all(&[&a, &b]).await;
    b.set_line(down());
    a.app.send(Request::SaveRemembered { id: a.id_of("Kyoto").await, draft: typed("Kobe") }).await;
    a.forget("Nara").await;
    a.keep("Three", "Sapporo").await;
    sync_all(&[&a]).await;
    assert_eq!(lab.cloud.holding("Kyoto").len() + lab.cloud.holding("Nara").len(), 0);

    b.set_line(Line::Up);
    let late = lab.computer();
    sync_all(&[&b, &a, &late]).await;
    for computer in [&a, &b, &late] {
        assert_eq!(computer.kept().await, ["Kobe", "Osaka", "Sapporo"]);
    }
    assert!(!b.app.files_hold("Nara"));
    assert_eq!(b.recall("Three").await, json!(["Sapporo", ["Kobe", "Osaka"]]));

    // The other way round, a forgotten value comes back when it is kept again, and an empty field stops the filling.
    b.keep("Two", "Nara").await;
    b.app.tell(&city_question("Three"), json!({ "nights": 2 }), REMEMBER).await;
    sync_all(&[&b, &a]).await;
    assert_eq!((a.recall("Two").await[0].take(), a.recall("Three").await[0].take()), (json!("Nara"), Value::Null));

    // "Everything" includes what the service has, and this computer has not yet seen.
    a.keep("Four", "Unseen").await;
    sync_all(&[&a]).await;
    b.app.send(Request::Forget { what: Forget::Everything }).await;
    sync_all(&[&b, &a, &b]).await;
    assert_eq!((a.kept().await.len(), b.kept().await.len(), lab.cloud.holding("\"answer\"").len()), (0, 0, 0));
}

#[tokio::test]
async fn answers_that_crossed_are_both_offered_until_one_is_chosen_and_an_old_forget_spares_a_new_answer() {
    let lab = Lab::new().await;
    let (mut a, mut b) = (lab.computer(), lab.computer());
    b.set_line(down());
    a.keep("Book", "Kyoto").await;
    b.keep("Book", "Nara").await;
    b.set_line(Line::Up);
    sync_all(&[&a, &b, &a]).await;
    let both = json!([null, ["Kyoto", "Nara"]]);
    assert_eq!([a.recall("Book").await, b.recall("Book").await], [both.clone(), both]);
    a.keep("Book", "Nara").await;
    sync_all(&[&a, &b]).await;
    assert_eq!(b.recall("Book").await, json!(["Nara", ["Kyoto"]]));

    a.set_line(down());
    a.app.send(Request::Forget { what: Forget::Server { name: "s".into(), wrapped: false } }).await;
    assert!(a.sync().await.trouble.is_some());
    b.keep("Book", "Nara").await;
    a.set_line(Line::Up);
    sync_all(&[&b, &a, &b]).await;
    assert_eq!([a.recall("Book").await, b.recall("Book").await], [json!(["Nara", []]), json!(["Nara", []])]);
}

#[tokio::test]
async fn the_switch_governs_sending_and_taking_and_removing_a_server_wipes_no_other_computer() {
    let lab = Lab::new().await;
    let (mut a, mut b) = (lab.computer(), lab.computer());
    a.set_line(down());
    a.keep("One", "Waiting").await;
    assert_eq!(a.switch(false).await.waiting_in_all, 0);
    a.set_line(Line::Up);
    a.keep("Two", "Private").await;
    b.keep("Two", "Kyoto").await;
    sync_all(&[&b]).await;
    let requests = lab.cloud.count("");
    sync_all(&[&a]).await;
    assert_eq!((lab.cloud.count(""), a.kept().await.len()), (requests, 2));

    // Turning it on takes, and sends what was kept before only when asked. A value that was never shared goes on filling.
    assert_eq!(a.switch(true).await.servers[0].earlier, 2);
    sync_all(&[&a]).await;
    assert!(!lab.cloud.was_sent("Waiting") && !lab.cloud.was_sent("Private"));
    assert_eq!(a.recall("Two").await, json!(["Private", ["Kyoto", "Waiting"]]));
    assert_eq!(a.ask_sync(SyncRequest::SendEarlier { server: "s".into() }).await.servers[0].earlier, 0);
    sync_all(&[&a, &b]).await;
    assert_eq!(b.kept().await, ["Kyoto", "Private", "Waiting"]);

    // What is forgotten while it is off is forgotten here alone, and for good.
    a.switch(false).await;
    a.forget("Kyoto").await;
    a.switch(true).await;
    sync_all(&[&a, &b]).await;
    assert_eq!((a.kept().await.len(), b.kept().await.len()), (2, 3));

    let config = a.app.config();
    a.app.send(Request::RemoveServer { name: "s".into() }).await;
    sync_all(&[&a, &b]).await;
    assert_eq!((a.kept().await.len(), b.kept().await.len()), (0, 3));
    a.app.write_config(&config);
    let a = a.restart().await;
    sync_all(&[&a]).await;
    assert_eq!(a.kept().await, ["Private", "Waiting"]);
}

#[tokio::test]
async fn a_value_that_was_replaced_while_sharing_was_off_takes_over_once_it_is_sent() {
    let lab = Lab::new().await;
    let (mut a, mut b) = (lab.computer(), lab.computer());
    a.keep("Book", "Kyoto").await;
    sync_all(&[&a, &b]).await;
    a.switch(false).await;
    a.keep("Book", "Nara").await;
    a.switch(true).await;
    sync_all(&[&a, &b]).await;
    assert_eq!([a.recall("Book").await, b.recall("Book").await], [json!(["Nara", ["Kyoto"]]), json!(["Kyoto", []])]);
    a.ask_sync(SyncRequest::SendEarlier { server: "s".into() }).await;
    sync_all(&[&a, &b]).await;
    assert_eq!(b.recall("Book").await, json!(["Nara", ["Kyoto"]]));
}

#[tokio::test]
async fn a_form_on_screen_does_not_change() {
    let lab = Lab::new().await;
    let (mut a, mut b) = (lab.computer(), lab.computer());
    a.keep("Book", "Kyoto").await;
    sync_all(&[&a, &b]).await;
    let (_, question) = b.app.ask(&city_question("Book")).await;
    let shown = b.app.show(question.id).await;
    a.forget("Kyoto").await;
    a.keep("Book", "Nara").await;
    sync_all(&[&a, &b]).await;
    assert_eq!((b.kept().await, b.app.show(question.id).await.memory), (vec!["Nara".to_owned()], shown.memory));
}

#[tokio::test]
async fn what_could_be_a_confirmation_or_a_code_stays_here_in_any_language() {
    let lab = Lab::new().await;
    let mut a = lab.computer();
    let (text, options) = (json!({ "type": "string" }), |all: &[&str]| json!({ "type": "string", "enum": all }));
    let three = |third: Value| json!({ "ort": text, "grund": text, "dritte": third });
    let kept = [
        (
            form("Konto löschen?", json!({ "wahl": options(&["Jawohl", "Nein", "Später"]) })),
            json!({ "wahl": "Jawohl" }),
        ),
        (form("本当に削除しますか", three(options(&["はい", "いいえ"]))), json!({ "dritte": "はい", "ort": "Kyoto" })),
        (form("Einverstanden?", three(json!({ "type": "boolean" }))), json!({ "dritte": true })),
        (form("Tippen Sie LÖSCHEN", three(text.clone())), json!({ "dritte": "LÖSCHEN" })),
        (form("Gib die Ziffern ein", json!({ "ziffern": text })), json!({ "ziffern": "481 516" })),
    ];
    for (question, content) in &kept {
        a.app.tell(question, content.clone(), REMEMBER).await;
    }
    assert_eq!(a.ask_sync(SyncRequest::SendEarlier { server: "s".into() }).await.servers[0].earlier, 0);
    sync_all(&[&a]).await;
    assert_eq!((a.kept().await.len(), lab.cloud.count("create"), lab.cloud.holding("Kyoto").len()), (6, 1, 1));
}

#[tokio::test]
async fn two_answers_to_one_form_are_never_mixed() {
    let payment = texts(&["iban", "reference"]);
    // In the second case, the water bill was kept before sharing was turned on.
    for was_shared in [true, false] {
        let lab = Lab::new().await;
        let (mut a, mut b) = (lab.computer(), lab.computer());
        b.set_line(down());
        b.switch(was_shared).await;
        a.app.tell(&payment, json!({ "iban": "DE-rent", "reference": "Flat 4" }), REMEMBER).await;
        b.app.tell(&payment, json!({ "iban": "DE-water" }), REMEMBER).await;
        b.switch(true).await;
        b.set_line(Line::Up);
        sync_all(&[&a, &b, &a]).await;
        let expected = if was_shared { json!({}) } else { json!({ "iban": "DE-water" }) };
        assert_eq!(known(&b.app.glimpse(&payment).await), expected);

        b.app.tell(&payment, json!({ "iban": "DE-water" }), REMEMBER).await;
        sync_all(&[&b, &a]).await;
        assert_eq!(known(&a.app.glimpse(&payment).await), json!({ "iban": "DE-water" }));
    }
}

#[tokio::test]
async fn forgetting_reaches_records_from_before_a_change_and_those_that_were_forgotten_here_alone() {
    let lab = Lab::new().await;
    let (mut a, mut b) = (lab.computer(), lab.computer());
    a.keep("One", "Kyoto").await;
    a.keep("Two", "Nara").await;
    sync_all(&[&a, &b]).await;
    a.set_line(down());
    a.forget("Nara").await;
    assert!(a.switch(false).await.servers[0].has_held_changes);
    a.set_line(Line::Up);
    a.forget("Kyoto").await;
    assert!(!a.switch(true).await.servers[0].has_held_changes);
    a.app.send(Request::Forget { what: Forget::Everything }).await;
    sync_all(&[&a, &b]).await;
    assert_eq!((b.kept().await.len(), lab.cloud.holding("\"answer\"").len()), (0, 0));

    // A header gives the server's records another scope, as a new name does.
    b.keep("Three", "Osaka").await;
    sync_all(&[&b, &a]).await;
    for computer in [&a, &b] {
        let mut config: Value = serde_json::from_str(&computer.app.config()).unwrap();
        config["mcpServers"]["s"]["headers"] = json!({ "X-Site": "other" });
        computer.app.write_config(&config.to_string());
    }
    let (a, b) = (a.restart().await, b.restart().await);
    assert_eq!(b.sync().await.servers[0].earlier, 1);
    b.forget("Osaka").await;
    sync_all(&[&b, &a]).await;
    assert_eq!(a.kept().await.len(), 0);
}
