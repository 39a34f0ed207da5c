//! The client that Midcall signs in as.

use std::io::Write;
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::json;

use super::{Lab, port_of};
use crate::keyring::assert_in_no_file;

/// As in tests/servers/protected/provider.mjs.
const KNOWN_SECRET: &str = "known+secret/7f3a91";

#[test]
fn a_registration_is_used_again_until_its_port_is_taken() {
    let lab = Lab::signed_in(json!({}));
    lab.login("s", json!({})).exits(0);
    let [first, second] = [0, 1].map(|index| port_of(&lab.home.opened()[index]));
    assert_eq!((lab.registrations(), second), (1, first));

    let _taken = TcpListener::bind(("127.0.0.1", first)).unwrap();
    lab.login("s", json!({ "user": "grace" })).exits(0);
    assert_eq!((lab.registrations(), lab.user_of("s")), (2, json!("grace")));
}

#[test]
fn a_forgotten_client_registers_again() {
    let lab = Lab::signed_in(json!({}));
    lab.control("forgetClients", json!({}));
    lab.login("s", json!({})).exits(0);
    assert_eq!(lab.registrations(), 2);

    // This time a refresh is the first to find out.
    lab.control("forgetClients", json!({}));
    lab.expire_tokens();
    lab.call("whoami").exits(3).says("midcall login s");
    lab.login("s", json!({})).exits(0);
    assert_eq!((lab.registrations(), lab.seen("refused")), (3, json!(["invalid_client"])));
}

#[test]
fn a_pre_registered_client_signs_in_refreshes_and_revokes_with_its_secret() {
    let lab = Lab::new();
    let mut set = lab.home.command(&["secret", "set", "app"]).stdin(Stdio::piped()).spawn().unwrap();
    set.stdin.take().unwrap().write_all(KNOWN_SECRET.as_bytes()).unwrap();
    assert!(set.wait().unwrap().success());
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let scopes = ["notes:read", "notes:write", "offline_access"];
    let oauth =
        json!({ "clientId": "known-app", "clientSecret": "${secret:app}", "scopes": scopes, "callbackPort": port });
    lab.configure(json!({ "s": { "url": lab.server.url, "oauth": oauth } }));

    lab.home.run(&["login", "s"]).exits(1).says(&format!("cannot listen on port {port}"));
    drop(taken);
    lab.login("s", json!({})).exits(0);
    assert_eq!(port_of(&lab.home.opened()[0]), port);
    lab.expire_tokens();
    lab.call("write_note").exits(0);
    lab.home.run(&["logout", "s"]).exits(0);
    assert_eq!(
        (lab.registrations(), lab.seen("refreshes"), &lab.seen("revoked")[0]),
        (0, json!(1), &json!("refresh_token"))
    );
    assert_in_no_file(&lab.home.path(""), KNOWN_SECRET);
}

#[test]
fn a_service_without_registration_says_what_to_put_in_the_entry() {
    let lab = Lab::with(json!({ "metadata": { "registration_endpoint": null } }));
    lab.home.run(&["login", "s"]).exits(1).says("\"clientId\"");
}

#[test]
fn a_bad_oauth_key_is_named() {
    let home = |oauth| crate::support::Home::with(json!({ "url": "http://127.0.0.1:1/mcp", "oauth": oauth }));
    for (oauth, key) in [
        (json!("yes"), "\"oauth\""),
        (json!({ "clientId": 7 }), "\"clientId\""),
        (json!({ "clientSecret": "s" }), "\"clientId\""),
        (json!({ "scopes": [1] }), "\"scopes\""),
        (json!({ "callbackPort": 70000 }), "\"callbackPort\""),
        (json!({ "redirectUri": "https://app.example/callback" }), "\"redirectUri\""),
        (json!({ "redirectUri": "http://localhost:7777/cb", "callbackPort": 7778 }), "\"callbackPort\""),
        (json!({ "params": { "state": "fixed" } }), "\"state\""),
        (json!({ "params": ["a=b"] }), "\"params\""),
        (json!({ "assumePkce": "false" }), "\"assumePkce\""),
        (json!({ "resource": "false" }), "\"resource\""),
        (json!({ "clientMetadataUrl": "http://127.0.0.1/client.json" }), "\"clientMetadataUrl\""),
    ] {
        home(oauth).run(&["login", "s"]).exits(2).says(key);
    }
}

#[test]
fn a_client_that_must_send_its_secret_in_the_body_signs_in_and_refreshes() {
    let lab = Lab::with(json!({ "refusesBasic": true }));
    let configure = |secret: &str| {
        let oauth = json!({ "clientId": "known-app", "clientSecret": secret });
        lab.configure(json!({ "s": { "url": lab.server.url, "oauth": oauth } }));
    };
    configure("wrong");
    lab.login("s", json!({})).exits(1).says("invalid_client");
    configure(KNOWN_SECRET);
    lab.login("s", json!({})).exits(0);
    lab.expire_tokens();
    assert_eq!((lab.user_of("s"), lab.seen("refreshes")), (json!("ada"), json!(1)));
}
