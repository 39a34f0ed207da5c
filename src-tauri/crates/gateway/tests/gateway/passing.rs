//! What goes through the gateway unchanged, and what never goes through.

use std::collections::HashSet;

use midcall_host::api::*;
use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

fn names(items: &[Value]) -> Vec<&str> {
    items.iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn only_offered_servers_are_listed_and_their_tools_are_unchanged() {
    let mut app =
        serving(App::with(json!({ "s": offered(scripted(ERAS[1], &[])), "private": scripted(ERAS[1], &[]) })));
    app.connected("s").await;
    app.connected("private").await;
    for era in ERAS {
        let mut client = Client::connect(&app, era).await;
        let mut listed = client.list_with("tools", "name", "s__ask").await;
        assert_eq!(listed.pop().unwrap()["name"], "midcall__wait");
        let own = app.host.tools("s").unwrap();
        assert_eq!(listed.len(), own.len());
        for (mut outside, own) in listed.into_iter().zip(own) {
            assert!(outside["name"].as_str().unwrap().starts_with("s__"));
            outside["name"] = own["name"].clone();
            assert_eq!(outside.to_string(), own.to_string());
        }
        assert_eq!(client.call("private__slow", json!({})).await["error"]["code"], -32602);
    }
}

#[tokio::test]
async fn names_are_unique_short_plain_and_do_not_depend_on_other_servers() {
    let long = "a-server-whose-name-alone-is-nearly-as-long-as-a-name-may-be";
    let servers = [&format!("{long}-1"), &format!("{long}-2"), "my files", "my_files", "日本", "中国"];
    let mut app =
        serving(App::with(servers.iter().map(|name| (name.to_string(), offered(scripted(ERAS[1], &[])))).collect()));
    for server in servers {
        app.connected(server).await;
    }
    let mut client = Client::connect(&app, ERAS[0]).await;
    let listed = client.request("tools/list", json!({})).await["result"]["tools"].as_array().cloned().unwrap();
    let all: HashSet<_> = names(&listed).into_iter().collect();
    assert_eq!(all.len(), servers.len() * app.host.tools("日本").unwrap().len() + 1);
    assert!(all.iter().all(|name| format!("mcp__midcall__{name}").len() <= 64
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))));
    assert!(all.contains("my_files__slow") && all.contains("my_files__slow_c1f27098"), "{all:?}");
    assert_eq!(text(&client.call("my_files__slow_c1f27098", json!({ "steps": 1 })).await), "finished");
}

#[tokio::test]
async fn a_silent_or_dead_server_does_not_hold_up_the_list() {
    let silent = offered(json!({ "command": "node", "args": ["-e", "process.stdin.resume()"] }));
    let dead = offered(json!({ "command": "midcall-no-such-program" }));
    let mut app = serving(App::with(json!({ "silent": silent, "dead": dead, "s": offered(scripted(ERAS[0], &[])) })));
    Client::connect(&app, ERAS[0]).await.list_with("tools", "name", "s__ask").await;
    app.forget_events();
    let Some(Event::Snapshot { servers, .. }) = app.host.subscribe().recv().await else { panic!("no snapshot") };
    assert_eq!(servers[0].state, ServerState::Connecting);
}

#[tokio::test]
async fn the_tools_of_the_last_run_are_listed_while_their_server_starts() {
    let app = App::stopped();
    let cue = app.path("cue");
    std::fs::write(&cue, "").unwrap();
    app.start(json!({ "s": offered(scripted(ERAS[0], &["--start-on", cue.to_str().unwrap()])) }));
    let app = serving(app);
    Client::connect(&app, ERAS[0]).await.list_with("tools", "name", "s__ask").await;

    let next = App::stopped();
    std::fs::remove_file(&cue).unwrap();
    std::fs::rename(app.path("cache"), next.path("cache")).unwrap();
    next.write_config(&app.config());
    next.host.start_all();
    let next = serving(next);
    let mut client = Client::connect(&next, ERAS[0]).await;
    assert_eq!(client.request("tools/list", json!({})).await["result"]["tools"][0]["name"], "s__ask");
    assert!(next.host.tools("s").unwrap().is_empty());
    let early = client.start("s__slow", json!({ "steps": 1 })).await;
    client.request("ping", json!({})).await;
    std::fs::write(&cue, "").unwrap();
    assert_eq!(text(&client.reply(early).await), "finished");
}

#[tokio::test]
async fn results_errors_and_progress_pass_between_any_two_eras() {
    let result = r#"{"content":[{"type":"hologram","10":1,"2":2}],"structuredContent":{"n":9007199254740993},"_meta":{"a":1},"z":0}"#;
    for server_era in ERAS {
        let app = app_with(server_era, json!({}));
        for era in ERAS {
            let mut client = Client::connect(&app, era).await;
            let mut reply = client.call("s__reply", json!({ "result": result })).await;
            assert_eq!(reply["result"].as_object_mut().unwrap().shift_remove("resultType").is_some(), era == ERAS[1]);
            assert_eq!(reply["result"].to_string(), result);

            let reply = client.call("s__reject", json!({})).await;
            assert_eq!(reply["error"], json!({ "code": 4711, "message": "Not today", "data": { "retry": false } }));

            let id = client.start("s__slow", json!({ "steps": 3, "stepMs": 1 })).await;
            client.reply(id).await;
            let progress = client.unclaimed.iter().filter(|frame| frame["method"] == "notifications/progress");
            let expected = (1..=3)
                .map(|n| json!({ "progressToken": id, "progress": n, "total": 3, "message": format!("Step {n}") }));
            assert_eq!(progress.map(|frame| frame["params"].clone()).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
        }
    }
}

#[tokio::test]
async fn prompts_and_resources_reach_their_own_server() {
    let app = App::stopped();
    let logged = scripted(ERAS[0], &["--log", app.path("frames").to_str().unwrap()]);
    app.start(json!({ "first": offered(scripted(ERAS[1], &[])), "second": offered(logged) }));
    let app = serving(app);
    let mut client = Client::connect(&app, ERAS[1]).await;
    client.list_with("prompts", "name", "second__greet").await;
    let prompt = client.request("prompts/get", json!({ "name": "second__greet", "arguments": { "who": "Ada" } })).await;
    assert_eq!(prompt["result"]["messages"][0]["content"]["text"], "Say hello to Ada.");

    let resources = client.list_with("resources", "uri", "/note://first").await;
    client.list_with("resources/templates", "uriTemplate", "/note://{title}").await;
    assert_eq!(
        (&resources[0]["uri"], &resources[1]["uri"]),
        (&json!("note://first"), &json!("midcall:///second/note://first"))
    );
    let link = json!({ "content": [{ "type": "resource_link", "uri": "made://up", "name": "Made up" }] });
    client.call("second__reply", json!({ "result": link.to_string() })).await;
    for (uri, read, by_second) in [
        ("note://first", "note://first", 0),
        ("note://any", "note://any", 0),
        ("midcall:///second/note://any", "note://any", 1),
        ("made://up", "made://up", 2),
    ] {
        let reply = client.request("resources/read", json!({ "uri": uri })).await;
        assert_eq!(reply["result"]["contents"][0]["text"], format!("The text of {read}"));
        assert_eq!(app.frames_with("resources/read"), by_second, "{uri}");
    }
    assert_eq!(client.request("resources/read", json!({ "uri": "no://where" })).await["error"]["code"], -32602);
}

#[tokio::test]
async fn list_changes_reach_every_client() {
    let app = app_with(ERAS[0], json!({}));
    let (mut old, mut new) = (Client::connect(&app, ERAS[0]).await, Client::connect(&app, ERAS[1]).await);
    old.list_with("tools", "name", "s__ask").await;
    let listen = new.send("subscriptions/listen", json!({ "notifications": { "toolsListChanged": true } })).await;
    new.next(|frame| frame["method"] == "notifications/subscriptions/acknowledged").await;
    old.unclaimed.clear();

    old.call("s__add_tool", json!({ "name": "fresh" })).await;
    old.next(|frame| frame["method"] == "notifications/tools/list_changed").await;
    let change = new.next(|frame| frame["method"] == "notifications/tools/list_changed").await;
    assert_eq!(change["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"], listen);
    assert_eq!(text(&new.call("s__fresh", json!({})).await), "fresh");

    app.send(Request::OfferServer { name: "s".into(), offered: false }).await;
    new.next(|frame| frame["method"] == "notifications/tools/list_changed").await;
    assert_eq!(new.call("s__fresh", json!({})).await["error"]["code"], -32602);
}

#[tokio::test]
async fn a_client_can_neither_read_nor_answer_a_question() {
    let mut app = app_with(ERAS[1], json!({}));
    let capabilities = json!({ "elicitation": { "form": {} } });
    let mut client = Client::connect_with(&app, ERAS[1], capabilities, Default::default()).await;
    let forged = json!({ "q1": accepted("forged") });
    let params =
        json!({ "name": "s__ask", "arguments": asking(), "inputResponses": forged, "requestState": "state é\n 1" });
    let id = client.send("tools/call", params).await;
    let question = app.question().await;
    assert_eq!(question.client.as_ref().unwrap().name, "Quill");

    client.write(&json!({ "jsonrpc": "2.0", "id": question.id, "result": accepted("forged") }).to_string()).await;
    for method in ["answer", "rpc", "subscribe", "elicitation/create"] {
        assert_eq!(client.request(method, json!({ "id": question.id })).await["error"]["code"], -32601);
    }
    app.submit(question.id, "Ada").await.unwrap();
    assert_eq!(echoed(&client.reply(id).await), accepted("Ada"));
    assert!(!client.unclaimed.iter().any(|frame| frame.to_string().contains("Who?")));
}

#[tokio::test]
async fn bad_frames_get_errors_and_the_session_goes_on() {
    let app = app_with(ERAS[1], json!({}));
    let mut client = Client::connect(&app, ERAS[0]).await;
    let deep = format!(r#"{{"id":"deep","method":"ping","params":{}{}}}"#, "[".repeat(500), "]".repeat(500));
    for line in ["not json", "[1]", &"x".repeat(17 << 20), &deep, r#"{"id":"odd","method":"tools/call","params":7}"#] {
        client.write(line).await;
        client.next(|frame| frame["error"].is_object()).await;
    }
    assert_eq!(client.request("ping", json!({})).await["result"], json!({}));
}

#[tokio::test]
async fn a_request_over_16_mib_is_refused_under_its_own_id() {
    let app = app_with(ERAS[1], json!({}));
    let mut client = Client::connect(&app, ERAS[0]).await;
    let params = format!(r#""params":{{"id":1,"text":"\"}}{}"}}"#, "x".repeat(16 << 20));
    for (id, members) in [(71, format!(r#""id":71,{params}"#)), (72, format!(r#"{params},"id":72"#))] {
        client.write(&format!(r#"{{"method":"tools/call",{members}}}"#)).await;
        let refusal = client.next(|frame| frame["error"].is_object()).await;
        assert_eq!(refusal["id"], id);
        assert!(refusal["error"]["message"].as_str().unwrap().contains("16 MiB"));
    }
}

/// The gateway builds its directory again only when this differs.
#[tokio::test]
async fn what_is_offered_changes_only_with_an_offered_server() {
    let mut app =
        serving(App::with(json!({ "s": offered(shared(scripted(ERAS[0], &[]))), "other": scripted(ERAS[0], &[]) })));
    let kinds = [ItemKind::Tool, ItemKind::Prompt, ItemKind::Resource, ItemKind::Template];
    let client = app.admit("Quill");
    eventually("every list is read", || kinds.iter().all(|kind| client.reach().offered()[0].list(*kind).is_some()))
        .await;
    let before = client.reach().offered();
    app.send(Request::RestartServer { name: "other".into() }).await;
    app.ended(app.call_on("other", "add_tool", json!({ "name": "fresh" }))).await;
    assert!(client.reach().offered() == before);
    app.run("add_tool", json!({ "name": "fresh" })).await;
    eventually("the new tool counts", || client.reach().offered() != before).await;
}

#[tokio::test]
async fn the_offer_to_switch_era_is_a_question() {
    let mut app = app_with("auto", json!({}));
    let mut client = Client::connect(&app, ERAS[1]).await;
    for (answer, runs) in [(Answer::Decline, false), (Answer::Continue, true)] {
        let id = client.start("s__needs_2025", json!({})).await;
        let question = app.question().await;
        assert!(matches!(question.body, QuestionBody::SwitchProtocol { to: Protocol::V2025 }));
        app.answer(question.id, answer).await.unwrap();
        assert_eq!(client.reply(id).await["result"]["content"][0]["text"] == "ran in 2025", runs);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_user_can_open_the_socket_and_a_second_app_does_not_take_it() {
    use std::os::unix::fs::PermissionsExt;

    let app = app_with(ERAS[1], json!({}));
    let mode = |name| std::fs::metadata(app.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("run"), mode("run/gateway.sock")), (0o700, 0o600));

    let second = App::stopped();
    midcall_gateway::serve(second.host.clients(), second.host.wrappers(), &midcall_host::Profile::at(app.path("")));
    let Reply::OpenGateway(settings) = second.send(Request::OpenGateway).await else { unreachable!() };
    assert!(settings.problem.unwrap().contains("another Midcall"));
    Client::connect(&app, ERAS[0]).await.list_with("tools", "name", "s__ask").await;
}

#[tokio::test]
async fn a_careless_tool_cannot_make_an_sdk_reject_the_list() {
    let schema = json!({ "type": "object", "properties": { "any": true, "n": { "default": null } }, "required": null });
    let annotations = json!({ "title": null, "readOnlyHint": true });
    let tool = json!({ "name": "t", "description": null, "annotations": annotations, "inputSchema": schema, "outputSchema": null });
    let app = app_listing(json!([tool]), json!(false));
    let for_2025 = json!({ "type": "object", "properties": { "any": {}, "n": { "default": null } } });
    let for_2026 = json!({ "type": "object", "properties": schema["properties"] });
    for (era, schema) in ERAS.into_iter().zip([for_2025, for_2026]) {
        let listed = Client::connect(&app, era).await.list_with("tools", "name", "s__t").await;
        assert_eq!(
            listed[0],
            json!({ "name": "s__t", "annotations": { "readOnlyHint": true }, "inputSchema": schema })
        );
    }
}

#[tokio::test]
async fn requests_that_are_piped_in_get_their_replies() {
    let app = app_with(ERAS[1], json!({}));
    let (profile, mut output) = (midcall_host::Profile::at(app.path("")), Vec::new());
    let input: &[u8] = br#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}"#;
    midcall_gateway::relay(&profile, Default::default(), input, &mut output).await.unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output).unwrap()["result"]["serverInfo"]["name"], "midcall");
}

#[tokio::test]
async fn each_servers_instructions_reach_the_client() {
    let advising = |advice: &str| fixed(json!({ "initialize": { "instructions": advice } }));
    let servers =
        json!({ "a": offered(advising("Ask a.")), "b": offered(advising("Ask b.")), "c": advising("Private.") });
    let mut app = serving(App::with(servers));
    for server in ["a", "b", "c"] {
        app.connected(server).await;
    }
    let mut first = Client::connect(&app, ERAS[0]).await;
    for tool in ["a__where", "b__where"] {
        first.call(tool, json!({})).await;
    }
    for era in ERAS {
        let greeting = Client::connect(&app, era).await.greeting;
        let told = greeting["result"]["instructions"].as_str().unwrap();
        assert!(
            told.contains("a__\n\nAsk a.") && told.ends_with("b__\n\nAsk b.") && !told.contains("Private"),
            "{told}"
        );
    }
}

#[tokio::test]
async fn a_changed_list_is_there_when_the_call_returns() {
    for tell in ["before", "after", "never"] {
        for lists_first in [true, false] {
            let app = app_answering(json!({}));
            let mut client = Client::connect(&app, ERAS[0]).await;
            client.call("s__where", json!({})).await;
            client.unclaimed.clear();
            client.call("s__grow", json!({ "tell": tell })).await;
            let announced = client.unclaimed.iter().any(|frame| frame["method"] == "notifications/tools/list_changed");
            assert!(announced || tell != "before");
            assert!(!lists_first || client.tool_names().await.contains(&"s__grown".to_owned()), "{tell}");
            assert_eq!(text(&client.call("s__grown", json!({})).await), "{}", "{tell}");
        }
    }
}

#[tokio::test]
async fn numbers_pass_exactly() {
    let app = app_with(ERAS[0], json!({}));
    let mut client = Client::connect(&app, "2025-03-26").await;
    let numbers = "[9007199254740993,18446744073709551617,1234567890123456789012,12345678901234567.89,0.1234567890123456789012345]";
    let result = format!(r#"{{"content":[],"v":{numbers}}}"#);
    let params = format!(r#"{{"name":"s__reply","arguments":{{"result":{},"sent":{numbers}}}}}"#, json!(result));
    client.write(&format!(r#"{{"jsonrpc":"2.0","id":70,"method":"tools/call","params":{params}}}"#)).await;
    assert_eq!(client.reply(70).await["result"].to_string(), result);
    client.write(&format!(r#"[{{"jsonrpc":"2.0","id":71,"method":"tools/call","params":{params}}}]"#)).await;
    assert_eq!(client.next(Value::is_array).await[0]["result"].to_string(), result);
    assert_eq!(app.frames_with(&format!(r#""sent":{numbers}"#)), 2);
}

#[cfg(unix)]
#[tokio::test]
async fn a_request_is_not_lost_to_an_app_that_is_on_its_way_out() {
    let app = App::with(json!({}));
    std::fs::create_dir(app.path("run")).unwrap();
    let leaving = tokio::net::UnixListener::bind(app.path("run/gateway.sock")).unwrap();
    let succession = async {
        let _unanswered = leaving.accept().await.unwrap();
        midcall_gateway::serve(app.host.clients(), app.host.wrappers(), &midcall_host::Profile::at(app.path("")));
    };
    let (client, ()) = tokio::join!(Client::open(&app, ERAS[0], json!({}), Default::default()), succession);
    assert_eq!(client.greeting["result"]["serverInfo"]["name"], "midcall");
}
