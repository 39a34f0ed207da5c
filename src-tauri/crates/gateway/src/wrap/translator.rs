//! For a server whose `protocol` the person has set to another version than its client opens with.
//!
//! A 2026 client is turned away at `server/discover`, and falls back to 2025 by itself. A 2025 client is translated,
//! so that the rest of the wrapper sees only 2026.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use midcall_host::api::Protocol;
use midcall_host::bulk;
use serde_json::{Value, json};

use super::capability::CAPABILITIES_2026;
use super::client::{CLIENT_INFO_2026, VERSION_2026};
use super::json::{self, Object, key_of, quote};
use super::rounds::{MOST_ROUNDS, TOO_MANY_ROUNDS, with_round};
use super::state::{Fate, Side, State, error_reply, request, result_reply};
use crate::frames::{INTERNAL_ERROR, METHOD_NOT_FOUND};
use crate::shape::{self, SERVER_INFO};
use crate::version::Version;

const LOG_LEVEL_2026: &str = "io.modelcontextprotocol/logLevel";
/// Before a round that asks for nothing is retried.
const PAUSE: Duration = Duration::from_millis(250);

pub(super) struct Translator {
    /// The client's.
    version: Version,
    /// What the client gets.
    pub(super) output: Vec<u8>,
    /// What `initialize` said, in the keys that each 2026 request carries.
    meta: Vec<(&'static str, String)>,
    /// The client's open requests, by the id that the server knows.
    open: HashMap<String, Open>,
    /// The requests that stand for a round's `inputRequests`: by id, each with its key and its request in `open`.
    inputs: HashMap<String, (String, String)>,
}

struct Open {
    client_id: String,
    method: String,
    request: String,
    round: Option<Round>,
    rounds: usize,
}

struct Round {
    responses: String,
    state: Option<String>,
    missing: usize,
    not_before: Instant,
}

impl Translator {
    fn tell_client(&mut self, frame: &str) {
        self.output.extend_from_slice(frame.trim_ascii_end().as_bytes());
        self.output.push(b'\n');
    }

    fn with_meta(&self, request: &str) -> String {
        self.meta
            .iter()
            .fold(request.to_owned(), |request, (key, value)| json::set(&request, &["params", "_meta", key], value))
    }
}

impl State {
    pub(super) fn translate_request(&mut self, frame: &Object<'_>) -> Fate {
        if self.translator.is_some() {
            return self.translate(frame);
        }
        let (Some(id), true) = (frame.get("id"), self.client.is_none()) else { return Fate::Passes };
        let opens_2026 = frame.object("params").object("_meta").get(VERSION_2026).is_some();
        if !opens_2026 && !frame.has("method", "initialize") {
            return Fate::Passes;
        }
        let refusal = match self.preferences.protocol() {
            Err(error) => error_reply(id, INTERNAL_ERROR, &error.message),
            Ok(Protocol::V2025) if opens_2026 => {
                let name = &self.server.name;
                let message = format!(
                    "In Midcall, {name} is set to protocol version 2025-11-25, so open with initialize. \
                     An app that cannot do so needs `midcall gateway --server NAME` for it."
                );
                error_reply(id, METHOD_NOT_FOUND, &message)
            }
            Ok(Protocol::V2026) if !opens_2026 => {
                self.begin_translating(frame, id);
                return Fate::Taken;
            }
            Ok(_) => return Fate::Passes,
        };
        self.send(Side::Client, &refusal);
        Fate::Taken
    }

    fn begin_translating(&mut self, frame: &Object<'_>, id: &str) {
        let params = frame.object("params");
        let meta = vec![
            (VERSION_2026, json!(Protocol::V2026).to_string()),
            (CLIENT_INFO_2026, params.object("clientInfo").text.to_owned()),
            (CAPABILITIES_2026, params.object("capabilities").without(&["tasks"])),
        ];
        let (version, (output, open, inputs)) = (Version::agreed(&params.value("protocolVersion")), Default::default());
        self.translator = Some(Translator { version, output, meta, open, inputs });
        self.open(id, "initialize", &request(id, "server/discover", "{}"));
    }

    fn open(&mut self, id: &str, method: &str, request: &str) {
        let Some(translator) = &mut self.translator else { return };
        let request = translator.with_meta(request);
        let (client_id, method) = (id.to_owned(), method.to_owned());
        let open = Open { client_id, method, request: request.clone(), round: None, rounds: 0 };
        translator.open.insert(key_of(id).into_owned(), open);
        self.as_2026_client(&request);
    }

    fn as_2026_client(&mut self, frame: &str) {
        if Object::parse(frame).is_none_or(|frame| self.client_sent(&frame) == Fate::Passes) {
            self.send(Side::Server, frame);
        }
    }

    fn translate(&mut self, frame: &Object<'_>) -> Fate {
        let Some(translator) = &mut self.translator else { return Fate::Passes };
        let params = frame.object("params");
        match (frame.string("method").as_deref(), frame.get("id")) {
            (Some("ping"), Some(id)) => translator.tell_client(&result_reply(id, "{}")),
            (Some("logging/setLevel"), Some(id)) => {
                translator.meta.retain(|(key, _)| *key != LOG_LEVEL_2026);
                translator.meta.extend(params.get("level").map(|level| (LOG_LEVEL_2026, level.to_owned())));
                translator.tell_client(&result_reply(id, "{}"));
            }
            (Some(method), Some(id)) => self.open(id, method, frame.text),
            (Some("notifications/initialized" | "notifications/roots/list_changed"), None) => {}
            (Some("notifications/cancelled"), None) => {
                let cancelled = key_of(params.get("requestId").unwrap_or_default());
                let found = translator.open.extract_if(|_, open| key_of(&open.client_id) == cancelled).next();
                if let Some((_, open)) = found {
                    let id = Object::parse(&open.request).and_then(|request| request.get("id")).unwrap_or("null");
                    self.as_2026_client(&frame.with(&["params", "requestId"], id));
                }
            }
            (None, Some(id)) => match translator.inputs.remove(&*key_of(id)) {
                Some((key, open)) => self.input_given(&open, &key, frame),
                None => return Fate::Passes,
            },
            _ => return Fate::Passes,
        }
        Fate::Taken
    }

    /// Takes what the rest of the wrapper has sent to the client.
    pub(super) fn translate_replies(&mut self) {
        while self.translator.is_some() && !self.queues[Side::Client as usize].is_empty() {
            let lines = std::mem::take(&mut self.queues[Side::Client as usize]);
            String::from_utf8_lossy(&lines).lines().for_each(|line| self.translate_reply(line));
        }
    }

    fn translate_reply(&mut self, line: &str) {
        let Some(translator) = &mut self.translator else { return };
        let frame = Object::parse(line).unwrap_or_default();
        if frame.has("method", "notifications/subscriptions/acknowledged") {
            return;
        }
        let is_reply = frame.get("result").is_some() || frame.get("error").is_some();
        let key = key_of(frame.get("id").unwrap_or_default());
        let Some(open) = (if is_reply { translator.open.remove(&*key) } else { None }) else {
            return translator.tell_client(line);
        };
        let result = frame.object("result");
        if result.has("resultType", "input_required") {
            return self.push_inputs(key.into_owned(), open, &result);
        }
        let read = |result: &str| {
            if open.method.ends_with("/list") {
                bulk::read(result, &[], bulk::MOST_IN_QUESTION)
            } else {
                bulk::read_result(result)
            }
        };
        let reply = match (frame.get("result").map(read), open.method.as_str()) {
            (Some(Err(cause)), _) => {
                error_reply(&open.client_id, INTERNAL_ERROR, &format!("The server's reply cannot be read: {cause}."))
            }
            (Some(Ok(found)), "initialize") => {
                result_reply(&open.client_id, &initialized(&found, translator.version).to_string())
            }
            (Some(Ok(result)), method) => {
                result_reply(&open.client_id, &bulk::to_text(&shape::result(method, result, translator.version)))
            }
            (None, "initialize") => {
                let (name, said) = (&self.server.name, frame.object("error").string("message").unwrap_or_default());
                let message =
                    format!("In Midcall, {name} is set to protocol version 2026-07-28, which it refused: {said}");
                error_reply(&open.client_id, INTERNAL_ERROR, &message)
            }
            (None, _) => frame.with(&["id"], &open.client_id),
        };
        translator.tell_client(&reply);
        if open.method == "initialize" && frame.get("result").is_some() {
            let changes =
                r#"{"notifications":{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":true}}"#;
            let listen = translator.with_meta(&request("null", "subscriptions/listen", changes));
            let id = self.own_id();
            self.as_2026_client(&json::set(&listen, &["id"], &id));
        }
    }

    /// In 2025 the server would have sent each of them as a request.
    fn push_inputs(&mut self, at_server: String, mut open: Open, result: &Object<'_>) {
        let requests: Vec<_> =
            result.object("inputRequests").members().map(|(key, it)| (self.own_id(), key, it)).collect();
        let Some(translator) = &mut self.translator else { return };
        open.rounds += 1;
        if open.rounds > MOST_ROUNDS {
            return translator.tell_client(&error_reply(&open.client_id, INTERNAL_ERROR, TOO_MANY_ROUNDS));
        }
        let not_before = Instant::now() + if requests.is_empty() { PAUSE } else { Duration::ZERO };
        let state = result.get("requestState").map(str::to_owned);
        open.round = Some(Round { responses: "{}".to_owned(), state, missing: requests.len(), not_before });
        for (id, key, request) in requests {
            translator.tell_client(&json::set(&json::set(request, &["jsonrpc"], &quote("2.0")), &["id"], &id));
            translator.inputs.insert(key_of(&id).into_owned(), (key.into_owned(), at_server.clone()));
        }
        translator.open.insert(at_server, open);
    }

    fn input_given(&mut self, at_server: &str, key: &str, reply: &Object<'_>) {
        let Some(translator) = &mut self.translator else { return };
        match (translator.open.get_mut(at_server).and_then(|open| open.round.as_mut()), reply.get("result")) {
            (Some(round), Some(result)) => {
                (round.responses, round.missing) = (json::set(&round.responses, &[key], result), round.missing - 1);
                self.retry_translated_rounds(Instant::now());
            }
            // A round has no way to carry an error.
            _ => {
                if let Some(open) = translator.open.remove(at_server) {
                    translator.tell_client(&reply.with(&["id"], &open.client_id));
                }
            }
        }
    }

    /// Retries each round that has all its input, and gives the time until another is due.
    pub(super) fn retry_translated_rounds(&mut self, now: Instant) -> Option<Duration> {
        let due_in = |open: &Open| open.round.as_ref().filter(|round| round.missing == 0).map(|it| it.not_before - now);
        let due = self.translator.as_mut()?.open.extract_if(|_, open| due_in(open) == Some(Duration::ZERO));
        for mut open in due.map(|(_, open)| open).collect::<Vec<_>>() {
            let (round, id) = (open.round.take()?, self.own_id());
            let retry = json::set(&with_round(&open.request, &round.responses, round.state.as_deref()), &["id"], &id);
            open.request.clone_from(&retry);
            self.translator.as_mut()?.open.insert(key_of(&id).into_owned(), open);
            self.as_2026_client(&retry);
        }
        self.translator.as_ref()?.open.values().filter_map(due_in).min()
    }
}

/// The result of `initialize`, from that of `server/discover`.
fn initialized(discovered: &Value, version: Version) -> Value {
    let mut capabilities = discovered["capabilities"].as_object().cloned().unwrap_or_default();
    capabilities.shift_remove("extensions");
    if let Some(Value::Object(resources)) = capabilities.get_mut("resources") {
        resources.shift_remove("subscribe");
    }
    let unnamed = json!({ "name": "server", "version": "0" });
    let info = discovered["_meta"].get(SERVER_INFO).unwrap_or(&unnamed);
    let mut result = json!({ "protocolVersion": version.name(), "capabilities": capabilities, "serverInfo": info });
    if discovered["instructions"].is_string() {
        result["instructions"] = discovered["instructions"].clone();
    }
    result
}
