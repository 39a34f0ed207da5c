//! A tool call, prompt or resource, from the client's request to its reply. It may outlive that request.

use std::time::{Duration, Instant};

use midcall_form::same_value;
use midcall_host::api::ItemKind;
use midcall_host::wrapped::{End, Report, Serial};
use serde_json::{Value, json};

use super::capability::Abilities;
use super::json::{self, Object, key_of};
use super::notes::Note;
use super::state::{Awaited, Fate, Side, State, error_reply, result_reply};
use super::waiting::Waiter;
use crate::frames::INTERNAL_ERROR;

/// How long a call that no request waits for is kept for the client to come back.
pub(super) const KEEP: Duration = Duration::from_secs(60 * 60);

/// A request of the client that starts a call, or takes one up.
pub(super) struct Incoming<'a> {
    pub(super) kind: ItemKind,
    pub(super) id: &'a str,
    pub(super) params: &'a Object<'a>,
    pub(super) meta: &'a Object<'a>,
    /// The capabilities of a 2026 request.
    pub(super) declared: Option<Object<'a>>,
    /// The frame with the elicitation capability.
    pub(super) request: &'a str,
}

impl Incoming<'_> {
    fn name(&self) -> String {
        let key = if self.kind == ItemKind::Resource { "uri" } else { "name" };
        self.params.string(key).unwrap_or_default().into_owned()
    }

    fn arguments(&self) -> &str {
        self.params.get("arguments").unwrap_or("{}")
    }

    fn is_retry(&self) -> bool {
        self.params.get("requestState").is_some() || self.params.get("inputResponses").is_some()
    }
}

#[derive(Default)]
pub(super) enum Stage {
    /// It has not been sent, because of its review.
    #[default]
    Held,
    /// The server works on the request with this id.
    Running(String),
    /// The person has the questions of this reply.
    Asking(String),
    /// The client was handed a round, and comes back with its `requestState`.
    WithClient(Value),
    Task(String),
    Over,
}

#[derive(Default)]
pub(super) struct Call {
    pub(super) kind: ItemKind,
    pub(super) name: String,
    /// The arguments as the client wrote them.
    pub(super) proposed: String,
    /// The arguments after a review that changed them.
    pub(super) edited: Option<String>,
    pub(super) note: Option<Note>,
    /// The latest request for the server.
    pub(super) request: String,
    pub(super) stage: Stage,
    pub(super) is_modern: bool,
    /// Only a tool's result can carry words for the model, and not when the client expects a task.
    pub(super) takes_words: bool,
    pub(super) abilities: Abilities,
    /// The progress token that the server knows.
    pub(super) token: Option<String>,
    pub(super) waiter: Option<Waiter>,
    /// A reply that came while no request waited.
    pub(super) kept_reply: Option<String>,
    /// Set while nothing of the client's waits for it.
    pub(super) expires: Option<Instant>,
    /// The client was told to repeat the call.
    pub(super) is_parked: bool,
    /// It has made another call since, so an identical one may be meant as new.
    pub(super) is_overtaken: bool,
    /// Unless it has done so by then, the person is told that it has moved on.
    pub(super) expected_back: Option<Instant>,
    pub(super) has_asked: bool,
    pub(super) rounds: usize,
    /// The pages that the person opened in this call. None of them opens again by itself.
    pub(super) opened: Vec<String>,
    /// The app knows of it.
    pub(super) is_reported: bool,
}

impl Call {
    pub(super) fn is_awaited_by(&self, key: &str) -> bool {
        self.waiter.as_ref().is_some_and(|waiter| key_of(&waiter.id) == key)
    }

    pub(super) fn id_at_server(&self) -> Option<&str> {
        match &self.stage {
            Stage::Running(id) => Some(id),
            _ => None,
        }
    }

    /// A reply with a result of Midcall's own. It gets its id when it is delivered.
    pub(super) fn own_reply(&self, mut result: Value) -> String {
        if self.is_modern {
            result["resultType"] = json!("complete");
        }
        result_reply("null", &result.to_string())
    }

    fn is_taken_up_by(&self, incoming: &Incoming<'_>) -> bool {
        let fits = match &self.stage {
            _ if self.is_parked => !incoming.is_retry(),
            Stage::WithClient(state) => incoming.is_retry() && *state == incoming.params.value("requestState"),
            _ => false,
        };
        let has_same_arguments = || {
            let proposed = json::value(&self.proposed);
            self.proposed == incoming.arguments()
                || !proposed.is_null() && same_value(&proposed, &json::value(incoming.arguments()))
        };
        fits && self.kind == incoming.kind && self.name == incoming.name() && has_same_arguments()
    }
}

impl State {
    pub(super) fn call(&mut self, frame: &Object<'_>, incoming: &Incoming<'_>) -> Fate {
        let waiter = Waiter::new(incoming.id, incoming.meta.get("progressToken"));
        let is_taken_up = |serial: &Serial| self.calls.get(serial).is_some_and(|call| call.is_taken_up_by(incoming));
        if let Some(index) = self.resumable.iter().position(is_taken_up) {
            let serial = self.resumable.remove(index);
            if incoming.is_retry() {
                return self.resume_round(serial, waiter, frame, incoming);
            }
            self.join(serial, waiter);
            return Fate::Taken;
        }

        for parked in &self.resumable {
            self.calls.entry(*parked).and_modify(|call| call.is_overtaken = true);
        }
        let declared_once = self.client.as_ref().map(|client| client.abilities).unwrap_or_default();
        let call = Call {
            kind: incoming.kind,
            name: incoming.name(),
            request: incoming.request.to_owned(),
            abilities: incoming.declared.as_ref().map_or(declared_once, Abilities::of),
            proposed: incoming.arguments().to_owned(),
            is_modern: incoming.declared.is_some(),
            takes_words: incoming.kind == ItemKind::Tool && incoming.params.get("task").is_none(),
            ..Call::default()
        };
        let serial = self.next_serial();
        self.calls.insert(serial, call);
        self.attach(serial, waiter);
        self.report_call_if_room(serial);
        if self.hold_for_review(serial) {
            return Fate::Taken;
        }
        self.running(serial, incoming.id);
        self.send_instead(Side::Server, frame, incoming.request)
    }

    /// For a request that goes on to the server, which then reports progress under its token.
    pub(super) fn attach(&mut self, serial: Serial, waiter: Waiter) {
        let Some(call) = self.calls.get_mut(&serial) else { return };
        if let Some(old) = std::mem::replace(&mut call.token, waiter.token.clone()) {
            self.progress_tokens.remove(&*key_of(&old));
        }
        if let Some(token) = &call.token {
            self.progress_tokens.insert(key_of(token).into_owned(), serial);
        }
        (call.waiter, call.expires) = (Some(waiter), None);
    }

    /// Notes that the call's request is on its way under this id.
    pub(super) fn running(&mut self, serial: Serial, id: &str) {
        let Some(call) = self.calls.get_mut(&serial) else { return };
        call.stage = Stage::Running(id.to_owned());
        self.expect(id, Awaited::Call(serial));
        self.copy_request(serial);
    }

    /// Sends the call's request, which the wrapper has held back or written itself, under `id`.
    pub(super) fn send_request(&mut self, serial: Serial, id: &str) {
        let Some(call) = self.calls.get_mut(&serial) else { return };
        call.request = json::set(&call.request, &["id"], id);
        let request = call.request.clone();
        self.running(serial, id);
        self.send(Side::Server, &request);
    }

    /// Ends the call with the server's reply.
    pub(super) fn conclude(&mut self, serial: Serial, frame: &Object<'_>, result: &Object<'_>) -> Fate {
        let Some(call) = self.calls.get(&serial) else { return Fate::Passes };
        let annotated = self.annotate(call, frame, result);
        self.end(serial, End::of_reply(frame.get("result"), frame.get("error")));
        match annotated {
            Some(reply) => self.deliver(serial, &reply),
            None => self.hand_over(serial, frame),
        }
    }

    /// Ends the call with Midcall's own words, and tells the server if it is working on it.
    pub(super) fn fail(&mut self, serial: Serial, end: End, message: &str) {
        let Some(call) = self.calls.get(&serial) else { return };
        if let Stage::Task(task) = &call.stage {
            self.give_up_task(&task.clone(), message);
            return self.forget(serial, end);
        }
        let reply = if call.takes_words {
            call.own_reply(crate::shape::failure(message))
        } else {
            error_reply("null", INTERNAL_ERROR, message)
        };
        self.cancel_at_server(serial, message);
        self.end(serial, end);
        self.deliver(serial, &reply);
    }

    pub(super) fn cancel_at_server(&mut self, serial: Serial, reason: &str) {
        let Some(id) = self.calls.get(&serial).and_then(Call::id_at_server).map(str::to_owned) else { return };
        let params = json!({ "requestId": json::value(&id), "reason": reason });
        let cancellation = crate::frames::notification("notifications/cancelled", params).to_string();
        self.copy_cancellation(serial, &id, &cancellation);
        self.send(Side::Server, &cancellation);
        self.expect(&id, Awaited::Cancelled(serial));
    }

    /// Ends a call that the client gets no reply to.
    pub(super) fn forget(&mut self, serial: Serial, end: End) {
        self.end(serial, end);
        self.remove(serial);
    }

    /// The call stays until its reply is delivered.
    pub(super) fn end(&mut self, serial: Serial, end: End) {
        let Some(call) = self.calls.get_mut(&serial) else { return };
        call.stage = Stage::Over;
        if std::mem::take(&mut call.is_reported) {
            self.outbox.push(Report::Ended { call: serial, end });
        }
        self.questions.retain(|_, question| !question.source.is_part_of(serial));
    }

    fn remove(&mut self, serial: Serial) {
        let token = self.calls.remove(&serial).and_then(|call| call.token);
        if let Some(token) = token
            && self.progress_tokens.get(&*key_of(&token)) == Some(&serial)
        {
            self.progress_tokens.remove(&*key_of(&token));
        }
        self.resumable.retain(|other| *other != serial);
    }

    /// Gives the client the server's reply, untouched if it has the id that the client waits for.
    pub(super) fn hand_over(&mut self, serial: Serial, frame: &Object<'_>) -> Fate {
        let id = key_of(frame.get("id").unwrap_or_default());
        if !self.calls.get(&serial).is_some_and(|call| call.is_awaited_by(&id)) {
            return self.deliver(serial, frame.text);
        }
        self.delivered(serial);
        Fate::Passes
    }

    /// Replies to the request that waits for the call, or keeps the reply for the one that joins it.
    pub(super) fn deliver(&mut self, serial: Serial, reply: &str) -> Fate {
        let Some(call) = self.calls.get_mut(&serial) else { return Fate::Taken };
        match &call.waiter {
            Some(waiter) => {
                let reply = json::set(reply, &["id"], &waiter.id);
                self.send(Side::Client, &reply);
                self.delivered(serial);
            }
            None => call.kept_reply = Some(reply.to_owned()),
        }
        Fate::Taken
    }

    fn delivered(&mut self, serial: Serial) {
        let Some(call) = self.calls.get_mut(&serial) else { return };
        call.waiter = None;
        if matches!(call.stage, Stage::Over) {
            return self.remove(serial);
        }
        call.expires = Some(Instant::now() + KEEP);
        if matches!(call.stage, Stage::WithClient(_)) {
            self.resumable.push(serial);
        }
    }
}
