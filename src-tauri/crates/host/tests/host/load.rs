//! Cost grows no faster than the job, and nothing piles up.

use midcall_host::api::*;
use serde_json::{Map, Value, json};

use crate::support::*;

fn flooding(list: &[usize]) -> Value {
    let script = repository().join("tests/servers/flooding.mjs").display().to_string();
    let args: Vec<_> = [script].into_iter().chain(list.iter().map(usize::to_string)).collect();
    json!({ "command": "node", "args": args, "protocol": ERAS[0] })
}

#[tokio::test]
async fn ten_times_the_servers_make_ten_times_the_events() {
    let bytes_for = async |count: usize| {
        let app = App::stopped();
        let (mut events, mut bytes, mut failed) = (app.host.subscribe(), 0, 0);
        let entry = |number| (format!("s{number}"), json!({ "command": format!("no-such-program-{number}") }));
        app.start((0..count).map(entry).collect::<Map<_, _>>().into());
        while failed < count {
            let event = events.recv().await.unwrap();
            failed += servers_in(&event).iter().filter(|it| matches!(it.state, ServerState::Failed { .. })).count();
            bytes += if servers_in(&event).is_empty() { 0 } else { json!(event).to_string().len() };
        }
        bytes
    };
    let (few, many) = (bytes_for(10).await, bytes_for(100).await);
    assert!(many < 12 * few, "{many} bytes against {few}");
}

#[tokio::test]
async fn ten_times_the_ai_apps_make_ten_times_the_events() {
    let bytes_for = |count: usize| {
        let app = App::stopped();
        let mut events = app.host.subscribe();
        events.try_recv().unwrap();
        drop((0..count).map(|_| app.admit("Quill")).collect::<Vec<_>>());
        std::iter::from_fn(|| events.try_recv().ok()).map(|event| json!(event).to_string().len()).sum::<usize>()
    };
    let (few, many) = (bytes_for(10), bytes_for(100));
    assert!(many < 12 * few, "{many} bytes against {few}");
}

#[tokio::test]
async fn a_watcher_that_was_far_behind_still_learns_of_a_waiting_question() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
    let mut behind = app.host.subscribe();
    let (_, question) = app.ask(&name_question("Who?")).await;
    let server = Some("x".repeat(1 << 20));
    for _ in 0..20 {
        let (client_info, server) = (&json!({}), server.clone());
        app.host.clients().admit(midcall_host::clients::Arrival {
            client_info,
            protocol: ERAS[0],
            folder: None,
            server,
        });
    }
    behind.try_recv().unwrap();
    let Ok(Event::Snapshot { questions, clients, .. }) = behind.try_recv() else { panic!("no second snapshot") };
    assert_eq!((questions[0].id, clients.len()), (question.id, 0));
}

#[tokio::test]
async fn a_list_is_held_to_its_limits_on_its_last_page_too() {
    for list in [[2, 50_001, 0], [3, 1, 11 << 20]] {
        let mut app = App::with(json!({ "s": flooding(&list) }));
        let outcome = |event: &Event| match event {
            Event::Catalog { catalog } if catalog.items.iter().any(|it| it.kind == ItemKind::Prompt) => Some(None),
            Event::Catalog { catalog } => catalog.problems.first().cloned().map(Some),
            _ => None,
        };
        let problem = app.next("the prompts", outcome).await;
        assert!(problem.is_some_and(|problem| problem.contains("over the limit")), "{list:?}");
    }
}
