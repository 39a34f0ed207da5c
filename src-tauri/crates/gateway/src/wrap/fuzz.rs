//! A fuzz target: the lines between a client and a server, as the wrapper sorts them and as a full parse reads them.

use std::io::{self, BufReader, Write};
use std::sync::Arc;
use std::time::Duration;

use midcall_host::Profile;
use midcall_host::text::without_lone_surrogates;
use midcall_host::wrapped::{Introduction, Order, Origin, Preferences, Report, SecretValues, Serial};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::capability::CAPABILITIES_2026;
use super::json::{Object, key_of, value};
use super::pipes::Pipes;
use super::state::{Awaited, Side, State};

const SIDES: [Side; 2] = [Side::Client, Side::Server];
const QUESTION: &str = "elicitation/create";
const ANSWER: &str = r#"{"action":"accept","content":{"n":1.50}}"#;

thread_local! {
    static HOME: TempDir = tempfile::tempdir().expect("a scratch folder");
}

/// Each line is the client's if it starts with `>`, and else the server's. The line `!` answers every question.
///
/// Panics on a fault. Tells whether any line was a frame.
pub fn check(input: &[u8]) -> bool {
    // The wrapper's own ids, and the keys that serde_json reserves.
    if ["midcall-", "$serde_json"].iter().any(|word| String::from_utf8_lossy(input).contains(word)) {
        return false;
    }
    let script = script_in(input);
    let steps: Vec<Step<'_>> = script.split_inclusive(|byte| *byte == b'\n').map(step).collect();
    let mut talk = Talk { state: new_state(), sent: Default::default(), asked: Vec::new(), has_frames: false };
    for step in &steps {
        match *step {
            Some((from, line)) => talk.take(from, line),
            None => talk.answer_all(),
        }
    }
    for size in [1, 7, usize::MAX] {
        assert!(in_chunks(&steps, size) == talk.sent, "chunks of {size} bytes pass differently");
    }
    talk.has_frames
}

/// `None` stands for the person.
type Step<'a> = Option<(Side, &'a [u8])>;

fn step(line: &[u8]) -> Step<'_> {
    match line {
        b"!\n" => None,
        [b'>', rest @ ..] => Some((Side::Client, rest)),
        _ => Some((Side::Server, line)),
    }
}

/// `{"talk": [[prefix, frame], …]}` gives the same lines in a shape that can be mutated as a tree.
fn script_in(input: &[u8]) -> Vec<u8> {
    let tree: Value = serde_json::from_slice(input).unwrap_or_default();
    let Some(lines) = tree["talk"].as_array() else { return [input, b"\n"].concat() };
    let line = |line: &Value| match line[0].as_str() {
        Some("!") => "!\n".to_owned(),
        Some(">") => format!(">{}\n", line[1]),
        _ => format!("{}\n", line[1]),
    };
    lines.iter().map(line).collect::<String>().into_bytes()
}

fn new_state() -> State {
    let server = Introduction::of(None, &["server".to_owned()], &SecretValues::default());
    let preferences = HOME.with(|home| Preferences::of(&Profile::at(home.path()), &server));
    State::new(server, Duration::from_secs(3600), preferences)
}

fn parse(line: &[u8]) -> Option<Value> {
    serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(line))).ok()
}

fn answer_all(state: &mut State) {
    for question in state.questions.keys().copied().collect::<Vec<Serial>>() {
        state.obey(Order::Answer { question, result: ANSWER.to_owned() });
    }
}

struct Talk {
    state: State,
    /// All that each side has been sent.
    sent: [Vec<u8>; 2],
    asked: Vec<Serial>,
    has_frames: bool,
}

impl Talk {
    fn take(&mut self, from: Side, line: &[u8]) {
        let tree = parse(line);
        let expected = tree.as_ref().filter(|tree| tree.is_object()).and_then(|frame| self.questions_in(from, frame));
        self.state.take(from, line);
        let [onward, back] = [from.other(), from].map(|to| self.collect(to));
        let asked = self.newly_asked();
        let Some(tree) = tree else {
            // It may be a frame that is too deep for a full parse.
            if serde_json::from_str::<serde::de::IgnoredAny>(&String::from_utf8_lossy(line)).is_err() {
                assert!(onward == line && back.is_empty() && asked.is_empty(), "a line that is no JSON did not pass");
            }
            return;
        };
        if tree.is_object() {
            self.has_frames = true;
            check_members(&String::from_utf8_lossy(line), &tree);
        }
        if let Some(expected) = expected {
            assert_eq!(sorted(&asked), sorted(&expected), "the questions differ from those of a full parse");
        }
        if !self.asked.is_empty() || self.has_retried_handshake() {
            return;
        }
        assert!(back.is_empty(), "the wrapper replied, although nothing was asked");
        let frames = tree.as_array().map_or(std::slice::from_ref(&tree), Vec::as_slice);
        if from == Side::Client && frames.iter().any(declares_capabilities) {
            if tree.is_object() {
                assert_eq!(parse(&onward), Some(with_both_modes(tree)), "more than the capability was changed");
            }
        } else {
            assert!(onward == line, "a frame that is no question was changed");
        }
    }

    /// Until something is asked, that is the only request with an id of the wrapper's.
    fn has_retried_handshake(&self) -> bool {
        self.sent[Side::Server as usize].windows(8).any(|word| word == b"midcall-")
    }

    /// The params of each question that the frame asks. `None` where that depends on a task or a link.
    fn questions_in(&self, from: Side, frame: &Value) -> Option<Vec<Value>> {
        let id = &frame["id"];
        if from == Side::Client {
            return Some(Vec::new());
        }
        if let Some(method) = frame["method"].as_str() {
            let asks = method == QUESTION && !id.is_null();
            return (!method.contains("tasks")).then(|| Vec::from_iter(asks.then(|| frame["params"].clone())));
        }
        let result = &frame["result"];
        let Some(Awaited::Call(call)) = self.state.awaited.get(&*key_of(&id.to_string())) else { return None };
        if !id.is_u64() || result["resultType"] != "input_required" || !self.state.calls.contains_key(call) {
            return None;
        }
        let requests = result["inputRequests"].as_object().into_iter().flatten().map(|(_, request)| request);
        Some(requests.filter(|it| it["method"] == QUESTION).map(|it| it["params"].clone()).collect())
    }

    fn newly_asked(&mut self) -> Vec<Value> {
        let mut params = Vec::new();
        for report in self.state.outbox.take() {
            let Report::Ask { origin, questions } = report else { continue };
            assert!(questions.len() == 1 || !matches!(origin, Origin::Pushed { .. }));
            self.asked.extend(questions.iter().map(|asked| asked.question));
            params.extend(questions.iter().map(|asked| value(&asked.params)));
        }
        params
    }

    fn answer_all(&mut self) {
        answer_all(&mut self.state);
        for to in SIDES {
            for line in self.collect(to).split_inclusive(|byte| *byte == b'\n') {
                let is_frame = str::from_utf8(line).ok().and_then(Object::parse).is_some();
                assert!(is_frame && line.ends_with(b"\n"), "an answer became {}", line.escape_ascii());
            }
        }
        self.newly_asked();
    }

    fn collect(&mut self, to: Side) -> Vec<u8> {
        let bytes = std::mem::take(self.state.outgoing(to));
        self.sent[to as usize].extend(&bytes);
        bytes
    }
}

fn sorted(values: &[Value]) -> Vec<String> {
    let mut texts: Vec<String> = values.iter().map(Value::to_string).collect();
    texts.sort();
    texts
}

fn declares_capabilities(frame: &Value) -> bool {
    frame["method"].is_string()
        && !frame["id"].is_null()
        && (frame["method"] == "initialize" || frame["params"]["_meta"][CAPABILITIES_2026].is_object())
}

fn with_both_modes(mut frame: Value) -> Value {
    let path: &[&str] = if frame["method"] == "initialize" {
        &["params", "capabilities"]
    } else {
        &["params", "_meta", CAPABILITIES_2026]
    };
    for mode in ["form", "url"] {
        let place = path.iter().chain(&["elicitation", mode]).fold(&mut frame, |holder, key| {
            if !holder.is_object() {
                *holder = json!({});
            }
            &mut holder[*key]
        });
        if place.is_null() {
            *place = json!({});
        }
    }
    frame
}

/// Reading, changing and removing a member of the text does what it would do to the tree.
fn check_members(text: &str, tree: &Value) {
    let Some(members) = tree.as_object() else { return };
    let object = Object::parse(text).expect("an object is read as one");
    for (key, member) in members {
        assert_eq!(object.value(key), *member, "the member {key:?}");
        let mut changed = members.clone();
        changed.insert(key.clone(), json!(7));
        assert_eq!(value(&object.with(&[key], "7")).as_object(), Some(&changed), "with {key:?}");
        changed.shift_remove(key);
        assert_eq!(value(&object.without(&[key])).as_object(), Some(&changed), "without {key:?}");
        object.get(key).into_iter().for_each(|inner| check_members(inner, member));
    }
}

#[derive(Clone, Default)]
struct Received(Arc<Mutex<Vec<u8>>>);

impl Write for Received {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What each side gets when the pipes read at most `size` bytes at a time.
fn in_chunks(steps: &[Step<'_>], size: usize) -> [Vec<u8>; 2] {
    let (pipes, received) = (Pipes::new(new_state()), <[Received; 2]>::default());
    for side in SIDES {
        *pipes.peer(side).writer.lock() = Some(Box::new(received[side as usize].clone()));
    }
    let sender = |step: &Step<'_>| step.map(|(from, _)| from);
    for burst in steps.chunk_by(|one, next| one.is_some() && sender(one) == sender(next)) {
        let bytes: Vec<u8> = burst.iter().flatten().flat_map(|(_, line)| line.iter().copied()).collect();
        match sender(&burst[0]) {
            Some(from) => pipes.pump(from, BufReader::with_capacity(size.min(bytes.len()).max(1), &bytes[..])),
            None => pipes.change(answer_all),
        }
        SIDES.into_iter().for_each(|to| pipes.flush(to));
    }
    received.map(|side| side.0.lock().clone())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_seed_passes_and_reaches_the_checks() {
        let seeds = include_str!("../../../../../tests/fuzz/wrapper.txt").replace("\r\n", "\n");
        for seed in seeds.split_terminator("\n====\n") {
            assert!(super::check(seed.as_bytes()), "{seed}");
        }
    }
}
