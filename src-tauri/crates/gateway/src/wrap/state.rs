//! All that the wrapper knows. It does no I/O: lines and the app's messages come in, and three queues fill.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use midcall_host::wrapped::{Introduction, Preferences, Serial};
use serde_json::Value;

use super::calls::Call;
use super::capability::Abilities;
use super::json::{self, Object, key_of, quote};
use super::outbox::Outbox;
use super::questions::Question;
use super::tasks::Task;
use super::tools::Tools;
use super::translator::Translator;
use crate::frames::{Envelope, INTERNAL_ERROR, INVALID_REQUEST};

const TOO_LONG: &str = "The message is over the limit of 64 MiB for a wrapped server.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Client,
    Server,
}

impl Side {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Client => Self::Server,
            Self::Server => Self::Client,
        }
    }
}

#[derive(PartialEq)]
pub(super) enum Fate {
    /// The frame goes on as it came.
    Passes,
    /// Whatever stands in for it has been sent already.
    Taken,
}

/// A request that the server has yet to reply to.
pub(super) enum Awaited {
    Call(Serial),
    /// A call that the wrapper has cancelled, and has replied to itself.
    Cancelled(Serial),
    /// The client's own `initialize`, for another try without the modes.
    Initialize(String),
    /// That second try, with the client's id.
    InitializeAgain(String),
    ToolList,
    /// The wrapper's own `tools/list`, for the form of this call's review.
    ToolOf(Serial),
    /// The client's `tasks/get`, whole.
    TaskStatus(String),
    /// These two have the task's id.
    TaskResult(String),
    TaskCancel(String),
    /// The `tasks/update` that carries this question's answer.
    TaskUpdate(Serial),
    /// The ping that follows this question's answer.
    Receipt(Serial),
    /// Any other request of the client, which keeps the server busy.
    Other,
}

/// The AI app, as far as it has introduced itself.
pub(super) struct Client {
    /// Its `clientInfo`.
    pub(super) info: Value,
    pub(super) abilities: Abilities,
}

pub(super) struct State {
    pub(super) server: Introduction,
    /// It was started in a project, which no roots overrule.
    pub(super) has_own_project: bool,
    pub(super) patience: Duration,
    pub(super) preferences: Preferences,
    pub(super) client: Option<Client>,
    pub(super) tools: Tools,
    pub(super) calls: BTreeMap<Serial, Call>,
    /// The calls that a later request of the client can take up.
    pub(super) resumable: Vec<Serial>,
    pub(super) progress_tokens: HashMap<String, Serial>,
    pub(super) tasks: HashMap<String, Task>,
    pub(super) questions: BTreeMap<Serial, Question>,
    /// A link's completion notice can arrive before the error that names the link.
    pub(super) completed_links: VecDeque<String>,
    pub(super) awaited: HashMap<String, Awaited>,
    pub(super) outbox: Outbox,
    /// Set while the client and the server speak different protocol versions.
    pub(super) translator: Option<Translator>,
    /// Nothing more can be sent to the server.
    pub(super) is_input_over: bool,
    pub(super) has_exited: bool,
    pub(super) queues: [Vec<u8>; 2],
    own_id_prefix: String,
    last_serial: Serial,
}

impl State {
    pub(super) fn new(server: Introduction, patience: Duration, preferences: Preferences) -> Self {
        Self {
            has_own_project: server.project.is_some(),
            server,
            patience,
            preferences,
            client: None,
            tools: Tools::default(),
            calls: BTreeMap::new(),
            resumable: Vec::new(),
            progress_tokens: HashMap::new(),
            tasks: HashMap::new(),
            questions: BTreeMap::new(),
            completed_links: VecDeque::new(),
            awaited: HashMap::new(),
            outbox: Outbox::default(),
            translator: None,
            is_input_over: false,
            has_exited: false,
            queues: Default::default(),
            // One wrapper may stand behind another.
            own_id_prefix: format!("midcall-{}-", std::process::id()),
            last_serial: 0,
        }
    }

    /// Takes one line, with its line break. A line that is no frame passes too.
    pub(super) fn take(&mut self, from: Side, line: &[u8]) {
        // Node reads a frame that holds a broken character, so such a call needs its review too.
        let text = match str::from_utf8(line) {
            Ok(text) => text.into(),
            Err(_) => String::from_utf8_lossy(line),
        };
        if from == Side::Client {
            self.follow_roots(&text);
        }
        let fate = if text.trim_ascii_start().starts_with('[') {
            self.take_batch(from, &text)
        } else {
            self.take_frame(from, &text)
        };
        if fate == Fate::Passes {
            self.queues[from.other() as usize].extend_from_slice(line);
        }
    }

    /// Such a line cannot be reviewed or followed, so whoever waits for it gets an error.
    pub(super) fn refuse_too_long(&mut self, from: Side, envelope: Option<Envelope>) {
        let Some(Envelope { id: Some(id), method }) = envelope else { return };
        match method {
            Some(_) => self.send(from, &error_reply(&id.to_string(), INVALID_REQUEST, TOO_LONG)),
            None => self.take(from, (error_reply(&id.to_string(), INTERNAL_ERROR, TOO_LONG) + "\n").as_bytes()),
        }
    }

    fn take_frame(&mut self, from: Side, text: &str) -> Fate {
        match (Object::parse(text), from) {
            (Some(frame), Side::Client) if self.translate_request(&frame) == Fate::Taken => Fate::Taken,
            (Some(frame), Side::Client) => self.client_sent(&frame),
            (Some(frame), Side::Server) => self.server_sent(&frame),
            (None, _) => Fate::Passes,
        }
    }

    fn take_batch(&mut self, from: Side, text: &str) -> Fate {
        let mut frames = json::items(text).unwrap_or_default();
        let count = frames.len();
        frames.retain(|frame| self.take_frame(from, frame) == Fate::Passes);
        if frames.len() == count {
            return Fate::Passes;
        }
        if !frames.is_empty() {
            self.send(from.other(), &format!("[{}]", frames.join(",")));
        }
        Fate::Taken
    }

    /// The bytes that wait to be written to one side.
    pub(super) fn outgoing(&mut self, to: Side) -> &mut Vec<u8> {
        match (&mut self.translator, to) {
            (Some(translator), Side::Client) => &mut translator.output,
            _ => &mut self.queues[to as usize],
        }
    }

    pub(super) fn send(&mut self, to: Side, frame: &str) {
        let queue = &mut self.queues[to as usize];
        queue.extend_from_slice(frame.as_bytes());
        if !frame.ends_with('\n') {
            queue.push(b'\n');
        }
    }

    /// Sends `text` in place of `frame`, unless they are the same.
    pub(super) fn send_instead(&mut self, to: Side, frame: &Object<'_>, text: &str) -> Fate {
        if text == frame.text {
            return Fate::Passes;
        }
        self.send(to, text);
        Fate::Taken
    }

    pub(super) fn next_serial(&mut self) -> Serial {
        self.last_serial += 1;
        self.last_serial
    }

    /// A request id, as JSON, whose reply the client never sees.
    pub(super) fn own_id(&mut self) -> String {
        let serial = self.next_serial();
        quote(&format!("{}{serial}", self.own_id_prefix))
    }

    pub(super) fn is_own(&self, id: &str) -> bool {
        key_of(id).starts_with(&self.own_id_prefix)
    }

    /// Whether the client still waits for a reply.
    pub(super) fn is_server_busy(&self) -> bool {
        self.awaited.values().any(|awaited| match awaited {
            Awaited::Call(serial) => self.calls.contains_key(serial),
            Awaited::Cancelled(_) | Awaited::Receipt(_) | Awaited::TaskUpdate(_) => false,
            _ => true,
        })
    }

    pub(super) fn expect(&mut self, id: &str, awaited: Awaited) {
        self.awaited.insert(key_of(id).into_owned(), awaited);
    }
}

/// `id` and `params` are JSON text, as are the parts of the two frames below.
pub(super) fn request(id: &str, method: &str, params: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#)
}

pub(super) fn result_reply(id: &str, result: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#)
}

pub(super) fn error_reply(id: &str, code: i32, message: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{}}}"#, crate::frames::error(code, message))
}
