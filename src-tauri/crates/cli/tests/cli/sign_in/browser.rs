//! The trip through the browser, and who may start one.

use std::process::Stdio;

use serde_json::json;

use super::Lab;
use crate::support::*;
use crate::terminal::Terminal;

#[test]
fn login_prints_its_page_and_later_calls_need_no_browser_in_either_era() {
    let lab = Lab::new();
    let (running, url) = lab.start_login("s");
    assert!(url.contains("code_challenge_method=S256") && url.contains("&resource=http"), "{url}");
    assert!(lab.visit(&url, json!({})).contains("You are signed in"));
    running.finish().exits(0).says(&url).says("Signed in to s. Scopes: notes:read");
    for era in ERAS {
        assert_eq!(lab.home.call(era, "whoami", "{}", json!([])).exits(0).echo()["user"], "ada");
    }
    assert_eq!(lab.home.opened().len(), 1);
}

#[test]
fn with_no_terminal_nothing_opens_and_the_advice_is_to_log_in() {
    let lab = Lab::new();
    for settings in [json!({}), json!({ "openHandshake": true }), json!({ "challengeHeader": false })] {
        lab.set(settings);
        lab.call("whoami").exits(3).says("Run `midcall login s`");
        lab.home.run(&["call", "s", "whoami", "--on-ask", "defaults"]).exits(3).says("midcall login s");
        lab.home.run(&["tools", "s"]).exits(3).says("midcall login s");
    }
    assert_eq!((lab.home.opened().len(), lab.registrations()), (0, 0));
    lab.login("s", json!({})).exits(0);
}

#[test]
fn a_denial_is_named_and_another_try_works() {
    let lab = Lab::new();
    let (running, url) = lab.start_login("s");
    assert!(lab.visit(&url, json!({ "decision": "deny" })).contains("Access was denied"));
    running.finish().exits(1).says("Not signed in. Access was denied on 127.0.0.1");
    lab.login("s", json!({})).exits(0);
}

#[test]
fn a_wrong_or_missing_issuer_is_rejected_and_its_error_is_not_shown() {
    let lab = Lab::new();
    for iss in [json!("http://127.0.0.1/other"), json!(null)] {
        lab.login("s", json!({ "reply": { "iss": iss } })).exits(1).says("(iss)");
        let denial = json!({ "decision": "deny", "reply": { "iss": iss, "error_description": "Call this number" } });
        let ran = lab.login("s", denial).exits(1).says("(iss)");
        assert!(!ran.stderr.contains("Call this number") && !ran.stderr.contains("denied"), "{ran:?}");
    }
    assert_eq!((lab.seen("signIns"), lab.seen("refused")), (json!(0), json!([])));
}

#[test]
fn a_wrong_state_is_rejected_without_spoiling_the_right_reply() {
    let lab = Lab::new();
    lab.login("s", json!({ "reply": { "state": null } })).exits(1).says("its state does not belong");

    let mut terminal = Terminal::run(&lab.home, &["login", "s"]);
    let url = lab.home.await_opened(2).pop().unwrap();
    for decision in ["allow", "deny"] {
        assert!(lab.visit(&url, json!({ "decision": decision, "reply": { "state": "x" } })).contains("wrong state"));
    }
    terminal.at("its state does not belong", "");
    assert_eq!(lab.seen("signIns"), 0);
    lab.visit(&url, json!({}));
    terminal.exits(0);
}

#[test]
fn at_a_terminal_a_call_asks_first_survives_a_closed_tab_and_a_denial_and_steps_up() {
    let lab = Lab::new();
    let mut terminal = Terminal::run(&lab.home, &["call", "s", "write_note", "--json"]);
    terminal.at("Midcall: s needs you to sign in", "").at("does not see your password", "");
    assert_eq!((lab.home.opened().len(), lab.registrations()), (0, 0));
    terminal.at("Sign in", "\r").at("Open again", "\r");
    lab.visit(&lab.home.await_opened(2)[1], json!({ "decision": "deny" }));
    terminal.at("Access was denied", "").at("You can try again", "\r");
    lab.visit(&lab.home.await_opened(3)[2], json!({}));

    terminal.at("needs more access", "").at("does not see your password", "\r");
    lab.visit(&lab.home.await_opened(4)[3], json!({}));
    assert!(terminal.exits(0)["content"][0]["text"].as_str().unwrap().contains(r#"["notes:read","notes:write"]"#));
    assert_eq!(lab.seen("ran"), json!(["write_note"]));
}

#[test]
fn login_asks_for_the_scope_that_a_script_lacked_and_keeps_the_earlier_ones() {
    let lab = Lab::signed_in(json!({}));
    lab.call("write_note").exits(3).says("needs more access").says("midcall login s");
    assert_eq!(lab.user_of("s"), "ada");
    lab.login("s", json!({})).exits(0);
    assert_eq!(lab.call("write_note").exits(0).echo()["scopes"], json!(["notes:read", "notes:write"]));
}

#[test]
fn a_server_that_is_never_satisfied_is_not_asked_for_ever() {
    let lab = Lab::signed_in(json!({}));
    lab.call("never").exits(1).says("would not grant more");
    lab.set(json!({ "refusesAll": true }));
    lab.login("s", json!({})).exits(1).says("The new sign-in was not accepted");
    assert_eq!(lab.home.opened().len(), 2);
}

#[test]
fn an_unsafe_authorization_server_is_refused_before_the_browser_opens() {
    let lab = Lab::new();
    for (metadata, cause) in [
        (json!({ "code_challenge_methods_supported": null }), "PKCE"),
        (json!({ "code_challenge_methods_supported": ["plain"] }), "PKCE"),
        (json!({ "authorization_endpoint": "ftp://127.0.0.1/authorize" }), "is not https"),
        (json!({ "issuer": "http://127.0.0.1/other" }), "issuer mismatch"),
    ] {
        lab.set(json!({ "metadata": metadata }));
        lab.home.run(&["login", "s"]).exits(1).says(cause);
    }
    assert_eq!((lab.home.opened().len(), lab.registrations()), (0, 0));
}

#[test]
fn a_server_with_credentials_of_another_kind_gets_no_sign_in() {
    let lab = Lab::signed_in(json!({}));
    let sent = lab.seen("bearers").as_array().unwrap().len();
    lab.configure(json!({
        "s": { "url": lab.server.url, "headers": { "authorization": "Bearer own" } },
        "keyed": { "url": lab.server.url },
        "local": demo_entry(),
    }));
    lab.call("whoami").exits(1).says("401").says("check the entry's headers");
    assert!(lab.seen("bearers").as_array().unwrap()[sent..].iter().all(|sent| sent[1] == "own"));
    lab.set(json!({ "published": false }));
    lab.home.run(&["tools", "keyed"]).exits(1).says("401").says("check the entry's headers");
    lab.home.run(&["login", "local"]).exits(2).says("Only a server with a \"url\"");
    lab.home.run(&["logout", "nobody"]).exits(2).says("no server named");
}

#[test]
fn an_entry_that_turns_oauth_off_sends_no_token_and_starts_no_sign_in() {
    let lab = Lab::signed_in(json!({}));
    lab.configure(json!({ "s": { "url": lab.server.url, "oauth": false } }));
    lab.call("whoami").exits(1).says("401");
    lab.home.run(&["login", "s"]).says("401");
    assert_eq!(lab.home.opened().len(), 1);
}

#[test]
fn a_server_on_this_computer_signs_in_past_the_proxy() {
    let lab = Lab::new();
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set_nonblocking(true).unwrap();
    let mut command = lab.home.command(&["login", "s"]);
    command
        .env("HTTP_PROXY", format!("http://{}", proxy.local_addr().unwrap()))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    let mut login = Owned(command.stdin(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    lab.visit(&lab.home.await_opened(1)[0], json!({}));
    assert!(login.0.wait().unwrap().success());
    assert_eq!(proxy.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}
