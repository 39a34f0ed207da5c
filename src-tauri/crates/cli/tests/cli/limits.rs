//! Input past a limit is refused on every route, by a program that has 256 MiB.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::*;

fn capped(home: &Home, args: &[&str]) -> Command {
    let mut command = Command::new("prlimit");
    command.args(["--core=0", &format!("--data={}:", 256 << 20), MIDCALL]).args(args).envs(home.environment());
    command
}

#[test]
fn input_that_never_ends_is_refused() {
    let home = Home::with(demo_entry());
    let model = json!({ "api": "openai", "url": "http://127.0.0.1:1", "model": "m" });
    std::fs::write(home.path("mcp.json"), json!({ "mcpServers": {}, "chat": { "m": model } }).to_string()).unwrap();
    let refuses = |args: &[&str], limit: &str| {
        let ran = capped(&home, args).stdin(File::open("/dev/zero").unwrap()).output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.code() == Some(2) && said.contains(limit), "{args:?}: {} {said}", ran.status);
    };
    for source in ["-", "/dev/zero"] {
        refuses(&["check", source], "larger than 64 MiB");
        refuses(&["import", source], "larger than 64 MiB");
        refuses(&["call", "s", "tool", "--answers", source], "larger than 64 MiB");
    }
    refuses(&["chat"], "1000000 bytes");
    std::fs::remove_file(home.path("mcp.json")).unwrap();
    std::os::unix::fs::symlink("/dev/zero", home.path("mcp.json")).unwrap();
    refuses(&["tools", "s"], "larger than 64 MiB");
}

#[test]
fn a_wrapper_fails_a_message_over_its_limit_and_goes_on() {
    let (home, server) = (Home::with(demo_entry()), repository("tests/servers/flooding.mjs"));
    let mut command = capped(&home, &["wrap", "--", "prlimit", "--data=unlimited", "node", server.to_str().unwrap()]);
    let mut wrapper =
        Owned(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let (mut input, output) = (wrapper.0.stdin.take().unwrap(), wrapper.0.stdout.take().unwrap());
    let mut replies = BufReader::new(output).lines();
    let mut call = |id: u32, arguments: &str| {
        let params = format!(r#"{{"name":"large","arguments":{arguments}}}"#);
        writeln!(input, r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":{id}}}"#).unwrap();
        let reply: Value = serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap();
        assert_eq!(reply["id"], id);
        reply.to_string()
    };
    assert!(call(1, &format!(r#"{{"bytes":{}}}"#, 64 << 20)).contains("limit of 64 MiB"));
    assert!(call(2, &format!(r#"{{"bytes":1,"more":"{}"}}"#, "x".repeat(64 << 20))).contains("limit of 64 MiB"));
    assert!(call(3, r#"{"bytes":2}"#).contains(r#""xx""#));
}
