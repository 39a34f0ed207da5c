use std::collections::VecDeque;
use std::time::Duration;

use midcall_gateway::Options;
use midcall_host::Profile;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines};

use crate::support::*;

pub(crate) fn offered(mut entry: Value) -> Value {
    entry["gateway"] = json!(true);
    entry
}

pub(crate) fn serving(app: App) -> App {
    midcall_gateway::serve(app.host.clients(), app.host.wrappers(), &Profile::at(app.path("")));
    app
}

/// An app that offers one scripted server, `s`, whose frames are logged.
pub(crate) fn app_with(era: &str, extra: Value) -> App {
    let app = App::stopped();
    let mut entry = offered(shared(scripted(era, &["--log", app.path("frames").to_str().unwrap()])));
    entry.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap());
    app.start(json!({ "s": entry }));
    serving(app)
}

/// The entry of a server that answers these methods with these results.
pub(crate) fn fixed(results: Value) -> Value {
    let args = [json!(repository().join("tests/servers/fixed.mjs")), json!(results.to_string())];
    json!({ "command": "node", "args": args, "protocol": ERAS[0] })
}

pub(crate) fn app_answering(results: Value) -> App {
    serving(App::with(json!({ "s": offered(fixed(results)) })))
}

/// An app whose one server, `s`, lists these tools and answers each call with its arguments.
pub(crate) fn app_listing(tools: Value, review: Value) -> App {
    let mut entry = offered(fixed(json!({ "tools/list": { "tools": tools } })));
    entry["review"] = review;
    serving(App::with(json!({ "s": entry })))
}

pub(crate) fn asking() -> Value {
    json!({ "request": name_question("Who?").to_string() })
}

pub(crate) fn text(reply: &Value) -> &str {
    reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {reply}"))
}

pub(crate) fn echoed(reply: &Value) -> Value {
    serde_json::from_str(text(reply)).unwrap_or_else(|_| panic!("no echo in {reply}"))
}

pub(crate) struct Client {
    input: DuplexStream,
    output: Lines<BufReader<DuplexStream>>,
    meta: Value,
    last_id: u64,
    /// The reply to its first request.
    pub(crate) greeting: Value,
    pub(crate) unclaimed: VecDeque<Value>,
}

impl Client {
    pub(crate) async fn connect(app: &App, era: &str) -> Self {
        Self::connect_with(app, era, json!({}), Options::default()).await
    }

    pub(crate) async fn impatient(app: &App, era: &str) -> Self {
        Self::connect_with(app, era, json!({}), Options { patience: Duration::from_millis(200), ..Options::default() })
            .await
    }

    pub(crate) async fn connect_with(app: &App, era: &str, capabilities: Value, options: Options) -> Self {
        let client = Self::open(app, era, capabilities, options).await;
        assert!(client.greeting["result"]["capabilities"]["tools"].is_object(), "{}", client.greeting);
        client
    }

    /// Unless it is given a folder, it works in this process's, and so uses the app's own process of a `shared` entry.
    pub(crate) async fn open(app: &App, era: &str, capabilities: Value, mut options: Options) -> Self {
        options.folder.get_or_insert(std::env::current_dir().unwrap().into());
        let ((input, relay_input), (relay_output, output)) = (tokio::io::duplex(1 << 16), tokio::io::duplex(1 << 16));
        let profile = Profile::at(app.path(""));
        tokio::spawn(async move { midcall_gateway::relay(&profile, options, relay_input, relay_output).await });
        let mut client = Self {
            input,
            output: BufReader::new(output).lines(),
            meta: json!({}),
            last_id: 0,
            greeting: Value::Null,
            unclaimed: VecDeque::new(),
        };
        let info = json!({ "name": "Quill", "version": "3" });
        client.greeting = if era != ERAS[1] {
            client
                .request(
                    "initialize",
                    json!({ "protocolVersion": era, "capabilities": capabilities, "clientInfo": info }),
                )
                .await
        } else {
            client.meta = json!({
                "io.modelcontextprotocol/protocolVersion": era,
                "io.modelcontextprotocol/clientInfo": info,
                "io.modelcontextprotocol/clientCapabilities": capabilities,
            });
            client.request("server/discover", json!({})).await
        };
        client
    }

    pub(crate) async fn write(&mut self, line: &str) {
        self.input.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    /// Its id is also its progress token.
    pub(crate) async fn send(&mut self, method: &str, mut params: Value) -> u64 {
        self.last_id += 1;
        params["_meta"] = self.meta.clone();
        params["_meta"]["progressToken"] = json!(self.last_id);
        self.write(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string())
            .await;
        self.last_id
    }

    pub(crate) async fn cancel(&mut self, id: u64) {
        self.write(
            &json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })
                .to_string(),
        )
        .await;
    }

    pub(crate) async fn next(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unclaimed.iter().position(&wanted) {
                return self.unclaimed.remove(index).unwrap();
            }
            let line = tokio::time::timeout(Duration::from_secs(90), self.output.next_line()).await;
            let line =
                line.unwrap_or_else(|_| panic!("nothing more came after {:?}", self.unclaimed)).unwrap().unwrap();
            let frame: Value = serde_json::from_str(&line).unwrap();
            assert!(frame["method"].is_null() || frame["id"].is_null(), "a client is never asked anything: {frame}");
            self.unclaimed.push_back(frame);
        }
    }

    pub(crate) async fn reply(&mut self, id: u64) -> Value {
        self.next(|frame| frame["id"] == id).await
    }

    pub(crate) async fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params).await;
        self.reply(id).await
    }

    pub(crate) async fn start(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments })).await
    }

    pub(crate) async fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.start(tool, arguments).await;
        self.reply(id).await
    }

    pub(crate) async fn tool_names(&mut self) -> Vec<String> {
        let reply = self.request("tools/list", json!({})).await;
        let tools = reply["result"]["tools"].as_array().unwrap_or_else(|| panic!("no tools in {reply}"));
        tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
    }

    /// Lists until an item's `key` ends with `end`, since its server may still be starting.
    pub(crate) async fn list_with(&mut self, list: &str, key: &str, end: &str) -> Vec<Value> {
        for _ in 0..900 {
            let reply = self.request(&format!("{list}/list"), json!({})).await;
            let items = reply["result"].as_object().unwrap().values().find_map(Value::as_array).unwrap().clone();
            if items.iter().any(|item| item[key].as_str().unwrap().ends_with(end)) {
                return items;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("{list} never had {end}");
    }
}
