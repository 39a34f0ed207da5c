//! Sorts the frames that the server sends.

use midcall_host::wrapped::{Report, Serial, copy_of};

use super::json::{Object, items, key_of};
use super::state::{Awaited, Fate, Side, State};

const LINK_REQUIRED: &str = "-32042";

impl State {
    pub(super) fn server_sent(&mut self, frame: &Object<'_>) -> Fate {
        match (frame.string("method").as_deref(), frame.get("id")) {
            (Some("elicitation/create"), Some(id)) => self.ask_pushed(frame, id),
            (Some("notifications/progress"), None) => self.progress(frame),
            (Some("notifications/cancelled"), None) => self.server_cancelled(frame),
            (Some("notifications/elicitation/complete"), None) => self.link_completed(&frame.object("params")),
            (Some("notifications/tasks" | "notifications/tasks/status"), None) => {
                self.task_reported(frame, "params", None)
            }
            // A line of a JSON log may have an `id` too.
            (None, Some(id)) if frame.get("result").is_some() || frame.get("error").is_some() => {
                self.replied(frame, id)
            }
            _ => Fate::Passes,
        }
    }

    fn replied(&mut self, frame: &Object<'_>, id: &str) -> Fate {
        match self.awaited.remove(&*key_of(id)) {
            Some(Awaited::Call(serial)) if self.calls.contains_key(&serial) => {
                return self.call_replied(serial, frame, id);
            }
            Some(Awaited::Initialize(original)) if frame.get("error").is_some() && !self.is_input_over => {
                self.initialize_again(&original);
            }
            Some(Awaited::InitializeAgain(id)) => self.send(Side::Client, &frame.with(&["id"], &id)),
            Some(Awaited::ToolList) => return self.tools_listed(frame),
            Some(Awaited::ToolOf(serial)) => self.tool_looked_up(serial, frame),
            Some(Awaited::TaskStatus(poll)) => return self.task_reported(frame, "result", Some(&poll)),
            Some(Awaited::TaskResult(task)) => return self.task_result_came(frame, &task),
            Some(Awaited::TaskCancel(task)) if frame.get("error").is_none() => return self.task_cancelled(&task),
            Some(Awaited::TaskUpdate(question)) => self.task_updated(question, frame),
            Some(Awaited::Receipt(question)) => self.outbox.push(Report::Received { question }),
            Some(Awaited::Cancelled(call)) => self.outbox.push(Report::LateReply { call }),
            Some(Awaited::Call(call)) => {
                self.outbox.push(Report::LateReply { call });
                return if self.is_own(id) { Fate::Taken } else { Fate::Passes };
            }
            _ if self.is_own(id) => {}
            _ => return Fate::Passes,
        }
        Fate::Taken
    }

    fn call_replied(&mut self, serial: Serial, frame: &Object<'_>, id: &str) -> Fate {
        self.report_if_room(serial, || Report::Reply { id: key_of(id).into(), frame: copy_of(frame.text) });
        self.answers_arrived(serial);
        let (result, error) = (frame.object("result"), frame.object("error"));
        let task = match result.string("resultType").as_deref() {
            Some("input_required") => return self.ask_round(serial, frame, &result),
            Some("task") => result.string("taskId"),
            _ => result.object("task").string("taskId"),
        };
        if let Some(task) = task {
            return self.task_created(serial, &task, frame);
        }
        if error.get("code") == Some(LINK_REQUIRED)
            && let Some(links) = error.object("data").get("elicitations").and_then(items)
            && !links.is_empty()
            && !self.is_input_over
        {
            return self.ask_to_visit(serial, frame, &links);
        }
        self.conclude(serial, frame, &result)
    }
}
