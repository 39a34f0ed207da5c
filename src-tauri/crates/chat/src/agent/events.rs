//! Turns one run's events into entries. An event that is unknown, or lacks what it should have, is ignored.

use std::collections::{HashMap, HashSet};

use midcall_host::text::shorten;
use serde_json::{Map, Value, json};

use super::interrupt;
use super::state::State;
use crate::entry::{Call, Entry, Stage, text_result};
use crate::failure::{Failure, Outcome};
use crate::json::{Json, items, new_id, text_of};
use crate::thread::Interrupt;
use crate::toolbox::{Toolbox, secret_names};
use crate::turn::Turn;

/// Microsoft's framework adds a call of this name to each approval, for clients that know no interrupts.
const MADE_UP_CALL: &str = "confirm_changes";
const MOST_ENTRIES: usize = 1000;
const LONGEST_STEP_NAME: usize = 80;

pub(super) enum Step {
    Going,
    /// With the positions of the calls that are Midcall's to run.
    Finished(Vec<usize>),
}

pub(super) struct Reader<'a> {
    turn: &'a Turn,
    toolbox: &'a Toolbox,
    /// Where this run's entries begin.
    start: usize,
    /// The position of each of this turn's messages and calls, by id.
    replies: HashMap<String, usize>,
    calls: HashMap<String, usize>,
    thoughts: HashMap<String, usize>,
    /// The arguments that are still coming, by position.
    arguments: HashMap<usize, String>,
    /// A chunk may leave out the id, and then continues the one before.
    last_ids: HashMap<&'static str, String>,
    /// Messages that are not the assistant's, and made-up calls.
    ignored: HashSet<String>,
    state: State,
    langgraph_interrupts: Vec<Value>,
}

/// Whether the agent has got further than reading the request, so that it has any answer in that.
pub(super) fn shows_progress(event: &Value) -> bool {
    let kind = event["type"].as_str().unwrap_or_default();
    kind == "RUN_FINISHED" || ["TEXT_", "TOOL_", "REASONING_"].iter().any(|start| kind.starts_with(start))
}

impl<'a> Reader<'a> {
    pub(super) fn new(turn: &'a Turn, toolbox: &'a Toolbox, state: Value) -> Self {
        let (mut replies, mut calls) = (HashMap::new(), HashMap::new());
        let start = turn.conversation.read(|entries| {
            let this_turn = entries.iter().rposition(Entry::is_user).unwrap_or_default();
            // A simple agent uses the same ids in every turn.
            for (position, entry) in entries.iter().enumerate().skip(this_turn) {
                match entry {
                    Entry::Reply(reply) => drop(replies.insert(reply.id.clone(), position)),
                    Entry::Call(call) => drop(calls.insert(call.id.clone(), position)),
                    _ => {}
                }
            }
            entries.len()
        });
        let state = State::new(state);
        let (thoughts, arguments, last_ids, ignored, langgraph_interrupts) = Default::default();
        Self {
            turn,
            toolbox,
            start,
            replies,
            calls,
            thoughts,
            arguments,
            last_ids,
            ignored,
            state,
            langgraph_interrupts,
        }
    }

    pub(super) fn take(&mut self, mut event: Value) -> Outcome<Step> {
        let conversation = &self.turn.conversation;
        if conversation.read(<[Entry]>::len) > self.start + MOST_ENTRIES {
            return Err(Failure::TooManyEntries(MOST_ENTRIES));
        }
        let delta = event["delta"].as_str().unwrap_or_default().to_owned();
        match event["type"].as_str().unwrap_or_default() {
            "TEXT_MESSAGE_START" | "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK" => {
                let id = self.id_in(&event, "messageId");
                if event["role"].as_str().is_some_and(|role| role != "assistant") {
                    self.ignored.insert(id.clone());
                }
                if !delta.is_empty() && !self.ignored.contains(&id) {
                    conversation.append_text(self.new_reply(&id), delta);
                }
            }
            "REASONING_MESSAGE_CONTENT" | "REASONING_MESSAGE_CHUNK" if !delta.is_empty() => {
                let id = event["messageId"].as_str().unwrap_or_default().to_owned();
                let position = *self.thoughts.entry(id).or_insert_with(|| conversation.push(Entry::reply(new_id())));
                conversation.append_reasoning(position, delta);
            }
            "TOOL_CALL_START" | "TOOL_CALL_ARGS" | "TOOL_CALL_CHUNK" => {
                let id = self.id_in(&event, "toolCallId");
                if let Some(name) = event["toolCallName"].as_str() {
                    self.begin_call(&id, name, event["parentMessageId"].as_str());
                }
                self.calls.get(&id).and_then(|at| self.arguments.get_mut(at)).into_iter().for_each(|it| *it += &delta);
            }
            "TOOL_CALL_END" => {
                let id = self.id_in(&event, "toolCallId");
                self.calls.get(&id).copied().into_iter().for_each(|position| self.end_call(position));
            }
            "TOOL_CALL_RESULT" => self.result(&event["toolCallId"], &event["messageId"], &event),
            "MESSAGES_SNAPSHOT" => self.snapshot(items(&event["messages"])),
            "STATE_SNAPSHOT" if !event["snapshot"].is_null() => self.state.replace(event["snapshot"].take()),
            "STATE_DELTA" => self.state.patch(&event["delta"]),
            "STEP_STARTED" => {
                self.turn.set_status(
                    event["stepName"].as_str().map(|name| format!("Step: {}", shorten(name, LONGEST_STEP_NAME))),
                );
            }
            "CUSTOM" if event["name"] == "on_interrupt" => self.langgraph_interrupts.push(event),
            "RUN_ERROR" => return Err(Failure::in_reply(&json!({ "message": event["message"] }).to_string())),
            "RUN_FINISHED" => return self.finish(&event).map(Step::Finished),
            _ => {}
        }
        Ok(Step::Going)
    }

    fn id_in(&mut self, event: &Value, key: &'static str) -> String {
        let last = self.last_ids.entry(key).or_insert_with(new_id);
        if let Some(id) = event[key].as_str() {
            id.clone_into(last);
        }
        last.clone()
    }

    /// The position of this run's message of that id.
    fn new_reply(&mut self, id: &str) -> usize {
        if let Some(&position) = self.replies.get(id).filter(|position| **position >= self.start) {
            return position;
        }
        let position = self.turn.conversation.push(Entry::reply(id.to_owned()));
        self.replies.insert(id.to_owned(), position);
        position
    }

    fn begin_call(&mut self, id: &str, name: &str, parent: Option<&str>) {
        let has_ended = |position: &usize| self.turn.conversation.call(*position).is_none_or(|call| call.has_ended());
        // A call that was waiting for its approval may be announced again.
        if name == MADE_UP_CALL || self.calls.get(id).is_some_and(|at| *at >= self.start || !has_ended(at)) {
            return;
        }
        parent.into_iter().for_each(|parent| _ = self.new_reply(parent));
        let mut call = Call::new(id.to_owned(), name.to_owned(), json!({}));
        self.toolbox.identify(&mut call);
        // The agent runs its own tools at once, unless it asks first.
        if call.tool.is_none() {
            call.stage = Stage::Running { call: None };
        }
        let position = self.turn.conversation.push(Entry::Call(Box::new(call)));
        self.calls.insert(id.to_owned(), position);
        self.arguments.insert(position, String::new());
    }

    fn end_call(&mut self, position: usize) {
        let Some(text) = self.arguments.remove(&position).filter(|text| !text.trim().is_empty()) else { return };
        self.turn.conversation.update_call(position, |call| {
            call.arguments = Json::from(text);
            call.secret_names = secret_names(&Value::Null, &call.arguments.0);
            self.toolbox.identify(call);
        });
    }

    /// `message` has the keys `content`, and perhaps `error`.
    fn result(&mut self, call_id: &Value, message_id: &Value, message: &Value) {
        let Some(&position) = call_id.as_str().and_then(|id| self.calls.get(id)) else { return };
        self.end_call(position);
        self.turn.conversation.update_call(position, |call| {
            call.result_id = message_id.as_str().map(str::to_owned).or(call.result_id.take());
            if !call.has_ended() {
                call.stage = match message["error"].as_str() {
                    Some(error) => Stage::Failed(error.to_owned()),
                    None => Stage::Done(Json(text_result(&content_text(&message["content"])))),
                };
            }
        });
    }

    /// Some agents say what they did only here. What comes before the person's last message is known already.
    fn snapshot(&mut self, messages: &[Value]) {
        let this_turn = messages.iter().rposition(|message| message["role"] == "user").map_or(0, |at| at + 1);
        let listed: HashSet<&str> = messages.iter().filter_map(|message| message["id"].as_str()).collect();
        let earlier: HashSet<String> = self.turn.conversation.read(|entries| {
            let before = &entries[..entries.iter().rposition(Entry::is_user).unwrap_or_default()];
            before
                .iter()
                .filter_map(|entry| if let Entry::Reply(it) = entry { Some(it.id.clone()) } else { None })
                .collect()
        });
        // One that lacks the person's last message holds only what was said before it.
        let is_behind = messages.iter().filter(|message| message["role"] == "user").count() < self.user_messages();
        for message in messages[this_turn..].iter().take(MOST_ENTRIES) {
            match (message["role"].as_str(), message["id"].as_str()) {
                (Some("tool"), _) => self.result(&message["toolCallId"], &message["id"], message),
                (Some("assistant"), Some(id)) if !(is_behind && earlier.contains(id)) => {
                    self.assistant(id, message, &listed)
                }
                _ => {}
            }
        }
    }

    fn user_messages(&self) -> usize {
        self.turn.conversation.read(|entries| entries.iter().filter(|entry| entry.is_user()).count())
    }

    fn assistant(&mut self, id: &str, message: &Value, listed: &HashSet<&str>) {
        let (conversation, text) = (&self.turn.conversation, content_text(&message["content"]));
        if !text.is_empty() {
            let says_it =
                |at: &usize| conversation.read(|all| matches!(&all[*at], Entry::Reply(it) if it.text == text));
            // A message may have streamed under another id.
            let streamed = self.replies.iter().find(|(other, at)| !listed.contains(other.as_str()) && says_it(at));
            let position = match (self.replies.get(id).copied(), streamed.map(|(other, _)| other.clone())) {
                (Some(position), _) => position,
                (None, Some(other)) => self.replies.remove(&other).unwrap_or_default(),
                (None, None) => self.new_reply(id),
            };
            self.replies.insert(id.to_owned(), position);
            conversation.update(position, |entry| {
                if let Entry::Reply(reply) = entry {
                    (reply.id, reply.text) = (id.to_owned(), text);
                }
            });
        }
        for call in items(&message["toolCalls"]) {
            let (Some(call_id), Some(name)) = (call["id"].as_str(), call["function"]["name"].as_str()) else {
                continue;
            };
            if !self.calls.contains_key(call_id) {
                self.begin_call(call_id, name, Some(id));
                let arguments = self.calls.get(call_id).and_then(|position| self.arguments.get_mut(position));
                arguments.into_iter().for_each(|text| *text = text_of(&call["function"]["arguments"]));
            }
        }
    }

    fn finish(&mut self, event: &Value) -> Outcome<Vec<usize>> {
        let (conversation, outcome) = (&self.turn.conversation, &event["outcome"]);
        self.turn.set_status(None);
        self.arguments.keys().copied().collect::<Vec<_>>().into_iter().for_each(|position| self.end_call(position));
        if outcome["type"] == "cancelled" {
            conversation.push(Entry::Note { text: "The agent cancelled its run.".to_owned(), is_failure: false });
            return Ok(Vec::new());
        }
        let mut interrupts = interrupt::of_run(items(&outcome["interrupts"]), &self.langgraph_interrupts);
        let says_nothing = conversation.read(|entries| entries[self.start..].iter().all(is_silent));
        let state = std::mem::replace(&mut self.state, State::new(Value::Null));
        let (mut latest, changes) = (state.latest.clone(), state.into_changes());
        if interrupts.is_empty() {
            interrupts = interrupt::in_state(&changes);
        }
        if says_nothing && interrupts.iter().all(|it| it.state_key.is_some()) {
            latest = self.speak_through_state(changes, &interrupts, &event["result"]).unwrap_or(latest);
        }

        let is_ours = |call: &Call| {
            let is_asked_about = |it: &Interrupt| it.body.0["toolCallId"] == *call.id;
            call.tool.is_some() && !call.has_ended() && !interrupts.iter().any(is_asked_about)
        };
        let mut ours: Vec<usize> = self.calls.values().copied().collect();
        ours.retain(|position| conversation.call(*position).is_some_and(|call| is_ours(&call)));
        ours.sort_unstable();
        conversation.with_thread(|thread| (thread.state.0, thread.interrupts) = (latest, interrupts));
        Ok(ours)
    }

    /// Shows the state of a run that said nothing else, and gives the whole state with that run's changes.
    fn speak_through_state(&self, changes: Map<String, Value>, asked: &[Interrupt], result: &Value) -> Option<Value> {
        let conversation = &self.turn.conversation;
        let mut shown = changes.clone();
        // LangGraph's `messages` are the conversation itself.
        shown.retain(|key, value| {
            !value.is_null()
                && key != "messages"
                && key != "tools"
                && !asked.iter().any(|it| it.state_key.as_ref() == Some(key))
        });
        let response =
            if shown.get("response").is_some_and(Value::is_string) { shown.shift_remove("response") } else { None };
        if let Some(text) = response.as_ref().or(Some(result)).filter(|it| !it.is_null()).map(text_of) {
            conversation.append_text(conversation.push(Entry::reply(new_id())), text);
        }
        if !shown.is_empty() {
            conversation.push(Entry::State(Json(shown.into())));
        }
        let mut whole = conversation.with_thread(|thread| thread.state.0.as_object().cloned())?;
        whole.extend(changes);
        Some(whole.into())
    }
}

fn is_silent(entry: &Entry) -> bool {
    matches!(entry, Entry::Reply(reply) if reply.text.is_empty())
}

/// Text, or a list of parts that each have some.
fn content_text(content: &Value) -> String {
    match content {
        Value::Null => String::new(),
        Value::Array(parts) if parts.iter().all(|part| part["type"].is_string()) => {
            parts.iter().filter_map(|part| part["text"].as_str()).collect()
        }
        other => text_of(other),
    }
}
