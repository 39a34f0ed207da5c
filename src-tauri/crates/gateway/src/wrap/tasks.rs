//! A call that the server turned into a task. The client follows it, and the wrapper takes the questions out.

use std::collections::HashSet;
use std::time::Instant;

use midcall_host::api::ItemKind;
use midcall_host::wrapped::{End, Origin, Report, Serial, copy_of};
use serde_json::json;

use super::calls::{Call, KEEP, Stage};
use super::capability::{Abilities, CAPABILITIES_2026};
use super::json::{self, Object, key_of, quote};
use super::notes::{Note, protocol_meta};
use super::questions::{Progress, Source};
use super::rounds::{other_requests, questions_in};
use super::state::{Awaited, Fate, Side, State, request};
use crate::frames::{INTERNAL_ERROR, error};
use crate::patience::WAITING;

#[derive(Default)]
pub(super) struct Task {
    /// `None` once it has ended. The client may still ask for its result.
    pub(super) call: Option<Serial>,
    pub(super) is_left_to_client: bool,
    /// The keys of the questions that were asked. The server repeats each until it has the answer.
    asked: HashSet<String>,
    note: Option<Note>,
    /// Why the wrapper cancelled it.
    failure: Option<String>,
}

impl State {
    pub(super) fn task_created(&mut self, serial: Serial, id: &str, frame: &Object<'_>) -> Fate {
        let note = self.calls.get_mut(&serial).and_then(|call| call.note.take());
        self.tasks.insert(id.to_owned(), Task { call: Some(serial), note, ..Task::default() });
        self.set_stage(serial, Stage::Task(id.to_owned()));
        self.report_about(serial, || Report::BecameTask { call: serial, task: id.to_owned() });
        self.hand_over(serial, frame)
    }

    pub(super) fn task_result_came(&mut self, frame: &Object<'_>, id: &str) -> Fate {
        let annotated = self.tasks.get(id).and_then(|task| Some(task.note.as_ref()?.added_to_reply(frame)));
        self.end_task(id, End::of_reply(frame.get("result"), frame.get("error")));
        self.send_instead(Side::Client, frame, annotated.as_deref().unwrap_or(frame.text))
    }

    pub(super) fn task_cancelled(&mut self, id: &str) -> Fate {
        self.end_task(id, End::Failed(format!("{} cancelled the call.", self.client_name())));
        Fate::Passes
    }

    /// `frame` holds a task's status under `key`. It is the reply to `poll`, or else a notification.
    pub(super) fn task_reported(&mut self, frame: &Object<'_>, key: &str, poll: Option<&str>) -> Fate {
        let status = frame.object(key);
        let Some(id) = status.string("taskId") else { return Fate::Passes };
        let is_followed = self.tasks.get(&*id).is_some_and(|task| task.call.is_some() || task.failure.is_some());
        if let Some(poll) = poll
            && !is_followed
            && !questions_in(&status).is_empty()
        {
            self.adopt_task(&id, poll);
        }
        let Some(task) = self.tasks.get(&*id) else { return Fate::Passes };
        if let Some(call) = task.call.and_then(|call| self.calls.get_mut(&call)) {
            call.expires = Some(Instant::now() + KEEP);
        }
        let shown = match (status.string("status").as_deref(), &task.failure, status.get("result")) {
            (Some("completed"), _, Some(result)) => {
                let annotated = task.note.as_ref().map(|note| status.with(&["result"], &note.added_to(result)));
                self.end_task(&id, End::of_reply(Some(result), None));
                annotated
            }
            // In 2025 the result has a request of its own.
            (Some("completed"), ..) => None,
            (_, Some(cause), _) => Some(failed(&status, cause)),
            (Some(ending @ ("failed" | "cancelled")), ..) => {
                self.end_task(&id, End::Failed(format!("The server's task ended as {ending}.")));
                None
            }
            _ if task.is_left_to_client || self.is_input_over => None,
            _ => self.ask_in_task(&id, &status),
        };
        match shown {
            Some(shown) => self.send_instead(Side::Client, frame, &frame.with(&[key], &shown)),
            None => Fate::Passes,
        }
    }

    /// A task can outlive the process that made it.
    fn adopt_task(&mut self, id: &str, poll: &str) {
        let declared =
            Object::parse(poll).unwrap_or_default().object("params").object("_meta").object(CAPABILITIES_2026);
        let call = Call {
            kind: ItemKind::Tool,
            name: format!("Task {id}"),
            proposed: "{}".to_owned(),
            request: poll.to_owned(),
            stage: Stage::Task(id.to_owned()),
            is_modern: true,
            abilities: Abilities::of(&declared),
            ..Call::default()
        };
        let serial = self.next_serial();
        self.calls.insert(serial, call);
        self.tasks.entry(id.to_owned()).or_default().call = Some(serial);
    }

    /// Brings the open questions in line with `status`, and gives that without them.
    fn ask_in_task(&mut self, id: &str, status: &Object<'_>) -> Option<String> {
        let task = self.tasks.get_mut(id)?;
        let (call, requests) = (task.call?, questions_in(status));
        let new: Vec<_> = requests.iter().filter(|(key, _)| task.asked.insert(key.clone())).cloned().collect();
        let is_listed = |source: &Source| matches!(source, Source::Task { key, .. } if requests.iter().any(|(listed, _)| listed == key));
        for question in self.questions_where(call, |it| it.progress == Progress::Open && !is_listed(&it.source)) {
            self.close(question, None);
        }
        let new =
            new.into_iter().map(|(key, params)| (self.question_of(call, Source::Task { call, key }, params), params));
        self.ask(Origin::Task(call), new.collect());
        if requests.is_empty() {
            return None;
        }
        if let Some(others) = other_requests(status) {
            return Some(status.with(&["inputRequests"], &others));
        }
        let working = json::set(&status.without(&["inputRequests"]), &["status"], r#""working""#);
        Some(json::set(&working, &["statusMessage"], &quote(WAITING)))
    }

    pub(super) fn update_task(&mut self, serial: Serial, result: &str) {
        let id = self.own_id();
        let Some(question) = self.questions.get_mut(&serial) else { return };
        let Source::Task { call: call_serial, key } = &question.source else { return };
        let Some(call @ Call { stage: Stage::Task(task), .. }) = self.calls.get(call_serial) else { return };
        let params = json::set(&task_params(task, call), &["inputResponses", key], result);
        let (update, call) = (request(&id, "tasks/update", &params), *call_serial);
        question.progress = Progress::Sent;
        self.expect(&id, Awaited::TaskUpdate(serial));
        self.send(Side::Server, &update);
        self.report_about(call, || Report::Request { call, id: key_of(&id).into(), frame: copy_of(&update) });
    }

    pub(super) fn task_updated(&mut self, serial: Serial, frame: &Object<'_>) {
        let Some(question) = self.questions.get_mut(&serial) else { return };
        if frame.get("error").is_none() {
            return self.received(serial);
        }
        question.progress = Progress::Open;
        let reason =
            format!("The server refused the answer: {}", frame.object("error").string("message").unwrap_or_default());
        self.outbox.push(Report::NotSent { question: serial, reason });
    }

    /// The client hears `cause` the next time that it asks about the task.
    pub(super) fn give_up_task(&mut self, id: &str, cause: &str) {
        let own_id = self.own_id();
        let task = self.tasks.entry(id.to_owned()).or_default();
        task.failure = Some(cause.to_owned());
        if let Some(call) = task.call.take().and_then(|call| self.calls.get(&call)) {
            self.send(Side::Server, &request(&own_id, "tasks/cancel", &task_params(id, call)));
        }
    }

    fn end_task(&mut self, id: &str, end: End) {
        let Some(task) = self.tasks.get_mut(id) else { return };
        let call = task.call.take();
        if task.note.is_none() && task.failure.is_none() {
            self.tasks.remove(id);
        }
        let Some(serial) = call else { return };
        if self.calls.get(&serial).is_some_and(|call| call.is_parked) {
            self.end(serial, end);
        } else {
            self.forget(serial, end);
        }
    }
}

fn task_params(task: &str, call: &Call) -> String {
    json::set(&protocol_meta(&call.request), &["taskId"], &quote(task))
}

fn failed(status: &Object<'_>, cause: &str) -> String {
    let mut failed = json::value(&status.without(&["inputRequests"]));
    (failed["status"], failed["statusMessage"]) = (json!("failed"), json!(cause));
    failed["error"] = error(INTERNAL_ERROR, cause);
    failed.to_string()
}
