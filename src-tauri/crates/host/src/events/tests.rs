use std::sync::Arc;

use serde_json::{Value, json};

use super::backlog::MOST_BYTES;
use super::{Events, Snapshots, Subscription};
use crate::api::{ChatChange, ChatEntry, Event, TurnState};

const TOO_MANY: usize = MOST_BYTES / size_of::<Event>() + 10;

/// No other event here is of the kind that stands in for a snapshot.
fn watched() -> (Events, Arc<Snapshots>, Subscription) {
    let (events, snapshots) = (Events::default(), Arc::new(|| Event::Keyring { keyring: None }) as Arc<Snapshots>);
    let mut subscription = events.watch(&snapshots);
    assert_eq!(read(&mut subscription).len(), 1);
    (events, snapshots, subscription)
}

fn read(subscription: &mut Subscription) -> Vec<Value> {
    std::iter::from_fn(|| subscription.try_recv().ok()).map(|event| json!(event)).collect()
}

#[test]
fn only_a_watcher_that_is_far_behind_gets_a_snapshot_and_it_misses_no_signal() {
    let (events, snapshots, mut behind) = watched();
    let (mut prompt, mut heard) = (events.watch(&snapshots), 0);
    events.emit(Event::DoneAsking { call: 7 });
    for number in 0..TOO_MANY {
        events.emit(if number % 2 == 0 { Event::Memory } else { Event::CallRemoved { id: 1 } });
        heard += std::iter::from_fn(|| prompt.try_recv().ok()).count();
    }
    assert_eq!(heard, TOO_MANY + 2);
    let expected = [Event::Keyring { keyring: None }, Event::Memory, Event::DoneAsking { call: 7 }];
    assert_eq!(read(&mut behind), expected.map(|event| json!(event)));
    events.emit(Event::CallRemoved { id: 2 });
    assert_eq!(read(&mut behind), [json!(Event::CallRemoved { id: 2 })]);
}

#[test]
fn a_reply_reaches_a_watcher_that_is_far_behind_whole_and_in_few_events() {
    let (events, _snapshots, mut behind) = watched();
    let chat = |change| Event::Chat { id: "c".to_owned(), change };
    let text = |position, text: &str| chat(ChatChange::Text { position, text: text.to_owned() });
    let reply = |position, text: &str| {
        chat(ChatChange::Entry {
            position,
            entry: ChatEntry::Reply { text: text.to_owned(), reasoning: String::new() },
        })
    };
    let idle = || chat(ChatChange::Turn { turn: TurnState::Idle });
    [reply(0, ""), reply(1, "")].into_iter().for_each(|event| events.emit(event));
    for _ in 0..TOO_MANY {
        [text(0, "a"), text(1, "b")].into_iter().for_each(|event| events.emit(event));
    }
    [reply(1, "whole"), text(1, "!"), idle(), reply(1, "next turn")].into_iter().for_each(|event| events.emit(event));
    let expected =
        [reply(0, ""), reply(1, "whole"), text(0, &"a".repeat(TOO_MANY)), text(1, "!"), idle(), reply(1, "next turn")];
    assert_eq!(read(&mut behind)[1..], expected.map(|event| json!(event)));
}

#[tokio::test]
async fn a_subscription_ends_with_its_host() {
    let (events, snapshots, mut subscription) = watched();
    [Event::Memory, Event::Apps, Event::Wrapped].into_iter().for_each(|event| events.emit(event));
    drop((events, snapshots));
    let mut batch = Vec::new();
    for expected in [2, 1, 0] {
        assert_eq!(subscription.recv_many(&mut batch, 2).await, expected);
    }
}
