//! Lists, progress, results and the retries that are allowed.

use midcall_form::Draft;
use midcall_host::api::*;
use serde_json::json;

use crate::support::*;

async fn catalog_with(app: &mut App, name: &str) -> Vec<CatalogItem> {
    app.next(name, |event| match event {
        Event::Catalog { catalog } if catalog.items.iter().any(|item| item.name == name) => Some(catalog.items.clone()),
        _ => None,
    })
    .await
}

fn blocks(call: &CallView) -> &[Block] {
    let CallState::Done { result } = &call.state else { panic!("no result: {call:?}") };
    &result.blocks
}

#[tokio::test]
async fn every_page_of_a_list_is_read() {
    for era in ERAS {
        let mut app = App::with(json!({ "s": scripted(era, &["--extra-tools", "50", "--page-size", "7"]) }));
        let items = catalog_with(&mut app, "extra_49").await;
        assert_eq!(items.iter().filter(|item| item.name.starts_with("extra_")).count(), 50);
    }
}

#[tokio::test]
async fn a_list_that_changes_is_read_again() {
    for mut app in every_way(json!({})).await {
        catalog_with(&mut app, "note://{title}").await;
        if app.connected("s").await == ERAS[1] {
            eventually("the subscription", || app.frames_with("subscriptions/listen") == 1).await;
        }
        app.run("add_tool", json!({ "name": "fresh" })).await;
        catalog_with(&mut app, "fresh").await;
    }
}

#[tokio::test]
async fn prompts_resources_and_templates_run_from_their_forms() {
    let mut app = App::with(json!({ "s": scripted(ERAS[1], &[]) }));
    catalog_with(&mut app, "greet").await;
    catalog_with(&mut app, "note://{title}").await;
    let mut run = async |kind, name: &str, draft| {
        let target = Target { server: "s".into(), kind, name: name.into() };
        let Reply::StartCall(id) = app.host.dispatch(Request::StartCall { target, draft }).await? else {
            unreachable!()
        };
        Ok::<_, midcall_host::HostError>(blocks(&app.ended(id).await)[0].clone())
    };
    let text = |text: &str| Box::new(Block::Text { text: text.into() });

    assert_eq!(run(ItemKind::Prompt, "greet", Draft::default()).await.unwrap_err().fields[0].field, "who");
    let message = Block::Message { role: "user".into(), body: text("Say hello to Ada.") };
    assert_eq!(run(ItemKind::Prompt, "greet", typed("Ada")).await.unwrap(), message);
    let Block::Resource { body, .. } = run(ItemKind::Resource, "note://unlisted", Draft::default()).await.unwrap()
    else {
        panic!()
    };
    assert_eq!(body, Some(text("The text of note://unlisted")));
    let Block::Resource { uri, .. } = run(ItemKind::Template, "note://{title}", typed("a b/é")).await.unwrap() else {
        panic!()
    };
    assert_eq!(uri, "note://a%20b%2F%C3%A9");
}

#[tokio::test]
async fn progress_is_shown_and_keeps_a_call_alive() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
    app.connected("s").await;
    app.write_config(&app.config().replace("\"command\"", "\"timeout\": 2, \"command\""));
    app.send(Request::EnableServer { name: "s".into(), enabled: true }).await;

    let (steady, silent) =
        (app.call("slow", json!({ "steps": 12, "stepMs": 250 })), app.call("slow", json!({ "stepMs": 60_000 })));
    let (id, progress) = app
        .next("progress", |event| match event {
            Event::Call { call: CallView { id, state: CallState::Running { progress: Some(p), .. }, .. } } => {
                Some((*id, p.clone()))
            }
            _ => None,
        })
        .await;
    assert_eq!((id, progress.total), (steady, Some(12.0)));
    assert!(failure_of(&app.ended(silent).await).contains("timed out"));
    assert_eq!(text_of(&app.ended(steady).await), "finished");
}

#[tokio::test]
async fn stop_tells_the_server() {
    for mut app in every_way(json!({})).await.into_iter().take(3) {
        let call = app.call("slow", json!({ "stepMs": 60_000 }));
        eventually("the call", || app.frames_with("tools/call") == 1).await;
        app.send(Request::StopCall { id: call }).await;
        assert!(matches!(app.ended(call).await.state, CallState::Stopped));
        eventually("the cancellation", || app.frames_with("notifications/cancelled") == 1).await;
    }
}

#[tokio::test]
async fn rounds_with_only_state_are_retried_up_to_the_limit() {
    let mut app = App::with(json!({ "s": scripted(ERAS[1], &[]) }));
    let (within, over) =
        (app.call("state_rounds", json!({ "count": 100 })), app.call("state_rounds", json!({ "count": 101 })));
    assert_eq!(text_of(&app.ended(within).await), "after 100");
    assert!(failure_of(&app.ended(over).await).contains("100 rounds"));
}

#[tokio::test]
async fn a_result_arrives_as_the_server_wrote_it() {
    let result = r#"{"z":1,"content":[{"type":"text","text":"{\"n\":12345678901234567890123,\"e\":[],\"s\":\"a,\\\"{\"}"},{"type":"hologram","10":1,"2":2}],"structuredContent":[1],"tools":3}"#;
    for mut app in every_way(json!({})).await {
        let call = app.run("reply", json!({ "result": result })).await;
        let CallState::Done { result: view } = &call.state else { panic!("{call:?}") };
        assert_eq!(view.raw.to_string(), result);
        assert_eq!(view.blocks[0], Block::Json { text: text_of(&call).into() });
    }
}

#[tokio::test]
async fn results_of_any_shape_end_the_call() {
    let results = [
        "null",
        "7",
        "[]",
        r#"{"content":7}"#,
        r#"{"resultType":"input_required"}"#,
        r#"{"resultType":"new"}"#,
        r#"{"resultType":"input_required","inputRequests":{"a":7}}"#,
        r#"{"content":[null,{"type":"resource"}]}"#,
    ];
    let mut app = App::with(json!({ "s": scripted(ERAS[1], &[]) }));
    for result in results {
        let call = app.run("reply", json!({ "result": result })).await;
        assert_eq!(matches!(call.state, CallState::Failed { .. }), result.contains("resultType"), "{result}: {call:?}");
    }
}

#[tokio::test]
async fn a_frame_over_16_mib_fails_its_call_with_the_limit() {
    for mut app in every_way(json!({})).await.into_iter().skip(2) {
        assert!(failure_of(&app.run("huge", json!({ "bytes": 17 << 20 })).await).contains("16 MiB"));
        assert_eq!(text_of(&app.run("huge", json!({ "bytes": 2 << 20 })).await).len(), 2 << 20);
    }
}

#[tokio::test]
async fn a_broken_stream_reissues_only_what_is_safe_to_repeat() {
    for mut app in every_way(json!({})).await.into_iter().filter(|app| app.http_server.is_some()) {
        assert_eq!(text_of(&app.run("break_stream_idempotent", json!({})).await), "run 2");

        let call = app.run("break_stream", json!({})).await;
        assert!(failure_of(&call).contains("may or may not have run"));
        assert_eq!((&call.offer, app.frames_with("\"break_stream\"")), (&Some(Offer::RunAgain), 1));
        let Reply::RunAgain(again) = app.send(Request::RunAgain { id: call.id }).await else { unreachable!() };
        assert_eq!(text_of(&app.ended(again).await), "run 2");
    }
}

#[tokio::test]
async fn the_offer_switches_the_era_and_runs_the_tool_again() {
    let mut app = App::with(json!({ "s": scripted("auto", &[]) }));
    let call = app.run("needs_2025", json!({})).await;
    assert_eq!(call.offer, Some(Offer::SwitchProtocol { to: Protocol::V2025 }));
    let Reply::RunAgain(again) = app.send(Request::RunAgain { id: call.id }).await else { unreachable!() };
    assert_eq!(text_of(&app.ended(again).await), "ran in 2025");
    assert!(app.config().contains(r#""protocol": "2025-11-25""#));
}
