//! `midcall secret set` and `${secret:NAME}`, against a real keyring.

use std::fs;
use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::keyring::{Keyring, assert_in_no_file};
use crate::support::*;
use crate::terminal::Terminal;

const TOKEN: &str = "tok-4f9a1c77e2b05d38";

/// Through a pipe, so that the value is in no file of the profile.
#[track_caller]
fn set(home: &Home, name: &str, value: impl AsRef<[u8]>, status: i32) -> String {
    let mut command = home.command(&["secret", "set", name]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A refusal can come before the value is read.
    let _ = child.stdin.take().unwrap().write_all(value.as_ref());
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(status), Vec::new()), "{said}");
    home.file(&said);
    said
}

fn with_key(mut entry: Value, value: &str) -> Home {
    entry["env"] = json!({ "KEY": value });
    Home::with(entry)
}

fn key_seen_by_server(home: &Home) -> Value {
    home.call(V2026, "environment", r#"{"name": "KEY"}"#, json!([])).exits(0).echo()["value"].take()
}

/// A loopback port that leads to `url`, and all that was sent through it.
fn recorded(url: &str) -> (String, Arc<Mutex<String>>) {
    let target = url.trim_start_matches("http://").trim_end_matches("/mcp").to_owned();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, sent) = (format!("http://{}/mcp", listener.local_addr().unwrap()), Arc::<Mutex<String>>::default());
    let record = sent.clone();
    std::thread::spawn(move || {
        for mut client in listener.incoming().map(Result::unwrap) {
            let (mut server, record) = (TcpStream::connect(&target).unwrap(), record.clone());
            let (mut replies, mut back) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut replies, &mut back));
            std::thread::spawn(move || {
                let mut bytes = [0; 4096];
                while let Ok(count @ 1..) = client.read(&mut bytes) {
                    *record.lock().unwrap() += &String::from_utf8_lossy(&bytes[..count]);
                    let _ = server.write_all(&bytes[..count]);
                }
                server.shutdown(Shutdown::Both)
            });
        }
    });
    (url, sent)
}

#[test]
fn a_secret_reaches_a_real_servers_environment() {
    let home = with_key(installed("everything"), "<${secret:key}>");
    let keyring = Keyring::of(&home);
    set(&home, "key", format!("{TOKEN}\n"), 0);
    assert_eq!(keyring.entry("secret/key").as_deref(), Some(TOKEN));
    assert_eq!(home.call("auto", "get-env", "{}", json!([])).exits(0).echo()["KEY"], format!("<{TOKEN}>"));
}

#[test]
fn a_long_secret_reaches_a_real_servers_headers_and_no_file() {
    let server = HttpServer::demo();
    let (url, sent) = recorded(&server.url);
    let home = Home::with(json!({ "url": url, "headers": { "Authorization": "Bearer ${secret:key}" } }));
    let keyring = Keyring::of(&home);
    let long = TOKEN.repeat(310);
    set(&home, "key", &long, 0);
    assert!(keyring.entry("part/a/2/secret/key").is_some());
    for era in ERAS {
        sent.lock().unwrap().clear();
        home.run(&["call", "s", "increase_counter", "--protocol", era, "--on-ask", "decline"]).exits(0);
        assert!(sent.lock().unwrap().contains(&format!("authorization: Bearer {long}\r\n")));
    }
    assert_in_no_file(&home.path(""), TOKEN);

    set(&home, "key", "short", 0);
    assert_eq!((keyring.entry("secret/key").as_deref(), keyring.entry("part/a/0/secret/key")), (Some("short"), None));
}

#[test]
fn a_filled_value_is_not_expanded_again_and_loses_one_line_break() {
    let home = with_key(scripted_entry(&[]), "${secret:a}|${env:INDIRECT}|${other}");
    let _keyring = Keyring::of(&home);
    set(&home, "a", " ${env:HOME} ${secret:a}\n\r\n", 0);
    let mut call = home.command(&["call", "s", "environment", "--args", r#"{"name": "KEY"}"#]);
    let seen: Value = serde_json::from_slice(&call.env("INDIRECT", "${secret:a}").output().unwrap().stdout).unwrap();
    assert_eq!(seen["value"], " ${env:HOME} ${secret:a}\n|${secret:a}|${other}");
}

#[test]
fn two_profiles_on_one_keyring_stay_apart() {
    let [first, second] = [(); 2].map(|()| with_key(scripted_entry(&[]), "${secret:key}"));
    let keyring = Keyring::of(&first);
    keyring.share_with(&second);
    set(&first, "key", "first", 0);
    second.run(&["tools", "s"]).exits(2).says("\"key\" is not in the keyring").says("midcall secret set key");
    set(&second, "key", "second", 0);
    assert_eq!([&first, &second].map(key_seen_by_server), ["first", "second"]);
}

#[test]
fn writers_in_several_processes_leave_one_whole_value() {
    let home = with_key(scripted_entry(&[]), "${secret:key}");
    let _keyring = Keyring::of(&home);
    let values = ["a", "b", "c", "d"].map(|letter| letter.repeat(9000));
    std::thread::scope(|scope| {
        for value in &values {
            scope.spawn(|| set(&home, "key", value.as_str(), 0));
        }
    });
    assert!(values.map(Value::from).contains(&key_seen_by_server(&home)));
}

#[test]
fn a_missing_or_locked_keyring_is_named_and_is_no_missing_secret() {
    let home = with_key(scripted_entry(&[]), "${secret:key}");
    let refuses = |state: &str| {
        let said = set(&home, "key", "lost", 1) + &set(&home, "new", "lost", 1);
        assert_eq!(said.matches(&format!("The secret was not stored. {state}")).count(), 2, "{said}");
        home.run(&["tools", "s"]).exits(1).says(state);
    };
    refuses("No keyring is available");
    let mut keyring = Keyring::missing(&home);
    refuses("No keyring is available");

    keyring.start();
    set(&home, "key", TOKEN, 0);
    keyring.lock();
    refuses("The keyring is locked");
    keyring.start_locked();
    refuses("The keyring is locked");
    keyring.start();
    assert_eq!(key_seen_by_server(&home), TOKEN);
}

#[test]
fn a_keyring_that_blocks_does_not_hold_up_quitting() {
    let home = with_key(scripted_entry(&[]), "${secret:key}");
    let keyring = Keyring::of(&home);
    keyring.freeze();
    let running = home.start(&["tools", "s"], b"");
    eventually(|| (keyring.clients() > 0).then_some(())).expect("the keyring was never asked");
    assert!(Command::new("sh").args(["-c", "kill $0", &running.child.0.id().to_string()]).status().unwrap().success());
    running.finish().exits(143);
}

#[test]
fn a_profile_without_secrets_never_touches_the_bus() {
    let server = HttpServer::demo();
    for entry in [demo_entry(), json!({ "url": server.url, "headers": { "X-Team": "blue" } })] {
        let home = Home::with(entry);
        let bus = UnixListener::bind(home.path("bus")).unwrap();
        bus.set_nonblocking(true).unwrap();
        home.run(&["call", "s", "increase_counter", "--on-ask", "decline"]).exits(0);
        assert_eq!(bus.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

#[test]
fn what_a_failing_server_prints_is_masked() {
    // The second line is cut in the middle of the value.
    let script =
        r#"echo "bad key $KEY, sorry" >&2; printf '%490s%s\n' x "$KEY" >&2; echo "token ${KEY#* }" >&2; exit 3"#;
    let home = with_key(json!({ "command": "sh", "args": ["-c", script] }), "${secret:key}");
    let _keyring = Keyring::of(&home);
    set(&home, "key", format!("Key {TOKEN}"), 0);
    home.run(&["tools", "s"]).exits(1).says("bad key ••••••••, sorry").says("token ••••••••");

    fs::write(home.path("mcp.json"), r#"{"mcpServers": {"s": {"command": "${secret:key}"}}}"#).unwrap();
    home.run(&["tools", "s"]).exits(1).says("••••••••");
    assert_in_no_file(&home.path(""), &TOKEN[..5]);
}

#[test]
fn the_cause_of_a_failed_call_is_masked() {
    let home = with_key(scripted_entry(&[]), "${secret:key}");
    let _keyring = Keyring::of(&home);
    set(&home, "key", "today", 0);
    home.run(&["call", "s", "reject"]).exits(1).says("Not ••••••••");
}

#[test]
fn unfit_names_and_values_are_refused() {
    let home = Home::with(demo_entry());
    let keyring = Keyring::of(&home);
    set(&home, "key", TOKEN, 0);
    let values: [(&[u8], &str); 4] =
        [(b"", "empty"), (b"\n", "empty"), (b"\xc3\x28", "not text"), (&[b'x'; 70_000], "64 KiB")];
    for (value, cause) in values {
        assert!(set(&home, "key", value, 2).contains(cause), "{cause}");
    }
    for name in ["", "a}b", "a\nb", &"n".repeat(201)] {
        assert!(set(&home, name, "value", 2).contains("A secret's name"));
    }
    assert_eq!(keyring.entry("secret/key").as_deref(), Some(TOKEN));
}

#[test]
fn a_terminal_gets_a_masked_prompt() {
    let home = Home::with(demo_entry());
    let keyring = Keyring::of(&home);
    let mut terminal = Terminal::run(&home, &["secret", "set", "key"]);
    terminal.at("Value of key", "hunter22\x7f").at("> •••••••\n", "");
    assert!(!terminal.contents().contains("hunter"));
    terminal.at("Value of key", "\r").exits(0);
    Terminal::run(&home, &["secret", "set", "key"]).at("Value of key", "other\x03").exits(130);
    assert_eq!(keyring.entry("secret/key").as_deref(), Some("hunter2"));
}
