//! Records that someone with the key wrote, with the right id.

use super::*;

/// A computer that has kept "Kyoto", and a maker of records like that one.
async fn with_model(lab: &Lab) -> (Computer, impl Fn(Value) -> Value + use<>) {
    let mut a = lab.computer();
    a.keep("Book", "Kyoto").await;
    sync_all(&[&a]).await;
    let model: Value = serde_json::from_str(&lab.cloud.holding("Kyoto")[0].1).unwrap();
    let like = move |changes: Value| {
        let mut record = model.clone();
        record["answer"].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        record
    };
    (a, like)
}

fn text(value: &str) -> String {
    json!(value).to_string()
}

#[tokio::test]
async fn what_midcall_would_not_keep_is_not_taken_in() {
    let lab = Lab::new().await;
    let (a, like) = with_model(&lab).await;
    let mut newer = like(json!({ "value": text("Future") }));
    newer["midcall"] = json!(2);
    let bad = [
        like(json!({ "value": text(TOKEN) })),
        like(json!({ "value": text(TOKEN), "definition": null, "slot": "choice::city" })),
        like(json!({ "value": text(&"x".repeat(5000)) })),
        like(json!({ "value": "7" })),
        like(json!({ "value": "not JSON" })),
        like(json!({ "value": "null", "definition": null })),
        like(json!({ "slot": "text::password" })),
        like(json!({ "slot": "text::password", "definition": null })),
        like(json!({ "slot": "text::confirm" })),
        like(json!({ "slot": "boolean::force", "value": "true", "definition": { "type": "boolean" } })),
        like(json!({ "slot": "number::city" })),
        like(json!({ "slot": format!("standing:{}", "0".repeat(64)), "value": r#"{"action":"decline"}"# })),
        like(json!({ "question": "'; DROP TABLE entries" })),
        like(json!({ "message": "x".repeat(40_000) })),
        like(json!({ "fills": "yes" })),
        newer,
        json!([]),
    ];
    bad.iter().for_each(|record| lab.cloud.plant(record));
    assert_eq!((a.sync().await.ignored, a.kept().await), (bad.len(), vec!["Kyoto".to_owned()]));
}

#[tokio::test]
async fn the_form_that_asks_checks_a_pulled_value_again_and_a_flood_pushes_nothing_out() {
    let lab = Lab::new().await;
    let (mut a, like) = with_model(&lab).await;
    a.forget("Kyoto").await;
    sync_all(&[&a]).await;
    for changes in [
        // It claims the question of the city, for another kind of field.
        json!({ "slot": "choice::city", "value": text(TOKEN), "definition": { "enum": [TOKEN] } }),
        json!({ "value": "7", "definition": null, "fills": false }),
        json!({ "value": text("Ky\u{200b}oto"), "at": u64::MAX }),
    ] {
        lab.cloud.plant(&like(changes));
    }
    assert_eq!(a.sync().await.ignored, 0);
    assert_eq!(a.recall("Book").await, json!([null, ["Ky\u{200b}oto"]]));

    a.keep("Book", "Nara").await;
    (0..100).for_each(|count| lab.cloud.plant(&like(json!({ "value": text(&format!("Town {count}")) }))));
    sync_all(&[&a]).await;
    let kept = a.kept().await;
    assert!(kept.len() <= 41 && kept.contains(&"Nara".to_owned()), "{kept:?}");
    assert_eq!(a.recall("Book").await[0], Value::Null);
}

#[tokio::test]
async fn clocks_decide_nothing_and_a_note_speaks_only_for_its_own_server() {
    let lab = Lab::new().await;
    let (mut a, like) = with_model(&lab).await;
    let mut b = lab.computer();
    a.forget("Kyoto").await;
    sync_all(&[&a]).await;
    lab.cloud.plant(&like(json!({ "value": text("Future"), "at": 9_000_000_000_000_u64 })));
    sync_all(&[&a, &b]).await;
    a.keep("Book", "Nara").await;
    sync_all(&[&a, &b]).await;
    assert_eq!(b.recall("Book").await, json!(["Nara", ["Future"]]));

    lab.cloud.0.lock().records.insert("another-agents".into(), "Prefers trains.".into());
    let ids = json!([lab.cloud.holding("Nara")[0].0]);
    lab.cloud.plant(&json!({ "midcall": 1, "server": "another", "nonce": "", "forget": ids }));
    lab.cloud.plant(
        &json!({ "midcall": 1, "server": like(json!({}))["server"], "nonce": "", "forget": ["another-agents"] }),
    );
    sync_all(&[&a, &b]).await;
    assert_eq!((b.kept().await.len(), lab.cloud.holding("Nara").len(), lab.cloud.holding("trains").len()), (2, 1, 1));
}
