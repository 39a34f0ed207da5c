//! The questions that Midcall has taken off the wire, and what becomes of each.

use std::collections::BTreeMap;

use midcall_host::wrapped::{Asked, End, Order, Origin, Report, Serial};

use super::calls::Stage;
use super::capability::Mode;
use super::json::{self, Object, key_of};
use super::state::{Awaited, Fate, Side, State, error_reply, request, result_reply};
use crate::frames::{INTERNAL_ERROR, INVALID_PARAMS};
use crate::patience::Delay;
use crate::shape::RELATED_TASK;

const REMEMBERED_COMPLETIONS: usize = 64;
/// The app refuses a server's questions long before this, unless it is absent or far behind.
const MOST_HELD: usize = 5000;
const TOO_MANY: &str = "Midcall refused this question, because too many are waiting.";
const REQUEST_CANCELLED: i32 = -32800;
const STOPPED: &str = "The user stopped the call in Midcall.";

pub(super) enum Source {
    /// A request of the server's own, and the calls that may have caused it.
    Pushed {
        frame: String,
        candidates: Vec<Serial>,
    },
    Round {
        call: Serial,
        key: String,
    },
    /// A link from error -32042.
    Visit {
        call: Serial,
    },
    Task {
        call: Serial,
        key: String,
    },
    Review {
        call: Serial,
    },
}

impl Source {
    pub(super) fn call(&self) -> Option<Serial> {
        match self {
            Self::Pushed { .. } => None,
            Self::Round { call, .. } | Self::Visit { call } | Self::Task { call, .. } | Self::Review { call } => {
                Some(*call)
            }
        }
    }

    fn request_id(&self) -> Option<&str> {
        let Self::Pushed { frame, .. } = self else { return None };
        Object::parse(frame)?.get("id")
    }

    pub(super) fn is_part_of(&self, call: Serial) -> bool {
        self.call() == Some(call)
    }
}

#[derive(PartialEq)]
pub(super) enum Progress {
    Open,
    /// The `ElicitResult`, which waits for the rest of its round.
    Answered(String),
    Sent,
    Received,
}

pub(super) struct Question {
    pub(super) source: Source,
    pub(super) mode: Mode,
    pub(super) url: Option<String>,
    link_id: Option<String>,
    pub(super) progress: Progress,
    /// The person has opened the link, and its dialog waits until they are done there.
    pub(super) is_on_page: bool,
    pub(super) repeats: Option<Serial>,
}

impl Question {
    pub(super) fn new(source: Source, params: &Object<'_>) -> Self {
        let mode = Mode::of(params);
        let of_link = |key: &str| if mode == Mode::Link { params.string(key).map(String::from) } else { None };
        let (url, link_id) = (of_link("url"), of_link("elicitationId"));
        Self { source, mode, url, link_id, progress: Progress::Open, is_on_page: false, repeats: None }
    }

    fn is_waiting(&self) -> bool {
        self.progress == Progress::Open || self.is_on_page
    }
}

impl State {
    /// Hands questions with their params to the app, which shows all of them or none.
    pub(super) fn ask(&mut self, origin: Origin, questions: Vec<(Question, &str)>) {
        let mut asked = Vec::new();
        for (question, params) in questions {
            let serial = self.next_serial();
            let (params, is_opened, repeats) = (params.to_owned(), question.is_on_page, question.repeats);
            asked.push(Asked { question: serial, params, is_opened, repeats });
            if let Some(call) = question.source.call().and_then(|call| self.calls.get_mut(&call)) {
                call.has_asked = true;
            }
            self.questions.insert(serial, question);
        }
        if !asked.is_empty() {
            self.report_all_calls();
            self.outbox.push(Report::Ask { origin, questions: asked });
        }
    }

    pub(super) fn ask_pushed(&mut self, frame: &Object<'_>, id: &str) -> Fate {
        if self.is_input_over {
            return Fate::Passes;
        }
        if self.questions.len() >= MOST_HELD || !self.outbox.has_room_for_question() {
            self.send(Side::Server, &error_reply(id, INVALID_PARAMS, TOO_MANY));
            return Fate::Taken;
        }
        let params = frame.object("params");
        // The app narrows these down, but it may take a while to start.
        let running = self.calls.iter().filter(|(_, call)| call.id_at_server().is_some());
        let source = Source::Pushed { frame: frame.text.to_owned(), candidates: running.map(|(it, _)| *it).collect() };
        let origin = Origin::Pushed { id: key_of(id).into_owned(), frame: frame.text.trim_end().to_owned() };
        self.ask(origin, vec![(Question::new(source, &params), frame.get("params").unwrap_or("null"))]);
        Fate::Taken
    }

    pub(super) fn calls_with_open_questions(&self) -> BTreeMap<Serial, Delay> {
        let mut calls = BTreeMap::new();
        for question in self.questions.values().filter(|question| question.is_waiting()) {
            match &question.source {
                Source::Pushed { candidates, .. } if candidates.len() > 1 => {
                    for call in candidates {
                        calls.entry(*call).or_insert(Delay::MayBeAsking);
                    }
                }
                Source::Pushed { candidates, .. } => {
                    calls.extend(candidates.first().map(|call| (*call, Delay::Asking)))
                }
                source => calls.extend(source.call().map(|call| (call, Delay::Asking))),
            }
        }
        calls
    }

    pub(super) fn needs_app(&self) -> bool {
        self.questions.values().any(|question| question.progress == Progress::Open)
    }

    pub(super) fn obey(&mut self, order: Order) {
        match order {
            Order::Welcome => {}
            Order::Attributed { question, calls } => self.attribute(question, calls),
            Order::Opened { question } => self.opened(question),
            Order::Answer { question, result } => self.answered(question, result),
            Order::Confirm { question } => {
                // A pipe keeps its order, so the reply to a ping shows that the server has read what came before.
                let id = self.own_id();
                self.expect(&id, Awaited::Receipt(question));
                self.send(Side::Server, &request(&id, "ping", "{}"));
            }
            Order::Reviewed { question, verdict } => self.reviewed(question, verdict),
            Order::Refused { question, reason } => self.fail_question(question, INVALID_PARAMS, &reason),
            Order::Withdrawn { question } => {
                // This is no answer. It frees a tool that did not notice its call being cancelled.
                self.fail_question(question, REQUEST_CANCELLED, "The call that asked has ended.");
            }
            Order::Stop { call } => self.fail(call, End::Stopped, STOPPED),
        }
    }

    fn attribute(&mut self, serial: Serial, calls: Vec<Serial>) {
        if let [only] = calls[..]
            && let Some(call) = self.calls.get_mut(&only)
        {
            call.has_asked = true;
        }
        if let Some(Question { source: Source::Pushed { candidates, .. }, .. }) = self.questions.get_mut(&serial) {
            *candidates = calls;
        }
    }

    fn opened(&mut self, serial: Serial) {
        let Some(question) = self.questions.get_mut(&serial) else { return };
        question.is_on_page = true;
        if let Some(call) = question.source.call().and_then(|call| self.calls.get_mut(&call)) {
            call.opened.extend(question.url.clone());
        }
        if !matches!(question.source, Source::Visit { .. }) {
            self.send_answer(serial, r#"{"action":"accept"}"#.to_owned());
        }
        self.close_completed_links();
    }

    fn answered(&mut self, serial: Serial, result: String) {
        let Some(question) = self.questions.get_mut(&serial) else { return };
        question.is_on_page = false;
        match question.progress {
            Progress::Open => self.send_answer(serial, result),
            // The server had its answer when the link was opened.
            Progress::Received => self.close(serial, None),
            Progress::Answered(_) | Progress::Sent => {}
        }
    }

    fn send_answer(&mut self, serial: Serial, result: String) {
        let Some(question) = self.questions.get_mut(&serial) else { return };
        match &question.source {
            Source::Pushed { frame, .. } => {
                let frame = Object::parse(frame).unwrap_or_default();
                let result = match frame.object("params").object("_meta").get(RELATED_TASK) {
                    Some(task) => json::set(&result, &["_meta", RELATED_TASK], task),
                    None => result,
                };
                let id = frame.get("id").unwrap_or("null");
                let (reply, id) = (result_reply(id, &result), key_of(id).into_owned());
                question.progress = Progress::Sent;
                self.send(Side::Server, &reply);
                self.outbox.push(Report::Answered { id, frame: reply });
            }
            &Source::Round { call, .. } => {
                question.progress = Progress::Answered(result);
                self.finish_round(call);
            }
            &Source::Visit { call } => self.visited(call, serial, &result),
            Source::Task { .. } => self.update_task(serial, &result),
            Source::Review { .. } => {}
        }
    }

    /// Takes a question off the person's screen.
    pub(super) fn close(&mut self, serial: Serial, reason: Option<&str>) {
        if self.questions.remove(&serial).is_some() {
            self.outbox.push(Report::Closed { question: serial, reason: reason.map(str::to_owned) });
        }
    }

    pub(super) fn server_cancelled(&mut self, frame: &Object<'_>) -> Fate {
        let params = frame.object("params");
        let Some(id) = params.get("requestId").map(key_of) else { return Fate::Passes };
        let is_cancelled = |question: &Question| question.source.request_id().is_some_and(|asked| key_of(asked) == id);
        // A server may use an id again as soon as it has its reply.
        let Some((&serial, _)) = self.questions.iter().rev().find(|(_, question)| is_cancelled(question)) else {
            return Fate::Passes;
        };
        self.questions.remove(&serial);
        let reason = params.string("reason").unwrap_or_default().into_owned();
        self.outbox.push(Report::Cancelled { question: serial, reason });
        Fate::Taken
    }

    pub(super) fn link_completed(&mut self, params: &Object<'_>) -> Fate {
        let Some(id) = params.string("elicitationId") else { return Fate::Passes };
        let is_ours = self.questions.values().any(|question| question.link_id.as_deref() == Some(&id));
        self.completed_links.push_back(id.into_owned());
        self.completed_links.drain(..self.completed_links.len().saturating_sub(REMEMBERED_COMPLETIONS));
        self.close_completed_links();
        if is_ours { Fate::Taken } else { Fate::Passes }
    }

    pub(super) fn close_completed_links(&mut self) {
        let is_completed = |question: &Question| {
            question.is_on_page && question.link_id.as_ref().is_some_and(|id| self.completed_links.contains(id))
        };
        let completed = self.questions.iter().filter(|(_, question)| is_completed(question));
        for serial in completed.map(|(serial, _)| *serial).collect::<Vec<_>>() {
            let Some(question) = self.questions.get(&serial) else { continue };
            self.completed_links.retain(|id| Some(id) != question.link_id.as_ref());
            match question.source {
                Source::Visit { call } => self.visited(call, serial, r#"{"action":"accept"}"#),
                Source::Pushed { .. } => self.close(serial, None),
                _ => {}
            }
        }
    }

    /// The app could not be started. Each question goes to the client if that can show it.
    pub(super) fn hand_questions_back(&mut self, cause: &str) {
        self.forget_app();
        let cannot_ask = format!("The user could not be asked. {cause}");
        for serial in self.questions.keys().copied().collect::<Vec<_>>() {
            let Some(question) = self.questions.get(&serial).filter(|it| it.progress == Progress::Open) else {
                continue;
            };
            let client_takes_all = |serial: Serial| {
                self.calls.get(&serial).is_some_and(|call| {
                    self.questions_where(serial, |other| !call.abilities.takes(other.mode)).is_empty()
                })
            };
            match (&question.source, question.source.call()) {
                (Source::Pushed { frame, .. }, _)
                    if self.client.as_ref().is_some_and(|client| client.abilities.takes(question.mode)) =>
                {
                    self.send(Side::Client, &frame.clone());
                    self.questions.remove(&serial);
                }
                (&Source::Review { call }, _) => self.block(call, cause),
                (_, Some(call)) if client_takes_all(call) => self.hand_call_back(call),
                _ => self.fail_question(serial, INTERNAL_ERROR, &cannot_ask),
            }
        }
    }

    fn hand_call_back(&mut self, serial: Serial) {
        self.questions.retain(|_, question| !question.source.is_part_of(serial));
        let Some(call) = self.calls.get_mut(&serial) else { return };
        call.has_asked = false;
        match &call.stage {
            Stage::Asking(reply) => {
                let reply = reply.clone();
                let frame = Object::parse(&reply).unwrap_or_default();
                let fate = match frame.get("result") {
                    Some(_) => self.leave_round(serial, &frame),
                    None => self.conclude(serial, &frame, &Object::default()),
                };
                if fate == Fate::Passes {
                    self.send(Side::Client, &reply);
                }
            }
            Stage::Task(task) => self.tasks.entry(task.clone()).or_default().is_left_to_client = true,
            _ => {}
        }
    }

    /// Every question that still needs the person ends with this cause.
    pub(super) fn fail_questions(&mut self, cause: &str) {
        for serial in self.questions.keys().copied().collect::<Vec<_>>() {
            let Some(question) = self.questions.get_mut(&serial) else { continue };
            question.is_on_page = false;
            if question.progress == Progress::Open {
                self.outbox.push(Report::Closed { question: serial, reason: Some(cause.to_owned()) });
                self.fail_question(serial, INTERNAL_ERROR, cause);
            }
        }
    }

    fn fail_question(&mut self, serial: Serial, code: i32, cause: &str) {
        let Some(question) = self.questions.remove(&serial) else { return };
        match question.source {
            Source::Pushed { .. } if question.progress == Progress::Open => {
                let id = question.source.request_id().unwrap_or("null");
                let reply = error_reply(id, code, cause);
                self.send(Side::Server, &reply);
                self.outbox.push(Report::Answered { id: key_of(id).into_owned(), frame: reply });
            }
            Source::Pushed { .. } => {}
            Source::Review { call } => self.block(call, cause),
            Source::Round { call, .. } | Source::Visit { call } | Source::Task { call, .. } => {
                self.fail(call, End::Failed(cause.to_owned()), cause);
            }
        }
    }
}
