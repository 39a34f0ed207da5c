//! What the app is told. The copy for Activity is bounded, so a slow or absent app costs a call nothing.

use midcall_host::wrapped::{Report, Serial, copy_of};

use super::calls::Stage;
use super::json::key_of;
use super::questions::{Progress, Source};
use super::state::State;

/// While this many bytes wait for the app, calls are left out of Activity.
const MOST_BYTES: usize = 2 * 1024 * 1024;
/// While this many do, a server's requests for an answer are refused.
const MOST_BYTES_WITH_QUESTIONS: usize = 16 * 1024 * 1024;

#[derive(Default)]
pub(super) struct Outbox {
    reports: Vec<Report>,
    bytes: usize,
    /// It holds a question, which a person is about to wait for.
    pub(super) is_urgent: bool,
    calls_left_out: usize,
}

impl Outbox {
    pub(super) fn push(&mut self, report: Report) {
        self.bytes += report.size();
        self.is_urgent |= matches!(report, Report::Ask { .. } | Report::Review { .. });
        self.reports.push(report);
    }

    pub(super) fn extend(&mut self, reports: impl IntoIterator<Item = Report>) {
        reports.into_iter().for_each(|report| self.push(report));
    }

    pub(super) fn take(&mut self) -> Vec<Report> {
        let Self { mut reports, calls_left_out: calls, .. } = std::mem::take(self);
        if calls > 0 {
            reports.push(Report::LeftOut { calls });
        }
        reports
    }

    pub(super) fn is_empty(&self) -> bool {
        self.reports.is_empty()
    }

    pub(super) fn has_room(&self) -> bool {
        self.bytes < MOST_BYTES
    }

    pub(super) fn has_room_for_question(&self) -> bool {
        self.bytes < MOST_BYTES_WITH_QUESTIONS
    }
}

impl State {
    /// What an app that has just been reached needs to know first.
    pub(super) fn greeting(&self) -> Vec<Report> {
        [Some(Report::Hello(self.server.clone())), self.client_report(), self.tools.report()]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The next app to be reached knows nothing of what went before.
    pub(super) fn forget_app(&mut self) {
        self.outbox.take();
        self.calls.values_mut().for_each(|call| call.is_reported = false);
        self.questions.retain(|_, question| match question.source {
            Source::Pushed { .. } => question.progress == Progress::Open,
            _ => question.progress != Progress::Received,
        });
    }

    pub(super) fn report_call_if_room(&mut self, serial: Serial) {
        if self.outbox.has_room() {
            self.report_call(serial);
        } else {
            self.outbox.calls_left_out += 1;
        }
    }

    /// Any running call may be the one behind a question.
    pub(super) fn report_all_calls(&mut self) {
        let unreported = self.calls.iter().filter(|(_, call)| !call.is_reported && !matches!(call.stage, Stage::Over));
        for serial in unreported.map(|(serial, _)| *serial).collect::<Vec<_>>() {
            self.report_call(serial);
        }
    }

    fn report_call(&mut self, serial: Serial) {
        let Some(call) = self.calls.get_mut(&serial) else { return };
        call.is_reported = true;
        let arguments = copy_of(call.edited.as_ref().unwrap_or(&call.proposed));
        self.outbox.push(Report::Began { call: serial, kind: call.kind, name: call.name.clone(), arguments });
        if let Stage::Task(task) = &call.stage {
            self.outbox.push(Report::BecameTask { call: serial, task: task.clone() });
        }
        if call.is_parked && call.expected_back.is_none() {
            self.outbox.push(Report::MovedOn { call: serial });
        }
        self.copy_request(serial);
    }

    /// For a copy that Activity can do without.
    pub(super) fn report_if_room(&mut self, serial: Serial, report: impl FnOnce() -> Report) {
        if self.outbox.has_room() {
            self.report_about(serial, report);
        } else {
            self.outbox.calls_left_out += 1;
        }
    }

    pub(super) fn report_about(&mut self, serial: Serial, report: impl FnOnce() -> Report) {
        if self.calls.get(&serial).is_some_and(|call| call.is_reported) {
            self.outbox.push(report());
        }
    }

    /// The app needs this one also to know that the server has the call.
    pub(super) fn copy_request(&mut self, serial: Serial) {
        if let Some(call) = self.calls.get(&serial).filter(|call| call.is_reported)
            && let Some(id) = call.id_at_server()
        {
            self.outbox.push(Report::Request { call: serial, id: key_of(id).into(), frame: copy_of(&call.request) });
        }
    }

    pub(super) fn copy_cancellation(&mut self, call: Serial, id: &str, frame: &str) {
        self.report_about(call, || Report::Cancellation { id: key_of(id).into(), frame: copy_of(frame) });
    }
}
