//! What becomes of tokens: refresh, whose they are, where they rest, and sign-out.

use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::json;

use super::Lab;
use crate::keyring::assert_in_no_file;
use crate::support::*;

impl Lab {
    /// Starts a call whose refresh has spent the old token, and does not have the new one yet.
    fn call_held_in_refresh(&self) -> Running {
        self.expire_tokens();
        self.set(json!({ "holdRefresh": true }));
        let running = self.start_call("s", "whoami");
        eventually(|| (self.seen("holding") == 1).then_some(())).expect("no refresh came");
        running
    }

    /// When the one stored sign-in is due for renewal.
    fn renewal(&self) -> SystemTime {
        let stamp = fs::read_dir(self.home.path("sign-ins")).unwrap().next().unwrap().unwrap().path();
        let record = self.keyring.entry(&format!("sign-in/{}", stamp.file_stem().unwrap().display())).unwrap();
        let record: serde_json::Value = serde_json::from_str(&record).unwrap();
        UNIX_EPOCH + Duration::from_millis(record["tokens"]["renew_at"].as_u64().unwrap())
    }
}

fn interrupt(running: &Running) {
    let id = running.child.0.id().to_string();
    assert!(Command::new("sh").args(["-c", "kill -INT $0", &id]).status().unwrap().success());
}

#[test]
fn a_restart_after_the_token_expired_refreshes_without_a_browser_or_a_stale_request() {
    let lab = Lab::signed_in(json!({ "tokenSeconds": 4 }));
    lab.set(json!({ "tokenSeconds": 3600 }));
    let renewal = lab.renewal();
    assert!(renewal <= SystemTime::now() + Duration::from_secs(4));
    eventually(|| renewal.elapsed().ok()).unwrap();
    let (issued, sent) = (lab.seen("secrets"), lab.seen("bearers").as_array().unwrap().len());
    assert_eq!(lab.user_of("s"), "ada");
    let is_new = |sent: &serde_json::Value| !issued.as_array().unwrap().contains(&sent[1]);
    assert!(lab.seen("bearers").as_array().unwrap()[sent..].iter().all(is_new));
    assert_eq!(lab.home.opened().len(), 1);
}

#[test]
fn a_token_with_no_expiry_is_used_until_it_is_refused() {
    let lab = Lab::signed_in(json!({ "omitExpiresIn": true }));
    assert_eq!((lab.user_of("s"), lab.seen("refreshes")), (json!("ada"), json!(0)));
    lab.expire_tokens();
    assert_eq!((lab.user_of("s"), lab.seen("refreshes")), (json!("ada"), json!(1)));
}

#[test]
fn a_consent_page_is_asked_for_only_once_it_turns_out_that_the_refresh_token_needs_it() {
    for (keeps_to_open_id, trips) in [(false, 1), (true, 2)] {
        let lab = Lab::signed_in(json!({ "keepsToOpenId": keeps_to_open_id }));
        assert!(!lab.home.opened()[0].contains("prompt"));
        lab.expire_tokens();
        assert_eq!((lab.user_of("s"), lab.seen("refreshes")), (json!("ada"), json!(1)));
        assert_eq!((lab.seen("signIns"), lab.home.opened().len()), (json!(trips), 1));
    }
}

#[test]
fn five_processes_refresh_once() {
    let lab = Lab::signed_in(json!({}));
    let sent = || lab.seen("bearers").as_array().unwrap().len();
    let mut calls = vec![lab.call_held_in_refresh()];
    let before = sent();
    calls.extend((0..4).map(|_| lab.start_call("s", "whoami")));
    eventually(|| (sent() >= before + 4).then_some(())).expect("not every call met the 401");
    lab.set(json!({ "holdRefresh": false }));
    calls.into_iter().for_each(|call| drop(call.finish().exits(0)));
    assert_eq!((lab.seen("refreshes"), lab.seen("refused")), (json!(1), json!([])));
}

#[test]
fn stopping_the_command_in_mid_refresh_keeps_the_new_token() {
    let lab = Lab::signed_in(json!({}));
    let mut running = lab.call_held_in_refresh();
    // A command with no refresh under way is interrupted later, and leaves.
    let other = Home::with(scripted_entry(&[]));
    let idle = other.start(&["call", "s", "slow", "--trace", "--args", r#"{"stepMs": 600000}"#], b"");
    eventually(|| idle.stderr().contains("tools/call").then_some(())).expect("the other call did not start");
    interrupt(&running);
    interrupt(&idle);
    idle.finish().exits(130);
    assert!(running.child.0.try_wait().unwrap().is_none());
    lab.set(json!({ "holdRefresh": false }));
    running.finish().exits(130);
    lab.expire_tokens();
    assert_eq!((lab.user_of("s"), lab.seen("refreshes"), lab.seen("refused")), (json!("ada"), json!(2), json!([])));
}

#[test]
fn an_outage_or_a_keyring_that_is_away_is_no_sign_out() {
    let mut lab = Lab::signed_in(json!({}));
    lab.expire_tokens();
    lab.set(json!({ "tokenOutage": true }));
    lab.call("whoami").exits(1).says("cannot be renewed just now").says("503");
    lab.set(json!({ "tokenOutage": false }));

    lab.keyring.lock();
    lab.call("whoami").exits(1).says("locked");
    lab.home.run(&["logout", "s"]).exits(1).says("Not signed out");
    lab.keyring.stop();
    lab.call("whoami").exits(1).says("keyring");
    lab.keyring.start();
    assert_eq!((lab.user_of("s"), lab.home.opened().len()), (json!("ada"), 1));
}

#[test]
fn login_without_a_keyring_says_that_nothing_was_kept() {
    let mut lab = Lab::new();
    lab.keyring.stop();
    lab.login("s", json!({})).exits(1).says("cannot be kept").says("keyring");
    lab.keyring.start();
    lab.call("whoami").exits(3).says("midcall login s");
}

#[test]
fn two_entries_with_one_url_are_two_accounts_and_so_are_two_profiles() {
    let lab = Lab::new();
    let entry = json!({ "url": lab.server.url });
    lab.configure(json!({ "s": entry, "work": entry }));
    lab.login("s", json!({ "user": "ada" })).exits(0);
    lab.start_call("work", "whoami").finish().exits(3);
    lab.login("work", json!({ "user": "grace" })).exits(0);
    assert_eq!([lab.user_of("s"), lab.user_of("work")], ["ada", "grace"]);
    lab.home.run(&["logout", "work"]).exits(0);
    assert_eq!(lab.user_of("s"), "ada");

    let other = Home::with(entry);
    lab.keyring.share_with(&other);
    other.run(&["tools", "s"]).exits(3);
}

#[test]
fn a_changed_url_never_gets_the_old_token() {
    let (lab, elsewhere) = (Lab::signed_in(json!({})), Lab::new());
    for url in [format!("{}/v2", lab.server.url), elsewhere.server.url.clone()] {
        lab.configure(json!({ "s": { "url": url } }));
        lab.call("whoami").exits(3).says("midcall login s");
    }
    assert!(lab.seen("bearers").as_array().unwrap().iter().all(|sent| sent[0] == "/mcp"));
    assert_eq!(elsewhere.seen("bearers"), json!([]));
}

#[test]
fn logout_revokes_and_forgets_also_when_the_service_is_gone() {
    let lab = Lab::signed_in(json!({}));
    lab.home.run(&["logout", "s"]).exits(0).says("Signed out of s.");
    assert_eq!(lab.seen("revoked"), json!(["refresh_token", "access_token"]));
    let sent = lab.seen("bearers");
    lab.call("whoami").exits(3);
    assert_eq!(lab.seen("bearers"), sent);
    lab.home.run(&["logout", "s"]).exits(0).says("not signed in");

    lab.login("s", json!({})).exits(0);
    let Lab { server, home, keyring: _keyring } = lab;
    drop(server);
    home.run(&["logout", "s"]).exits(0).says("were not revoked");
    home.run(&["logout", "s"]).exits(0).says("not signed in");
}

#[test]
fn no_token_code_or_verifier_is_in_a_file_or_in_what_was_printed() {
    let lab = Lab::signed_in(json!({}));
    lab.expire_tokens();
    lab.call("write_note").exits(3);
    lab.login("s", json!({})).exits(0);
    assert!(lab.home.command(&["call", "s", "write_note"]).env("RUST_LOG", "trace").output().is_ok_and(|output| {
        lab.home.file([output.stdout, output.stderr].concat());
        output.status.success()
    }));
    let secrets = lab.seen("secrets");
    assert_eq!(secrets.as_array().unwrap().len(), 10, "two sign-ins and a refresh");
    for secret in secrets.as_array().unwrap() {
        assert_in_no_file(&lab.home.path(""), secret.as_str().unwrap());
    }
}

#[test]
fn a_token_reply_may_give_its_scopes_as_a_list() {
    Lab::with(json!({ "listsScopes": true })).login("s", json!({})).exits(0).says("Scopes: notes:read");
}

#[test]
fn an_old_sse_server_signs_in_and_an_answer_that_meets_a_401_arrives() {
    let lab = Lab::new();
    let url = lab.server.url.replace("/mcp", "/sse");
    for (entry, refreshes) in [(json!({ "url": url }), 1), (json!({ "url": url, "type": "sse" }), 2)] {
        lab.configure(json!({ "s": entry }));
        lab.call("confirm").exits(3).says("midcall login s");
        lab.login("s", json!({})).exits(0);
        let answer = accept(json!({ "title": "Plans" }));
        assert_eq!(lab.home.call("auto", "confirm", "{}", json!([answer])).exits(0).echo(), answer);
        assert_eq!(lab.seen("refreshes"), refreshes);
        lab.home.run(&["logout", "s"]).exits(0);
    }
}
