//! Signing in to oidc-provider, with a real keyring holding the tokens.

mod browser;
mod clients;
mod tokens;

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::keyring::Keyring;
use crate::support::*;

/// `tests/servers/protected.mjs`, and a profile whose server `s` it is.
struct Lab {
    server: HttpServer,
    keyring: Keyring,
    home: Home,
}

impl Lab {
    fn new() -> Self {
        Self::with(json!({}))
    }

    fn with(settings: Value) -> Self {
        let script = repository("tests/servers/protected.mjs");
        let server = HttpServer::of(&json!({ "command": installed("ts_sdk1")["command"], "args": [script] }));
        let home = Home::with(json!({ "url": server.url }));
        let lab = Self { server, keyring: Keyring::of(&home), home };
        lab.set(settings);
        lab
    }

    fn signed_in(settings: Value) -> Self {
        let lab = Self::with(settings);
        lab.login("s", json!({})).exits(0);
        lab
    }

    fn configure(&self, servers: Value) {
        std::fs::write(self.home.path("mcp.json"), json!({ "mcpServers": servers }).to_string()).unwrap();
    }

    fn control(&self, name: &str, body: Value) -> Value {
        let (address, body) =
            (self.server.url.trim_start_matches("http://").trim_end_matches("/mcp"), body.to_string());
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "POST /control/{name} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn set(&self, settings: Value) {
        self.control("set", settings);
    }

    fn seen(&self, what: &str) -> Value {
        self.control("seen", json!({}))[what].take()
    }

    fn registrations(&self) -> usize {
        self.seen("clients").as_array().unwrap().len()
    }

    fn expire_tokens(&self) {
        self.control("expireTokens", json!({}));
    }

    /// Gives the page that the browser was sent to.
    fn start_login(&self, server: &str) -> (Running, String) {
        let opened = self.home.opened().len();
        let running = self.home.start(&["login", server], b"");
        (running, self.home.await_opened(opened + 1).pop().unwrap())
    }

    /// `how` is what `visit` takes in browser.mjs. Gives the last page.
    fn visit(&self, url: &str, mut how: Value) -> String {
        how["url"] = json!(url);
        self.control("visit", how)["page"].as_str().unwrap().to_owned()
    }

    fn login(&self, server: &str, how: Value) -> Ran {
        let (running, url) = self.start_login(server);
        self.visit(&url, how);
        running.finish()
    }

    fn start_call(&self, server: &str, tool: &str) -> Running {
        self.home.start(&["call", server, tool, "--json"], b"")
    }

    fn call(&self, tool: &str) -> Ran {
        self.start_call("s", tool).finish()
    }

    #[track_caller]
    fn user_of(&self, server: &str) -> Value {
        self.start_call(server, "whoami").finish().exits(0).echo()["user"].take()
    }
}

/// The redirect port in the URL of a sign-in page.
fn port_of(url: &str) -> u16 {
    url.split_once("redirect_uri=http%3A%2F%2F127.0.0.1%3A").unwrap().1.split_once('%').unwrap().0.parse().unwrap()
}
