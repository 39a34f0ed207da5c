//! A service that is down, slow, refusing or forgetful, and an app that is cut short.

use std::time::Duration;

use midcall_shared_memory::service::ServiceError;

use super::*;

fn waiting(status: &SyncStatus) -> Vec<(&str, Option<&str>)> {
    let changes = status.waiting.iter().map(|change| match &change.what {
        Unsent::Answer { text, .. } => (&**text, change.trouble.as_deref()),
        Unsent::Withdrawal { .. } => ("a withdrawal", change.trouble.as_deref()),
    });
    changes.collect()
}

#[tokio::test]
async fn the_outbox_outlasts_every_failure_and_a_restart() {
    let lab = Lab::new().await;
    let (mut a, b) = (lab.computer(), lab.computer());
    a.keep("One", "Kyoto").await;
    sync_all(&[&a, &b]).await;
    a.set_line(down());
    a.keep("Two", "Nara").await;
    a.forget("Kyoto").await;
    for error in [ServiceError::Unreachable("no route.".into()), ServiceError::KeyRefused] {
        a.set_line(Line::Failing(error.clone()));
        let status = a.sync().await;
        assert_eq!(status.trouble, Some(error.to_string()));
        assert_eq!(waiting(&status).iter().map(|(text, _)| *text).collect::<Vec<_>>(), ["Nara", "a withdrawal"]);
    }

    // Forms are asked, filled and kept while a request hangs, and while nothing syncs at all.
    a.set_line(Line::Hanging);
    let lists = lab.cloud.count("list");
    let mut a = a.restart().await;
    eventually("the pull at launch", || lab.cloud.count("list") > lists).await;
    assert_eq!(a.recall("Two").await, json!(["Nara", []]));
    a.keep("Three", "Osaka").await;
    a.stop_syncing().await;
    a.keep("Four", "Kobe").await;

    a.set_line(Line::Up);
    let _a = a.restart().await;
    eventually("sending at launch", || lab.cloud.holding("Kobe").len() == 1).await;
    sync_all(&[&b]).await;
    assert_eq!(b.kept().await, ["Kobe", "Nara", "Osaka"]);
}

#[tokio::test]
async fn a_record_that_fails_holds_up_no_other_and_is_done_only_once_it_can_be_read() {
    let lab = Lab::new().await;
    let mut a = lab.computer();
    let (refusal, crash) = (ServiceError::Refused("too long.".into()), ServiceError::Unreachable("status 500.".into()));
    lab.cloud.0.lock().refuses = vec![("Refused", refusal.clone()), ("Crashing", crash.clone())];
    for city in ["Refused", "Crashing", "Kyoto"] {
        a.keep(&city.to_uppercase(), city).await;
    }
    let status = a.sync().await;
    assert_eq!(waiting(&status), [("Refused", Some(&*refusal.to_string())), ("Crashing", Some(&*crash.to_string()))]);
    assert_eq!(lab.cloud.holding("Kyoto").len(), 1);

    a.stop_syncing().await;
    (lab.cloud.0.lock().refuses, lab.cloud.0.lock().loses_writes) = (Vec::new(), true);
    a.start_syncing();
    tokio::time::pause();
    let status = a.sync().await;
    tokio::time::resume();
    assert_eq!(waiting(&status)[0], ("Refused", Some("The service accepted it, but has not stored it yet.")));
    lab.cloud.0.lock().loses_writes = false;
    sync_all(&[&a]).await;
    assert_eq!(lab.cloud.holding("\"answer\"").len(), 3);
}

#[tokio::test]
async fn it_pulls_regularly_backs_off_in_an_outage_and_waits_as_long_as_it_is_told() {
    let lab = Lab::new().await;
    let mut entry = lab.entry.clone();
    entry["enabled"] = json!(false);
    let a = lab.computer_with(json!({ "s": entry }));
    sync_all(&[&a]).await;
    // From here on, the clock jumps whenever nothing is left to do.
    tokio::time::pause();
    let lists_in = async |seconds| {
        let before = lab.cloud.count("list");
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        lab.cloud.count("list") - before
    };
    a.sync().await;
    assert_eq!(lists_in(610).await, 5);

    a.set_line(down());
    a.sync().await;
    // After 2, 6, 14, 30, 62, 126, 254 and 510 seconds.
    assert_eq!(lists_in(600).await, 8);

    a.set_line(Line::Failing(ServiceError::Busy { wait: Some(Duration::from_secs(1000)) }));
    a.sync().await;
    a.set_line(Line::Up);
    assert_eq!(a.sync().await.trouble.as_deref(), Some("The memory service is busy."));
    assert_eq!((lists_in(990).await, lists_in(20).await), (0, 1));
    assert_eq!(a.ask_sync(SyncRequest::Status).await.trouble, None);
}

#[tokio::test]
async fn what_the_service_expired_merged_or_rewrote_is_no_deletion_and_is_sent_again() {
    let lab = Lab::new().await;
    let (mut a, b) = (lab.computer(), lab.computer());
    for city in ["Expired", "Merged", "Rewritten"] {
        a.keep(&city.to_uppercase(), city).await;
    }
    sync_all(&[&a, &b]).await;
    let [(expired, _), (merged, _), (rewritten, text)] =
        ["Expired", "Merged", "Rewritten"].map(|city| lab.cloud.holding(city).remove(0));
    lab.cloud.0.lock().records.retain(|id, _| *id != expired && *id != merged);
    let changed = [("new-id".to_owned(), "The user likes cities.".to_owned()), (rewritten, text.replace("Rew", "Unw"))];
    lab.cloud.0.lock().records.extend(changed);

    assert_eq!((b.sync().await.ignored, b.kept().await.len()), (2, 3));
    let late = lab.computer();
    sync_all(&[&a, &late]).await;
    assert_eq!(late.kept().await, ["Expired", "Merged", "Rewritten"]);

    // It does not fight a service that drops the same record over and over.
    let creates = lab.cloud.count("create");
    lab.cloud.0.lock().records.remove(&merged);
    let mut a = a;
    a.keep("Next", "Kyoto").await;
    eventually("the next answer", || lab.cloud.holding("Kyoto").len() == 1).await;
    let status = a.ask_sync(SyncRequest::Status).await;
    assert_eq!((lab.cloud.count("create"), waiting(&status)[0].0), (creates + 1, "Merged"));
}

#[tokio::test]
async fn a_forgotten_answer_stays_forgotten_when_the_service_loses_the_note() {
    let lab = Lab::new().await;
    let (mut a, b) = (lab.computer(), lab.computer());
    a.keep("Book", "Kyoto").await;
    sync_all(&[&a, &b]).await;
    b.forget("Kyoto").await;
    sync_all(&[&b]).await;
    lab.cloud.0.lock().records.clear();
    sync_all(&[&a]).await;
    assert_eq!(lab.cloud.holding("Kyoto").len(), 1);
    sync_all(&[&b, &a]).await;
    assert_eq!((a.kept().await.len(), b.kept().await.len(), lab.cloud.holding("Kyoto").len()), (0, 0, 0));
}

#[tokio::test]
async fn another_account_gets_nothing_of_the_first_and_its_emptiness_means_nothing() {
    let lab = Lab::new().await;
    let (mut a, mut b) = (lab.computer(), lab.computer());
    b.keep("One", "Pulled").await;
    a.keep("Two", "Sent").await;
    sync_all(&[&b, &a]).await;
    a.set_line(down());
    a.keep("Three", "Waiting").await;

    let bens = Cloud::default();
    let mut a = a.restart_as("ben", &bens).await;
    let status = a.sync().await;
    assert_eq!((status.waiting_in_all, status.waiting_elsewhere, status.servers[0].earlier), (0, 1, 2));
    assert_eq!((a.kept().await.len(), bens.count("create")), (3, 0));
    a.keep("Four", "Bens").await;
    sync_all(&[&a]).await;

    let a = a.restart_as("ana", &lab.cloud).await;
    sync_all(&[&a, &b]).await;
    assert_eq!(b.kept().await, ["Pulled", "Sent", "Waiting"]);
    assert_eq!((bens.count("create"), lab.cloud.was_sent("Bens")), (1, false));
}
