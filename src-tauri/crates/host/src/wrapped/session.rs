//! One wrapper's connection: a run for each of its calls, with the frames for Activity.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::{Map, Value};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::asking::Open;
use super::messages::LEFT_OUT;
use super::seen::Presence;
use super::{End, Introduction, Order, Report, Serial, Wrappers, value_of};
use crate::activity::{self, Recorder, SecretFields, WrappedCommand};
use crate::ai_app::everyday_name;
use crate::api::{ItemKind, Target};
use crate::bulk;
use crate::config::Identity;
use crate::questions::Candidates;
use crate::runs::{Caller, Opening, Run, RunEnd};
use crate::secrets::HIDDEN;
use crate::servers::Item;

pub(super) struct Call {
    pub(super) run: Arc<Run>,
    /// The server has it, so it may be the one that asks.
    pub(super) is_at_server: bool,
}

/// Dropping it ends its runs and withdraws their questions.
pub struct Session {
    pub(super) wrappers: Wrappers,
    pub(super) server: Introduction,
    pub(super) identity: Identity,
    pub(super) recorder: Arc<Recorder>,
    pub(super) calls: BTreeMap<Serial, Call>,
    /// Calls that ended with no reply. Their tools may still ask.
    pub(super) stopped: BTreeMap<Serial, Arc<Run>>,
    pub(super) open: BTreeMap<Serial, Open>,
    pub(super) candidates: Candidates,
    orders: UnboundedSender<Order>,
    app: String,
    tools: HashMap<String, Arc<Item>>,
    presence: Presence,
}

impl Session {
    pub(super) fn new(
        wrappers: Wrappers,
        server: Introduction,
        identity: Identity,
        orders: UnboundedSender<Order>,
    ) -> Self {
        Self {
            recorder: Recorder::new(wrappers.activity.clone()),
            presence: Presence::new(&wrappers, &server),
            wrappers,
            server,
            identity,
            calls: BTreeMap::new(),
            stopped: BTreeMap::new(),
            open: BTreeMap::new(),
            candidates: Candidates::default(),
            orders,
            app: everyday_name(&Value::Null),
            tools: HashMap::new(),
        }
    }

    pub async fn take(&mut self, report: Report) {
        match report {
            Report::Hello(_) => {}
            Report::Client { info } => {
                self.app = everyday_name(&value_of(&info));
                self.presence.is_used_by(&self.app, self.server.project.as_deref());
            }
            Report::Project(project) => {
                self.server.project = project;
                self.presence.is_used_by(&self.app, self.server.project.as_deref());
            }
            Report::Tools(tools) => {
                let tools: Vec<_> =
                    tools.iter().filter_map(|tool| Item::new(ItemKind::Tool, value_of(tool))).map(Arc::new).collect();
                self.presence.lists(&tools);
                self.tools.extend(tools.into_iter().map(|tool| (tool.view.name.clone(), tool)));
            }
            Report::Secrets(values) => values.iter().for_each(|value| self.wrappers.mask.add(value)),

            Report::Began { call, kind, name, arguments } => {
                let run = self.open_run(kind, name, &parse_arguments(&arguments));
                self.calls.insert(call, Call { run, is_at_server: false });
            }
            Report::MovedOn { call } => self.change_caller(call, Caller::move_on),
            Report::CameBack { call } => self.change_caller(call, Caller::come_back),
            Report::BecameTask { call, task } => {
                if let Some(call) = self.calls.get_mut(&call) {
                    call.is_at_server = true;
                    let _ = call.run.task.set(task);
                }
            }
            Report::Ended { call, end } => self.end_call(call, end),
            Report::LateReply { call } => drop(self.stopped.remove(&call)),
            Report::Exited { reason } => self.end_all(&reason),

            Report::LeftOut { calls } => {
                log::warn!("Activity lacks {calls} calls or messages of {}, which came too fast.", self.server.name)
            }
            Report::Request { call, id, frame } => {
                if let Some(call) = self.calls.get_mut(&call) {
                    call.is_at_server = true;
                    self.recorder.request_sent(id, Some(&call.run.log), &value_of(&frame));
                }
            }
            Report::Reply { id, frame } => self.recorder.reply_received(id, &frame),
            Report::Notice { call, frame } => {
                let logs = self.calls.get(&call).map(|call| call.run.log.clone());
                self.recorder.notice_received(Some(logs.into_iter().collect()), &frame);
            }
            Report::Cancellation { id, frame } => self.recorder.notice_sent(Some(id), &value_of(&frame)),
            Report::Answered { id, frame } => self.recorder.reply_sent(id, &value_of(&frame)),

            Report::Ask { origin, questions } => {
                self.wrappers.follow_memory_switches().await;
                self.ask(origin, &questions);
            }
            Report::Review { question, call, schema, arguments, marked } => {
                self.review(question, call, &value_of(&schema), &arguments, marked);
            }
            Report::Received { question } => self.received(question),
            Report::NotSent { question, reason } => self.bring_back(question, reason),
            Report::Cancelled { question, reason } => self.cancelled(question, &reason),
            Report::Closed { question, reason } => self.close(question, reason),
        }
    }

    pub(super) fn order(&self, order: Order) {
        let _ = self.orders.send(order);
    }

    pub(super) fn open_run(&self, kind: ItemKind, name: String, arguments: &Map<String, Value>) -> Arc<Run> {
        let tool = if kind == ItemKind::Tool { self.tools.get(&name) } else { None };
        let folder = self.server.project.clone();
        // The wrapper keeps its client informed by itself.
        let caller = Caller::new(&self.app, folder.as_deref(), unbounded_channel().0);
        let target = Target { server: self.server.name.clone(), kind, name };
        let run = self.wrappers.runs.open(Opening {
            caller: Some(Arc::new(caller)),
            identity: Some(self.server.identity.clone()),
            folder,
            ..Opening::new(target, arguments.clone())
        });
        if let Some(tool) = tool {
            run.know_title(&tool.view.title);
        }
        run.log.is_wrapped(WrappedCommand { line: self.server.address.clone(), folder: self.server.folder.clone() });
        self.know_arguments(&run, arguments);
        run
    }

    pub(super) fn know_arguments(&self, run: &Run, arguments: &Map<String, Value>) {
        if let Some(tool) = self.tools.get(&run.name)
            && !arguments.is_empty()
        {
            run.log.secrets(SecretFields::of(tool.form()), arguments);
        }
        run.know_arguments(arguments);
        run.lack_arguments(|name, value| name == LEFT_OUT || value.to_string().contains(HIDDEN));
    }

    fn change_caller(&self, call: Serial, change: fn(&Caller) -> bool) {
        if self.calls.get(&call).and_then(|call| call.run.caller.as_deref()).is_some_and(change) {
            self.wrappers.questions.refresh_clients();
        }
    }

    fn end_call(&mut self, serial: Serial, end: End) {
        let Some(Call { run, is_at_server }) = self.calls.remove(&serial) else { return };
        self.end_run(&run, end);
        if is_at_server && run.may_still_ask() {
            self.stopped.retain(|_, run| run.may_still_ask());
            self.stopped.insert(serial, run);
        }
        crate::heap::trim_soon();
    }

    pub(super) fn end_run(&self, run: &Run, end: End) {
        let questions = &self.wrappers.questions;
        match end {
            End::Result(result) => {
                questions.end_run(run, RunEnd::Done);
                run.log.ended(activity::Ended::Result(&bulk::read_result(&result).unwrap_or_default()));
            }
            End::Error(error) => {
                let error = value_of(&error);
                let plain_cause = &format!("The server replied with error {}.", error["code"]);
                let cause = &self
                    .wrappers
                    .mask
                    .apply(&format!("{plain_cause} {}", error["message"].as_str().unwrap_or_default()));
                questions.end_run(run, RunEnd::Rejected(cause.clone()));
                run.log.ended(activity::Ended::Failed { cause, plain_cause });
            }
            End::Failed(cause) => {
                questions.end_run(run, RunEnd::Failed(cause.clone()));
                // What follows the first sentence may quote the server.
                let plain_cause = cause.split_inclusive(". ").next().unwrap_or_default().trim_end();
                run.log.ended(activity::Ended::Failed { cause: &cause, plain_cause });
            }
            End::Stopped => {
                questions.end_run(run, RunEnd::Stopped);
                run.log.ended(activity::Ended::Stopped);
            }
        }
    }

    fn end_all(&mut self, reason: &str) {
        for serial in self.open.keys().copied().collect::<Vec<_>>() {
            self.close(serial, Some(reason.to_owned()));
        }
        for call in std::mem::take(&mut self.calls).into_values() {
            self.end_run(&call.run, End::Failed(reason.to_owned()));
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.end_all(&format!("{} stopped the server.", self.app));
    }
}

fn parse_arguments(json: &str) -> Map<String, Value> {
    if let Value::Object(arguments) = value_of(json) { arguments } else { Map::new() }
}
