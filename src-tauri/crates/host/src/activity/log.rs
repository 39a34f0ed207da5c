//! What the rest of the host tells about one call. Nothing here waits for the disk, and masking comes later.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use midcall_form::FieldMessage;
use parking_lot::Mutex;
use serde_json::ser::{CompactFormatter, PrettyFormatter};
use serde_json::{Map, Value};

use super::draft::{Draft, LONGEST_ITEM, OVERHEAD, cut, excerpt};
use super::{Activity, Origin, Redactor, SecretFields, masked};
use crate::api::{
    ActivityId, ActivityRow, ActivityStatus, AnsweredBy, AskedKind, Happened, Outcome, QuestionId, ReviewEdit, Target,
};
use crate::bulk::Unfolded;
use crate::events::now;
use crate::secrets::{Mask, without_tokens};
use crate::text::shorten;

const MOST_NAMES: usize = 50;
const MOST_FINDINGS: usize = 100;
const LONGEST_NAME: usize = 100;
const LONGEST_NOTE: usize = 500;

pub(crate) struct CallLog {
    pub(crate) id: ActivityId,
    /// Unlike the timeline's, it is not masked.
    pub(super) target: Target,
    pub(super) activity: Weak<Activity>,
    pub(super) draft: Mutex<Draft>,
    /// Mirrors the draft, so that making room never waits for a running call.
    pub(super) has_ended: AtomicBool,
    pub(super) is_unsaved: AtomicBool,
    /// It has left the buffer, and takes nothing more.
    pub(super) is_closed: AtomicBool,
    /// See [`Origin::AppRoutine`].
    pub(super) is_routine: AtomicBool,
}

pub(crate) struct Asked<'a> {
    pub(crate) kind: AskedKind,
    pub(crate) message: &'a str,
    pub(crate) fields: Vec<&'a str>,
    pub(crate) findings: &'a [FieldMessage],
    pub(crate) uncertain: bool,
}

pub(crate) enum Ended<'a> {
    Result(&'a Value),
    /// `plain_cause` holds nothing that the server said.
    Failed {
        cause: &'a str,
        plain_cause: &'a str,
    },
    Stopped,
}

impl CallLog {
    pub(super) fn new(
        activity: &Arc<Activity>,
        target: Target,
        call: ActivityRow,
        origin: Origin,
        arguments: &Map<String, Value>,
    ) -> Arc<Self> {
        let (has_ended, is_unsaved, is_closed) = Default::default();
        let (id, activity, draft) = (call.id.clone(), Arc::downgrade(activity), Mutex::new(Draft::new(call)));
        let is_routine = AtomicBool::new(origin == Origin::AppRoutine);
        let log = Arc::new(Self { id, target, activity, draft, has_ended, is_unsaved, is_closed, is_routine });
        log.change(|draft, activity| {
            draft.secrets.earlier = activity.recent_secrets.masks();
            let shown = draft.admit(excerpt(arguments, PrettyFormatter::new()));
            draft.add_step(Happened::Started { names: names(arguments.keys().map(String::as_str)), arguments: shown });
        });
        log.send_arguments(arguments);
        log
    }

    /// For a server that only another app can run.
    pub(crate) fn cannot_run_again(self: &Arc<Self>) {
        self.change(|draft, _| (draft.is_foreign, draft.arguments) = (true, None));
    }

    /// Fields that are secret whatever their names look like, and any values that they hold so far.
    pub(crate) fn secrets(self: &Arc<Self>, fields: SecretFields, values: &Map<String, Value>) {
        self.change(|draft, activity| {
            draft.secrets.add_fields(fields, &activity.recent_secrets);
            draft.secrets.add_values(values, &activity.recent_secrets);
        });
    }

    /// As [`Activity::for_failures`], with this call's own secrets.
    pub(crate) fn for_failures(&self) -> Redactor {
        let shared = self.activity.upgrade().map(|activity| activity.for_failures());
        self.draft.lock().secrets.redactor(shared.unwrap_or_default())
    }

    /// It hides the secrets in this call's arguments and answers.
    pub(crate) fn own_secrets(&self) -> Mask {
        self.draft.lock().secrets.values.clone()
    }

    pub(crate) fn asked(self: &Arc<Self>, id: QuestionId, asked: Asked<'_>) {
        self.is_routine.store(false, Relaxed);
        self.change(|draft, _| {
            if draft.waiting.is_empty() {
                draft.waiting_since = now();
            }
            draft.waiting.push(id);
            draft.timeline.call.questions += 1;
            let question = Happened::Question {
                kind: asked.kind,
                message: draft.admit(cut(asked.message).to_owned()),
                fields: names(asked.fields),
                uncertain: asked.uncertain,
                outcome: None,
                answered_by: None,
                waited_ms: None,
                answer: None,
                edits: Vec::new(),
            };
            if draft.add_step(question).is_some() {
                draft.step_of_question.insert(id, draft.focus);
            }
        });
        self.found(id, asked.findings);
    }

    pub(crate) fn found(self: &Arc<Self>, id: QuestionId, findings: &[FieldMessage]) {
        self.change(|draft, _| {
            draft.timeline.call.findings += findings.len();
            draft.timeline.left_out += findings.len().saturating_sub(MOST_FINDINGS);
            let Some(&step) = draft.step_of_question.get(&id) else { return };
            for FieldMessage { field, message } in findings.iter().take(MOST_FINDINGS) {
                let Some(message) = draft.admit(shorten(message, LONGEST_NOTE)) else { continue };
                draft.timeline.steps[step].findings.push(FieldMessage { field: shorten(field, LONGEST_NAME), message });
            }
        });
    }

    /// Comes before the answer is sent, so that its secrets are known when its frame is.
    pub(crate) fn answered(self: &Arc<Self>, id: QuestionId, content: &Map<String, Value>) {
        self.change(|draft, activity| {
            draft.secrets.add_values(content, &activity.recent_secrets);
            let Some(&step) = draft.step_of_question.get(&id) else { return };
            let shown = draft.admit(excerpt(content, PrettyFormatter::new()));
            if let Happened::Question { answer, .. } = &mut draft.timeline.steps[step].what {
                *answer = shown;
            }
        });
    }

    /// Comes again for each state that the answer reaches.
    pub(crate) fn question_ended(self: &Arc<Self>, id: QuestionId, ended: &Outcome, by: AnsweredBy) {
        self.change(|draft, _| {
            let was_waiting = draft.waiting.iter().position(|waiting| *waiting == id);
            if let Some(index) = was_waiting {
                draft.waiting.swap_remove(index);
                let since = std::mem::replace(&mut draft.waiting_since, now());
                draft.timeline.call.waited_ms += draft.waiting_since.saturating_sub(since);
                draft.timeline.call.standing_answers += usize::from(by == AnsweredBy::Standing);
            }
            let Some(&index) = draft.step_of_question.get(&id) else { return };
            if was_waiting.is_some() && draft.timeline.call.ended_at.is_none() {
                draft.focus = index;
            }
            let step = &mut draft.timeline.steps[index];
            if let Happened::Question { outcome, answered_by, waited_ms, .. } = &mut step.what {
                *outcome = Some(super::render::with_reason(ended, |reason| shorten(reason, LONGEST_NOTE)));
                answered_by.get_or_insert(by);
                waited_ms.get_or_insert(now().saturating_sub(step.at));
            }
        });
    }

    pub(crate) fn reviewed(self: &Arc<Self>, before: &Map<String, Value>, after: &Map<String, Value>) {
        self.send_arguments(after);
        self.change(|draft, _| {
            let all = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
            let changes = all.filter(|name| before.get(*name) != after.get(*name)).map(|name| {
                let [before, after] =
                    [before, after].map(|side| draft.admit(excerpt(side.get(name)?, PrettyFormatter::new())));
                ReviewEdit { name: name.clone(), before, after }
            });
            let changes = changes.collect();
            let review = draft.timeline.steps.iter_mut().rev().find_map(|step| match &mut step.what {
                Happened::Question { kind: AskedKind::Review, edits, .. } => Some(edits),
                _ => None,
            });
            if let Some(edits) = review {
                *edits = changes;
            }
        });
    }

    pub(crate) fn ended(self: &Arc<Self>, ended: Ended<'_>) {
        self.change(|draft, _| {
            let (status, cause, result) = match ended {
                Ended::Result(result) => {
                    let status =
                        if result["isError"] == true { ActivityStatus::ToolError } else { ActivityStatus::Done };
                    (status, None, Some(excerpt(&Unfolded(result), PrettyFormatter::new())))
                }
                Ended::Failed { cause, plain_cause } => {
                    draft.plain_cause = Some(shorten(plain_cause, LONGEST_NOTE));
                    (ActivityStatus::Failed, Some(cut(cause).to_owned()), None)
                }
                Ended::Stopped => (ActivityStatus::Stopped, None, None),
            };
            draft.bytes += cause.iter().chain(&result).map(String::len).sum::<usize>();
            let has_failed = matches!(status, ActivityStatus::Failed | ActivityStatus::ToolError);
            let last_words = if has_failed { draft.take_fresh_output() } else { Vec::new() };
            if let Some(step) = draft.add_step(Happened::Ended { status, cause, result }) {
                step.stderr = last_words;
            }
            (draft.timeline.call.status, draft.timeline.call.ended_at) = (status, Some(now()));
        });
        self.has_ended.store(true, Relaxed);
        if let Some(activity) = self.activity.upgrade() {
            activity.make_room();
        }
    }

    pub(crate) fn titled(self: &Arc<Self>, title: &str) {
        self.change(|draft, _| draft.timeline.call.title = masked(title, without_tokens));
    }

    pub(crate) fn runs_in(self: &Arc<Self>, folder: &Path) {
        self.change(|draft, _| draft.timeline.folder = Some(folder.display().to_string()));
    }

    fn send_arguments(self: &Arc<Self>, arguments: &Map<String, Value>) {
        self.change(|draft, activity| {
            draft.secrets.add_values(arguments, &activity.recent_secrets);
            let json = excerpt(arguments, CompactFormatter);
            draft.arguments = if json.len() < LONGEST_ITEM && !draft.is_foreign { Some(json) } else { None };
            draft.bytes += draft.arguments.as_ref().map_or(0, |json| json.len() + OVERHEAD);
        });
    }

    pub(super) fn change(self: &Arc<Self>, change: impl FnOnce(&mut Draft, &Activity)) {
        let mut draft = self.draft.lock();
        let Some(activity) = self.activity.upgrade() else { return };
        if self.is_closed.load(Relaxed) {
            return;
        }
        let before = draft.bytes;
        draft.starved = activity.is_full();
        change(&mut draft, &activity);
        // It wraps around to a subtraction when a short line has replaced a long one.
        activity.bytes.fetch_add(draft.bytes.wrapping_sub(before), Relaxed);
        drop(draft);
        activity.changed(self);
    }
}

fn names<'a>(all: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut all = all.into_iter();
    let mut names: Vec<_> = all.by_ref().take(MOST_NAMES).map(|name| shorten(name, LONGEST_NAME)).collect();
    names.extend(all.next().map(|_| "…".to_owned()));
    names
}
