//! Starting, restarting and ending server processes.

use midcall_host::api::*;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_crashed_server_shows_its_last_words_and_comes_back_ever_later() {
    let mut app = App::with(json!({ "s": scripted(ERAS[0], &[]) }));
    let mut delays = Vec::new();
    for _ in 0..3 {
        app.connected("s").await;
        let crashed_at = app.run("crash", json!({})).await.ended_at.unwrap();
        let (cause, stderr, retry_at) = app.failed("s").await;
        assert!(cause.starts_with("The server exited with status 9."), "{cause}");
        assert_eq!(stderr, ["fatal: out of biscuits"]);
        delays.push(retry_at.unwrap() - crashed_at);
    }
    assert!(delays[0] >= 400 && delays[1] >= 900 && delays[2] >= 1900, "{delays:?}");
}

#[tokio::test]
async fn a_server_gets_its_variables_and_folder() {
    let app = &mut App::stopped();
    let folder = app.path("").canonicalize().unwrap();
    let mut entry = scripted(ERAS[1], &[]);
    (entry["env"], entry["cwd"]) = (json!({ "GREETING": "${env:CARGO_PKG_NAME} ${kept}" }), json!(folder));
    app.start(json!({ "s": entry }));
    let seen = app.echoed(app.call("environment", json!({ "name": "GREETING" }))).await;
    assert_eq!(seen, json!({ "value": "midcall-host ${kept}", "cwd": folder }));
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_that_ignores_every_request_to_leave_is_killed_with_its_children() {
    let is_running = |id: &u32| {
        let state =
            std::process::Command::new("ps").args(["-o", "stat=", "-p", &id.to_string()]).output().unwrap().stdout;
        !matches!(state.trim_ascii().first(), None | Some(b'Z'))
    };
    let mut app = App::stopped();
    let file = app.path("ids");
    let ids = || serde_json::from_slice::<Vec<u32>>(&std::fs::read(&file).unwrap()).unwrap();
    app.start(json!({ "s": scripted(ERAS[0], &["--stubborn", file.to_str().unwrap()]) }));
    app.connected("s").await;
    let first = ids();
    assert!(first.iter().all(is_running));

    app.forget_events();
    app.send(Request::RestartServer { name: "s".into() }).await;
    app.connected("s").await;
    assert!(!is_running(&first[0]), "the old server must be gone before the new one starts");

    let all = [first, ids()].concat();
    app.host.shutdown().await;
    assert!(!is_running(&all[2]));
    eventually("the end of their children", || !all.iter().any(is_running)).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_that_writes_as_it_leaves_gets_to_clean_up() {
    let app = &mut App::stopped();
    let (mut entry, tidied) = (scripted(ERAS[0], &[]), app.path("tidied"));
    let mut args = vec![json!("-c"), json!(r#""$@"; sleep 0.2; echo bye && : > "$0""#), json!(tidied)];
    args.extend([entry["command"].take()].into_iter().chain(entry["args"].as_array().unwrap().clone()));
    (entry["command"], entry["args"]) = (json!("sh"), json!(args));
    app.start(json!({ "s": entry }));
    app.connected("s").await;
    app.host.shutdown().await;
    assert!(tidied.exists());
}
