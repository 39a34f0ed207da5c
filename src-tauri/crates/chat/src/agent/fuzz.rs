//! A fuzz target: the events of one AG-UI run, from the bytes of its stream to what the next run would carry.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use futures::stream;
use midcall_host::chats::{Chats, Given, Provider, Reviewing};
use midcall_host::{Host, Options, Profile};
use serde_json::{Map, Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::events::{Reader, Step};
use super::history;
use super::interrupt::{self, Asking};
use super::transport::Events;
use crate::conversation::Conversation;
use crate::entry::{Call, Entry, Reply, Stage};
use crate::json::{Json, items};
use crate::store::Store;
use crate::toolbox::{Offer, Toolbox};
use crate::turn::Turn;

const OUR_TOOL: &str = "s__plan";

/// A host that starts nothing, and an agent that is never contacted.
struct Setting {
    chats: Chats,
    provider: Provider,
    runtime: Runtime,
    _home: TempDir,
}

thread_local! {
    static SETTING: Setting = {
        let home = tempfile::tempdir().expect("a scratch folder");
        let (profile, runtime) = (Profile::at(home.path()), midcall_host::runtime().expect("a runtime"));
        let settings = json!({ "chat": { "agent": { "api": "ag-ui", "url": "http://127.0.0.1:1/" } } });
        std::fs::write(profile.config_file(), settings.to_string()).expect("a scratch file");
        let (chats, provider) = runtime.block_on(async {
            let chats = Host::new(Options { profile, own_program: "midcall".into(), system_browser: None }).chats();
            let provider = chats.provider(None).await.expect("the agent");
            (chats, provider)
        });
        Setting { chats, provider, runtime, _home: home }
    };
}

/// The input is the stream, or a JSON list of its events, which can be mutated as a tree.
///
/// Panics on a fault. Tells whether the run finished.
pub fn check(input: &[u8]) -> bool {
    let listed = serde_json::from_slice::<Vec<Value>>(input).ok();
    let written = listed.map(|events| events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>());
    let bytes = written.as_ref().map_or(input, String::as_bytes);
    SETTING.with(|setting| {
        let events = setting.runtime.block_on(events_in(bytes, usize::MAX));
        for size in [1, 7] {
            let in_chunks = setting.runtime.block_on(events_in(bytes, size));
            assert!(in_chunks == events, "chunks of {size} bytes read differently");
        }
        check_run(setting, &events)
    })
}

async fn events_in(bytes: &[u8], chunk_size: usize) -> Vec<Value> {
    let chunks: Vec<std::io::Result<Vec<u8>>> = bytes.chunks(chunk_size).map(|chunk| Ok(chunk.to_vec())).collect();
    let mut stream = Events::of(http::Response::new(reqwest::Body::wrap_stream(stream::iter(chunks))).into());
    let mut events = Vec::new();
    while let Ok(event) = stream.next().await {
        events.push(event);
    }
    events
}

/// It has the ids that the seeds use, as a simple agent's would.
fn earlier_turn() -> [Entry; 4] {
    let reply = Reply { id: "m1".to_owned(), text: "Earlier".to_owned(), ..Reply::default() };
    let call = Call { stage: Stage::Unfinished, ..Call::new("c1".to_owned(), OUR_TOOL.to_owned(), json!({})) };
    [Entry::user("First".into()), Entry::Reply(reply), Entry::Call(Box::new(call)), Entry::user("Second".into())]
}

fn check_run(Setting { chats, provider, .. }: &Setting, events: &[Value]) -> bool {
    let conversation = Arc::new(Conversation::new(chats, &Arc::new(Store::of(chats)), None));
    let (chats, provider) = (chats.clone(), provider.clone());
    let turn = Turn { chats, conversation: conversation.clone(), provider, reviewing: Reviewing::UntilAllowed };
    let tool = json!({ "name": "plan", "inputSchema": { "type": "object", "properties": { "city": {} } } });
    let toolbox = Toolbox { offers: vec![Offer::of_server("s", Arc::new(tool))], instructions: Vec::new() };
    let earlier = earlier_turn();
    earlier.iter().for_each(|entry| _ = conversation.push(entry.clone()));

    let mut reader = Reader::new(&turn, &toolbox, json!({}));
    let (mut taken, mut end) = (0, Ok(Step::Going));
    while taken < events.len() && matches!(end, Ok(Step::Going)) {
        end = reader.take(events[taken].clone());
        taken += 1;
    }
    let entries = conversation.read(<[Entry]>::to_vec);
    let (before, added) = entries.split_at(earlier.len());
    assert_eq!(json!(before), json!(earlier), "an earlier turn was changed");
    check_text(&events[..taken], added);
    let stored = json!((&entries, conversation.with_thread(|thread| thread.clone())));
    let read: (Vec<Entry>, crate::thread::Thread) = serde_json::from_str(&stored.to_string()).expect("what is stored");
    assert!(json!(read) == stored, "the conversation would not come back as it was stored");

    let Ok(Step::Finished(ours)) = end else { return false };
    check_what_follows(&turn, &entries, &ours);
    true
}

/// Each message holds its pieces, in order, and nothing else.
fn check_text(events: &[Value], added: &[Entry]) {
    let is_text = |event: &&Value| {
        ["TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_CHUNK"].iter().any(|kind| event["type"] == *kind)
    };
    let is_plain =
        |event: &Value| event["messageId"].is_string() && event["role"].as_str().is_none_or(|it| it == "assistant");
    if !events.iter().filter(is_text).all(is_plain) || events.iter().any(|it| it["type"] == "MESSAGES_SNAPSHOT") {
        return;
    }
    let mut said: BTreeMap<&str, String> = BTreeMap::new();
    for event in events.iter().filter(is_text) {
        *said.entry(event["messageId"].as_str().unwrap_or_default()).or_default() +=
            event["delta"].as_str().unwrap_or_default();
    }
    for (id, text) in said {
        let shown = added.iter().filter_map(|entry| match entry {
            Entry::Reply(reply) if reply.id == id => Some(reply.text.as_str()),
            _ => None,
        });
        assert_eq!(shown.collect::<String>(), text, "the message {id:?}");
    }
}

/// `ours` are the positions of the calls that Midcall would now run.
fn check_what_follows(turn: &Turn, entries: &[Entry], ours: &[usize]) {
    let interrupts = turn.conversation.with_thread(|thread| thread.interrupts.clone());
    let mut ids = HashSet::new();
    for position in ours {
        let call = entries[*position].as_call().expect("a call");
        assert!(call.name == OUR_TOOL && matches!(call.stage, Stage::Queued), "a call would run that must not");
        assert!(ids.insert(&call.id), "a call would run twice");
        assert!(interrupts.iter().all(|it| it.body.0["toolCallId"] != *call.id), "a call would run unapproved");
    }

    let messages = history::messages(entries, &[], &turn.provider);
    let called: Vec<&Value> = messages.iter().flat_map(|it| items(&it["toolCalls"])).map(|it| &it["id"]).collect();
    let answered: Vec<&Value> = messages.iter().filter_map(|it| it.get("toolCallId")).collect();
    assert_eq!(called, answered, "the next run's calls and results do not pair up");

    let content = Map::from_iter([("value".to_owned(), json!("42"))]);
    let mut payloads = Vec::new();
    for interrupt in &interrupts {
        let Json(body) = &interrupt.body;
        let call = entries.iter().filter_map(Entry::as_call).rfind(|call| body["toolCallId"] == *call.id);
        let asking = Asking::of(interrupt, call);
        let payload = asking.payload(&vec![Given::Accept(content.clone()); asking.asks().len()]);
        assert!(payload.is_some(), "an interrupt asks nothing, or its answer is dropped");
        payloads.push((interrupt, payload));
    }
    interrupt::resume(&payloads);
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_seed_passes_and_reaches_the_checks() {
        let seeds = include_str!("../../../../../tests/fuzz/agents.txt").replace("\r\n", "\n");
        for seed in seeds.split_terminator("\n====\n") {
            assert!(super::check(seed.as_bytes()), "{seed}");
        }
    }
}
